"""The matrix product, on PoCL and both hosts."""

import re

import pytest
from harness import fault, select

ONCE = ("--repetitions", "1", "--case-time", "0.01")


def test_any_shape_is_verified_and_counted(clsweep):
    """The largest is checked by projection, and is too deep for one packing of b."""
    sizes = "1,1x7,67x131,531x523"
    options = select("gemm", "f32,f64", "tuned", "cpu,openmp,serial", sizes, None)
    run = clsweep.run(*options, "--threads", "3", *ONCE)
    assert len(run.cases) == 2 * 3 * 4
    for case in run.cases:
        width, height = case["size"]
        inner = min(width, height)
        elements = height * inner + inner * width + height * width
        assert (case["status"], case["check"]) == ("ok", "verified"), run
        assert case["ops"] == 2 * width * height * inner
        assert case["bytes"] == elements * {"f32": 4, "f64": 8}[case["type"]]


def test_a_dropped_tile_is_named_where_the_check_is_a_projection(clsweep):
    options = select("gemm", "f32", "tuned", "cpu", "300x300", None)
    run = clsweep.run(*options, *ONCE, faults=[fault("drop_group")])
    (case,) = run.where(status="wrong")
    found = re.search(r"index (\d+) of c: got -?nan \(unwritten\), expected -?\d", case["reason"])
    assert found and int(found[1]) % 300 == 256, run


def test_a_gpu_that_refuses_large_groups_gets_smaller_tiles(clsweep):
    """These tiles are whole, and so take the kernel's path without edges."""
    faults = [fault("discrete_gpu"), fault("group_limit", value=8), fault("refuse_groups_above", value=8)]
    options = select("gemm", "f32", "tuned", None, "64x96", None)
    env = {"POCL_MAX_WORK_GROUP_SIZE": "16"}
    run = clsweep.run(*options, "--devices", "cl0.0", "--quick", *ONCE, faults=faults, env=env)
    (case,) = run.where(status="ok")
    assert case["local"] == [8] and "-DWHOLE" in case["form"]["build_options"]


def test_the_product_with_its_copies_is_compared_by_wall_time(clsweep):
    options = select("gemm,gemm_end_to_end", "f32", "tuned", "cpu,serial", "128x128", None)
    run = clsweep.run(*options, *ONCE)
    assert run.statuses() == {"ok"}
    (serial,) = run.where(device="serial")
    found = [one for one in run.result["advice"]["comparisons"] if one["workload"] == "gemm_end_to_end"]
    assert sorted(one["params"]["mode"] for one in found) == ["pageable", "pinned"]
    for one in found:
        (copied,) = run.where(workload="gemm_end_to_end", params=one["params"])
        assert copied["timer"] == "wall"
        assert one["ratio"] == pytest.approx(serial["wall_seconds"] / copied["wall_seconds"])


@pytest.mark.slow
def test_a_long_launch_runs_with_the_timeout_that_its_skip_names(clsweep):
    options = [*select("gemm", "f32", "plain", "serial", "2112x2112", None), *ONCE]
    (skipped,) = clsweep.run(*options).where(status="skipped")
    timeout = re.search(r"--timeout (\d+)", skipped["reason"])[1]
    assert clsweep.run(*options, "--timeout", timeout).statuses() == {"ok"}
