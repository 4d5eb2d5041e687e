"""The folder that a fleet fills: for each node a result, a log, and a record of its job."""

import dataclasses
import json
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ..cli import UserError
from ..files import write_atomic
from ..strict_json import read_json
from .options import without

LOG_TAIL_BYTES = 4096

# States of our own, beside Slurm's.
UNAVAILABLE = "UNAVAILABLE"
REFUSED = "REFUSED"
NOT_STARTED = "NOT_STARTED"
FORGOTTEN = "FORGOTTEN"


@dataclass(slots=True)
class Job:
    node: str
    run_options: list[str]
    rerun: str  # the command that measures this node again
    id: str = ""
    state: str = NOT_STARTED
    reason: str = ""


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path.absolute()
        if "\\" in str(self.path):
            raise UserError(f"{self.path}: Slurm drops backslashes from a log's path; choose another folder")

    def result(self, node: str) -> Path:
        return self.path / f"{node}.json"

    def log(self, node: str) -> Path:
        return self.path / f"{node}.log"

    def save(self, job: Job) -> None:
        # Not *.json, so that `clsweep table` and `compare` can be given the folder.
        write_atomic(self.path / f"{job.node}.job", json.dumps(dataclasses.asdict(job), indent=2) + "\n")

    def jobs(self) -> list[Job]:
        return [_read_job(path) for path in sorted(self.path.glob("*.job"))]

    def prepare(self, jobs: Sequence[Job]) -> None:
        """Makes room for these jobs, so that no earlier result can pass for theirs."""
        nodes = {job.node for job in jobs}
        try:
            self.path.mkdir(exist_ok=True)
            for earlier in self.jobs():
                if earlier.node not in nodes and _measurement(earlier) != _measurement(jobs[0]):
                    raise UserError(
                        f"{self.path}: {earlier.node} was run with other options "
                        f"({' '.join(earlier.run_options) or 'none'}); give the same, or another --out"
                    )
            for job in jobs:
                self.save(job)
                self.log(job.node).unlink(missing_ok=True)
                if "--resume" not in job.run_options and self.result(job.node).exists():
                    self.result(job.node).replace(self.path / f"{job.node}.json.previous")
        except OSError as error:
            raise UserError(
                f"{self.path}: cannot write there: {error.strerror}; choose another --out"
            ) from None

    def last_words(self, node: str) -> str:
        try:
            with self.log(node).open("rb") as log:
                log.seek(max(0, log.seek(0, os.SEEK_END) - LOG_TAIL_BYTES))
                lines = log.read().decode(errors="replace").strip().splitlines()
        except OSError:
            return "it wrote no log; the folder must be one that the node can write to"
        return lines[-1] if lines else "its log is empty"


def _measurement(job: Job) -> list[str]:
    """The options that decide what is measured. A rerun may be given more time."""
    return [word for word in without(job.run_options, ["--budget", "--timeout"]) if word != "--resume"]


def _read_job(path: Path) -> Job:
    record = read_json(path)
    names = {field.name for field in dataclasses.fields(Job)}
    if isinstance(record, dict) and names <= record.keys() and isinstance(record["run_options"], list):
        texts = [*record["run_options"], *(record[name] for name in names - {"run_options"})]
        if all(isinstance(text, str) for text in texts) and record["node"] == path.stem:
            return Job(**{name: record[name] for name in names})
    raise UserError(f"{path}: not the record of a fleet's job; remove it")
