"""A table as values, before any format is chosen."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from .figures import significant, supported
from .model import ROUGH_ABOVE, Case


@dataclass(slots=True)
class Cell:
    text: str = ""
    value: float | None = None  # makes the cell a number: aligned right, sorted by this, and bare in CSV
    full: str | None = None  # what CSV holds where text is abbreviated
    best: bool = False
    noisy: bool = False  # not known to within 1%, which CSV notes
    rough: bool = False  # not known to within 10%, which people see as ~
    after: str = ""  # what people read after the figure, such as its ±
    caveat: str = ""  # what a reader of the figure must know
    why: str = ""  # the reason that there is no figure; text is then a word such as "skipped"


@dataclass(slots=True)
class Table:
    """Plain strings are accepted wherever a cell is."""

    title: str
    headers: Sequence[Cell | str]
    rows: Sequence[Sequence[Cell | str]]
    notes: list[str] = field(default_factory=list)
    best_means: str = "the best of its row"
    after_notes: Sequence[str] = ()  # the headers that CSV puts after its notes column


def as_cell(item: Cell | str) -> Cell:
    return item if isinstance(item, Cell) else Cell(item)


def number_cell(value: float | None, digits: int = 3) -> Cell:
    return Cell() if value is None else Cell(significant(value, digits), value)


def measured_cell(value: float | None, case: Case | None) -> Cell:
    """A figure that follows from the case's time, with the digits that its interval supports."""
    if value is None or case is None:
        return Cell()
    # Fewer than six samples have no interval at all.
    uncertainty = 1.0 if 0 < case.sample_count < 6 and not case.from_blocks else case.uncertainty
    rough = case.margin > ROUGH_ABOVE
    return Cell(supported(value, uncertainty), value, noisy=case.noisy, rough=rough, caveat=case.caveat)


def failure_cell(case: Case) -> Cell:
    return Cell(case.status, why=case.reason or "no reason was recorded")


def mark_best(cells: Iterable[Cell], lowest: bool = False) -> None:
    """Marks the winner, if there was a contest."""
    values = [(cell.value, cell) for cell in cells if cell.value is not None]
    if len(values) > 1:
        (min if lowest else max)(values, key=lambda pair: pair[0])[1].best = True


def without_empty_columns(table: Table) -> Table:
    if not table.rows:
        return table
    used = [i for i in range(len(table.headers)) if any(as_cell(row[i]).text for row in table.rows)]
    if len(used) == len(table.headers):
        return table
    rows = [[row[i] for i in used] for row in table.rows]
    return Table(table.title, [table.headers[i] for i in used], rows, table.notes, table.best_means)
