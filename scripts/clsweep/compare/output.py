"""Writes a comparison as tables or as JSON."""

import json
from collections import Counter

from ..model import Case, Device
from ..render import LONGEST_REASON, render
from ..tables import Cell, Table
from ..text import counted, shorten
from .comparison import Comparison
from .significance import Estimate

MOST_ROWS = 15  # of each list, without --all

_ESTIMATE_HEADERS = ["new/old time", "low", "high", "verdict"]


def as_text(comparison: Comparison, warnings: list[str], everything: bool) -> str:
    details = [_cases_table(comparison, everything)]
    for title, found in _lists(comparison).items():
        rows = [[d.label, c.name, c.status, shorten(c.reason, LONGEST_REASON)] for d, c in found]
        details.append(
            Table(title.replace("_", " ").capitalize(), ["device", "case", "status", "reason"], rows)
        )
    for table in details:
        if len(table.rows) > MOST_ROWS and not everything:
            table.notes.append(f"And {len(table.rows) - MOST_ROWS} more; --all lists them.")
            table.rows = table.rows[:MOST_ROWS]
    conditions = Table("Conditions that differ", ["of", "condition", "old", "new"], comparison.conditions)
    tables = [table for table in (_devices_table(comparison), *details, conditions) if table.rows]
    return "\n".join([render(tables), *warnings, _conclusion(comparison)]) + "\n"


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
        "threshold": comparison.threshold,
        "devices": [{"old": d.old.title, "new": d.new.title} | fields(d.overall) for d in comparison.devices],
        "cases": [
            {"name": new.name, "old_name": old.name, "device": device.new.title} | fields(estimate)
            for device in comparison.devices
            for old, new, estimate in device.cases
        ],
        **{
            name: [
                {"name": c.name, "device": d.title, "status": c.status, "reason": c.reason or None}
                for d, c in found
            ]
            for name, found in _lists(comparison).items()
        },
        "conditions": [
            dict(zip(("of", "name", "old", "new"), row, strict=True)) for row in comparison.conditions
        ],
        "warnings": warnings,
    }
    return json.dumps(document, indent=2, allow_nan=False) + "\n"


def _lists(comparison: Comparison) -> dict[str, list[tuple[Device, Case]]]:
    return {
        "stopped_being_ok": comparison.stopped_being_ok,
        "became_ok": comparison.became_ok,
        "vanished": comparison.vanished,
        "appeared": comparison.appeared,
    }


def _estimate_cells(estimate: Estimate, threshold: float) -> list[Cell]:
    decimals = 3 if estimate.margin < 0.01 else 2
    ratios = (estimate.ratio, *estimate.interval)
    cells = [Cell(f"{ratio:.{decimals}f}" if ratio > 0.1 else f"{ratio:.2g}", ratio) for ratio in ratios]
    return [*cells, Cell(estimate.verdict(threshold))]


def _devices_table(comparison: Comparison) -> Table:
    rows = []
    for device in comparison.devices:
        verdicts = Counter(estimate.verdict(comparison.threshold) for _, _, estimate in device.cases)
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
        "Cases" if everything else "Cases that changed", ["device", "case", *_ESTIMATE_HEADERS], rows
    )


def _conclusion(comparison: Comparison) -> str:
    total = sum(len(device.cases) for device in comparison.devices)
    verdict = "Slowdown" if comparison.slowdown else "No slowdown"
    counts = f"{comparison.count('slower')} slower and {comparison.count('faster')} faster"
    broken = len(comparison.stopped_being_ok)
    return (
        f"{verdict}: of {counted(total, 'case')}, {counts} by more than {100 * comparison.threshold:g}%."
        + (f" {counted(broken, 'case')} stopped being ok." if broken else "")
    )
