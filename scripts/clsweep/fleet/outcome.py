"""Says how a node fared, from its job's state and the files that it left."""

from dataclasses import dataclass
from pathlib import Path

from ..checkup import Checkup
from ..cli import UserError
from ..model import FAILURES, Result
from ..reading.reader import load_result
from ..text import counted
from .folder import FORGOTTEN, NOT_STARTED, REFUSED, STUCK, UNAVAILABLE, Folder, Job
from .slurm import ENDED

# States that explain themselves, whatever the files say.
_TROUBLE = {
    "TIMEOUT": ("timed out", "the job reached its time limit; raise --time"),
    "DEADLINE": ("timed out", "the job reached its deadline"),
    "CANCELLED": ("cancelled", "the job was cancelled"),
    "PREEMPTED": ("cancelled", "another job preempted it"),
    "NODE_FAIL": ("failed", "the node failed during the job"),
    "BOOT_FAIL": ("failed", "the node did not boot"),
    "OUT_OF_MEMORY": ("failed", "the job ran out of memory"),
    UNAVAILABLE: ("unavailable", ""),
    REFUSED: ("refused", ""),
    NOT_STARTED: ("not started", ""),
}


@dataclass(slots=True)
class Outcome:
    job: Job
    result: Result | None  # a node in trouble may still have measured something
    trouble: str = ""
    why: str = ""


def judge(job: Job, folder: Folder) -> Outcome:
    result, unreadable = None, ""
    if folder.result(job.node).exists():
        try:
            result = _load(job, folder.result(job.node))
        except UserError as error:
            unreadable = str(error)

    if job.state in _TROUBLE:
        trouble, why = _TROUBLE[job.state]
        trouble = _failed(job) if trouble == "failed" else trouble
        return Outcome(job, result, trouble, why or job.reason or "the fleet stopped before submitting it")
    if job.state == STUCK and not (result and result.complete):
        return Outcome(job, result, "stuck", job.reason)
    if result is None:
        if job.state not in ENDED and job.state != FORGOTTEN:
            return Outcome(job, None, "unfinished", f"job {job.id} was last seen {job.state.lower()}")
        return Outcome(job, None, _failed(job), unreadable or f"no result: {folder.last_words(job.node)}")
    if result.check:
        return _judge_check(job, result, result.check, folder)
    if why := _fault_in(result):
        return Outcome(job, result, "failed", why)
    if job.state in ENDED and job.state != "COMPLETED":
        return Outcome(job, result, "failed", "; ".join(result.warnings) or folder.last_words(job.node))
    if not result.complete:
        return Outcome(job, result, "unfinished", "the run was cut short; add --resume to finish it")
    return Outcome(job, result)


def _load(job: Job, path: Path) -> Result:
    result = load_result(path, with_curves=False)
    if job.is_check != bool(result.check):
        raise UserError(f"{path}: not written by `clsweep {job.command}`; rerun the node")
    return result


def _failed(job: Job) -> str:
    """In a table of checks, "failed" would pass for a verdict on the hardware."""
    return "no verdict" if job.is_check else "failed"


def _judge_check(job: Job, result: Result, check: Checkup, folder: Folder) -> Outcome:
    """A check that fails a device exits 1, which Slurm calls FAILED. That job has done its work."""
    if check.interrupted or not result.complete:
        return Outcome(job, result, "unfinished", "the check was interrupted; rerun the node")
    if not check.devices and check.verdict != "fail":
        return Outcome(job, result, "no verdict", "no device was checked")
    if job.state in ENDED and job.state != "COMPLETED" and check.verdict != "fail":
        return Outcome(
            job,
            result,
            "no verdict",
            f"the job failed, though the check did not: {folder.last_words(job.node)}",
        )
    return Outcome(job, result)


def _fault_in(result: Result) -> str:
    failed = [case for case in result.cases if case.status in FAILURES]
    if failed:
        first = failed[0]
        return f"{counted(len(failed), 'case')} failed; {first.name}: {first.status}: {first.reason}"
    if result.complete and not any(case.ok for case in result.cases):
        return "every case was skipped" + (f": {result.cases[0].reason}" if result.cases else "")
    return ""
