"""The cases view: every field of every case, unrounded."""

import re
from collections.abc import Callable, Sequence

from ..layout import escape
from ..layout.render import render
from ..layout.tables import Cell, Table
from ..layout.text_format import at_decimal_point, padded
from ..model import Case, Result
from ..reading.fields import Json
from ..text import display_width, plain
from .case_rows import Value, columns_of, flat_case

Row = dict[str, Value]
Column = tuple[Value, ...]

_NEEDS_QUOTES = re.compile(r'[",]')
_NUMBERS = {int, float, type(None)}


class CaseRecords:
    """Keeps each case's fields while the files are read. It works by columns, which is far quicker."""

    def __init__(self) -> None:
        self._rows: dict[Case, Row] = {}

    def add(self, case: Case, source: Json) -> None:
        self._rows[case] = flat_case(source)

    def written(self, results: Sequence[Result], output_format: str) -> str:
        columns = self._columns(results)
        if output_format == "csv":
            texts = [[_csv_field(name), *_texts(values, _csv_field)] for name, values in columns.items()]
            return "\n".join(map(",".join, zip(*texts, strict=True))) + "\n"
        used = {name: values for name, values in columns.items() if values.count(None) < len(values)}
        used = used or dict.fromkeys(("run", "name"), ())
        if output_format == "text":
            lines = zip(*(_text_column(name, values) for name, values in used.items()), strict=True)
            return "\n".join(["Cases", *map(str.rstrip, map("  ".join, lines)), ""])
        rows = list(zip(*map(_cells, used.values()), strict=True))
        return render([Table("Cases", list(used), rows, keys=2)], output_format)

    def _columns(self, results: Sequence[Result]) -> dict[str, Column]:
        rows = []
        for result in results:
            owners = {
                device.id: {"run": result.name, "device_name": device.label, "device_kind": device.kind}
                for device in result.devices
            }
            for case in result.cases:
                rows.append(row := self._rows[case])
                row.update(owners[case.device])
        names = columns_of(rows)
        columns = list(zip(*[tuple(map(row.get, names)) for row in rows], strict=True))
        return dict(zip(names, columns or [()] * len(names), strict=True))


def _is_numeric(values: Column) -> bool:
    return set(map(type, values)) <= _NUMBERS


def _texts(values: Column, written: Callable[[str], str] = plain) -> list[str]:
    """Most columns have few values, and each of those is written once."""
    kinds = set(map(type, values)) - {type(None)}
    if kinds == {float}:
        return ["" if value is None else repr(value) for value in values]
    if len(kinds) > 1:  # as keys, 1, 1.0 and true would be the same
        return [_text(value, written) for value in values]
    return list(map({value: _text(value, written) for value in set(values)}.__getitem__, values))


def _text(value: Value, written: Callable[[str], str]) -> str:
    if isinstance(value, str):
        return written(value)
    return "" if value is None else repr(value).lower()


def _csv_field(text: str) -> str:
    text = escape.spreadsheet(plain(text))
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def _text_column(name: str, values: Column) -> list[str]:
    texts, is_numeric = _texts(values), _is_numeric(values)
    if is_numeric:
        texts = list(map(at_decimal_point(set(texts)).__getitem__, texts))
    width = max(map(display_width, {plain(name), *texts}))
    return padded([plain(name), "-" * width, *texts], width, right=is_numeric)


def _cells(values: Column) -> list[Cell]:
    texts, is_numeric = _texts(values), _is_numeric(values)
    known = {text: Cell(text, float(text) if is_numeric and text else None) for text in set(texts)}
    return list(map(known.__getitem__, texts))
