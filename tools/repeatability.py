#!/usr/bin/env python3
"""Says how well the intervals and verdicts of identical runs agree, as in docs/repeatability.md."""

import argparse
import json
import statistics
from collections.abc import Iterable, Iterator
from itertools import combinations
from pathlib import Path
from typing import Any, NamedTuple

Run = dict[str, Any]


class Figure(NamedTuple):
    middle: float
    low: float
    high: float
    verdict: str | None = None


def ratios(run: Run) -> dict[str, Figure]:
    subject = ("workload", "type", "params", "size", "device", "against")
    return {
        str([one[key] for key in subject]): Figure(one["ratio"], one["low"], one["high"], one["verdict"])
        for one in run["advice"]["comparisons"]
    }


def times(cases: Iterable[dict[str, Any]]) -> dict[str, Figure]:
    return {
        case["name"]: Figure(*(case["seconds"][key] for key in ("median", "low", "high")))
        for case in cases
        if case["status"] == "ok"
    }


def gpu_memory_times(run: Run) -> dict[str, Figure]:
    gpus = {device["id"] for device in run["devices"] if device["kind"] == "gpu"}
    return times(
        case
        for case in run["cases"]
        if case["device"] in gpus and case.get("regime") == "memory" and case.get("timer") == "event"
    )


def pairs(runs: list[dict[str, Figure]]) -> Iterator[tuple[Figure, Figure]]:
    for one, other in combinations(runs, 2):
        yield from ((one[key], other[key]) for key in one.keys() & other.keys())


def agreement(runs: list[dict[str, Figure]]) -> str:
    meet = [a.low <= b.high and b.low <= a.high for a, b in pairs(runs)]
    if not meet:
        return "none in common"
    width = statistics.median((one.high - one.low) / 2 / one.middle for run in runs for one in run.values())
    return f"{statistics.mean(meet):.1%} of {len(meet)} pairs meet, median half-width {width:.1%}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, help="result files of version 1.1 or later")
    runs = [json.loads(path.read_bytes()) for path in parser.parse_args().files]
    if not all("comparisons" in run.get("advice", {}) for run in runs):
        parser.error("a file has no comparisons; use runs of version 1.1 or later")
    all_ratios = [ratios(run) for run in runs]
    print("ratios:", agreement(all_ratios))
    print("cases:", agreement([times(run["cases"]) for run in runs]))
    print("a GPU's memory-sized kernels:", agreement([gpu_memory_times(run) for run in runs]))
    opposite = sum({a.verdict, b.verdict} == {"faster", "slower"} for a, b in pairs(all_ratios))
    print("pairs with opposite verdicts:", opposite)
    print("runs that were busy:", sum("machine was busy" in " ".join(run["run"]["warnings"]) for run in runs))
    print("seconds:", *(f"{run['run']['seconds']:.1f}" for run in runs))


if __name__ == "__main__":
    main()
