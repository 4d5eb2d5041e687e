"""Draws figures over time. Each holds for a stretch, so a curve is a stair."""

import math
from typing import Any

from matplotlib.axes import Axes
from matplotlib.patches import Patch

from . import scales, style
from .charts import TimeChart
from .sheet import Frame, Keys
from .style import FAINT_INK, INK

_HEIGHT, _AXES_WIDTH = 100.0, 200.0
_ALARM = style.OTHER_COLOURS[1]
_HATCHED_SHARE = 0.1  # of a band, at its foot, where it hides no curve
# A hatch tells trouble from the power limit, which is normal, in grey too.
_BANDS = {
    "power": ("held at the power limit", style.CACHE_BAND, None),
    "heat": ("slowed by heat", style.MEMORY_BAND, "/" * 5),
    "hardware": ("slowed by the hardware", _ALARM, "\\" * 5),
}


def over_time(axes: Axes, chart: TimeChart) -> Frame:
    curves: Keys = []
    corners = [x for stretch in zip(chart.edges, chart.edges[1:], strict=False) for x in stretch]
    for position, (label, values) in enumerate(chart.curves):
        # Loads often keep the same share, so the second must show on top of the first.
        colour, width, dashes = (
            (INK, 0.8, (0, (1.5, 1))) if position else (style.colour_of(chart.look), 1.6, "-")
        )
        heights = [math.nan if value is None else value for value in values for _ in range(2)]
        (line,) = axes.plot(corners, heights, color=colour, linestyle=dashes, linewidth=width, zorder=3)
        curves += [(line, label)] * bool(label)
    shown = [value for _, values in chart.curves for value in values if value is not None]
    marks: Keys = []
    if chart.level:
        label, height = chart.level
        marks.append((axes.axhline(height, color=FAINT_INK, linestyle=(0, (6, 3)), linewidth=0.8), label))
        shown.append(height)
    marks += _mark_moments(axes, chart) + _mark_slowdowns(axes, chart)

    limits = 1.1 * min(0, *shown), 1.1 * max(0, *shown) or 1
    axes.set_ylim(limits)
    axes.grid(axis="y")
    axes.set_xlim(0, 1.03 * chart.ended_at or 1)
    scales.set_across(axes, scales.even_ticks, _AXES_WIDTH)
    left = scales.set_numbers(axes.yaxis, scales.even_ticks(limits, 6))
    return Frame(_HEIGHT, left, x_label="seconds under load", y_label=chart.unit, legends=[curves, marks])


def _mark_moments(axes: Axes, chart: TimeChart) -> Keys:
    keys: Keys = []
    for moment, label, colour, marker in (
        (chart.fell_at, "the rate fell" if chart.fell_at else "slower from the start", FAINT_INK, "v"),
        (chart.ended_at, chart.ending, _ALARM, "X"),
    ):
        if moment is not None and label:
            line = axes.axvline(
                moment, color=colour, linewidth=0.9, marker=marker, markersize=5, markevery=[1]
            )
            line.set_clip_on(False)
            keys.append((line, f"{label} at {moment:.{int(moment < 10)}f} s" if moment else label))
    return keys


def _mark_slowdowns(axes: Axes, chart: TimeChart) -> Keys:
    keys: Keys = []
    for kind, stretches in chart.slowdowns.items():
        label, colour, hatch = _BANDS[kind]
        tint: dict[str, Any] = {"facecolor": colour, "alpha": 0.14, "linewidth": 0}
        lines: dict[str, Any] = {"facecolor": "none", "edgecolor": colour, "hatch": hatch, "linewidth": 0}
        spans, across = [(start, end - start) for start, end in stretches], axes.get_xaxis_transform()
        axes.broken_barh(spans, (0, 1), transform=across, zorder=0, **tint)
        axes.broken_barh(spans, (0, _HATCHED_SHARE), transform=across, zorder=1, **lines)
        keys.append(((Patch(**tint), Patch(**lines)), label))
    return keys
