"""The summary's workloads with one figure in each row, for where there is no room for all of them."""

from collections.abc import Sequence
from dataclasses import replace

from .. import summary
from ..figures import margin_text
from ..layout.tables import Cell, Table
from ..model import Case, Result
from . import speed_ups
from .cells import TIMES, device_cell, figure_cell, local_cell, size_cell, timer_note, unit_of
from .summary_tables import BEST_DEVICE, MARGIN_NOTE

_KEYS = ["workload", "type", "device", "size", "variant", "local"]
_UNITS = ["GB/s", "GFLOPS", "GOP/s", *TIMES]
_REGIMES = {
    "cache": "Its data fit in a cache, so this is not the bandwidth of memory.",
    "launch": "The launch takes most of its time, so this is not the bandwidth of memory.",
}


def rates_table(results: Sequence[Result], metric: str = "") -> Table:
    rows: list[list[Cell | str]] = []
    for contest in summary.contests(results):
        cases = [row.case for row in contest]
        unit = unit_of(cases, metric) or (cases[0].ops_unit if cases[0].group == "compute" else "GB/s")
        entrants = [(row.device, row.case, _figure(unit, row.case)) for row in contest]
        speed_ups.mark_best_figure(entrants, unit)
        for device, case, cell in entrants:
            keys: list[Cell | str] = [case.row_title, case.type, device_cell(device), size_cell(case.size)]
            keys += [case.variant, local_cell(device, case)] if case.ok else ["", ""]
            rows.append([*keys, *(cell if header == unit else "" for header in _UNITS)])
    notes = [f"{MARGIN_NOTE} {timer_note(metric)}"]
    return Table("Workloads", [*_KEYS, *_UNITS], rows, notes, BEST_DEVICE, keys=len(_KEYS), apart=True)


def _figure(unit: str, case: Case) -> Cell:
    cell = figure_cell(unit, case)
    if cell.value is None:
        return cell if cell.text else Cell("none", why=f"it has no figure in {unit}")
    caveats = [case.caveat, _REGIMES.get(case.regime, "") if unit == "GB/s" else ""]
    if case.relative_error is not None:
        caveats.append(f"The relative error of its answer is {case.relative_error:.2g}.")
    after = margin_text(case.margin) if case.margin else ""
    return replace(cell, after=after, caveat=" ".join(filter(None, caveats)))
