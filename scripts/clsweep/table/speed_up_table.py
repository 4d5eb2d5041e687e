"""The speed-up view: a row for each workload and size, and a column for each device."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence

from ..figures import significant
from ..layout.tables import Cell, Table
from ..model import Case, Comparison, Device, Extent, Result, RowKey, row_key
from . import speed_ups
from .cells import device_cell, size_cell
from .selection import Selection

Field = dict[Device, Comparison]

TITLE = "Speed-ups"
_CSV_DETAILS = ("low", "high", "verdict", "paired")
_NOT_COMPARED = Cell()
_BY_BASELINE = "(baseline copies)"


def speed_up_table(results: Sequence[Result], selection: Selection, at_largest: bool = False) -> Table:
    """With at_largest it is the summary's: only the largest size that a device shares with the baseline."""
    found = _rows(results, selection, at_largest)
    devices = _columns(results, found)
    rows: list[list[Cell | str]] = [
        [
            *lead,
            size_cell(size),
            *(speed_ups.ratio_cell(field[d]) if d in field else _NOT_COMPARED for d in devices),
        ]
        for lead, size, field in found
    ]
    shown = [one for _, _, field in found for one in field.values()]
    names = dict.fromkeys(device.short_label for device in selection.baselines.values())
    title = f"{TITLE} over {next(iter(names))}" if len(names) == 1 else TITLE
    notes = _notes(results, selection, shown, at_largest) if rows else _why_none(results, selection)
    if len(shown) < len(rows) * len(devices):
        notes.append("An empty cell: the two were not both measured there.")
    notes += selection.baseline_notes + speed_ups.missing(results)
    headers = ["workload", "type", "size", *(device.label for device in devices)]
    return Table(title, headers, rows, notes, keys=3, brief_note=speed_ups.brief_note(shown))


def drop_signs(table: Table) -> None:
    """In print, the title says enough of what the figures are, and every em counts."""
    for cell in (cell for row in table.rows for cell in row[table.keys :] if isinstance(cell, Cell)):
        cell.text = cell.text.removesuffix("x")


def speed_up_csv(results: Sequence[Result], selection: Selection) -> Table:
    found = _rows(results, selection, at_largest=False)
    devices = _columns(results, found)
    baselines = {d: selection.baselines.get(result) for result in results for d in result.devices}
    baseline_names = {d: device_cell(baseline).full or "" for d, baseline in baselines.items() if baseline}
    rows: list[list[Cell | str]] = []
    for lead, size, field in found:
        against = "; ".join(dict.fromkeys(baseline_names[device] for device in field))
        row: list[Cell | str] = [*lead, size_cell(size), str(math.prod(size)), against]
        for device in devices:
            if one := field.get(device):
                details = speed_ups.details(one)
                row += [significant(one.ratio, 4), *(details[name] for name in _CSV_DETAILS)]
            else:
                row += [_NOT_COMPARED] * (1 + len(_CSV_DETAILS))
        rows.append(row)
    columns = [f"{device_cell(d).full} {name}".rstrip() for d in devices for name in ("", *_CSV_DETAILS)]
    notes = [] if rows else _why_none(results, selection)
    return Table(TITLE, ["workload", "type", "size", "elements", "baseline", *columns], rows, notes)


def _against(baseline: Device, result: Result) -> Iterator[tuple[Case, Comparison]]:
    """Each comparison with the baseline as its second side, after the case that names its row."""
    for one in result.comparisons:
        if one.against.device == baseline.id:
            yield one.case, one
        elif one.case.device == baseline.id:
            yield one.case if one.case.twin else one.against, one.inverse()


def _rows(
    results: Sequence[Result], selection: Selection, at_largest: bool
) -> list[tuple[list[Cell], Extent, Field]]:
    # Where the baseline makes the copies, its time is another, and so the row is.
    curves: dict[tuple[RowKey, bool], dict[Extent, Field]] = defaultdict(lambda: defaultdict(dict))
    leads: dict[tuple[RowKey, bool], list[Cell]] = {}
    for result in (result for result in results if result in selection.baselines):
        devices = {device.id: device for device in result.devices if device not in selection.hidden}
        for case, one in _against(selection.baselines[result], result):
            device = devices.get(one.case.device)
            if device is None or (at_largest and case.role in speed_ups.ROLES_WITHOUT):
                continue
            if (key := (row_key(case), bool(one.against.twin))) not in leads:
                title = case.row_title + f" {_BY_BASELINE}" * key[1]
                leads[key] = [Cell(title, caveat=speed_ups.ROLES_WITHOUT.get(case.role, "")), Cell(case.type)]
            field = curves[key][case.size]
            if device not in field or one.ratio < field[device].ratio:  # the baseline's best thread count
                field[device] = one
    rows = []
    for key, curve in curves.items():
        sizes = sorted(curve, key=math.prod)
        if at_largest:
            largest = {device: size for size in sizes for device in curve[size]}
            curve = {
                size: {d: curve[size][d] for d in largest if largest[d] == size} for size in largest.values()
            }
        rows += [(leads[key], size, curve[size]) for size in sizes if size in curve]
    return rows


def _columns(results: Sequence[Result], rows: list[tuple[list[Cell], Extent, Field]]) -> list[Device]:
    used = {device for _, _, field in rows for device in field}
    return [device for result in results for device in result.devices if device in used]


def _notes(
    results: Sequence[Result], selection: Selection, shown: list[Comparison], at_largest: bool
) -> list[str]:
    where = " at the largest size that both ran" if at_largest else ""
    notes = [
        f"The baseline's wall time over the device's{where}, each in its best form: above 1 the device is "
        "faster. Sizes are in elements, and ± is the larger side of the 95% interval."
    ]
    if len(results) > 1:
        baselines = "; ".join(device.label for device in selection.baselines.values())
        notes.append(f"Each device stands against the baseline of its own run: {baselines}.")
    notes += speed_ups.method_notes(shown)
    if any(one.against.twin for one in shown):
        notes.append(f"{_BY_BASELINE}: the baseline's time counts its copies, and the device makes none.")
    return notes


def _why_none(results: Sequence[Result], selection: Selection) -> list[str]:
    if all(result.no_advice for result in results):
        return []
    chosen = " among those chosen" if selection.is_partial else ""
    return [f"There are none: no other device{chosen} ran the same work as the baseline at the same size."]
