"""Chooses the cases that stand for a device: its peaks, and one row for each workload."""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from typing import TypeVar

from .model import FAILURES, Case, Device, Params, Result

TYPES = ("f32", "f64", "f16", "i32")

# Kernels that only read or only write can run faster than the traffic of a real program.
READ_AND_WRITE = ("multiply", "copy", "scale", "add", "triad")

K = TypeVar("K", bound=Hashable)
RowKey = tuple[str, str, Params]


@dataclass(slots=True)
class Peaks:
    fma: dict[str, Case]  # by type
    memory: Case | None
    upload: Case | None
    download: Case | None
    latency: Case | None

    @property
    def gflops(self) -> float | None:
        return self.fma["f32"].gops if "f32" in self.fma else None

    @property
    def gb_per_s(self) -> float | None:
        return self.memory.gb_per_s if self.memory else None

    def cases(self) -> list[Case]:
        others = (self.memory, self.upload, self.download, self.latency)
        return [*self.fma.values(), *(case for case in others if case)]


@dataclass(slots=True)
class Row:
    device: Device
    case: Case  # not ok only if none of the row's cases is
    best_local: Case | None
    baselines: dict[str, Case]  # by kind of host: the case to state a speed-up against


def grouped(cases: Iterable[Case], key: Callable[[Case], K]) -> dict[K, list[Case]]:
    groups: dict[K, list[Case]] = defaultdict(list)
    for case in cases:
        groups[key(case)].append(case)
    return dict(groups)


def row_key(case: Case) -> RowKey:
    return case.workload, case.type, case.params


def fastest(cases: Iterable[Case]) -> Case | None:
    return max((case for case in cases if case.ok), key=lambda case: case.speed, default=None)


def representative(cases: list[Case]) -> Case:
    """The fastest case or, if none is ok, the one that best explains why."""
    if len(cases) == 1:
        return cases[0]
    return fastest(cases) or next((case for case in cases if case.status in FAILURES), cases[0])


def peaks(device: Device) -> Peaks:
    warm = grouped((c for c in device.cases if c.ok and not c.param("cold")), lambda case: case.workload)
    built_in = {name: [c for c in cases if c.group != "user"] for name, cases in warm.items()}

    def most_gb_per_s(cases: Iterable[Case]) -> Case | None:
        return max((case for case in cases if case.gb_per_s), key=lambda c: c.gb_per_s or 0, default=None)

    fma = grouped((case for case in built_in.get("fma", []) if case.gops), lambda case: case.type)
    streams = (case for name in READ_AND_WRITE for case in built_in.get(name, []))
    round_trips = (case for case in built_in.get("latency", []) if case.param("mode") == "round-trip")
    return Peaks(
        fma={name: max(cases, key=lambda case: case.gops or 0) for name, cases in fma.items()},
        memory=most_gb_per_s(case for case in streams if case.regime == "memory"),
        upload=largest_transfer(built_in.get("upload", [])),
        download=largest_transfer(built_in.get("download", [])),
        latency=min(round_trips, key=lambda case: case.median, default=None),
    )


def largest_transfer(cases: list[Case]) -> Case | None:
    """A small transfer can be served from a cache, so size counts before speed."""
    rated = (case for case in cases if case.gb_per_s)
    return max(rated, key=lambda case: (math.prod(case.size), case.gb_per_s or 0), default=None)


def rows(result: Result) -> list[Row]:
    hosts = {
        device.kind: grouped((case for case in device.cases if case.ok), key_without_threads)
        for device in result.devices
        if device.is_host
    }
    found = []
    for device in result.devices:
        for cases in grouped(device.cases, row_key).values():
            largest = at_largest_size(cases)
            case = representative(largest or cases)
            row = Row(device, case, fastest(c for c in largest if c.variant == "plain" and c.local), {})
            for kind, host_cases in hosts.items():
                if case.ok and kind != device.kind:
                    baseline = _baseline(case, host_cases.get(key_without_threads(case), []))
                    if baseline and baseline.wall_speed and case.wall_speed:
                        row.baselines[kind] = baseline
            found.append(row)
    return found


def same_rate_at_any_size(one: Case, other: Case) -> bool:
    """Whether cases of different sizes can be compared by their rates."""
    return one.group == "compute" or one.regime == other.regime == "memory"


def key_without_threads(case: Case) -> RowKey:
    return case.workload, case.type, tuple(param for param in case.params if param[0] != "threads")


def at_largest_size(cases: list[Case]) -> list[Case]:
    largest = max((case.elements for case in cases if case.ok), default=0)
    return [case for case in cases if case.ok and case.elements == largest]


def _baseline(case: Case, host_cases: list[Case]) -> Case | None:
    same_size = fastest(other for other in host_cases if other.size == case.size)
    if same_size:
        return same_size
    largest = fastest(at_largest_size(host_cases))
    return largest if largest and same_rate_at_any_size(case, largest) else None
