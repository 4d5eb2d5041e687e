"""The main job, on PoCL and both hosts."""

import csv
import json
import os
import pty
import re
import shutil
import socket
import statistics
import subprocess
import sys

import pytest
from harness import BINARY, OUT, ROOT, select, strict_json
from system_tools import need

EXECUTORS = "cpu,openmp,serial"
ONCE = ("--repetitions", "1", "--case-time", "0.01")


def test_awkward_sizes_are_verified_on_every_executor(clsweep):
    options = select("basic", "i32,f32,f64", "plain", EXECUTORS, "1,255,257,1000003", "48")
    run = clsweep.run(*options, *ONCE)
    assert run.status == 0
    assert len(run.cases) == (3 * 3 + 1) * 3 * 4
    assert {(case["status"], case["check"]) for case in run.cases} == {("ok", "verified")}


def test_every_workload_and_variant_is_verified_on_the_hosts(clsweep):
    options = select("all", "i8,i32,f32,f64", "plain,tuned", "openmp,serial", "1,257,70001", None)
    run = clsweep.run(*options, "--params", "intensity=2", "--threads", "3", *ONCE)
    assert {(c["workload"], c["status"]) for c in run.cases if c["status"] != "ok"} == {("matrix", "skipped")}
    listed = {entry["name"] for entry in strict_json(clsweep("list", "--json").stdout)["workloads"]}
    only_opencl = {"divergence", "upload", "download", "multiply_end_to_end", "gemm_end_to_end"}
    only_opencl |= {"local_memory", "image", "duplex"}
    assert {case["workload"] for case in run.cases} == listed - only_opencl


def test_quick_measures_multiply_everywhere_and_its_rates_follow_from_its_times(clsweep):
    run = clsweep("run", "--quick", "--out", OUT)
    assert run.status == 0 and run.result["run"]["complete"]
    assert {case["device"] for case in run.cases} == {"cl0.0", "openmp", "serial"}
    assert {case["regime"] for case in run.where(variant="tuned")} == {"memory"}
    for case in run.cases:
        seconds, elements = case["seconds"], case["size"][0]
        assert (case["workload"], case["bytes"], case["ops"]) == ("multiply", 12 * elements, elements)
        assert 0 < seconds["low"] < seconds["median"] < seconds["high"]
        assert seconds["min"] == min(seconds["samples"])
        assert case["gb_per_s"] == pytest.approx(case["bytes"] / seconds["median"] / 1e9)
        assert case["gops"] == pytest.approx(case["ops"] / seconds["median"] / 1e9)
    assert run.result["advice"]["headline"][0] in run.stdout
    assert "cases, about" in run.stderr and "\x1b" not in run.stdout + run.stderr

    # The script selects its rows for itself, and must agree with the program.
    # On a busy machine either form may lead.
    row = r"^multiply +i32 +(CPU OpenCL|OpenMP|serial) +(\w+) .*?(plain|tuned) "
    printed = re.findall(row + r" *(~?[\d.]+)", run.stdout, re.MULTILINE)
    listed = re.findall(row + r".*?(~?[\d.]+)[* ]+±", clsweep("table", OUT).stdout, re.MULTILINE)
    assert len(printed) == 3 and printed == listed


def test_a_tuned_form_can_be_printed_and_used(clsweep, tmp_path):
    run = clsweep.run(*select(variants="tuned", sizes="64K", local=None))
    (case,) = run.cases
    form = case["form"]
    assert case["name"].endswith("local:tuned") and form["candidates"] >= 3
    source = clsweep("source", "multiply", "--from", OUT).stdout
    assert f"// build options: {form['build_options']}\n" in source
    (tmp_path / "winner.cl").write_text(source)
    again = clsweep(
        *("tune", "winner.cl", "--kernel", form["kernel"], f"--build-options={form['build_options']}"),
        *(
            "--size",
            form["global"][0],
            "--local",
            case["local"][0],
            "--arg",
            "n=65536",
            "--out",
            "again.json",
        ),
        *(word for name in "abc" for word in ("--length", f"{name}=65536")),
    )
    assert again.statuses() == {"ok"}


def test_corruption_of_repeated_launches_alone_is_noticed(clsweep):
    assert clsweep.run(*select(), faults=[{"fault": "flip_bit", "repeated": True}]).statuses() == {"wrong"}


def test_transfers_and_latency(clsweep):
    run = clsweep.run(*select("transfer", sizes="100003", local=None))
    assert run.statuses() == {"ok"} and {case["timer"] for case in run.cases} == {"wall"}
    assert len(run.cases) == 5 + 5 + 2 + 2 + 1  # gemm_end_to_end has no i32
    for case in run.cases:
        mapped = case["params"].get("mode") == "mapped"
        assert case["zero_copy"] == mapped
        assert (case["gb_per_s"] is None) == (mapped or case["workload"] == "latency")
    assert "zero-copy" in run.stdout


def test_sum_tells_a_running_total_from_a_tree(clsweep):
    run = clsweep.run(*select("sum", "f32", devices="cpu,serial", sizes="40M", local="256"), *ONCE)
    errors = {case["device"]: case["metrics"]["relative_error"] for case in run.cases}
    assert errors["serial"] == pytest.approx(0.2, abs=0.001)  # the total sticks at 2^24 of 20M
    assert errors["cl0.0"] < 2e-7


def test_mandelbrot_counts_the_iterations_that_show_prints(clsweep):
    run = clsweep.run(*select("mandelbrot", "f32", devices=EXECUTORS, sizes="67x31", local=None))
    iterations = sum(map(int, clsweep("show", "mandelbrot", "--size", "67x31").stdout.split()))
    assert [case["ops"] for case in run.cases] == [10 * iterations] * 3


def test_threads_are_an_axis_of_openmp_alone(clsweep):
    run = clsweep.run(*select(devices="openmp,serial"), "--threads", "1,2")
    assert [case["params"] for case in run.where(status="ok")] == [{"threads": 1}, {"threads": 2}, {}]


def test_a_pinned_user_does_not_shrink_the_machine(clsweep):
    def cores(env):
        devices = strict_json(clsweep("devices", "--json", env=env).stdout)["devices"]
        return [(device["compute_units"], device["caches"]) for device in devices]

    assert cores({"OMP_PROC_BIND": "true"}) == cores({})


def test_without_a_platform_the_hosts_run(clsweep, tmp_path):
    (tmp_path / "none").mkdir()
    run = clsweep.run(*select(devices=None), env={"OCL_ICD_VENDORS": "none"})
    assert run.status == 0 and "Install a driver" in run.stderr
    assert {case["device"] for case in run.cases} == {"openmp", "serial"}


def test_a_copied_binary_writes_a_dated_file_that_names_no_host_or_folder(clsweep, tmp_path):
    copy = shutil.copy(BINARY, tmp_path / "copy")
    done = subprocess.run(
        [copy, "run", *select()], cwd=tmp_path, env=clsweep.env, capture_output=True, text=True
    )
    (written,) = tmp_path.glob("clsweep-*")
    assert done.returncode == 0 and written.name in done.stdout
    text = written.read_text()
    assert not any(private in text for private in (f'"{socket.gethostname()}"', str(tmp_path), str(ROOT)))


@pytest.mark.parametrize(("env", "coloured"), [({"NO_COLOR": ""}, True), ({"NO_COLOR": "1"}, False)])
def test_colour_needs_a_terminal_and_consent(clsweep, env, coloured):
    terminal, line = pty.openpty()
    clsweep.run(*select(), faults=[{"fault": "skip"}], env={"TERM": "xterm", **env}, stdout=line)
    shown = os.read(terminal, 65536).decode()
    os.close(terminal)
    os.close(line)
    assert "wrong" in shown and ("\x1b[31m" in shown) == coloured


@pytest.mark.parametrize(
    ("words", "named"),
    [
        (["run", "--workloads", "multiply,nope"], "'nope'; choose from .*triad"),
        (["run", "--types", "f128"], "'f128'; choose from i32, f32, f64, f16"),
        (["run", "--devices", "radeon"], "'radeon'; choose from cl0.0"),
        (["run", "--devices", "gpu"], "'gpu'"),
        (["run", "--local", "0"], "'0'"),
        (["run", "--params", "mode=fast"], "'mode=fast'; choose from.*pinned"),
        (["run", "--workloads", "group_index", "--variants", "tuned"], "matches nothing"),
        (["run", "--benchmark_filter=nothing"], "'nothing' matches no case"),
        (["run", "--benchmark_filter=("], "regular expression"),
        (["run", "--benchmark_nope"], "benchmark_nope"),
        (["run", "--resume"], "needs --out"),
        (["run", "--resume", "--out", "typo.json"], "no run to resume"),
        (["run", "--nope"], "--nope"),
        (["nope"], "'nope'; choose from devices"),
        (["show", "multiply", "--size", "1G"], "more than 16M"),
        (["advise", "absent.json"], "absent.json"),
    ],
)
def test_bad_usage_is_named_before_anything_runs(clsweep, tmp_path, words, named):
    outcome = clsweep(*words)
    assert outcome.status == 2 and outcome.stdout == ""
    assert re.search(named, outcome.stderr) and outcome.stderr.count("\n") == 1
    assert not list(tmp_path.iterdir())


def test_google_benchmark_flags(clsweep, tmp_path):
    options = select("multiply,fill", devices="serial", sizes="64,128")
    listed = clsweep("run", *options, "--benchmark_list_tests", "--benchmark_filter=-^fill|size:64")
    assert listed.stdout == "multiply/i32/plain/serial/size:128/local:none\n"
    run = clsweep(
        *("run", *options, "--out", OUT, "--benchmark_filter=fill.*128", "--benchmark_repetitions=3"),
        *("--benchmark_min_time=7x", "--benchmark_out=gb.json", "--benchmark_time_unit=us"),
        env={"BENCHMARK_REPETITIONS": "2", "BENCHMARK_LIST_TESTS": "true"},
    )
    rows = strict_json((tmp_path / "gb.json").read_text())["benchmarks"]
    assert [row.get("aggregate_name") for row in rows] == [None] * 3 + ["mean", "median", "stddev", "cv"]
    assert rows[0]["iterations"] == 7
    assert rows[4]["real_time"] == pytest.approx(run.cases[0]["seconds"]["median"] * 1e6)
    table = clsweep.run(*options, "--benchmark_format=csv", "--benchmark_filter=fill.*128")
    samples = table.cases[0]["seconds"]["samples"]
    times = [float(row["real_time"]) for row in csv.DictReader(table.stdout.splitlines())]
    assert times[:3] == pytest.approx([sample * 1e9 for sample in samples])
    assert times[-1] == pytest.approx(statistics.stdev(samples) / statistics.mean(samples))
    for form in ("console", "csv", "json"):
        shown = clsweep.run(*options, f"--benchmark_format={form}").stdout
        assert "fill/i32" in shown and not re.search(rf"(?i)\bnan\b|host_name|{BINARY.parent}", shown)
    printed = clsweep.run(*options, "--benchmark_format=json", "--benchmark_report_aggregates_only")
    assert {row["run_type"] for row in json.loads(printed.stdout)["benchmarks"]} == {"aggregate"}


def test_google_benchmarks_own_compare_reads_the_file(clsweep, tmp_path):
    tool = need("/usr/share/benchmark/compare.py", "libbenchmark-tools")
    for name in ("old.json", "new.json"):
        run = clsweep.run(*select(devices="cpu,serial"), "--repetitions", "9", "--out", name)
    command = [sys.executable, tool, "benchmarks", "old.json", "new.json"]
    compared = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stdout
    for case in run.cases:
        assert f"{case['name']}_pvalue" in compared
