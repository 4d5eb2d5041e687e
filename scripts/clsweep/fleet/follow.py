"""Submits the jobs, follows them to their end, and cancels them on Ctrl-C."""

import signal
import time
from collections import Counter
from collections.abc import Callable, Sequence
from types import FrameType

from ..cli import UserError, warn
from .folder import FORGOTTEN, NOT_STARTED, REFUSED, STUCK, Folder, Job
from .slurm import ENDED, QUEUED, JobState, Queue, SlurmError

# squeue(1) asks programs to spare the controller, so the pause grows with the wait.
SHORTEST_PAUSE, LONGEST_PAUSE = 1.0, 15.0
MOST_FAILED_QUERIES = 20
SECONDS_TO_STOP = 10.0
# From JOB REASON CODES in squeue(1): the job only waits its turn.
_IN_LINE = ("", "None", "Priority", "Resources", "WaitingForScheduling")


def say(message: str) -> None:
    warn("clsweep fleet", message)


class Follower:
    def __init__(self, queue: Queue, folder: Folder, jobs: Sequence[Job]) -> None:
        self.queue, self.folder, self.jobs = queue, folder, jobs
        self.interrupt = 0  # the signal that arrived
        self._progress = ""
        self._idle_since: dict[str, float] = {}  # by job id, for those that are not running

    def run(self, submit: Callable[[Job], str], wait_seconds: float) -> None:
        previous = {number: signal.signal(number, self._note) for number in (signal.SIGINT, signal.SIGTERM)}
        try:
            self._submit_all(submit)
            self._follow(wait_seconds)
        finally:
            for number, handler in previous.items():
                signal.signal(number, handler)
        if self.interrupt:
            self._stop()

    def _note(self, number: int, _frame: FrameType | None) -> None:
        self.interrupt = number

    def _active(self) -> list[Job]:
        return [
            job for job in self.jobs if job.id and job.state not in {*ENDED, FORGOTTEN, NOT_STARTED, STUCK}
        ]

    def _submit_all(self, submit: Callable[[Job], str]) -> None:
        for job in self.jobs:
            if self.interrupt:
                return
            try:
                job.id, job.state = submit(job), "PENDING"
            except SlurmError as error:
                job.state, job.reason = REFUSED, str(error)
            self.folder.save(job)
        if all(job.state == REFUSED for job in self.jobs):
            self.folder.restore()
            raise UserError(f"Slurm refused every job: {self.jobs[0].reason}; check the fleet's options")

    def _follow(self, wait_seconds: float) -> None:
        started = time.monotonic()
        failures = 0
        while self._active() and not self.interrupt:
            waited = time.monotonic() - started
            try:
                self._update()
                if overdue := self._overdue(wait_seconds):
                    self._give_up(overdue, wait_seconds)
                failures = 0
            except SlurmError as error:
                failures += 1
                if failures == MOST_FAILED_QUERIES:
                    raise UserError(
                        f"{error}; the jobs go on: see them with --gather {self.folder.path}"
                    ) from None
                say(f"{error}; trying again")
            if self._active():
                self._pause(min(max(waited / 10, SHORTEST_PAUSE), LONGEST_PAUSE))

    def _pause(self, seconds: float) -> None:
        end = time.monotonic() + seconds
        while not self.interrupt and time.monotonic() < end:
            time.sleep(0.05)

    def _update(self) -> None:
        states = self.queue.states()
        for job in self._active():
            now = states.get(job.id, JobState(FORGOTTEN, ""))
            if (job.state, job.reason) != (now.state, now.reason):
                job.state, job.reason = now.state, now.reason
                self.folder.save(job)
                if job.state == "SPECIAL_EXIT":  # it has ended, yet stays in the queue until it is released
                    self.queue.cancel_job(job.id)
        progress = describe(self.jobs)
        if progress != self._progress:
            self._progress = progress
            say(progress)

    def _overdue(self, wait_seconds: float) -> list[Job]:
        """Any state but RUNNING can last for ever, and later versions of Slurm add more of them."""
        now = time.monotonic()
        idle = [job for job in self._active() if job.state != "RUNNING"]
        self._idle_since = {job.id: self._idle_since.get(job.id, now) for job in idle}
        return [job for job in idle if now - self._idle_since[job.id] >= wait_seconds]

    def _give_up(self, jobs: Sequence[Job], wait_seconds: float) -> None:
        before = [(job, JobState(job.state, job.reason)) for job in jobs]
        if pending := [job.id for job in jobs if job.state == "PENDING"]:
            self.queue.cancel_if_pending(pending)  # which spares one that starts just now
        for job in jobs:
            if job.state not in ("PENDING", "COMPLETING"):  # Slurm is ending the latter already
                self.queue.cancel_job(job.id)
        self._update()
        for job, last in before:
            started = last.state == "PENDING" and job.state not in ("PENDING", "CANCELLED", FORGOTTEN)
            ended = job.state in ENDED and job.state != "CANCELLED"
            if not (started or ended):
                job.state = NOT_STARTED if last.state in QUEUED else STUCK
                job.reason = _why_given_up(last, wait_seconds)
                self.folder.save(job)
                say(f"gave up job {job.id} on {job.node}: {job.reason}")

    def _stop(self) -> None:
        """Waits a little after cancelling, because each run then writes what it has finished."""
        say("cancelling the jobs")
        try:
            self.queue.cancel()
            end = time.monotonic() + SECONDS_TO_STOP
            self._update()
            while self._active() and time.monotonic() < end:
                time.sleep(SHORTEST_PAUSE)
                self._update()
        except SlurmError as error:
            say(f"{error}; jobs may be left: run `scancel --name={self.queue.job_name}`")


def _why_given_up(last: JobState, wait_seconds: float) -> str:
    state = "queued" if last.state == "PENDING" else last.state
    reason = "" if last.reason in ("", "None") else f" ({last.reason})"
    in_line = last.state == "PENDING" and last.reason in _IN_LINE
    fix = "raise --wait" if in_line else "`man squeue` says what that means"
    return f"still {state} after {wait_seconds:g} s{reason}; {fix}"


def describe(jobs: Sequence[Job]) -> str:
    def word(job: Job) -> str:
        if job.is_check and job.state in ("COMPLETED", "FAILED"):  # a check that finds a fault exits 1
            return "ended"
        waiting_for = f" ({job.reason})" if job.state == "PENDING" and job.reason not in ("", "None") else ""
        return job.state.lower().replace("_", " ") + waiting_for

    return ", ".join(f"{count} {state}" for state, count in sorted(Counter(map(word, jobs)).items()))
