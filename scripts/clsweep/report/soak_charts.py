"""A soak over time: the loads' rates, and what the sensors read meanwhile."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import groupby

from ..checkup import Examination, Soak, SoakPoint
from ..figures import significant
from ..model import Device, ops_unit
from .charts import Slowdown, TimeChart

_SLOWDOWNS: dict[str, Slowdown] = {
    "power_cap": "power",
    "thermal": "heat",
    "hardware_thermal": "heat",
    "power_brake": "hardware",
    "hardware_slowdown": "hardware",
}
_ENDINGS = {
    "wrong_output": "ended by a wrong answer",
    "crashed": "ended by a crash",
    "timeout": "ended by a hang",
    "interrupted": "interrupted",
}


def charts_of(device: Device, own: Examination) -> Iterator[tuple[str, TimeChart]]:
    """Each with a word for its name. What was not read gets no chart."""
    soak = own.soak
    if not soak or not soak.points:
        return
    start = soak.start_seconds  # the findings count from the device's own start too
    edges = [0, *(point.at_seconds - start for point in soak.points)]
    chart = partial(
        TimeChart,
        edges=edges,
        look=device.look,
        slowdowns=_slowdowns(soak, edges),
        fell_at=None if soak.fell_at_seconds is None else soak.fell_at_seconds - start,
        ending=_ENDINGS.get(soak.ended_by, "ended by an error") if soak.ended_by else "",
        ended_at=max(soak.seconds, edges[-1]),
    )
    if rates := _shares_of_burst(soak):
        yield "soak", chart(f"{device.label}: rate in the soak", "% of the burst", rates, ("burst", 100))
    sensors: list[tuple[str, str, Callable[[SoakPoint], float | None], str, float | None]] = [
        ("temperature", "°C", lambda point: point.celsius, "slows down at", own.slowdown_celsius),
        ("power", "W", lambda point: point.watts, "limit of", own.power_limit_w),
        ("clock", "MHz", lambda point: point.clock_mhz, "maximum of", own.max_clock_mhz),
    ]
    for name, unit, read, words, limit in sensors:
        values = list(map(read, soak.points))
        if any(value is not None for value in values):
            level = (f"{words} {limit:.0f} {unit}", limit) if limit else None
            yield name, chart(f"{device.label}: {name}", unit, [("", values)], level)


def _shares_of_burst(soak: Soak) -> list[tuple[str, list[float | None]]]:
    """Matrix units are ten times as fast as the rest, so only shares fit one axis."""
    curves = []
    for position, load in enumerate(soak.loads):
        rates = [point.gops[position] for point in soak.points]
        if load.burst_gops and any(rates):
            label = f"{load.workload} {load.type}: burst {significant(load.burst_gops, 3)}"
            label += f", sustained {significant(load.sustained_gops, 3)}" if load.sustained_gops else ""
            shares = [rate and 100 * rate / load.burst_gops for rate in rates]
            curves.append((f"{label} {ops_unit(load.type)}", shares))
    return curves


def _slowdowns(soak: Soak, edges: list[float]) -> dict[Slowdown, list[tuple[float, float]]]:
    found: dict[Slowdown, list[tuple[float, float]]] = {}
    for kind in dict.fromkeys(_SLOWDOWNS.values()):
        first = 0
        for holds, run in groupby(kind in map(_SLOWDOWNS.get, point.throttles) for point in soak.points):
            last = first + len(list(run))
            if holds:
                found.setdefault(kind, []).append((edges[first], edges[last]))
            first = last
    return found
