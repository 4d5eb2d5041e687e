"""Calls Slurm's commands and reads their answers."""

import os
import re
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass

from ..cli import UserError

# From JOB STATE CODES in squeue(1). In any other state a job may yet run.
ENDED = frozenset(
    ("BOOT_FAIL", "CANCELLED", "COMPLETED", "DEADLINE", "FAILED", "NODE_FAIL", "OUT_OF_MEMORY", "PREEMPTED")
    + ("REVOKED", "SPECIAL_EXIT", "TIMEOUT")
)
# A job in one of these has yet to start, or to start again.
QUEUED = frozenset(
    ("CONFIGURING", "EXPEDITING", "PENDING", "REQUEUED", "REQUEUE_FED", "REQUEUE_HOLD", "RESV_DEL_HOLD")
)
# From NODE STATE CODES in sinfo(1), where a final * means "not responding". A job would wait for ever.
_UNAVAILABLE = re.compile(r"(down|drain|fail|future|inval).*|.*\*")

# A user's own defaults would filter our queries, make sbatch block, turn each job into an array, send all
# nodes' errors to one file, undo --no-exclusive, or send the jobs to another place than was listed.
_MEDDLING_VARIABLES = re.compile(
    r"(SINFO|SQUEUE|SCANCEL|SCONTROL)_.*|SBATCH_(WAIT|ARRAY_INX|ERROR|EXCLUSIVE|PARTITION|CLUSTERS)"
)
_PATIENCE_SECONDS = 120


class SlurmError(UserError):
    """One of Slurm's commands failed."""


@dataclass(frozen=True, slots=True)
class Node:
    name: str
    partition: str
    obstacle: str  # why it takes no jobs, or empty


@dataclass(frozen=True, slots=True)
class JobState:
    state: str
    reason: str


def use_cluster(name: str) -> None:
    os.environ["SLURM_CLUSTERS"] = name  # the one setting that all of Slurm's commands read


def call(command: Sequence[str], stdin: str = "") -> str:
    try:
        done = subprocess.run(
            command,
            input=os.fsencode(stdin),
            capture_output=True,
            env={
                name: value for name, value in os.environ.items() if not _MEDDLING_VARIABLES.fullmatch(name)
            },
            timeout=_PATIENCE_SECONDS,
            # Out of Ctrl-C's reach: an sbatch cut off halfway could still create a job after we cancel.
            start_new_session=True,
        )
    except OSError as error:
        raise SlurmError(
            f"cannot run {command[0]}: {error.strerror}; use a machine that can submit Slurm jobs"
        ) from None
    except subprocess.TimeoutExpired:
        raise SlurmError(
            f"{command[0]} gave no answer in {_PATIENCE_SECONDS} s; try `scontrol ping`"
        ) from None
    if done.returncode != 0:
        message = "; ".join(done.stderr.decode(errors="replace").strip().splitlines())
        raise SlurmError(message or f"{command[0]} failed with status {done.returncode}")
    return done.stdout.decode(errors="replace")


def find_nodes(partition: str | None, hostlist: str | None) -> list[Node]:
    listing = call(["sinfo", "--all", "--noheader", "--Node", "--format=%N|%P|%T|%E"])
    wanted = None if hostlist is None else call(["scontrol", "show", "hostnames", "--", hostlist]).split()
    return choose_nodes(listing, partition, wanted)


def choose_nodes(listing: str, partition: str | None, wanted: Sequence[str] | None) -> list[Node]:
    """Picks from sinfo's lines of node, partition (the default one ends in *), state and reason.

    As for sbatch, `partition` may be a list, and a node's job then goes to those of them that hold it.
    """
    asked = partition.split(",") if partition else []
    partitions: set[str] = set()
    nodes: dict[str, Node] = {}
    for name, marked, state, reason in _records(listing, 4):
        own = marked.removesuffix("*")
        partitions.add(own)
        if own in asked or (not asked and marked.endswith("*")):
            words = state.replace("*", ", not responding") + ("" if reason == "none" else f": {reason}")
            holders = f"{nodes[name].partition},{own}" if name in nodes else own
            nodes[name] = Node(name, holders, words if _UNAVAILABLE.fullmatch(state) else "")
    where = f"partition {partition}" if partition else "the default partition"
    if partition and partition == os.environ.get("SBATCH_PARTITION"):
        where += " (from SBATCH_PARTITION)"
    if not nodes or not partitions.issuperset(asked):
        known = ", ".join(sorted(partitions)) or "none"
        raise UserError(
            f"Slurm has no nodes in {'a part of ' if nodes else ''}{where}; give --partition one of: {known}"
        )
    if wanted is None:
        return list(nodes.values())
    if not wanted:
        raise UserError("--nodes names no node; write names such as 'g[01-16],g20'")
    unknown = [name for name in wanted if name not in nodes]
    if unknown:
        raise UserError(
            f"--nodes: {where} has no node {', '.join(unknown[:5])}; give names that `sinfo --Node` lists"
        )
    return [nodes[name] for name in dict.fromkeys(wanted)]


class Queue:
    """The jobs of one fleet. They share a name of their own, so one call asks about or cancels them all."""

    def __init__(self) -> None:
        self.job_name = f"clsweep-{os.urandom(4).hex()}"

    def submit(self, options: Sequence[str], script: str) -> str:
        answer = call(["sbatch", *options, "--parsable", f"--job-name={self.job_name}"], script)
        # A site's submit filter may print a banner around the line "id" or "id;cluster".
        job_ids: list[str] = re.findall(r"^(\d+)(?:;.*)?$", answer, re.MULTILINE)
        if not job_ids:
            raise SlurmError(f"sbatch gave no job id: {answer}")
        return job_ids[-1]

    def states(self) -> dict[str, JobState]:
        """By job id. Slurm forgets a job MinJobAge seconds after its end."""
        command = ["squeue", "--all", "--noheader", "--states=all", "--format=%i|%T|%r", *self._ours()]
        return {job_id: JobState(state, reason) for job_id, state, reason in _records(call(command), 3)}

    def cancel(self) -> None:
        call(["scancel", *self._ours()])

    def cancel_if_pending(self, job_ids: list[str]) -> None:
        call(["scancel", *self._ours(), "--state=PENDING", *job_ids])

    def cancel_job(self, job_id: str) -> None:
        call(["scancel", job_id])

    def _ours(self) -> list[str]:
        return [f"--name={self.job_name}", f"--user={os.getuid()}"]


def _records(listing: str, width: int) -> list[list[str]]:
    """Only the last field is free text, which may itself hold the separator or a line break."""
    lines = (line.split("|", width - 1) for line in listing.splitlines())
    return [fields for fields in lines if len(fields) == width]
