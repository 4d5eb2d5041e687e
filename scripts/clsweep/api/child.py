"""Runs the program as a child process, so that nothing a driver does can end Python."""

import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from .. import program
from .errors import ProgramError, UsageError

_COMPLAINT = "clsweep: "  # begins the message with which the program gives up
_BAD_USAGE = 2


@dataclass(slots=True)
class Child:
    """One call of the program."""

    quiet: bool = False
    scratch: Path | None = None  # a folder that the caller never sees, and so is left out of messages
    printed: str = ""
    _complaint: list[str] = field(default_factory=list)

    def call(self, words: Sequence[str]) -> int:
        """Returns the exit status, once the program has ended. That holds for Ctrl-C too, which it raises."""
        with tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as stdout:
            status = self._wait_for(_started(words, stdout))
            stdout.seek(0)
            self.printed = stdout.read()
        if self._complaint:
            message = "".join(self._complaint).removeprefix(_COMPLAINT).strip()
            raise UsageError(message) if status == _BAD_USAGE else ProgramError(message)
        return status

    def _wait_for(self, process: "subprocess.Popen[str]") -> int:
        with process:
            try:
                self._follow(process)
            except BaseException:
                # A notebook may signal Python alone. The program then stops, and writes what is finished.
                process.terminate()
                self.quiet = True
                self._follow(process)
                raise
            finally:
                process.kill()  # after a second Ctrl-C; its workers die with it
                process.wait()
        return process.returncode

    def _follow(self, process: "subprocess.Popen[str]") -> None:
        for line in process.stderr or ():
            text = line.replace(f"{self.scratch}/", "") if self.scratch else line
            if self._complaint or text.startswith(_COMPLAINT):
                self._complaint.append(text)
            elif not self.quiet:
                # A notebook shows sys.stderr, and not the descriptor behind it.
                print(text, end="", file=sys.stderr, flush=True)
        process.wait()


def ended_early(status: int) -> ProgramError:
    number = -status if status < 0 else status - 128
    how = (
        f"was ended by a signal ({signal.strsignal(number)})" if 0 < number < 32 else f"exited with {status}"
    )
    return ProgramError(f"the clsweep program {how} before it had written its results")


def _started(words: Sequence[str], stdout: IO[str]) -> "subprocess.Popen[str]":
    path = program.find()
    if not path:
        raise ProgramError("the clsweep program was not found; build it, or set CLSWEEP to its path")
    try:
        return subprocess.Popen(
            [path, *words],
            env={name: value for name, value in os.environ.items() if name != "COLUMNS"},  # it wraps messages
            stdin=subprocess.DEVNULL,
            stdout=stdout,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
        )
    except OSError as error:
        raise ProgramError(f"cannot start {path}: {error.strerror}") from None
    except ValueError as error:
        raise UsageError(f"an option cannot go on a command line: {error}") from None
