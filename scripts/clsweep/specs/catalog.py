"""Turns the rows of a specs file into values, and finds the row for each device."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ..cli import UserError
from ..model import Device
from . import amounts
from .sheet import Entry, read_sheet

_UNITS = {"peak_gflops": ("gflops", "gflop/s"), "peak_gb_per_s": ("gb/s", "gbyte/s")}


@dataclass(frozen=True, slots=True)
class Spec:
    device: Entry = field(compare=False)
    price: float | None
    currency: str
    peak_gflops: float | None
    peak_gb_per_s: float | None


@dataclass(slots=True)
class Catalog:
    specs: dict[Device, Spec]
    notes: list[str]  # what did not match


def load_catalog(path: Path, devices: Sequence[Device]) -> Catalog:
    specs, ignored_columns = read_specs(path)
    matched = _match(specs, devices)
    used = {spec.device for spec in matched.values()}
    leftovers = {
        "Specs that match no device": [spec.device.text for spec in specs if spec.device not in used],
        "Devices without specs": [
            device.chosen_name or device.product for device in devices if device not in matched
        ],
        "Columns of the specs that were ignored": ignored_columns,
    }
    notes = [f"{what}: {'; '.join(dict.fromkeys(names))}" for what, names in leftovers.items() if names]
    return Catalog(matched, notes)


def read_specs(path: Path) -> tuple[list[Spec], list[str]]:
    """Returns one spec for each device named, and the names of the columns that mean nothing here."""
    sheet = read_sheet(path)
    if not sheet.rows:
        raise UserError(f"{path}: there is nothing below the header; add a row for each device")
    mark = amounts.decimal_mark(row[column] for row in sheet.rows for column in ("price", *_UNITS))
    prices = [_price(row, mark) for row in sheet.rows]
    certain = {codes[0] for _, codes in prices if len(codes) == 1}
    by_name: dict[str, Spec] = {}
    for row, (price, codes) in zip(sheet.rows, prices, strict=True):
        name = _words(row["device"].text)
        if not name.strip():
            raise row["device"].error("is not a device's name; fill it in or delete the row")
        if rivals := certain.intersection(codes[1:]):
            raise row["price"].error(f"might be in {min(rivals)} or not; put a code in the currency column")
        spec = Spec(row["device"], price, codes[0], *(_peak(row[column], mark) for column in _UNITS))
        if by_name.setdefault(name, spec) != spec:
            raise spec.device.error(f"has other values on line {by_name[name].device.line}; keep one row")
    return list(by_name.values()), sheet.ignored_columns


def _price(row: dict[str, Entry], mark: str | None) -> tuple[float | None, tuple[str, ...]]:
    column = row["currency"]
    stated = () if amounts.is_blank(column) else amounts.currency_codes(column, column.text)
    if amounts.is_blank(row["price"]):
        return None, ("",)
    price, written = amounts.amount(row["price"], mark)
    beside = amounts.currency_codes(row["price"], written) if written else ()
    if not (stated and beside):
        return price, stated or beside or ("",)
    agreed = tuple(code for code in stated if code in beside)
    if not agreed:
        raise row["price"].error(f"disagrees with the currency column, {column.text}; correct one of them")
    return price, agreed


def _peak(entry: Entry, mark: str | None) -> float | None:
    if amounts.is_blank(entry):
        return None
    value, unit = amounts.amount(entry, mark)
    if unit and (unit.casefold() not in _UNITS[entry.column] or unit == "Gb/s"):
        raise entry.error("has another unit than its column; convert it and write the number alone")
    return value


def _words(name: str) -> str:
    """The name without case, punctuation or trade marks, and with a space at each end."""
    bare = re.sub(r"\((r|tm)\)|[®™]", " ", name.casefold())
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", bare))
    return f" {' '.join(words)} "


def _match(specs: list[Spec], devices: Sequence[Device]) -> dict[Device, Spec]:
    """A row matches the devices whose names contain its words. The fullest such row wins."""
    words = [(_words(spec.device.text), spec) for spec in specs]
    matched: dict[Device, Spec] = {}
    products: dict[tuple[Entry, str], dict[str, str]] = defaultdict(dict)
    for device in devices:
        names = (_words(device.name), _words(device.title))
        found = [(part, spec) for part, spec in words if any(part in name for name in names)]
        if not found:
            continue
        fullest, spec = max(found, key=lambda pair: (pair[0] in names, len(pair[0])))
        for part, other in found:
            if part not in fullest and fullest not in names:
                raise spec.device.error(f"and line {other.device.line} both match {device.product}; keep one")
        matched[device] = spec
        if device.kind != "cpu-opencl":  # each driver has its own name for one CPU
            products[spec.device, device.kind][_words(device.product)] = device.product
    for (entry, _), distinct in products.items():
        if len(distinct) > 1:
            raise entry.error(
                f"matches {' and '.join(distinct.values())}; give each a row with its full name"
            )
    return matched
