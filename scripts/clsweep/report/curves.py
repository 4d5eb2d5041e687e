"""Chooses what the bar and line charts show."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from .. import summary
from ..cells import figure_in, unit_of
from ..figures import short_extent, significant
from ..model import Case, Device, Result, row_key
from ..summary import fastest, grouped
from ..tables import measured_cell
from .charts import Bar, BarChart, Chart, LineChart, Point, Series

MOST_BARS = 16
MOST_SERIES = 6  # even, so that plain and tuned stay together
MEMORY_FROM_CACHES = 4


def peak_bars(devices: Sequence[Device]) -> Iterator[Chart]:
    peaks = [(device, summary.peaks(device)) for device in devices]
    for title, unit, cases in (
        ("Memory bandwidth", "GB/s", [(device, best.memory) for device, best in peaks]),
        ("Arithmetic, f32", "GFLOPS", [(device, best.arithmetic.get("f32")) for device, best in peaks]),
    ):
        bars = [_bar(device.label, unit, case, device.kind) for device, case in cases if case]
        bars.sort(key=lambda bar: -bar.point.y)
        if bars:
            cut = f": the best {MOST_BARS} of {len(bars)}" if len(bars) > MOST_BARS else ""
            yield BarChart(title + cut, unit, bars[:MOST_BARS])


def bandwidth(result: Result) -> Iterator[Chart]:
    for device in result.devices:
        streams = (
            c for c in device.cases if c.gb_per_s and c.bytes and c.group not in ("compute", "transfer")
        )
        curves = grouped(streams, lambda case: (row_key(case), case.variant))
        swept = {key for (key, _), cases in curves.items() if len({case.size for case in cases}) > 1}
        series = [
            Series(f"{cases[0].title} {cases[0].type} {variant}", _points(cases, "GB/s", _footprint))
            for (key, variant), cases in curves.items()
            if key in swept
        ]
        caches = {f"L{level}": size for level, size in sorted(device.caches.items()) if size}
        for part in _parts(series):
            yield LineChart(
                device.label,
                "working set",
                "GB/s",
                part,
                x_is_bytes=True,
                caches=caches or ({"cache": device.cache_bytes} if device.cache_bytes else {}),
                memory_from=MEMORY_FROM_CACHES * device.cache_bytes,
            )


def roofline(result: Result) -> Iterator[Chart]:
    types = {case.type for case in result.cases if case.role == "roofline" and case.gops} or {"f32"}
    for name in sorted(types):
        series = [found for device in result.devices if (found := _roof(result, device, name))]
        unit = "GFLOPS" if name.startswith("f") else "GOP/s"
        for part in _parts(series):
            yield LineChart(f"{result.name}: {name}", "operations per byte", unit, part, log_y=True)


def transfers(result: Result) -> Iterator[Chart]:
    for device in result.devices:
        moves = [c for c in device.cases if c.role in ("upload", "download") and c.gb_per_s and c.bytes]
        if len({case.bytes for case in moves}) == 1:
            modes = grouped(moves, lambda case: f"{case.workload}, {_mode(case)}")
            bars = [_bar(label, "GB/s", summary.representative(c), device.kind) for label, c in modes.items()]
            yield BarChart(
                f"{device.label}: {short_extent(moves[0].size)} elements", "GB/s", bars[:MOST_BARS]
            )
            continue
        for direction, cases in grouped(moves, lambda case: case.workload).items():
            series = [
                Series(mode, _points(c, "GB/s", _footprint)) for mode, c in grouped(cases, _mode).items()
            ]
            for part in _parts(series):
                yield LineChart(f"{device.label}: {direction}", "bytes moved", "GB/s", part, x_is_bytes=True)


def thread_scaling(result: Result) -> Iterator[Chart]:
    for device in result.devices:
        by_unit: dict[str, list[Series]] = {}
        # In a user's kernel, `threads` is only the name of a macro.
        counted = (c for c in device.cases if c.ok and not c.is_users and _numeric(c, "threads"))
        for cases in grouped(counted, summary.key_without_threads).values():
            largest, unit = summary.at_largest_size(cases), unit_of(cases)
            points = _points(largest, unit, lambda case: _numeric(case, "threads"))
            if len(points) > 1 and (cases[0].gb_per_s or cases[0].gops):
                words = [word for word in cases[0].title.split() if not word.startswith("threads=")]
                by_unit.setdefault(unit, []).append(Series(" ".join([*words, cases[0].type]), points))
        for unit, series in by_unit.items():
            for part in _parts(series):
                yield LineChart(f"{device.label}: {unit}", "threads", unit, part)


def _roof(result: Result, device: Device, type_name: str) -> Series | None:
    """The measured points, under the roof that the advice gives: the highest, if it gives several."""
    cases = [c for c in device.cases if c.role == "roofline" and c.type == type_name and c.gops]
    steps = grouped(cases, lambda case: _numeric(case, "intensity"))
    largest = [case for step in steps.values() for case in summary.at_largest_size(step)]
    points = _points(largest, "GFLOPS", lambda case: _numeric(case, "intensity"))
    roofs = [roof for roof in result.roofs if (roof.device, roof.type) == (device.id, type_name)]
    name = device.label.removeprefix(f"{device.machine}: ")
    if not roofs:
        return Series(name, points, kind=device.kind) if points else None
    roof = max(roofs, key=lambda roof: roof.gops)
    ridge = roof.ridge_point
    left = min([1 / 8, ridge / 2, *(point.x for point in points)])
    right = max([256, ridge * 2, *(point.x for point in points)])
    guide = [(left, left * roof.gb_per_s), (ridge, roof.gops), (right, roof.gops)]
    return Series(
        f"{name}: ridge at {significant(ridge, 2)}", points, joined=False, guide=guide, kind=device.kind
    )


def _points(cases: Iterable[Case], unit: str, position: Callable[[Case], float]) -> list[Point]:
    """The fastest case at each position."""
    points = []
    for x, rivals in sorted(grouped(cases, position).items()):
        case = fastest(rivals)
        if x and case and (rate := figure_in(unit, case)):
            points.append(Point.of_rate(x, rate, case))
    return points


def _bar(label: str, unit: str, case: Case, kind: str) -> Bar:
    rate = figure_in(unit, case) or 0
    cell = measured_cell(rate, case)
    return Bar(label, "~" * cell.rough + cell.text, Point.of_rate(0, rate, case), kind)


def _parts(series: list[Series]) -> list[list[Series]]:
    return [series[start : start + MOST_SERIES] for start in range(0, len(series), MOST_SERIES)]


def _footprint(case: Case) -> float:
    return case.working_set_bytes or case.bytes


def _mode(case: Case) -> str:
    return str(case.param("mode") or case.variant)


def _numeric(case: Case, key: str) -> float:
    try:
        value = float(case.param(key) or 0)
    except (ValueError, OverflowError):
        return 0
    return value if 0 < value < 1e9 else 0
