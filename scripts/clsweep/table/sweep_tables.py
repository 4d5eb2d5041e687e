"""The size and local-size views: one figure in each cell."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence, Set

from ..figures import exact_extent
from ..layout.tables import Cell, Table, mark_best
from ..model import Case, Device, Extent, RowKey, row_key
from ..summary import grouped, representative
from .cells import TIMES, device_cell, figure_cell, size_cell, timer_note, unit_of
from .speed_ups import mark_best_figure

Sweep = dict[Extent | None, Case]  # by local size

MOST_SHAPE_COLUMNS = 12
NOT_RUN_NOTE = "An empty cell was not part of the run."
_NOT_RUN = Cell()


def sizes_table(
    devices: Sequence[Device],
    wanted: Callable[[Case], bool] | None = None,
    metric: str = "",
    for_csv: bool = False,
    unjudged: Set[Device] = frozenset(),
) -> Table:
    """A row for each size and a column for each device, which shows its best local size.

    A row has no best if it has a device among the unjudged, whose comparisons are not known.
    """
    curves: dict[tuple[RowKey, str], dict[Extent, dict[Device, Case]]] = defaultdict(
        lambda: defaultdict(dict)
    )
    for device in devices:
        chosen = filter(wanted, device.cases)
        for (key, size), cases in grouped(chosen, lambda c: ((row_key(c), c.variant), c.size)).items():
            curves[key][size][device] = representative(cases)
    rows: list[list[Cell | str]] = []
    for curve in curves.values():
        cases = [case for by_device in curve.values() for case in by_device.values()]
        unit, first = unit_of(cases, metric, for_csv), cases[0]
        unit_cell = Cell(unit)
        lead = [Cell(first.row_title), Cell(first.type), Cell(first.variant)]
        for size, by_device in sorted(curve.items(), key=lambda item: math.prod(item[0])):
            cells = {device: figure_cell(unit, case) for device, case in by_device.items()}
            if len(cells) > 1 and unjudged.isdisjoint(cells):
                mark_best_figure([(d, by_device[d], cell) for d, cell in cells.items()], unit, same_size=True)
            figures = [cells.get(device, _NOT_RUN) for device in devices]
            rows.append([*lead, size_cell(size), unit_cell, *figures])
    headers: list[Cell | str] = ["workload", "type", "variant", "size", "unit", *map(device_cell, devices)]
    notes = [f"Each cell is the fastest local size tried. {NOT_RUN_NOTE}", timer_note(metric)]
    if any(case.trial for device in devices for case in device.cases):
        notes.append("For a search it is the winner, whose macros may differ from cell to cell.")
    return Table(
        "By size",
        headers,
        rows,
        notes,
        "the best of its row, if its device is clearly ahead in wall time too",
        keys=5,
    )


def local_sweeps(devices: Sequence[Device]) -> Iterator[tuple[Device, Sweep]]:
    """Each set of plain cases that differ in local size alone, where a local size was given.

    Of a search, only the set with the winner's macros.
    """
    for device in devices:
        plain = (case for case in device.cases if case.variant == "plain")
        for cases in grouped(plain, lambda case: (row_key(case), case.size)).values():
            params = representative(cases).params
            sweep = {case.local: case for case in cases if case.params == params}
            if any(sweep):
                yield device, sweep


def local_tables(devices: Sequence[Device], metric: str = "", for_csv: bool = False) -> list[Table]:
    """A column for each local size. Many 2D shapes make a grid instead, with a row for each height."""
    sweeps = list(local_sweeps(devices))
    linear = [sweep for sweep in sweeps if not has_shapes(sweep[1])]
    shaped = [sweep for sweep in sweeps if has_shapes(sweep[1])]
    tables = [_local_table("By local size", linear, metric, for_csv, as_grid=False)] if linear else []
    if len({local for _, sweep in shaped for local in sweep}) > MOST_SHAPE_COLUMNS:
        tables.append(
            _local_table("By group shape (columns: local width)", shaped, metric, for_csv, as_grid=True)
        )
        tables[-1].best_means = "the best shape"
    elif shaped:
        tables.append(_local_table("By group shape", shaped, metric, for_csv, as_grid=False))
    hint = "No case has a local size; measure some with `clsweep run --local all`."
    return tables or [Table("By local size", ["workload", "type", "device", "size"], [], [hint])]


def has_shapes(sweep: Sweep) -> bool:
    return any(local and len(local) > 1 for local in sweep)


def _local_table(
    title: str, sweeps: list[tuple[Device, Sweep]], metric: str, for_csv: bool, as_grid: bool
) -> Table:
    split = 1 if as_grid else 3  # the dimensions that choose the column; the rest choose the row
    columns = sorted({(local or ())[:split] for _, sweep in sweeps for local in sweep})
    rows: list[list[Cell | str]] = []
    for device, sweep in sweeps:
        cases = list(sweep.values())
        unit, first = unit_of(cases, metric, for_csv), cases[0]
        heights: dict[Extent, dict[Extent, Cell]] = defaultdict(dict)
        for local, cell in zip(sweep, _figures(unit, cases), strict=True):
            heights[(local or ())[split:]][(local or ())[:split]] = cell
        lead: list[Cell | str] = [first.title, first.type, device_cell(device), size_cell(first.size), unit]
        for height, cells in sorted(heights.items()):
            figures = [cells.get(column, _NOT_RUN) for column in columns]
            rows.append([*lead, exact_extent(height), *figures] if as_grid else [*lead, *figures])
    headers = ["workload", "type", "device", "size", "unit", *["local height"] * as_grid]
    return Table(
        title,
        headers + [exact_extent(column) or "auto" for column in columns],
        rows,
        [NOT_RUN_NOTE],
        keys=len(headers),
    )


def _figures(unit: str, cases: Sequence[Case]) -> list[Cell]:
    cells = [figure_cell(unit, case) for case in cases]
    raced = (cell for cell, case in zip(cells, cases, strict=True) if not case.dropped_early)
    mark_best(raced, lowest=unit in TIMES)
    return cells
