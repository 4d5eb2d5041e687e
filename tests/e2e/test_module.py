"""The Python module, driving the real program."""

import json
import re
import signal
import subprocess
import sys
import tempfile

import numpy as np
import pytest
from harness import BINARY, LAYER, ROOT, fault, wait_until

import clsweep as module
from clsweep.api.options import RunOptions, TuneOptions

BRIEF = {"repetitions": 3, "min_time": 0.002}
SMALL = {"types": "i32", "variants": "plain", "devices": "cpu", "sizes": 4096, "local": 64, **BRIEF}


@pytest.fixture(autouse=True)
def scratch(clsweep, monkeypatch, tmp_path, tmp_path_factory):
    """The module runs the program as the harness would, and must leave no temporary file."""
    folder = tmp_path_factory.mktemp("scratch")
    variables = {"CLSWEEP": BINARY, "TMPDIR": folder, "PYTHONPATH": ROOT / "scripts"}
    for name, value in (variables | {"POCL_CACHE_DIR": clsweep.env["POCL_CACHE_DIR"]}).items():
        monkeypatch.setenv(name, str(value))
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    monkeypatch.chdir(tmp_path)
    yield
    assert list(folder.glob("clsweep*")) == []


@pytest.fixture
def inject(monkeypatch, tmp_path_factory):
    def set_faults(*faults):
        log = tmp_path_factory.mktemp("faults") / "log"
        monkeypatch.setenv("OPENCL_LAYERS", str(LAYER))
        monkeypatch.setenv("CLSWEEP_FAULTS", json.dumps(faults))
        monkeypatch.setenv("CLSWEEP_FAULT_LOG", str(log))
        return log

    return set_faults


def test_devices_and_workloads_are_the_commands(clsweep):
    listed = json.loads(clsweep("devices", "--json").stdout)["devices"]
    assert [(one["id"], one["name"]) for one in module.devices()] == [(d["id"], d["name"]) for d in listed]
    assert module.workloads() == json.loads(clsweep("list", "--json").stdout)["workloads"]


def test_a_list_is_a_sweep_and_a_tuple_a_shape(tmp_path, capfd):
    options = SMALL | {"sizes": (64, 32), "local": [(16, 4), (4, 16)]}
    result = module.run(workloads=["group_index"], label="--a b", quiet=True, **options)
    assert [(case["size"], case["local"], case["status"]) for case in result.cases] == [
        ([64, 32], [16, 4], "ok"),
        ([64, 32], [4, 16], "ok"),
    ]
    assert result.run["label"] == "--a b" and module.last_result() is result
    assert list(tmp_path.iterdir()) == [] and capfd.readouterr() == ("", "")


def test_bad_usage_raises_the_commands_message_and_not_an_older_file(clsweep, tmp_path, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    (tmp_path / "run.json").write_bytes((ROOT / "tests/runs/epyc.json").read_bytes())
    with pytest.raises(module.UsageError) as raised:
        module.run(workloads=["multiplu"], out="run.json")
    printed = clsweep("run", "--workloads", "multiplu").stderr
    assert "multiplu" in printed and f"clsweep: {raised.value}\n" == printed


def test_a_dry_run_prints_the_plan(capsys):
    result = module.run(workloads="multiply", dry_run=True, **SMALL)
    assert "multiply/i32/plain" in capsys.readouterr().out
    assert result.cases == [] and result.to_pandas().empty and result.best is None


def test_a_crashing_driver_is_data(inject):
    inject(fault("crash", kernel="index"))
    frame = module.run(workloads=["multiply", "index"], **SMALL).to_pandas().set_index("workload")
    assert frame.status.to_dict() == {"multiply": "ok", "index": "crashed"}
    assert frame.gb_per_s.notna().to_dict() == {"multiply": True, "index": False}


def test_a_program_that_dies_or_is_missing_is_an_error(tmp_path, monkeypatch):
    monkeypatch.setenv("CLSWEEP", str(tmp_path / "dying"))
    with pytest.raises(module.ProgramError, match="not found"):
        module.devices()
    (tmp_path / "dying").write_text("#!/bin/sh\nkill -KILL $$\n")
    (tmp_path / "dying").chmod(0o755)
    with pytest.raises(module.ProgramError, match="Killed"):
        module.run()


def test_ctrl_c_to_python_alone_stops_a_hung_run_and_keeps_its_result(clsweep, inject):
    log = inject(fault("hang"))
    program = f"""
import clsweep, signal
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    clsweep.run(workloads="multiply", timeout=600, **{SMALL})
except KeyboardInterrupt:
    print(clsweep.last_result().run["complete"], clsweep.last_result().cases[0]["reason_code"])
"""
    python = subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE, text=True)
    wait_until(lambda: log.exists() and log.read_text(), "the driver to hang")
    python.send_signal(signal.SIGINT)
    assert python.communicate(timeout=60)[0] == "False interrupted\n"
    assert clsweep.processes() == []


def test_tune_takes_arrays_and_a_wrong_combination_never_wins():
    source = """
    typedef struct { float weight; int id; } item;
    kernel void k(global const item* items, float2 line, global float* out) {
      const size_t i = get_global_id(0);
      out[i] = RIGHT ? line.x * items[i].weight + line.y * items[i].id : 1;
    }"""
    items = np.zeros(1024, [("id", "i8"), ("weight", "f8")])
    items["id"], items["weight"] = np.arange(1024), np.linspace(1, 2, 1024)
    result = module.tune(
        source,
        args={"items": items, "line": (2, -0.5)},
        expect={"out": 2 * items["weight"] - 0.5 * items["id"]},
        defines={"RIGHT": [False, True]},
        local=64,
        no_audit=True,
        **BRIEF,
    )
    assert [case["status"] for case in result.cases] == ["wrong", "ok"]
    assert (result.best["params"], result.best["check"]) == ({"RIGHT": 1}, "verified")


def test_a_kernel_that_does_not_build_raises_the_compilers_log():
    with pytest.raises(module.UsageError, match=r"(?s)^kernel\.cl.*kernel\.cl:2:.*nowhere"):
        module.tune("kernel void k(global int* a) {\n  a[0] = nowhere; }", size=64)


@pytest.mark.parametrize(("command", "options"), [("run", RunOptions), ("tune", TuneOptions)])
def test_the_annotations_name_every_option(clsweep, command, options):
    flags = re.findall(r"^ +(?:-\w, ?)?\s*--([\w-]+)", clsweep(command, "--help").stdout, re.MULTILINE)
    keywords = {*options.__annotations__, *getattr(module, command).__annotations__}
    under_other_names = {"arg", "define", "length", "global"}
    assert {flag.replace("-", "_") for flag in flags} - keywords - under_other_names <= {
        "help",
        "replay",
        "json",
    }
    assert "min-time" in flags


def test_the_manuals_program_runs(tmp_path, capsys):
    blocks = re.findall(r"^```python\n(.*?)^```", (ROOT / "docs/python.md").read_text(), re.S | re.M)
    names = {}
    exec("".join(blocks), names)
    assert names["result"].best["check"] == "verified" and "OpenMP" in capsys.readouterr().out
    assert {case["status"] for case in module.load("run.json").cases} == {"ok"}


@pytest.mark.slow
def test_the_manuals_check_runs(capsys):
    (block,) = re.findall(r"^```py\n(.*?)^```", (ROOT / "docs/python.md").read_text(), re.S | re.M)
    exec(block, {"clsweep": module})
    assert "openmp memory pass" in capsys.readouterr().out


def test_a_device_that_fails_its_check_is_data(inject):
    inject(fault("crash"))
    result = module.check(devices="cpu", duration=0.2, memory=0, out="check.json", quiet=True)
    findings = {one["test"]: one["verdict"] for one in result.check["devices"][0]["findings"]}
    assert (result.check["verdict"], findings["soak"], findings["memory"]) == ("fail", "fail", "unknown")
    assert module.load("check.json").check == result.check
    with pytest.raises(module.UsageError, match="--memory takes a percentage"):
        module.check(memory=200)


def test_the_example_goes_from_a_run_to_a_plot(tmp_path):
    printed = subprocess.check_output([sys.executable, ROOT / "examples/compare_executors.py"], text=True)
    assert re.search(r"^1048576( +[\d.]+){3,}$", printed, re.MULTILINE), printed
    assert (tmp_path / "triad.png").read_bytes().startswith(b"\x89PNG")
