"""What `--health` passes on to `clsweep check`, and the slips that would cost a whole cluster's turn."""

import argparse
import math
import re
from collections.abc import Collection, Sequence
from pathlib import Path

from .. import typed
from ..cli import UserError
from ..files import is_stream

ONLY_OF_CHECK = ("--duration", "--memory", "--against")
_WITH_VALUE = ("--devices", *ONLY_OF_CHECK, "--timeout", "--seed", "--label")
_FIXES = {
    "--resume": "a check starts afresh, so leave it out and name the nodes to repeat with --nodes",
    "--json": "leave it out: each node writes NODE.json, and --format csv gives the table",
    "--quick": "for a short check give --duration 10 --memory 10",
    "--budget": "for a shorter check lower --duration",
}

DEFAULT_SOAK_SECONDS = 60
SECONDS_BESIDE_SOAK = 120  # for the speed and memory tests
_SBATCH_TIME = re.compile(r"(?:(\d+)-)?(\d+)(?::(\d+))?(?::(\d+))?")


def for_nodes(words: Sequence[str]) -> list[str]:
    """Each as one word. Paths become absolute, since a job or a rerun may start in another folder."""
    passed = []
    remaining = iter(words)
    for word in remaining:
        name, equals, value = word.partition("=")
        if name in _WITH_VALUE:
            value = value if equals else next(remaining, "")
            if not value or (value.startswith("--") and not equals):
                raise UserError(f"{name} needs a value; see clsweep check --help")
            passed.append(f"{name}={_shared_path(value) if name == '--against' else value}")
        elif word == "--verbose":
            passed.append(word)
        elif word.startswith("-"):
            fix = _FIXES.get(name, f"leave out {name} or --health. It takes {', '.join(_WITH_VALUE)}")
            raise UserError(f"--health cannot pass {name} on to `clsweep check`; {fix}")
        else:
            raise UserError(f'"{word}" belongs to no option; write a list as a,b and --against once a file')
    return passed


def _shared_path(text: str) -> Path:
    path = typed.input_file(text).absolute()
    if is_stream(path):
        raise UserError(f"--against {text}: the nodes cannot read a pipe; name a file that they can see")
    return path


def values(words: Sequence[str], name: str) -> list[str]:
    return [word.partition("=")[2] for word in words if word.startswith(f"{name}=")]


def refuse_own_results(words: Sequence[str], rewritten: Collection[Path]) -> None:
    """Each node would find other files there, depending on when its job starts."""
    real = {path.resolve() for path in rewritten}
    for text in values(words, "--against"):
        if Path(text).resolve() in real:
            raise UserError(f"--against {text}: this fleet rewrites it; name a copy, or give another --out")


def doubt_about_time(words: Sequence[str], limit: str) -> str:
    """Raises UserError if the soak alone fills the limit."""
    allowed, soak = _limit_seconds(limit), _soak_seconds(words)
    if not allowed or allowed >= soak + SECONDS_BESIDE_SOAK:
        return ""
    enough = math.ceil((soak + SECONDS_BESIDE_SOAK) / 60)
    fix = f"give --time {enough} (minutes) or more, or a shorter --duration"
    if allowed <= soak:
        raise UserError(f"the time limit {limit} leaves no room for a soak of {soak:g} s; {fix}")
    return f"the time limit {limit} may be too short: a check takes about 2 minutes and its soak; {fix}"


def _soak_seconds(words: Sequence[str]) -> float:
    given = values(words, "--duration")
    try:
        return typed.seconds(given[-1]) if given else DEFAULT_SOAK_SECONDS
    except argparse.ArgumentTypeError:  # 0, or what the program will refuse
        return 0


def _limit_seconds(limit: str) -> int:
    """As sbatch(1) reads it, which rounds up to minutes. 0 for no limit."""
    match = _SBATCH_TIME.fullmatch(limit.strip())
    if not match:
        return 0
    days, *clock = (int(part or 0) for part in match.groups())
    hours, minutes, seconds = clock if match[1] or match[4] else (0, *clock[:2])
    return 60 * ((24 * days + hours) * 60 + minutes + math.ceil(seconds / 60))
