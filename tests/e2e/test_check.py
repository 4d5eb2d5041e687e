"""`clsweep check` on healthy devices, with bad options, and when it is stopped."""

import itertools
import json
import re
import resource
import signal
import time

import pytest
from checking import LEFT_OUT, assert_verdict, examined, finding, on_a_card, words
from harness import BASIC, OUT, TWO_DEVICES, fault, strict_json, wait_until


@pytest.mark.slow
def test_every_executor_of_the_cpu_is_tested_and_they_take_turns(clsweep):
    outcome = clsweep(*words("all", duration=1.5), "--json")
    check = strict_json(outcome.stdout)
    assert outcome.status == 0 and check == outcome.result["check"] and check["verdict"] != "fail", outcome
    assert outcome.result["run"]["complete"] and outcome.statuses(role="memory") == {"ok"}

    devices = [examined(outcome, device) for device in ("serial", "openmp", "cl0.0")]
    assert [one["memory"]["through"] for one in devices] == ["openmp", None, None]
    for one in devices:
        memory, soak = one["memory"], one["soak"]
        assert memory["patterns_done"] == 20 and memory["bytes"] / memory["buffers"] >= 2**28
        assert soak["seconds"] >= soak["planned_seconds"] == 0.5 and soak["mishap"] is None
        assert all(load["launches"] > 5 and load["sustained_gops"] > 0 for load in soak["loads"])
    for earlier, later in itertools.pairwise(one["soak"] for one in devices):
        assert earlier["start_seconds"] + earlier["seconds"] <= later["start_seconds"]

    assert clsweep("table", OUT).status == 0
    resumed = clsweep("run", "--resume", "--out", OUT)
    assert resumed.status == 2 and "from a check" in resumed.stderr and "check" in resumed.result


@pytest.mark.parametrize(
    ("typed", "named"),
    [
        ("--duration -1", "--duration"),
        ("--duration soon", "'soon'"),
        ("--memory 101", "'101'"),
        ("--memory nan", "'nan'"),
        ("--memory 8GB", "percentage"),
        ("--memory 0.5", "write 50% or 0.5%"),
        ("--against missing.json", "missing.json"),
        ("--devices abacus", "abacus"),
        ("--out missing/check.json", "missing"),
        ("--json --out -", "stdout"),
    ],
)
def test_bad_usage_is_refused_before_anything_runs(clsweep, tmp_path, typed, named):
    outcome = clsweep("check", *typed.split(), faults=[fault("watch", kernel="*")])
    assert outcome.status == 2 and named in outcome.stderr and len(outcome.stderr.splitlines()) == 1, outcome
    assert not outcome.strikes and not list(tmp_path.iterdir())


@pytest.mark.alone
def test_ctrl_c_stops_the_soak_and_keeps_what_was_found(clsweep):
    running = clsweep.start(*words(duration=24), faults=[fault("watch", kernel="probe_compare")])
    wait_until(lambda: len(running.strikes()) > 30, "the soak", seconds=60)
    running.process.send_signal(signal.SIGINT)
    since = time.monotonic()
    outcome = running.finish()
    assert time.monotonic() - since < 2 and outcome.status == 130
    assert not outcome.result["run"]["complete"] and outcome.result["check"]["verdict"] == "warn"
    assert "gave the right answer" in finding(outcome, "soak", "unknown", "interrupted")
    assert examined(outcome)["soak"]["points"] and finding(outcome, "memory", "pass", "as_expected")


@pytest.mark.slow
@pytest.mark.parametrize(("kernel", "cut"), [("multiply_add", "speed"), ("read_pattern", "memory")])
def test_an_earlier_interrupt_leaves_the_rest_unknown(clsweep, kernel, cut):
    running = clsweep.start(*words(), faults=[fault("watch", kernel=kernel), fault("hang", kernel=kernel)])
    wait_until(running.strikes, kernel, seconds=60)
    running.process.send_signal(signal.SIGTERM)
    outcome = running.finish(2)
    assert outcome.status == 143 and "--resume" not in json.dumps(outcome.cases)
    assert all(finding(outcome, test, "unknown", "interrupted") for test in (cut, "memory", "soak"))


@pytest.mark.slow
def test_what_was_left_out_is_unknown_and_the_device_at_best_warns(clsweep):
    outcome = clsweep(*words(**LEFT_OUT))
    assert_verdict(outcome, "warn")
    assert all(finding(outcome, test, "unknown", "switched_off") for test in ("memory", "soak"))


@pytest.mark.slow
def test_a_healthy_card_passes_every_test(clsweep):
    outcome = on_a_card(clsweep, sensors={"IDLE_WIDTH": 1})
    assert outcome.status == 0, outcome.stdout
    assert all(finding(outcome, test, "pass", "as_expected") for test in ("link", "memory", "sensors"))
    assert {point["reading"]["celsius"] for point in examined(outcome)["soak"]["points"]} - {None} == {61}


@pytest.mark.slow
def test_cards_soak_at_once_and_one_faulty_does_not_stop_the_other(clsweep):
    faults = [fault("discrete_gpu"), fault("memory", value=2**26)]
    faults.append(fault("crash", device=BASIC, kernel="probe_compare", after=20))
    outcome = clsweep(*words("gpu", duration=3, memory=80), env=TWO_DEVICES, faults=faults)
    assert_verdict(outcome, "fail")
    lost, sound = sorted(
        (one["soak"] for one in outcome.result["check"]["devices"]), key=lambda s: s["seconds"]
    )
    assert lost["mishap"]["cause"] == "crashed" and sound["mishap"] is None and sound["seconds"] >= 3
    assert lost["start_seconds"] == sound["start_seconds"] == 0


@pytest.mark.slow
def test_a_pause_counts_neither_as_load_nor_as_a_hang(clsweep):
    running = clsweep.start(*words(duration=4, timeout=5), faults=[fault("watch", kernel="probe_compare")])
    wait_until(lambda: len(running.strikes()) > 30, "the soak", seconds=60)
    running.process.send_signal(signal.SIGTSTP)
    time.sleep(6)
    running.process.send_signal(signal.SIGCONT)
    outcome = running.finish()
    soak = examined(outcome)["soak"]
    assert outcome.status == 0 and len(soak["points"]) > 20
    assert min(point["gops"][0] for point in soak["points"]) > soak["loads"][0]["burst_gops"] / 20


@pytest.mark.slow
def test_all_of_the_free_memory_leaves_the_host_some(clsweep):
    def limit():
        resource.setrlimit(resource.RLIMIT_DATA, (2**31, 2**31))

    outcome = clsweep(*words("openmp", duration=0, memory="100%"), preexec_fn=limit)
    assert re.search(
        "All 20 patterns .* The rest was left", finding(outcome, "memory", "pass", "as_expected", "openmp")
    )
    memory = examined(outcome, "openmp")["memory"]
    assert 2**30 <= memory["bytes"] <= memory["free_bytes"] - 2**28
