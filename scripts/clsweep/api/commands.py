"""The commands as functions."""

import contextlib
import json
import os
import tempfile
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Unpack

from ..files import is_stream
from . import arrays
from .child import Child, ended_early
from .errors import UsageError
from .keywords import words_of
from .options import CheckOptions, File, Names, RunOptions, Shape, Shapes, TuneOptions, Values
from .result import Result

_last: Result | None = None


def devices(*, timeout: float | None = None) -> list[dict[str, Any]]:
    """The OpenCL devices and the two hosts, as `clsweep devices --json` lists them.

    A driver that fails, or a GPU that has no driver, gives a warning.
    """
    listing = _listing("devices", *words_of({"timeout": timeout}))
    for note in listing["problems"] + listing["hints"]:
        warnings.warn(note, stacklevel=2)
    return list(listing["devices"])


def workloads() -> list[dict[str, Any]]:
    """The built-in workloads with their types and parameters, as `clsweep list --json` gives them."""
    return list(_listing("list")["workloads"])


def load(path: File) -> Result:
    """Opens a result file of any release. Raises UsageError for any other file."""
    return Result.from_file(Path(path).expanduser())


def run(*, quiet: bool = False, **options: Unpack[RunOptions]) -> Result:
    """Measures and verifies, as `clsweep run` does. The keywords are its options, with _ for -.

    A list is a sweep and a tuple is a shape, width first: `local=[(16, 16), (32, 8)]`.
    No file is kept unless `out` names one. `quiet` hides the progress.

    Raises UsageError for bad usage. A case that fails is in the result, with its status and reason.
    """
    with tempfile.TemporaryDirectory(prefix="clsweep-") as folder:
        return _measure(["run"], options, Path(folder), quiet)


def tune(
    source: File,
    *,
    size: Shapes | None = None,
    args: Mapping[str, object] | None = None,
    defines: Mapping[str, Values] | None = None,
    expect: Mapping[str, object] | None = None,
    global_size: Shape | None = None,
    where: Names | None = None,
    trials: int | None = None,
    quiet: bool = False,
    **options: Unpack[TuneOptions],
) -> Result:
    """Finds the fastest macros and local size for your kernel, as `clsweep tune` does. See `Result.best`.

    source: OpenCL C as text, or the Path of a .cl file or a T1 problem.
    size: the problem's size. A tuple is a shape, width first: the reverse of NumPy's order.
    args: for each argument a NumPy array, a number, a tuple for a vector, or an expression such as "size".
    defines: each macro's values.
    expect: for a buffer, the array or the number that it must hold after one launch.
    global_size: the range to launch, such as "size/TILE" or ("size_x/TX", "size_y"), if it is not the size.
    where: conditions on the macros.
    trials: the most combinations to try on each device.

    The other keywords are the command's options, as for `run`. Your arrays are not changed.
    Raises UsageError for bad usage, and with the compiler's log if the kernel does not build.
    """
    arrays.warn_of_numpy_order(size, args)
    with tempfile.TemporaryDirectory(prefix="clsweep-") as name:
        folder = Path(name)
        problem = {
            "size": size,
            "args": arrays.with_files("args", args, folder),
            "expect": arrays.with_files("expect", expect, folder),
            "defines": defines,
            "global_size": global_size,
            "where": where,
            "trials": trials,
        }
        return _measure(["tune", arrays.source_file(source, folder)], {**problem, **options}, folder, quiet)


def check(*, quiet: bool = False, **options: Unpack[CheckOptions]) -> Result:
    """Tells whether the hardware is healthy, as `clsweep check` does. The keywords are its options.

    duration: the seconds of the soak. memory: the percentage of free memory to test. 0 switches either off.
    against: result files, or folders of them, to compare the speed with.

    `Result.check` has the verdicts, of which "fail" raises nothing. Raises UsageError for bad usage.
    """
    with tempfile.TemporaryDirectory(prefix="clsweep-") as folder:
        return _measure(["check"], options, Path(folder), quiet)


def last_result() -> Result | None:
    """The latest result that run, tune or check measured, even if Ctrl-C kept it from being returned."""
    return _last


def _listing(*words: str) -> Any:
    child = Child()
    status = child.call([*words, "--json"])
    if status not in (0, 1):
        raise ended_early(status)
    return json.loads(child.printed)


def _measure(command: list[str], options: Mapping[str, Any], folder: Path, quiet: bool) -> Result:
    global _last
    out = _place(options, folder)
    words = [*command, *words_of({**options, "out": out})]
    before = _stamp(out)
    child = Child(quiet, folder)
    try:
        status = child.call(words)
    except BaseException as error:  # Ctrl-C, or a second output that could not be written
        if _stamp(out) != before:
            _last = Result.from_file(out)
            error.add_note("clsweep.last_result() holds the cases that were finished.")
        raise
    if status >= 0 and _stamp(out) != before:
        _last = Result.from_file(out)
        return _last
    if status:
        raise ended_early(status)
    print(child.printed, end="")  # a dry run's plan
    return Result.empty()


def _place(options: Mapping[str, Any], folder: Path) -> Path:
    if options.get("out") is None:
        if options.get("resume"):
            raise UsageError("resume needs out, the file of the run to finish")
        return folder / "result.json"
    out = options["out"]
    if not isinstance(out, str | os.PathLike) or out in ("", "-") or is_stream(Path(out)):
        raise UsageError(f"out={out!r} is not a file; name one, or leave it out")
    return Path(out).expanduser().absolute()


def _stamp(path: Path) -> tuple[int, int] | None:
    """Tells the file that this run wrote from one that was there before."""
    with contextlib.suppress(OSError):
        status = path.stat()
        return status.st_ino, status.st_mtime_ns
    return None
