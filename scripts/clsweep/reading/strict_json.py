"""Reads a JSON file within stated limits, and says in one line what is wrong with a bad one."""

import contextlib
import gc
import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn

from ..cli import UserError
from ..files import MIB, read_limited

MAX_BYTES = 512 * MIB
MAX_DEPTH = 32
ABRIDGE_ABOVE_BYTES = 8 * MIB

_ONE_KIND_OF_BRACKET = bytes.maketrans(b"{}", b"[]")
_NOT_STRUCTURE = bytes(set(range(256)) - set(b'[]{}"'))
_FIX = "use a file written by `clsweep run`"


Convert = Callable[[dict[str, Any]], object]


def read_json(path: Path) -> object:
    return parse_json(path, read_limited(path, MAX_BYTES))


def parse_json(
    path: Path, data: bytes, abridge: Callable[[bytes], bytes] | None = None, convert: Convert | None = None
) -> object:
    """Two aids speed up a large file, and a small one is read without them.

    abridge cuts what the caller will not use; if that spoils the file, all of it is read.
    convert replaces each object as soon as it is parsed.
    """
    if abridge and len(data) > ABRIDGE_ABOVE_BYTES:
        with contextlib.suppress(UserError):
            return _parse(path, abridge(data), convert)
    return _parse(path, data, None)


def _parse(path: Path, data: bytes, convert: Convert | None) -> object:
    text = _decode(path, data)
    if not text or text.isspace():
        raise UserError(f"{path}: the file is empty; {_FIX}")
    collecting = gc.isenabled()
    gc.disable()  # parsing makes no cycles, and looking for them doubles its time
    try:
        return json.loads(text, parse_constant=_refuse_constant, object_hook=convert)
    except json.JSONDecodeError as error:
        if error.msg.startswith("Unterminated") or error.pos >= len(text.rstrip()) or _is_cut_short(text):
            raise UserError(f"{path}: the file is truncated; copy it again or repeat the run") from None
        raise UserError(f"{path}: not JSON (line {error.lineno}: {error.msg}); {_FIX}") from None
    except RecursionError:
        raise _too_deep(path) from None
    except ValueError as error:
        raise UserError(f"{path}: not strict JSON ({str(error).partition(':')[0]}); {_FIX}") from None
    finally:
        if collecting:
            gc.enable()


def _decode(path: Path, data: bytes) -> str:
    encoding = json.detect_encoding(data)  # PowerShell's > writes UTF-16
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        cut = error.reason in ("unexpected end of data", "truncated data")
        cause = "the file is truncated" if cut else f"not UTF-8 text (byte {error.start})"
        raise UserError(f"{path}: {cause}; {_FIX}") from None
    if _nests_too_deep(data if encoding.startswith("utf-8") else text.encode()):
        raise _too_deep(path)
    return text


def _nests_too_deep(data: bytes) -> bool:
    """Strips the file down to its brackets, then peels off one level at a time."""
    if b"\\" in data:
        data = re.sub(rb"\\.", b"", data)
    skeleton = data.translate(_ONE_KIND_OF_BRACKET, _NOT_STRUCTURE).replace(b'""', b"")
    skeleton = re.sub(rb'"[^"]*"', b"", skeleton)
    for _ in range(MAX_DEPTH):
        skeleton = skeleton.replace(b"[]", b"")
    return b"[]" in skeleton or b"[" * (MAX_DEPTH + 1) in skeleton


def _is_cut_short(text: str) -> bool:
    return text.lstrip().startswith("{") and text.count("{") > text.count("}")


def _too_deep(path: Path) -> UserError:
    return UserError(f"{path}: nested deeper than the limit of {MAX_DEPTH} levels; {_FIX}")


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(f"it contains {name}")
