"""A result as the tables of `clsweep table`, for a prompt or a notebook's cell."""

from html import escape

from ..layout.render import lay_out, render
from ..layout.tables import Cell, Table
from ..model import Result
from ..table import views
from ..table.health_tables import findings_table

MOST_ROWS = 100  # of one table; a notebook stores what it shows
_NOTHING = "No cases."


def as_text(result: Result) -> str:
    return render(_tables(result)).rstrip() if result.cases or result.check else _NOTHING


def as_html(result: Result) -> str:
    body = "\n".join(map(_table, _tables(result))) if result.cases or result.check else _NOTHING
    # Without these classes a notebook sets what lies between two dollar signs as mathematics.
    return f'<div class="tex2jax_ignore mathjax_ignore">{body}</div>'


def _tables(result: Result) -> list[Table]:
    tables = views.for_people("summary", [result])
    if result.check:  # the findings, in place of a pointer to them
        tables[0] = findings_table([result])
    for table in tables:
        if (count := len(table.rows)) > MOST_ROWS:
            table.rows = table.rows[:MOST_ROWS]
            table.notes.append(f"The first {MOST_ROWS} of {count} rows. to_pandas() has every case.")
    return tables


def _table(table: Table) -> str:
    layout = lay_out(table)
    styles = [f'style="text-align: {"right" if numeric else "left"}"' for numeric in layout.numeric]
    head = "".join(f"<th {s}>{escape(text)}</th>" for s, text in zip(styles, layout.headers, strict=True))
    rows = "".join(
        "<tr>" + "".join(f"<td {s}>{_cell(cell)}</td>" for s, cell in zip(styles, row, strict=True)) + "</tr>"
        for row in layout.rows
    )
    notes = "<br>".join(map(escape, layout.notes))
    return (
        f"<p><b>{escape(layout.title)}</b></p>"
        f"<table><thead><tr>{head}</tr></thead><tbody>{rows}</tbody></table><p><small>{notes}</small></p>"
    )


def _cell(cell: Cell) -> str:
    text = escape("~" + cell.text if cell.rough else cell.text)
    text = f"<b>{text}</b>" if cell.best else text
    return f"{text} <small>{escape(cell.after)}</small>" if cell.after else text
