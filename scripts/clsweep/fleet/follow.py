"""Submits the jobs, follows them to their end, and cancels them on Ctrl-C."""

import signal
import time
from collections import Counter
from collections.abc import Callable, Sequence
from types import FrameType

from ..cli import UserError, warn
from .folder import FORGOTTEN, NOT_STARTED, REFUSED, Folder, Job
from .slurm import ENDED, JobState, Queue, SlurmError

# squeue(1) asks programs to spare the controller, so the pause grows with the wait.
SHORTEST_PAUSE, LONGEST_PAUSE = 1.0, 15.0
MOST_FAILED_QUERIES = 20
SECONDS_TO_STOP = 10.0


def say(message: str) -> None:
    warn("clsweep fleet", message)


class Follower:
    def __init__(self, queue: Queue, folder: Folder, jobs: Sequence[Job]) -> None:
        self.queue, self.folder, self.jobs = queue, folder, jobs
        self.interrupt = 0  # the signal that arrived
        self._progress = ""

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
        return [job for job in self.jobs if job.id and job.state not in {*ENDED, FORGOTTEN, NOT_STARTED}]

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
            raise UserError(f"Slurm refused every job: {self.jobs[0].reason}; check the fleet's options")

    def _follow(self, wait_seconds: float) -> None:
        started = time.monotonic()
        failures = 0
        while self._active() and not self.interrupt:
            waited = time.monotonic() - started
            try:
                self._update()
                if waited > wait_seconds:
                    self._give_up_pending(wait_seconds)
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
        progress = describe(self.jobs)
        if progress != self._progress:
            self._progress = progress
            say(progress)

    def _give_up_pending(self, wait_seconds: float) -> None:
        pending = {job.node: job.reason for job in self.jobs if job.state == "PENDING"}
        if not pending:
            return
        self.queue.cancel(only_pending=True)
        self._update()  # one of them may have started just in time
        for job in self.jobs:
            if job.node in pending and job.state in ("CANCELLED", FORGOTTEN):
                job.state = NOT_STARTED
                job.reason = f"still queued after {wait_seconds:g} s ({pending[job.node]}); raise --wait"
                self.folder.save(job)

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


def describe(jobs: Sequence[Job]) -> str:
    def word(job: Job) -> str:
        waiting_for = f" ({job.reason})" if job.state == "PENDING" and job.reason not in ("", "None") else ""
        return job.state.lower().replace("_", " ") + waiting_for

    return ", ".join(f"{count} {state}" for state, count in sorted(Counter(map(word, jobs)).items()))
