"""The cells that many tables share."""

import math

from .figures import exact_extent, short_extent
from .model import Case, Device, Extent
from .tables import Cell, failure_cell, measured_cell

MICROSECONDS = "µs"
LOAD_TIME = "ns per load"
TIMES = (MICROSECONDS, LOAD_TIME)  # the units in which less is better


def device_cell(device: Device) -> Cell:
    """The short label for people. CSV, which has no legend, gets the whole name and the id."""
    full = f"{device.title} [{device.id}]" if not device.is_host else device.title
    return Cell(device.label, full=f"{device.machine}: {full}" if device.machine else full)


def size_cell(size: Extent) -> Cell:

    return Cell(short_extent(size), math.prod(size), full=exact_extent(size))


def percent_cell(measured: float | None, limit: float | None) -> Cell:
    if not measured or not limit:
        return Cell()
    percent = 100 * measured / limit
    return Cell(f"{percent:.0f}" if percent >= 10 else f"{percent:.2g}", percent)


def time_cell(case: Case | None) -> Cell:
    return measured_cell(case.median * 1e6 if case else None, case)


def unit_of(cases: list[Case]) -> str:
    """The unit in which these cases of one workload are best compared."""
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
    if unit == MICROSECONDS:
        return case.median * 1e6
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
