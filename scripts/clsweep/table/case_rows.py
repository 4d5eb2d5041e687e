"""The cases of a result file as flat rows: `clsweep table --view cases`, and a DataFrame's contents."""

import json
import math
from collections.abc import Iterable, Mapping
from typing import Any

from ..reading.fields import Json
from ..reading.reader import device_names

Value = str | int | float | bool | None

# Every row has these, whatever the file holds. A member of an object is named OBJECT.MEMBER.
COLUMNS: dict[str, type] = {
    **dict.fromkeys(["run", "name", "workload", "group", "type", "variant", "device"], str),
    **dict.fromkeys(["device_name", "device_kind", "size"], str),
    "elements": int,
    **dict.fromkeys(["local", "global", "status"], str),
    **dict.fromkeys(["gb_per_s", "gops", "wall_seconds"], float),
    **dict.fromkeys(["seconds.median", "seconds.min", "seconds.low", "seconds.high"], float),
    **dict.fromkeys(["seconds.sample_count", "blocks.count"], int),
    "blocks.span_seconds": float,
    **dict.fromkeys(["bytes", "ops", "working_set_bytes", "launches_per_sample"], int),
    **dict.fromkeys(["noisy", "disturbed", "zero_copy", "pending"], bool),
    **dict.fromkeys(["regime", "timer", "check", "role", "twin"], str),
    **dict.fromkeys(["reason", "reason_code", "notes", "note_codes"], str),
}

_EMPTY: dict[str, Value] = dict.fromkeys(COLUMNS)
_MEASURED = ("gb_per_s", "gops", "wall_seconds", "seconds", "blocks")
_RATES_IN_METRICS = ("metrics.ns_per_load", "metrics.gops_per_watt", "metrics.gb_per_s_per_watt")
_SHAPES = ("size", "local", "global", "form.global")
_COUNTED = {"seconds.samples": "seconds.sample_count", "blocks.rounds": "blocks.count"}
_LEFT_OUT = ("blocks.seconds", "blocks.wall_seconds")  # as many as there are rounds


def case_rows(document: Json, run: str) -> list[dict[str, Value]]:
    """document is a result file that `reader.parse_result` accepts.

    All rows have the same keys: COLUMNS, and then what else any case has, in alphabetical order.
    """
    names = device_names(document)
    kinds = {device["id"]: device["kind"] for device in document["devices"]}
    rows = [
        flat_case(case)
        | {"run": run or None, "device_name": names[case["device"]], "device_kind": kinds[case["device"]]}
        for case in document["cases"]
    ]
    empty: dict[str, Value] = dict.fromkeys(columns_of(rows))
    return [empty | row for row in rows]


def columns_of(rows: Iterable[Mapping[str, Value]]) -> list[str]:
    return [*COLUMNS, *sorted(set().union(*rows) - set(COLUMNS))]


def flat_case(case: Json) -> dict[str, Value]:
    if case["status"] != "ok":  # whatever the file says, it gets no rate
        case = {key: value for key, value in case.items() if key not in _MEASURED}
    row = _EMPTY | {"elements": int(math.prod(case["size"]))}
    _add_members(row, "", case)
    if case["status"] != "ok":
        for column in _RATES_IN_METRICS:
            row.pop(column, None)
    return row


def _add_members(row: dict[str, Value], prefix: str, source: Json) -> None:
    for key, value in source.items():
        if type(value) is dict:
            _add_members(row, f"{prefix}{key}.", value)
        elif type(value) is list:
            _add_list(row, prefix + key, value)
        elif value is not None:
            row[prefix + key] = value


def _add_list(row: dict[str, Value], column: str, items: list[Any]) -> None:
    if column in _COUNTED:
        row[_COUNTED[column]] = len(items)
    elif column in _SHAPES:
        row[column] = "x".join(str(side).removesuffix(".0") for side in items) or None
    elif items and column not in _LEFT_OUT:
        row[column] = "; ".join(item if type(item) is str else json.dumps(item) for item in items)
