"""Orders the names of nodes, and writes many as one list that `--nodes` takes."""

import re
from collections.abc import Iterable


def natural_order(name: str) -> list[str]:
    return [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", name)]


def hostlist(names: Iterable[str]) -> str:
    """Such as g[01-03,07],login."""
    runs: dict[tuple[str, bool], list[list[str]]] = {}  # by stem: the first and last number of each run
    for name in sorted(names, key=natural_order):
        stem = name.rstrip("0123456789")
        number = name[len(stem) :]
        own = runs.setdefault((stem, bool(number)), [])
        if own and number and number == str(int(own[-1][1]) + 1).zfill(len(own[-1][0])):
            own[-1][1] = number
        else:
            own.append([number, number])
    lists = []
    for (stem, _), own in runs.items():
        numbers = ",".join(first if first == last else f"{first}-{last}" for first, last in own)
        lists.append(stem + (numbers if numbers == own[0][0] else f"[{numbers}]"))
    return ",".join(lists)
