"""Writes a table as LaTeX that needs no package and fits the text of an A4 article at 10, 11 or 12 pt."""

import functools
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from operator import or_

from ..text import INDENT, shorten, wrap
from . import escape
from .fitting import Column, Need, Page, Part, fractions, sections
from .tables import Cell, Layout

# In hundredths of an em, rounded up, as Computer Modern has them. Any other character counts as a W.
_WIDTHS = {
    character: width
    for width, characters in {
        28: "il.,:;!'[]|",
        34: "fj- ",
        40: "rstI()",
        45: "cez_",
        50: "0123456789ago/*?${}\\^",
        53: 'kqvxyJ"`',
        56: "bdhnpuS",
        69: "EFLPZµ",
        75: "wABCHNRTUVXY",
        79: "DGKOQ&@+=<>~×±\N{TILDE OPERATOR}",
        84: "m%#",
        92: "M",
        135: "…",
    }.items()
    for character in characters
}
_WIDEST_CHARACTER = 103
_BOLD_DIGIT_GAIN = 8

# A tabular cannot cross pages, so neither it nor a cell of it may be taller than one.
_LINES_PER_TABULAR, _LINES_PER_CELL = 40, 12
_SMALL_UP_TO_ROWS = 24
_LONGEST_TITLE = 200

_DIGIT = re.compile(r"\d")


@functools.lru_cache(maxsize=4096)
def _measure(text: str) -> int:
    return sum(_WIDTHS.get(character, _WIDEST_CHARACTER) for character in escape.latex_letters(text))


# The text is 35.6 em wide in \small and 38.9 em in \footnotesize, at the least favourable of the three sizes.
_SMALL = Page(3520, gap=120, tight_gap=120, measure=_measure)
_FOOTNOTESIZE = Page(3850, gap=100, tight_gap=60, measure=_measure)


@dataclass(slots=True)
class _Figures:
    """A numeric column, which takes two of the tabular's if words follow its figures."""

    fractions: dict[str, str]
    room: str  # enough of each character for any of the fractions
    has_words: bool
    width: int


def latex_table(layout: Layout) -> str:
    found = list(sections(layout))
    figures = [list(map(_figures, columns)) for columns, _ in found]
    needs = [
        [_SMALL.need(column, numbers.width) for column, numbers in zip(columns, own, strict=True)]
        for (columns, _), own in zip(found, figures, strict=True)
    ]
    is_small = len(layout.rows) <= _SMALL_UP_TO_ROWS and all(map(_fits_small, needs))
    page, size = (_SMALL, r"\small") if is_small else (_FOOTNOTESIZE, r"\footnotesize")
    tabulars = [
        tabular
        for (columns, keys), own, own_needs in zip(found, figures, needs, strict=True)
        for part in page.parts(columns, own_needs, keys)
        for tabular in _tabulars(part, columns, own, keys)
    ]
    title = _breakable(shorten(layout.title, _LONGEST_TITLE), page.width // 2)
    notes = filter(None, [*layout.notes, layout.brief_note])
    lines = [
        *([rf"{{\raggedright\noindent\textbf{{{title}}}\par}}\nopagebreak"] if title else []),
        rf"{{{size}\frenchspacing\nopagebreak\smallskip",
        "\n\\medskip\n".join(tabulars) + "}",
        r"{\footnotesize\raggedright\smallskip",
        *(rf"\noindent{{}}{_breakable(note, page.width)}\par" for note in notes),
        "}",
        r"\bigskip",
    ]
    return "\n".join(lines) + "\n"


def _fits_small(needs: Sequence[Need]) -> bool:
    return _SMALL.holds([need.cells for need in needs])


def _figures(column: Column) -> _Figures:
    cells = [cell for cell in column.cells if cell.value is not None]
    after = fractions({cell.text for cell in cells})
    kinds = map(Counter, {_DIGIT.sub("0", fraction) for fraction in after.values()})
    room = "".join(sorted(functools.reduce(or_, kinds, Counter[str]()).elements()))
    wholes = {(cell.text.removesuffix(after[cell.text]), cell.rough, cell.best) for cell in cells}
    whole = max(
        (_measure("~" * r + text) + b * _BOLD_DIGIT_GAIN * len(text) for text, r, b in wholes), default=0
    )
    words = max((_measure(f" {brief}") for brief in {cell.brief for cell in cells} if brief), default=0)
    others = {cell.text for cell in column.cells if cell.value is None} if column.numeric else set()
    width = max([whole + _measure(room) + words, *map(_measure, others)])
    return _Figures(after, room, words > 0, width)


def _tabulars(part: Part, columns: Sequence[Column], figures: Sequence[_Figures], keys: int) -> Iterator[str]:
    def span(i: int, text: str, position: str = "t") -> tuple[str, int]:
        """A text across the whole column, and its number of lines."""
        side = "r" if columns[i].numeric else "l"
        if figures[i].has_words and position == "b":  # under a wide header, such figures stand at the left
            side = "c" if part.widths[i] < 1.25 * figures[i].width else "l"
        source, height = _boxed(text, part.widths[i], side, position)
        side = "@{}" * (i == first) + side + "@{}" * (i == last)
        return rf"\multicolumn{{2}}{{{side}}}{{{source}}}" if figures[i].has_words else source, height

    def cell_source(i: int, cell: Cell) -> tuple[str, int]:
        if cell.value is None:
            return span(i, cell.text)
        if figures[i].width > part.widths[i]:  # absurdly long, so it is wrapped like any text
            return span(i, f"{'~' * cell.rough}{cell.text} {cell.brief}")
        return _figure(cell, figures[i]), 1

    def line(cells: Sequence[tuple[str, int]]) -> tuple[str, int]:
        return " & ".join(source for source, _ in cells) + r" \\", max(height for _, height in cells)

    first, last = min(part.widths), max(part.widths)
    kinds = "".join("r@{ }l" if figures[i].has_words else "lr"[columns[i].numeric] for i in part.widths)
    header, header_height = line([span(i, columns[i].header, "b") for i in part.widths])
    begin = rf"\setlength{{\tabcolsep}}{{{part.gap / 200}em}}\noindent\begin{{tabular}}{{@{{}}{kinds}@{{}}}}"
    bodies: list[list[str]] = [[]]
    room, heading = _LINES_PER_TABULAR - header_height, None
    for row in part.rows:
        cells = [cell_source(i, columns[i].cells[row]) for i in part.widths]
        # What heads several rows is printed once in each tabular.
        source, height = line([("", 1), *cells[1:]] if keys > 1 and cells[0] == heading else cells)
        if height > room:
            bodies.append([])
            room = _LINES_PER_TABULAR - header_height
            source, height = line(cells)
        bodies[-1].append(source)
        room, heading = room - height, cells[0]
    for body in bodies:
        yield "\n".join([begin, r"\hline", header, r"\hline", *body, r"\hline", r"\end{tabular}\par"])


def _figure(cell: Cell, column: _Figures) -> str:
    """Blank room for the digits that it lacks brings its decimal point into line."""
    fraction, room = column.fractions[cell.text], column.room
    if cell.best and fraction:  # bold digits are wider, so these are given no room of their own
        source = rf"{escape.latex(cell.text.removesuffix(fraction))}\rlap{{{escape.latex(fraction)}}}"
    else:
        source, room = escape.latex(cell.text), _lacking(fraction, room)
    source = rf"\textbf{{{source}}}" if cell.best else source
    source = r"$\sim$" * cell.rough + source + (rf"\phantom{{{escape.latex(room)}}}" if room else "")
    return f"{source} & {escape.latex(cell.brief)}" if column.has_words else source


@functools.lru_cache(maxsize=4096)
def _lacking(fraction: str, room: str) -> str:
    own, wanted = (Counter(_DIGIT.sub("0", text)) for text in (fraction, room))
    return "".join((wanted - own).elements())


@functools.lru_cache(maxsize=4096)
def _boxed(text: str, width: int, side: str, position: str) -> tuple[str, int]:
    indent = INDENT if (side, position) == ("l", "t") and width > 4 * _measure(INDENT) else ""
    lines = wrap(text, width, _measure, indent)
    if len(lines) == 1:
        return escape.latex(text), 1
    if len(lines) > _LINES_PER_CELL:
        text = shorten(text, len("".join(map(str.strip, lines[:_LINES_PER_CELL]))))
    shape = {"l": r"\raggedright", "c": r"\centering", "r": r"\raggedleft"}[side]
    shape += rf"\hangindent{_measure(indent) / 100}em" if indent else ""
    first, _, rest = text.partition(" ")
    words = f"{_breakable(first, width, indent)} {_breakable(rest, width - _measure(indent))}".rstrip()
    source = rf"\parbox[{position}]{{{width / 100}em}}{{{shape}\strut{{}}{words}\strut}}"
    return source, len(wrap(text, width, _measure, indent))


def _breakable(text: str, width: int, indent: str = "") -> str:
    """TeX breaks the lines, and may do so inside a word that no line would hold."""
    broken = (wrap(word, width, _measure, indent) for word in text.split())
    return " ".join(r"\allowbreak{}".join(escape.latex(piece.strip()) for piece in word) for word in broken)
