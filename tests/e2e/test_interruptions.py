"""Runs that are stopped, killed or cut short keep what they finished, and can be resumed."""

import os
import re
import signal
import time

import pytest
from harness import OUT, TWO_DEVICES, fault, select, wait_until
from killing import kill_and_resume, uninterrupted

JOURNAL = OUT + ".journal"
TWO_WORKLOADS = select("multiply,index")


def stuck_in_second_case(clsweep, *options):
    """Start a run, and return when one case is finished and the driver hangs in the other."""
    first = clsweep.run(*TWO_WORKLOADS, "--out", "order.json", faults=[fault("watch")]).strikes[0].kernel
    (second,) = {"multiply", "index"} - {first}
    running = clsweep.start_run(*TWO_WORKLOADS, *options, faults=[fault("hang", kernel=second)])
    wait_until(running.strikes, "the driver to hang")
    time.sleep(0.2)  # The supervisor may still be reading the first case's result.
    return running, first, second


def assert_resumes_with_only(clsweep, kernel):
    run = clsweep.run(*TWO_WORKLOADS, "--resume", faults=[fault("watch")])
    assert run.status == 0 and run.statuses() == {"ok"} and run.result["run"]["complete"], run
    assert {strike.kernel for strike in run.strikes} == {kernel}
    assert not (clsweep.folder / JOURNAL).exists()
    return run


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM], ids=lambda number: number.name)
def test_a_signal_stops_even_a_hung_run_and_keeps_what_is_finished(clsweep, number):
    running, finished, cut = stuck_in_second_case(clsweep)
    running.process.send_signal(number)
    run = running.finish()
    assert run.status == 128 + number and not run.result["run"]["complete"]
    assert run.statuses(workload=finished) == {"ok"} and run.statuses(workload=cut) == {"skipped"}
    clsweep.expect_no_processes()
    assert assert_resumes_with_only(clsweep, cut).where(workload=finished) == run.where(workload=finished)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM], ids=lambda number: number.name)
def test_a_signal_to_the_whole_group_is_not_taken_for_a_crash(clsweep, number):
    running = clsweep.start_run(*select(), "--min-time", "5", faults=[fault("watch", after=20, limit=1)])
    wait_until(running.strikes, "sampling to begin")
    os.killpg(running.process.pid, number)
    run = running.finish()
    assert run.status == 128 + number and run.statuses() == {"skipped"}, run


def test_ctrl_c_stops_a_hung_discovery(clsweep):
    running = clsweep.start_run(*select(), faults=[fault("hang", at="platforms")])
    wait_until(running.strikes, "the driver to hang")
    running.process.send_signal(signal.SIGINT)
    assert running.finish().status == 130


def test_a_killed_run_takes_its_hung_worker_along_and_loses_no_finished_case(clsweep):
    running, _, cut = stuck_in_second_case(clsweep)
    assert running.strikes()[0].pid in set(clsweep.processes()) - {running.process.pid}
    running.process.kill()
    running.finish()
    clsweep.expect_no_processes()
    assert_resumes_with_only(clsweep, cut)


@pytest.mark.alone
def test_a_killed_run_loses_only_the_round_in_flight(clsweep):
    options = [*select(local="16,64"), "--repetitions", "20", "--min-time", "0.001"]
    # Each launch outlasts --min-time, so a sample is one launch.
    slow = fault("delay", value=3)
    launches = len(clsweep.run(*options, "--out", "whole.json", faults=[slow]).strikes)
    running = clsweep.start_run(*options, faults=[slow, fault("hang", after=launches - 14)])
    wait_until(lambda: any(strike.fault == "hang" for strike in running.strikes()), "the driver to hang")
    time.sleep(0.2)
    running.process.kill()
    running.finish()
    run = clsweep.run(*options, "--resume", faults=[slow])
    assert [len(case["seconds"]["samples"]) for case in run.cases] == [20, 20]
    assert len(run.strikes) <= launches - 16, "the samples of finished rounds were taken again"


@pytest.mark.parametrize("tail", [b'{"half a rec', b"\0" * 512], ids=["torn", "zeros"])
def test_a_journal_damaged_by_a_loss_of_power_still_resumes(clsweep, tmp_path, tail):
    running, _, cut = stuck_in_second_case(clsweep)
    running.process.kill()
    running.finish()
    with (tmp_path / JOURNAL).open("ab") as journal:
        journal.write(tail)
    assert_resumes_with_only(clsweep, cut)


@pytest.mark.slow
def test_killed_at_random_moments_and_resumed(clsweep):
    whole = uninterrupted(clsweep)
    for seed in range(3):
        kill_and_resume(clsweep, whole, seed)


@pytest.mark.parametrize(
    ("options", "change", "named"),
    [
        (select("multiply,index", sizes="8192"), {}, "sizes"),
        ([*TWO_WORKLOADS, "--seed", "99"], {}, "seed"),
        (TWO_WORKLOADS, {"faults": [fault("name", text="Another Chip")]}, "Another Chip"),
        (TWO_WORKLOADS, {"env": TWO_DEVICES}, "basic|cl0.1"),
    ],
    ids=["sizes", "seed", "other-device", "one-more-device"],
)
def test_resuming_something_else_is_refused(clsweep, tmp_path, options, change, named):
    running, _, cut = stuck_in_second_case(clsweep)
    running.process.terminate()
    running.finish()
    before = (tmp_path / OUT).read_bytes()
    run = clsweep.run(*options, "--resume", **change)
    assert run.status == 2 and re.search(named, run.stderr), run
    assert (tmp_path / OUT).read_bytes() == before
    assert_resumes_with_only(clsweep, cut)


def test_resuming_a_finished_run_with_other_options_is_refused(clsweep):
    first = clsweep.run(*select())
    run = clsweep.run(*select(sizes="8192"), "--resume")
    assert run.status == 2 and run.cases == first.cases, run


def test_an_out_in_use_is_refused_before_measuring(clsweep, tmp_path):
    running, finished, _ = stuck_in_second_case(clsweep)
    (tmp_path / "alias").symlink_to(".")
    for again in (["--out", OUT], ["--resume"], ["--out", f"alias/{OUT}"]):
        second = clsweep.run(*TWO_WORKLOADS, *again, faults=[fault("watch", kernel="*")])
        assert second.status == 2 and OUT in second.stderr and not second.strikes, second
    running.process.terminate()
    assert running.finish().statuses(workload=finished) == {"ok"}


@pytest.mark.alone
def test_the_budget_is_kept_and_resume_takes_up_the_rest(clsweep):
    options = [*select(devices="serial", sizes="1K..512K"), "--repetitions", "3", "--min-time", "0.06"]
    cut = clsweep.run(*options, "--budget", "1.2")
    assert cut.status == 0 and not cut.result["run"]["complete"], cut
    assert all("budget" in case["reason"] for case in cut.where(status="skipped"))
    run = clsweep.run(*options, "--resume")
    assert run.statuses() == {"ok"} and run.result["run"]["complete"]
    assert all(case in run.cases for case in cut.where(status="ok"))


@pytest.mark.parametrize("call", ["launch", "platforms"])
def test_the_budget_is_kept_when_a_driver_hangs(clsweep, call):
    run = clsweep.run(*select(devices="all"), "--budget", "1.5", faults=[fault("hang", at=call)])
    # Otherwise the hang would end at its own limit, of 60 s or 30 s.
    assert "timeout" not in run.statuses() and "budget" in {case["reason_code"] for case in run.cases}, run
    assert not any("30 s" in problem for problem in run.result["run"]["problems"])


def test_a_dry_run_prints_the_plan_and_touches_nothing(clsweep, tmp_path):
    faults = [fault("watch", at=call, kernel="*") for call in ("launch", "build", "allocate")]
    run = clsweep.run(*select(sizes="64M", local="16,64"), "--dry-run", faults=faults)
    assert run.status == 0 and not run.strikes and not list(tmp_path.iterdir())
    assert "multiply" in run.stdout and "2 cases" in run.stdout
    assert re.search(r"\d ?(s|min|seconds?|minutes?)\b", run.stdout), "the estimated time"
    assert "768 MiB" in run.stdout, "three arrays of 256 MiB"
