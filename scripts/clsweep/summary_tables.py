"""The summary: each device's peaks, one row for each workload and device, and what went wrong."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from . import speed_ups, summary
from .cells import LOAD_TIME, TIMES, device_cell, figure_cell, percent_cell, size_cell, time_cell
from .figures import exact_extent, margin_text, short_extent, significant
from .model import FAILURES, Case, Device, Result, RowKey, ops_unit, row_key
from .summary import Row
from .tables import Cell, Table, failure_cell, measured_cell

TIMER_NOTE = "OpenCL rates use the device's timer, which leaves out the cost of a launch."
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
_FIGURE_HEADERS = ["workload", "type", "device", "size", "variant", "regime", "GB/s", "GFLOPS", "GOP/s", "µs"]
_LATER_HEADERS = ["relative error", "best local", *map(speed_ups.header, speed_ups.HOSTS)]
_CSV_DETAILS = [
    "margin %",
    *(f"{speed_ups.header(host)} {name}" for host in speed_ups.HOSTS for name in speed_ups.DETAILS),
    LOAD_TIME,
]


def devices_of(results: Sequence[Result]) -> list[Device]:
    return [device for result in results for device in result.devices if device.cases]


def peak_figures(device: Device) -> list[tuple[Case | None, Cell]]:
    """A cell for each header, with the case that it shows."""
    best = summary.peaks(device)

    def arithmetic(name: str) -> tuple[Case | None, Cell]:
        if case := best.arithmetic.get(name):
            return case, measured_cell(case.gops, case)
        failed = [c for c in device.cases if c.role == "arithmetic" and c.type == name and not c.ok]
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
        f"Theoretical peak of {device.product}: {device.theoretical_source}"
        for device, row in zip(devices, rows, strict=True)
        if device.theoretical_source and (row[-1].text or row[-2].text)
    )
    notes = [MARGIN_NOTE] if any(cell.after for row in rows for cell in row) else []
    best_means = "the best of its column, if it is clearly ahead"
    return Table(
        "Peaks", ["device", *_PEAK_HEADERS], rows, [*notes, *sources], best_means, _FURTHER_PEAK_HEADERS
    )


def devices_table(devices: Sequence[Device]) -> Table:
    """The legend for the short labels that the other tables use."""
    rows = [[d.label, d.id, d.product, str(d.facts.get("driver", ""))] for d in devices]
    return Table("Devices", ["device", "id", "name", "driver"], rows)


def workloads_table(results: Sequence[Result], for_csv: bool = False) -> tuple[Table, list[Device]]:
    """Returns the table, and the device of each of its rows."""
    contests: dict[RowKey, list[tuple[Row, dict[str, Cell]]]] = defaultdict(list)
    shown = []
    for result in results:
        hosts = {kind: host.id for kind in speed_ups.HOSTS if (host := result.host(kind))}
        for row in summary.rows(result):
            cells, rivals = _row_cells(row), speed_ups.by_rival(row.device, row.case)
            for kind, host_id in hosts.items():
                if host_id in rivals and row.case.role not in speed_ups.ROLES_WITHOUT:
                    shown.append(rivals[host_id])
                    cells |= speed_ups.cells(kind, rivals[host_id], row.case)
            contests[row_key(row.case)].append((row, cells))
    for contest in contests.values():
        _mark_winner(contest)
    entries = [entry for contest in contests.values() for entry in contest]
    headers = _FIGURE_HEADERS + (
        _LATER_HEADERS + _CSV_DETAILS if for_csv else [LOAD_TIME, "±", *_LATER_HEADERS]
    )
    rows = [[cells.get(header, "") for header in headers] for _, cells in entries]
    notes = [f"{MARGIN_NOTE} {TIMER_NOTE}", *speed_ups.notes(shown), *speed_ups.missing(results)]
    best_means = "the best device for the workload, if it is clearly ahead"
    table = Table("Workloads", headers, rows, notes, best_means, _CSV_DETAILS if for_csv else ())
    return table, [row.device for row, _ in entries]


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
    for answer in result.answers:
        if answer.audit not in ("", "clean"):
            where = f"{answer.device.id} at {short_extent(answer.winner.size)}"
            found.append(f"About the winner on {where}: {answer.audit}")
    return found


def _row_cells(row: Row) -> dict[str, Cell]:
    """By header."""
    case = row.case
    cells = {
        "workload": Cell(case.row_title, full=case.title),
        "type": Cell(case.type),
        "device": device_cell(row.device),
        "size": size_cell(case.size),
    }
    if not case.ok:
        return cells | {case.ops_unit if case.group == "compute" else "GB/s": failure_cell(case)}
    has_rate = case.gb_per_s or case.gops or case.ns_per_load
    # A few bytes per thousands of operations are no measure of bandwidth.
    moves_data = case.group != "compute" or case.regime or not case.gops
    return cells | {
        "variant": Cell(case.variant),
        "regime": Cell(case.regime),
        "GB/s": figure_cell("GB/s", case) if moves_data else Cell(),
        case.ops_unit: measured_cell(case.gops, case),
        "µs": Cell() if has_rate else time_cell(case),
        LOAD_TIME: measured_cell(case.ns_per_load, case),
        "±": Cell(margin_text(case.margin), case.margin) if case.margin else Cell(),
        "margin %": Cell(significant(100 * case.margin, 2)) if case.margin else Cell(),
        "relative error": _error_cell(case.relative_error),
        "best local": Cell(exact_extent(row.best_local.local or ())) if row.best_local else Cell(),
    }


def _error_cell(error: float | None) -> Cell:
    return Cell() if error is None else Cell(f"{error:.1e}" if error else "0", error)


def _mark_winner(contest: list[tuple[Row, dict[str, Cell]]]) -> None:
    case = contest[0][0].case
    order = [case.ops_unit, "GB/s"] if case.is_arithmetic else ["GB/s", case.ops_unit]
    for header in (*order, *TIMES):
        entrants = [(row.device, row.case, cells[header]) for row, cells in contest if header in cells]
        if any(cell.value is not None for _, _, cell in entrants):
            speed_ups.mark_fastest(entrants, lowest=header in TIMES)
            return
