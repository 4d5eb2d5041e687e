"""Draws the charts that have a row for each thing: bars, dots and stacks."""

import math
from typing import Any

from matplotlib.axes import Axes
from matplotlib.patches import Patch, Rectangle
from matplotlib.text import Text
from matplotlib.transforms import ScaledTranslation

from ..figures import ratio_text
from ..text import shorten
from . import scales, style
from .charts import BarChart, DotChart, Stack, StackChart
from .draw_lines import heights, intervals, marks_of
from .sheet import MARGIN, WIDTH, Frame, Keys, height_of, width_of, wrapped
from .style import FAINT_INK, INK

LOG_FROM_SPAN = 20  # the longest bar over the shortest

_LABEL_WIDTH = 92.0
_RIGHT = 16.0
_PARTS: dict[str, dict[str, Any]] = {
    "upload": {"alpha": 0.35},
    "kernel": {},
    "download": {"facecolor": "none", "hatch": "//////"},
    "the rest": {"facecolor": "none"},
    "total": {"facecolor": "none", "linestyle": ":"},
}


def bars(axes: Axes, chart: BarChart) -> Frame:
    labels = [wrapped(shorten(bar.label, 66), _LABEL_WIDTH) for bar in chart.bars]
    left = _rows(axes, labels)
    shortest = min(bar.point.y for bar in chart.bars)
    longest = max(chart.longest, *(bar.point.high for bar in chart.bars)) or 1
    # The share of the axis that the longest bar may take, which leaves room for its figure.
    share = 1 - min(0.6, 0.05 + (max(width_of(bar.text) for bar in chart.bars) - 8) / _width(left))
    is_log = shortest > 0 and longest >= LOG_FROM_SPAN * shortest
    if is_log:
        start = 10.0 ** math.floor(math.log10(shortest / 1.5))
        axes.set_xscale("log")
        axes.set_xlim(start, start * (longest / start) ** (1 / share))
    else:
        start = 0
        axes.set_xlim(0, longest / share)
    scales.set_across(axes, scales.decade_ticks if is_log else scales.even_ticks, _width(left))
    for row, bar in enumerate(chart.bars):
        _box(axes, (start, row - 0.31), bar.point.y - start, 0.62, bar.look, alpha=0.45 if bar.pale else 1)
        axes.plot([bar.point.low, bar.point.high], [row, row], color=INK, linewidth=1, solid_capstyle="butt")
        _beside(axes, bar.point.high, row, bar.text)
    height = len(labels) * (7 + max(map(height_of, labels)))
    return Frame(height, left, right=_RIGHT, x_label=chart.unit + ", on a log scale" * is_log)


def dots(axes: Axes, chart: DotChart) -> Frame:
    names = ["\n".join(wrapped(shorten(line, 60), _LABEL_WIDTH + 16) for line in row) for row in chart.rows]
    left = _rows(axes, names)
    points = [point for series in chart.series for point in series.points]
    low, high = scales.padded(heights(points) + [1] * (chart.unit == "times"))
    axes.set_xscale("log")
    axes.set_xlim(low, high * (high / low) ** (0.2 if chart.unit == "times" else 0))
    scales.set_across(axes, scales.decade_ticks, _width(left), chart.unit)
    axes.grid(axis="x")
    for row in range(0, len(chart.rows), 2):
        axes.axhspan(row - 0.5, row + 0.5, color=style.RULE, alpha=0.3, linewidth=0, zorder=0)
    frame = Frame(len(names) * (2.5 + max(map(height_of, names))), left, right=_RIGHT, x_label=chart.x_label)
    frame.legends = [keys := Keys()]
    # Each device has a lane of its own within a row, so that equal figures do not hide one another.
    looks = list(dict.fromkeys(series.look for series in chart.series))
    lanes = {look: 0.7 * ((place + 0.5) / len(looks) - 0.5) for place, look in enumerate(looks)}
    for position, series in enumerate(chart.series):
        marks, lane = marks_of(series, position), lanes[series.look]
        rows, spans = intervals(series.points)
        axes.plot(spans, [row + lane for row in rows], color=marks["color"], linewidth=0.9)
        (line,) = axes.plot([p.y for p in series.points], [p.x + lane for p in series.points], ls="", **marks)
        keys.append((line, series.label))
    if chart.unit == "times":
        axes.axvline(1, color=FAINT_INK, linewidth=0.8, zorder=1)
        placed = ((point, lanes[series.look]) for series in chart.series for point in series.points)
        furthest = {point.x: (point, lane) for point, lane in sorted(placed, key=lambda one: one[0].y)}
        for point, lane in furthest.values():
            label = _beside(axes, heights([point])[1], point.x + lane, ratio_text(point.y), gap=4)
            if point.y < 1:  # the line at 1 would cross it
                label.set_bbox({"facecolor": style.PAPER, "linewidth": 0, "pad": 0.5})
    return frame


def stacks(axes: Axes, chart: StackChart) -> Frame:
    """On a linear axis, where alone the parts of a bar add up. Its y counts points from the top."""
    room, end = WIDTH - 2 * MARGIN - _RIGHT, 1.05 * chart.longest
    top = 0.0
    for stack in chart.stacks:
        name = wrapped(f"{stack.label}: {scales.time_text(stack.seconds, 2)}", room)
        axes.text(0, top, name, va="top")
        top += height_of(name)
        _stack(axes, stack, top, chart.longest, end)
        parts = ", ".join(f"{part} {scales.time_text(time, 2)}" for part, time in stack.parts.items())
        if len(stack.parts) > 1:
            axes.text(0, top + 11, parts := wrapped(parts, room), va="top", color=FAINT_INK)
            top += height_of(parts)
        top += 15
    axes.set(xlim=(0, end), ylim=(top, 0))
    axes.spines["left"].set_visible(False)
    scales.set_ticks(axes.yaxis, [], [])
    scales.set_across(axes, scales.even_ticks, room, "seconds")
    drawn = {part for stack in chart.stacks if stack.seconds <= chart.longest for part in stack.parts}
    frame = Frame(top, 2, right=_RIGHT, x_label="wall time")
    frame.legends = [
        [(Patch(linewidth=0.6, **_painted(FAINT_INK) | _PARTS[p]), p) for p in _PARTS if p in drawn]
    ]
    return frame


def _stack(axes: Axes, stack: Stack, top: float, longest: float, end: float) -> None:
    if stack.seconds > longest:
        colour = style.colour_of(stack.look)
        axes.plot([0, end], [top + 4.5] * 2, color=colour, linewidth=2, linestyle=(0, (3, 1)))
        axes.plot(end, top + 4.5, ">", color=colour, markersize=7, clip_on=False)
        return
    start = 0.0
    for part, seconds in (stack.parts or {"kernel": stack.seconds}).items():
        look = _PARTS[part]
        _box(axes, (start, top), seconds, 9, stack.look, **look, linewidth=0.6 * ("facecolor" in look))
        start += seconds


def _width(left: float) -> float:
    return WIDTH - MARGIN - left - _RIGHT


def _rows(axes: Axes, labels: list[str]) -> float:
    axes.set_ylim(len(labels) - 0.5, -0.5)
    axes.tick_params(axis="y", length=0, labelcolor=INK)
    return scales.set_ticks(axes.yaxis, range(len(labels)), labels) - 4


def _box(
    axes: Axes, corner: tuple[float, float], width: float, height: float, look: int, **rest: Any
) -> None:
    # add_patch would also work out the limits, which are set already.
    rest = _painted(style.colour_of(look)) | {"linewidth": 0} | rest
    axes.add_artist(Rectangle(corner, width, height, **rest))


def _painted(colour: str) -> dict[str, Any]:
    return {"facecolor": colour, "edgecolor": colour}


def _beside(axes: Axes, x: float, y: float, text: str, gap: float = 2.5) -> Text:
    where = axes.transData + ScaledTranslation(gap / 72, 0, axes.figure.dpi_scale_trans)
    return axes.text(x, y, text, transform=where, va="center")
