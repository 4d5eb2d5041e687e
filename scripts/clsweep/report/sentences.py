"""The page's heading, and the sentences with which it opens."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from ..figures import ratio_text, short_extent
from ..model import Comparison, Device, Result
from ..text import counted
from .contests import Contest, in_order

_MOST_NAMED = 8
_MOST_TOLD = 2  # workloads that get sentences of their own
_MOST_STRETCHES = 3  # of sizes with one verdict
_MOST_MACHINES = 2  # in the heading
_VERDICTS = {
    "faster": ("faster", "than"),
    "slower": ("slower", "than"),
    "tie": ("about as fast", "as"),
    "unknown": ("not clearly faster or slower", "than"),
}


def heading(results: Sequence[Result]) -> str:
    if len(results) == 1:
        return ": ".join(filter(None, (results[0].label, hardware(results[0])))) or results[0].name
    machines = list(dict.fromkeys(map(hardware, results)))
    runs = counted(len(results), "run")
    return f"{runs}: {'; '.join(machines)}" if len(machines) <= _MOST_MACHINES and all(machines) else runs


def hardware(result: Result) -> str:
    """Such as "2 × NVIDIA H200 and AMD EPYC". A host's name for the CPU is plainer than a driver's."""
    used = in_order([device for device in result.devices if device.cases])
    cpus = [d for d in used if d.is_host] + [d for d in used if d.kind == "cpu-opencl"]
    cards = Counter(device.chosen_name or device.product for device in used if device not in cpus)
    names = [name if count == 1 else f"{count} × {name}" for name, count in cards.items()]
    return _listed(list(filter(None, names + [cpu.chosen_name or cpu.product for cpu in cpus[:1]])))


def opening(result: Result, contests: list[Contest]) -> list[str]:
    """Short paragraphs: who is fastest at what, then from which size and with copies."""
    if not contests:
        return [_why_none(result)]
    work = [contest for contest in contests if not contest.is_probe] or contests
    told = [one for one in work if one.has_copies or one.size_count > 1][:_MOST_TOLD] or work[:1]
    stories = [text for contest in told if (text := story(result, contest))]
    subject = _subject(work[0])
    if subject and not subject.is_host and not any(contest.has_copies for contest in contests):
        stories.append(f"No comparison here counts the time to copy data to {subject.short_label} and back.")
    return [" ".join(_winners(work)), *stories]


def story(result: Result, contest: Contest) -> str:
    """How the first device fares against the baseline as the size grows, without its copies and with them."""
    device, baseline = _subject(contest), contest.baseline
    if not device:
        return ""
    plain = contest.between((device, False), baseline)
    text = f"For {contest.title}, {device.short_label} is {_course(plain, baseline)}"
    if min(contest.reach[device], contest.reach[baseline]) > plain[-1].case.elements:
        text += " Both ran larger sizes, but not the same ones, so those are not compared."
    if copied := contest.between((device, True), baseline):
        still = "still " * (plain[-1].verdict == copied[-1].verdict == "faster")
        text += f" Counting the copies to the device and back, it is {still}{_course(copied, baseline)}"
        launches = result.launches_to_repay.get((device.id, baseline.id, contest.workload, contest.type))
        if launches and launches > 1 and copied[-1].verdict == "slower" and not contest.params:
            text += f" At {_size(copied[-1])}, {launches} launches on the same data would repay the copies."
    elif copied := contest.between((baseline, True), device):
        text += f" Counting its copies, {baseline.short_label} is {_course(copied, device)}"
    return text


def _subject(contest: Contest) -> Device | None:
    """A GPU if there is one. Against a GPU, the CPU's own code says more than OpenCL on the CPU."""
    rivals = [device for device in contest.devices if contest.between((device, False), contest.baseline)]
    if not contest.baseline.is_host:
        rivals.sort(key=lambda device: device.kind == "cpu-opencl")
    return next(iter(rivals), None)


def _why_none(result: Result) -> str:
    measured = [device for device in result.devices if any(case.ok for case in device.cases)]
    if not measured:
        return "No case was measured, so nothing is compared."
    if len(measured) == 1:
        return f"Only {measured[0].short_label} has results, so no devices are compared."
    if result.no_advice:
        return f"No devices are compared: {result.no_advice}."
    if result.comparisons:
        return "The devices share only probes that get no speed-up; their figures are below."
    return "The file holds no comparison of two devices at the same work and size."


def _winners(contests: list[Contest]) -> list[str]:
    won: dict[Device | None, list[Contest]] = {}
    for contest in contests:
        won.setdefault(contest.winner(), []).append(contest)
    undecided = won.pop(None, [])
    found = [
        f"{device.short_label} is the fastest at {_names(own, contests)}{_lead(device, own)}."
        for device, own in sorted(won.items(), key=lambda item: -len(item[1]))
        if device
    ]
    return found + [f"No device is clearly the fastest at {_names(undecided, contests)}."] * bool(undecided)


def _lead(device: Device, contests: list[Contest]) -> str:
    """Over the baseline or, if that is the winner or ran none of the work, over the runner-up."""
    baseline = contests[0].baseline
    duels = [contest.between((device, False), baseline) for contest in contests]
    if ratios := [duel[-1].ratio for duel in duels if duel]:
        rival = baseline.short_label + ", where both ran" * (not all(duels))
    else:
        seconds = [
            min((contest.between((device, False), one)[-1].ratio, one.short_label) for one in rivals)
            for contest in contests
            if (rivals := [one for one in contest.devices if one is not device])
        ]
        ratios, names = [ratio for ratio, _ in seconds], {name for _, name in seconds}
        rival = names.pop() if len(names) == 1 else "the next fastest"
    return f": {' to '.join(dict.fromkeys(map(ratio_text, (min(ratios), max(ratios)))))} as fast as {rival}"


def _names(some: list[Contest], every: list[Contest]) -> str:
    """A workload's name alone stands for all of its types and parameters."""
    own, total = (Counter(contest.workload for contest in group) for group in (some, every))
    names = list(dict.fromkeys(c.workload if own[c.workload] == total[c.workload] else c.title for c in some))
    if len(names) > _MOST_NAMED + 1:
        names[_MOST_NAMED:] = [f"{len(names) - _MOST_NAMED} more"]
    return _listed(names)


def _course(duel: list[Comparison], rival: Device) -> str:
    """The verdict at the largest sizes with its ratio, and then those at smaller ones."""
    *earlier, last = (list(stretch) for _, stretch in groupby(duel, lambda one: one.verdict))
    verdict, joint = _VERDICTS[last[0].verdict]
    ratio = f"{ratio_text(last[-1].ratio)} as fast" + f" at {_size(last[-1])}" * (len(last) > 1)
    where = "at every size compared, " * (len(last) == len(duel) > 2) + _span(last)
    text = f"{verdict} {joint} {rival.short_label} {where} elements ({ratio})."
    if len(earlier) > _MOST_STRETCHES:
        return f"{text} At smaller sizes the verdict changes several times."
    clauses = [f"{_VERDICTS[stretch[0].verdict][0]} {_span(stretch)}" for stretch in earlier]
    return f"{text} It is {', and '.join(clauses)}." if clauses else text


def _span(stretch: list[Comparison]) -> str:
    first, last = _size(stretch[0]), _size(stretch[-1])
    return (
        f"at {first}"
        if len(stretch) == 1
        else f"at {first} and {last}"
        if len(stretch) == 2
        else f"from {first} to {last}"
    )


def _size(one: Comparison) -> str:
    return short_extent(one.case.size)


def _listed(names: list[str]) -> str:
    return " and ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))
