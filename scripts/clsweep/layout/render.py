"""Writes tables as text, Markdown, CSV or LaTeX."""

import csv
import functools
import io
from collections.abc import Sequence
from dataclasses import replace

from ..text import line_width, plain, shorten
from . import escape
from .latex_format import latex_table
from .tables import Cell, Layout, Table, as_cell, without_empty_columns
from .text_format import text_table

FORMATS = ("text", "markdown", "csv", "latex")
LONGEST_REASON = 300  # a build log can run to pages

_markdown_text = functools.lru_cache(maxsize=16384)(escape.markdown)


def render(tables: Sequence[Table], output_format: str = "text") -> str:
    """Text fits the terminal, and LaTeX the page."""
    if output_format == "csv":
        return _csv(tables)
    if output_format == "text":
        return "\n".join(text_table(lay_out(table, "* on a figure"), line_width()) for table in tables)
    if output_format == "latex":
        return "\n".join(latex_table(lay_out(table, rough_mark="\N{TILDE OPERATOR}")) for table in tables)
    return "\n".join(_markdown(lay_out(table)) for table in tables)


def lay_out(table: Table, best_mark: str = "Bold", rough_mark: str = "~") -> Layout:
    table = without_empty_columns(table)
    reasons: dict[str, int] = {}
    text_cell = functools.cache(lambda text: Cell(plain(text)))

    def shown(item: Cell | str) -> Cell:
        if isinstance(item, str):
            return text_cell(item)
        if item.why:
            return Cell(
                f"{plain(item.text)} [{reasons.setdefault(item.why, len(reasons) + 1)}]", why=item.why
            )
        if not item.text.isprintable():
            item.text = plain(item.text)
        if item.caveat:
            number = reasons.setdefault(item.caveat, len(reasons) + 1)
            if item.value is None:
                return Cell(f"{item.text} [{number}]")
            after, brief = (f"{words} [{number}]".lstrip() for words in (item.after, item.brief))
            return replace(item, after=after, short_after=brief)
        return item

    rows = [[shown(item) for item in row] for row in table.rows]
    marks = []
    if any(cell.best for row in rows for cell in row):
        marks.append(f"{best_mark} marks {table.best_means}.")
    if any(cell.rough for row in rows for cell in row):
        marks.append(f"{rough_mark} marks a figure that is not known to within 10%.")
    notes = marks + [f"[{number}] {shorten(why, LONGEST_REASON)}" for why, number in reasons.items()]
    return Layout(
        title=plain(table.title),
        headers=[plain(as_cell(header).text) for header in table.headers],
        numeric=[
            any(row[i].value is not None or row[i].why for row in rows) for i in range(len(table.headers))
        ],
        rows=rows,
        notes=[plain(note) for note in notes + table.notes],
        keys=table.keys,
        apart=table.apart,
        brief_note=table.brief_note,
    )


def _markdown_cell(cell: Cell) -> str:
    text = _markdown_text(cell.text)
    text = r"\~" + text if cell.rough else text
    text = f"**{text}**" if cell.best else text
    return f"{text} {_markdown_text(cell.after)}" if cell.after else text


def _markdown(layout: Layout) -> str:
    rows = [
        [escape.markdown(header) for header in layout.headers],
        ["--:" if numeric else ":--" for numeric in layout.numeric],
        *(list(map(_markdown_cell, row)) for row in layout.rows),
    ]
    blocks = [f"### {escape.markdown(layout.title)}"] if layout.title else []
    blocks.append("\n".join(f"| {' | '.join(row)} |" for row in rows))
    if layout.notes:
        blocks.append("\n".join(f"- {escape.markdown_line(note)}" for note in layout.notes))
    return "\n\n".join(blocks) + "\n"


def _csv(tables: Sequence[Table]) -> str:
    """One header for all the tables, bare numbers, and the marks and reasons in a column of notes."""
    names = [_csv_headers(table) for table in tables]
    late = list(dict.fromkeys(name for table in tables for name in table.after_notes))
    early = list(dict.fromkeys(name for table_names in names for name in table_names if name not in late))
    columns = early + late
    output = io.StringIO()
    writer = csv.writer(output, lineterminator="\n")
    writer.writerow(map(escape.spreadsheet, [*early, "notes", *late]))
    for table, table_names in zip(tables, names, strict=True):
        positions = [columns.index(name) for name in table_names]
        for row in table.rows:
            record, notes = [""] * len(columns), []
            for position, name, item in zip(positions, table_names, row, strict=True):
                cell = as_cell(item)
                if not cell.text and not cell.full:
                    continue
                if cell.why:
                    notes.append(f"{name}: {cell.text}: {cell.why}")
                else:
                    record[position] = escape.spreadsheet(_csv_text(cell))
                if cell.caveat:
                    notes.append(f"{name}: {cell.caveat}")
                if cell.best:
                    notes.append(f"best: {name}")
                if cell.noisy:
                    notes.append(f"noisy: {name}")
            record.insert(len(early), escape.spreadsheet(plain("; ".join(notes))))
            writer.writerow(record)
    return output.getvalue()


def _csv_headers(table: Table) -> list[str]:
    """A device may have been given the name of another column."""
    names: list[str] = []
    for header in table.headers:
        name = _csv_text(as_cell(header))
        while name in (*names, "notes"):
            name += "_"
        names.append(name)
    return names


def _csv_text(cell: Cell) -> str:
    return plain(cell.text if cell.full is None else cell.full)
