"""The summary: each device's peaks, one row for each workload and device, and what went wrong."""

from collections import Counter
from collections.abc import Sequence

from .. import summary
from ..figures import margin_text, short_extent
from ..layout.tables import Cell, Table, failure_cell, measured_cell
from ..model import FAILURES, Case, Device, Result, ops_unit
from . import health_tables, speed_ups
from .cells import LOAD_TIME, device_cell, figure_cell, percent_cell, time_cell

BEST_DEVICE = "the best device for the workload, if it is clearly ahead"
MARGIN_NOTE = "± is the larger side of a figure's 95% interval."

_FURTHER_PEAK_HEADERS = [
    *(f"{name} GOP/s" for name in summary.FURTHER_TYPES),
    "i8 dot GOP/s",
    "matrix f16 GFLOPS",
    "both ways GB/s",
    "memory latency ns",
]
_PEAK_HEADERS = [
    *(f"{name} {ops_unit(name)}" for name in summary.TYPES),
    "memory GB/s",
    "upload GB/s",
    "download GB/s",
    "latency µs",
    *_FURTHER_PEAK_HEADERS,
    "% of peak f32",
    "% of peak GB/s",
]


def devices_of(results: Sequence[Result]) -> list[Device]:
    return [device for result in results for device in result.devices if device.cases]


def peak_figures(device: Device) -> list[tuple[Case | None, Cell]]:
    """A cell for each header, with the case that it shows."""
    best = summary.peaks(device)
    failures = [case for case in device.cases if case.role == "arithmetic" and not case.ok]

    def arithmetic(name: str) -> tuple[Case | None, Cell]:
        if case := best.arithmetic.get(name):
            return case, measured_cell(case.gops, case)
        failed = [case for case in failures if case.type == name]
        return None, failure_cell(summary.representative(failed)) if failed else Cell()

    def in_unit(unit: str, *cases: Case | None) -> list[tuple[Case | None, Cell]]:
        return [(case, figure_cell(unit, case) if case else Cell()) for case in cases]

    figures = [
        *map(arithmetic, summary.TYPES),
        *in_unit("GB/s", best.memory, best.upload, best.download),
        (best.latency, time_cell(best.latency)),
        *map(arithmetic, summary.FURTHER_TYPES),
        *in_unit("GOP/s", best.packed_dot),
        *in_unit("GFLOPS", best.matrix.get("f16")),
        *in_unit("GB/s", best.both_ways),
        *in_unit(LOAD_TIME, best.memory_latency),
        (None, percent_cell(best.gflops, device.theoretical_gflops)),
        (None, percent_cell(best.gb_per_s, device.theoretical_gb_per_s)),
    ]
    for case, cell in figures:
        cell.after = margin_text(case.margin) if case and case.margin else ""
    return figures


def peaks_table(devices: Sequence[Device]) -> Table:
    figures = {device: peak_figures(device) for device in devices}
    for column, header in enumerate(_PEAK_HEADERS):
        entrants = ((device, *row[column]) for device, row in figures.items())
        speed_ups.mark_fastest(entrants, lowest=header.endswith((" µs", " ns")))
    rows = [[device_cell(device), *(cell for _, cell in row)] for device, row in figures.items()]
    sources = dict.fromkeys(
        f"Theoretical peak of {device.chosen_name or device.product}: {device.theoretical_source}"
        for device, row in zip(devices, rows, strict=True)
        if device.theoretical_source and (row[-1].text or row[-2].text)
    )
    notes = [MARGIN_NOTE] if any(cell.after for row in rows for cell in row) else []
    best_means = "the best device, if it is clearly ahead"
    return Table(
        "Peaks", ["device", *_PEAK_HEADERS], rows, [*notes, *sources], best_means, _FURTHER_PEAK_HEADERS
    )


def devices_table(devices: Sequence[Device]) -> Table:
    """The legend for the short labels that the other tables use."""
    rows = [[d.label, d.id, d.product, str(d.facts.get("driver", ""))] for d in devices]
    return Table("Devices", ["device", "id", "name", "driver"], rows, keys=4)


def problems_table(results: Sequence[Result], is_partial: bool = False) -> Table:
    """Every case that is not ok, failures before skips."""
    found = [(device, case) for device in devices_of(results) for case in device.cases if not case.ok]
    found.sort(key=lambda pair: pair[1].status not in FAILURES)
    rows: list[list[Cell | str]] = [[device_cell(d), c.name, c.status, c.reason] for d, c in found]
    notes = [] if rows else ["Every chosen case is ok." if is_partial else "Every case is ok."]
    return Table("Cases that are not ok", ["device", "case", "status", "reason"], rows, notes, keys=4)


def doubts(result: Result, with_health: bool = True) -> list[str]:
    """What a reader must know before trusting the run's figures."""
    found = (health_tables.doubts(result) if with_health else []) + result.warnings
    if not result.complete:
        found.append("The run is not complete.")
    failures = Counter(case.status for case in result.cases if case.status in FAILURES)
    if failures:
        found.append(f"Failed cases: {', '.join(f'{n} {status}' for status, n in failures.items())}.")
    for answer in result.answers:
        if answer.audit not in ("", "clean"):
            where = f"{answer.device.short_label} at {short_extent(answer.winner.size)}"
            found.append(f"About the winner on {where}: {answer.audit}")
    return found
