"""Fits a table into a width, whatever it holds. The caller says how wide a text is, in any whole unit."""

import math
import re
from bisect import bisect
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from ..text import AFTER_PUNCTUATION, INDENT, Measure
from .tables import Cell, Layout

# In letters: no cell this short is wrapped, and a word this long is broken rather than the table split.
_SHORT_CELL, _LONGEST_WORD = 12, 24
_MOST_HEADER_LINES = 3

_WHOLE_PART = re.compile(r"\D*\d+")


@dataclass(slots=True)
class Column:
    header: str
    cells: Sequence[Cell]
    numeric: bool


@dataclass(slots=True)
class Need:
    """The widths of a column, as more and more of it is wrapped."""

    whole: int
    cells: int  # with its header wrapped
    lines: int  # with long cells wrapped too, though no word is broken
    words: int  # with any but short cells wrapped, and very long words broken
    least: int  # with words broken after their punctuation


@dataclass(slots=True)
class Part:
    widths: dict[int, int]  # by column
    gap: int
    rows: Sequence[int]


@dataclass(frozen=True, slots=True)
class Page:
    width: int
    gap: int  # between columns
    tight_gap: int
    measure: Measure

    def need(self, column: Column, figures_width: int = 0) -> Need:
        """Figures are not wrapped, and their width depends on how the caller lines them up."""
        letter, header = self.measure("0"), self.measure(column.header)

        def widest(pieces: Iterable[str], at_least: int = 0) -> int:
            return min(max([at_least, *map(self.measure, pieces)]), _LONGEST_WORD * letter)

        floor = widest(column.header.split(), header // _MOST_HEADER_LINES)
        widths = [figures_width] * 4
        if not column.numeric:
            texts = {cell.text for cell in column.cells}
            short = [text for text in texts if len(text) <= _SHORT_CELL]
            # Any word but the first may come to stand on an indented line.
            words = {INDENT * bool(i) + word for text in texts for i, word in enumerate(text.split())}
            pieces = [INDENT + piece for word in words for piece in AFTER_PUNCTUATION.split(word.lstrip())]
            cells = max(map(self.measure, texts), default=0)
            wrapped = widest([*short, *words], _SHORT_CELL * letter)
            unbroken = max([_LONGEST_WORD * letter, *map(self.measure, words)])
            broken = min(wrapped, widest([*short, *pieces], _SHORT_CELL * letter))
            widths = [min(cells, width) for width in (cells, unbroken, wrapped, broken)]
        return Need(max(header, widths[0]), *(max(floor, width) for width in widths))

    def holds(self, widths: Sequence[int], gap: int | None = None) -> bool:
        return sum(widths) + (gap or self.gap) * (len(widths) - 1) <= self.width

    def parts(self, columns: Sequence[Column], needs: Sequence[Need], keys: int) -> list[Part]:
        """One part if wrapping makes the table fit. Otherwise each part repeats the first keys columns."""
        every, rows = range(len(columns)), range(len(columns[0].cells))
        words = [need.words for need in needs]
        if keys >= len(columns) or self.holds(words):
            return [Part(self._widths(every, needs, self.gap), self.gap, rows)]
        if self.holds([need.least for need in needs], self.tight_gap):
            return [Part(self._widths(every, needs, self.tight_gap), self.tight_gap, rows)]
        shares = list(self._shares(words, keys, len(columns)))
        even = list(self._shares(words, keys, math.ceil((len(columns) - keys) / len(shares))))
        return [
            Part(
                self._widths([*range(keys), *share], needs, self.gap),
                self.gap,
                [row for row in rows if any(columns[i].cells[row].text for i in share)] or rows,
            )
            for share in (even if len(even) == len(shares) else shares)
        ]

    def _shares(self, words: list[int], keys: int, most: int) -> Iterator[list[int]]:
        share: list[int] = []
        for i in range(keys, len(words)):
            if share and (len(share) == most or not self.holds(words[:keys] + words[share[0] : i + 1])):
                yield share
                share = []
            share.append(i)
        yield share

    def _widths(self, chosen: Sequence[int], needs: Sequence[Need], gap: int) -> dict[int, int]:
        """Narrows the widest columns first: their headers, then their cells, then their words."""
        own = [needs[i] for i in chosen]
        steps = zip(
            *((need.whole, need.cells, need.lines, need.words, need.least, 0) for need in own), strict=True
        )
        upper, lower = next(pair for pair in pairwise(steps) if self.holds(pair[1], gap))

        def capped(cap: int) -> list[int]:
            return [max(low, min(cap, high)) for low, high in zip(lower, upper, strict=True)]

        cap = bisect(range(self.width + 1), False, key=lambda cap: not self.holds(capped(cap), gap)) - 1
        return dict(zip(chosen, capped(cap), strict=True))


def sections(layout: Layout) -> Iterator[tuple[list[Column], int]]:
    """The columns that are to stand side by side, and how many of them are keys."""
    if not layout.apart or not layout.rows:
        cells = list(zip(*layout.rows, strict=True)) or [()] * len(layout.headers)
        yield list(map(Column, layout.headers, cells, layout.numeric)), layout.keys
        return
    for figure in range(layout.keys, len(layout.headers)):
        cells = list(zip(*(row for row in layout.rows if row[figure].text), strict=True))
        used = [i for i in (*range(layout.keys), figure) if any(cell.text for cell in cells[i])]
        yield [Column(layout.headers[i], cells[i], layout.numeric[i]) for i in used], len(used) - 1


def fractions(texts: set[str]) -> dict[str, str]:
    """What follows the whole part of each figure. Nothing, in a column without decimal points."""
    if not any("." in text for text in texts):
        return dict.fromkeys(texts, "")
    return {text: text[match.end() :] if (match := _WHOLE_PART.match(text)) else "" for text in texts}
