"""Kills a run at a seeded moment and resumes it."""

import os
import random
import signal
import time

from harness import OUT, select

OPTIONS = [
    *select("multiply,index", devices="cpu,openmp,serial", sizes="4096,64K", local="16,64"),
    *("--repetitions", "5", "--min-time", "0.005"),
]


def uninterrupted(clsweep):
    """The run to compare with. The first one compiles, so only the second shows how long a run takes."""
    for _ in range(2):
        run = clsweep.run(*OPTIONS, "--out", "whole.json")
    assert run.statuses() == {"ok"}
    return run


def kill_and_resume(clsweep, whole, seed):
    """Kill the run, and sometimes its first resumption too, then finish it."""
    chance = random.Random(seed)
    (clsweep.folder / OUT).unlink(missing_ok=True)
    for resume in ([], ["--resume"])[: chance.randint(1, 2)]:
        moment = chance.uniform(0, whole.seconds)
        # The supervisor alone must take its workers along; all at once is a loss of power.
        kill = chance.choice([os.kill, os.killpg])
        while not killed_at(clsweep, [*OPTIONS, *resume], moment, kill):
            (clsweep.folder / OUT).unlink()
            moment /= 2

    run = clsweep.run(*OPTIONS, "--resume")
    assert run.status == 0 and run.result["run"]["complete"], run
    assert [case["name"] for case in run.cases] == [case["name"] for case in whole.cases]
    assert run.statuses() == {"ok"}, run
    assert {len(case["seconds"]["samples"]) for case in run.cases} == {5}
    assert sorted(path.name for path in clsweep.folder.iterdir()) == [OUT, "whole.json"]


def killed_at(clsweep, options, moment, kill):
    """False if the run was over by then."""
    running = clsweep.start_run(*options)
    time.sleep(moment)
    kill(running.process.pid, signal.SIGKILL)
    outcome = running.finish()  # This also holds any file at --out to the schema.
    clsweep.expect_no_processes()
    assert outcome.status in (0, -signal.SIGKILL), outcome
    return outcome.status != 0
