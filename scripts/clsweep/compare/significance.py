"""Decides which ratios are more than noise. docs/comparing.md explains the model.

All arithmetic is on logarithms of time per unit of work. A difference between two runs has three parts
beside any real change: sampling error, which each case's interval gives; drift, which moves a device's cases
together; and scatter, which moves each case by itself.
"""

import math
import statistics
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import special

from ..model import Case, Device
from .matching import Series

FALSE_ALARMS = 0.05  # for a whole comparison: half is spent on devices and half on cases

# One pair of runs cannot tell drift from change, so these are assumed: the standard deviation of the
# difference between two runs. Repeated runs replace them bit by bit.
CPU_DRIFT = 0.13
GPU_DRIFT = 0.01
GPU_HOST_PACED_DRIFT = 0.06
ASSUMPTION_WEIGHT = 2  # in runs

# An interval from blocks allows for drift, which is counted apart here. This much of its variance is left.
OWN_SHARE_OF_INTERVAL = 0.5

FEWEST_FOR_SCATTER = 5
# Scatter has long tails: on a shared machine a few cases of every run land far from the rest.
SCATTER_TAILS = 2.0
# Ratios that differ by more than this many drifts do so because something changed.
MOST_SCATTER = 2.0

# Other programs take more from a run than its intervals show.
DISTURBANCE_PER_WIDTH = 2.0
# On a CPU, this share of a launch's cost lands inside the event time in one run and outside it in the next.
LAUNCH_LEAK = 0.1
# On a CPU, where threads and arrays happen to lie can halve the speed of a launch this short for a whole run.
TINY_SECONDS, TINY_SCATTER = 10e-6, 0.3

# A search that was stopped before its race has a winner by the luck of a few samples.
UNRACED_SCATTER = 0.2

SHORT_TRANSFER_SECONDS = 100e-6
_Z95 = 1.96


@dataclass(slots=True)
class Estimate:
    log_ratio: float  # new time over old time
    margin: float

    @property
    def ratio(self) -> float:
        return math.exp(self.log_ratio)

    @property
    def interval(self) -> tuple[float, float]:
        margin = min(self.margin, 100)
        return math.exp(self.log_ratio - margin), math.exp(self.log_ratio + margin)

    def verdict(self, threshold: float) -> str:
        if abs(self.log_ratio) <= math.log1p(threshold):
            return "same"
        if abs(self.log_ratio) <= self.margin:
            return "unclear"
        return "slower" if self.log_ratio > 0 else "faster"


@dataclass(slots=True)
class _Difference:
    case: Case
    sides: tuple[dict[int, float], dict[int, float]]  # log time by run
    log_ratio: float
    sampling_variance: float
    from_blocks: bool  # both sides' intervals allow for what differs between runs
    widths: tuple[float, float]  # of each side's intervals
    launch_cost: float  # wall time beyond the case's own, as a multiple of it

    @property
    def weight(self) -> float:
        """The variance of the difference, in units of one run's: 2 without repeats."""
        return 1 / len(self.sides[0]) + 1 / len(self.sides[1])


@dataclass(slots=True)
class _Noise:
    drift: float
    scatter: float


def estimate_device(
    devices: tuple[Device, Device],
    matched: Sequence[tuple[Series, Series]],
    device_count: int,
    case_count: int,
    assumed_drift: float | None,
) -> tuple[Estimate, list[Estimate]]:
    """Returns the device's typical ratio and each case's, with margins that hold for all of them at once."""
    differences = [_difference(old, new) for old, new in matched]
    classes: dict[bool, list[_Difference]] = defaultdict(list)
    for difference in differences:
        classes[_is_host_paced(difference.case)].append(difference)
    same_product = devices[0].product == devices[1].product
    noise = {}
    for host_paced, members in classes.items():
        assumed = _usual_drift(devices, host_paced, members) if assumed_drift is None else assumed_drift
        noise[host_paced] = _noise(members, assumed, same_product)

    # Cases that the host paces say little about the device, unless there are no others.
    only_host_paced = False not in classes
    overall = _overall(classes[only_host_paced], noise[only_host_paced], _quantile(device_count))
    shifted = abs(overall.log_ratio) > overall.margin
    strict = _quantile(case_count)
    estimates = []
    for difference in differences:
        own = noise[_is_host_paced(difference.case)]
        scatter = max(SCATTER_TAILS * own.scatter, _standard_error(difference))
        luck = 0 if _are_gpus(devices) else _luck_of_short_launches(difference)
        margin = strict * math.sqrt(difference.sampling_variance + own.drift**2 + scatter**2 + luck**2)
        if shifted and difference.log_ratio * overall.log_ratio > 0:
            # The device's shift has passed the strict test; what is left is whether this case shares it.
            margin = min(margin, _Z95 * math.sqrt(difference.sampling_variance + own.scatter**2))
        estimates.append(Estimate(difference.log_ratio, margin))
    return overall, estimates


def _quantile(tests: int) -> float:
    """Bonferroni's correction, two-sided, for half of the false alarms."""
    return -float(special.ndtri(FALSE_ALARMS / 4 / tests))


def _difference(old: Series, new: Series) -> _Difference:
    both = (*old.ok.values(), *new.ok.values())
    # Event time leaves out the launch, so it is never set against wall time.
    by_wall = len({case.timer for case in both}) > 1
    before, old_width, old_variance = _side(old, by_wall)
    after, new_width, new_variance = _side(new, by_wall)
    log_ratio = _mean(after.values()) - _mean(before.values())
    first, second = both[0], both[len(before)]
    launch_cost = max(0.0, first.wall_seconds / first.median - 1, second.wall_seconds / second.median - 1)
    from_blocks = all(case.from_blocks for case in both)
    variance = (old_variance + new_variance) * (OWN_SHARE_OF_INTERVAL if from_blocks else 1)
    return _Difference(
        first, (before, after), log_ratio, variance, from_blocks, (old_width, new_width), launch_cost
    )


def _side(series: Series, by_wall: bool) -> tuple[dict[int, float], float, float]:
    """Log time by run, the mean width of the intervals, and the sampling variance of the mean time."""
    times, width, variance = {}, 0.0, 0.0
    for run, case in series.ok.items():
        times[run] = math.log(((by_wall and case.wall_seconds) or case.median) / case.work)
        width += math.log(case.high / case.low)
        variance += _sampling_variance(case)
    return times, width / len(times), variance / len(times) ** 2


def _mean(values: Collection[float]) -> float:
    return sum(values) / len(values)


def _sampling_variance(case: Case) -> float:
    # With fewer than 6 samples the interval is their range, which covers the median less often than 95%.
    samples = 0 if case.from_blocks else case.sample_count
    coverage = _Z95 if not 1 < samples < 6 else -float(special.ndtri(0.5**samples))
    variance = (math.log(case.high / case.low) / (2 * coverage)) ** 2
    return max(variance, UNRACED_SCATTER**2) if case.dropped_early else variance


def _is_host_paced(case: Case) -> bool:
    """Whether the operating system and the driver set the case's time, more than the device does."""
    if case.group == "transfer":
        pinned = case.role == "both_ways" or str(case.param("mode")).startswith("pinned")
        return not pinned or case.median < SHORT_TRANSFER_SECONDS
    return case.regime == "launch"


def _luck_of_short_launches(difference: _Difference) -> float:
    leak = math.log1p(LAUNCH_LEAK * difference.launch_cost)
    one_pair = max(leak, TINY_SCATTER if difference.case.median < TINY_SECONDS else 0)
    return one_pair * math.sqrt(difference.weight / 2)


def _are_gpus(devices: tuple[Device, Device]) -> bool:
    return all(device.kind in ("gpu", "accelerator") for device in devices)


def _usual_drift(devices: tuple[Device, Device], host_paced: bool, members: list[_Difference]) -> float:
    if _are_gpus(devices):
        return GPU_HOST_PACED_DRIFT if host_paced else GPU_DRIFT
    if not all(member.from_blocks for member in members):
        return CPU_DRIFT
    # Runs on a CPU differ about as much as the intervals of their typical cases say.
    return math.hypot(*np.median([member.widths for member in members], axis=0)) / (2 * _Z95)


def _noise(members: list[_Difference], assumed: float, same_product: bool) -> _Noise:
    squares, freedom, weight = 0.0, 0, 0.0
    for side in (0, 1):
        shifts = _run_shifts([member.sides[side] for member in members])
        squares += len(shifts) * statistics.pvariance(shifts)
        freedom += len(shifts) - 1
        weight += 1 / len(shifts)
    run_variance = (squares + ASSUMPTION_WEIGHT * assumed**2 / 2) / (freedom + ASSUMPTION_WEIGHT)
    drift = math.hypot(math.sqrt(run_variance * weight), _disturbance(members))
    if freedom:
        # Repeated runs show the scatter directly, and no real change can inflate it.
        variances = [_repeat_variance(member) for member in members]
        return _Noise(drift, math.sqrt(statistics.median(variances) * weight))
    if len(members) < FEWEST_FOR_SCATTER or not same_product:
        return _Noise(drift, assumed / 2)
    return _Noise(drift, min(_spread([member.log_ratio for member in members]), MOST_SCATTER * assumed))


def _disturbance(members: list[_Difference]) -> float:
    """How much wider the slower side's intervals are.

    Other programs slow a run and make its samples erratic at once, whereas a real slowdown only scales them.
    """
    if all(member.from_blocks for member in members):
        return 0.0  # their intervals allow for it already
    old, new = np.median([member.widths for member in members], axis=0)
    new_is_slower = statistics.median(member.log_ratio for member in members) > 0
    return DISTURBANCE_PER_WIDTH * max(0.0, float(new - old if new_is_slower else old - new))


def _run_shifts(cases: list[dict[int, float]]) -> list[float]:
    """For each run of one side, how far its typical case lies from the other runs'."""
    residuals: dict[int, list[float]] = defaultdict(list)
    for by_run in cases:
        mean = _mean(by_run.values())
        for run, value in by_run.items():
            residuals[run].append(value - mean)
    return [statistics.median(values) for values in residuals.values()]


def _repeat_variance(difference: _Difference) -> float:
    squares = 0.0
    for side in difference.sides:
        mean = _mean(side.values())
        squares += sum((value - mean) ** 2 for value in side.values())
    freedom = sum(len(side) - 1 for side in difference.sides)
    return squares / freedom if freedom else 0.0


def _standard_error(difference: _Difference) -> float:
    weight = difference.weight
    return 0.0 if weight == 2 else math.sqrt(_repeat_variance(difference) * weight)


def _spread(values: list[float]) -> float:
    """A standard deviation that holds even if half of the values have really moved (the Qn estimator)."""
    ordered = np.sort(values)[:: len(values) // 1000 + 1]
    gaps = np.abs(np.subtract.outer(ordered, ordered))[np.triu_indices(len(ordered), 1)]
    return 2.22 * float(np.quantile(gaps, 0.25))


def _overall(members: list[_Difference], noise: _Noise, quantile: float) -> Estimate:
    sampling = statistics.median(member.sampling_variance for member in members)
    of_the_median = math.pi / 2 * (sampling + noise.scatter**2) / len(members)
    typical = statistics.median(member.log_ratio for member in members)
    return Estimate(typical, quantile * math.sqrt(noise.drift**2 + of_the_median))
