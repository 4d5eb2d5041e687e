"""T1 problems in and T4 results out."""

import json
import statistics

import numpy as np
import pytest
from harness import OUT, strict_json

# WIDTH decides the pointers' type. FLAW=1 is wrong, and FLAW=2 does not build.
SCALE = """
#if WIDTH == 1
typedef float lane;
#else
typedef float2 lane;
#endif
#if FLAW == 2
#error not this one
#endif
kernel void scale(global const lane* in, float by, global lane* out, local lane* kept) {
  kept[get_local_id(0)] = in[get_global_id(0)];
  out[get_global_id(0)] = kept[get_local_id(0)] * by + FLAW;
}
"""
VALUES = np.arange(64, dtype=np.float32)


def parameter(name, values):
    return {"Name": name, "Type": "int", "Values": values}


def buffer(**members):
    return {"Type": "float", "MemoryType": "Vector", "Size": 64, **members}


@pytest.fixture
def problem(tmp_path):
    """Its files are in a folder of their own, and its names for the arguments are not the kernel's."""
    folder = tmp_path / "a problem"
    folder.mkdir()
    (folder / "scale.cl").write_text(SCALE)
    VALUES.tofile(folder / "x.bin")
    (3 * VALUES).tofile(folder / "y.bin")
    return {
        "ConfigurationSpace": {
            "TuningParameters": [
                parameter("WIDTH", "[2**i for i in range(3) if i != 2]"),
                parameter("FLAW", "range(2)"),
                parameter("GROUP", "[4]"),
            ],
            # With C's division, WIDTH=2 FLAW=1 would pass too.
            "Conditions": [{"Parameters": ["WIDTH", "FLAW"], "Expression": "FLAW / WIDTH in [0, 1]"}],
        },
        "KernelSpecification": {
            "Language": "OpenCL",
            "KernelName": "scale",
            "KernelFile": "scale.cl",
            "GlobalSize": {"X": "64 / WIDTH"},
            "LocalSize": {"X": "GROUP"},
            "Arguments": [
                buffer(Name="x", FillType="BinaryRaw", DataSource="x.bin"),
                {"Type": "float", "MemoryType": "Scalar", "FillValue": 3},
                buffer(Name="y", FillType="Constant", FillValue=0),
                buffer(MemoryType="Local", Size="GROUP * WIDTH"),
            ],
            "ReferenceArguments": [
                {"Name": "right", "TargetName": "y", "FillType": "BinaryRaw", "DataSource": "y.bin"}
            ],
        },
    }


@pytest.fixture
def tune_problem(tune, tmp_path, problem):
    def run(*words):
        path = tmp_path / "a problem" / "scale.JSON"
        path.write_text(json.dumps(problem), encoding="utf-8-sig")
        return tune(path, "--no-audit", *words)

    return run


def t4_results(tmp_path):
    return strict_json((tmp_path / "t4.json").read_text())["results"]


def test_a_problem_is_tuned_and_its_trials_are_written(tune_problem, tmp_path):
    run = tune_problem("--t4", "t4.json")
    cases = run.cases
    results = t4_results(tmp_path)
    assert [result["configuration"] for result in results] == [case["params"] for case in cases]
    assert {
        (result["configuration"]["WIDTH"], result["configuration"]["FLAW"]): result["invalidity"]
        for result in results
    } == {(1, 0): "correct", (2, 0): "correct", (1, 1): "correctness"}
    for case, result in zip(cases, results, strict=True):
        if case["status"] == "ok":
            assert (case["check"], case["size"], case["local"]) == ("verified", [64], [4])
            milliseconds = pytest.approx(1000 * case["seconds"]["median"])
            assert result["measurements"] == [{"name": "time", "value": milliseconds, "unit": "ms"}]
            assert statistics.median(result["times"]["runtimes"]) == milliseconds
        else:
            assert (result["times"]["runtimes"], result["measurements"]) == ([], [])
    assert "t4.json" in run.stdout + run.stderr and str(tmp_path) not in (tmp_path / OUT).read_text()


def test_the_command_line_wins_over_a_problem_for_kernel_tuner(tune_problem, problem):
    kernel = problem["KernelSpecification"]
    kernel.update(ProblemSize=[64], GridDivX=["GROUP", "WIDTH"], GlobalSize={"X": "1"})
    kernel["Arguments"][0].update(FillType="Generator", DataSource="i", Size="ProblemSize[0]")
    del kernel["ReferenceArguments"]
    words = (
        "--define",
        "FLAW=0",
        "--define",
        "WIDTH=2",
        "--arg",
        "0=5",
        "--arg",
        "by=2",
        "--expect",
        "out=10",
    )
    (case,) = tune_problem(*words).cases
    assert (case["check"], case["size"], case["global"]) == ("verified", [64], [32])


def test_a_problems_python_is_not_run(tune_problem, problem, tmp_path):
    problem["ConfigurationSpace"]["Conditions"][0]["Expression"] = "open('ran', 'w')"
    run = tune_problem()
    assert run.status == 2 and "open" in run.stderr and not (tmp_path / "ran").exists()


def test_t4_replaces_no_other_file_and_is_no_problem(tune_problem, tune, tmp_path):
    run = tune_problem("--t4", "a problem/scale.JSON")
    assert run.status == 2 and "is not a T4 file" in run.stderr and run.result is None

    words = ("--size", "64", "--local", "4,8", "--arg", "by=2", "-DWIDTH=1", "--define", "FLAW=0,2")
    tune(SCALE, *words, "--no-audit", "--t4", "t4.json")
    assert {
        (result["configuration"]["FLAW"], result["configuration"]["local_size_x"], result["invalidity"])
        for result in t4_results(tmp_path)
    } == {(0, 4, "correct"), (0, 8, "correct"), (2, 4, "compile"), (2, 8, "compile")}
    run = tune(tmp_path / "t4.json")
    assert run.status == 2 and "holds T4 results" in run.stderr
