"""The health of each device of a fleet: its node's own verdict, and what only its like can show."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from ..checkup import Examination, Finding
from ..figures import significant
from ..model import Device, Result
from ..summary import grouped
from .likeness import Figure, compare
from .outcome import Outcome

CARDS = ("gpu", "accelerator")
MISSING = "missing"
FAILING_SHORTFALL = 0.25  # of a card, as in `clsweep check`
_EXCUSES = ("power_limit", "busy", "occupied", "build_failed")  # a setting or other work, and no fault
_COPIES = ("upload", "download")
_BUSY_FIX = "Other programs were busy on the node: check it again when it is idle."
_SLOW_FIX = {
    "speed": "Look for other programs on it, a lower power limit or clock, and poor cooling.",
    "link": "Look at its slot and riser, and at which CPU socket it is attached to.",
}


@dataclass(slots=True)
class Standing:
    """A row of the table: a device, a card that is missing, or the node itself."""

    outcome: Outcome
    verdict: str  # pass, warn, fail, missing, or the node's trouble
    device: Device | None = None
    findings: list[Finding] = field(default_factory=list)
    lacking: str = ""  # the product of a missing card
    why: str = ""  # for a verdict that no finding explains

    @property
    def node(self) -> str:
        return self.outcome.job.node

    @property
    def is_flagged(self) -> bool:
        return self.verdict not in ("pass", "warn")


def standings(outcomes: Sequence[Outcome], threshold: float) -> list[Standing]:
    figures = compare([outcome.result for outcome in outcomes if outcome.result])
    missing = _missing_cards({o.job.node: o.result for o in outcomes if o.result and not o.trouble})
    rows = []
    for outcome in outcomes:
        examined = _examined(outcome.result) if outcome.result else []
        for device, found in examined:
            slow = list(_slower_than_like(device, found, figures.get(device, []), threshold))
            verdicts = {found.verdict, *(finding.verdict for finding in slow)}
            short_of_failing = outcome.trouble or ("warn" if "warn" in verdicts else "pass")
            verdict = "fail" if "fail" in verdicts else short_of_failing
            rows.append(Standing(outcome, verdict, device, found.findings + slow, why=outcome.why))
        rows += _beyond_devices(outcome)
        for product, has, usual in missing.get(outcome.job.node, []):
            why = (
                f"It has {has} x {product}, where nodes like it have {usual}. A card may be dead, or have "
                "lost its driver. If the node was built so, check it in a fleet of its own."
            )
            rows += [Standing(outcome, MISSING, lacking=product, why=why)] * (usual - has)
    return rows


def _beyond_devices(outcome: Outcome) -> Iterator[Standing]:
    check = outcome.result.check if outcome.result else None
    if outcome.trouble and not (check and check.devices):
        yield Standing(outcome, outcome.trouble, why=outcome.why)
    if check and check.verdict == "fail" and all(found.verdict != "fail" for found in check.devices):
        yield Standing(outcome, "fail", why=" ".join(check.problems) or "the check gives no reason")
    elif check and check.problems and check.devices:
        yield Standing(outcome, "fail" if check.verdict == "fail" else "warn", why=" ".join(check.problems))


def _examined(result: Result) -> list[tuple[Device, Examination]]:
    by_id = {device.id: device for device in result.devices}
    return [(by_id[found.device], found) for found in result.check.devices] if result.check else []


def _slower_than_like(
    device: Device, found: Examination, figures: Sequence[Figure], threshold: float
) -> Iterator[Finding]:
    """A CPU drifts, and copies depend on the host, so these can only warn. So can a card with an excuse."""
    excused = any(finding.test == "speed" and finding.cause in _EXCUSES for finding in found.findings)
    slow = (figure for figure in figures if figure.is_slow(threshold))
    for test, own in grouped(slow, lambda f: "link" if f.case.role in _COPIES else "speed").items():
        busy = any(f.case.disturbed for f in own)
        can_fail = device.kind in CARDS and test == "speed" and not (busy or excused)
        fails = can_fail and any(f.is_slow(FAILING_SHORTFALL) for f in own)
        listed = ", ".join(
            f"{f.name} {significant(f.rate, 3)} against {significant(f.rate / f.share, 3)} ({f.share:.0%})"
            for f in own
            if f.share
        )
        fix = _BUSY_FIX if busy else _SLOW_FIX[test]
        message = f"It is slower than the median of its like in this fleet: {listed}. {fix}"
        yield Finding(test, "fail" if fails else "warn", message)


def _missing_cards(results: Mapping[str, Result]) -> dict[str, list[tuple[str, int, int]]]:
    """By node: each product that it is short of, how many it has, and how many are usual.

    A node's like have every product of card that it has, and the same CPU if that was checked too.
    """
    builds: dict[str, dict[tuple[str, ...], list[str]]] = defaultdict(lambda: defaultdict(list))
    for node, result in results.items():
        cpu = next((device.product for device in result.devices if device.is_host), "")
        cards = sorted(device.product for device, _ in _examined(result) if device.kind in CARDS)
        builds[cpu][tuple(cards)].append(node)
    missing: dict[str, list[tuple[str, int, int]]] = {}
    for nodes_with in builds.values():
        for own, nodes in nodes_with.items():
            like = (other for other in nodes_with if set(own) <= set(other))
            has, usual = Counter(own), Counter(max(like, key=lambda b: (len(nodes_with[b]), len(b))))
            if has < usual:
                missing |= dict.fromkeys(nodes, [(name, has[name], usual[name]) for name in usual - has])
    return missing
