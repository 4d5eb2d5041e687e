"""Which tables make up each view."""

from collections.abc import Sequence

from . import chip_tables, summary_tables, sweep_tables, tuning_tables
from .model import Device, Result
from .specs import value
from .specs.catalog import Catalog
from .tables import Table

VIEWS = ("summary", "sizes", "local", "peaks", "problems")
VIEWS_OF_ADVICE = ("summary", "sizes", "peaks")  # these say who is faster


def for_people(view: str, results: Sequence[Result], catalog: Catalog | None = None) -> list[Table]:
    devices = summary_tables.devices_of(results)
    tables = []
    if view in ("summary", "peaks"):
        peaks = summary_tables.peaks_table(devices)
        if view == "peaks" or any(has_peaks(device) for device in devices):
            tables.append(peaks)
    if view == "summary":
        tables.append(summary_tables.workloads_table(results)[0])
        tables += tuning_tables.all_tables(results)
    elif view != "peaks":
        tables += detail(view, results)
    if view in ("summary", "peaks"):
        further = (chip_tables.matrix_table(devices), chip_tables.levels_table(devices))
        tables += [table for table in further if table.rows]
    if catalog:
        tables += value.value_tables(catalog)
    legend = summary_tables.devices_table(devices)
    legend.notes += warnings(results)
    return [*tables, legend]


def for_csv(view: str, results: Sequence[Result], catalog: Catalog | None) -> list[Table]:
    """A CSV file is one table, so each row carries its device's specs."""
    devices = summary_tables.devices_of(results)
    if view == "summary":
        table, devices = summary_tables.workloads_table(results, for_csv=True)
    elif view == "peaks":
        table = summary_tables.peaks_table(devices)
    else:
        return detail(view, results)
    if catalog:
        cells = {device: value.value_cells(device, catalog) for device in set(devices)}
        table.headers = [*table.headers, *value.HEADERS]
        table.rows = [[*row, *cells[device]] for row, device in zip(table.rows, devices, strict=True)]
    return [table]


def has_peaks(device: Device) -> bool:
    return any(cell.text for _, cell in summary_tables.peak_figures(device))


def warnings(results: Sequence[Result]) -> list[str]:
    where = {result: f" ({result.name})" if len(results) > 1 else "" for result in results}
    return [
        f"Warning{where[result]}: {doubt}" for result in results for doubt in summary_tables.doubts(result)
    ]


def detail(view: str, results: Sequence[Result]) -> list[Table]:
    devices = summary_tables.devices_of(results)
    if view == "sizes":
        return [sweep_tables.sizes_table(devices)]
    if view == "local":
        return sweep_tables.local_tables(devices)
    return [summary_tables.problems_table(results)]
