"""Large inputs, made from the real runs in results/. Their times are printed, not asserted.

python3 -m pytest -s tests/slow/test_scale.py
"""

import json
import random
import subprocess
import sys
import time

import pytest
from made_up import ROOT, real_runs, save, slowed

CASES = 100_000
MACHINES = 100
RELEASE = "41daaef"


def measure(name, *arguments, tree=ROOT):
    """Returns a script's wall time and peak memory. GNU time is small; a fork of pytest would count too."""
    command = ["/usr/bin/time", "-f", "%M", sys.executable, tree / "scripts" / f"{name}.py", *arguments]
    start = time.monotonic()
    done = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
    seconds = time.monotonic() - start
    assert done.returncode == 0, done.stderr
    return seconds, 1024 * int(done.stderr.split()[-1])


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    folder = tmp_path_factory.mktemp("release")
    archive = subprocess.check_output(["git", "archive", RELEASE, "scripts", "results/h200.json"], cwd=ROOT)
    subprocess.run(["tar", "x"], input=archive, cwd=folder, check=True)
    return folder


@pytest.fixture(scope="module")
def many_cases(tmp_path_factory):
    return enlarged(ROOT / "tests/runs/h200.json", tmp_path_factory.mktemp("scale"))


@pytest.fixture(scope="module")
def many_released_cases(release):
    return enlarged(release / "results/h200.json", release)


def enlarged(path, folder):
    """A real run's cases and Google Benchmark rows, repeated at other sizes."""
    content = json.loads(path.read_text())
    cases, rows = content["cases"], content["benchmarks"]
    content["cases"] = []
    for number in range(CASES):
        copy, case = number // len(cases), cases[number % len(cases)]
        size = [case["size"][0] + copy, *case["size"][1:]]
        content["cases"].append(case | {"name": f"{case['name']}/{copy}", "size": size})
    content["benchmarks"] = rows * (CASES // len(cases))
    return save(folder / "many.json", content)


@pytest.mark.parametrize("view", ["summary", "speedup", "sizes", "local"])
@pytest.mark.parametrize("output_format", ["text", "csv"])
def test_table_on_100_000_cases(many_cases, view, output_format):
    seconds, memory = measure("table", many_cases, "--view", view, "--format", output_format)
    megabytes = many_cases.stat().st_size / 1e6
    print(f"\n{view} as {output_format}, from {megabytes:.0f} MB: {seconds:.1f} s, {memory / 1e6:.0f} MB")
    assert memory <= 1e9


@pytest.mark.parametrize("file", ["many_cases", "many_released_cases"])
@pytest.mark.parametrize("name", ["table", "report", "compare"])
def test_100_000_cases_beside_the_release(request, release, tmp_path, file, name):
    path, out = request.getfixturevalue(file), tmp_path / "out.html"
    arguments = {"table": [path], "report": [path, "--out", out], "compare": [path, path]}[name]
    turns = [[measure(name, *arguments, tree=tree) for tree in (release, ROOT)] for _ in range(2)]
    (before, _), (now, memory) = map(min, zip(*turns, strict=True))
    print(f"\n{name} on {file}: {now:.1f} s, and {before:.1f} s in the release; {memory / 1e6:.0f} MB")
    assert memory <= 2e9


def test_report_on_100_machines(tmp_path):
    runs, generator = [json.loads(path.read_text()) for path in real_runs()], random.Random(1)
    for number in range(MACHINES):
        content = slowed(runs[number % len(runs)], generator.uniform(1, 3))
        content["run"]["label"] = f"node{number:03}"
        save(tmp_path / "runs" / f"node{number:03}.json", content)
    seconds, _ = measure("report", tmp_path / "runs", "--out", tmp_path / "page.html")
    page = (tmp_path / "page.html").read_bytes()
    print(f"\nreport: {seconds:.1f} s, {len(page) / 1e6:.1f} MB")
    assert len(page) <= 10e6
    assert all(f"node{number:03}".encode() in page for number in range(MACHINES))
