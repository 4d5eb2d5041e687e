"""Hands a kernel's source and its NumPy arrays to the program, as files."""

import os
import re
import warnings
from collections.abc import Mapping
from pathlib import Path

from .errors import ProgramError, UsageError


def source_file(source: str | os.PathLike[str], folder: Path) -> str:
    """No kernel's text lacks both a body and an #include, so such a string is a path."""
    if not isinstance(source, str | os.PathLike):
        raise UsageError(f"the source must be text or a Path, not {type(source).__name__}")
    if not isinstance(source, str) or not re.search(r"[{\n]|#\s*include|^\s*$", source):
        return _absolute(source)  # so that it cannot pass for an option
    path = folder / "kernel.cl"
    path.write_text(source, encoding="utf-8", errors="replace")
    return str(path)


def with_files(keyword: str, values: object, folder: Path) -> object:
    """The same values, with each array saved and replaced by its path."""
    if not isinstance(values, Mapping):
        return values
    return {name: _value(keyword, name, value, folder) for name, value in values.items()}


def warn_of_numpy_order(size: object, values: object) -> None:
    """`size=array.shape` is an easy slip, and a kernel may run without complaint on the turned range."""
    if isinstance(size, tuple) and isinstance(values, Mapping):
        shapes = [getattr(value, "shape", None) for value in values.values()]
        if size in shapes and size[::-1] not in shapes:
            warnings.warn(
                f"size={size} has the width first, and an array of that shape has it last; "
                f"for one work-item an element, write size={size[::-1]}",
                stacklevel=3,
            )


def _absolute(path: str | os.PathLike[str]) -> str:
    return os.path.abspath(os.path.expanduser(path))


def _value(keyword: str, name: object, value: object, folder: Path) -> object:
    where = f"{keyword}[{name!r}]"
    if isinstance(value, list):
        raise UsageError(f"{where} is a list; give a NumPy array for a buffer, or a tuple for a vector")
    if isinstance(value, os.PathLike):
        return _absolute(value)  # a bare name could also be an expression
    if isinstance(value, complex):
        return value.real, value.imag
    if isinstance(value, str) or not hasattr(value, "__array__"):
        return value
    import numpy

    array = numpy.asarray(value, order="C")
    if array.dtype.hasobject or array.dtype.kind in "SUMm":
        raise UsageError(f"{where} has the dtype {array.dtype}; give an array of numbers or of records")
    if array.ndim == 0 and not array.dtype.names:
        return (float(array.real), float(array.imag)) if array.dtype.kind == "c" else array.item()
    if not re.fullmatch(r"\w+", str(name)):
        raise UsageError(f"{where}: that is not the name or the place of a kernel's argument")
    # The same call gives the same names, which `resume` needs.
    path = folder / f"{name}{'.expected' if keyword == 'expect' else ''}.npy"
    try:
        numpy.save(path, numpy.atleast_1d(array))
    except OSError as error:
        raise ProgramError(f"cannot save {where} in {folder}: {error}; set TMPDIR to a larger disk") from None
    return path
