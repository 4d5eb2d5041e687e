"""What `clsweep check` found, as values. A figure that could not be read is None, never zero."""

from dataclasses import dataclass, field

HEALTH = ("fail", "warn", "unknown", "pass")  # the worst first; only a finding can be unknown


@dataclass(slots=True)
class Finding:
    test: str
    verdict: str
    message: str
    cause: str = ""  # a code for programs, such as narrow_link


@dataclass(slots=True)
class SoakLoad:
    workload: str
    type: str
    burst_gops: float | None
    sustained_gops: float | None


@dataclass(slots=True)
class SoakPoint:
    """A stretch of a soak."""

    at_seconds: float  # its end, from the start of the soak of all devices
    gops: list[float | None]  # of each load
    celsius: float | None
    watts: float | None
    clock_mhz: float | None
    throttles: list[str]


@dataclass(slots=True)
class Soak:
    start_seconds: float  # not 0 for an executor that waited for its turn on the CPU
    seconds: float
    loads: list[SoakLoad]  # the heaviest first
    points: list[SoakPoint]
    fell_at_seconds: float | None
    ended_by: str  # the code of what ended it early, such as wrong_output; or empty


@dataclass(slots=True)
class Examination:
    """One device's part."""

    device: str  # the id of one of the result's devices
    verdict: str
    findings: list[Finding]
    soak: Soak | None = None  # None if it was switched off, or was not reached
    power_limit_w: float | None = None
    slowdown_celsius: float | None = None
    max_clock_mhz: float | None = None

    @property
    def worst_first(self) -> list[Finding]:
        return sorted(self.findings, key=lambda finding: HEALTH.index(finding.verdict))

    def verdict_of(self, test: str) -> str:
        """That of its worst finding, or empty text if it has none."""
        return next((finding.verdict for finding in self.worst_first if finding.test == test), "")

    def tests_with(self, verdict: str) -> list[str]:
        return list(dict.fromkeys(finding.test for finding in self.findings if finding.verdict == verdict))


@dataclass(slots=True)
class Checkup:
    verdict: str
    interrupted: bool = False
    devices: list[Examination] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)  # what lowers the verdict and is no listed device's

    def of(self, device: str) -> Examination | None:
        return next((found for found in self.devices if found.device == device), None)
