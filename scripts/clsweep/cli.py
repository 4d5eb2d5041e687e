"""What all commands share: argument parsing, one-line errors, exit status and missing packages."""

import argparse
import importlib.util
import io
import os
import shlex
import signal
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NoReturn

from .text import INDENT, line_width, plain, wrap

SYSTEM_PYTHON = "/usr/bin/python3"


class UserError(Exception):
    """Bad usage or input. The message names the cause and the fix."""


class Parser(argparse.ArgumentParser):
    def __init__(self, command: str, description: str, example: str) -> None:
        super().__init__(
            prog=command,
            description=description,
            epilog=f"example:\n  {example}",
            formatter_class=partial(argparse.RawDescriptionHelpFormatter, width=line_width() - 2),
        )

    def error(self, message: str) -> NoReturn:
        raise UserError(f"{message}; see {self.prog} --help")


def run(command: str, main: Callable[[], int]) -> NoReturn:
    """Runs main and exits with its status, with 2 after a UserError, or with 130 after Ctrl-C."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace", newline="\n")
    try:
        status = main()
    except UserError as error:
        warn(command, str(error))
        status = 2
    except KeyboardInterrupt:
        status = 128 + signal.SIGINT
    sys.exit(status)


def warn(command: str, message: str, always_wrapped: bool = False) -> None:
    """One line for a program that reads it, unless a terminal or COLUMNS gives a width."""
    lines = [f"{command}: {plain(message)}"]
    if always_wrapped or sys.stderr.isatty() or os.environ.get("COLUMNS"):
        lines = wrap(lines[0], line_width(), indent=INDENT)
    print(*lines, sep="\n", file=sys.stderr)


def write_stdout(text: str) -> None:
    try:
        sys.stdout.write(text)
        sys.stdout.flush()
    except OSError as error:
        # Python flushes again at exit, and would report the same failure with a traceback.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):
            raise UserError(f"cannot write the output: {error.strerror}; send it elsewhere") from None


def require(*modules: str) -> None:
    """Returns if the modules are installed; else restarts under the system's Python, or says what to install.

    Distribution packages belong to the system's Python, which pyenv, conda or a venv may hide.
    """
    missing = [name for name in modules if importlib.util.find_spec(name) is None]
    if not missing:
        return
    missing = [name.replace("_", "-") for name in missing]  # as their packages are named
    # Only a script beside this package finds it under any Python. What pip installed belongs to this one.
    if os.name == "nt" or Path(sys.argv[0]).resolve().parent != Path(__file__).resolve().parents[1]:
        join = subprocess.list2cmdline if os.name == "nt" else shlex.join
        install = join([sys.executable, "-m", "pip", "install", *missing])
        raise UserError(f"Python lacks {', '.join(missing)}; run `{install}`")
    if sys.executable != SYSTEM_PYTHON and _system_python_has(modules):
        os.execv(SYSTEM_PYTHON, [SYSTEM_PYTHON, *sys.argv])
    debian = " ".join(f"python3-{name}" for name in missing)
    raise UserError(
        f"Python lacks {', '.join(missing)}; run `sudo apt install {debian}` "
        f"or `python3 -m pip install {' '.join(missing)}`"
    )


def _system_python_has(modules: tuple[str, ...]) -> bool:
    probe = "import importlib.util as u, sys; sys.exit(not all(map(u.find_spec, sys.argv[1:])))"
    try:
        return subprocess.run([SYSTEM_PYTHON, "-c", probe, *modules], capture_output=True).returncode == 0
    except OSError:
        return False
