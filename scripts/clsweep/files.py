"""Reads inputs within a size limit and replaces outputs atomically."""

import os
import re
import stat
from collections.abc import Iterable
from pathlib import Path

from .cli import UserError, write_stdout

MIB = 2**20
STDIN = Path("/dev/stdin")
STDOUT = Path("/dev/stdout")


def read_limited(path: Path, limit_bytes: int) -> bytes:
    too_large = UserError(f"{path}: larger than the limit of {limit_bytes // MIB} MiB; use a smaller file")
    by_number = path == STDIN and os.name == "nt"
    try:
        with open(0 if by_number else path, "rb", closefd=not by_number) as file:
            if os.fstat(file.fileno()).st_size > limit_bytes:
                raise too_large
            data = file.read(limit_bytes + 1)  # a pipe has no size
    except OSError as error:
        raise UserError(f"{path}: cannot read it: {error.strerror}; check the path") from None
    if len(data) > limit_bytes:
        raise too_large
    return data


def is_stream(path: Path) -> bool:
    """A device, a pipe, or one of our own descriptors, even if the shell has opened that on a file."""
    descriptor = re.fullmatch(r"/dev/(stdout|stderr|fd/\d+)|/proc/self/fd/\d+", str(path))
    return bool(descriptor) or path.is_char_device() or path.is_fifo()


def check_output(path: Path, inputs: Iterable[Path]) -> None:
    """Refuses, before any work is done, an output that cannot be written or that is one of the inputs."""
    if path == STDOUT:
        return
    if os.path.isdir(path):
        raise UserError(f"{path}: is a folder; name a file to write")
    if not os.path.isdir(path.parent):
        raise UserError(f"{path}: its folder does not exist; create it or choose another path")
    if os.path.realpath(path) in map(os.path.realpath, inputs):
        raise UserError(f"{path}: is also an input; choose another name for the output")


def write_output(path: Path, text: str) -> None:
    if path == STDOUT:
        write_stdout(text)
    else:
        write_atomic(path, text)


def write_atomic(path: Path, content: str | bytes) -> None:
    """Leaves either the earlier file or the whole new one, whatever happens."""
    data = content.encode(errors="surrogateescape") if isinstance(content, str) else content
    try:
        if is_stream(path):  # renaming would destroy it
            with path.open("ab") as stream:
                stream.write(data)
        else:
            _replace(Path(os.path.realpath(path)), data, path.stat().st_mode if path.exists() else None)
    except OSError as error:
        raise UserError(f"{path}: cannot write it: {error.strerror}; choose another path") from None


def _replace(path: Path, data: bytes, mode: int | None) -> None:
    temporary = path.with_name(f".clsweep-{os.urandom(6).hex()}.tmp")
    try:
        with temporary.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if mode is not None:
            temporary.chmod(stat.S_IMODE(mode))
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)
