"""Reads the values of options as people type them. Each function is a `type` for argparse."""

import re
from argparse import ArgumentTypeError
from pathlib import Path

from .files import STDIN, STDOUT
from .layout.render import FORMATS

FORMAT_BY_SUFFIX = {
    ".txt": "text",
    ".md": "markdown",
    ".markdown": "markdown",
    ".csv": "csv",
    ".tex": "latex",
}

# A comma is a decimal mark, unless it could as well separate thousands.
_NUMBER = r"(?![1-9]\d{0,2},\d{3}(?!\d))(?:\d+\.?|\d*[.,]\d+)(?:e[-+]?\d{1,2})?"
_SECONDS_BY_UNIT = {
    **dict.fromkeys(["us", "μs"], 1e-6),
    "ms": 1e-3,
    **dict.fromkeys(["s", "sec", "secs", "second", "seconds"], 1),
    **dict.fromkeys(["m", "min", "mins", "minute", "minutes"], 60),
    **dict.fromkeys(["h", "hr", "hrs", "hour", "hours"], 3600),
    **dict.fromkeys(["d", "day", "days"], 86400),
}


def word(text: str) -> str:
    return text.strip().casefold()


def view(text: str) -> str:
    """The docs write speed-up."""
    return "speedup" if re.fullmatch(r"speed[- _]?ups?", word(text)) else word(text)


def device(text: str) -> str:
    if not text.strip():
        raise ArgumentTypeError("it is empty; name a device")
    return text


def input_file(text: str) -> Path:
    return STDIN if text == "-" else Path(text)


def output_file(text: str) -> Path:
    return STDOUT if text == "-" else Path(text)


def folder(text: str) -> Path:
    if text == "-":
        raise ArgumentTypeError("several files go there, so it cannot be - for stdout; name a folder")
    return Path(text)


def table_format(text: str) -> str:
    name = word(text).removeprefix(".")
    name = FORMAT_BY_SUFFIX.get(f".{name}", name)
    if name not in FORMATS:
        hint = ". For a page, use `clsweep report`" if name in ("htm", "html") else ""
        raise ArgumentTypeError(f'"{text}" is not one of {", ".join(FORMATS)}{hint}')
    return name


def percentage(text: str) -> float:
    """5 and 5% are both 0.05."""
    match = re.fullmatch(f"({_NUMBER}) *%?", word(text))
    if not match or _number(match[1]) >= 1e4:
        raise ArgumentTypeError(f'"{text}" is not a percentage such as 5 or 2.5%')
    return _number(match[1]) / 100


def doubt_about_percentage(text: str) -> str:
    """Whoever writes 0.05 may mean a share of 1."""
    percent = 100 * percentage(text)
    if 0 < percent < 1 and "%" not in text:
        return f'"{text}" is ambiguous: write {percent:g}% or {100 * percent:g}%'
    return ""


def seconds(text: str) -> float:
    """Such as 90, 10ms, 2m, 1h30m or 1:30:00."""
    written = word(text)
    if re.fullmatch(r"\d+:\d\d", written):
        raise ArgumentTypeError(f'"{text}" could be hours or minutes; write it like 1h30m or 1m30s')
    written = re.sub(r"^(\d+):([0-5]\d):([0-5]\d)$", r"\1h\2m\3s", written)
    written = re.sub(f"^{_NUMBER}$", r"\g<0>s", written)
    part = rf"({_NUMBER}) *({'|'.join(_SECONDS_BY_UNIT)})(?![a-z]) *"
    total = sum(_number(number) * _SECONDS_BY_UNIT[unit] for number, unit in re.findall(part, written))
    if not re.fullmatch(f"(?:{part})+", written) or not 0 < total < 1e100:
        raise ArgumentTypeError(f'"{text}" is not a time above 0, such as 90 (seconds), 2m or 1h30m')
    return float(f"{total:.12g}")  # so that 9ms is exactly 0.009


def _number(text: str) -> float:
    return float(text.replace(",", "."))
