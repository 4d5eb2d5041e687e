"""Tells what the new runs lost from what they only planned otherwise."""

from collections.abc import Hashable
from dataclasses import dataclass

from ..model import Case, Device, Result
from .matching import Pairing, Series, Subject

# The options that decide at which sizes and local sizes a workload runs.
_SIZING_OPTIONS = ("sizes", "local", "quick", "benchmark_filter")
# One machine reports a few pages more or less from run to run.
_MEMORY_STEP_BYTES = 2**28


@dataclass(slots=True)
class VanishedDevice:
    device: Device
    case_count: int
    missing_from: int  # this many of the new runs
    new_runs: int
    stand_in: Device | None = None  # of another kind, and compared with it since no other was left

    @property
    def wholly(self) -> bool:
        return self.missing_from == self.new_runs


def vanished_device(
    old: Subject, new: Subject | None, run_counts: tuple[int, int], chosen: bool
) -> VanishedDevice | None:
    """If the user has `chosen` the new device, it may be of any kind."""
    old_runs, new_runs = run_counts
    case_count = len(old.device.cases)
    if new is None or (new.device.kind != old.device.kind and not chosen):
        return VanishedDevice(old.device, case_count, new_runs, new_runs, new.device if new else None)
    if len(old.runs) == old_runs and len(new.runs) < new_runs:
        return VanishedDevice(old.device, case_count, new_runs - len(new.runs), new_runs)
    return None


def replanned(old: Subject, new: Subject, pairing: Pairing) -> set[Case]:
    """Of the cases that only the old runs have, those whose work the new runs did at sizes of their own.

    clsweep fits sizes and local sizes to the whole machine, so the same options can give other cases.
    """
    if not pairing.only_old or not _asked_alike(old, new):
        return set()
    other_machine = _machines(old) != _machines(new) or old.device.kind != new.device.kind
    sizes_are_free = "sizes" not in new.runs[0].options
    old_sizes = {(key[:2], key[3]) for key in old.series}
    planned = {key[:2] for key in new.series}
    measured = {key[:2] for key, series in new.series.items() if series.ok}
    resized = {key[:2] for key in pairing.only_new if sizes_are_free and (key[:2], key[3]) not in old_sizes}
    # A case that failed at its new size is a loss, whatever the size.
    failed = {key[:3] for key, series in pairing.only_new.items() if not series.ok}
    return {
        series.case
        for key, series in pairing.only_old.items()
        if (other_machine or key[:2] in resized)
        and (key[:2] in measured and key[:3] not in failed if series.ok else key[:2] in planned)
    }


def missing_from_repeats(old: Subject, new: Subject, matched: list[tuple[Series, Series]]) -> list[Case]:
    """The cases that every old run has, and only some of the new ones."""
    if len(new.runs) == 1 or (len(_machines(new)) > 1 and _asked_alike(old, new)):
        return []
    return [
        before.case
        for before, after in matched
        if len(before.by_run) == len(old.runs)
        and len(after.by_run) < len(new.runs)
        and not before.status_only
    ]


def _asked_alike(old: Subject, new: Subject) -> bool:
    return len({tuple(map(run.options.get, _SIZING_OPTIONS)) for run in (*old.runs, *new.runs)}) == 1


def _machines(subject: Subject) -> set[Hashable]:
    return set(map(_what_sizes_follow, subject.runs))


def _what_sizes_follow(run: Result) -> Hashable:
    def steps(memory: object) -> object:
        return round(memory / _MEMORY_STEP_BYTES) if isinstance(memory, int) else memory

    devices = frozenset(
        (
            device.kind,
            device.product,
            device.facts.get("compute_units"),
            steps(device.facts.get("memory_bytes")),
            frozenset(device.caches.items()),
        )
        for device in run.devices
        if device.cases
    )
    return devices, run.facts.get("version"), steps(run.facts.get("container_memory_bytes"))
