"""Ctrl-Z, SIGSTOP and a closed terminal cost a run neither a case nor a true sample."""

import os
import pty
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from harness import BINARY, LAYER, OUT, ROOT, Running, fault, select, wait_until

# Each launch takes a millisecond, so all but a few dozen are those of the samples.
SAMPLES = ("--repetitions", "2", "--min-time", "100x")
EVERY_LAUNCH = fault("delay", value=1)
IN_A_SAMPLE = {"after": 70}
SAXPY = (ROOT / "examples/saxpy.cl", "--size", "4096", "--local", "64", "--arg", "a=2", "--arg", "n=size")


def start_until(clsweep, name, *command, at=IN_A_SAMPLE, **keywords):
    """Returns in the middle of a slow call, with the worker that makes it."""
    marker = clsweep.folder / name
    faults = [EVERY_LAUNCH, fault("delay", value=500, once=str(marker), **at)]
    running = clsweep.start(*command, faults=faults, **keywords)
    wait_until(lambda: marker.exists() and running.strikes(), f"the slow call of {name}")
    return running, running.strikes()[-1].pid


def is_stopped(pid):
    return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] == "T"


def assert_taken_again(run):
    assert run.status == 0 and run.statuses() == {"ok"}, run
    assert len(run.cases[0]["seconds"]["samples"]) == 2
    assert len(run.strikes) > 300, "one sample more than those that count"


def without_sigcont():
    """A frozen container thaws without a signal."""
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGCONT])


@pytest.mark.slow
def test_a_pause_is_no_timeout_wherever_it_falls(clsweep):
    """All runs share one pause, which outlasts the least time that discovery gets."""
    for command in (["run", *select(), *SAMPLES], ["tune", *SAXPY, *SAMPLES, "--devices", "cpu"]):
        assert clsweep(*command, "--out", f"{command[0]}-cached.json").status == 0
    runs = {}

    def pause(name, *command, whom=("supervisor", "worker"), **keywords):
        out = [] if command[0] == "show" else [*SAMPLES, "--out", f"{name}.json"]
        runs[name], worker = start_until(clsweep, name, *command, "--timeout", "4", *out, **keywords)
        for who in whom:
            os.kill(worker if who == "worker" else runs[name].process.pid, signal.SIGSTOP)

    pause("show", "show", "index", "--size", "8", "--devices", "cpu", at={})
    pause("discovery", "run", *select(), at={"at": "platforms"})
    pause("build", "run", *select(), at={"at": "build"})
    pause("tune", "tune", *SAXPY, "--devices", "cpu")
    pause("all", "run", *select(), "--budget", "5")
    pause("frozen", "run", *select(), preexec_fn=without_sigcont)
    pause("supervisor", "run", *select(), whom=["supervisor"])
    pause("worker", "run", *select(), whom=["worker"])
    time.sleep(5.1)

    for running in runs.values():
        running.process.send_signal(signal.SIGCONT)  # As with the shell's fg, this reaches no worker.
    for name, running in runs.items():
        run = running.finish()
        assert run.status == 0, (name, run)
        if name not in ("show", "discovery", "build"):
            assert_taken_again(run)


def test_a_preparation_that_was_paused_is_made_again(clsweep):
    # The second launch is the one that finds how many fill a sample.
    options = ["run", *select(), "--repetitions", "1", "--min-time", "0.2", "--out", OUT]
    running, _ = start_until(clsweep, "warm-up", *options, at={"after": 1})
    running.process.send_signal(signal.SIGSTOP)
    wait_until(lambda: is_stopped(running.process.pid), "the supervisor to stop")
    running.process.send_signal(signal.SIGCONT)
    (case,) = running.finish().where(status="ok")
    assert case["launches_per_sample"] > 1


def test_what_other_programs_do_during_a_pause_is_no_disturbance(clsweep):
    running, _ = start_until(clsweep, "busy", "run", *select(), *SAMPLES, "--out", OUT)
    running.process.send_signal(signal.SIGSTOP)
    subprocess.run(["timeout", "1", "sh", "-c", "while :; do :; done"], check=False)
    running.process.send_signal(signal.SIGCONT)
    run = running.finish()
    # A shared machine may be busy in earnest, but only for as long as the run was not paused.
    assert run.result["run"]["busy"]["seconds"] < run.seconds - 1


def test_ctrl_z_stops_the_worker_too(clsweep, tmp_path):
    # The kernel drops SIGTSTP unless the job has a parent in another group of its session, as under a shell.
    shell = "import subprocess, sys; sys.exit(subprocess.call(sys.argv[1:], process_group=0))"
    log = tmp_path / "faults.log"
    env = {"OPENCL_LAYERS": str(LAYER), "CLSWEEP_FAULT_LOG": str(log)}
    env["CLSWEEP_FAULTS"] = (
        '[{"fault": "delay", "value": 1}, {"fault": "delay", "value": 500, "after": 70, "limit": 1}]'
    )
    command = [sys.executable, "-c", shell, BINARY, "run", *select(), *SAMPLES, "--out", OUT]
    running = Running(command, tmp_path, clsweep.env | env, tmp_path / OUT, log, {})
    wait_until(lambda: len(running.strikes()) > 71, "a sample")
    worker = running.strikes()[0].pid
    (supervisor,) = set(clsweep.processes()) - {running.process.pid, worker}
    for _ in range(2):
        os.killpg(supervisor, signal.SIGTSTP)
        wait_until(lambda: is_stopped(supervisor) and is_stopped(worker), "both to stop", seconds=5)
        os.killpg(supervisor, signal.SIGCONT)
        wait_until(lambda: not is_stopped(worker), "the worker to go on")
    assert_taken_again(running.finish())


def start_a_long_run(clsweep, **keywords):
    """Returns when its case has blocks enough for a result."""
    # A busy machine makes bare launches several times slower, and a block must end soon after a signal.
    sampling = ("--min-time", "0.02", "--case-time", "20")
    running = clsweep.start_run(*select(), *sampling, faults=[EVERY_LAUNCH], **keywords)
    journal = clsweep.folder / f"{OUT}.journal"
    wait_until(lambda: journal.exists() and journal.read_text().count('\n{"round"') >= 3, "three rounds")
    return running


@pytest.mark.sanitized
@pytest.mark.parametrize("number", [signal.SIGHUP, signal.SIGTERM], ids=lambda number: number.name)
def test_a_signal_to_every_process_of_a_closed_terminal_ends_the_run_in_good_order(clsweep, number):
    def undo_nohup():
        signal.signal(signal.SIGHUP, signal.SIG_DFL)

    window, terminal = pty.openpty()
    running = start_a_long_run(
        clsweep, stdout=terminal, stderr=terminal, env={"TERM": "xterm"}, preexec_fn=undo_nohup
    )
    os.close(terminal)
    os.close(window)
    for pid in sorted(clsweep.processes(), key=lambda pid: pid == running.process.pid):
        os.kill(pid, number)
    run = running.finish()
    assert run.status != 0 and not run.result["run"]["complete"]
    assert "cut_short" in run.where(status="ok")[0]["note_codes"]


def test_under_nohup_a_hangup_ends_nothing(clsweep):
    def nohup():
        signal.signal(signal.SIGHUP, signal.SIG_IGN)

    running, worker = start_until(
        clsweep, "nohup", "run", *select(), *SAMPLES, "--out", OUT, preexec_fn=nohup
    )
    os.kill(worker, signal.SIGHUP)
    running.process.send_signal(signal.SIGHUP)
    run = running.finish()
    assert run.status == 0 and run.statuses() == {"ok"}, run


@pytest.mark.alone
def test_a_warm_up_that_a_pause_makes_necessary_again_is_no_timeout(clsweep, tmp_path):
    sampling = ("--warm-up", "1.5", "--repetitions", "4", "--min-time", "0.1", "--timeout", "3")
    running = clsweep.start_run(*select(devices="serial"), *sampling)
    journal = tmp_path / f"{OUT}.journal"
    wait_until(lambda: journal.exists() and '{"round":{' in journal.read_text(), "the first block")
    running.process.send_signal(signal.SIGSTOP)
    wait_until(lambda: is_stopped(running.process.pid), "the run to stop")
    running.process.send_signal(signal.SIGCONT)
    assert running.finish().statuses() == {"ok"}
