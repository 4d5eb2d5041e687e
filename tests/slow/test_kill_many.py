"""Killed at 50 seeded moments and resumed, a run always ends as an uninterrupted one does."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "e2e"))

from harness import Clsweep
from killing import kill_and_resume, uninterrupted


def test_killed_at_fifty_moments(tmp_path, tmp_path_factory):
    clsweep = Clsweep(tmp_path.resolve(), tmp_path_factory.mktemp("pocl-cache"))
    try:
        whole = uninterrupted(clsweep)
        for seed in range(100, 150):
            print(f"seed {seed}")
            kill_and_resume(clsweep, whole, seed)
    finally:
        clsweep.close()
