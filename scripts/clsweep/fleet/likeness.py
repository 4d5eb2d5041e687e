"""Sets each device beside its like: the devices of the same kind and product, on any node."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from .. import summary
from ..figures import short_extent
from ..model import Case, Device, Result
from ..table.cells import LOAD_TIME


@dataclass(slots=True)
class Figure:
    name: str
    rate: float  # more is better
    case: Case
    share: float | None = None  # of the typical rate among its like; None without a like

    @property
    def shown(self) -> float:
        return self.case.ns_per_load or self.rate

    def is_slow(self, threshold: float) -> bool:
        """Only if even the fast end of its interval falls short.

        A disturbed case's interval reaches to what a quiet node might do, but this one is busy.
        """
        fast_end = self.case.median if self.case.disturbed else self.case.low
        return self.share is not None and self.share * self.case.median < (1 - threshold) * fast_end


def compare(results: Sequence[Result]) -> dict[Device, list[Figure]]:
    by_device = {device: found for result in results for device, found in _figures(result).items()}
    alike: dict[tuple[str, str, str, bool], list[Figure]] = defaultdict(list)
    for device, found in by_device.items():
        for figure in found:
            # Not by core count or memory: a node that has lost half of either is just what we look for.
            alike[device.kind, device.product, figure.name, figure.case.is_users].append(figure)
    for group in alike.values():
        if len(group) > 1:
            typical = statistics.median_high(figure.rate for figure in group)  # of two, the faster
            for figure in group:
                figure.share = figure.rate / typical
    return by_device


def _figures(result: Result) -> dict[Device, list[Figure]]:
    """The peaks, which repeat best between runs; the summary's rows where a run measured no peak."""
    found = {device: _peaks(device) for device in result.devices if device.cases}
    without_peaks = {device for device, peaks in found.items() if not peaks}
    for row in summary.rows(result) if without_peaks else []:
        case = row.case
        if row.device in without_peaks and case.ok and case.median:
            name = f"{case.row_title} {case.type} {short_extent(case.size)}"
            if case.ns_per_load:
                found[row.device].append(Figure(f"{name} {LOAD_TIME}", 1 / case.ns_per_load, case))
            elif case.gops and (case.is_arithmetic or (case.group == "hierarchy" and not case.gb_per_s)):
                found[row.device].append(Figure(f"{name} {case.ops_unit}", case.gops, case))
            elif case.gb_per_s:
                found[row.device].append(Figure(f"{name} GB/s", case.gb_per_s, case))
            else:
                found[row.device].append(Figure(f"{name} per s", 1 / case.median, case))
    return found


def _peaks(device: Device) -> list[Figure]:
    peaks = summary.peaks(device)
    found = _arithmetic({name: case for name, case in peaks.arithmetic.items() if name in summary.TYPES})
    for name, best in (("memory", peaks.memory), ("upload", peaks.upload), ("download", peaks.download)):
        if best and best.gb_per_s:
            found.append(Figure(f"{name} GB/s", best.gb_per_s, best))
    # Without the main peaks, the rows have these and more.
    return found + _further_peaks(peaks) if found else []


def _further_peaks(peaks: summary.Peaks) -> list[Figure]:
    found = _arithmetic({f"matrix {name}": case for name, case in peaks.matrix.items()})
    if (load := peaks.memory_latency) and load.ns_per_load:
        found.append(Figure("memory latency ns", 1 / load.ns_per_load, load))
    if (copies := peaks.both_ways) and copies.gb_per_s:
        found.append(Figure("both ways GB/s", copies.gb_per_s, copies))
    integers = {name: peaks.arithmetic.get(name) for name in summary.FURTHER_TYPES}
    return found + _arithmetic(integers | {"i8 dot": peaks.packed_dot})


def _arithmetic(cases: Mapping[str, Case | None]) -> list[Figure]:
    return [
        Figure(f"{name} {case.ops_unit}", case.gops, case)
        for name, case in cases.items()
        if case and case.gops
    ]


def missing_devices(results: Mapping[str, Result]) -> dict[str, Counter[str]]:
    """Nodes that have only a part of the commonest set of devices, as when a card or its driver is dead."""
    owned = {node: Counter(device.title for device in result.devices) for node, result in results.items()}
    sets = Counter(tuple(sorted(devices.elements())) for devices in owned.values())
    usual = Counter(max(sets, key=lambda titles: (sets[titles], len(titles)), default=()))
    return {node: usual - devices for node, devices in owned.items() if devices < usual}
