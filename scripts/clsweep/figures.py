"""Writes numbers and sizes for people, the same in every locale."""

import functools
import math

from .model import Extent

FEWEST_DIGITS, MOST_DIGITS = 2, 5


def significant(value: float, digits: int) -> str:
    """Rounds to so many significant digits, without an exponent: 4383 to 2 is 4400."""
    if value == 0:
        return "0"
    rounded = f"{value:#.{digits}g}"
    if "e" not in rounded:
        return rounded.removesuffix(".")
    decimals = digits - 1 - int(rounded.partition("e")[2])
    return f"{float(rounded):.{max(decimals, 0)}f}"


def supported(value: float, uncertainty: float) -> str:
    """Writes value down to the first digit that its relative uncertainty makes doubtful."""
    if value <= 0 or uncertainty <= 0:
        return significant(value, MOST_DIGITS)
    digits = math.floor(math.log10(value)) - math.floor(math.log10(value * uncertainty)) + 1
    return significant(value, min(max(digits, FEWEST_DIGITS), MOST_DIGITS))


def margin_text(share: float) -> str:
    """As the program's summary writes it."""
    return f"±{significant(max(100 * share, 0.1), 1)}%" if share < 0.0095 else f"±{100 * share:.0f}%"


def ratio_text(ratio: float) -> str:
    return significant(ratio, 2 if ratio < 1 else 3) + "x"


def time_unit(seconds: float) -> tuple[str, float]:
    """The unit that suits this time, and its length in seconds."""
    return ("s", 1.0) if seconds >= 1 else ("ms", 1e-3) if seconds >= 1e-3 else ("µs", 1e-6)


def exact_extent(extent: Extent) -> str:
    return "x".join(map(str, extent))


@functools.lru_cache(maxsize=4096)
def short_extent(extent: Extent) -> str:
    """A size as --sizes takes it: 1048576 is 1M. Nothing is rounded."""
    if len(extent) == 1:
        for suffix, unit in (("G", 2**30), ("M", 2**20), ("K", 2**10)):
            if extent[0] % unit == 0:
                return f"{extent[0] // unit}{suffix}"
    return exact_extent(extent)


def byte_size(count: float) -> str:
    for unit in ("B", "KiB", "MiB", "GiB"):
        if count < 1024:
            return f"{count:.4g} {unit}"
        count /= 1024
    return f"{count:.4g} TiB"
