"""Chooses the cases that stand for a device: its peaks, and one row for each workload."""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from operator import attrgetter
from typing import TypeVar

from .model import FAILURES, Case, Device, Result, RowKey, row_key

TYPES = ("f32", "f64", "f16", "i32")
FURTHER_TYPES = ("i8", "i16", "i64")

K = TypeVar("K", bound=Hashable)
T = TypeVar("T")


@dataclass(slots=True)
class Peaks:
    arithmetic: dict[str, Case]  # by type
    memory: Case | None
    upload: Case | None
    download: Case | None
    latency: Case | None
    matrix: dict[str, Case]  # by type
    packed_dot: Case | None
    both_ways: Case | None
    memory_latency: Case | None

    @property
    def gflops(self) -> float | None:
        return self.arithmetic["f32"].gops if "f32" in self.arithmetic else None

    @property
    def gb_per_s(self) -> float | None:
        return self.memory.gb_per_s if self.memory else None


@dataclass(slots=True)
class Row:
    device: Device
    case: Case  # not ok only if none of the row's cases is
    cases: list[Case]

    @property
    def best_local(self) -> Case | None:
        return self.case if self.case.trial else _best_local(self.cases)


def grouped(items: Iterable[T], key: Callable[[T], K]) -> dict[K, list[T]]:
    groups: dict[K, list[T]] = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return dict(groups)


def fastest(cases: Iterable[Case]) -> Case | None:
    """A trial that was dropped early is the answer only if there is no other."""
    measured = (case for case in cases if case.ok)
    return max(measured, key=lambda case: (not case.dropped_early, case.speed), default=None)


def representative(cases: list[Case]) -> Case:
    """The fastest case or, if none is ok, the one that best explains why."""
    if len(cases) == 1:
        return cases[0]
    return fastest(cases) or next((case for case in cases if case.status in FAILURES), cases[0])


def peaks(device: Device) -> Peaks:
    measured = [c for c in device.cases if c.role and c.status == "ok" and not (c.params and c.param("cold"))]
    warm = grouped(measured, attrgetter("role"))
    loads = (
        c for c in warm.get("load_latency", []) if c.regime == "memory" and c.ns_per_load and not c.params
    )
    streams = (case for case in warm.get("memory", []) if case.regime == "memory" and case.gb_per_s)
    return Peaks(
        arithmetic=_best_by_type(warm.get("arithmetic", [])),
        memory=max(streams, key=lambda case: case.gb_per_s or 0, default=None),
        upload=largest_transfer(warm.get("upload", [])),
        download=largest_transfer(warm.get("download", [])),
        latency=min(warm.get("latency", []), key=lambda case: case.median, default=None),
        matrix=_best_by_type(warm.get("matrix_units", [])),
        packed_dot=fastest(warm.get("packed_dot", [])),
        both_ways=largest_transfer(warm.get("both_ways", [])),
        memory_latency=max(loads, key=lambda case: (case.elements, case.speed), default=None),
    )


def _best_by_type(cases: list[Case]) -> dict[str, Case]:
    by_type = grouped((case for case in cases if case.gops), lambda case: case.type)
    return {name: max(rivals, key=lambda case: case.gops or 0) for name, rivals in by_type.items()}


def largest_transfer(cases: list[Case]) -> Case | None:
    """A small transfer can be served from a cache, so size counts before speed."""
    rated = (case for case in cases if case.gb_per_s)
    return max(rated, key=lambda case: (math.prod(case.size), case.gb_per_s or 0), default=None)


def rows(result: Result) -> list[Row]:
    return [
        Row(device, representative(at_largest_size(cases) or cases), cases)
        for device in result.devices
        for cases in grouped(device.cases, row_key).values()
    ]


def contests(results: Iterable[Result]) -> list[list[Row]]:
    """For each workload, a row for each device that has it."""
    found: dict[RowKey, list[Row]] = defaultdict(list)
    for row in (row for result in results for row in rows(result)):
        found[row_key(row.case)].append(row)
    return list(found.values())


def _best_local(cases: list[Case]) -> Case | None:
    """At the largest size at which local sizes were swept or, without a sweep, at which one was given."""
    given = grouped((c for c in cases if c.ok and c.variant == "plain" and c.local), lambda c: c.elements)
    return fastest(max(given.values(), key=lambda own: (len(own) > 1, own[0].elements), default=[]))


def same_rate_at_any_size(one: Case, other: Case) -> bool:
    """Whether cases of different sizes can be compared by their rates."""
    if one.regime and other.regime and one.group == "compute":
        # A matrix product does more with each byte as it grows, and runs at another rate.
        return math.isclose(one.ops * other.bytes, other.ops * one.bytes, rel_tol=0.25)
    has_no_working_set = one.group == "hierarchy" and not one.regime
    return one.group == "compute" or has_no_working_set or one.regime == other.regime == "memory"


def key_without_threads(case: Case) -> RowKey:
    return *row_key(case)[:-1], tuple(param for param in case.params if param[0] != "threads")


def at_largest_size(cases: list[Case]) -> list[Case]:
    measured = [case for case in cases if case.status == "ok"]
    elements = [math.prod(case.size) for case in measured]
    largest = max(elements, default=0)
    return [case for case, count in zip(measured, elements, strict=True) if count == largest]
