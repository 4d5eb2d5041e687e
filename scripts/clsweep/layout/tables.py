"""A table as values, before any format is chosen."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from ..figures import significant, supported
from ..model import ROUGH_ABOVE, Case


@dataclass(slots=True)
class Cell:
    text: str = ""
    value: float | None = None  # makes the cell a number: aligned right, sorted by this, and bare in CSV
    full: str | None = None  # what CSV holds where text is abbreviated
    best: bool = False
    noisy: bool = False  # not known to within 1%, which CSV notes
    rough: bool = False  # not known to within 10%, which people see as ~
    after: str = ""  # what people read after the figure, such as its ±
    short_after: str | None = None  # in its place where room is short; the table's brief_note explains it
    caveat: str = ""  # what a reader of the figure must know
    why: str = ""  # the reason that there is no figure; text is then a word such as "skipped"

    @property
    def brief(self) -> str:
        return self.after if self.short_after is None else self.short_after


@dataclass(slots=True)
class Table:
    """Plain strings are accepted wherever a cell is."""

    title: str
    headers: Sequence[Cell | str]
    rows: Sequence[Sequence[Cell | str]]
    notes: list[str] = field(default_factory=list)
    best_means: str = "the best of its row"
    after_notes: Sequence[str] = ()  # the headers that CSV puts after its notes column
    keys: int = 1  # the first columns, which say what a row is, and which every part of a split table repeats
    apart: bool = False  # in text and LaTeX, each other column makes a part, with the rows that fill it
    brief_note: str = ""


@dataclass
class Layout:
    """A table made ready for people: no empty columns, reasons and caveats as notes, marks explained."""

    title: str
    headers: list[str]
    numeric: list[bool]
    rows: list[list[Cell]]
    notes: list[str]
    keys: int
    apart: bool
    brief_note: str

    @cached_property
    def after_widths(self) -> list[int]:
        """Of what follows the figures in each column."""
        return [max((len(row[i].after) for row in self.rows), default=0) for i in range(len(self.headers))]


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
    keys = sum(i < table.keys for i in used)
    return replace(table, headers=[table.headers[i] for i in used], rows=rows, keys=keys)


def by_unit(table: Table) -> list[Table]:
    """A table for each unit, which needs no column for it and less room for its figures' digits."""
    if "unit" not in table.headers or not table.rows:
        return [table]
    at = table.headers.index("unit")
    groups: dict[str, list[list[Cell | str]]] = defaultdict(list)
    for row in table.rows:
        groups[as_cell(row[at]).text].append([*row[:at], *row[at + 1 :]])
    shared = replace(table, headers=[*table.headers[:at], *table.headers[at + 1 :]], keys=table.keys - 1)
    tables = [
        replace(shared, title=f"{table.title}, in {unit}" if unit else table.title, rows=rows, notes=[])
        for unit, rows in groups.items()
    ]
    tables[-1].notes = table.notes
    return tables


def turned(table: Table, corner: str) -> Table:
    """Its rows as columns."""
    names, *figures = zip(*table.rows, strict=True)
    rows = [[header, *cells] for header, cells in zip(table.headers[1:], figures, strict=True)]
    return replace(table, headers=[corner, *names], rows=rows)
