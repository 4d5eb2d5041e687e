"""The folder that a fleet fills: for each node a result, a log, and a record of its job."""

import dataclasses
import itertools
import json
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ..cli import UserError
from ..files import write_atomic
from ..model import Result
from ..reading.reader import load_result
from ..reading.strict_json import read_json
from .options import measurement

LOG_TAIL_BYTES = 4096

# States of our own, beside Slurm's.
UNAVAILABLE = "UNAVAILABLE"
REFUSED = "REFUSED"
NOT_STARTED = "NOT_STARTED"
FORGOTTEN = "FORGOTTEN"
STUCK = "STUCK"


@dataclass(slots=True)
class Job:
    node: str
    run_options: list[str]
    rerun: str  # the command that measures this node again
    id: str = ""
    state: str = NOT_STARTED
    reason: str = ""
    command: str = "run"  # or check

    @property
    def is_check(self) -> bool:
        return self.command == "check"


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path.absolute()
        self._undo: list[Callable[[], object]] = []
        if "\\" in self.path.as_posix():
            raise UserError(f"{self.path}: Slurm drops backslashes from a log's path; choose another folder")

    def result(self, node: str) -> Path:
        return self.path / f"{node}.json"

    def log(self, node: str) -> Path:
        return self.path / f"{node}.log"

    def record(self, node: str) -> Path:
        # Not *.json, so that `clsweep table` and `compare` can be given the folder.
        return self.path / f"{node}.job"

    def previous(self, node: str) -> Path:
        return self.path / f"{node}.json.previous"

    def save(self, job: Job) -> None:
        write_atomic(self.record(job.node), json.dumps(dataclasses.asdict(job), indent=2) + "\n")

    def jobs(self) -> list[Job]:
        return [_read_job(path) for path in sorted(self.path.glob("*.job"))]

    def prepare(self, jobs: Sequence[Job]) -> None:
        """Makes room for these jobs, so that no earlier result can pass for theirs."""
        nodes, wanted = {job.node for job in jobs}, measurement(jobs[0].run_options)
        try:
            self.path.mkdir(exist_ok=True)
            for earlier in self.jobs():
                if earlier.command != jobs[0].command:
                    fix = "add --health" if earlier.is_check else "leave out --health"
                    raise UserError(
                        f"{self.path}: holds a fleet of {earlier.command}s; {fix}, or give another --out"
                    )
                if earlier.node not in nodes and measurement(earlier.run_options) != wanted:
                    raise UserError(
                        f"{self.path}: {earlier.node} was run with other options "
                        f"({' '.join(earlier.run_options) or 'none'}); give the same, or another --out"
                    )
            for job in jobs:
                self._check_ours(job)
            for job in jobs:
                for path in (self.record(job.node), self.log(job.node)):
                    if path.exists():
                        self._undo.append(partial(write_atomic, path, path.read_bytes()))
                self.save(job)
                self.log(job.node).unlink(missing_ok=True)
                if "--resume" not in job.run_options and self.result(job.node).exists():
                    self._set_aside(job.node)
        except OSError as error:
            raise UserError(
                f"{self.path}: cannot write there: {error.strerror}; choose another --out"
            ) from None

    def restore(self) -> None:
        """Puts back what prepare took away, for when no job came of it."""
        while self._undo:
            self._undo.pop()()

    def superseded_by_less(self, node: str) -> bool:
        return _is_finished(self.previous(node)) and not _is_finished(self.result(node))

    def _check_ours(self, job: Job) -> None:
        """Without an earlier job's record, a file named like its log or result is somebody's own."""
        if self.record(job.node).exists():
            return
        log, result = self.log(job.node), self.result(job.node)
        for path in (log,) if "--resume" in job.run_options else (log, result):
            if path.exists() and path.stat().st_size and (path == log or not _result_at(path)):
                raise UserError(
                    f"{path}: no fleet wrote this file, and it would be replaced; choose another --out"
                )
        if (found := _result_at(result)) and bool(found.check) != job.is_check:
            raise UserError(f"{result}: not written by `clsweep {job.command}`; choose another --out")

    def _set_aside(self, node: str) -> None:
        """NODE.json.previous is the latest finished run, if there was one. The others get a number."""
        result, previous = self.result(node), self.previous(node)
        numbered = (Path(f"{previous}.{number}") for number in itertools.count(1))
        spare = next(path for path in numbered if not os.path.lexists(path))
        if _is_finished(previous) and not _is_finished(result):
            self._move(result, spare)
            return
        if os.path.lexists(previous):
            self._move(previous, spare)
        self._move(result, previous)

    def _move(self, source: Path, target: Path) -> None:
        source.rename(target)
        self._undo.append(partial(target.rename, source))

    def last_words(self, node: str) -> str:
        try:
            with self.log(node).open("rb") as log:
                log.seek(max(0, log.seek(0, os.SEEK_END) - LOG_TAIL_BYTES))
                lines = log.read().decode(errors="replace").strip().splitlines()
        except OSError:
            return "it wrote no log; the folder must be one that the node can write to"
        return lines[-1] if lines else "its log is empty"


def _result_at(path: Path) -> Result | None:
    try:
        return load_result(path, with_curves=False)
    except UserError:
        return None


def _is_finished(path: Path) -> bool:
    result = _result_at(path)
    if result is None or not result.complete:
        return False
    return result.check is not None or any(case.ok for case in result.cases)


def _read_job(path: Path) -> Job:
    record = read_json(path)
    names = {field.name for field in dataclasses.fields(Job)}
    if isinstance(record, dict):
        record.setdefault("command", "run")  # older records do not say
    if isinstance(record, dict) and names <= record.keys() and isinstance(record["run_options"], list):
        texts = [*record["run_options"], *(record[name] for name in names - {"run_options"})]
        if all(isinstance(text, str) for text in texts) and record["node"] == path.stem:
            return Job(**{name: record[name] for name in names})
    raise UserError(f"{path}: not the record of a fleet's job; remove it")
