"""The digest of the results collection that is installed with the program, for `clsweep check`.

Each line is one run with only its peak cases, so that it stays small and quick to read.
"""

import json
from collections.abc import Sequence
from typing import Any

from .model import Result
from .reading.strict_json import read_json

FILE_NAME = "yardsticks.jsonl"

_DEVICE_FIELDS = (
    *("id", "kind", "name", "board_name", "driver", "platform"),
    *("compute_units", "memory_bytes", "caches", "conditions"),
)
_CASE_FIELDS = ("name", "workload", "type", "variant", "device", "size", "status", "regime", "bytes", "ops")


def digest(runs: Sequence[Result]) -> str:
    lines = (json.dumps(_entry(run), separators=(",", ":")) + "\n" for run in runs)
    return "".join(lines)


def _entry(run: Result) -> dict[str, Any]:
    stored: Any = read_json(run.path)  # which has passed the schema
    # A busy machine, a debug build or an ailing device is no standard.
    is_slowed = any(_tells_of_slowing(warning) for warning in run.warnings)
    ailing = {
        exam.device
        for exam in (run.check.devices if run.check else [])
        for finding in exam.findings
        if finding.verdict == "fail" or (finding.verdict, finding.test) == ("warn", "speed")
    }
    fastest: dict[tuple[str, str, str], tuple[float, dict[str, Any]]] = {}
    for case, source in zip(run.cases, stored["cases"], strict=True):
        in_memory = case.role == "memory" and case.regime == "memory"
        rate = (
            case.gb_per_s if in_memory else case.gops if case.role in ("arithmetic", "matrix_units") else None
        )
        if not rate or is_slowed or source["device"] in ailing or case.variant != "tuned" or case.params:
            continue
        key = (source["device"], case.workload, case.type)
        if key not in fastest or rate > fastest[key][0]:
            fastest[key] = (rate, _without_samples(source) | {"role": case.role})
    return {
        "name": run.path.name,
        "devices": [{name: device.get(name) for name in _DEVICE_FIELDS} for device in stored["devices"]],
        "cases": [case for _, case in fastest.values()],
    }


def _tells_of_slowing(warning: str) -> bool:
    is_disturbed = warning.startswith("The machine was busy") and "No samples from that time" not in warning
    return is_disturbed or "debug build" in warning


def _without_samples(case: dict[str, Any]) -> dict[str, Any]:
    return {name: case.get(name) for name in _CASE_FIELDS} | {
        "seconds": {name: case["seconds"][name] for name in ("median", "low", "high")},
        "wall_seconds": case.get("wall_seconds"),
        "blocks": {} if case.get("blocks") else None,  # whether its interval allows for drift
    }
