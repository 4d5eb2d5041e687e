"""Real runs through `compare`, in about 20 minutes: python3 -m pytest -s tests/slow/test_compare_runs.py

CLSWEEP_RUN_OPTIONS, such as --quick, replaces the default run.
"""

import json
import os
import shlex
import subprocess

import pytest
from made_up import ROOT, save, script, slowed

PAIRS = 10


@pytest.fixture(scope="module")
def pairs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs")
    binary = os.environ.get("CLSWEEP", ROOT / "build/clsweep")
    options = shlex.split(os.environ.get("CLSWEEP_RUN_OPTIONS", ""))
    paths = [folder / f"{number:02}.json" for number in range(2 * PAIRS)]
    for path in paths:
        done = subprocess.run([binary, "run", *options, "--out", path], capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
    return list(zip(paths[::2], paths[1::2], strict=True))


def is_slowdown(old, new):
    done = script("compare", old, new)
    assert done.returncode in (0, 1) and not done.stderr, done.stderr
    print(done.stdout.splitlines()[-1])
    return done.returncode == 1


def test_at_most_one_of_ten_identical_pairs_is_called_a_slowdown(pairs):
    assert sum(is_slowdown(old, new) for old, new in pairs) <= 1


def test_every_pair_is_a_slowdown_once_the_second_run_takes_twice_as_long(pairs, tmp_path):
    for old, new in pairs:
        assert is_slowdown(old, save(tmp_path / "slower.json", slowed(json.loads(new.read_text()), 2)))
