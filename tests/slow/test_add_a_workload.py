"""Follows docs/add-a-workload.md to the letter, in a fresh clone."""

import json
import re
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def test_three_new_files_add_a_verified_workload(tmp_path):
    clone = tmp_path / "clsweep"
    subprocess.run(["git", "clone", "--quiet", ROOT, clone], check=True)
    page = (clone / "docs/add-a-workload.md").read_text()
    files = re.findall(r"^```c(?:pp)?\n(// (\S+)\n.*?)^```", page, re.DOTALL | re.MULTILINE)
    assert len(files) == 3 and sum(text.count("\n") for text, _ in files) <= 80
    for text, name in files:
        assert not (clone / name).exists()
        (clone / name).write_text(text)

    (command,) = re.findall(r"^    (\./run\.sh .*)$", page, re.MULTILINE)
    subprocess.run(command.split(), cwd=clone, check=True)
    cases = json.loads((clone / "difference.json").read_text())["cases"]
    assert {(case["device"], case["variant"]) for case in cases if case["check"] == "verified"} >= {
        (device, variant) for device in ("cl0.0", "openmp", "serial") for variant in ("plain", "tuned")
    }
