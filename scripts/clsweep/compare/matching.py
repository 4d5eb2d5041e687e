"""Pairs the devices and the cases of two sets of runs."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field

from ..cli import UserError
from ..model import Case, Device, Extent, Result, RowKey, row_key
from ..summary import grouped, representative, same_rate_at_any_size

# What a summary's row shares; variant; the local size asked for; size.
CaseKey = tuple[RowKey, str, Extent | None, Extent]


@dataclass(slots=True, eq=False)
class Series:
    """One case, as each run of one side measured it."""

    by_run: dict[int, Case] = field(default_factory=dict)
    status_only: bool = False  # one combination of a search, which the other side need not have tried

    @property
    def ok(self) -> dict[int, Case]:
        return {run: case for run, case in self.by_run.items() if case.ok}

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


@dataclass(slots=True)
class Pairing:
    matched: list[tuple[Series, Series]]
    only_old: list[Series]
    only_new: list[Series]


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


def subjects(results: Sequence[Result], wanted: str | None, searched: bool = False) -> list[Subject]:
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
                subject.series.setdefault(key, Series(status_only=searched and case.is_users)).by_run[run] = (
                    case
                )
            for key, cases in grouped(
                (c for c in device.cases if searched and c.is_users), _search_key
            ).items():
                subject.series.setdefault(key, Series()).by_run[run] = representative(cases)
    return list(found.values()) if wanted is None else [_choose(list(found.values()), wanted)]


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
    return Pairing(
        matched, *([s for s in left.values() if not s.status_only] for left in (old_left, new_left))
    )


def _search_key(case: Case) -> CaseKey:
    cold = tuple(param for param in case.params if param[0] == "cold")
    return (*row_key(case)[:-1], cold), "winner", None, case.size


def _largest(series: dict[CaseKey, Series]) -> dict[Hashable, CaseKey]:
    ascending = sorted(series, key=lambda key: series[key].case.elements)
    return {key[:-1]: key for key in ascending if series[key].ok}


def _choose(candidates: list[Subject], wanted: str) -> Subject:
    word = wanted.strip().casefold()
    kind = "cpu-opencl" if word == "cpu" else word
    found = [s for s in candidates if word == s.device.id.casefold() or kind == s.device.kind]
    found = found or [s for s in candidates if word in f"{s.device.name} {s.device.title}".casefold()]
    if len(found) != 1:
        choices = ", ".join(f"{s.device.id} ({s.device.product})" for s in found or candidates)
        raise UserError(
            f'"{wanted}" matches {"several devices" if found else "no device"}; name one of {choices}'
        )
    return found[0]
