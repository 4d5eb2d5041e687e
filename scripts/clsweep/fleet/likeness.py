"""Sets each device beside its like: the devices of the same kind and product, on any node."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from .. import summary
from ..figures import short_extent
from ..model import Case, Device, Result


@dataclass(slots=True)
class Figure:
    name: str
    rate: float  # more is better
    case: Case
    share: float | None = None  # of the typical rate among its like; None without a like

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
            name = f"{case.title} {case.type} {short_extent(case.size)}"
            if case.gops and case.group == "compute":
                found[row.device].append(Figure(f"{name} {case.ops_unit}", case.gops, case))
            elif case.gb_per_s:
                found[row.device].append(Figure(f"{name} GB/s", case.gb_per_s, case))
            else:
                found[row.device].append(Figure(f"{name} per s", 1 / case.median, case))
    return found


def _peaks(device: Device) -> list[Figure]:
    peaks = summary.peaks(device)
    found = [
        Figure(f"{name} {case.ops_unit}", case.gops, case)
        for name, case in peaks.arithmetic.items()
        if case.gops
    ]
    for name, best in (("memory", peaks.memory), ("upload", peaks.upload), ("download", peaks.download)):
        if best and best.gb_per_s:
            found.append(Figure(f"{name} GB/s", best.gb_per_s, best))
    return found


def missing_devices(results: Mapping[str, Result]) -> dict[str, Counter[str]]:
    """Nodes that have only a part of the commonest set of devices, as when a card or its driver is dead."""
    owned = {node: Counter(device.title for device in result.devices) for node, result in results.items()}
    sets = Counter(tuple(sorted(devices.elements())) for devices in owned.values())
    usual = Counter(max(sets, key=lambda titles: (sets[titles], len(titles)), default=()))
    return {node: usual - devices for node, devices in owned.items() if devices < usual}
