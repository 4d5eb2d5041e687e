"""Half precision on a driver that has it: Intel's CPU runtime."""

import json
import os
from pathlib import Path

import numpy as np
import pytest
from test_drivers import BINARY, only_driver
from workbench import run, workspace

LAYER = os.environ.get("CLSWEEP_FAULT_LAYER", Path(BINARY).parent / "tests/layer/libclsweep_fault_layer.so")
KERNEL = """
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
kernel void blend(global const half* a, global const half* b, global half* out) {
  const size_t i = get_global_id(0);
  out[i] = (a[i] * b[i] + a[i]) * (half)PERCENT / (half)100;
}"""


@pytest.fixture(scope="module")
def intel():
    with workspace("drivers") as drivers:
        yield only_driver("intel-cpu", drivers)


@pytest.fixture
def cases_of(intel, tmp_path):
    def cases(*words, faults=()):
        launcher, env = intel
        if faults:
            env = {**env, "OPENCL_LAYERS": str(Path(LAYER).resolve()), "CLSWEEP_FAULTS": json.dumps(faults)}
        options = ("--devices", "cl0.0", "--repetitions", "3", "--out", "half.json")
        run(*launcher, Path(BINARY).resolve(), *words, *options, env=env, cwd=tmp_path, statuses=(0, 1))
        found = json.loads((tmp_path / "half.json").read_text())["cases"]
        assert {case["type"] for case in found} == {"f16"}
        return found

    return cases


FMA = ("run", "--workloads", "fma", "--types", "f16", "--sizes", "10007")
PLAIN = (*FMA, "--variants", "plain")
UNLISTED = {"fault": "answer", "value": 0x1030, "text": [0]}  # CL_DEVICE_EXTENSIONS is empty


def test_the_built_in_chains_are_verified(cases_of):
    outcomes = {(case["variant"], case["status"], case["check"]) for case in cases_of(*FMA)}
    assert outcomes == {("plain", "ok", "verified"), ("tuned", "ok", "verified")}
    assert [case["status"] for case in cases_of(*PLAIN, faults=[{"fault": "flip_bit"}])] == ["wrong"]


def test_half_that_is_not_listed_runs_and_is_not_blamed_for_a_failed_build(cases_of):
    assert [case["status"] for case in cases_of(*PLAIN, faults=[UNLISTED])] == ["ok"]
    failure = {"fault": "fail_build", "at": "build", "kernel": "multiply_add", "text": "out of registers"}
    (case,) = cases_of(*PLAIN, faults=[UNLISTED, failure])
    assert case["status"] == "error" and "out of registers" in case["reason"]


def test_a_users_half_kernel_is_judged(cases_of, tmp_path):
    a, b = np.random.default_rng(1).uniform(0.5, 1.5, (2, 4096)).astype(np.float16)
    for name, values in {"a": a, "b": b, "out": a * b + a}.items():
        np.save(tmp_path / f"{name}.npy", values)
    (tmp_path / "blend.cl").write_text(KERNEL)
    arrays = ("--arg", "a=a.npy", "--arg", "b=b.npy", "--expect", "out=out.npy")
    cases = cases_of(
        "tune", "blend.cl", "--size", "4096", "--local", "64", "--define", "PERCENT=100,105,0", *arrays
    )
    assert {case["params"]["PERCENT"]: case["status"] for case in cases} == {
        100: "ok",
        105: "wrong",
        0: "wrong",
    }
