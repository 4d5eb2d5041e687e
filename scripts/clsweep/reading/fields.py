"""Typed access to the fields of a JSON object. An absent or null field gives an empty value."""

import functools
import json
from typing import Any

from ..model import Extent, Fact
from ..text import plain

Json = dict[str, Any]

# Far beyond any real figure, yet products and ratios of such numbers stay finite.
_SMALLEST, _LARGEST = 1e-30, 1e30

# The cases of a file repeat the same few words; this cleans and stores each once.
_plain_word = functools.lru_cache(maxsize=4096)(plain)


class FieldError(Exception):
    def __init__(self, key: str, expected: str) -> None:
        super().__init__(f'"{key}" must be {expected}')


def text(source: Json, key: str, required: bool = False) -> str:
    value = source.get(key)
    if type(value) is str:
        return _plain_word(value)
    if value is None and not required:
        return ""
    raise FieldError(key, "text")


def number(source: Json, key: str) -> float | None:
    value = source.get(key)
    if value is None or (type(value) is float and _SMALLEST < value < _LARGEST):
        return value
    if type(value) in (float, int) and (_SMALLEST < value < _LARGEST or value == 0):
        return float(value)
    raise FieldError(key, "a number from 0 to 1e30")


def count(source: Json, key: str) -> int:
    value = source.get(key)
    return value if type(value) is int and 0 <= value < 2**53 else int(number(source, key) or 0)


def flag(source: Json, key: str, default: bool) -> bool:
    value = source.get(key)
    if value is None:
        return default
    if isinstance(value, bool):
        return value
    raise FieldError(key, "true or false")


def extent(source: Json, key: str) -> Extent:
    value = source.get(key)
    if type(value) is list and len(value) == 1 and type(value[0]) is int and 0 < value[0] < 2**53:
        return (value[0],)
    if type(value) is list and 1 <= len(value) <= 3:
        for side in value:
            if type(side) not in (int, float) or not 0 < side < _LARGEST or side % 1:
                break
        else:
            return tuple(map(int, value))  # some tools write 256 as 256.0
    raise FieldError(key, "a list of 1 to 3 positive whole numbers")


def mapping(source: Json, key: str) -> Json:
    value = source.get(key)
    if isinstance(value, dict):
        return value
    if value is None:
        return {}
    raise FieldError(key, "an object")


def items(source: Json, key: str) -> list[Any]:
    value = source.get(key)
    if isinstance(value, list):
        return value
    if value is None:
        return []
    raise FieldError(key, "a list")


def objects(source: Json, key: str) -> list[Json]:
    found = items(source, key)
    if not all(type(item) is dict for item in found):
        raise FieldError(key, "a list of objects")
    return found


def sentences(source: Json, key: str) -> list[str]:
    return [text({key: item}, key, required=True) for item in items(source, key)]


def facts(source: Json) -> dict[str, Fact]:
    """Every field that holds a value. Lists and objects, which a later version may add, become text."""
    return {_plain_word(key): _fact(value) for key, value in source.items() if value not in (None, "")}


def whole(value: float) -> float:
    """Other programs write 1.0 for 1, and 1 for 1.0. Both become 1."""
    return int(value) if value.is_integer() and abs(value) <= 2**64 else value


def rewritten(data: str | bytes) -> str:
    """The same JSON, whichever program wrote it."""
    values = json.loads(data, parse_float=lambda text: whole(float(text)))
    return json.dumps(values, sort_keys=True)


def _fact(value: object) -> Fact:
    if isinstance(value, float):
        return whole(value)
    if isinstance(value, int):
        return value
    return _plain_word(value if isinstance(value, str) else rewritten(json.dumps(value)))
