"""Finds the clsweep program, and asks it for the advice that a file lacks."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from .reading.fields import rewritten
from .text import plain, shorten

SCRIPTS = Path(__file__).resolve().parents[1]


class NoAdvice(Exception):
    """The message says why, and what would help."""


def find() -> str | None:
    """$CLSWEEP; else the program that was built or installed with this package; else the one on the PATH."""
    if named := os.environ.get("CLSWEEP"):
        return shutil.which(named)
    return own() or shutil.which("clsweep")


def own() -> str | None:
    """The program of this wheel, build folder, checkout or prefix."""
    # After `pip install -e`, the package has two folders: the checkout's, and the one with the program.
    folders = [Path(folder, "bin") for folder in sys.modules["clsweep"].__path__]
    if (SCRIPTS / "table.py").exists():  # around site-packages, a program would be a stranger's
        folders += [SCRIPTS.parent / folder for folder in (".", "build", "build-conda")]
    if SCRIPTS.match("share/clsweep/scripts"):
        folders.append(SCRIPTS.parents[2] / "bin")
    return next(filter(None, (shutil.which(str(folder.absolute() / "clsweep")) for folder in folders)), None)


def advise(path: Path | None, data: bytes) -> object:
    """What `clsweep advise --json` prints for the file, whose bytes are data."""
    program = find()
    if not program:
        raise NoAdvice("the clsweep program was not found; build it, or set CLSWEEP to its path")

    def ask(file: str, stdin: bytes = b"") -> subprocess.CompletedProcess[bytes]:
        return subprocess.run([program, "advise", file, "--json"], input=stdin, capture_output=True)

    try:
        file = os.path.realpath(path) if path else ""  # absolute, so that it cannot pass for an option
        done = ask(file) if os.path.isfile(file) else None
        if done is None or done.returncode:
            # A pipe can be read only once, and not every version of the program reads UTF-16 or 256.0.
            done = ask("/dev/stdin", rewritten(data).encode())
        if done.returncode == 0:
            return json.loads(done.stdout)
    except (OSError, ValueError):
        raise NoAdvice(
            "the clsweep program gave no answer; set CLSWEEP to the path of a working one"
        ) from None
    cause = plain(done.stderr.decode(errors="replace")).rpartition("'/dev/stdin': ")[2]
    cause = shorten(cause, 120) or f"status {done.returncode}"
    raise NoAdvice(f"`clsweep advise` refused the file ({cause}); use one written by `clsweep run`")
