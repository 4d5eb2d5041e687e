"""The page's heading, and the sentences with which it opens."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from ..figures import ratio_text, short_extent
from ..model import Comparison, Device, Result
from ..summary import grouped
from ..table.speed_ups import ratios_to_tell
from ..text import counted
from .contests import Contest, in_order
from .plots import Comparing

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
    used = in_order([device for device in result.devices if device.cases or _is_examined(result, device)])
    cpus = [d for d in used if d.is_host] + [d for d in used if d.kind == "cpu-opencl"]
    cards = Counter(device.chosen_name or device.product for device in used if device not in cpus)
    names = [name if count == 1 else f"{count} × {name}" for name, count in cards.items()]
    return _listed(list(filter(None, names + [cpu.chosen_name or cpu.product for cpu in cpus[:1]])))


def opening(run: Comparing) -> list[str]:
    """Short paragraphs: who is fastest at what, then from which size and with copies."""
    result, contests = run.result, run.contests
    if not contests:
        return [_why_none(result, run.baseline)]
    work = [contest for contest in contests if not contest.is_probe] or contests
    told = [one for one in work if one.has_copies or one.size_count > 1][:_MOST_TOLD] or work[:1]
    stories = [text for contest in told if (text := story(result, contest))]
    needs_copies = any(not device.is_host for contest in work for device in contest.devices)
    subject = _subject(work[0])
    if subject and not subject.is_host and not any(contest.has_copies for contest in contests):
        stories.append(f"No comparison here counts the time to copy data to {subject.short_label} and back.")
    winners = " ".join(_winners([contest for contest in work if not contest.apart], work))
    first = [f"At the largest sizes compared, {'leaving out copies, ' * needs_copies}{winners}"] * bool(
        winners
    )
    return [" ".join(first + _undecided(work)), *stories]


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


def _is_examined(result: Result, device: Device) -> bool:
    return bool(result.check and result.check.of(device.id))


def _subject(contest: Contest) -> Device | None:
    """The fastest GPU if there is one. Against a GPU, the CPU's own code says more than OpenCL on the CPU."""
    duels = {device: contest.between((device, False), contest.baseline) for device in contest.devices}
    rivals = in_order(sorted(filter(duels.get, duels), key=lambda device: -duels[device][-1].ratio))
    if not contest.baseline.is_host:
        rivals.sort(key=lambda device: device.kind == "cpu-opencl")
    return next(iter(rivals), None)


def _why_none(result: Result, baseline: Device | None) -> str:
    measured = [device for device in result.devices if any(case.ok for case in device.cases)]
    if not measured:
        return "No case was measured, so nothing is compared."
    if len(measured) == 1:
        return f"Only {measured[0].short_label} has results, so no devices are compared."
    if result.no_advice:
        return f"No devices are compared: {result.no_advice}."
    if not baseline:
        return "The baseline is no device of this run, so its devices are not compared."
    if result.comparisons:
        return "The devices share only probes that get no speed-up; their figures are below."
    return "The file holds no comparison of two devices at the same work and size."


def _undecided(contests: list[Contest]) -> list[str]:
    """Version 1.0 gave a GPU larger arrays than the CPU, so the fastest device may be in no comparison."""
    return [
        f"No fastest is named for {_names(own, contests)}: "
        f"{_listed([device.short_label for device in apart])} ran no size that another device ran."
        for apart, own in grouped(contests, lambda contest: tuple(contest.apart)).items()
        if apart
    ]


def _winners(contests: list[Contest], every: list[Contest]) -> list[str]:
    led: dict[tuple[Device, ...], list[Contest]] = {}
    for contest in contests:
        led.setdefault(contest.leaders(), []).append(contest)
    found: list[str] = []
    for leaders, own in sorted(led.items(), key=lambda item: (not item[0], -len(item[1]))):
        work, names = _names(own, every), [device.short_label for device in leaders]
        if not leaders:
            found.append(f"{'No' if found else 'no'} device is clearly the fastest at {work}.")
        elif len(leaders) == 1:
            found.append(f"{names[0]} is the fastest at {work}: {_lead(leaders, own)}.")
        else:
            who = _listed(names if len(names) <= 3 else [names[0], f"{len(names) - 1} other devices"])
            found.append(f"{who} are ahead at {work}, with no clear winner: {_lead(leaders, own)}.")
    return found


def _lead(leaders: tuple[Device, ...], contests: list[Contest]) -> str:
    """Over the baseline or, if that is a leader or ran none of the work, over the runner-up."""
    baseline = contests[0].baseline
    shared = [] if baseline in leaders else [contest for contest in contests if baseline in contest.devices]
    leads = []
    for contest in shared or contests:
        rivals = [baseline] if shared else [device for device in contest.devices if device not in leaders]
        for leader in leaders:
            duels = ((contest.between((leader, False), d)[-1], d.short_label) for d in rivals)
            leads.append(min(duels, key=lambda duel: duel[0].ratio))
    span = _ratios([one for one, _ in leads])
    names = {name for _, name in leads}
    rival = names.pop() if len(names) == 1 else "the next fastest"
    return f"{span} as fast as {rival}" + ", where that ran" * (0 < len(shared) < len(contests))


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
    ratio = f"{_ratios(last[-1:])} as fast" + f" at {_size(last[-1])}" * (len(last) > 1)
    where = "at every size compared, " * (len(last) == len(duel) > 2) + _span(last)
    text = f"{verdict} {joint} {rival.short_label} {where} elements ({ratio})."
    if len(earlier) > _MOST_STRETCHES:
        return f"{text} At smaller sizes the verdict changes several times."
    clauses = [f"{_VERDICTS[stretch[0].verdict][0]} {_span(stretch)}" for stretch in earlier]
    return f"{text} It is {', and '.join(clauses)}." if clauses else text


def _ratios(comparisons: list[Comparison]) -> str:
    ratios = [ratio for one in comparisons for ratio in ratios_to_tell(one)]
    return " to ".join(dict.fromkeys(map(ratio_text, (min(ratios), max(ratios)))))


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
