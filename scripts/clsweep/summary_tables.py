"""The summary: each device's peaks, one row for each workload and device, and what went wrong."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from . import summary
from .cells import device_cell, figure_cell, percent_cell, size_cell, time_cell
from .figures import exact_extent, supported
from .model import FAILURES, Case, Device, Result
from .summary import Row, RowKey
from .tables import Cell, Table, failure_cell, mark_best, measured_cell

TIMER_NOTE = "OpenCL rates use the device's timer, which leaves out the cost of a launch."

_PEAK_HEADERS = [
    *(f"{name} {'GFLOPS' if name.startswith('f') else 'GOP/s'}" for name in summary.TYPES),
    "memory GB/s",
    "upload GB/s",
    "download GB/s",
    "latency µs",
    "% of peak f32",
    "% of peak GB/s",
]
_ROW_HEADERS = [
    *("workload", "type", "device", "size", "variant", "regime"),
    *("GB/s", "GFLOPS", "GOP/s", "µs", "relative error", "best local", "× serial", "× OpenMP"),
]


def devices_of(results: Sequence[Result]) -> list[Device]:
    return [device for result in results for device in result.devices if device.cases]


def peak_cells(device: Device) -> list[Cell]:
    best = summary.peaks(device)

    def fma_cell(name: str) -> Cell:
        if name in best.fma:
            return measured_cell(best.fma[name].gops, best.fma[name])
        failed = [c for c in device.cases if c.workload == "fma" and c.type == name and not c.ok]
        return failure_cell(summary.representative(failed)) if failed else Cell()

    return [
        *map(fma_cell, summary.TYPES),
        *(measured_cell(c.gb_per_s if c else None, c) for c in (best.memory, best.upload, best.download)),
        time_cell(best.latency),
        percent_cell(best.gflops, device.theoretical_gflops),
        percent_cell(best.gb_per_s, device.theoretical_gb_per_s),
    ]


def peaks_table(devices: Sequence[Device]) -> Table:
    figures = [peak_cells(device) for device in devices]
    for column, header in enumerate(_PEAK_HEADERS):
        if not header.startswith("%"):
            mark_best((row[column] for row in figures), lowest=header.startswith("latency"))
    sources = dict.fromkeys(
        f"Theoretical peak of {device.product}: {device.theoretical_source}"
        for device, row in zip(devices, figures, strict=True)
        if device.theoretical_source and (row[-1].text or row[-2].text)
    )
    rows = [[device_cell(device), *row] for device, row in zip(devices, figures, strict=True)]
    return Table("Peaks", ["device", *_PEAK_HEADERS], rows, list(sources), "the best of its column")


def devices_table(devices: Sequence[Device]) -> Table:
    """The legend for the short labels that the other tables use."""
    rows = [[d.label, d.id, d.product, str(d.facts.get("driver", ""))] for d in devices]
    return Table("Devices", ["device", "id", "name", "driver"], rows)


def workloads_table(results: Sequence[Result]) -> tuple[Table, list[Device]]:
    """Returns the table, and the device of each of its rows."""
    contests: dict[RowKey, list[Row]] = defaultdict(list)
    for result in results:
        for row in summary.rows(result):
            contests[summary.row_key(row.case)].append(row)
    rows, devices = [], []
    for contest in contests.values():
        cells = [_row_cells(row) for row in contest]
        _mark_winner(contest[0].case, cells)
        rows += cells
        devices += [row.device for row in contest]
    notes = [f"{TIMER_NOTE} Speed-ups (×) compare wall time with wall time."]
    return Table("Workloads", _ROW_HEADERS, rows, notes, "the best device for the workload"), devices


def problems_table(results: Sequence[Result]) -> Table:
    """Every case that is not ok, failures before skips."""
    found = [(device, case) for device in devices_of(results) for case in device.cases if not case.ok]
    found.sort(key=lambda pair: pair[1].status not in FAILURES)
    rows: list[list[Cell | str]] = [[device_cell(d), c.name, c.status, c.reason] for d, c in found]
    notes = [] if rows else ["Every case is ok."]
    return Table("Cases that are not ok", ["device", "case", "status", "reason"], rows, notes)


def doubts(result: Result) -> list[str]:
    """What a reader must know before trusting the run's figures."""
    found = list(result.warnings)
    if not result.complete:
        found.append("The run is not complete.")
    failures = Counter(case.status for case in result.cases if case.status in FAILURES)
    if failures:
        found.append(f"Failed cases: {', '.join(f'{n} {status}' for status, n in failures.items())}.")
    return found


def _row_cells(row: Row) -> list[Cell]:
    case = row.case
    lead = [Cell(case.title), Cell(case.type), device_cell(row.device), size_cell(case.size)]
    if not case.ok:
        figures = {case.ops_unit if case.group == "compute" else "GB/s": failure_cell(case)}
    else:
        has_rate = case.gb_per_s or case.gops
        # A few bytes per thousands of operations are no measure of bandwidth.
        moves_data = case.group != "compute" or case.regime or not case.gops
        figures = {
            "variant": Cell(case.variant),
            "regime": Cell(case.regime),
            "GB/s": figure_cell("GB/s", case) if moves_data else Cell(),
            case.ops_unit: measured_cell(case.gops, case),
            "µs": Cell() if has_rate else time_cell(case),
            "relative error": _error_cell(case.relative_error),
            "best local": Cell(exact_extent(row.best_local.local or ())) if row.best_local else Cell(),
            "× serial": _speed_up_cell(case, row.baselines.get("serial")),
            "× OpenMP": _speed_up_cell(case, row.baselines.get("openmp")),
        }
    return lead + [figures.get(header) or Cell() for header in _ROW_HEADERS[len(lead) :]]


def _error_cell(error: float | None) -> Cell:
    return Cell() if error is None else Cell(f"{error:.1e}" if error else "0", error)


def _speed_up_cell(case: Case, baseline: Case | None) -> Cell:
    if baseline is None:
        return Cell()
    ratio = case.wall_speed / baseline.wall_speed
    # Wall times come without an interval of their own, so three digits are the most that can be claimed.
    uncertainty = max(case.uncertainty + baseline.uncertainty, 0.01)
    return Cell(supported(ratio, uncertainty), ratio, noisy=case.noisy or baseline.noisy)


def _mark_winner(case: Case, rows: list[list[Cell]]) -> None:
    order = [case.ops_unit, "GB/s", "µs"] if case.group == "compute" else ["GB/s", case.ops_unit, "µs"]
    for header in order:
        column = [row[_ROW_HEADERS.index(header)] for row in rows]
        if any(cell.value is not None for cell in column):
            mark_best(column, lowest=header == "µs")
            return
