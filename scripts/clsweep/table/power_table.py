"""What the peak cases drew, and what they got done for each watt."""

from collections.abc import Sequence
from dataclasses import replace

from .. import summary
from ..layout.tables import Cell, Table, number_cell
from ..model import Case, Device
from .cells import device_cell

HEADERS = ["watts", "GFLOPS per watt", "GOP/s per watt", "GB/s per watt"]
NOTE = (
    "Watts are measured, not rated: those of a whole card, or of all the CPU's packages. A figure per watt "
    "is the work over the energy of one short stretch of its own, so it need not be the peak over the watts."
)


def power_cells(case: Case) -> dict[str, Cell]:
    """By header. A sensor is good to a few percent, which three digits cover."""
    return {
        "watts": number_cell(case.watts),
        f"{case.ops_unit} per watt": number_cell(case.gops_per_watt),
        "GB/s per watt": number_cell(case.gb_per_s_per_watt),
    }


def power_table(devices: Sequence[Device]) -> Table:
    """It has no rows unless a sensor was read."""
    rows: list[list[Cell | str]] = []
    for device in devices:
        for peak, case in _metered_peaks(device).items():
            cells = power_cells(case)
            rows.append(
                [
                    device_cell(device),
                    Cell(peak, caveat=case.caveat),
                    *(cells.get(header, "") for header in HEADERS),
                ]
            )
    return Table("Measured power", ["device", "peak", *HEADERS], rows, [NOTE], keys=2)


def with_power_columns(table: Table, devices: Sequence[Device]) -> Table:
    """For CSV, in a table with a row for each device. They come last, and only those that have a figure."""
    by_device = [
        {
            f"{peak} {header}": cell
            for peak, case in _metered_peaks(device).items()
            for header, cell in power_cells(case).items()
            if cell.text
        }
        for device in devices
    ]
    names = list(dict.fromkeys(name for cells in by_device for name in cells))
    rows = [[*row, *(own.get(n, "") for n in names)] for row, own in zip(table.rows, by_device, strict=True)]
    return replace(
        table, headers=[*table.headers, *names], rows=rows, after_notes=[*table.after_notes, *names]
    )


def _metered_peaks(device: Device) -> dict[str, Case]:
    """By the peak's name, the best of the cases whose energy was read."""
    best = summary.peaks(replace(device, cases=[case for case in device.cases if case.watts]))
    found: dict[str, Case | None] = {
        **best.arithmetic,
        "i8 dot": best.packed_dot,
        **{f"matrix {name}": case for name, case in best.matrix.items()},
        "memory": best.memory,
    }
    return {name: case for name, case in found.items() if case}
