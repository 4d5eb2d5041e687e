"""Finds the header and the cells of a CSV file, however a person or a spreadsheet saved it."""

import csv
import io
import math
import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from ..cli import UserError
from ..files import MIB, read_limited
from ..text import plain, shorten

MAX_BYTES = 1 * MIB
COLUMNS = ("device", "price", "currency", "peak_gflops", "peak_gb_per_s")

# By preference. Excel's plain CSV is in a Windows code page, and any bytes at all are Latin-1.
_ENCODINGS = ["utf_8", "utf_32", "utf_16", "utf_16_le", "utf_16_be", "cp1252", "cp1250", "latin_1"]
_DELIMITERS = ",;\t|"
_HEADER_WITHIN_ROWS = 50
_COLUMN_BY_LETTERS = {name.replace("_", ""): name for name in COLUMNS} | {"peakgbs": "peak_gb_per_s"}


@dataclass(frozen=True, slots=True)
class Entry:
    path: Path
    line: int
    column: str
    text: str

    def error(self, problem: str) -> UserError:
        where = f"{self.path}: line {self.line}, column {self.column}"
        return UserError(f'{where}: "{shorten(self.text, 60)}" {problem}')


@dataclass(slots=True)
class Sheet:
    rows: list[dict[str, Entry]]  # every row has all of COLUMNS
    ignored_columns: list[str]


def read_sheet(path: Path) -> Sheet:
    text = _decode(path, read_limited(path, MAX_BYTES))
    delimiter, header_row = _find_header(path, text)
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
    try:
        records = [(reader.line_num, record) for record in reader][header_row:]
    except csv.Error:
        raise UserError(f"{path}: line {reader.line_num}: a cell is too long; close its quote") from None
    header = [_clean(cell) for cell in records[0][1]]
    columns = [_column(cell) for cell in header]
    for name in COLUMNS:
        if columns.count(name) > 1:
            raise UserError(f"{path}: line {records[0][0]}: two columns are named {name}; remove one")
    rows = []
    for line, record in records[1:]:
        cells = [_clean(cell) for cell in record]
        if (
            not any(cells)
            or cells[0].startswith(("# ", "```"))
            or [_column(cell) for cell in cells] == columns
        ):
            continue
        if any(
            "\n" in cell.strip() and delimiter in cell for cell, c in zip(record, columns, strict=False) if c
        ):
            raise UserError(f"{path}: line {line}: a cell spans several rows; close its quote")
        if any(cells[len(header) :]):
            raise UserError(
                f"{path}: line {line} has more cells than the header; "
                f'put quotes around a value that contains "{delimiter}"'
            )
        found = dict(zip(columns, cells, strict=False))
        rows.append({name: Entry(path, line, name, found.get(name, "")) for name in COLUMNS})
    return Sheet(rows, [cell for cell, column in zip(header, columns, strict=True) if cell and not column])


def _decode(path: Path, data: bytes) -> str:
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise UserError(f"{path}: this is a workbook; save it as CSV")
    from charset_normalizer import CharsetMatch, from_bytes

    def sense(reading: CharsetMatch) -> tuple[bool, bool, int]:
        text = str(reading).casefold()
        rank = _ENCODINGS.index(reading.encoding)
        return "device" in text, rank == 0 or "zł" in text or "kč" in text, -rank

    # A sheet has too few words for the library's own ranking, which reads £300 as Ł300 and "Xeon®" as noise.
    # Without its thresholds it gives every reading that the bytes allow.
    matches = from_bytes(
        data,
        cp_isolation=_ENCODINGS,
        threshold=math.inf,
        language_threshold=math.inf,
        preemptive_behaviour=False,
    )
    readings = (reading for match in matches for reading in (match, *match.submatch))
    return str(max(readings, key=sense)).removeprefix("\ufeff")


def _find_header(path: Path, text: str) -> tuple[str, int]:
    """The delimiter and the row that give the most known column names, device among them."""
    best = (0, "", 0)
    for delimiter in _DELIMITERS:
        reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
        try:
            for row, record in zip(range(_HEADER_WITHIN_ROWS), reader, strict=False):
                known = {_column(cell) for cell in record} - {""}
                if "device" in known and len(known) > best[0]:
                    best = (len(known), delimiter, row)
        except csv.Error:
            continue
    if not best[0]:
        raise UserError(f"{path}: no column is named device; begin the file with {','.join(COLUMNS)}")
    return best[1], best[2]


def _clean(cell: str) -> str:
    visible = "".join(character for character in cell if unicodedata.category(character) != "Cf")
    return plain(visible).strip("“”„")


def _column(cell: str) -> str:
    letters = re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", cell).casefold())
    return _COLUMN_BY_LETTERS.get(letters, "")
