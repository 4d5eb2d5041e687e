"""Gives the cases of version 1.0 what later ones carry. bench/store/migration.cpp reads the same data."""

import json
from pathlib import Path

from ..model import Case
from .fields import Json

_WORKLOADS: dict[str, Json] = json.loads(Path(__file__).with_name("first_workloads.json").read_bytes())


def migrate(stored: Json, case: Case) -> None:
    if "role" in stored:
        return
    if stored.get("group") == "user" or case.workload not in _WORKLOADS:
        case.any_integer = case.is_users and case.type == "i32"
        return
    declared = _WORKLOADS[case.workload]
    case.group = stored.get("group") or declared["group"]
    if all(param in case.params for param in declared.get("role_params", {}).items()):
        case.role = declared.get("role", "")
    case.twin = declared.get("twin", "")
