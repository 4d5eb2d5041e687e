"""The tables of the matrix units and of the memory's levels."""

from collections.abc import Sequence

from .. import summary
from ..figures import byte_size, margin_text
from ..layout.tables import Cell, Table, number_cell
from ..model import Device, Hierarchy
from .cells import LOAD_TIME, device_cell, figure_cell

_CURVES = ("load_latency", "cache_bandwidth")


def matrix_table(devices: Sequence[Device]) -> Table:
    rows: list[list[Cell | str]] = []
    for device in devices:
        best = summary.peaks(device)
        for name, case in best.matrix.items():
            peak, ordinary = figure_cell(case.ops_unit, case), best.arithmetic.get(name)
            peak.after = margin_text(case.margin) if case.margin else ""
            beside = figure_cell(case.ops_unit, ordinary) if ordinary else Cell()
            rows.append([device_cell(device), name, case.form, case.ops_unit, peak, beside])
    return Table(
        "Matrix units", ["device", "type", "instruction", "unit", "peak", "ordinary arithmetic"], rows, keys=2
    )


def levels_table(devices: Sequence[Device], is_partial: bool = False) -> Table:
    """It has no rows unless a curve shows a cache: memory alone is among the peaks."""
    found = [(device, device.hierarchy) for device in devices if device.hierarchy]
    if is_partial:  # the levels go with the curves that show them
        found = [pair for pair in found if any(case.role in _CURVES for case in pair[0].cases)]
    if not any(level.bytes for _, hierarchy in found for level in hierarchy.levels):
        found = []
    rows: list[list[Cell | str]] = [
        [
            device_cell(device),
            f"to about {level_size(level.bytes)}" if level.bytes else "memory",
            number_cell(level.ns),
            number_cell(level.gb_per_s),
            "" if position else _claims(hierarchy),
        ]
        for device, hierarchy in found
        for position, level in enumerate(hierarchy.levels)
        if level.ns or level.gb_per_s
    ]
    note = "The levels are those that the curves show, nearest first. GB/s is of all compute units together."
    return Table(
        "Memory levels", ["device", "level", LOAD_TIME, "GB/s", "claimed caches"], rows, [note], keys=2
    )


def level_size(count: int) -> str:
    """To two decimals, as the program prints it: a level's end is not known any better."""
    unit = 2**20 if count >= 2**20 else 2**10
    return byte_size(round(count / unit, 2) * unit)


def claimant(hierarchy: Hierarchy) -> str:
    return "hwloc, for one core" if hierarchy.claimed_by == "hwloc" else "the driver"


def _claims(hierarchy: Hierarchy) -> str:
    caches = (f"{name} {byte_size(size)}".removeprefix("cache ") for name, size in hierarchy.claimed.items())
    return f"{claimant(hierarchy)}: {', '.join(caches)}" if hierarchy.claimed else ""
