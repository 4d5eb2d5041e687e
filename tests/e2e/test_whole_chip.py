"""Matrix units, the memory hierarchy and the other workloads beyond arrays and chains."""

import itertools
import json

import pytest
from harness import fault, select

BEYOND_ARRAYS = "hierarchy,dot4,gemm,gemm_end_to_end"
ONE_SAMPLE = ("--repetitions", "1", "--min-time", "1x")


@pytest.mark.parametrize("kind", ["skip", "flip_bit"])
@pytest.mark.parametrize(("workloads", "types"), [(BEYOND_ARRAYS, "i32,i8,f32"), ("fma", "i8,i16,i64")])
def test_a_spoilt_launch_gives_no_rate(clsweep, kind, workloads, types):
    run = clsweep.run(*select(workloads, types, "plain,tuned", local=None), faults=[fault(kind)])
    assert run.statuses() == {"wrong"}, run
    assert len({(case["workload"], case["type"]) for case in run.cases}) == (3 if workloads == "fma" else 9)


@pytest.mark.parametrize("workload", ["chase", "atomic"])
def test_a_launch_that_goes_on_from_the_last_is_checked_at_the_end_too(clsweep, workload):
    options = [*select(workload, local=None), "--params", "space=global,target=own", "--warm-up", "20x"]
    run = clsweep.run(*options, faults=[fault("skip", after=25)])
    assert run.statuses() == {"wrong"}, run


def test_chase_gives_the_time_of_one_load_and_no_rate(clsweep):
    run = clsweep.run(*select("chase", devices="cpu,serial", sizes="1003,48KiB", local=None), *ONE_SAMPLE)
    assert len(run.where(status="ok")) == 4, run
    for case in run.cases:
        metrics = case["metrics"]
        assert metrics["ns_per_load"] == pytest.approx(1e9 * case["seconds"]["median"] / metrics["loads"])
        assert (case["gb_per_s"], case["gops"]) == (None, None)
        assert case["working_set_bytes"] == case["size"][0] * 4 // 64 * 64


@pytest.mark.parametrize("workload", ["chase", "reread"])
def test_a_curve_goes_from_4_kib_to_memory(clsweep, workload):
    names = clsweep("run", "--workloads", workload, "--devices", "serial", "--benchmark_list_tests").stdout
    sizes = [4 * int(name.split("size:")[1].split("/")[0]) for name in names.split()]
    (serial,) = [d for d in json.loads(clsweep("devices", "--json").stdout)["devices"] if d["id"] == "serial"]
    assert sizes[0] == 4096 and sizes[-1] >= 4 * serial["cache_bytes"]
    assert all(1 < after / before < 2.7 for before, after in itertools.pairwise(sizes))


def test_matrix_is_skipped_with_the_reason_where_there_are_no_units(clsweep):
    run = clsweep.run(*select("matrix,fill", "f16,fp8,i32", "tuned", "cpu,serial", local=None))
    assert run.status == 0 and run.statuses(workload="matrix") == {"skipped"}, run
    assert all("NVIDIA" in case["reason"] for case in run.where(workload="matrix", device="cl0.0"))
    assert all("AMX" in case["reason"] for case in run.where(workload="matrix", device="serial"))


def test_sizes_that_would_take_minutes_are_skipped(clsweep):
    run = clsweep.run(*select("atomic,local_memory", sizes="64M"))
    assert run.statuses() == {"skipped"} and "at most 4M" in run.cases[0]["reason"], run
