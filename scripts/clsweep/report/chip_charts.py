"""Chooses what the charts of the memory hierarchy and of the kinds of arithmetic show."""

from collections.abc import Iterable, Iterator

from .. import summary
from ..figures import short_extent
from ..model import Case, Device, Params, Result, fact_text
from ..summary import at_largest_size, fastest, grouped
from ..table.cells import LOAD_TIME, unit_of
from ..table.chip_tables import claimant, level_size
from .charts import BarChart, Chart, LineChart, Series
from .marks import (
    MEMORY_FROM_CACHES,
    MOST_BARS,
    bar_of,
    footprint,
    in_parts,
    matrix_note,
    points_of,
    series_of,
)

FEWEST_SIZES = 3  # for a curve: two are only a device's own size and the common one


def is_load(case: Case) -> bool:
    return case.role == "load_latency"


def is_reread(case: Case) -> bool:
    return case.role == "cache_bandwidth"


def is_pattern(case: Case) -> bool:
    return case.group == "hierarchy" and not case.role


def is_computation(case: Case) -> bool:
    """Arithmetic that stands for no peak, with its copies or without."""
    return case.is_arithmetic and not case.role


def latency_ladders(result: Result) -> Iterator[Chart]:
    for device in result.devices:
        yield from _by_working_set(device, list(filter(is_load, device.cases)), LOAD_TIME)


def cache_bandwidths(result: Result) -> Iterator[Chart]:
    for device in result.devices:
        yield from _by_working_set(device, list(filter(is_reread, device.cases)), "GB/s")


def by_parameter(result: Result) -> Iterator[Chart]:
    """For each workload, every device's figure at each value of its parameters."""
    for cases in grouped(_usual(filter(is_pattern, result.cases)), lambda c: (c.workload, c.type)).values():
        first, unit = cases[0], unit_of(cases)
        title = f"{result.name}: {first.workload} {first.type}"
        by_device = {d: [case for case in cases if case.device == d.id] for d in result.devices}
        places = {params: place for place, params in enumerate(_in_order(cases), 1)}
        if len(places) == 1:
            best = ((device, fastest(at_largest_size(own))) for device, own in by_device.items())
            bars = [bar_of(device.short_label, unit, case, device.look) for device, case in best if case]
            yield BarChart(f"{result.name}: {first.title} {first.type}", unit, bars[:MOST_BARS])
            continue
        series = [
            _by_place(device, own, places, unit, len(first.params) == 1)
            for device, own in by_device.items()
            if own
        ]
        for lane, one in enumerate(series):
            for point in () if one.joined else one.points:  # equal figures would hide one another
                point.x += 0.4 * ((lane + 0.5) / len(series) - 0.5)
        names = ", ".join(name for name, _ in first.params)
        categories = ["\n".join(fact_text(value) for _, value in params) for params in places]
        for part in in_parts(series):
            yield LineChart(title, names, unit, part, log_y=True, categories=categories)


def kinds_of_arithmetic(result: Result) -> Iterator[Chart]:
    """For a device that has more to show than the four types of the opening table."""
    for device in result.devices:
        best = summary.peaks(device)
        if not (best.matrix or best.packed_dot or set(best.arithmetic) - set(summary.TYPES)):
            continue
        cases = best.arithmetic | {f"{name}, matrix units": case for name, case in best.matrix.items()}
        if best.packed_dot:
            cases[f"{best.packed_dot.type}, packed dot"] = best.packed_dot
        bars = []
        for label, case in sorted(cases.items(), key=lambda item: -(item[1].gops or 0)):
            bars.append(bar_of(label, case.ops_unit, case, device.look))
            bars[-1].pale = case.role == "matrix_units"
        note = matrix_note(case.caveat for case in best.matrix.values())
        yield BarChart(device.label, "GFLOPS or GOP/s", bars[:MOST_BARS], note)


def arithmetic_by_size(result: Result) -> Iterator[Chart]:
    """Each device in its best form, and with its copies."""
    computations = _usual(c for c in result.cases if c.twin or (is_computation(c) and not c.params))
    for (name, type_name), cases in grouped(computations, lambda c: (c.twin or c.workload, c.type)).items():
        is_swept = len({case.size for case in cases}) >= FEWEST_SIZES or any(case.twin for case in cases)
        if not is_swept or not any(map(is_computation, cases)):
            continue
        square = all(len(case.size) == 2 and case.size[0] == case.size[1] for case in cases)
        unit = cases[0].ops_unit
        series, bars = [], []
        for device in result.devices:
            for twin, own in grouped((c for c in cases if c.device == device.id), lambda c: c.twin).items():
                points = points_of(own, unit, (lambda c: c.size[0]) if square else (lambda c: c.elements))
                series.append(series_of(device, points, bool(twin)))
                bars.append(bar_of(series[-1].label, unit, summary.representative(own), device.look))
                bars[-1].pale = bool(twin)
        if len({case.size for case in cases}) == 1:
            yield BarChart(
                f"{result.name}: {name} {type_name} at {short_extent(cases[0].size)}", unit, bars[:MOST_BARS]
            )
            continue
        for part in in_parts(series):
            x_label = "side of the square" if square else "elements"
            yield LineChart(f"{result.name}: {name} {type_name}", x_label, unit, part, log_y=True)


def _by_working_set(device: Device, cases: list[Case], unit: str) -> Iterator[Chart]:
    series = [
        Series(own[0].title, points, look=device.look)
        for own in grouped(cases, lambda case: case.title).values()
        if len(points := points_of(own, unit, footprint)) >= FEWEST_SIZES
    ]
    for part in in_parts(series):
        chart = LineChart(device.label, "working set", unit, part, x_unit="bytes", log_y=True)
        chart.memory_from = MEMORY_FROM_CACHES * device.cache_bytes
        if hierarchy := device.hierarchy:
            for level in (level for level in hierarchy.levels if level.bytes):
                chart.caches[level_size(level.bytes)] = level.bytes
            chart.claims = hierarchy.claimed
            chart.note = f"Dotted: as claimed by {claimant(hierarchy)}." if hierarchy.claimed else ""
        yield chart


def _by_place(
    device: Device, cases: list[Case], places: dict[Params, int], unit: str, joined: bool
) -> Series:
    largest = [case for own in grouped(cases, lambda c: c.params).values() for case in at_largest_size(own)]
    points = points_of(largest, unit, lambda case: places[case.params])
    return Series(device.short_label, points, joined, look=device.look)


def _in_order(cases: list[Case]) -> list[Params]:
    """Numbers rise, and words follow them."""
    return sorted(
        {case.params for case in cases},
        key=lambda params: [(value, 0) if isinstance(value, str) else ("", value) for _, value in params],
    )


def _usual(cases: Iterable[Case]) -> list[Case]:
    return [case for case in cases if case.ok and not case.param("cold") and not case.param("threads")]
