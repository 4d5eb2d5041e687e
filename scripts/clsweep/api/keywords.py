"""Turns keywords into the words of a command line. The program checks them."""

import numbers
import os
from collections.abc import Iterable, Iterator, Mapping

from .errors import UsageError

_OPTION_OF = {"args": "arg", "defines": "define", "lengths": "length", "global_size": "global"}
_PATHS = ("save", "t4", "include", "benchmark_out", "against")
_SHAPES = ("size", "sizes", "local", "global")
_REPEATED = ("where", "save", "include", "ignore", "arg", "define", "length", "expect", "against")


def words_of(keywords: Mapping[str, object]) -> list[str]:
    return [word for keyword, value in keywords.items() for word in _words(keyword, value)]


def plain_value(value: object) -> object:
    """Python's own number for a NumPy scalar, and a list for an array."""
    return value.tolist() if hasattr(value, "tolist") else value


def _words(keyword: str, value: object) -> Iterator[str]:
    option = _OPTION_OF.get(keyword, keyword)
    flag = "--" + (option if option.startswith("benchmark_") else option.replace("_", "-"))
    value = plain_value(value)
    if value is None or value is False:
        return
    for text in ["true"] if value is True else _texts(keyword, option, value):
        text = os.path.expanduser(text) if option in _PATHS else text  # as a shell would
        if option == "include":
            yield from ("-I", text)
        else:
            # Joined, so that a value cannot pass for an option. An empty one would take the next word.
            yield from [f"{flag}={text}"] if text else [flag, text]


def _texts(keyword: str, option: str, value: object) -> list[str]:
    """One for each time that the option is given."""
    if isinstance(value, Mapping):
        return [f"{name}={_joined(f'{keyword}[{name!r}]', items)}" for name, items in value.items()]
    if option in _SHAPES:
        sweep = [value] if isinstance(value, tuple) else _items(value)
        if option == "global" and len(sweep) > 1:
            raise UsageError(f"{keyword} takes one range, and a list is a sweep; write {tuple(sweep)}")
        return [_joined(keyword, [_shape(keyword, item) for item in sweep])]
    if option == "reduce":
        return [name if "=" in name else f"{name}=sum" for name in (_text(keyword, n) for n in _items(value))]
    if option in _REPEATED:
        return [_text(keyword, item) for item in _items(value)]
    return [_joined(keyword, value)]


def _items(value: object) -> list[object]:
    value = plain_value(value)
    if isinstance(value, str | bytes) or not isinstance(value, Iterable):
        return [value]
    return [plain_value(item) for item in value]


def _joined(keyword: str, value: object) -> str:
    items = _items(value)
    if not items:
        raise UsageError(f"{keyword} is empty; give it a value, or leave it out")
    texts = [_text(keyword, item) for item in items]
    if keyword.startswith("defines") and not isinstance(value, str) and any("," in text for text in texts):
        raise UsageError(f"{keyword}: a macro's value cannot hold a comma; define that part in the source")
    return ",".join(texts)


def _shape(keyword: str, item: object) -> str:
    if item is None and keyword == "local":
        return "auto"
    if isinstance(item, list):
        raise UsageError(f"{keyword} holds the list {item}, and a shape is a tuple; write {tuple(item)}")
    sides = _items(item) if isinstance(item, tuple) else [item]
    texts = [
        _text(keyword, int(side) if isinstance(side, float) and side % 1 == 0 else side) for side in sides
    ]
    are_counts = all(text.isdecimal() for text in texts)
    return "x".join(texts) if are_counts or len(texts) == 1 else f"[{','.join(texts)}]"


def _text(keyword: str, value: object) -> str:
    if isinstance(value, str | os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, numbers.Integral):
        return str(int(value))  # True is 1, as in C
    if isinstance(value, numbers.Real):
        return repr(float(value))
    raise UsageError(f"{keyword} takes numbers or text, not {type(value).__name__}")
