"""Lays a plot out, one column of a paper wide, which also reads on a phone. Lengths are in points.

Matplotlib's layout engines draw everything several times over, and clip long text instead of wrapping it.
"""

import functools
import io
import math
import textwrap
from dataclasses import dataclass, field
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from ..text import display_width, shorten
from .style import FAINT_INK, TEXT_SIZE

WIDTH = 252.0
MARGIN = 3.0

_TITLE_SIZE = 9.0
_LEADING = 1.25  # from line to line, in font sizes
_KEY_WIDTH = 24.0  # of a legend's sample, with the gap after it
_COLUMN_GAP = 9.0

Keys = list[tuple[Any, str]]  # an artist, or a tuple of them to be drawn over one another, and its label


@dataclass(slots=True)
class Frame:
    """What the axes need around them."""

    height: float  # of the axes alone
    left: float  # for the labels of the ticks
    below: float = 17.0
    above: float = 4.0
    right: float = 12.0  # for half of the last tick's label
    x_label: str = ""
    y_label: str = ""
    legends: list[Keys] = field(default_factory=list)
    width: float = WIDTH


class Sheet(Figure):
    """A figure that keeps its fonts' embedding, and shows in a notebook, without global settings."""

    def savefig(self, *arguments: Any, **options: Any) -> None:
        with matplotlib.rc_context({"pdf.fonttype": 42}):  # publishers refuse Type 3
            super().savefig(*arguments, **options)

    def _repr_png_(self) -> bytes:
        picture = io.BytesIO()
        self.savefig(picture, format="png", dpi=144)
        return picture.getvalue()


@functools.lru_cache(maxsize=4096)
def width_of(text: str, size: float = TEXT_SIZE, bold: bool = False) -> float:
    font = FontProperties(size=size, weight="bold" if bold else "normal")
    return max(
        float(text_to_path.get_text_width_height_descent(line, font, False)[0])
        + (display_width(line) - len(line)) * size / 2  # a browser has the wide letters that this font lacks
        for line in text.split("\n")
    )


def wrapped(text: str, width: float, size: float = TEXT_SIZE, bold: bool = False) -> str:
    whole = width_of(text, size, bold)
    letters = len(text) if whole <= width else int(len(text) * width / whole)
    while width_of(lines := textwrap.fill(text, max(letters, 1)), size, bold) > width and letters > 1:
        letters -= 1
    return lines


def height_of(text: str, size: float = TEXT_SIZE) -> float:
    return _LEADING * size * (text.count("\n") + 1) if text else 0


def arrange(figure: Figure, axes: Axes, frame: Frame, title: str, note: str) -> None:
    """From the top: the title, the axes, their label, the legends and the note."""
    room = frame.width - 2 * MARGIN
    title, note = wrapped(shorten(title, 130), room, _TITLE_SIZE, True), wrapped(note, room)
    y_label = wrapped(frame.y_label, frame.height + 20)
    left = MARGIN + height_of(y_label) + frame.left
    width = frame.width - left - frame.right
    x_label = wrapped(frame.x_label, width + 2 * frame.right - 2 * MARGIN)
    axes_top = MARGIN + height_of(title, _TITLE_SIZE) + 3 + frame.above
    label_top = axes_top + frame.height + frame.below
    legends, note_top = [], label_top + height_of(x_label) + 4
    for keys in filter(None, frame.legends):
        # Matplotlib hides a label that begins with an underscore.
        columns = _columns([wrapped(" " * t.startswith("_") + t, room - _KEY_WIDTH) for _, t in keys], room)
        legends.append(([key for key, _ in keys], columns, note_top))
        note_top += max(sum(height_of(label) + 1.5 for label in column) for column in columns) + 2
    height = note_top + height_of(note) + MARGIN

    def at(x: float, from_top: float) -> tuple[float, float]:
        return x / frame.width, 1 - from_top / height

    figure.set_size_inches(frame.width / 72, height / 72)
    axes.set_position((*at(left, axes_top + frame.height), width / frame.width, frame.height / height))
    figure.suptitle(title, x=at(MARGIN, 0)[0], y=at(0, MARGIN)[1], ha="left", size=_TITLE_SIZE, weight="bold")
    axes.set_xlabel(x_label)
    axes.xaxis.set_label_coords(*at(left + width / 2, label_top), transform=figure.transFigure)
    axes.set_ylabel(y_label, va="top")
    axes.yaxis.set_label_coords(*at(MARGIN, axes_top + frame.height / 2), transform=figure.transFigure)
    for samples, columns, legend_top in legends:
        figure.legend(
            samples,
            [label for column in columns for label in column],
            loc="upper left",
            bbox_to_anchor=at(MARGIN, legend_top),
            ncol=len(columns),
            borderpad=0,
            borderaxespad=0,
            labelspacing=0.4,
            handlelength=2.5,
            handletextpad=_KEY_WIDTH / TEXT_SIZE - 2.5,
            columnspacing=_COLUMN_GAP / TEXT_SIZE,
        )
    if note:
        figure.text(*at(MARGIN, note_top), note, va="top", color=FAINT_INK)


def _columns(labels: list[str], room: float) -> list[list[str]]:
    """Two, as Matplotlib would fill them, if they fit."""
    half = math.ceil(len(labels) / 2)
    two = [labels[:half], labels[half:]]
    if len(labels) > 1 and sum(_KEY_WIDTH + max(map(width_of, one)) for one in two) + _COLUMN_GAP <= room:
        return two
    return [labels]
