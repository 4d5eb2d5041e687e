"""Tables of measured peaks per unit of price, and against the datasheet."""

from ..layout.tables import Cell, Table, mark_best, measured_cell
from ..model import Case, Device
from ..summary import peaks
from ..table.cells import device_cell, percent_cell
from .catalog import Catalog, Spec

HEADERS = [
    "listed as",
    "price",
    "currency",
    "f32 GFLOPS per unit of price",
    "GB/s per unit of price",
    "% of datasheet GFLOPS",
    "% of datasheet GB/s",
]


def value_cells(device: Device, catalog: Catalog) -> list[Cell]:
    """One cell for each of HEADERS."""
    spec = catalog.specs.get(device)
    if spec is None:
        return [Cell() for _ in HEADERS]
    best = peaks(device)
    return [
        Cell(spec.device.text),
        Cell(f"{spec.price:.10g}", spec.price) if spec.price else Cell(),
        Cell(spec.currency),
        _per_price(best.gflops, best.arithmetic.get("f32"), spec),
        _per_price(best.gb_per_s, best.memory, spec),
        percent_cell(best.gflops, spec.peak_gflops),
        percent_cell(best.gb_per_s, spec.peak_gb_per_s),
    ]


def value_tables(catalog: Catalog) -> list[Table]:
    """A ranking for each currency, then the comparison with the datasheets."""
    cells = {device: value_cells(device, catalog) for device in catalog.specs}
    tables = []
    for currency in sorted({spec.currency for spec in catalog.specs.values() if spec.price}):
        priced = [d for d, spec in catalog.specs.items() if spec.price and spec.currency == currency]
        rows = [[device_cell(device), *cells[device][:2], *cells[device][3:5]] for device in priced]
        rows.sort(key=lambda row: (row[3].value or 0, row[4].value or 0), reverse=True)
        for column in (3, 4):
            mark_best(row[column] for row in rows)
        unit = currency or "unit of price"
        headers = ["device", "listed as", "price", f"f32 GFLOPS per {unit}", f"GB/s per {unit}"]
        tables.append(Table(f"Value per {unit}", headers, rows, best_means="the best of its column"))
    rows = [
        [device_cell(device), cells[device][0], *cells[device][5:]]
        for device, spec in catalog.specs.items()
        if spec.peak_gflops or spec.peak_gb_per_s
    ]
    if rows or not tables:
        tables.append(Table("Against the datasheet", ["device", "listed as", *HEADERS[5:]], rows))
    tables[-1].notes += catalog.notes
    return tables


def _per_price(rate: float | None, case: Case | None, spec: Spec) -> Cell:
    return measured_cell(rate / spec.price if rate and spec.price else None, case)
