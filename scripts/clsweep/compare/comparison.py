"""Puts together everything that differs between two sets of runs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from ..model import Case, Device, Fact, Result, fact_text
from . import matching, significance
from .matching import Series, Subject
from .significance import Estimate

# Facts that always move a little, and how far they must move to be worth a line.
_NOTABLE_SHARE = 0.1
_NOTABLE_LOAD = 0.5


@dataclass(slots=True)
class DeviceChange:
    old: Device
    new: Device
    overall: Estimate
    cases: list[tuple[Case, Case, Estimate]]

    @property
    def label(self) -> str:
        if self.old.title == self.new.title and self.old.kind == self.new.kind:
            return self.new.label
        return f"{self.old.title} -> {self.new.title}"


@dataclass(slots=True)
class Comparison:
    threshold: float
    devices: list[DeviceChange] = field(default_factory=list)
    appeared: list[tuple[Device, Case]] = field(default_factory=list)
    vanished: list[tuple[Device, Case]] = field(default_factory=list)
    stopped_being_ok: list[tuple[Device, Case]] = field(default_factory=list)
    became_ok: list[tuple[Device, Case]] = field(default_factory=list)
    conditions: list[tuple[str, str, str, str]] = field(default_factory=list)  # of what, name, old, new

    def count(self, verdict: str) -> int:
        estimates = (estimate for device in self.devices for _, _, estimate in device.cases)
        return sum(estimate.verdict(self.threshold) == verdict for estimate in estimates)

    @property
    def slowdown(self) -> bool:
        overall = (device.overall.verdict(self.threshold) for device in self.devices)
        return self.count("slower") > 0 or "slower" in overall


def compare(old: list[Subject], new: list[Subject], threshold: float, drift: float | None) -> Comparison:
    comparison = Comparison(threshold)
    comparison.conditions += _differing("run", _run_facts(old), _run_facts(new))
    timed: list[tuple[Device, Device, list[tuple[Series, Series]]]] = []
    for before, after in matching.pair_devices(old, new):
        pairing = matching.pair_cases(before, after)
        if before:
            comparison.vanished += [(before.device, series.case) for series in pairing.only_old]
        if after:
            comparison.appeared += [(after.device, series.case) for series in pairing.only_new]
        if before and after:
            _add_status_changes(comparison, after.device, pairing.matched)
            comparison.conditions += _differing(after.device.label, _facts(before), _facts(after))
            if both := [pair for pair in pairing.matched if all(map(_is_timed, pair))]:
                timed.append((before.device, after.device, both))
    case_count = sum(len(pairs) for _, _, pairs in timed)
    for first, second, pairs in timed:
        overall, estimates = significance.estimate_device(
            (first, second), pairs, len(timed), case_count, drift
        )
        cases = [(a.case, b.case, estimate) for (a, b), estimate in zip(pairs, estimates, strict=True)]
        comparison.devices.append(DeviceChange(first, second, overall, cases))
    return comparison


def _is_timed(series: Series) -> bool:
    return bool(series.ok) and not series.status_only and all(case.median for case in series.ok.values())


def _add_status_changes(comparison: Comparison, device: Device, matched: list[tuple[Series, Series]]) -> None:
    for old, new in matched:
        old_failures = [case for case in old.by_run.values() if not case.ok]
        new_failures = [case for case in new.by_run.values() if not case.ok]
        if new_failures and old.ok and (not old_failures or not new.ok):
            comparison.stopped_being_ok.append((device, new_failures[0]))
        elif new.ok and not old.ok:
            comparison.became_ok.append((device, new.case))


def _run_facts(subjects: list[Subject]) -> list[dict[str, Fact]]:
    runs: dict[Result, None] = dict.fromkeys(run for subject in subjects for run in subject.runs)
    return [run.facts | {"complete": run.complete} for run in runs]


def _facts(subject: Subject) -> list[dict[str, Fact]]:
    timers = sorted({case.timer for series in subject.series.values() for case in series.ok.values()})
    shared: dict[str, Fact] = {"name": subject.device.product, "timers": ", ".join(timers)}
    return [shared | device.facts for device in subject.instances]


def _differing(
    owner: str, old: Sequence[dict[str, Fact]], new: Sequence[dict[str, Fact]]
) -> Iterator[tuple[str, str, str, str]]:
    for name in dict.fromkeys(name for facts in (*old, *new) for name in facts):
        # Only newer files record one core's caches: their absence says nothing of the machine.
        if name.startswith("core_") and not all(name in facts for facts in (*old, *new)):
            continue
        before, after = ([facts.get(name, "not recorded") for facts in side] for side in (old, new))
        if not all(any(_alike(name, a, b) for b in after) for a in before) or not all(
            any(_alike(name, a, b) for a in before) for b in after
        ):
            yield owner, name, _listed(before), _listed(after)


def _alike(name: str, one: Fact, other: Fact) -> bool:
    if isinstance(one, str | bool) or isinstance(other, str | bool):
        return one == other
    if name in ("load_average", "busy_cores"):
        return abs(one - other) < _NOTABLE_LOAD
    fluctuates = any(word in name for word in ("temperature", "available", "free", "draw", "current"))
    return abs(one - other) <= _NOTABLE_SHARE * max(one, other) if fluctuates else one == other


def _listed(values: list[Fact]) -> str:
    return " / ".join(dict.fromkeys(map(fact_text, values)))
