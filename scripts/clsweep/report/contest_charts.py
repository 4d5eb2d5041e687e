"""Chooses what the charts that put the devices on one axis show."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Literal

from ..figures import short_extent
from ..model import Case, Comparison, Extent
from .charts import Crossover, DotChart, LineChart, Point
from .contests import Contest, Side, crossover
from .marks import series_of

MOST_ROWS = 16

_OPERATIONS = 1e9
_INTERVALS = "Lines through the points span 95% intervals."


def wall_times(contest: Contest, prefix: str) -> LineChart:
    cases = contest.cases
    x_label, x_unit, place = _size_axis(contest)
    works = {(size, _work(contest, case)) for by_size in cases.values() for size, case in by_size.items()}
    is_same_work = len(works) == len({size for size, _ in works})

    def time(case: Case) -> float:
        return case.wall_seconds if is_same_work else case.wall_seconds * _OPERATIONS / _work(contest, case)

    series = []
    for (device, copies), by_size in cases.items():
        points = [Point(place(case), *[time(case)] * 3) for case in by_size.values()]
        series.append(series_of(device, points, copies))
    y_label = "wall time" if is_same_work else "wall time for a billion operations"
    chart = LineChart(
        f"{prefix}{contest.title}: wall time", x_label, y_label, series, x_unit, "seconds", True
    )
    for (device, copies), loser, one in _crossovers(contest):
        if case := cases[device, copies].get(one.case.size):
            size = short_extent(case.size)
            label = f"{device.short_label}{' with copies' * copies} beats {loser} from {size}"
            chart.crossovers.append(Crossover(label, size, place(case), time(case), device.look))
    chart.note = f"{_variants_note(contest)} {_apart_note([contest])}".strip()
    return chart


def speed_ups(contest: Contest, prefix: str) -> LineChart | None:
    x_label, x_unit, place = _size_axis(contest)
    series = [
        series_of(side[0], [Point(place(one.case), one.ratio, one.low, one.high) for one in duel], side[1])
        for side in contest.sides
        if (duel := contest.between(side, contest.baseline))
    ]
    baseline = contest.baseline.short_label
    title, y_label = f"{prefix}{contest.title}: speed-up over {baseline}", f"times as fast as {baseline}"
    note = " ".join(filter(None, (_INTERVALS, _variants_note(contest), _apart_note([contest]))))
    return LineChart(title, x_label, y_label, series, x_unit, "times", True, note=note) if series else None


def largest_speed_ups(contests: list[Contest], prefix: str) -> Iterator[DotChart]:
    """A row for each workload, and one more where its copies were counted."""
    rows = [
        row for contest in contests for copies in (False, True) if (row := _speed_up_row(contest, copies))
    ]
    if rows:
        baseline = contests[0].baseline.short_label
        title, x_label = f"{prefix}Speed-up over {baseline}", f"times as fast as {baseline}, in wall time"
        note = f"{_INTERVALS} {_apart_note(contests)}".rstrip()
        yield from _dot_charts(DotChart(title, x_label, "times", [], [], note), rows)


def single_size_times(contests: list[Contest], prefix: str) -> Iterator[DotChart]:
    """For the workloads that have no curve."""
    rows, unequal = [], []
    for contest in contests:
        cases = {side: case for side in contest.sides for case in contest.cases[side].values()}
        if len({_work(contest, case) for case in cases.values()}) > 1:
            unequal.append(contest.workload)
        elif cases:
            times = {side: (case.wall_seconds,) * 3 for side, case in cases.items()}
            rows.append((_row_name(contest, contest.case.size), times))
    note = f"Left out, since each device does another amount of work: {', '.join(dict.fromkeys(unequal))}."
    note = f"{note * bool(unequal)} {_apart_note(contests)}".strip()
    title = f"{prefix}Wall time, where one size was compared"
    yield from _dot_charts(DotChart(title, "wall time, on a log scale", "seconds", [], [], note), rows)


_Row = tuple[tuple[str, str], dict[Side, tuple[float, float, float]]]  # a name; figure, low and high by side


def _speed_up_row(contest: Contest, copies: bool) -> _Row | None:
    """At the largest size of the first device. Another that did not run this size has no point."""
    duels = {
        s: duel for s in contest.sides if s[1] == copies and (duel := contest.between(s, contest.baseline))
    }
    if not duels:
        return None
    size = next(iter(duels.values()))[-1].case.size
    ratios = {
        side: (one.ratio, one.low, one.high)
        for side, duel in duels.items()
        for one in duel
        if one.case.size == size
    }
    return _row_name(contest, size, copies), ratios


def _row_name(contest: Contest, size: Extent, copies: bool = False) -> tuple[str, str]:
    name = f"{contest.workload} {contest.type}" + " with copies" * copies
    return name, ", ".join(filter(None, (contest.params, short_extent(size))))


def _dot_charts(blank: DotChart, rows: list[_Row]) -> Iterator[DotChart]:
    parts = math.ceil(len(rows) / MOST_ROWS)
    for part in range(parts):
        own = rows[len(rows) * part // parts : len(rows) * (part + 1) // parts]
        points: dict[Side, list[Point]] = {}
        for place, (_, figures) in enumerate(own):
            for side, figure in figures.items():
                points.setdefault(side, []).append(Point(place, *figure))
        yield replace(
            blank,
            title=blank.title + f" ({part + 1} of {parts})" * (parts > 1),
            rows=[name for name, _ in own],
            series=[
                series_of(side[0], points[side], side[1])
                for side in sorted(points, key=lambda s: (s[1], s[0].look))
            ],
        )


def _crossovers(contest: Contest) -> Iterator[tuple[Side, str, Comparison]]:
    """Where a side overtakes the baseline for good, or the reverse: the winner, and the loser's name."""
    baseline = contest.baseline
    for side in contest.sides:
        if side[0] is baseline:
            duels = [(side, rival) for rival in contest.devices if side[1]]
        else:
            duels = [(side, baseline)]
        for own, rival in duels:
            duel = contest.between(own, rival)
            if one := crossover(duel, "faster"):
                yield own, rival.short_label, one
            elif one := crossover(duel, "slower"):
                yield (rival, False), own[0].short_label + " with copies" * own[1], one


def _size_axis(contest: Contest) -> tuple[str, Literal["", "elements"], Callable[[Case], float]]:
    sizes = {size for by_size in contest.found.values() for size in by_size}
    if all(len(size) == 2 and size[0] == size[1] for size in sizes):
        return "side of the square", "", lambda case: case.size[0]
    return "elements", "elements", lambda case: case.elements


def _work(contest: Contest, case: Case) -> int:
    """Some computations fit the length of a launch to the device."""
    return case.ops if contest.case.group == "compute" and case.ops else case.elements


def _apart_note(contests: list[Contest]) -> str:
    names = dict.fromkeys(device.short_label for contest in contests for device in contest.apart)
    return f"Missing where it ran other sizes than the rest: {', '.join(names)}." if names else ""


def _variants_note(contest: Contest) -> str:
    """A default run tunes only at the largest size, which bends the curves there."""
    cases = [case for device in contest.devices for case in contest.cases[device, False].values()]
    tuned = list(dict.fromkeys(case.size for case in cases if case.variant == "tuned"))
    if not tuned or all(case.variant == "tuned" for case in cases):
        return ""
    if len(tuned) > 1:
        return "Some points are plain code and others tuned."
    return f"Plain code, but tuned at {short_extent(tuned[0])} where that was faster."
