"""A healthy machine never fails its check."""

import json
import os
import subprocess

from workbench import ROOT

BINARY = os.environ.get("CLSWEEP", ROOT / "build/clsweep")


def test_ten_short_checks_end_without_fail(tmp_path):
    for number in range(10):
        # From the second on, each is held against those before it as well.
        against = ["--against", "."] if number else []
        options = ["--duration", "6", "--memory", "5", "--json", "--out", f"{number}.json", *against]
        done = subprocess.run(
            [BINARY, "check", *options], cwd=tmp_path, capture_output=True, text=True, check=False
        )
        assert done.returncode == 0 and json.loads(done.stdout)["verdict"] != "fail", done.stdout
