"""Pairs the devices and the cases of two sets of runs."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field

from .. import naming
from ..cli import UserError
from ..model import Case, Device, Extent, Result, RowKey, row_key
from ..summary import grouped, representative, same_rate_at_any_size

# What a summary's row shares; variant; the local size asked for; size.
CaseKey = tuple[RowKey, str, Extent | None, Extent]


@dataclass(slots=True, eq=False)
class Series:
    """One case, as each run of one side measured it."""

    status_only: bool = False  # one combination of a search, which the other side need not have tried
    by_run: dict[int, Case] = field(default_factory=dict)
    ok: dict[int, Case] = field(default_factory=dict)

    def add(self, run: int, case: Case) -> None:
        self.by_run[run] = case
        if case.ok:
            self.ok[run] = case
        else:
            self.ok.pop(run, None)

    @property
    def case(self) -> Case:
        return next(iter((self.ok or self.by_run).values()))


@dataclass(slots=True, eq=False)
class Subject:
    """One device, over all the runs of one side."""

    device: Device
    runs: list[Result] = field(default_factory=list)
    instances: list[Device] = field(default_factory=list)  # as each of the runs saw it
    series: dict[CaseKey, Series] = field(default_factory=dict)

    def add(self, key: CaseKey, run: int, case: Case, status_only: bool = False) -> None:
        self.series.setdefault(key, Series(status_only)).add(run, case)


@dataclass(slots=True)
class Pairing:
    matched: list[tuple[Series, Series]]
    only_old: dict[CaseKey, Series]
    only_new: dict[CaseKey, Series]


def name_integer_types(results: Sequence[Result]) -> None:
    """Gives a user's kernel whose file says only "some integer" the type that the later files agree on."""
    cases = [case for result in results for case in result.cases if case.is_users]
    types: dict[str, set[str]] = defaultdict(set)
    for case in cases:
        if case.type.startswith(("i", "u")) and not case.any_integer:
            types[case.workload].add(case.type)
    for case in cases:
        if case.any_integer and len(types[case.workload]) == 1:
            (case.type,) = types[case.workload]


def subjects(results: Sequence[Result], searched: bool = False) -> list[Subject]:
    """If either side was `searched`, a user's kernel is timed by its winner, whichever macros that has."""
    found: dict[Hashable, Subject] = {}
    for run, result in enumerate(results):
        seen: Counter[Hashable] = Counter()
        for device in (device for device in result.devices if device.cases):
            identity = (device.kind, device.name, device.pci_address)
            seen[identity] += 1  # twins without a PCI address go by their order
            subject = found.setdefault((identity, seen[identity]), Subject(device))
            subject.runs.append(result)
            subject.instances.append(device)
            for case in device.cases:
                # A tuned case's local size is an outcome, not a parameter.
                local = None if case.variant == "tuned" else case.local
                key = ((*row_key(case)[:-1], case.params), case.variant, local, case.size)
                subject.add(key, run, case, status_only=searched and case.is_users)
            searches = grouped((case for case in device.cases if searched and case.is_users), _search_key)
            for key, cases in searches.items():
                subject.add(key, run, representative(cases))
    return list(found.values())


def pair_devices(old: list[Subject], new: list[Subject]) -> list[tuple[Subject | None, Subject | None]]:
    """Pairs the same device first, and then different devices where only one choice is left."""
    old_left, new_left = list(old), list(new)
    pairs: list[tuple[Subject | None, Subject | None]] = []

    def pair_by(key: Callable[[Device], Hashable], only_if_unique: bool) -> None:
        for subject in list(old_left):
            rivals = [other for other in old_left if key(other.device) == key(subject.device)]
            partners = [other for other in new_left if key(other.device) == key(subject.device)]
            if partners and (not only_if_unique or len(rivals) == len(partners) == 1):
                pairs.append((subject, partners[0]))
                old_left.remove(subject)
                new_left.remove(partners[0])

    pair_by(lambda device: (device.kind, device.name, device.pci_address), only_if_unique=False)
    pair_by(lambda device: (device.kind, device.product), only_if_unique=False)
    pair_by(lambda device: device.kind, only_if_unique=True)
    if not pairs:
        pair_by(lambda device: None, only_if_unique=True)
    return [*pairs, *((subject, None) for subject in old_left), *((None, subject) for subject in new_left)]


def pair_cases(old: Subject | None, new: Subject | None) -> Pairing:
    old_left, new_left = dict(old.series) if old else {}, dict(new.series) if new else {}
    matched = [(old_left.pop(key), new_left.pop(key)) for key in list(old_left) if key in new_left]
    # Each device has its own memory-sized array, so the largest of each are compared by their rates.
    old_largest, new_largest = _largest(old_left), _largest(new_left)
    for kind, old_key in old_largest.items():
        new_key = new_largest.get(kind)
        if new_key and same_rate_at_any_size(old_left[old_key].case, new_left[new_key].case):
            matched.append((old_left.pop(old_key), new_left.pop(new_key)))
    only_old, only_new = (
        {key: series for key, series in left.items() if not series.status_only}
        for left in (old_left, new_left)
    )
    return Pairing(matched, only_old, only_new)


def _search_key(case: Case) -> CaseKey:
    cold = tuple(param for param in case.params if param[0] == "cold")
    return (*row_key(case)[:-1], cold), "winner", None, case.size


def _largest(series: dict[CaseKey, Series]) -> dict[Hashable, CaseKey]:
    ascending = sorted(series, key=lambda key: series[key].case.elements)
    return {key[:-1]: key for key in ascending if series[key].ok}


def named(candidates: list[Subject], wanted: str) -> list[Subject]:
    devices = naming.matching([subject.device for subject in candidates], wanted)
    return [subject for subject in candidates if subject.device in devices]


def choose(candidates: list[Subject], wanted: str, side: str) -> Subject:
    found = named(candidates, wanted)
    if len(found) != 1:
        choices = ", ".join(f"{s.device.id} ({s.device.product})" for s in found or candidates)
        what = "several devices" if found else "no device"
        raise UserError(f'"{wanted}" matches {what} of the {side} run; name one of {choices}')
    return found[0]
