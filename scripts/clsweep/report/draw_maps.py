"""Draws heat maps."""

import matplotlib
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from ..text import shorten
from . import scales
from .charts import HeatMap
from .sheet import WIDTH, Frame, height_of, width_of
from .style import FAINT_INK

_MOST_WRITTEN_COLUMNS = 13  # beyond them, a map has only shades
_ON_DARK = "#fefefe"  # not the paper's white, which a dark page replaces
_ROW_HEIGHT = 13.0
_SIDES = 18.0  # the y axis's label and the margins


def heat_map(axes: Axes, chart: HeatMap) -> Frame:
    count, shades = len(chart.columns), matplotlib.colormaps["cividis"]
    axes.set(xlim=(-0.5, count - 0.5), ylim=(-0.5, len(chart.rows) - 0.5))
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    shaded = {place: share for place, (_, share) in chart.cells.items() if share is not None}
    corners = ((-0.48, -0.46), (0.48, -0.46), (0.48, 0.46), (-0.48, 0.46))
    boxes = [[(column + x, row + y) for x, y in corners] for column, row in shaded]
    axes.add_collection(PolyCollection(boxes, facecolors=shades(list(shaded.values())), linewidths=0), False)

    texts = _texts(chart)
    left = scales.set_ticks(axes.yaxis, range(len(chart.rows)), chart.rows) - 4
    widest = max(
        (width_of(text, bold=chart.cells[place][0].best) for place, text in texts.items()), default=0
    )
    width = max(WIDTH, left + _SIDES + count * (widest + 2.5) * (count <= _MOST_WRITTEN_COLUMNS))
    for place, text in texts.items():
        cell, share = chart.cells[place]
        ink = FAINT_INK if share is None else "black" if share > 0.48 else _ON_DARK
        axes.text(
            *place,
            text,
            ha="center",
            va="center",
            color=ink,
            weight="bold" if cell.best else "normal",
        )

    pitch = (width - left - _SIDES) / count
    upright = not scales.fit({column * pitch: label for column, label in enumerate(chart.columns)})
    labels = [shorten(label.replace("\n", " "), 30) if upright else label for label in chart.columns]
    axes.tick_params(axis="x", labelrotation=90 * upright)
    step = 1 if count <= 24 else 2
    longest = scales.set_ticks(axes.xaxis, range(0, count, step), labels[::step])
    frame = Frame(_ROW_HEIGHT * len(chart.rows), left, right=4, width=width)
    frame.below = longest - 2 if upright else 6 + max(map(height_of, labels))
    frame.x_label, frame.y_label = chart.x_label, chart.y_label
    frame.legends.append([(Patch(color=shades(n / 100)), f"{n}% of the best") for n in (100, 75, 50, 25)])
    for sign, marker, meaning in (("•", ".", "the best"), ("×", "x", "not ok, so no figure")):
        if sign in texts.values():
            frame.legends[0].append((Line2D([], [], color=FAINT_INK, marker=marker, linestyle=""), meaning))
    return frame


def _texts(chart: HeatMap) -> dict[tuple[int, int], str]:
    count, texts = len(chart.columns), {}
    for place, (cell, share) in chart.cells.items():
        if share is None:
            texts[place] = cell.text if count <= 5 else "×"
        elif count <= _MOST_WRITTEN_COLUMNS:
            texts[place] = "~" * cell.rough + cell.text
        elif cell.best:
            texts[place] = "•"
    return texts
