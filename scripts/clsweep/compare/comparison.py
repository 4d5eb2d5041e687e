"""Puts together everything that differs between two sets of runs."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from ..model import Case, Device, Fact, Result, fact_text
from . import losses, matching, significance
from .losses import VanishedDevice
from .matching import Pairing, Series, Subject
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
    verdicts: Counter[str]  # of the cases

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
    vanished_devices: list[VanishedDevice] = field(default_factory=list)
    replaced_devices: list[tuple[Device, Device]] = field(default_factory=list)  # by another of the kind
    replanned: set[Case] = field(default_factory=set)  # of the vanished: their work was done at other sizes
    missing_from_repeats: list[tuple[Device, Case]] = field(default_factory=list)
    conditions: list[tuple[str, str, str, str]] = field(default_factory=list)  # of what, name, old, new

    def count(self, verdict: str) -> int:
        return sum(device.verdicts[verdict] for device in self.devices)

    @property
    def lost_cases(self) -> list[tuple[Device, Case]]:
        return [(device, case) for device, case in self.vanished if case not in self.replanned]

    @property
    def lost_on_other_devices(self) -> list[tuple[Device, Case]]:
        """The lost cases, but for those that went with their device."""
        gone = {one.device for one in self.vanished_devices if one.wholly}
        return [(device, case) for device, case in self.lost_cases if device not in gone]

    @property
    def lost(self) -> bool:
        """What --strict fails on."""
        return any((self.vanished_devices, self.lost_cases, self.missing_from_repeats, self.stopped_being_ok))

    @property
    def slowdown(self) -> bool:
        overall = (device.overall.verdict(self.threshold) for device in self.devices)
        return self.count("slower") > 0 or "slower" in overall


def compare(
    old: list[Subject],
    new: list[Subject],
    threshold: float,
    drift: float | None,
    chosen: tuple[bool, bool] = (False, False),
    run_counts: tuple[int, int] = (1, 1),
) -> Comparison:
    """Where one device of a side is `chosen`, the other side's further devices are of no concern."""
    comparison = Comparison(threshold)
    if old and new:
        comparison.conditions += _differing("run", _run_facts(old), _run_facts(new))
    timed: list[tuple[Device, Device, list[tuple[Series, Series]]]] = []
    for before, after in matching.pair_devices(old, new):
        if (not before and chosen[0]) or (not after and chosen[1] and new):
            continue
        pairing = matching.pair_cases(before, after)
        if before:
            comparison.vanished += [(before.device, series.case) for series in pairing.only_old.values()]
            if gone := losses.vanished_device(before, after, run_counts, chosen[1]):
                comparison.vanished_devices.append(gone)
        if after:
            comparison.appeared += [(after.device, series.case) for series in pairing.only_new.values()]
        if before and after:
            _add_changes(comparison, before, after, pairing, chosen[1])
            if both := [(a, b) for a, b in pairing.matched if _is_timed(a) and _is_timed(b)]:
                timed.append((before.device, after.device, both))
    case_count = sum(len(pairs) for _, _, pairs in timed)
    for first, second, pairs in timed:
        overall, estimates = significance.estimate_device(
            (first, second), pairs, len(timed), case_count, drift
        )
        cases = [(a.case, b.case, estimate) for (a, b), estimate in zip(pairs, estimates, strict=True)]
        verdicts = Counter(estimate.verdict(threshold) for estimate in estimates)
        comparison.devices.append(DeviceChange(first, second, overall, cases, verdicts))
    return comparison


def _is_timed(series: Series) -> bool:
    return bool(series.ok) and not series.status_only and all(case.median for case in series.ok.values())


def _add_changes(comparison: Comparison, old: Subject, new: Subject, pairing: Pairing, chosen: bool) -> None:
    """All but the times."""
    if old.device.kind == new.device.kind and old.device.product != new.device.product and not chosen:
        comparison.replaced_devices.append((old.device, new.device))
    comparison.replanned |= losses.replanned(old, new, pairing)
    comparison.missing_from_repeats += [
        (new.device, case) for case in losses.missing_from_repeats(old, new, pairing.matched)
    ]
    comparison.conditions += _differing(new.device.label, _facts(old), _facts(new))
    for before, after in pairing.matched:
        if after.ok and not before.ok:
            comparison.became_ok.append((new.device, after.case))
        elif before.ok and len(after.ok) < len(after.by_run):
            # A combination that a search did not get to says nothing of the kernel.
            failures = [
                c for c in after.by_run.values() if not c.ok and not (c.pending and after.status_only)
            ]
            if failures and (len(before.ok) == len(before.by_run) or not after.ok):
                comparison.stopped_being_ok.append((new.device, failures[0]))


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
