"""Real files of every format that was released. They are never regenerated."""

import json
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
    assert table.status == 0 and "NVIDIA H200" in table.stdout and "EUR" in table.stdout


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
