"""Chooses what the chart of upload, kernel and download shows.

A run times the whole of upload, kernel and download, and the kernel alone. It does not time the copies within
the whole, so their shares are apportioned, and only where the file supports it.
"""

import json
import math
from pathlib import Path

from ..figures import short_extent
from ..model import Case, Device, row_key
from .charts import Stack, StackChart
from .contests import Contest

# By twin: how many arrays of one length go each way. A result file has only the sum of their bytes.
_ARRAYS: dict[str, dict[str, int]] = json.loads(Path(__file__).with_name("copied_arrays.json").read_bytes())
# Copies at their own measured rates must take about as long as what the kernel leaves of the whole.
_MOST_MISFIT = 1.5
# A bar that is more than so many times the first is cut, or the first's parts would vanish.
_MOST_SPAN, _MOST_SPAN_OF_BASELINE = 5, 30


def where_time_goes(contest: Contest, prefix: str) -> StackChart | None:
    """At the largest size at which the first device's copies were compared, with the baseline if ever."""
    cases = contest.cases
    first = next((side for side in cases if side[1] and cases[side]), None)
    if not first:
        return None
    shared = [size for size in cases[first] if size in cases.get((contest.baseline, False), {})]
    size = (shared or list(cases[first]))[-1]
    stacks = []
    for device in contest.devices:
        if whole := cases.get((device, True), {}).get(size):
            mode = ", with copies" + f" ({whole.param('mode')})" * bool(whole.param("mode"))
            stacks.append(
                Stack(device.short_label + mode, device.look, whole.wall_seconds, _parts(device, whole))
            )
        elif (plain := cases[device, False].get(size)) and (device.is_host or device is contest.baseline):
            label = device.short_label + (", no copies needed" if device.is_host else ", without copies")
            stacks.append(Stack(label, device.look, plain.wall_seconds, {}))
    own, baseline = cases[first][size].wall_seconds, cases.get((contest.baseline, False), {}).get(size)
    longest = max(stack.seconds for stack in stacks if stack.seconds <= _MOST_SPAN * own)
    if baseline and baseline.wall_seconds <= _MOST_SPAN_OF_BASELINE * own:
        longest = max(longest, baseline.wall_seconds)
    title = f"{prefix}{contest.title} at {short_extent(size)}: where the time goes"
    return StackChart(title, stacks, longest, _note(stacks, longest))


def _parts(device: Device, whole: Case) -> dict[str, float]:
    params = tuple(param for param in whole.params if param[0] == "cold")
    same = (whole.twin, False, whole.type, params, whole.size, whole.variant, whole.local)
    kernel = next(
        (
            c.wall_seconds
            for c in device.cases
            if c.size == whole.size and c.ok and (*row_key(c), c.size, c.variant, c.local) == same
        ),
        0.0,
    )
    rest = whole.wall_seconds - kernel
    if not kernel or rest <= 0:
        return {"total": whole.wall_seconds}
    arrays = _ARRAYS.get(whole.twin)
    share = arrays["up"] / (arrays["up"] + arrays["down"]) if arrays else 0
    up = _copy_seconds(device, whole, "upload", share * whole.bytes)
    down = _copy_seconds(device, whole, "download", (1 - share) * whole.bytes)
    if up and down and 1 / _MOST_MISFIT <= (up + down) / rest <= _MOST_MISFIT:
        return {"upload": rest * up / (up + down), "kernel": kernel, "download": rest * down / (up + down)}
    return {"kernel": kernel, "the rest": rest}


def _copy_seconds(device: Device, whole: Case, role: str, moved: float) -> float:
    """At the rate of the copy of the same mode that is nearest in size; 0 if there is none."""
    mode = whole.param("mode")
    copies = [
        c for c in device.cases if c.role == role and c.gb_per_s and c.bytes and c.param("mode") == mode
    ]
    if not copies or not moved:
        return 0
    nearest = min(copies, key=lambda case: abs(math.log(case.bytes / moved)))
    return moved * nearest.median / nearest.bytes


def _note(stacks: list[Stack], longest: float) -> str:
    parts = {part for stack in stacks for part in stack.parts}
    notes = {
        "kernel": "Measured: each total, and the same kernel run alone.",
        "upload": "Apportioned: upload and download share the remainder by bytes and measured rates.",
        "the rest": "“The rest” is the total less the kernel: no measured rates of copies account for it.",
        "total": "A dotted bar is a measured total that no time of the same kernel alone can divide.",
    }
    found = [note for part, note in notes.items() if part in parts]
    return " ".join(found + ["An arrow runs off the scale."] * any(s.seconds > longest for s in stacks))
