"""Writes a table as text for a terminal."""

import functools
from collections.abc import Iterator, Sequence
from itertools import groupby, zip_longest

from ..text import INDENT, display_width, wrap
from .fitting import Column, Page, Part, fractions, sections
from .tables import Layout


def text_table(layout: Layout, width: int) -> str:
    page = Page(width, gap=2, tight_gap=1, measure=display_width)
    blocks, notes = [], layout.notes
    for columns, keys in sections(layout):
        texts = [_texts(column, brief=False) for column in columns]
        needs = [page.need(column, _widest(own)) for column, own in zip(columns, texts, strict=True)]
        if layout.brief_note and not page.holds([need.words for need in needs]):
            texts = [_texts(column, brief=True) for column in columns]
            needs = [page.need(column, _widest(own)) for column, own in zip(columns, texts, strict=True)]
            notes = [*layout.notes, layout.brief_note]
        blocks += ["\n".join(_lines(part, columns, texts, keys)) for part in page.parts(columns, needs, keys)]
    title = wrap(layout.title, width) if layout.title else []
    below = [line for note in notes for line in wrap(note, width, indent=INDENT)]
    return "\n".join([*title, "\n\n".join(blocks), *below]) + "\n"


def at_decimal_point(figures: set[str]) -> dict[str, str]:
    """Pads each figure on the right, so that their points line up once they are aligned right."""
    after = fractions(figures)
    longest = max(map(len, after.values()), default=0)
    return {figure: figure + " " * (longest - len(fraction)) for figure, fraction in after.items()}


def padded(texts: Sequence[str], width: int, right: bool) -> list[str]:
    pad = str.rjust if right else str.ljust
    known = {text: pad(text, len(text) + width - display_width(text)) for text in set(texts)}
    return list(map(known.__getitem__, texts))


def _widest(texts: Sequence[str]) -> int:
    return max(map(display_width, set(texts)), default=0)


def _texts(column: Column, brief: bool) -> list[str]:
    cells = column.cells
    if not column.numeric:
        return [cell.text for cell in cells]
    figures = at_decimal_point({cell.text for cell in cells if cell.value is not None})
    afters = [cell.brief for cell in cells] if brief else [cell.after for cell in cells]
    after_width, has_best = max(map(len, afters), default=0), any(cell.best for cell in cells)

    @functools.cache
    def written(text: str, rough: bool, best: bool, after: str) -> str:
        figure = "~" * rough + (text + "*" * best).ljust(len(figures[text]) + has_best)
        return f"{figure} {after:{after_width}}" if after_width else figure

    return [
        cell.text if cell.value is None else written(cell.text, cell.rough, cell.best, after)
        for cell, after in zip(cells, afters, strict=True)
    ]


def _lines(part: Part, columns: Sequence[Column], texts: Sequence[list[str]], keys: int) -> Iterator[str]:
    gap = " " * part.gap
    headers = {i: wrap(columns[i].header, width) for i, width in part.widths.items()}
    height = max(map(len, headers.values()))
    header_lines, bodies, is_wrapped = [], [], False
    for i, width in part.widths.items():
        right = columns[i].numeric
        header_lines.append(padded([""] * (height - len(headers[i])) + headers[i], width, right))
        own = list(map(texts[i].__getitem__, part.rows))
        if _widest(own) <= width:
            bodies.append(padded(own, width, right))
        else:
            bodies.append(_wrapped(own, width, right, flows=i == 0 and keys > 1))
            is_wrapped = True
    yield from map(str.rstrip, map(gap.join, zip(*header_lines, strict=True)))
    yield gap.join("-" * width for width in part.widths.values())
    blanks = [" " * width for width in part.widths.values()]
    for row in zip(*bodies, strict=True):
        line = gap.join(row)
        if is_wrapped and "\n" in line:
            for pieces in zip_longest(*(cell.split("\n") for cell in row)):
                yield gap.join(piece or blank for piece, blank in zip(pieces, blanks, strict=True)).rstrip()
        else:
            yield line.rstrip()


def _wrapped(texts: Sequence[str], width: int, right: bool, flows: bool) -> list[str]:
    """A long text that heads several rows flows down beside them, once, in place of making each taller."""
    lines = {text: padded(wrap(text, width, indent=INDENT), width, right) for text in set(texts)}
    cells: list[str] = []
    for text, group in groupby(texts):
        own, count = lines[text], len(list(group))
        if flows and len(own) > 1:
            own = own + [" " * width] * (count - len(own))
            cells += [*own[: count - 1], "\n".join(own[count - 1 :])]
        else:
            cells += ["\n".join(own)] * count
    return cells
