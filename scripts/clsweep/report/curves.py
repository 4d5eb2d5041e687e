"""Chooses what the bar and line charts show."""

from collections.abc import Iterator, Sequence

from .. import summary
from ..figures import short_extent, significant
from ..model import Case, Device, Result, Roof, ops_unit, row_key
from ..summary import grouped
from ..table.cells import unit_of
from .charts import BarChart, Chart, LineChart, Series
from .marks import MEMORY_FROM_CACHES, MOST_BARS, bar_of, footprint, in_parts, matrix_note, points_of

_COPIES = ("upload", "download", "both_ways")


def peak_bars(devices: Sequence[Device]) -> Iterator[Chart]:
    peaks = [(device, summary.peaks(device)) for device in devices]
    for title, unit, cases in (
        ("Memory bandwidth", "GB/s", [(device, best.memory) for device, best in peaks]),
        ("Arithmetic, f32", "GFLOPS", [(device, best.arithmetic.get("f32")) for device, best in peaks]),
    ):
        bars = [bar_of(device.label, unit, case, device.look) for device, case in cases if case]
        bars.sort(key=lambda bar: -bar.point.y)
        if bars:
            cut = f": the best {MOST_BARS} of {len(bars)}" if len(bars) > MOST_BARS else ""
            yield BarChart(title + cut, unit, bars[:MOST_BARS])


def bandwidth(result: Result) -> Iterator[Chart]:
    for device in result.devices:
        streams = (
            c
            for c in device.cases
            if c.gb_per_s and c.bytes and c.group not in ("hierarchy", "compute", "transfer")
        )
        curves = grouped(streams, lambda case: (row_key(case), case.variant))
        swept = {key for (key, _), cases in curves.items() if len({case.size for case in cases}) > 1}
        series = []
        for (key, variant), cases in curves.items():
            if key in swept:
                points = points_of(cases, "GB/s", footprint)
                # Two sizes are a device's own and the common one, at which other local sizes were tried.
                series.append(
                    Series(f"{cases[0].row_title} {cases[0].type} {variant}", points, len(points) > 2)
                )
        caches = {f"L{level}": size for level, size in sorted(device.caches.items()) if size}
        for part in in_parts(series):
            yield LineChart(
                device.label,
                "working set",
                "GB/s",
                part,
                x_unit="bytes",
                caches=caches or ({"cache": device.cache_bytes} if device.cache_bytes else {}),
                memory_from=MEMORY_FROM_CACHES * device.cache_bytes,
            )


def roofline(result: Result) -> Iterator[Chart]:
    types = {case.type for case in result.cases if case.role == "roofline" and case.gops} or {"f32"}
    for name in sorted(types):
        series = [found for device in result.devices if (found := _roof(result, device, name))]
        for part in in_parts(series):
            shown = result.matrix_roofs if any(one.upper_guide for one in part) else []
            note = matrix_note(roof.caveat for roof in shown)
            title = f"{result.name}: {name}"
            yield LineChart(title, "operations per byte", ops_unit(name), part, log_y=True, note=note)


def transfers(result: Result) -> Iterator[Chart]:
    for device in result.devices:
        moves = [c for c in device.cases if c.role in _COPIES and c.gb_per_s and c.bytes]
        if len({case.size for case in moves}) == 1:
            modes = grouped(moves, lambda case: f"{case.workload}, {_mode(case)}")
            bars = [
                bar_of(label, "GB/s", summary.representative(c), device.look) for label, c in modes.items()
            ]
            yield BarChart(
                f"{device.label}: {short_extent(moves[0].size)} elements", "GB/s", bars[:MOST_BARS]
            )
            continue
        for direction, cases in grouped(moves, lambda case: case.workload).items():
            series = [
                Series(mode, points_of(c, "GB/s", footprint)) for mode, c in grouped(cases, _mode).items()
            ]
            for part in in_parts(series):
                yield LineChart(f"{device.label}: {direction}", "bytes moved", "GB/s", part, x_unit="bytes")


def thread_scaling(result: Result) -> Iterator[Chart]:
    for device in result.devices:
        by_unit: dict[str, list[Series]] = {}
        # In a user's kernel, `threads` is only the name of a macro.
        counted = (c for c in device.cases if c.ok and not c.is_users and _numeric(c, "threads"))
        for cases in grouped(counted, summary.key_without_threads).values():
            largest, unit = summary.at_largest_size(cases), unit_of(cases)
            points = points_of(largest, unit, lambda case: _numeric(case, "threads"))
            if len(points) > 1 and (cases[0].gb_per_s or cases[0].gops):
                words = [word for word in cases[0].title.split() if not word.startswith("threads=")]
                by_unit.setdefault(unit, []).append(Series(" ".join([*words, cases[0].type]), points))
        for unit, series in by_unit.items():
            for part in in_parts(series):
                yield LineChart(f"{device.label}: {unit}", "threads", unit, part)


def _roof(result: Result, device: Device, type_name: str) -> Series | None:
    """The measured points, under the roof that the advice gives: the highest, if it gives several."""
    cases = [c for c in device.cases if c.role == "roofline" and c.type == type_name and c.gops]
    steps = grouped(cases, lambda case: _numeric(case, "intensity"))
    largest = [case for step in steps.values() for case in summary.at_largest_size(step)]
    points = points_of(largest, "GFLOPS", lambda case: _numeric(case, "intensity"))
    roofs = [roof for roof in result.roofs if (roof.device, roof.type) == (device.id, type_name)]
    name = device.short_label
    if not roofs:
        return Series(name, points, look=device.look) if points else None
    roof = max(roofs, key=lambda roof: roof.gops)
    ridge = roof.ridge_point
    left = min([1 / 8, ridge / 2, *(point.x for point in points)])
    right = max([256, ridge * 2, *(point.x for point in points)])
    series = Series(f"{name}: ridge at {significant(ridge, 2)}", points, joined=False, look=device.look)
    if matrix := _matrix_roof(result, device, type_name):
        right = max(right, 4 * matrix.ridge_point)
        start = min(ridge, matrix.ridge_point)
        series.upper_guide = _corners(matrix, start, right)
        series.upper_label = (
            f"its matrix units in {matrix.type}: ridge at {significant(matrix.ridge_point, 2)}"
        )
    series.guide = _corners(roof, left, right)
    return series


def _matrix_roof(result: Result, device: Device, type_name: str) -> Roof | None:
    """No matrix unit multiplies f32 or i32, so narrower types stand in for them."""
    by_type = {roof.type: roof for roof in result.matrix_roofs if roof.device == device.id}
    stand_ins = {"f32": ("f16", "bf16", "tf32", "fp8"), "i32": ("i8",)}.get(type_name, ())
    return next((by_type[name] for name in (type_name, *stand_ins) if name in by_type), None)


def _corners(roof: Roof, left: float, right: float) -> list[tuple[float, float]]:
    return [(left, left * roof.gb_per_s), (roof.ridge_point, roof.gops), (right, roof.gops)]


def _mode(case: Case) -> str:
    return str(case.param("mode") or ("both ways at once" if case.role == "both_ways" else case.variant))


def _numeric(case: Case, key: str) -> float:
    try:
        value = float(case.param(key) or 0)
    except (ValueError, OverflowError):
        return 0
    return value if 0 < value < 1e9 else 0
