"""From a result file, through the digest and `cmake --install`, to a verdict."""

import json
import subprocess

import pytest
from harness import BINARY, ROOT

from clsweep.reading.reader import load_result
from clsweep.yardsticks import FILE_NAME, digest


@pytest.mark.slow
def test_the_installed_program_holds_speeds_against_its_collection(tmp_path):
    subprocess.run(["cmake", "--install", BINARY.parent, "--prefix", tmp_path], check=True)
    installed = tmp_path / "share/clsweep" / FILE_NAME
    assert installed.read_bytes() == (ROOT / "results" / FILE_NAME).read_bytes()
    out = tmp_path / "mine.json"

    def check():
        options = ["--devices", "serial", "--duration", "0", "--memory", "0", "--json", "--out", out]
        command = [tmp_path / "bin/clsweep", "check", *options]
        return subprocess.run(command, capture_output=True, text=True, timeout=300)

    installed.unlink()
    assert f"{FILE_NAME} is missing" in " ".join(check().stderr.split())

    mine = load_result(out)
    mine.warnings = []  # other tests may have been busy
    entry = json.loads(digest([mine]))
    for case in entry["cases"]:
        case["ops"] *= 100
    installed.write_text(json.dumps(entry))
    speed = json.loads(check().stdout)["devices"][0]["findings"][0]
    assert speed["verdict"] == "warn" and "in the collection (mine.json)" in speed["message"]

    installed.write_text("{")
    damaged = check()
    assert damaged.returncode == 2 and "install clsweep again" in " ".join(damaged.stderr.split())
