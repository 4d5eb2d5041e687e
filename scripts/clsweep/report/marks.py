"""Turns cases into the points and bars of any chart."""

from collections.abc import Callable, Iterable

from ..layout.tables import measured_cell
from ..model import Case, Device
from ..summary import fastest, grouped
from ..table.cells import TIMES, figure_in
from .charts import Bar, Point, Series

MOST_BARS = 16
MOST_SERIES = 6  # even, so that plain and tuned stay together
MEMORY_FROM_CACHES = 4


def points_of(cases: Iterable[Case], unit: str, position: Callable[[Case], float]) -> list[Point]:
    """The fastest case at each position."""
    points = []
    for x, rivals in sorted(grouped(cases, position).items()):
        case = fastest(rivals)
        if x and case and (figure := figure_in(unit, case)):
            points.append((Point.of_time if unit in TIMES else Point.of_rate)(x, figure, case))
    return points


def bar_of(label: str, unit: str, case: Case, look: int) -> Bar:
    rate = figure_in(unit, case) or 0
    cell = measured_cell(rate, case)
    return Bar(label, "~" * cell.rough + cell.text, Point.of_rate(0, rate, case), look)


def series_of(device: Device, points: list[Point], with_copies: bool) -> Series:
    label = device.short_label + ", with copies" * with_copies
    return Series(label, points, look=device.look, with_copies=with_copies)


def matrix_note(caveats: Iterable[str]) -> str:
    text = " ".join(dict.fromkeys(filter(None, caveats)))
    return text and f"Matrix units: {text}"


def in_parts(series: list[Series]) -> list[list[Series]]:
    return [series[start : start + MOST_SERIES] for start in range(0, len(series), MOST_SERIES)]


def footprint(case: Case) -> float:
    return case.working_set_bytes or case.bytes
