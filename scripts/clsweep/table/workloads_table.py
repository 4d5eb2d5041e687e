"""The summary's workloads with all their figures and speed-ups: for CSV, Markdown and the page."""

from collections.abc import Sequence

from .. import summary
from ..figures import exact_extent, margin_text, significant
from ..layout.tables import Cell, Table, failure_cell, measured_cell
from ..model import Device, Result
from ..summary import Row
from . import power_table, speed_ups
from .cells import (
    LOAD_TIME,
    TIMES,
    device_cell,
    figure_cell,
    local_cell,
    size_cell,
    time_cell,
    timer_note,
    unit_of,
)
from .selection import Selection
from .summary_tables import BEST_DEVICE, MARGIN_NOTE

_KEYS = ["workload", "type", "device", "size", "variant"]
_FIGURES = ["regime", "GB/s", "GFLOPS", "GOP/s", "µs"]
_BASELINE = "× baseline"


def workloads_table(
    results: Sequence[Result], selection: Selection, for_csv: bool = False
) -> tuple[Table, list[Device]]:
    """Returns the table, and the device of each of its rows."""
    hosts = [] if selection.baseline_is_named and not for_csv else speed_ups.HOSTS
    columns = {speed_ups.header(kind): {result: result.host(kind) for result in results} for kind in hosts}
    if needs_baseline_column(selection):
        columns[_BASELINE] = dict(selection.baselines)
    result_of = {device: result for result in results for device in result.devices}
    entries, shown = [], []
    for contest in summary.contests(results):
        own = [(row, _row_cells(row, selection.metric)) for row in contest]
        for row, cells in own:
            rivals = (
                {} if row.case.role in speed_ups.ROLES_WITHOUT else speed_ups.by_rival(row.device, row.case)
            )
            for header, sides in columns.items():
                if (side := sides.get(result_of[row.device])) and side.id in rivals:
                    shown.append(rivals[side.id])
                    cells |= speed_ups.cells(header, rivals[side.id], row.case, for_csv)
                    cells |= {"baseline": device_cell(side)} if header == _BASELINE else {}
        _mark_winner(own)
        entries += own

    late = _csv_additions(selection) if for_csv else []
    late += power_table.HEADERS if for_csv and any(row.case.watts for row, _ in entries) else []
    if for_csv:
        keys = [*_KEYS, *_FIGURES, "relative error", "best local", *map(speed_ups.header, hosts), *late]
    else:
        keys = [*_KEYS, "local", *_FIGURES, LOAD_TIME, "±", "relative error", *columns]
    names = _renamed(columns, for_csv)
    rows = [[cells.get(key, "") for key in keys] for _, cells in entries]
    notes = [f"{MARGIN_NOTE} {timer_note()}", *speed_ups.notes(shown), *speed_ups.missing(results)]
    notes += selection.baseline_notes if _BASELINE in columns else []
    headers, late = ([names.get(key, key) for key in some] for some in (keys, late))
    table = Table("Workloads", headers, rows, notes, BEST_DEVICE, late, keys=4)
    return table, [row.device for row, _ in entries]


def needs_baseline_column(selection: Selection) -> bool:
    """The hosts have columns in any case."""
    is_unusual = not all(device.is_host for device in selection.baselines.values())
    return selection.baseline_is_named or (is_unusual and bool(selection.baseline_notes))


def _csv_additions(selection: Selection) -> list[str]:
    """What follows the columns of version 1.0, and the notes."""
    details = [f"{speed_ups.header(host)} {name}" for host in speed_ups.HOSTS for name in speed_ups.DETAILS]
    baseline = ["baseline", _BASELINE, *(f"{_BASELINE} {name}" for name in speed_ups.DETAILS)]
    optional = baseline * needs_baseline_column(selection) + [selection.metric] * bool(selection.metric)
    return ["margin %", *details, LOAD_TIME, "local", *optional]


def _renamed(columns: dict[str, dict[Result, Device | None]], for_csv: bool) -> dict[str, str]:
    """A column of speed-ups takes its device's name, if that is the same in every file."""
    names: dict[str, str] = {}
    for header, sides in columns.items():
        labels = {device.short_label for device in sides.values() if device}
        if len(labels) == 1 and not (for_csv and header == _BASELINE):
            name = f"× {labels.pop()}"
            names |= {header: name} | {f"{header} {part}": f"{name} {part}" for part in speed_ups.DETAILS}
    return names


def _row_cells(row: Row, metric: str) -> dict[str, Cell]:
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
    has_rate, best_local = case.gb_per_s or case.gops or case.ns_per_load, row.best_local
    # A few bytes per thousands of operations are no measure of bandwidth.
    moves_data = case.group != "compute" or case.regime or not case.gops
    return cells | {
        **(power_table.power_cells(case) if case.watts else {}),
        "variant": Cell(case.variant),
        "local": local_cell(row.device, case),
        "regime": Cell(case.regime),
        "GB/s": figure_cell("GB/s", case) if moves_data else Cell(),
        case.ops_unit: measured_cell(case.gops, case),
        "µs": Cell() if has_rate else time_cell(case),
        LOAD_TIME: measured_cell(case.ns_per_load, case),
        "±": Cell(margin_text(case.margin), case.margin) if case.margin else Cell(),
        "margin %": Cell(significant(100 * case.margin, 2)) if case.margin else Cell(),
        "relative error": _error_cell(case.relative_error),
        "best local": Cell(exact_extent(best_local.local or ())) if best_local else Cell(),
        metric: figure_cell(unit_of([case], metric, for_csv=True), case) if metric else Cell(),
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
