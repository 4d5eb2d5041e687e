"""Reads the member `check`. Only the verdicts, the devices' ids and the findings are required."""

from collections.abc import Sequence

from ..checkup import HEALTH, Checkup, Examination, Finding, Soak, SoakLoad, SoakPoint
from . import fields
from .fields import FieldError, Json

_DECIDED = ("pass", "warn", "fail")


def read_check(source: Json) -> Checkup:
    return Checkup(
        verdict=_verdict(source, _DECIDED),
        interrupted=fields.flag(source, "interrupted", False),
        devices=list(map(_examination, fields.objects(source, "devices"))),
        problems=fields.sentences(source, "problems"),
    )


def _verdict(source: Json, allowed: Sequence[str]) -> str:
    if (verdict := fields.text(source, "verdict")) not in allowed:
        raise FieldError("verdict", f"one of {', '.join(allowed)}")
    return verdict


def _examination(source: Json) -> Examination:
    soak = fields.mapping(source, "soak")
    state = fields.mapping(source, "before") or fields.mapping(source, "after")
    return Examination(
        device=fields.text(source, "device", required=True),
        verdict=_verdict(source, _DECIDED),
        findings=list(map(_finding, fields.objects(source, "findings"))),
        soak=_soak(soak) if soak else None,
        power_limit_w=fields.number(state, "power_limit_w"),
        slowdown_celsius=_celsius(state, "slowdown_celsius"),
        max_clock_mhz=fields.number(state, "max_clock_mhz"),
    )


def _finding(source: Json) -> Finding:
    return Finding(
        test=fields.text(source, "test", required=True),
        verdict=_verdict(source, HEALTH),
        message=fields.text(source, "message", required=True),
        cause=fields.text(source, "cause"),
    )


def _soak(source: Json) -> Soak:
    loads = list(map(_load, fields.objects(source, "loads")))
    return Soak(
        start_seconds=fields.number(source, "start_seconds") or 0.0,
        seconds=fields.number(source, "seconds") or 0.0,
        loads=loads,
        points=[_point(point, len(loads)) for point in fields.objects(source, "points")],
        fell_at_seconds=fields.number(source, "fell_at_seconds"),
        ended_by=fields.text(fields.mapping(source, "mishap"), "cause"),
    )


def _load(source: Json) -> SoakLoad:
    return SoakLoad(
        workload=fields.text(source, "workload"),
        type=fields.text(source, "type"),
        burst_gops=fields.number(source, "burst_gops") or None,
        sustained_gops=fields.number(source, "sustained_gops") or None,
    )


def _point(source: Json, loads: int) -> SoakPoint:
    """A load that had no launch in the stretch has no rate."""
    rates = [fields.number({"gops": rate}, "gops") or None for rate in fields.items(source, "gops")]
    reading = fields.mapping(source, "reading")
    return SoakPoint(
        at_seconds=fields.number(source, "at_seconds") or 0.0,
        gops=(rates + [None] * loads)[:loads],
        celsius=_celsius(reading, "celsius"),
        watts=fields.number(reading, "watts"),
        clock_mhz=fields.number(reading, "clock_mhz"),
        throttles=fields.sentences(reading, "throttles"),
    )


def _celsius(source: Json, key: str) -> float | None:
    """The one figure that can be below zero."""
    value = source.get(key)
    return float(value) if isinstance(value, int | float) and -274 < value < 0 else fields.number(source, key)
