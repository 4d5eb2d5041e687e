"""The README's opening answer: how many times as fast as its machine's CPU the collection's best GPU is."""

from collections.abc import Sequence

from . import summary
from .figures import ratio_text, short_extent
from .layout import escape
from .layout.render import render
from .layout.tables import Cell, Table
from .model import VERDICTS, Comparison, Device, Result
from .report.contests import Contest, contests_of, crossover
from .table.speed_ups import ratios_to_tell
from .text import counted

_HEADERS = ("workload", "limited by", "size", "data already on the GPU", "copied there and back each time")


def markdown(runs: Sequence[Result]) -> str:
    """Empty if no run compares a sound GPU with OpenMP."""
    found = [
        (run, gpu, contests)
        for run in runs
        for gpu in run.devices
        if gpu.kind == "gpu" and not gpu.failed_check and (contests := _telling_contests(run, gpu))
    ]
    if not found:
        return ""
    run, gpu, contests = max(found, key=lambda entry: summary.peaks(entry[1]).gb_per_s or 0)
    cores = run.facts.get("cores")
    cpu = counted(cores, "CPU core") if isinstance(cores, int) else "CPU"
    blocks = [
        escape.markdown_line(
            f"How many times as fast is {gpu.product} as the {cpu} of its machine, with OpenMP?"
        ),
        render([Table("", _HEADERS, [_row(contest, gpu) for contest in contests])], "markdown").rstrip(),
        escape.markdown_line(" ".join(text for one in contests for text in _sentences(run, one, gpu))),
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _telling_contests(run: Result, gpu: Device) -> list[Contest]:
    """Those that were also run with their copies, and the f32 peak. Memory comes before arithmetic."""
    openmp = run.host("openmp")
    contests = [
        contest
        for contest in (contests_of(run, openmp) if openmp else [])
        if not contest.params
        and _duel(contest, gpu)
        and (_duel(contest, gpu, copies=True) or (contest.case.role, contest.type) == ("arithmetic", "f32"))
    ]
    return sorted(contests, key=lambda contest: (contest.case.is_arithmetic, contest.has_copies))


def _duel(contest: Contest, gpu: Device, copies: bool = False) -> list[Comparison]:
    return contest.between((gpu, copies), contest.baseline)


def _row(contest: Contest, gpu: Device) -> list[Cell | str]:
    resident, copied = _duel(contest, gpu), _duel(contest, gpu, copies=True)
    size = resident[-1].case.size
    return [
        contest.title,
        "arithmetic" if contest.case.is_arithmetic else "memory",
        short_extent(size),
        _ratio_cell(resident[-1]),
        next((_ratio_cell(one) for one in copied if one.case.size == size), ""),
    ]


def _ratio_cell(one: Comparison) -> Cell:
    verdict = "" if one.verdict == "faster" else f"({VERDICTS[one.verdict]})"
    return Cell(" to ".join(map(ratio_text, ratios_to_tell(one))), one.ratio, after=verdict)


def _sentences(run: Result, contest: Contest, gpu: Device) -> list[str]:
    """What one row cannot show: from which size the GPU wins, and what makes up for the copies."""
    found = []
    if first := crossover(_duel(contest, gpu), "faster"):
        size = short_extent(first.case.size)
        found.append(f"For {contest.workload}, the GPU is clearly faster only from {size} elements on.")
    copied = _duel(contest, gpu, copies=True)
    launches = run.launches_to_repay.get((gpu.id, contest.baseline.id, contest.workload, contest.type), 0)
    if launches > 1 and copied and copied[-1].verdict == "slower":
        found.append(
            f"The copies cancel the GPU's lead in {contest.workload} at {short_extent(copied[-1].case.size)} "
            f"elements, unless it uses the same data {launches} times or more."
        )
    return found
