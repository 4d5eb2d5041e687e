"""Real files of every format that was released. They are never regenerated."""

import json
import re
import shutil
from pathlib import Path

import pytest

FORMATS = sorted(path for path in (Path(__file__).parents[1] / "formats").iterdir() if path.is_dir())
assert FORMATS


@pytest.mark.parametrize("folder", FORMATS, ids=lambda folder: folder.name)
def test_results_and_price_sheets_open_whole(clsweep, folder):
    result = folder / "result.json"
    stored = json.loads(result.read_text())
    advice = json.loads(clsweep("advise", result, "--json").stdout)
    assert advice["local_sizes"][0]["best"] == stored["advice"]["local_sizes"][0]["best"]
    table = clsweep("table", result, "--specs", folder / "specs.csv")
    assert table.status == 0 and stored["devices"][0]["name"] in table.stdout and "EUR" in table.stdout


@pytest.mark.parametrize("folder", FORMATS, ids=lambda folder: folder.name)
def test_a_fleets_folder_is_gathered(clsweep, tmp_path, folder):
    shutil.copytree(folder / "fleet", tmp_path / "fleet")
    table = clsweep("fleet", "--gather", "fleet")
    assert table.status == 0 and re.search(r"^g07 +serial .*(ok|pass)", table.stdout, re.MULTILINE), table


@pytest.mark.parametrize("folder", FORMATS, ids=lambda folder: folder.name)
def test_a_killed_runs_journal_opens_whole(clsweep, tmp_path, folder):
    # It cannot be resumed on another machine, but a new run must save what it holds.
    shutil.copy(folder / "killed.journal.txt", tmp_path / "killed.json.journal")
    lines = [json.loads(line) for line in (folder / "killed.journal.txt").read_text().splitlines() if line]
    finished = [line["case"] for line in lines if "case" in line]
    assert clsweep.run("--devices", "serial", "--sizes", "8", "--out", "killed.json").status == 0
    saved = json.loads((tmp_path / "killed-unfinished.json").read_text())["cases"]
    assert finished and [(case["name"], case["seconds"]) for case in saved] == [
        (case["name"], case["seconds"]) for case in finished
    ]


def test_a_journal_of_version_1_0_resumes_with_its_results_and_its_samples(clsweep, tmp_path):
    first, *rest = map(json.loads, (FORMATS[0] / "killed.journal.txt").read_text().split("\n")[1:-1])
    devices = json.loads(clsweep("devices", "--json").stdout)["devices"]
    first["devices"] = [device for device in devices if device["id"] == "serial"]  # as if it had run here
    (tmp_path / "killed.json.journal").write_text("".join(json.dumps(line) + "\n" for line in (first, *rest)))
    run = clsweep("run", "--resume", "--out", "killed.json")
    assert run.status == 0 and [len(case["seconds"]["samples"]) for case in run.cases] == [6] * 4, run
    assert run.cases[0]["role"] == "memory" and "began with clsweep 1.0.0" in run.stdout
    cases = {case["name"]: case for case in run.cases}
    for line in (line for line in rest if "sample" in line):
        seconds = line["sample"]["total_wall"] / line["sample"]["launches"]
        assert seconds in cases[line["of"]]["seconds"]["samples"]


def test_every_published_file_gets_advice_and_its_tuned_source(clsweep):
    root = FORMATS[0].parents[2]
    files = [path for path in (root / "results").rglob("*.json") if path.name != "schema.json"]
    for path in [*files, *FORMATS[0].parent.glob("*/*.json")]:
        advice = clsweep("advise", path, "--json")
        assert advice.status == 0, path
        paired = {one["paired"] for one in json.loads(advice.stdout)["comparisons"]}
        run = json.loads(path.read_text())["run"]
        if run["version"] == "1.0.0":
            assert True not in paired, path
        elif not run["warnings"]:  # on a busy machine, two sides may keep different rounds
            assert False not in paired, path
    assert "build options" in clsweep("source", "multiply", "--from", FORMATS[0] / "result.json").stdout
