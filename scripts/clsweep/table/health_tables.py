"""The verdicts of `clsweep check` as tables and sentences."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from ..checkup import HEALTH, Examination
from ..layout.tables import Cell, Table
from ..model import DEVICE_KINDS, Device, Result
from .cells import device_cell

TITLE = "Health check"

Examined = tuple[Device, Examination]

_MOST_NAMED = 6  # devices in a sentence
_OUTCOMES = {"fail": "Failed", "warn": "With warnings", "pass": "Passed"}


def examined(results: Sequence[Result], hidden: Collection[Device] = ()) -> list[Examined]:
    """The worst first, and GPUs before the CPU among those of a run."""
    kinds = {kind: rank for rank, kind in enumerate(DEVICE_KINDS)}
    found = [
        (device, own)
        for result in results
        for device in sorted(result.devices, key=lambda device: kinds.get(device.kind, 0))
        if result.check and device not in hidden and (own := result.check.of(device.id))
    ]
    return sorted(found, key=lambda pair: HEALTH.index(pair[1].verdict))


def overall(results: Sequence[Result]) -> str:
    """The worst verdict, or empty text if no file is a check's."""
    return min((r.check.verdict for r in results if r.check), key=HEALTH.index, default="")


def outcomes(results: Sequence[Result], hidden: Collection[Device] = ()) -> list[str]:
    """Sentences on which devices got which verdict, and on what was not checked."""
    found, every = [], examined(results, hidden)
    for verdict, words in _OUTCOMES.items():
        if labels := [device.label for device, own in every if own.verdict == verdict]:
            found.append(f"{words}: {_some(labels)}.")
    if cut := [result.name for result in results if result.check and result.check.interrupted]:
        found.append(f"Interrupted: {_some(cut)}." if len(results) > 1 else "The check was interrupted.")
    if unchecked := [result.name for result in results if not result.check]:
        found.append(f"No health check is in {_some(unchecked)}; clsweep check makes one.")
    return found


def problems(results: Sequence[Result]) -> list[str]:
    """What lowers a verdict and is no listed device's, such as a driver that crashed."""
    return [
        f"{result.name}: " * (len(results) > 1) + problem
        for result in results
        for problem in (result.check.problems if result.check else ())
    ]


def doubts(result: Result) -> list[str]:
    """What must be said wherever the run's figures go."""
    found = []
    for device, own in examined([result]):
        if own.verdict == "pass":
            continue
        what = "failed the health check" if own.verdict == "fail" else "has warnings in the health check"
        tests = ", ".join(own.tests_with(own.verdict))
        if not tests and (missing := own.tests_with("unknown")):
            what, tests = "was not fully checked", f"not tested: {', '.join(missing)}"
        found.append(f"{device.short_label} {what}{f' ({tests})' if tests else ''}.")
    return found


def failures(results: Sequence[Result], hidden: Collection[Device] = ()) -> str:
    labels = [device.label for device, _ in examined(results, hidden) if device.failed_check]
    return f"Failed the health check: {_some(labels)}." if labels else ""


def verdicts_table(results: Sequence[Result], hidden: Collection[Device] = ()) -> Table:
    """A row for each device, with each test's worst finding."""
    every = examined(results, hidden)
    tests = list(dict.fromkeys(finding.test for _, own in every for finding in own.findings))
    rows = [
        [_device(device), _verdict(own.verdict), *(_verdict(own.verdict_of(test)) for test in tests)]
        for device, own in every
    ]
    return Table(TITLE, ["device", "verdict", *tests], rows)


def findings_table(
    results: Sequence[Result], hidden: Collection[Device] = (), for_csv: bool = False
) -> Table:
    headers = ["device", "test", "verdict", "finding", *["cause", "device verdict"] * for_csv]
    rows: list[list[Cell | str]] = [
        [_device(device), one.test, _verdict(one.verdict), one.message, *[one.cause, own.verdict] * for_csv]
        for device, own in examined(results, hidden)
        for one in own.worst_first
    ]
    return Table(TITLE, headers, rows, conclusion(results, hidden), keys=4)


def conclusion(results: Sequence[Result], hidden: Collection[Device] = ()) -> list[str]:
    verdict = overall(results)
    scope = ", counting the devices that are left out" if hidden else ""
    first = [f"The verdict is {_verdict(verdict).text}{scope}."] if verdict else []
    return [" ".join(first + outcomes(results, hidden)), *problems(results)]


def _device(device: Device) -> Cell:
    return replace(device_cell(device), caveat="")  # its row says more


def _verdict(verdict: str) -> Cell:
    """Capitals make trouble stand out without colour."""
    return Cell(verdict.upper() if verdict in ("fail", "warn") else verdict, full=verdict)


def _some(names: list[str]) -> str:
    if len(names) > _MOST_NAMED + 1:
        return f"{', '.join(names[:_MOST_NAMED])} and {len(names) - _MOST_NAMED} more"
    return ", ".join(names)
