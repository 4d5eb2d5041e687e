"""Which tables make up each view. cases_view.py has the one that shows the file as it is."""

from collections.abc import Sequence

from ..layout.tables import Table, by_unit, turned, without_empty_columns
from ..model import Device, Result
from ..reading.reader import Scope
from ..specs import value
from ..specs.catalog import Catalog
from . import chip_tables, health_tables, speed_ups, summary_tables, sweep_tables, tuning_tables
from .power_table import power_table, with_power_columns
from .rates_table import rates_table
from .selection import Selection, with_baseline
from .speed_up_table import TITLE, drop_signs, speed_up_csv, speed_up_table
from .workloads_table import needs_baseline_column, workloads_table

VIEWS = ("summary", "speedup", "sizes", "local", "peaks", "problems", "health", "cases")
# These say who is faster. The sizes view only marks it.
VIEWS_OF_ADVICE: dict[str, Scope] = {
    "summary": "largest",
    "peaks": "largest",
    "speedup": "all",
    "sizes": "optional",
}


def for_people(
    view: str,
    results: Sequence[Result],
    catalog: Catalog | None = None,
    selection: Selection | None = None,
    output_format: str = "text",
) -> list[Table]:
    selection = selection or with_baseline(results)
    devices = summary_tables.devices_of(results)
    is_narrow = output_format != "markdown"
    if view in ("summary", "peaks"):
        tables = _overview(view, results, selection, is_narrow)
    elif view == "speedup":
        tables = [speed_up_table(results, selection)]
    else:
        tables = detail(view, results, selection)
        tables = [part for table in tables for part in by_unit(table)] if is_narrow else tables
    tables[0].notes += selection.metric_notes
    if view == "summary" and health_tables.overall(results):
        verdicts = health_tables.verdicts_table(results, selection.hidden)
        verdicts.notes += [
            *health_tables.conclusion(results, selection.hidden),
            "The findings are in --view health.",
        ]
        tables = [verdicts, *tables] if devices else [verdicts]
    if output_format == "latex":
        for table in (table for table in tables if table.title.startswith(TITLE)):
            drop_signs(table)
    if catalog:
        tables += value.value_tables(catalog)
    if view == "speedup" and output_format == "latex":  # for a paper, whose text says what the devices are
        tables[0].notes += warnings(results)
        return tables
    compared = _compared(results, selection) if view in ("summary", "speedup") else []
    examined = health_tables.examined(results, selection.hidden) if view in ("summary", "health") else []
    listed = [*devices, *compared, *(device for device, _ in examined)]
    legend = summary_tables.devices_table(list(dict.fromkeys(listed)))
    legend.notes += warnings(results, with_health=view != "health")
    return [*tables, legend]


def for_csv(
    view: str, results: Sequence[Result], catalog: Catalog | None, selection: Selection
) -> tuple[list[Table], list[str]]:
    """A CSV file is one table, so each row carries its device's specs. Its notes are given apart."""
    notes = selection.metric_notes + warnings(results) + (catalog.notes if catalog else [])
    devices = summary_tables.devices_of(results)
    if view == "speedup":
        table = speed_up_csv(results, selection)
        return [table], table.notes + selection.baseline_notes + speed_ups.missing(results) + notes
    if view == "health":
        table = health_tables.findings_table(results, selection.hidden, for_csv=True)
        return [table], table.notes + warnings(results, with_health=False)
    if view == "summary":
        table, devices = workloads_table(results, selection, for_csv=True)
        said = selection.baseline_notes if needs_baseline_column(selection) else []
        said = (
            health_tables.conclusion(results, selection.hidden) * bool(health_tables.overall(results)) + said
        )
        notes = said + speed_ups.missing(results) + notes
    elif view == "peaks":
        table = with_power_columns(summary_tables.peaks_table(devices), devices)
    else:
        return detail(view, results, selection, for_csv=True), _unmarked(results) + notes
    if catalog:
        cells = {device: value.value_cells(device, catalog) for device in set(devices)}
        table.headers = [*table.headers, *value.HEADERS]
        table.rows = [[*row, *cells[device]] for row, device in zip(table.rows, devices, strict=True)]
    return [table], notes


def has_peaks(device: Device) -> bool:
    return any(cell.text for _, cell in summary_tables.peak_figures(device))


def warnings(results: Sequence[Result], with_health: bool = True) -> list[str]:
    """with_health is False where the verdicts are shown anyway."""
    where = {result: f" ({result.name})" if len(results) > 1 else "" for result in results}
    return [
        f"Warning{where[result]}: {doubt}"
        for result in results
        for doubt in summary_tables.doubts(result, with_health)
    ]


def detail(view: str, results: Sequence[Result], selection: Selection, for_csv: bool = False) -> list[Table]:
    devices = summary_tables.devices_of(results)
    if view == "sizes":
        unjudged = {device for result in results if result.no_advice for device in result.devices}
        table = sweep_tables.sizes_table(devices, None, selection.metric, for_csv, unjudged)
        table.notes += _unmarked(results)
        return [table]
    if view == "local":
        return sweep_tables.local_tables(devices, selection.metric, for_csv)
    if view == "health":
        return [health_tables.findings_table(results, selection.hidden)]
    return [summary_tables.problems_table(results, selection.is_partial)]


def _compared(results: Sequence[Result], selection: Selection) -> list[Device]:
    """A filter may leave a device no case of its own, and still a column of speed-ups."""
    found = list(selection.baselines.values())
    for result in results:
        ids = {one.against.device for one in result.comparisons}
        found += [device for device in result.devices if device.id in ids and device not in selection.hidden]
    return found


def _unmarked(results: Sequence[Result]) -> list[str]:
    return [
        f"No best is marked for {result.name}: {result.no_advice}." for result in results if result.no_advice
    ]


def _overview(view: str, results: Sequence[Result], selection: Selection, is_narrow: bool) -> list[Table]:
    """With a metric, it leaves out the tables that cannot hold it."""
    devices = summary_tables.devices_of(results)
    workloads = _workloads(results, selection, is_narrow) if view == "summary" else []
    if selection.metric:
        return workloads
    peaks = without_empty_columns(summary_tables.peaks_table(devices))
    if selection.is_partial:
        peaks.notes.append("Only the chosen cases count here.")
    has_figures = bool(peaks.rows) and len(peaks.headers) > 1
    if is_narrow and has_figures and len(peaks.headers) - 1 > len(peaks.rows):
        peaks = turned(peaks, "peak")
        peaks.notes += filter(
            None, [health_tables.failures(results, selection.hidden)]
        )  # a header has no mark
    levels = chip_tables.levels_table(devices, selection.is_partial)
    further = [chip_tables.matrix_table(devices), power_table(devices), levels]
    return [*([peaks] if has_figures or view == "peaks" else []), *workloads, *(t for t in further if t.rows)]


def _workloads(results: Sequence[Result], selection: Selection, is_narrow: bool) -> list[Table]:
    if is_narrow or selection.metric:
        rates, ratios = (
            rates_table(results, selection.metric),
            speed_up_table(results, selection, at_largest=True),
        )
        is_asked_for = selection.baseline_is_named
        tables = [rates, ratios] if ratios.rows or is_asked_for else [rates]
        rates.notes += [] if len(tables) > 1 else speed_ups.missing(results)
    else:
        tables = [workloads_table(results, selection)[0]]
    return tables + tuning_tables.all_tables(results)
