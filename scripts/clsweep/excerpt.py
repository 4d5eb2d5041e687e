"""The few cases of a large file that the summary needs the program to compare.

A comparison rests on its two cases alone, and the program takes seconds to read 100,000.
"""

import json
import math
from collections import defaultdict
from itertools import combinations

from .fields import Json
from .model import Case, Extent, Params, Result

_MOST_SIDES = 200  # of one workload, since each pair of them is looked at
_LONGEST_CASE_BYTES = 64 * 1024


def at_largest_sizes(result: Result, document: Json, data: bytes) -> bytes | None:
    """A result file of each workload at the largest size of each pair of sides, and of the caches' curves.

    None if only the whole file will do.
    """
    work: dict[tuple[str, str], list[Case]] = defaultdict(list)
    for case in result.cases:
        if case.ok:
            work[case.twin or case.workload, case.type].append(case)
    wanted: set[Case] = set()
    for cases in work.values():
        sides: dict[tuple[str, str, Params], set[Extent]] = defaultdict(set)
        for case in cases:
            sides[case.device, case.workload, case.params].add(case.size)
        if len(sides) > _MOST_SIDES or cases[0].is_users:  # a tuning run's answer rests on every case
            return None
        wanted.update(cases if cases[0].group == "hierarchy" else _at_largest(cases, list(sides.values())))
    sources = _sources([case for case in result.cases if case in wanted], data)
    if sources is None:
        return None
    return json.dumps(
        {key: document.get(key) for key in ("format", "run", "devices")} | {"cases": sources}
    ).encode()


def _at_largest(cases: list[Case], sides: list[set[Extent]]) -> list[Case]:
    elements = {size: math.prod(size) for size in set().union(*sides)}
    largest = {
        max(map(elements.__getitem__, one & other), default=0) for one, other in combinations(sides, 2)
    }
    return [case for case in cases if elements[case.size] in largest]


def _sources(cases: list[Case], data: bytes) -> list[Json] | None:
    """Each as the file has it, in one pass. A case must begin with its name, as clsweep writes it."""
    sources, at, decoder = [], max(data.find(b'"cases":'), 0), json.JSONDecoder()
    for case in cases:
        at = data.find(json.dumps(case.name).encode(), at)
        start = data.rfind(b"{", 0, max(at, 0))
        try:
            source, _ = decoder.raw_decode(data[start : start + _LONGEST_CASE_BYTES].decode(errors="replace"))
        except ValueError:
            return None
        if type(source) is not dict or (source.get("name"), source.get("status")) != (case.name, "ok"):
            return None
        sources.append(source)
    return sources
