"""Chooses what the heat maps of local sizes and group shapes show."""

from collections import defaultdict
from collections.abc import Iterator

from ..figures import exact_extent, short_extent
from ..layout.tables import Cell
from ..model import Case, Device, Extent, Result, RowKey, row_key
from ..summary import fastest
from ..table.cells import figure_cell, unit_of
from ..table.sweep_tables import Sweep, has_shapes, local_sweeps
from .charts import Chart, HeatMap

MOST_COLUMNS = 32


def local_sizes(result: Result) -> Iterator[Chart]:
    """A map for each workload swept at several sizes. Those swept at one size share a map."""
    for device in result.devices:
        by_workload: dict[RowKey, list[Sweep]] = defaultdict(list)
        for _, sweep in local_sweeps([device]):
            if len(sweep) > 1 and not has_shapes(sweep) and fastest(sweep.values()):
                by_workload[row_key(_any(sweep))].append(sweep)
        alone: dict[str, list[Sweep]] = defaultdict(list)
        for sweeps in by_workload.values():
            if len(sweeps) == 1:
                alone[_unit(sweeps[0])] += sweeps
                continue
            sweeps.sort(key=lambda sweep: _any(sweep).elements)
            labels = [short_extent(_any(sweep).size) for sweep in sweeps]
            first = _any(sweeps[0])
            yield from _by_size(f"{device.label}: {first.row_title} {first.type}", sweeps, labels)
        for sweeps in alone.values():
            labels = [
                f"{case.row_title}\n{case.type} {short_extent(case.size)}" for case in map(_any, sweeps)
            ]
            yield from _by_size(device.label, sweeps, labels)


def group_shapes(result: Result) -> Iterator[Chart]:
    for device in result.devices:
        largest: dict[RowKey, Sweep] = {}
        for _, sweep in sorted(local_sweeps([device]), key=lambda found: _any(found[1]).elements):
            shapes: Sweep = {local: case for local, case in sweep.items() if local}
            if len(shapes) > 1 and has_shapes(shapes) and fastest(shapes.values()):
                largest[row_key(_any(shapes))] = shapes
        for shapes in largest.values():
            yield _by_shape(device, shapes)


def _by_size(title: str, sweeps: list[Sweep], labels: list[str]) -> Iterator[HeatMap]:
    for start in range(0, len(sweeps), MOST_COLUMNS):
        part = sweeps[start : start + MOST_COLUMNS]
        rows = sorted({local for sweep in part for local in sweep}, key=lambda local: local or ())
        yield HeatMap(
            title=f"{title} ({_unit(part[0])})",
            x_label="array size, in elements",
            y_label="local size",
            note="Each column is shaded by its own best.",
            columns=labels[start : start + MOST_COLUMNS],
            rows=[exact_extent(local) if local else "auto" for local in rows],
            cells={
                (column, rows.index(local)): shaded
                for column, sweep in enumerate(part)
                for local, shaded in _shaded(sweep).items()
            },
        )


def _by_shape(device: Device, sweep: Sweep) -> HeatMap:
    first = _any(sweep)
    widths = sorted({local[0] for local in sweep if local})
    heights = sorted({local[1:] for local in sweep if local})
    return HeatMap(
        title=f"{device.label}: {first.title} {first.type} {short_extent(first.size)} ({_unit(sweep)})",
        x_label="local width",
        y_label="local height",
        columns=[str(width) for width in widths],
        rows=[exact_extent(height) for height in heights],
        cells={
            (widths.index(local[0]), heights.index(local[1:])): shaded
            for local, shaded in _shaded(sweep).items()
            if local
        },
    )


def _shaded(sweep: Sweep) -> dict[Extent | None, tuple[Cell, float | None]]:
    best, unit = fastest(sweep.values()), _unit(sweep)
    shaded = {}
    for local, case in sweep.items():
        cell = figure_cell(unit, case)
        cell.best = case is best
        shaded[local] = cell, case.speed / best.speed if case.ok and best and best.speed else None
    return shaded


def _any(sweep: Sweep) -> Case:
    return next(iter(sweep.values()))


def _unit(sweep: Sweep) -> str:
    return unit_of(list(sweep.values()))
