"""What a comparison opens and closes with."""

from collections import Counter

from ..model import Case, Device
from ..text import counted
from .comparison import Comparison
from .losses import VanishedDevice


def opening(comparison: Comparison) -> list[str]:
    """What was lost, and what took another's place. Nothing if both sides measured the same."""
    found = list(map(about_device, comparison.vanished_devices))
    for cases, what in (
        (comparison.lost_on_other_devices, "vanished"),
        (comparison.missing_from_repeats, "vanished from some of the new runs"),
    ):
        if cases:
            found.append(f"{counted(len(cases), 'case')} {what}{_where(cases)}.")
    if stopped := comparison.stopped_being_ok:
        causes = Counter("cut by the budget or an interrupt" if c.pending else c.status for _, c in stopped)
        listed = ", ".join(f"{count} {cause}" for cause, count in causes.items())
        found.append(f"{counted(len(stopped), 'case')} stopped being ok ({listed}){_where(stopped)}.")
    for old, new in comparison.replaced_devices:
        found.append(f"{new.title} has taken the place of {old.title}, and is compared with it.")
    return found


def about_device(gone: VanishedDevice) -> str:
    name = gone.device.label
    if not gone.wholly:
        return f"{name} vanished from {gone.missing_from} of the {gone.new_runs} new runs."
    if gone.stand_in:
        return f"{name} vanished. Its cases are set against {gone.stand_in.label}, a device of another kind."
    return f"{name} vanished, and its {counted(gone.case_count, 'case')} with it."


def closing(comparison: Comparison) -> list[str]:
    said = []
    if comparison.replanned:
        count = counted(len(comparison.replanned), "old case")
        said.append(f"{count} had no counterpart, since clsweep chose other or fewer sizes or local sizes.")
    if slower := [d.label for d in comparison.devices if d.overall.verdict(comparison.threshold) == "slower"]:
        said.append(f"The typical case is slower on {', '.join(slower)}.")
    return [*said, _conclusion(comparison)]


def _conclusion(comparison: Comparison) -> str:
    """It says "No slowdown" only if nothing was lost."""
    said = [_about_times(comparison)]
    if comparison.vanished_devices:
        names = (
            gone.device.label + ("" if gone.wholly else " (in some runs)")
            for gone in comparison.vanished_devices
        )
        said.append(f"{', '.join(names)} vanished.")
    for cases, what in (
        (comparison.lost_on_other_devices, "vanished"),
        (comparison.missing_from_repeats, "vanished from some runs"),
        (comparison.stopped_being_ok, "stopped being ok"),
    ):
        if cases:
            said.append(f"{counted(len(cases), 'case')} {what}.")
    return " ".join(said)


def _about_times(comparison: Comparison) -> str:
    total = sum(len(device.cases) for device in comparison.devices)
    if not total:
        return "No times could be compared."
    verdict = "Slowdown" if comparison.slowdown else "Incomplete" if comparison.lost else "No slowdown"
    cases = counted(total, "case") + (" compared" if comparison.lost or comparison.replanned else "")
    counts = f"{comparison.count('slower')} slower and {comparison.count('faster')} faster"
    unclear = f", and {comparison.count('unclear')} unclear" if comparison.count("unclear") else ""
    return f"{verdict}: of {cases}, {counts} by more than {100 * comparison.threshold:g}%{unclear}."


def _where(cases: list[tuple[Device, Case]]) -> str:
    counts = Counter(device.label for device, _ in cases)
    if len(counts) == 1:
        return f" on {cases[0][0].label}"
    return ": " + ", ".join(f"{count} on {label}" for label, count in counts.items())
