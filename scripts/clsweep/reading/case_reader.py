"""Makes a case from its JSON. For a large file this is most of the time that any command takes."""

import functools
from typing import Any

from ..model import FAILURES, NOISY_ABOVE, Case, Trial
from ..text import plain
from . import fields
from .fields import FieldError, Json
from .migration import migrate

# A file has few combinations of these and the parameters, so each is checked only once.
_WORDS = (
    "workload",
    "group",
    "type",
    "variant",
    "device",
    "status",
    "reason",
    "role",
    "twin",
    "timer",
    "regime",
)
_SHARED = (*_WORDS, "disturbed", "pending", "zero_copy")


def read_case(source: Json) -> Case:
    get = source.get
    params = fields.mapping(source, "params")
    shared = ("role" in source, *map(get, _SHARED), *params, *params.values())
    try:
        like = _pattern(*shared)
    except TypeError:  # a list or an object cannot be looked up
        like = _pattern.__wrapped__(*shared)
    name = get("name")
    case = Case(
        plain(name) if type(name) is str else fields.text(source, "name", required=True),
        like.workload,
        like.group,
        like.type,
        like.variant,
        like.device,
        fields.extent(source, "size"),
        None if get("local") is None else fields.extent(source, "local"),
        like.params,
        like.status,
        like.reason,
        fields.count(source, "bytes"),
        fields.count(source, "ops"),
        fields.count(source, "working_set_bytes"),
    )
    case.role, case.twin, case.any_integer = like.role, like.twin, like.any_integer
    case.from_blocks, case.disturbed, case.pending = get("blocks") is not None, like.disturbed, like.pending
    if get("trial") is not None and (trial := fields.mapping(source, "trial")):
        by_chance, raced = fields.flag(trial, "by_chance", True), fields.flag(trial, "raced", False)
        case.trial = Trial(fields.count(trial, "number"), by_chance, raced, fields.number(trial, "seconds"))
    if like.status == "ok":  # whatever the file says, any other case gets no rate
        case.timer, case.regime, case.zero_copy = like.timer, like.regime, like.zero_copy
        _add_times(case, source)
        _add_details(case, source)
    return case


@functools.lru_cache(maxsize=4096, typed=True)
def _pattern(has_role: bool, *values: Any) -> Case:
    """values are those of _SHARED, then the parameters' names, and then their values."""
    source, listed = dict(zip(_SHARED, values, strict=False)), values[len(_SHARED) :]
    params = dict(zip(listed[: len(listed) // 2], listed[len(listed) // 2 :], strict=True))
    case = Case(
        name="",
        workload=fields.text(source, "workload", required=True),
        group=fields.text(source, "group") or "user",
        type=fields.text(source, "type", required=True),
        variant=fields.text(source, "variant", required=True),
        device=fields.text(source, "device", required=True),
        size=(),
        local=None,
        params=tuple(sorted(fields.facts(params).items())),
        status=fields.text(source, "status", required=True),
        reason=fields.text(source, "reason"),
        role=fields.text(source, "role"),
        twin=fields.text(source, "twin"),
        disturbed=fields.flag(source, "disturbed", False),
        pending=fields.flag(source, "pending", False),
    )
    if case.variant not in ("plain", "tuned"):
        raise FieldError("variant", "plain or tuned")
    if not has_role:
        del source["role"]
    migrate(source, case)
    if case.ok:
        case.timer, case.regime = fields.text(source, "timer"), fields.text(source, "regime")
        case.zero_copy = fields.flag(source, "zero_copy", False)
    elif case.status not in ("skipped", *FAILURES):
        raise FieldError("status", f"one of ok, skipped, {', '.join(FAILURES)}")
    return case


def _add_times(case: Case, source: Json) -> None:
    number, seconds = fields.number, fields.mapping(source, "seconds")
    median = number(seconds, "median")
    if median is None:
        raise FieldError("seconds.median", "a number in an ok case")
    low, high = number(seconds, "low") or median, number(seconds, "high") or median
    case.median, case.low, case.high = (
        median,
        low if low < median else median,
        high if high > median else median,
    )
    count = fields.count(seconds, "sample_count") or len(fields.items(seconds, "samples"))  # see abridge.py
    case.sample_count = count if count < 6 else 6
    case.wall_seconds = number(source, "wall_seconds") or 0.0
    case.gb_per_s, case.gops = number(source, "gb_per_s"), number(source, "gops")
    noisy = source.get("noisy")
    case.noisy = noisy if type(noisy) is bool else fields.flag(source, "noisy", case.margin > NOISY_ABOVE)


def _add_details(case: Case, source: Json) -> None:
    if source.get("form") is not None:
        case.form = fields.text(fields.mapping(source, "form"), "name")
    if source.get("note_codes") and "caveat" in (codes := fields.items(source, "note_codes")):
        notes = zip(codes, fields.sentences(source, "notes"), strict=False)
        case.caveat = " ".join(note for code, note in notes if code == "caveat")
    if not (metrics := fields.mapping(source, "metrics")):
        return
    if case.role == "load_latency":
        case.loads = fields.number(metrics, "loads") or 0
        case.ns_per_load = fields.number(metrics, "ns_per_load")
    if "watts" in metrics:
        case.watts = fields.number(metrics, "watts")
        case.gops_per_watt = fields.number(metrics, "gops_per_watt")
        case.gb_per_s_per_watt = fields.number(metrics, "gb_per_s_per_watt")
    error = metrics.get("relative_error")
    if isinstance(error, int | float) and abs(error) < 1e300:
        case.relative_error = float(abs(error))
