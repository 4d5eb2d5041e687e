"""The few cases of a large file that the summary needs the program to compare.

A comparison rests on its two cases alone, and the program takes seconds to read 100,000.
"""

import json
import math
from collections import defaultdict
from itertools import chain, combinations, groupby
from operator import attrgetter

from ..model import Case, Extent, Result
from ..summary import grouped
from .fields import Json

_MOST_SIDES = 200  # of one workload, since each pair of them is looked at
_LONGEST_CASE_BYTES = 64 * 1024


def at_largest_sizes(result: Result, document: Json, data: bytes) -> bytes | None:
    """A result file of each workload at the largest size of each pair of sides, and of the caches' curves.

    None if only the whole file will do.
    """
    sides = grouped(result.cases, attrgetter("status", "twin", "workload", "type", "device", "params"))
    work: dict[tuple[str, str], list[list[Case]]] = defaultdict(list)
    for side in sides.values():
        if side[0].ok:
            work[side[0].twin or side[0].workload, side[0].type].append(side)
    wanted: set[Case] = set()
    for rivals in work.values():
        if len(rivals) > _MOST_SIDES or rivals[0][0].is_users:  # a tuning run's answer rests on every case
            return None
        wanted.update(chain(*rivals) if rivals[0][0].group == "hierarchy" else _at_largest(rivals))
    sources = _sources([case for case in result.cases if case in wanted], data)
    if sources is None:
        return None
    return json.dumps(
        {key: document.get(key) for key in ("format", "run", "devices")} | {"cases": sources}
    ).encode()


def _at_largest(sides: list[list[Case]]) -> list[Case]:
    sizes = [{case.size for case in side} for side in sides]
    ranked = sorted(set().union(*sizes), key=math.prod, reverse=True)
    chosen: set[Extent] = set()
    for one, other in combinations(sizes, 2):
        shared = (size for size in ranked if size in one and size in other)
        chosen.update(next((list(equals) for _, equals in groupby(shared, math.prod)), []))
    return [case for side in sides for case in side if case.size in chosen]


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
