"""Groups a run's comparisons by the work that was compared. Every verdict is the program's."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from itertools import permutations, product

from ..model import DEVICE_KINDS, Case, Comparison, Device, Extent, Result, RowKey, params_text
from ..table.speed_ups import ROLES_WITHOUT

Side = tuple[Device, bool]  # a device, and whether its copies count


@dataclass(eq=False)
class Contest:
    """One workload in one type, on every device and at every size at which it was compared."""

    workload: str
    type: str
    params: str
    case: Case  # any, without copies
    baseline: Device
    devices: list[Device] = field(default_factory=list)  # GPUs first
    apart: list[Device] = field(default_factory=list)  # ran this work too, at no size that another did
    reach: dict[Device, int] = field(default_factory=dict)  # the most elements that it ran, compared or not
    # By side, rival and size. Of several thread counts or ways to copy, the side's best.
    found: dict[tuple[Side, Device], dict[Extent, Comparison]] = field(default_factory=dict)
    _duels: dict[tuple[Side, Device], list[Comparison]] = field(default_factory=dict, init=False)

    @property
    def title(self) -> str:
        return f"{self.workload} {self.type} {self.params}".rstrip()

    @property
    def sides(self) -> list[Side]:
        copying = {device for (device, copies), _ in self.found if copies}
        return [(d, False) for d in self.devices] + [(d, True) for d in self.devices if d in copying]

    @property
    def has_copies(self) -> bool:
        return any(copies for (_, copies), _ in self.found)

    @cached_property
    def size_count(self) -> int:
        return len({size for by_size in self.found.values() for size in by_size})

    @property
    def is_probe(self) -> bool:
        """It measures the hardware, and is no work that a program would give to a device."""
        return self.case.group in ("hierarchy", "transfer")

    def between(self, side: Side, rival: Device) -> list[Comparison]:
        """How many times as fast as the rival the side is, from the smallest size to the largest."""
        if (side, rival) not in self._duels:
            found = list(self.found.get((side, rival), {}).values())
            if not found and not side[1]:
                found = [one.inverse() for one in self.found.get(((rival, False), side[0]), {}).values()]
            self._duels[side, rival] = sorted(found, key=lambda one: math.prod(one.case.size))
        return self._duels[side, rival]

    @cached_property
    def cases(self) -> dict[Side, dict[Extent, Case]]:
        """Each side's best case at each size, from the smallest."""
        best: dict[Side, dict[Extent, Case]] = {side: {} for side in self.sides}
        for (side, rival), by_size in self.found.items():
            for size, one in by_size.items():
                for own, case in ((best[side], one.case), (best[rival, False], one.against)):
                    if case.wall_seconds and own.setdefault(size, case) is not case:
                        own[size] = min(own[size], case, key=lambda c: c.wall_seconds / c.work)
        return {side: {size: own[size] for size in sorted(own, key=math.prod)} for side, own in best.items()}

    def leaders(self) -> tuple[Device, ...]:
        """Those that are each faster than all the rest, and none of which is faster than another; or none.

        Two devices are judged at the largest size that they share. If the loser there went on to larger sizes
        alone, the question stays open. Nothing is known of a device that stands `apart`.
        """
        largest = max(math.prod(size) for by_size in self.found.values() for size in by_size)
        last = {
            (device, rival): duel[-1]
            for device, rival in permutations(self.devices, 2)
            if (duel := self.between((device, False), rival))
        }
        beaten = {rival for (_, rival), one in last.items() if one.verdict == "faster"}
        unbeaten = tuple(device for device in self.devices if device not in beaten)
        is_clear = all(pair in last for pair in permutations(unbeaten, 2)) and all(
            (one := last.get((device, rival)))
            and one.verdict == "faster"
            and one.case.elements >= min(largest, self.reach[rival])
            for device, rival in product(unbeaten, beaten)
        )
        return unbeaten if beaten and is_clear else ()


def contests_of(result: Result, baseline: Device) -> list[Contest]:
    """The most telling first: work before probes, then those with copies, then those with the most sizes."""
    devices = {device.id: device for device in result.devices}
    contests: dict[RowKey, Contest] = {}
    for one in result.comparisons:
        if one.case.role in ROLES_WITHOUT:
            continue
        key = _problem(one.against)
        if key not in contests:
            workload, _, type_name, params = key
            contests[key] = Contest(workload, type_name, params_text(params), one.against, baseline)
        side = devices[one.case.device], bool(one.case.twin)
        by_size = contests[key].found.setdefault((side, devices[one.against.device]), {})
        if one.case.size not in by_size or one.ratio > by_size[one.case.size].ratio:
            by_size[one.case.size] = one
    for case in result.cases if contests else ():
        if case.ok and (contest := contests.get(_problem(case))):
            device = devices[case.device]
            contest.reach[device] = max(contest.reach.get(device, 0), case.elements)
    for contest in contests.values():
        present = {device for (own, _), rival in contest.found for device in (own, rival)}
        contest.devices = [device for device in in_order(result.devices) if device in present]
        contest.apart = [d for d in in_order(result.devices) if d in contest.reach and d not in present]
        contest.reach = dict.fromkeys(present, 0) | contest.reach  # a device may have run only the twin
    return sorted(
        contests.values(),
        key=lambda one: (one.is_probe, not one.has_copies, bool(one.params), -one.size_count),
    )


def in_order(devices: list[Device]) -> list[Device]:
    ranks = {kind: rank for rank, kind in enumerate(DEVICE_KINDS)}
    return sorted(devices, key=lambda device: ranks.get(device.kind, len(ranks)))


def crossover(duel: list[Comparison], verdict: str) -> Comparison | None:
    """The comparison from which every larger size has this verdict, if a smaller size has another."""
    others = [place for place, one in enumerate(duel) if one.verdict != verdict]
    return duel[others[-1] + 1] if others and others[-1] + 1 < len(duel) else None


def _problem(case: Case) -> RowKey:
    """A host's thread count is a way to do the work, not other work."""
    params = tuple(param for param in case.row_params if param[0] != "threads")
    return case.workload, case.is_users, case.type, params
