"""Draws curves, and the progress of a search."""

import math
from functools import partial
from typing import Any

from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from ..text import shorten
from . import scales, style
from .charts import LineChart, Point, ProgressChart, Series
from .sheet import Frame, Keys, height_of, width_of
from .style import FAINT_INK, INK

_HEIGHT, _COMPARING_HEIGHT = 130.0, 160.0
_AXES_WIDTH = 190.0  # about: enough to tell whether two labels would meet
_MOST_MARKERS = 48  # on a curve; more would hide it
_COPIES_DASH = (0, (3, 1.5))


def lines(axes: Axes, chart: LineChart) -> Frame:
    height = _COMPARING_HEIGHT if chart.y_unit else _HEIGHT
    frame = Frame(height, _y_axis(axes, chart), x_label=chart.x_label, y_label=chart.y_label)
    if chart.categories:
        count = len(chart.categories)
        upright = not scales.fit({n * _AXES_WIDTH / count: name for n, name in enumerate(chart.categories)})
        labels = [shorten(name.replace("\n", " "), 20) if upright else name for name in chart.categories]
        axes.set_xlim(0.5, count + 0.5)
        axes.tick_params(axis="x", labelrotation=90 * upright)
        widest = scales.set_ticks(axes.xaxis, range(1, count + 1), labels)
        frame.below = widest if upright else 6 + max(map(height_of, labels))
    else:
        axes.set_xscale("log", base=2)
        axes.set_xlim(scales.padded([x for series in chart.series for x, _ in _corners(series)], least=1.05))
        scales.set_across(axes, scales.doubling_ticks, _AXES_WIDTH, chart.x_unit)
        frame.right = 16
    keys = [key for position, series in enumerate(chart.series) for key in _curve(axes, series, position)]
    if chart.y_unit == "times":
        axes.axhline(1, color=FAINT_INK, linewidth=0.8, zorder=1)
    _mark_caches(axes, chart)
    frame.legends = [keys, _mark_crossovers(axes, chart)]
    frame.above = 10 if chart.crossovers or chart.memory_from else 4
    return frame


def progress(axes: Axes, chart: ProgressChart) -> Frame:
    times = [*chart.by_chance.values(), *chart.chosen.values()]
    bottom, top = scales.padded(times, least=1.02)
    axes.set_yscale("log")
    axes.set_ylim(bottom, top * (top / bottom) ** (0.09 if chart.failed else 0))
    size = 3 if len(times) <= 300 else 1.8
    failed = dict.fromkeys(chart.failed, top * (top / bottom) ** 0.04)
    keys: Keys = []
    for label, points, colour, marker in (
        ("drawn at random", chart.by_chance, style.OTHER_COLOURS[4], "s"),
        ("chosen by the search", chart.chosen, style.OTHER_COLOURS[0], "o"),
        ("not ok, so no time", failed, style.OTHER_COLOURS[1], "x"),
    ):
        if points:
            (dots,) = axes.plot(list(points), list(points.values()), marker, color=colour, markersize=size)
            keys.append((dots, label))
    (best,) = axes.step(list(chart.best), list(chart.best.values()), where="post", color=INK, linewidth=1)
    axes.grid(axis="y")
    scales.set_across(axes, partial(scales.even_ticks, whole=True), _AXES_WIDTH)
    left = scales.set_numbers(axes.yaxis, scales.decade_ticks((bottom, top), 6))
    return Frame(_HEIGHT, left, x_label="trial", y_label=chart.unit, legends=[[*keys, (best, "best so far")]])


def marks_of(series: Series, position: int) -> dict[str, Any]:
    """How a series looks. In grey, its marker and its dashes still tell it from the others."""
    if series.look is None:
        colour, marker = style.OTHER_COLOURS[position], style.OTHER_MARKERS[position]
    else:
        colour, marker = style.colour_of(series.look), style.marker_of(series.look)
    return {
        "color": colour,
        "marker": marker,
        "markersize": {"D": 3.2, "X": 4.4, "P": 4.4}.get(marker, 3.8),
        "markerfacecolor": style.PAPER if series.with_copies else colour,
        "markeredgewidth": 0.8 if series.with_copies else 0.4,
        "linewidth": 1.1,
    }


def intervals(points: list[Point]) -> tuple[list[float], list[float]]:
    """One broken line, which is far cheaper than a line for each."""
    wide = [point for point in points if point.low < point.high]
    return [x for p in wide for x in (p.x, p.x, math.nan)], [
        y for p in wide for y in (p.low, p.high, math.nan)
    ]


def heights(points: list[Point]) -> list[float]:
    """What an axis must show. An interval that reaches towards 0 may leave it."""
    return [y for point in points for y in (max(point.low, point.y / 10), min(point.high, point.y * 10))]


def _y_axis(axes: Axes, chart: LineChart) -> float:
    values = [y for series in chart.series for y in heights(series.points)]
    values += [y for series in chart.series for _, y in series.guide + series.upper_guide]
    if chart.log_y:
        bottom, top = scales.padded(values + [1] * (chart.y_unit == "times"), 0.13 if chart.caches else 0.06)
        axes.set_yscale("log")
        ticks = scales.decade_ticks((bottom, top), 8)
    else:
        bottom, top = 0, 1.14 * max(values, default=1)
        ticks = scales.even_ticks((bottom, top), 6)
    axes.set_ylim(bottom, top)
    axes.grid(axis="y")
    return scales.set_numbers(axes.yaxis, ticks, chart.y_unit)


def _corners(series: Series) -> list[tuple[float, float]]:
    return [(point.x, point.y) for point in series.points] + series.guide + series.upper_guide


def _curve(axes: Axes, series: Series, position: int) -> Keys:
    marks, points = marks_of(series, position), series.points
    line: Any = "" if not series.joined or len(points) < 2 else _COPIES_DASH if series.with_copies else "-"
    every = math.ceil(len(points) / _MOST_MARKERS) if line else None
    axes.plot([p.x for p in points], [p.y for p in points], linestyle=line, markevery=every, **marks)
    axes.plot(*intervals(points), color=marks["color"], linewidth=0.9, solid_capstyle="butt")
    if series.guide:
        axes.plot(*zip(*series.guide, strict=True), color=marks["color"], linestyle="--", linewidth=1)
    marks["marker"] = marks["marker"] if points else ""
    keys: Keys = [(Line2D([], [], linestyle="--" if series.guide else line, **marks), series.label)]
    if series.upper_guide:
        (roof,) = axes.plot(*zip(*series.upper_guide, strict=True), color=marks["color"], linestyle=":")
        keys.append((roof, series.upper_label))
    return keys


def _label_row(axes: Axes, labels: dict[float, str], height: float, **alignment: Any) -> None:
    """Labels at places along the x axis, leaving out any that would meet the one before."""
    left, right = map(math.log, axes.get_xlim())
    before, before_width = -math.inf, 0.0
    for x, label in sorted(labels.items()):
        place, width = _AXES_WIDTH * (math.log(x) - left) / (right - left), width_of(label)
        if place - before > max(width, before_width):
            where = axes.get_xaxis_transform()
            axes.text(x, height, label, transform=where, color=FAINT_INK, **alignment)
            before, before_width = place, width


def _mark_crossovers(axes: Axes, chart: LineChart) -> Keys:
    keys: Keys = []
    for one in chart.crossovers:
        colour = style.colour_of(one.look)
        axes.axvline(one.x, color=FAINT_INK, linestyle=":", linewidth=0.7, zorder=1)
        ring: dict[str, Any] = {"markersize": 9, "markerfacecolor": "none", "markeredgewidth": 1}
        (mark,) = axes.plot(one.x, one.y, "o", color=colour, **ring)
        keys.append((mark, one.label))
    _label_row(axes, {one.x: one.size for one in chart.crossovers}, 1.01, ha="center", va="bottom")
    return keys


def _mark_caches(axes: Axes, chart: LineChart) -> None:
    left, right = axes.get_xlim()
    for size in chart.caches.values():
        if size > left:
            # The bands overlap, so that nearer caches are darker.
            axes.axvspan(left, min(size, right), color=style.CACHE_BAND, alpha=0.11, linewidth=0, zorder=0)
    ends = {float(size): f"{name} " for name, size in chart.caches.items() if left < size <= right}
    _label_row(axes, ends, 0.98, ha="right", va="top")
    claims = {float(size): f" {name}" for name, size in chart.claims.items() if left < size <= right}
    for end in claims:
        axes.axvline(end, ymax=0.9, color=FAINT_INK, linestyle=":", linewidth=0.9)
    _label_row(axes, claims, 0.01, va="bottom")
    if 0 < chart.memory_from < right:
        start = max(chart.memory_from, left)
        axes.axvspan(start, right, color=style.MEMORY_BAND, alpha=0.13, linewidth=0, zorder=0)
        _label_row(axes, {right: "memory"}, 1.01, ha="right", va="bottom")
