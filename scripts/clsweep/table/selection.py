"""What the user chose to see: workloads, types and devices, a metric, and the baseline of speed-ups."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from .. import naming
from ..cli import UserError
from ..model import DEVICE_KINDS, Case, Device, Result
from ..summary import grouped
from .cells import figure_in, unit_of

# As `clsweep run --types` reads them: OpenCL's names and NumPy's.
_TYPE_NAMES = {
    **{"half": "f16", "float": "f32", "double": "f64"},
    **{"char": "i8", "short": "i16", "int": "i32", "long": "i64"},
    **{f"{name}{bits}": f"f{bits}" for name in ("float", "fp") for bits in (16, 32, 64)},
    **{f"int{bits}": f"i{bits}" for bits in (8, 16, 32, 64)},
}


@dataclass(slots=True)
class Selection:
    baselines: dict[Result, Device]
    baseline_is_named: bool = False
    baseline_notes: list[str] = field(default_factory=list)  # where it is not the one that was expected
    metric: str = ""  # one of cells.METRICS, if the cells are not to hold each workload's own figure
    metric_notes: list[str] = field(default_factory=list)
    hidden: set[Device] = field(default_factory=set)
    is_partial: bool = False  # some cases were left out


def with_baseline(results: Sequence[Result], wanted: str = "") -> Selection:
    """Only devices of one run are compared, so each run has a baseline of its own."""
    devices = [device for result in results for device in result.devices if device.cases]
    found = naming.find_devices(devices, wanted, "--baseline") if wanted else []
    selection = Selection({}, baseline_is_named=bool(wanted))
    for result in results:
        measured = [device for device in result.devices if any(case.ok for case in device.cases)]
        own = [d for d in result.devices if d in found] if wanted else _usual_baseline(measured)
        if len(own) > 1:
            raise naming.ambiguous(own, wanted, "--baseline")
        if not own:
            selection.baseline_notes += [
                f'{result.name} has no device that matches "{wanted}", and so no speed-ups: '
                "they compare the devices of one run."
            ] * bool(wanted)
            continue
        selection.baselines[result] = own[0]
        if not wanted and own[0].kind != "openmp" and len(measured) > 1:
            selection.baseline_notes.append(
                f"{result.name} has no figures for OpenMP, so its baseline is {own[0].short_label}."
            )
    return selection


def narrow(
    selection: Selection,
    results: Sequence[Result],
    workloads: Sequence[str],
    types: Sequence[str],
    devices: Sequence[str],
) -> None:
    """Takes the other cases out of the results. Speed-ups against a device that is left out remain."""
    if not (workloads or types or devices):
        return
    cases = [case for result in results for case in result.cases]
    work = {(case.workload, case.group) for case in cases}
    names = _chosen("--workloads", workloads, {name for pair in work for name in pair})
    kinds = _chosen("--types", types, {case.type for case in cases}, _TYPE_NAMES)
    every = [device for result in results for device in result.devices]
    if devices:
        selection.hidden = set(every) - _chosen_devices(devices, [device for device in every if device.cases])
    _keep(
        selection,
        results,
        lambda case: case.type in kinds and (case.workload in names or case.group in names),
    )
    if not any(result.cases for result in results):
        given = {"--workloads": workloads, "--types": types, "--devices": devices}
        options = " and ".join(option for option, items in given.items() if items)
        raise UserError(f"no case matches {options} together; leave one of them out")


def narrow_examined(selection: Selection, results: Sequence[Result], devices: Sequence[str]) -> None:
    """A device that could run no case still has findings."""
    if devices:
        every = [device for result in results for device in result.devices]
        selection.hidden = set(every) - _chosen_devices(devices, every)
        _keep(selection, results, lambda _: True)


def choose_metric(selection: Selection, results: Sequence[Result], metric: str) -> None:
    """Leaves out the workloads that have no such figure."""
    selection.metric = metric
    measured = grouped((case for result in results for case in result.cases if case.ok), lambda c: c.workload)

    def has_figure(cases: list[Case]) -> bool:
        unit = unit_of(cases, metric)
        return any(figure_in(unit, case) or (case.zero_copy and unit == "GB/s") for case in cases)

    if lacking := [name for name, cases in measured.items() if not has_figure(cases)]:
        if len(lacking) == len(measured):
            raise UserError(
                f"--metric: none of these has {metric}: {', '.join(lacking)}; try --metric seconds"
            )
        selection.metric_notes.append(f"Left out, for they have no {metric}: {', '.join(lacking)}.")
        _keep(selection, results, lambda case: case.workload not in lacking)


def _usual_baseline(devices: Sequence[Device]) -> list[Device]:
    """OpenMP, or else the plainest way of running that there is."""
    preferred = ["openmp", *reversed(DEVICE_KINDS)]
    return [device for kind in preferred for device in devices if device.kind == kind][:1]


def _items(option: str, lists: Sequence[str]) -> list[str]:
    items = [item.strip() for text in lists for item in text.split(",") if item.strip()]
    if lists and not items:
        raise UserError(f"{option} is empty; name something, or leave it out")
    return items


def _chosen(
    option: str, lists: Sequence[str], known: set[str], other_names: dict[str, str] | None = None
) -> set[str]:
    chosen = set() if lists else known
    for item in _items(option, lists):
        word = (other_names or {}).get(item.casefold(), item.casefold())
        if not (found := {name for name in known if word in (name.casefold(), "all")}):
            raise UserError(f'{option}: no case matches "{item}"; choose from {", ".join(sorted(known))}')
        chosen |= found
    return chosen


def _chosen_devices(lists: Sequence[str], devices: Sequence[Device]) -> set[Device]:
    """As in a run, gpu,cpu means whichever of them is there. A name may hold commas."""
    chosen: set[Device] = set()
    for text in lists:
        parts = text.split(",")
        while parts:
            starts = (",".join(parts[:count]) for count in range(len(parts), 1, -1))
            item = next((name for name in starts if naming.matching(devices, name)), parts[0])
            del parts[: item.count(",") + 1]
            if item.strip().casefold() in naming.KINDS:
                chosen.update(naming.matching(devices, item))
            elif item.strip():
                chosen.update(naming.find_devices(devices, item.strip(), "--devices"))
    return chosen or set(naming.find_devices(devices, _items("--devices", lists)[0], "--devices"))


def _keep(selection: Selection, results: Sequence[Result], wanted: Callable[[Case], bool]) -> None:
    for result in results:
        for device in result.devices:
            device.cases = [] if device in selection.hidden else list(filter(wanted, device.cases))
        kept = {case for device in result.devices for case in device.cases}
        selection.is_partial |= len(kept) < len(result.cases)
        result.cases = [case for case in result.cases if case in kept]
        result.comparisons = [one for one in result.comparisons if wanted(one.case)]
        result.answers = [answer for answer in result.answers if answer.winner in kept]
