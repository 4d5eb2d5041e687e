"""The executors take turns, and who is faster follows from their paired blocks.

.ci/run runs those marked `sanitized` once more, on the program built with AddressSanitizer.
"""

import itertools
import os
import signal
import subprocess
from pathlib import Path

import pytest
from harness import OUT, TWO_DEVICES, fault, select, strict_json, wait_until

EXECUTORS = "cpu,openmp,serial"
FREE_SAMPLING = ("--min-time", "0.001")


def comparisons(run):
    return {
        (one["workload"], one["device"], one["against"]): one for one in run.result["advice"]["comparisons"]
    }


def stretches(items):
    return [item for item, _ in itertools.groupby(items)]


def busy_warnings(run):
    return [warning for warning in run.result["run"]["warnings"] if "machine was busy" in warning]


@pytest.mark.sanitized
def test_one_worker_for_each_device_takes_turns_in_rotating_order_throughout_the_run(clsweep):
    options = [*select("multiply,index"), "--repetitions", "8", "--min-time", "1x"]
    run = clsweep.run(*options, env=TWO_DEVICES, faults=[fault("watch")])
    assert run.statuses() == {"ok"}, run
    assert len({strike.pid for strike in run.strikes}) == 2

    rounds = [
        (kernel, stretches(strike.pid for strike in strikes))
        for kernel, strikes in itertools.groupby(run.strikes, lambda strike: strike.kernel)
    ]
    assert len(rounds) >= 14, "the two workloads' rounds are interleaved"
    assert len({pids[0] for kernel, pids in rounds if kernel == "index" and len(pids) == 2}) == 2
    for workload in ("multiply", "index"):
        first, second = run.where(workload=workload)
        assert first["blocks"]["rounds"] == second["blocks"]["rounds"]
        assert comparisons(run)[workload, "cl0.0", "cl0.1"]["paired"]


def test_the_others_are_suspended_even_if_their_threads_would_spin(clsweep):
    options = [*select("multiply,index", devices=EXECUTORS), "--repetitions", "40", "--min-time", "1x"]
    faults = [fault("hang", kernel="index")]
    running = clsweep.start_run(*options, env={"OMP_WAIT_POLICY": "active"}, faults=faults)
    wait_until(running.strikes, "the driver to hang")
    others = set(clsweep.processes()) - {running.process.pid, running.strikes()[0].pid}
    assert len(others) == 2

    def states():
        tasks = (task for pid in others for task in Path(f"/proc/{pid}/task").iterdir())
        return {(task / "stat").read_text().rpartition(")")[2].split()[0] for task in tasks}

    wait_until(lambda: states() == {"T"}, "the other workers to stop")
    running.process.kill()
    running.finish()


@pytest.mark.sanitized
def test_summary_advice_and_table_agree_on_a_known_loser(clsweep):
    options = select("multiply,multiply_end_to_end", devices=EXECUTORS, local=None)
    run = clsweep.run(*options, "--params", "mode=pinned", faults=[fault("delay", value=30)])
    found = comparisons(run)
    assert set(found) == {
        *itertools.product(["multiply", "multiply_end_to_end"], ["cl0.0"], ["openmp", "serial"]),
        ("multiply", "openmp", "serial"),
    }
    for workload in ("multiply", "multiply_end_to_end"):
        loser = found[workload, "cl0.0", "serial"]
        assert loser["verdict"] == "slower" and loser["paired"], loser
        assert loser["low"] < loser["ratio"] < loser["high"] < 1
        assert loser["against_case"].startswith("multiply/i32/plain/serial")

    assert strict_json(clsweep("advise", OUT, "--json").stdout) == run.result["advice"]
    fastest, *others = run.result["advice"]["headline"]
    copied = next(line for line in others if "copied" in line)
    assert "CPU OpenCL is the fastest" not in fastest and "CPU OpenCL is slower than" in copied
    assert fastest in run.stdout and copied in run.stdout and "never" not in run.stdout
    table = clsweep("table", OUT, "--format", "markdown").stdout
    (row,) = (line for line in table.splitlines() if line.startswith("| multiply_end"))
    assert "slower" in row and "faster" not in row


@pytest.mark.sanitized
@pytest.mark.parametrize(("kind", "status"), [("crash", "crashed"), ("error", "error")])
def test_a_worker_lost_among_the_rounds_costs_one_case_and_no_block_of_the_others(
    clsweep, tmp_path, kind, status
):
    options = [*select("multiply,index", devices="cpu,serial", local="16,64"), "--repetitions", "12"]
    loss = fault(
        kind, value=-5 * (kind == "error"), kernel="index", local=64, after=8, once=str(tmp_path / "lost")
    )
    run = clsweep.run(*options, "--min-time", "1x", faults=[fault("delay", value=4), loss])
    (lost,) = run.where(status=status)
    assert (lost["workload"], lost["local"]) == ("index", [64])
    assert len({strike.pid for strike in run.strikes}) == 2
    assert [len(case["seconds"]["samples"]) for case in run.where(status="ok")] == [12] * 5
    assert len({tuple(case["blocks"]["rounds"]) for case in run.where(workload="multiply")}) == 1
    assert all(one["paired"] for one in comparisons(run).values())


def test_the_timeout_counts_only_a_cases_own_time(clsweep):
    # Each case sleeps for about a second in all, and lives while the other five do the same.
    options = [*select(sizes="1K..32K", devices="cpu,serial"), "--repetitions", "12", "--min-time", "1x"]
    assert clsweep.run(*options).status == 0
    assert clsweep.run(*options, "--timeout", "4", faults=[fault("delay", value=50)]).statuses() == {"ok"}


@pytest.mark.alone
def test_a_sample_is_cut_short_when_its_launches_become_far_slower(clsweep):
    options = [*select(), "--repetitions", "2", "--min-time", "0.02"]
    run = clsweep.run(*options, faults=[fault("delay", value=20, after=400)])
    assert run.statuses() == {"ok"} and 0 < len(run.strikes) < run.cases[0]["launches_per_sample"]


def rounds_in_journal(folder):
    journal = folder / f"{OUT}.journal"
    return journal.read_text().count('\n{"round"') if journal.exists() else 0


@pytest.mark.sanitized
def test_ctrl_c_gives_a_result_to_the_cases_that_have_blocks_enough(clsweep, tmp_path):
    running = clsweep.start_run(*select(devices="openmp,serial"), "--min-time", "0.02", "--case-time", "1000")
    wait_until(lambda: rounds_in_journal(tmp_path) >= 3, "three rounds")
    running.process.send_signal(signal.SIGINT)
    run = running.finish()
    assert run.status == 130 and not run.result["run"]["complete"]
    assert all(case["note_codes"] == ["cut_short"] for case in run.where(status="ok"))
    assert "stopped before all samples" in run.stdout


@pytest.mark.sanitized
def test_a_stopped_run_resumes_from_its_blocks_and_stays_paired(clsweep, tmp_path):
    options = [
        *select(devices="cpu,serial", variants="tuned", local=None),
        "--repetitions",
        "40",
        "--min-time",
        "1x",
    ]
    running = clsweep.start_run(*options, faults=[fault("delay", value=40)])
    wait_until(lambda: rounds_in_journal(tmp_path) >= 2, "two rounds")
    running.process.terminate()
    cut = running.finish()
    assert cut.statuses() == {"skipped"} and {case["reason_code"] for case in cut.cases} == {"interrupted"}

    run = clsweep.run(*options, "--resume", faults=[fault("watch", at="build")])
    assert run.statuses() == {"ok"} and "unfinished" not in run.result
    assert len(run.strikes) == 1, "the form was not searched for again"
    assert [len(case["seconds"]["samples"]) for case in run.cases] == [40, 40]
    assert comparisons(run)["multiply", "cl0.0", "serial"]["paired"]
    kept = cut.result["unfinished"][run.cases[0]["name"]]["blocks"]
    assert all(block["round"] in run.cases[0]["blocks"]["rounds"] for block in kept if not block["disturbed"])


def test_many_cores_build_the_programs_side_by_side_and_leave_failures_to_the_cases(clsweep):
    options = select("multiply,index,fill,copy,scale", variants="tuned", local=None)
    run = clsweep.run(
        *options, env={"OMP_NUM_THREADS": "4"}, faults=[fault("fail_build", at="build", text="no")]
    )
    assert {case["reason_code"] for case in run.cases} == {"build_failed"}
    builds = [len(list(each)) for _, each in itertools.groupby(sorted(strike.pid for strike in run.strikes))]
    assert sorted(builds) == [5, 5, 5, 15]


@pytest.mark.alone
def test_other_programs_that_start_halfway_are_noticed_and_their_blocks_left_out(clsweep, tmp_path):
    running = clsweep.start_run(*select(devices="cpu,serial"), "--min-time", "0.01", "--case-time", "0.6")
    wait_until(lambda: rounds_in_journal(tmp_path) >= 20, "twenty rounds")
    loops = [subprocess.Popen(["sh", "-c", "while :; do :; done"]) for _ in os.sched_getaffinity(0)]
    try:
        run = running.finish()
    finally:
        for loop in loops:
            loop.kill()
            loop.wait()
    assert len(busy_warnings(run)) == 1 and run.result["run"]["busy"]["cores"] > 0.4
    for case in run.cases:
        assert not case["disturbed"] and len(case["blocks"]["rounds"]) < 40


@pytest.mark.alone
def test_clsweeps_own_compilers_and_threads_are_not_other_programs(clsweep, tmp_path):
    def quiet_run(attempt):
        cold = {"POCL_CACHE_DIR": str(tmp_path / f"cache{attempt}")}
        return not busy_warnings(
            clsweep.run(*select(devices=EXECUTORS, sizes="4M"), *FREE_SAMPLING, env=cold)
        )

    # A shared machine is now and then busy in earnest.
    assert any(map(quiet_run, range(3)))
