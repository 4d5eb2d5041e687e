"""A driver that computes wrongly, fails, crashes or hangs never yields a rate or loses the run."""

import re
import signal

import pytest
from harness import BASIC, PTHREAD, TWO_DEVICES, fault, select

OUT_OF_MEMORY = -4
OUT_OF_RESOURCES = -5
AS_GPU = fault("discrete_gpu")
MEMORY_KINDS = pytest.mark.parametrize("memory", [[], [AS_GPU]], ids=["unified", "discrete"])
WRONG_ANSWERS = pytest.mark.parametrize("kind", ["skip", "drop_group", "flip_bit"])
TUNED = select(variants="tuned", sizes="64K", local=None)


def numbers_in(reason):
    return [int(text.replace(",", "")) for text in re.findall(r"-?\d+(?:,\d{3})*", reason)]


def best_rate(case):
    return case["bytes"] / case["seconds"]["min"]


def only_case(run, status):
    (case,) = run.cases
    assert (case["status"], run.status) == (status, 0 if status == "ok" else 1), run
    assert run.strikes, "the fault never happened"
    return case


@MEMORY_KINDS
def test_the_layer_by_itself_harms_nothing(clsweep, memory):
    run = clsweep.run(*select(devices="cl0.0"), faults=[fault("watch"), *memory])
    assert only_case(run, "ok")["check"] == "verified"
    assert run.result["devices"][0]["kind"] == ("gpu" if memory else "cpu-opencl")


def test_each_sort_of_workload_is_right_without_unified_memory(clsweep):
    run = clsweep.run(*select("dot,fma,transfer", "f32", devices="gpu", local="auto"), faults=[AS_GPU])
    assert run.status == 0 and {"dot", "fma", "upload"} <= {c["workload"] for c in run.where(status="ok")}, (
        run
    )


@MEMORY_KINDS
@WRONG_ANSWERS
@pytest.mark.parametrize("after", [0, 1, 5])
def test_wrong_output_gets_no_rate_whenever_it_begins(clsweep, kind, after, memory):
    run = clsweep.run(*select(devices="cl0.0"), faults=[fault(kind, after=after), *memory])
    only_case(run, "wrong")
    assert "wrong" in run.stdout


def test_a_driver_that_runs_no_kernel_at_all_gives_no_flops(clsweep):
    run = clsweep.run(*select("fma", "f32"), faults=[fault("skip", kernel="*")])
    only_case(run, "wrong")


def test_a_dropped_group_is_described(clsweep):
    # index writes each element's own index, so the expected value is known here.
    run = clsweep.run(*select("index"), faults=[fault("drop_group")])
    numbers = numbers_in(only_case(run, "wrong")["reason"])
    assert numbers.count(4096 - 64) == 2, "the first bad index and the value expected there"
    assert 64 in numbers, "the count"
    assert set(numbers) - {4096 - 64, 64, 4096}, "the value found"


@pytest.mark.parametrize(
    "group", ["basic", "copy,scale,add,triad,read", "fma,roofline,divergence,mandelbrot"]
)
def test_the_lowest_bit_matters_in_every_exact_workload(clsweep, group):
    run = clsweep.run(*select(group, types=None, local="auto"), faults=[fault("flip_bit")])
    assert run.statuses() - {"skipped"} == {"wrong"}, run
    assert {case["workload"] for case in run.where(status="wrong")} == {c["workload"] for c in run.cases}


def test_a_high_bit_matters_in_reductions(clsweep):
    run = clsweep.run(*select("dot,sum", "f32"), faults=[fault("flip_bit", value=29)])
    assert run.statuses() == {"wrong"}, run


@pytest.mark.parametrize("kind", ["skip", "flip_bit"])
@pytest.mark.parametrize(("workload", "call"), [("upload", "write"), ("download", "read")])
def test_a_bad_transfer_is_wrong(clsweep, workload, call, kind):
    options = select(workload, types=None, variants=None, devices="gpu", sizes="64KiB", local=None)
    # The few bytes that confirm the poison are spared, or the case would end before its own copy.
    run = clsweep.run(*options, faults=[fault(kind, at=call, least=1024), AS_GPU])
    copies = [case for case in run.cases if case["params"]["mode"] != "mapped"]
    assert {case["status"] for case in copies} == {"wrong"}, run
    for case in copies:
        assert ("(unwritten)" if kind == "skip" else "1 of 16384 elements") in case["reason"], run


@WRONG_ANSWERS
def test_a_fault_that_passes_spoils_only_its_own_case(clsweep, kind):
    run = clsweep.run(*select(local="16,64"), faults=[fault(kind, limit=1)])
    assert run.statuses(local=[run.strikes[0].local]) == {"wrong"}, run
    assert run.statuses() == {"wrong", "ok"}, run


@pytest.mark.parametrize(
    "when",
    [
        {"after": 4, "burst": 4, "pause": 1},
        {"after": 8, "limit": 40},
        {"repeated": True},
        {"repeated": True, "after": 8, "burst": 19, "pause": 1},
    ],
    ids=["on-and-off", "one-spell", "every-repeat", "most-repeats"],
)
@pytest.mark.parametrize("size", ["64K", "2M"])
@pytest.mark.alone
def test_launches_dropped_between_checks_do_not_flatter_the_rate(clsweep, when, size):
    options = [*select(sizes=size), "--repetitions", "9", "--min-time", "0.01"]
    run = clsweep.run(*options, faults=[fault("skip", **when)])
    (case,) = run.cases
    assert run.strikes and case["status"] in ("ok", "wrong"), run
    if case["status"] == "ok":
        (honest,) = clsweep.run(*options).cases
        assert best_rate(case) < 4 * best_rate(honest)


def test_a_figure_that_rests_on_checked_launches_comes_with_a_warning(clsweep):
    options = [*select(sizes="2M"), "--repetitions", "9", "--min-time", "2x"]
    run = clsweep.run(*options, faults=[fault("skip", repeated=True)])
    assert "many_samples_replaced" in run.cases[0]["note_codes"], run
    assert any("the rate may be too low" in warning for warning in run.result["run"]["warnings"])


@MEMORY_KINDS
def test_a_copy_is_not_timed_on_memory_that_the_host_has_just_written(clsweep, memory):
    options = ["--workloads", "download,multiply_end_to_end", "--types", "i32", "--devices", "cl0.0"]
    options += ["--sizes", "16K", "--params", "mode=pinned,pageable", "--repetitions", "3"]
    run = clsweep.run(*options, faults=[*memory, fault("host_cache", at="read", value=50)])
    assert len(run.where(status="ok")) == 4, run
    assert all(case["seconds"]["min"] < 0.05 for case in run.cases), run


@pytest.mark.parametrize("number", [signal.SIGSEGV, signal.SIGABRT, signal.SIGKILL], ids=lambda n: n.name)
@pytest.mark.parametrize("after", [0, 5])
def test_a_crash_names_its_signal_and_the_rest_go_on(clsweep, number, after):
    options = select(devices="cpu,serial", local="16,64,128")
    run = clsweep.run(*options, faults=[fault("crash", value=number, local=64, after=after)])
    (case,) = run.where(status="crashed")
    assert case["local"] == [64]
    assert number.name in case["reason"] or signal.strsignal(number) in case["reason"]
    assert len(run.where(status="ok")) == len(run.cases) - 1
    assert run.status == 1 and run.result["run"]["complete"]


@pytest.mark.parametrize("call", ["context", "build", "allocate", "map"])
def test_a_crash_outside_a_launch_is_a_crash_too(clsweep, call):
    run = clsweep.run(*select(devices="cpu,serial"), faults=[fault("crash", at=call)])
    assert run.statuses(device="cl0.0") == {"crashed"}, run
    assert run.statuses(device="serial") == {"ok"} and run.status == 1


def test_a_driver_that_exits_with_success_has_crashed(clsweep):
    only_case(clsweep.run(*select(), faults=[fault("exit", value=0, after=2)]), "crashed")


@pytest.mark.parametrize("call", ["build", "launch"])
def test_a_hang_ends_at_the_timeout_and_the_rest_go_on(clsweep, tmp_path, call):
    options = select(sizes="4096,8192")
    assert clsweep.run(*options).status == 0  # Compiled now, so the good case needs little of its 2 s.
    run = clsweep.run(
        *options, "--timeout", "2", faults=[fault("hang", at=call, once=str(tmp_path / "hung"))]
    )
    assert sorted(case["status"] for case in run.cases) == ["ok", "timeout"], run
    assert run.status == 1 and "after 2 s" in run.where(status="timeout")[0]["reason"]


def test_the_timeout_also_ends_a_case_that_is_only_slow(clsweep):
    options = [*select(), "--repetitions", "100", "--timeout", "1"]
    run = clsweep.run(*options, faults=[fault("delay", value=200)])
    only_case(run, "timeout")
    assert len(run.strikes) < 100


@pytest.mark.parametrize(("kind", "status"), [("crash", "crashed"), ("hang", "timeout")])
def test_a_device_is_given_up_after_three_failures_in_a_row(clsweep, kind, status):
    options = [*select(devices="cpu,serial", sizes="1K..16K"), "--timeout", "1" if kind == "hang" else "60"]
    run = clsweep.run(*options, faults=[fault(kind)])
    assert sorted(case["status"] for case in run.where(device="cl0.0")) == sorted(
        [status] * 3 + ["skipped"] * 2
    )
    for case in run.where(status="skipped"):
        assert re.search(r"(three|3) times in a row", case["reason"])
    assert run.statuses(device="serial") == {"ok"} and run.status == 1


def test_a_kernel_that_always_crashes_does_not_cost_the_running_cases_of_others(clsweep):
    options = select("multiply,fill", devices="cpu,serial", sizes="1K,4K", local="16,32,64")
    run = clsweep.run(*options, faults=[fault("crash", kernel="fill")])
    assert run.statuses(workload="multiply", size=[4096]) == {"ok"}, run
    assert len(run.where(status="crashed")) == 3


def test_a_device_that_keeps_crashing_among_the_rounds_is_given_up(clsweep):
    options = [*select(local="1..128"), "--repetitions", "40", "--min-time", "1x"]
    run = clsweep.run(*options, faults=[fault("delay", value=7), fault("crash", after=40)])
    assert sorted(case["reason_code"] for case in run.cases) == ["crashed"] * 3 + ["given_up"] * 5


def test_a_slow_start_of_the_driver_is_not_the_cases_time(clsweep):
    assert clsweep.run(*select()).status == 0
    only_case(
        clsweep.run(*select(), "--timeout", "2", faults=[fault("delay", at="context", value=2500)]), "ok"
    )


def test_crashes_with_good_cases_between_them_do_not_give_a_device_up(clsweep):
    run = clsweep.run(*select(sizes="1K..8K", local="16,64"), faults=[fault("crash", local=16)])
    assert run.statuses(local=[16]) == {"crashed"}, run
    assert run.statuses(local=[64]) == {"ok"}, run


def test_a_failed_build_is_an_error_with_its_log(clsweep):
    log = b'x.cl:7: error: "no <b>registers</b> left" \xff\x1b[2J'
    run = clsweep.run(*select(), faults=[fault("fail_build", at="build", text=log)])
    assert '"no <b>registers</b> left"' in only_case(run, "error")["reason"]
    assert "\x1b" not in run.stdout + run.stderr


@pytest.mark.parametrize(
    ("call", "memory"),
    [("allocate", []), ("map", []), ("launch", []), ("write", [AS_GPU]), ("fill", [AS_GPU])],
    ids=["allocate", "map", "launch", "write", "fill"],
)
def test_running_out_of_memory_names_the_code_and_the_bytes(clsweep, call, memory):
    faults = [fault("error", at=call, value=OUT_OF_MEMORY), *memory]
    reason = only_case(clsweep.run(*select(devices="cl0.0", sizes="1M"), faults=faults), "error")["reason"]
    assert "CL_MEM_OBJECT_ALLOCATION_FAILURE" in reason
    # One array or all three, with or without guard bytes.
    exact = any(4 * 2**20 <= number < 13 * 2**20 for number in numbers_in(reason))
    assert exact or re.search(r"\b(4|12)(\.\d+)? MiB", reason), reason


def test_an_error_among_the_timed_launches_is_not_lost(clsweep):
    faults = [fault("error", value=OUT_OF_RESOURCES, local=16, after=5, limit=1)]
    run = clsweep.run(*select(local="16,64"), faults=faults)
    (case,) = run.where(local=[16])
    assert case["status"] == "error" and "CL_OUT_OF_RESOURCES" in case["reason"]
    assert run.statuses(local=[64]) == {"ok"}


@pytest.mark.parametrize("code", ["size", "resources"])
def test_groups_above_a_real_kernel_limit_are_skipped(clsweep, code):
    faults = [fault("group_limit", value=32), fault("refuse_groups_above", value=32, text=code, kernel="*")]
    run = clsweep.run(*select(local="16,32,64,128"), faults=faults)
    assert {case["local"][0] for case in run.where(status="ok")} == {16, 32}
    assert [32 in numbers_in(case["reason"]) for case in run.where(status="skipped")] == [True, True]
    assert run.status == 0


def test_groups_above_a_limit_that_is_not_meant_still_run(clsweep):
    run = clsweep.run(*select(local="16,64,128"), faults=[fault("group_limit", value=32)])
    assert run.statuses() == {"ok"}, run


@pytest.mark.parametrize(("lacking", "words"), [("f64", "fp64|double"), ("f16", "fp16|half")])
def test_a_missing_type_is_skipped(clsweep, lacking, words):
    run = clsweep.run(*select("fma", f"f32,{lacking}"), faults=[fault("no_fp64"), fault("no_fp16")])
    (case,) = run.where(type=lacking)
    assert case["status"] == "skipped" and re.search(words, case["reason"]), run
    assert run.statuses(type="f32") == {"ok"} and run.status == 0


@pytest.mark.parametrize(
    ("rule", "status"),
    [
        (fault("skip"), "wrong"),
        (fault("flip_bit", after=2), "wrong"),
        (fault("crash"), "crashed"),
        (fault("fail_build", at="build", text="no"), "error"),
    ],
    ids=["skip", "flip_bit", "crash", "fail_build"],
)
@pytest.mark.parametrize("faulty", [BASIC, PTHREAD], ids=["basic", "pthread"])
def test_with_one_of_two_devices_faulty_the_other_is_all_ok(clsweep, faulty, rule, status):
    run = clsweep.run(*select(local="16,64"), env=TWO_DEVICES, faults=[{**rule, "device": faulty}])
    outcomes = {
        bool(re.search(faulty, device["name"])): run.statuses(device=device["id"])
        for device in run.result["devices"]
    }
    assert outcomes == {True: {status}, False: {"ok"}}, run


@pytest.mark.parametrize(
    ("rule", "status"),
    [
        (fault("skip"), "wrong"),
        (fault("flip_bit", after=10), "wrong"),
        (fault("crash", after=10), "crashed"),
        (fault("fail_build", at="build", text="no"), "error"),
    ],
    ids=["skip", "flip_bit", "crash", "fail_build"],
)
def test_a_fault_in_the_tuners_search_gives_no_winner(clsweep, rule, status):
    only_case(clsweep.run(*TUNED, faults=[rule]), status)


def test_a_candidate_that_is_fast_because_it_does_nothing_cannot_win(clsweep):
    tried = clsweep.run(*TUNED, faults=[fault("watch")]).strikes
    idle = next(strike.local for strike in reversed(tried) if strike.local)
    run = clsweep.run(*TUNED, faults=[fault("skip", local=idle, after=1)])
    (case,) = run.cases
    assert run.strikes
    assert case["status"] == "wrong" or (case["status"] == "ok" and case["local"] != [idle]), run


def test_the_tuner_copes_with_a_small_kernel_limit(clsweep):
    faults = [fault("group_limit", value=32), fault("refuse_groups_above", value=32)]
    local = only_case(clsweep.run(*TUNED, faults=faults), "ok")["local"]
    assert local is None or local[0] <= 32


def test_what_a_driver_prints_stays_out_of_the_results(clsweep):
    garbage = b'GARBAGE {"status": "ok"}\n\xff\xfe\x00\x1b[2J half a line'
    calls = ("platforms", "context", "build", "launch")
    run = clsweep.run(*select(), faults=[fault("print", at=call, text=garbage, limit=20) for call in calls])
    only_case(run, "ok")
    assert "GARBAGE" not in run.stdout
    assert "\x1b" not in run.stderr


def test_a_driver_that_floods_its_output_does_not_stall_the_run(clsweep):
    only_case(clsweep.run(*select(), faults=[fault("print", text="x" * 50_000, limit=40)]), "ok")
