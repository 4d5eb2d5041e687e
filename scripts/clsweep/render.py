"""Writes tables as text, Markdown, CSV or LaTeX."""

import csv
import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from . import escape
from .tables import Cell, Table, as_cell, without_empty_columns
from .text import display_width, plain, shorten

FORMATS = ("text", "markdown", "csv", "latex")
LONGEST_REASON = 300  # a build log can run to pages

# TeX sets a table in memory as a whole, and a tabular cannot cross pages.
_LATEX_ROWS_PER_TABULAR = 40


@dataclass(slots=True)
class Layout:
    """A table made ready for people: no empty columns, reasons and caveats as notes, marks explained."""

    title: str
    headers: list[str]
    numeric: list[bool]
    after_widths: list[int]  # of what follows the figures in each column
    rows: list[list[Cell]]
    notes: list[str]


def render(tables: Sequence[Table], output_format: str = "text") -> str:
    if output_format == "csv":
        return _csv(tables)
    writers: dict[str, Callable[[Table], str]] = {"text": _text, "markdown": _markdown, "latex": _latex}
    return "\n".join(map(writers[output_format], tables))


def lay_out(table: Table, best_mark: str = "Bold") -> Layout:
    table = without_empty_columns(table)
    reasons: dict[str, int] = {}

    def shown(item: Cell | str) -> Cell:
        if isinstance(item, str):
            return Cell(plain(item))
        if item.why:
            return Cell(
                f"{plain(item.text)} [{reasons.setdefault(item.why, len(reasons) + 1)}]", why=item.why
            )
        if not item.text.isprintable():
            item.text = plain(item.text)
        if item.caveat:
            number = reasons.setdefault(item.caveat, len(reasons) + 1)
            return replace(item, after=f"{item.after} [{number}]".lstrip())
        return item

    rows = [[shown(item) for item in row] for row in table.rows]
    marks = []
    if any(cell.best for row in rows for cell in row):
        marks.append(f"{best_mark} marks {table.best_means}.")
    if any(cell.rough for row in rows for cell in row):
        marks.append("~ marks a figure that is not known to within 10%.")
    notes = [" ".join(marks)] if marks else []
    notes += [f"[{number}] {shorten(why, LONGEST_REASON)}" for why, number in reasons.items()]
    return Layout(
        title=plain(table.title),
        headers=[plain(as_cell(header).text) for header in table.headers],
        numeric=[
            any(row[i].value is not None or row[i].why for row in rows) for i in range(len(table.headers))
        ],
        after_widths=[max((len(row[i].after) for row in rows), default=0) for i in range(len(table.headers))],
        rows=rows,
        notes=[plain(note) for note in notes + table.notes],
    )


def _text(table: Table) -> str:
    layout = lay_out(table, best_mark="* on a figure")
    columns = []
    for i, header in enumerate(layout.headers):
        cells = [row[i] for row in layout.rows]
        unmarked = " " if any(cell.best for cell in cells) else ""  # keeps the digits in line
        texts = [("~" + c.text if c.rough else c.text) + ("*" if c.best else unmarked) for c in cells]
        if width := layout.after_widths[i]:
            texts = [f"{text} {cell.after:{width}}" for text, cell in zip(texts, cells, strict=True)]
            texts = [header.center(max(map(len, texts))), *texts]
        else:
            texts = [header + unmarked, *texts]
        columns.append(_aligned(texts, layout.numeric[i]))
    lines = ["  ".join(row).rstrip() for row in zip(*columns, strict=True)]
    rule = "  ".join("-" * display_width(column[0]) for column in columns)
    title = [layout.title] if layout.title else []
    return "\n".join([*title, *lines[:1], rule, *lines[1:], *layout.notes]) + "\n"


def _aligned(texts: list[str], right: bool) -> list[str]:
    widths = list(map(display_width, texts))
    widest = max(widths)
    pad = str.rjust if right else str.ljust
    return [pad(text, len(text) + widest - width) for text, width in zip(texts, widths, strict=True)]


def _marked(cell: Cell, escaped: Callable[[str], str], rough: str, bold: str) -> str:
    is_number = cell.text.replace(".", "").isdigit() and cell.text.isascii()
    text = cell.text if is_number or not cell.text else escaped(cell.text)
    text = rough + text if cell.rough else text
    text = bold % text if cell.best else text
    return f"{text} {escaped(cell.after)}" if cell.after else text


def _markdown(table: Table) -> str:
    layout = lay_out(table)
    rows = [
        [escape.markdown(header) for header in layout.headers],
        ["--:" if numeric else ":--" for numeric in layout.numeric],
        *([_marked(cell, escape.markdown, r"\~", "**%s**") for cell in row] for row in layout.rows),
    ]
    blocks = [f"### {escape.markdown(layout.title)}"] if layout.title else []
    blocks.append("\n".join(f"| {' | '.join(row)} |" for row in rows))
    if layout.notes:
        blocks.append("\n".join(f"- {escape.markdown_line(note)}" for note in layout.notes))
    return "\n\n".join(blocks) + "\n"


def _latex(table: Table) -> str:
    layout = lay_out(table)
    alignment = "".join("r" if numeric else "l" for numeric in layout.numeric)
    header = " & ".join(map(escape.latex, layout.headers)) + r" \\"
    rows = [
        " & ".join(_marked(cell, escape.latex, r"$\sim$", r"\textbf{%s}") for cell in row) + r" \\"
        for row in layout.rows
    ]
    lines = [rf"\noindent\textbf{{{escape.latex(layout.title)}}}\par\nopagebreak"] if layout.title else []
    for start in range(0, len(rows) or 1, _LATEX_ROWS_PER_TABULAR):
        lines += [rf"\noindent\begin{{tabular}}{{{alignment}}}", r"\hline", header, r"\hline"]
        lines += [*rows[start : start + _LATEX_ROWS_PER_TABULAR], r"\hline", r"\end{tabular}\par"]
    lines += [rf"\noindent{{\footnotesize {escape.latex(note)}\par}}" for note in layout.notes]
    return "\n".join([*lines, r"\bigskip"]) + "\n"


def _csv(tables: Sequence[Table]) -> str:
    """One header for all the tables, bare numbers, and the marks and reasons in a column of notes."""
    names = [[_csv_text(as_cell(header)) for header in table.headers] for table in tables]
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


def _csv_text(cell: Cell) -> str:
    return plain(cell.text if cell.full is None else cell.full)
