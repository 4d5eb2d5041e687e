"""The ranges, ticks and numbers of axes."""

import math
from collections.abc import Callable, Sequence
from itertools import pairwise

from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.ticker import FixedFormatter, FixedLocator, MaxNLocator, NullLocator

from ..figures import byte_size, short_extent, significant
from .sheet import width_of

Limits = tuple[float, float]
Writer = Callable[[float], str]

_TIME_UNITS = (("s", 1.0), ("ms", 1e-3), ("µs", 1e-6), ("ns", 1e-9))


def plain_number(value: float) -> str:
    if 1000 <= value < 1e9:
        return f"{value:,.0f}"
    return f"{value:.6f}".rstrip("0").rstrip(".") if 1e-6 <= value < 1e-3 else f"{value:g}"


def time_text(seconds: float, digits: int | None = None) -> str:
    """Without digits, as many as it has."""
    seconds = float(significant(seconds, digits or 6))
    unit, length = next((one for one in _TIME_UNITS if seconds >= one[1]), _TIME_UNITS[-1])
    number = significant(seconds / length, digits) if digits else plain_number(seconds / length)
    return f"{number} {unit}" if seconds else "0"


WRITERS: dict[str, Writer] = {
    "": plain_number,
    "bytes": byte_size,
    "elements": lambda count: short_extent((round(count),)) if count >= 1 else "",
    "seconds": time_text,
    "times": lambda ratio: f"{plain_number(ratio)}x",
}


def padded(values: Sequence[float], share: float = 0.05, least: float = 1.1) -> Limits:
    """The limits of a logarithmic axis that shows them all."""
    positive = [value for value in values if value > 0] or [1]
    pad = max((max(positive) / min(positive)) ** share, least)
    return min(positive) / pad, max(positive) * pad


def even_ticks(limits: Limits, most: int, whole: bool = False) -> list[float]:
    ticks = MaxNLocator(most, steps=(1, 2, 5, 10), integer=whole).tick_values(*limits)
    return [float(tick) for tick in ticks if limits[0] <= tick <= limits[1]]


def decade_ticks(limits: Limits, most: int) -> list[float]:
    """Powers of ten, with 2 and 5 between them if there is room, or even steps within a narrow range."""
    low, high = limits
    if high / low < 5:
        return even_ticks(limits, most)
    powers = range(math.floor(math.log10(low)), math.floor(math.log10(high)) + 1)
    for leads in ((1, 2, 5), (1, 3)):
        ticks = [tick for power in powers for lead in leads if low <= (tick := lead * 10.0**power) <= high]
        if len(ticks) <= most and high / low < 300:
            return ticks
    return _powers(10, limits, most)


def doubling_ticks(limits: Limits, most: int) -> list[float]:
    ticks = _powers(2, limits, most)
    return ticks if len(ticks) > 1 else even_ticks(limits, most, whole=limits[1] > 4)


def set_ticks(axis: Axis, ticks: Sequence[float], labels: Sequence[str]) -> float:
    """Returns the room that they need beside a y axis."""
    axis.set_major_locator(FixedLocator(ticks))
    axis.set_major_formatter(FixedFormatter(labels))
    axis.set_minor_locator(NullLocator())
    axis.get_major_ticks(len(ticks))  # made later, they would take the user's settings
    return max(map(width_of, labels), default=0) + 9


def set_numbers(axis: Axis, ticks: Sequence[float], unit: str = "") -> float:
    return set_ticks(axis, ticks, list(map(WRITERS[unit], ticks)))


def set_across(
    axes: Axes, ticks_of: Callable[[Limits, int], list[float]], width: float, unit: str = ""
) -> None:
    """Gives an x axis of this width as many ticks as have room for their labels."""
    limits, scale = axes.get_xlim(), math.log if axes.get_xscale() == "log" else float
    for most in range(6, 1, -1):
        ticks = ticks_of(limits, most)
        points = width / (scale(limits[1]) - scale(limits[0]))
        if fit({points * scale(tick): WRITERS[unit](tick) for tick in ticks}):
            break
    set_numbers(axes.xaxis, ticks, unit)


def fit(labels: dict[float, str]) -> bool:
    """Whether labels that are centred on these places keep apart."""
    pairs = pairwise(labels.items())
    return all(b - a > (width_of(one) + width_of(other)) / 2 + 6 for (a, one), (b, other) in pairs)


def _powers(base: int, limits: Limits, most: int) -> list[float]:
    first, last = math.ceil(math.log(limits[0], base) - 1e-9), math.floor(math.log(limits[1], base) + 1e-9)
    step = max(1, math.ceil((last - first + 1) / most))
    step += base == 2 and step == 3  # sizes mostly go in fours
    return [float(base) ** power for power in range(first, last + 1) if power % step == 0]
