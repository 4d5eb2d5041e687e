"""Reads the program's analysis of a run. Nothing is worked out here."""

from .. import program
from ..model import (
    VERDICTS,
    Answer,
    Comparison,
    Effect,
    Hierarchy,
    Leader,
    Level,
    OffloadKey,
    Result,
    Roof,
    row_key,
)
from . import fields
from .fields import FieldError, Json

VERSION = 2


def is_current(advice: Json) -> bool:
    """Older advice has no comparisons, and its sentences can be false about who is faster."""
    version = advice.get("version")
    return isinstance(version, int | float) and version >= VERSION


def add_from_program(result: Result, data: bytes, is_whole_file: bool = True) -> None:
    """data is the file's bytes. If the program cannot help, result.no_advice says why."""
    try:
        advice = program.advise(result.path if is_whole_file else None, data)
        if isinstance(advice, dict) and is_current(advice):
            add(result, advice)
        else:
            result.no_advice = "the clsweep program is too old; update it, or set CLSWEEP to a newer one"
    except program.NoAdvice as error:
        result.no_advice = str(error)
    except FieldError as error:
        result.no_advice = f"in the answer of `clsweep advise`, {error}; update the program and its scripts"


def add(result: Result, advice: Json) -> None:
    """Adds nothing if it raises FieldError."""
    comparisons = _comparisons(result, advice)
    answers = _answers(result, advice)
    roofs = [_roof(source) for source in fields.objects(advice, "roofs")]
    matrix_roofs = [
        _roof(source) for source in fields.objects(advice, "matrix_roofs") if source.get("gb_per_s")
    ]
    hierarchies = {fields.text(one, "device"): _hierarchy(one) for one in fields.objects(advice, "hierarchy")}
    repaid = _launches_to_repay(advice)
    result.comparisons, result.launches_to_repay = comparisons, repaid
    result.advice, result.unanswered = fields.sentences(advice, "headline"), unanswered(advice)
    result.roofs, result.matrix_roofs, result.answers = roofs, matrix_roofs, answers
    for device in result.devices:
        device.hierarchy = hierarchies.get(device.id)
    devices = {device.id: device for device in result.devices}
    for one in comparisons:
        # A case with its copies stands against a plain one, whose own row is not about copies.
        for side in (one,) if one.case.twin else (one, one.inverse()):
            by_size = devices[side.case.device].comparisons.setdefault(row_key(side.case), {})
            by_size.setdefault(side.case.size, []).append(side)


def unanswered(advice: Json) -> list[tuple[str, str]]:
    gaps = fields.objects(advice, "missing")
    return [(fields.text(gap, "question"), fields.text(gap, "command")) for gap in gaps]


def _comparisons(result: Result, advice: Json) -> list[Comparison]:
    cases = {(case.device, case.name): case for case in result.cases if case.ok}
    found = []
    for source in fields.objects(advice, "comparisons"):
        case = cases.get((fields.text(source, "device"), fields.text(source, "case")))
        against = cases.get((fields.text(source, "against"), fields.text(source, "against_case")))
        verdict = fields.text(source, "verdict")
        if verdict not in VERDICTS:
            raise FieldError("verdict", f"one of {', '.join(VERDICTS)}")
        if case and against:  # someone may have taken cases out of the file
            ratio, high = _positive(source, "ratio"), _positive(source, "high")
            low, paired = fields.number(source, "low") or 0, fields.flag(source, "paired", False)
            found.append(Comparison(case, against, ratio, low, high, verdict, paired))
    return found


def _launches_to_repay(advice: Json) -> dict[OffloadKey, int]:
    found = {}
    for source in fields.objects(advice, "offload"):
        device, host, workload, type_name = (
            fields.text(source, key) for key in ("device", "host", "workload", "type")
        )
        found[device, host, workload, type_name] = fields.count(source, "launches_to_repay")
    return found


def _answers(result: Result, advice: Json) -> list[Answer]:
    cases = {case.name: case for case in result.cases if case.ok and case.is_users}
    devices = {device.id: device for device in result.devices}
    found = []
    for source in fields.objects(advice, "fastest"):
        best = [
            Leader(case, _positive(one, "gain"), fields.flag(one, "tied", False))
            for one in fields.objects(source, "best")
            if (case := cases.get(fields.text(one, "name")))
        ]
        # Older advice lists none, and someone may have taken the winner out of the file.
        if best and best[0].case.name == fields.text(source, "case"):
            effects = list(map(_effect, fields.objects(source, "effects")))
            trials, valid = fields.count(source, "trials"), fields.count(source, "valid")
            median, audit = _positive(source, "median_seconds"), fields.text(source, "audit")
            found.append(Answer(devices[best[0].case.device], best, effects, trials, valid, median, audit))
    return found


def _effect(source: Json) -> Effect:
    slowdowns = {
        fields.text(one, "value"): _positive(one, "slowdown") for one in fields.objects(source, "values")
    }
    return Effect(fields.text(source, "name"), fields.text(source, "verdict"), slowdowns)


def _roof(source: Json) -> Roof:
    gb_per_s, gops, ridge_point = (_positive(source, key) for key in ("gb_per_s", "gops", "ridge_point"))
    device, type_name, caveat = (fields.text(source, key) for key in ("device", "type", "caveat"))
    return Roof(device, type_name, gb_per_s, gops, ridge_point, caveat)


def _hierarchy(source: Json) -> Hierarchy:
    levels = [
        Level(fields.count(level, "bytes"), fields.number(level, "ns"), fields.number(level, "gb_per_s"))
        for level in fields.objects(source, "levels")
    ]
    claims = (
        (fields.count(one, "level"), fields.count(one, "bytes")) for one in fields.objects(source, "claimed")
    )
    claimed = {f"L{level}" if level else "cache": size for level, size in claims}
    return Hierarchy(levels, claimed, fields.text(source, "claimed_by"))


def _positive(source: Json, key: str) -> float:
    if value := fields.number(source, key):
        return value
    raise FieldError(key, "a number above 0")
