"""Draws charts with Matplotlib, in a size that still reads on a phone."""

import math
import textwrap
from contextlib import AbstractContextManager
from typing import Any

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullLocator

from ..figures import byte_size
from ..text import shorten
from .charts import BarChart, Chart, HeatMap, LineChart, ProgressChart

WIDTH_INCHES = 4.4

# The page replaces these with its own, which follow the reader's light or dark setting.
INK, FAINT_INK, RULE = "#1c2128", "#5b6470", "#d8dde3"

# Okabe and Ito's palette for colour-blind readers, with grey for black so that it shows on dark.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#8c8c8c")
MARKERS = "osD^vPX"
KIND_COLOURS = dict(zip(("gpu", "cpu-opencl", "openmp", "serial", "accelerator"), COLOURS, strict=False))

STYLE: dict[Any, Any] = {
    "font.family": "sans-serif",
    "font.size": 9,
    "text.parse_math": False,  # a $ in a name is a dollar sign
    "text.color": INK,
    "axes.labelcolor": FAINT_INK,
    "axes.edgecolor": RULE,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "xtick.color": RULE,
    "ytick.color": RULE,
    "xtick.labelcolor": FAINT_INK,
    "ytick.labelcolor": FAINT_INK,
    "grid.color": RULE,
    "grid.linewidth": 0.6,
    "legend.frameon": False,
    "legend.fontsize": 8.5,
    "pdf.fonttype": 42,
}

_LINE_INCHES = 0.19
_MOST_TICKS = 6


def styled() -> AbstractContextManager[None]:
    return matplotlib.style.context(["default", STYLE])


def draw(chart: Chart) -> Figure:
    figure = Figure(layout="constrained")
    axes = figure.add_subplot()
    title = textwrap.wrap(shorten(chart.title, 130), 48) or [""]
    figure.suptitle("\n".join(title), x=0.01, ha="left", fontsize=10, fontweight="bold")
    if isinstance(chart, LineChart):
        height = _lines(axes, chart)
    elif isinstance(chart, BarChart):
        height = _bars(axes, chart)
    elif isinstance(chart, ProgressChart):
        height = _progress(axes, chart)
    else:
        height = _heat_map(figure, axes, chart)
    if not isinstance(chart, HeatMap) and chart.note:
        note = textwrap.wrap(shorten(chart.note, 300), 70)
        figure.supxlabel("\n".join(note), x=0.01, ha="left", fontsize=8, color=FAINT_INK)
        height += _LINE_INCHES * len(note)
    figure.set_size_inches(WIDTH_INCHES, height + _LINE_INCHES * len(title))
    return figure


def _bars(axes: Axes, chart: BarChart) -> float:
    labels = [textwrap.fill(shorten(bar.label, 66), 24) for bar in chart.bars]
    longest = max(chart.longest, *(bar.point.high for bar in chart.bars))
    for row, bar in enumerate(chart.bars):
        colour = KIND_COLOURS.get(bar.kind, COLOURS[-1])
        axes.barh(row, bar.point.y, height=0.62, color=colour, alpha=0.45 if bar.pale else 1)
        axes.plot([bar.point.low, bar.point.high], [row, row], color=INK, linewidth=1, solid_capstyle="butt")
        axes.text(bar.point.high + 0.02 * longest, row, bar.text, va="center")
    axes.set_yticks(range(len(labels)), labels)
    axes.tick_params(axis="y", length=0, labelcolor=INK)
    axes.set(xlim=(0, 1.25 * longest), ylim=(len(labels) - 0.4, -0.6), xlabel=chart.unit)
    axes.locator_params(axis="x", nbins=4)
    axes.xaxis.set_major_formatter(FuncFormatter(_plain_number))
    lines = max(label.count("\n") + 1 for label in labels)
    return 0.65 + len(labels) * (0.13 + 0.13 * lines)


def _lines(axes: Axes, chart: LineChart) -> float:
    handles, names = [], []
    by_kind = [KIND_COLOURS.get(series.kind, "") for series in chart.series]
    colours = by_kind if all(by_kind) and len(set(by_kind)) == len(by_kind) else list(COLOURS)
    for series, colour, marker in zip(chart.series, colours, MARKERS, strict=False):
        xs = [point.x for point in series.points]
        look: dict[str, Any] = {"color": colour, "marker": marker, "markersize": 4, "linewidth": 1.5}
        axes.plot(xs, [point.y for point in series.points], linestyle="-" if series.joined else "", **look)
        axes.vlines(xs, [p.low for p in series.points], [p.high for p in series.points], colour, linewidth=1)
        if series.guide:
            axes.plot(*zip(*series.guide, strict=True), color=colour, linestyle="--", linewidth=1.2)
        look["marker"] = marker if xs else ""
        look["linestyle"] = "--" if series.guide else "-" if series.joined and len(xs) > 1 else ""
        handles.append(Line2D([], [], **look))
        names.append(series.label)
        if series.upper_guide:
            corners = zip(*series.upper_guide, strict=True)
            handles += axes.plot(*corners, color=colour, linestyle=":", linewidth=1.5)
            names.append(series.upper_label)
    axes.set(xlabel=chart.x_label, ylabel=chart.y_label)
    axes.grid(axis="y")
    if chart.categories:
        axes.set_xticks(range(1, len(chart.categories) + 1), chart.categories, fontsize=8)
        axes.set_xlim(0.5, len(chart.categories) + 0.5)
    else:
        _doubling_x_axis(axes, chart.x_is_bytes)
    if chart.log_y:
        _logarithmic_y_axis(axes, 1.6 if chart.caches else 1)
    else:
        axes.set_ylim(0, 1.12 * axes.get_ylim()[1])
    axes.yaxis.set_major_formatter(FuncFormatter(_plain_number))
    _mark_caches(axes, chart)
    # Matplotlib hides a label that begins with an underscore.
    labels = [" " * name.startswith("_") + shorten(name, 48) for name in names]
    columns = 2 if max(map(len, labels)) <= 22 else 1
    below = 0.22 + 0.07 * max((name.count("\n") for name in chart.categories), default=0)
    axes.legend(
        handles, labels, loc="upper left", bbox_to_anchor=(-0.1, -below), ncol=columns, borderaxespad=0
    )
    return 2.75 + _LINE_INCHES * math.ceil(len(labels) / columns)


def _progress(axes: Axes, chart: ProgressChart) -> float:
    size = 3.5 if len(chart.by_chance) + len(chart.chosen) <= 300 else 2
    for label, times, colour, marker in (
        ("drawn at random", chart.by_chance, COLOURS[1], "s"),
        ("chosen by the search", chart.chosen, COLOURS[0], "o"),
    ):
        if times:
            axes.plot(list(times), list(times.values()), marker, color=colour, markersize=size, label=label)
    best = list(chart.best), list(chart.best.values())
    axes.step(*best, where="post", color=INK, linewidth=1.2, label="best so far")
    _logarithmic_y_axis(axes, 1)
    bottom, top = axes.get_ylim()
    if top / bottom < 5:  # 1, 2 and 5 could leave it one label, or none
        axes.yaxis.set_major_locator(MaxNLocator(5))
    if chart.failed:
        above = [top * (top / bottom) ** 0.04] * len(chart.failed)
        axes.plot(chart.failed, above, "x", color=COLOURS[5], markersize=size + 1, label="not ok, so no time")
        axes.set_ylim(bottom, top * (top / bottom) ** 0.09)
    axes.set(xlabel="trial", ylabel=chart.unit)
    axes.grid(axis="y")
    axes.xaxis.set_major_locator(MaxNLocator(5, integer=True, steps=(1, 2, 5, 10)))
    axes.yaxis.set_major_formatter(FuncFormatter(_plain_number))
    axes.legend(loc="upper left", bbox_to_anchor=(-0.1, -0.22), ncol=2, borderaxespad=0)
    return 2.75 + 2 * _LINE_INCHES


def _doubling_x_axis(axes: Axes, is_bytes: bool) -> None:
    axes.set_xscale("log", base=2)
    left, right = axes.get_xlim()
    first, last = math.ceil(math.log2(left)), math.floor(math.log2(right))
    step = max(1, math.ceil((last - first + 1) / _MOST_TICKS))
    ticks = [2.0**power for power in range(first, last + 1) if power % step == 0]
    axes.set_xticks(ticks, [byte_size(tick) if is_bytes else _plain_number(tick) for tick in ticks])
    axes.xaxis.set_minor_locator(NullLocator())
    axes.set_xlim(left, right)


def _logarithmic_y_axis(axes: Axes, headroom: float) -> None:
    axes.set_yscale("log")
    bottom, top = axes.get_ylim()
    axes.set_ylim(bottom / headroom, top * headroom)
    if top / bottom < 100:  # powers of ten alone could leave it one label, or none
        axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axes.yaxis.set_minor_locator(NullLocator())


def _mark_caches(axes: Axes, chart: LineChart) -> None:
    left, right = axes.get_xlim()
    top: dict[str, Any] = {"transform": axes.get_xaxis_transform(), "color": FAINT_INK, "fontsize": 8}
    for name, size in chart.caches.items():
        if size > left:
            # The bands overlap, so that nearer caches are darker.
            axes.axvspan(left, min(size, right), color=COLOURS[4], alpha=0.11, linewidth=0, zorder=0)
        if left < size <= right:
            axes.text(size, 0.98, f"{name} ", ha="right", va="top", **top)
    for name, size in chart.claims.items():
        if left < size <= right:
            axes.axvline(size, ymax=0.9, color=FAINT_INK, linestyle=":", linewidth=0.9)
            axes.text(size, 0.01, f" {name}", va="bottom", **top)
    if left < chart.memory_from < right:
        axes.axvspan(chart.memory_from, right, color=COLOURS[1], alpha=0.13, linewidth=0, zorder=0)
        axes.text(right, 1.01, "memory", ha="right", va="bottom", **top)
    axes.set_xlim(left, right)


def _heat_map(figure: Figure, axes: Axes, chart: HeatMap) -> float:
    shades = matplotlib.colormaps["cividis"]
    count = len(chart.columns)
    font_size = 8.5 if count <= 7 else 6.5 if count <= 10 else 5.5
    for (column, row), (cell, share) in chart.cells.items():
        fill = "none" if share is None else shades(share)
        axes.add_patch(Rectangle((column - 0.48, row - 0.46), 0.96, 0.92, facecolor=fill, linewidth=0))
        ink = FAINT_INK if share is None else "black" if share > 0.5 else "white"
        text = "×" if share is None and count > 7 else "~" * cell.rough + cell.text
        if count <= 13 or share is None or cell.best:
            weight = "bold" if cell.best else "normal"
            shown = "•" if count > 13 and cell.best else text
            label = axes.text(
                column, row, shown, ha="center", va="center", color=ink, size=font_size, weight=weight
            )
            label.set_in_layout(False)
    widest = max(len(line) for label in chart.columns for line in label.split("\n"))
    upright = widest * count > 50
    labels = [shorten(label.replace("\n", " "), 30) if upright else label for label in chart.columns]
    axes.set_xticks(range(count), labels, rotation=90 if upright else 0, fontsize=8)
    axes.set_yticks(range(len(chart.rows)), chart.rows)
    axes.set(xlim=(-0.5, count - 0.5), ylim=(-0.5, len(chart.rows) - 0.5))
    axes.set(xlabel=chart.x_label, ylabel=chart.y_label)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    scale = ScalarMappable(Normalize(0, 100), shades.resampled(20))
    bar = figure.colorbar(scale, ax=axes, location="bottom", label=chart.scale_label, aspect=45, pad=0.02)
    bar.ax.spines[:].set_visible(False)
    return 1.35 + 0.2 * min(len(chart.rows), 40) + (0.065 * max(map(len, labels)) if upright else 0.1)


def _plain_number(value: float, _position: object = None) -> str:
    return f"{value:,.0f}" if value >= 1000 else f"{value:g}"
