#!/usr/bin/env python3
"""Scores the search on a folder of recorded spaces, as in docs/search.md."""

import argparse
import json
import shutil
import statistics
import subprocess
from pathlib import Path


def scores(program: str, space: Path, search: str, seed: int, trials: list[int]) -> list[float]:
    """A shorter search is the start of a longer one, so one replay gives the score after each count."""
    options = [f"--search={search}", f"--seed={seed}", f"--trials={max(trials)}", "--json"]
    replay = subprocess.run(
        [program, "tune", f"--replay={space}", *options], stdout=subprocess.PIPE, check=False
    )
    if replay.returncode != 0:
        raise SystemExit(2)
    answer = json.loads(replay.stdout)
    each = [
        answer["optimum"]["seconds"] / one["seconds"] if one["seconds"] else 0.0 for one in answer["tried"]
    ]
    return [max(each[:count]) for count in trials]


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("give a number from 1 on")
    return int(text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="with a CSV file for each space")
    parser.add_argument("--trials", type=positive, nargs="+", default=[50, 100])
    parser.add_argument("--seeds", type=positive, default=20, help="how many (20)")
    parser.add_argument("--first-seed", type=int, default=1)
    parser.add_argument("--search", default="model")
    parser.add_argument("--program", default=str(Path(__file__).resolve().parents[1] / "build/clsweep"))
    given = parser.parse_args()
    spaces = sorted(given.folder.glob("*.csv"))
    if not spaces:
        parser.error(f"there is no .csv file in {given.folder}")
    if not shutil.which(given.program):
        parser.error(f"cannot run {given.program}; build it, or give --program")
    width = max(len(name) for name in ["trials", *(space.stem for space in spaces)])

    def print_means(name: str, rows: list[list[float]]) -> list[float]:
        means = [statistics.mean(column) for column in zip(*rows, strict=True)]
        print(name.ljust(width), *(f"{mean:7.3f}" for mean in means), flush=True)
        return means

    print("trials".ljust(width), *(f"{count:7}" for count in given.trials))
    seeds = range(given.first_seed, given.first_seed + given.seeds)
    means = [
        print_means(
            space.stem, [scores(given.program, space, given.search, seed, given.trials) for seed in seeds]
        )
        for space in spaces
    ]
    print_means("mean", means)


if __name__ == "__main__":
    main()
