"""Writes a comparison as tables or as JSON."""

import json

from ..layout.render import LONGEST_REASON, render
from ..layout.tables import Cell, Table
from ..model import Case, Device
from ..text import INDENT, line_width, shorten, wrap
from . import sentences
from .comparison import Comparison
from .significance import Estimate

MOST_ROWS = 15  # of each list, without --all

_ESTIMATE_HEADERS = ["new/old time", "low", "high", "verdict"]


def as_text(comparison: Comparison, warnings: list[str], everything: bool) -> str:
    details = [_cases_table(comparison, everything)]
    for title, found in _lists_for_people(comparison, everything).items():
        rows = [[d.label, c.name, c.status, shorten(c.reason, LONGEST_REASON)] for d, c in found]
        details.append(Table(title, ["device", "case", "status", "reason"], rows, keys=2))
    for table in details:
        if len(table.rows) > MOST_ROWS and not everything:
            table.notes.append(f"And {len(table.rows) - MOST_ROWS} more; --all lists them.")
            table.rows = table.rows[:MOST_ROWS]
    conditions = Table("Conditions that differ", ["of", "condition", "old", "new"], comparison.conditions)
    tables = [table for table in (_devices_table(comparison), *details, conditions) if table.rows]
    opening, closing = sentences.opening(comparison), [*warnings, *sentences.closing(comparison)]
    parts = [_paragraphs(opening), render(tables), _paragraphs(closing)]
    return "\n".join(filter(None, parts))


def _paragraphs(texts: list[str]) -> str:
    return "".join(f"{line}\n" for text in texts for line in wrap(text, line_width(), indent=INDENT))


def as_json(comparison: Comparison, warnings: list[str]) -> str:
    def fields(estimate: Estimate) -> dict[str, object]:
        low, high = estimate.interval
        return {
            "ratio": estimate.ratio,
            "low": low,
            "high": high,
            "verdict": estimate.verdict(comparison.threshold),
        }

    document = {
        "slowdown": comparison.slowdown,
        "lost": comparison.lost,
        "threshold": comparison.threshold,
        "devices": [{"old": d.old.title, "new": d.new.title} | fields(d.overall) for d in comparison.devices],
        "cases": [
            {"name": new.name, "old_name": old.name, "device": device.new.title} | fields(estimate)
            for device in comparison.devices
            for old, new, estimate in device.cases
        ],
        "stopped_being_ok": [_case_fields(*one) for one in comparison.stopped_being_ok],
        "became_ok": [_case_fields(*one) for one in comparison.became_ok],
        "vanished": [
            _case_fields(device, case) | {"replanned": case in comparison.replanned}
            for device, case in comparison.vanished
        ],
        "appeared": [_case_fields(*one) for one in comparison.appeared],
        "missing_from_repeats": [_case_fields(*one) for one in comparison.missing_from_repeats],
        "vanished_devices": [
            {
                "id": gone.device.id,
                "device": gone.device.title,
                "cases": gone.case_count,
                "missing_from_runs": gone.missing_from,
            }
            for gone in comparison.vanished_devices
        ],
        "replaced_devices": [
            {"old": old.title, "new": new.title} for old, new in comparison.replaced_devices
        ],
        "conditions": [
            dict(zip(("of", "name", "old", "new"), row, strict=True)) for row in comparison.conditions
        ],
        "warnings": warnings,
    }
    return json.dumps(document, indent=2, allow_nan=False) + "\n"


def _case_fields(device: Device, case: Case) -> dict[str, object]:
    return {"name": case.name, "device": device.title, "status": case.status, "reason": case.reason or None}


def _lists_for_people(comparison: Comparison, everything: bool) -> dict[str, list[tuple[Device, Case]]]:
    return {
        "Stopped being ok": comparison.stopped_being_ok,
        # The opening has said all there is to say of a vanished device's cases.
        "Vanished": comparison.lost_cases if everything else comparison.lost_on_other_devices,
        "Missing from some of the new runs": comparison.missing_from_repeats,
        "Became ok": comparison.became_ok,
        "Planned at other sizes or local sizes": [
            (device, case) for device, case in comparison.vanished if case in comparison.replanned
        ],
        "Appeared": comparison.appeared,
    }


def _estimate_cells(estimate: Estimate, threshold: float) -> list[Cell]:
    decimals = 3 if estimate.margin < 0.01 else 2
    ratios = (estimate.ratio, *estimate.interval)
    cells = [Cell(f"{ratio:.{decimals}f}" if ratio > 0.1 else f"{ratio:.2g}", ratio) for ratio in ratios]
    return [*cells, Cell(estimate.verdict(threshold))]


def _devices_table(comparison: Comparison) -> Table:
    rows = []
    for device in comparison.devices:
        verdicts = device.verdicts
        counts = [
            Cell(str(n), n)
            for n in (len(device.cases), verdicts["slower"], verdicts["faster"], verdicts["unclear"])
        ]
        rows.append([Cell(device.label), *_estimate_cells(device.overall, comparison.threshold), *counts])
    note = "Above 1 is slower. low..high allows for drift between runs and for the number of comparisons."
    headers = ["device", *_ESTIMATE_HEADERS, "cases", "slower", "faster", "unclear"]
    unclear = "Unclear: beyond the threshold but within the noise. Folders of repeated runs can settle it."
    notes = [note, unclear] if comparison.count("unclear") else [note]
    return Table("The typical case of each device", headers, rows, notes)


def _cases_table(comparison: Comparison, everything: bool) -> Table:
    shown = [
        (device, case, estimate)
        for device in comparison.devices
        for _, case, estimate in device.cases
        if everything or estimate.verdict(comparison.threshold) in ("slower", "faster")
    ]
    shown.sort(key=lambda item: -item[2].log_ratio)
    rows = [[Cell(d.new.label), Cell(c.name), *_estimate_cells(e, comparison.threshold)] for d, c, e in shown]
    return Table(
        "Cases" if everything else "Cases that changed", ["device", "case", *_ESTIMATE_HEADERS], rows, keys=2
    )
