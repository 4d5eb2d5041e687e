"""The cells that many tables share."""

import math
from collections.abc import Callable

from ..figures import exact_extent, short_extent
from ..layout.tables import Cell, failure_cell, measured_cell
from ..model import Case, Device, Extent

MICROSECONDS = "µs"
LOAD_TIME = "ns per load"
METRICS = ("gb_per_s", "gops", "seconds", "wall_seconds")

_TIMES_BY_UNIT: dict[str, Callable[[Case], float]] = {
    MICROSECONDS: lambda case: case.median * 1e6,
    "wall µs": lambda case: case.wall_seconds * 1e6,
    "s": lambda case: case.median,
    "wall s": lambda case: case.wall_seconds,
}
LAUNCH_TIMES = tuple(_TIMES_BY_UNIT)
TIMES = (*LAUNCH_TIMES, LOAD_TIME)  # the units in which less is better


def device_cell(device: Device) -> Cell:
    """The short label for people. CSV, which has no legend, gets the whole name and the id."""
    caveat = "It failed its health check." if device.failed_check else ""
    if device.chosen_name:
        return Cell(device.label, full=device.label, caveat=caveat)
    full = f"{device.title} [{device.id}]" if not device.is_host else device.title
    return Cell(device.label, full=f"{device.machine}: {full}" if device.machine else full, caveat=caveat)


def local_cell(device: Device, case: Case) -> Cell:
    """The local size at which the case was measured. Copies and most loops on the host have none."""
    if case.local:
        return Cell(exact_extent(case.local))
    return Cell("" if device.is_host or "/local:none" in case.name else "auto")


def timer_note(metric: str = "") -> str:
    if metric == "wall_seconds":
        return "Wall time is that of one launch as the host sees it."
    figures = "times" if metric == "seconds" else "rates"
    return f"OpenCL {figures} use the device's timer, which leaves out the cost of a launch."


def size_cell(size: Extent) -> Cell:
    return Cell(short_extent(size), math.prod(size), full=exact_extent(size))


def percent_cell(measured: float | None, limit: float | None) -> Cell:
    if not measured or not limit:
        return Cell()
    percent = 100 * measured / limit
    return Cell(f"{percent:.0f}" if percent >= 10 else f"{percent:.2g}", percent)


def time_cell(case: Case | None) -> Cell:
    return measured_cell(case.median * 1e6 if case else None, case)


def unit_of(cases: list[Case], metric: str = "", for_csv: bool = False) -> str:
    """The unit of the metric or else that in which these cases of one workload are best compared."""
    if metric in ("gb_per_s", "gops"):
        return "GB/s" if metric == "gb_per_s" else cases[0].ops_unit
    if metric:
        return "wall " * (metric == "wall_seconds") + ("s" if for_csv else MICROSECONDS)
    measured = [case for case in cases if case.ok]
    if not measured:
        return ""
    if measured[0].ns_per_load:
        return LOAD_TIME
    computes = any(case.is_arithmetic for case in measured)
    if not computes and any(case.gb_per_s or case.zero_copy for case in measured):
        return "GB/s"
    return measured[0].ops_unit if any(case.gops for case in measured) else MICROSECONDS


def figure_in(unit: str, case: Case) -> float | None:
    if unit in _TIMES_BY_UNIT:
        return _TIMES_BY_UNIT[unit](case)
    if unit == LOAD_TIME:
        return case.ns_per_load
    return case.gb_per_s if unit == "GB/s" else case.gops


def figure_cell(unit: str, case: Case) -> Cell:
    """The case's figure, or why it has none."""
    if not case.ok:
        return failure_cell(case)
    if case.zero_copy and unit == "GB/s":
        return Cell("zero-copy", why="the map moved no data, so it has no bandwidth")
    return measured_cell(figure_in(unit, case), case)
