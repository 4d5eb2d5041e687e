"""A result file as values. The loader has made every string in them safe to print."""

import itertools
import math
from dataclasses import dataclass, field
from pathlib import Path

from .checkup import Checkup

Extent = tuple[int, ...]
Fact = str | int | float | bool
Params = tuple[tuple[str, Fact], ...]
RowKey = tuple[str, bool, str, Params]
OffloadKey = tuple[str, str, str, str]  # device, host, workload and type

NOISY_ABOVE = 0.01  # as the result file's `noisy` has it
ROUGH_ABOVE = 0.1  # people see such a figure marked with ~
DEVICE_KINDS = ("gpu", "accelerator", "cpu-opencl", "openmp", "serial")  # in the order of the comparisons
HOST_NAMES = {"openmp": "OpenMP", "serial": "serial"}
FAILURES = ("wrong", "error", "crashed", "timeout")
VERDICTS = {"faster": "faster", "slower": "slower", "tie": "no difference", "unknown": "could not tell"}


def fact_text(value: Fact) -> str:
    if isinstance(value, bool):
        return "true" if value else "false"
    return f"{value:.10g}" if isinstance(value, float) else str(value)


def ops_unit(type_name: str) -> str:
    return "GOP/s" if type_name.startswith(("i", "u")) else "GFLOPS"


def params_text(params: Params) -> str:
    return " ".join(f"{key}={fact_text(value)}" for key, value in params)


@dataclass(slots=True)
class Trial:
    """A case's place in the search of a user's kernel."""

    number: int
    by_chance: bool
    raced: bool
    seconds: float | None  # as the search saw it


@dataclass(slots=True, eq=False)
class Case:
    name: str
    workload: str
    group: str
    type: str
    variant: str
    device: str
    size: Extent
    local: Extent | None
    params: Params
    status: str
    reason: str
    bytes: int = 0
    ops: int = 0
    working_set_bytes: int = 0
    role: str = ""  # what the figure stands for, such as "memory" or "upload"
    twin: str = ""  # for a workload that counts its copies: the one without them
    any_integer: bool = False  # version 1.0 wrote i32 for a user's kernel of any integer type
    from_blocks: bool = False  # low..high comes from the spread between blocks of samples
    disturbed: bool = False  # other programs were busy while it was measured
    trial: Trial | None = None
    pending: bool = False  # the budget or an interrupt cut it
    # The rest describes a measurement, and keeps these defaults unless the case is ok.
    timer: str = ""
    regime: str = ""
    median: float = 0.0
    low: float = 0.0
    high: float = 0.0
    sample_count: int = 0  # up to 6, from which low..high is a 95% interval
    wall_seconds: float = 0.0
    gb_per_s: float | None = None
    gops: float | None = None
    noisy: bool = False
    zero_copy: bool = False
    relative_error: float | None = None
    loads: float = 0.0  # that wait for one another, in one launch
    ns_per_load: float | None = None
    watts: float | None = None
    gops_per_watt: float | None = None
    gb_per_s_per_watt: float | None = None
    form: str = ""
    caveat: str = ""  # to be said wherever its figure is shown

    @property
    def ok(self) -> bool:
        return self.status == "ok"

    @property
    def is_users(self) -> bool:
        return self.group == "user"

    @property
    def dropped_early(self) -> bool:
        """Its few samples show that it lost, but are too few to win on."""
        return self.trial is not None and not self.trial.raced

    @property
    def row_params(self) -> Params:
        """In a search the macros are an outcome, as the form of a tuned case is."""
        return tuple(param for param in self.params if param[0] == "cold") if self.trial else self.params

    @property
    def is_arithmetic(self) -> bool:
        """Whether operations are its figure. With copies, they are if they outnumber the bytes."""
        return self.group == "compute" or (bool(self.twin) and self.ops > self.bytes)

    @property
    def elements(self) -> int:
        return math.prod(self.size)

    @property
    def work(self) -> float:
        """What one launch gets done. Some workloads fit the length of their launches to the device."""
        if self.group == "hierarchy":
            return self.loads or self.ops or self.bytes or self.elements
        return self.ops if self.is_arithmetic and self.ops else self.elements

    @property
    def speed(self) -> float:
        return self.work / self.median if self.median else 0.0

    @property
    def margin(self) -> float:
        """The wider side of the median's interval, as a share of the median."""
        return max(self.high - self.median, self.median - self.low) / self.median if self.median else 0.0

    @property
    def uncertainty(self) -> float:
        """A few samples can agree by chance, so a noisy case is never taken as better than 1%."""
        return max(self.margin, NOISY_ABOVE) if self.noisy else self.margin

    @property
    def ops_unit(self) -> str:
        return ops_unit(self.type)

    @property
    def title(self) -> str:
        return f"{self.workload} {params_text(self.params)}".rstrip()

    @property
    def row_title(self) -> str:
        return f"{self.workload} {params_text(self.row_params)}".rstrip()

    def param(self, key: str) -> Fact | None:
        return next((value for name, value in self.params if name == key), None)


def row_key(case: Case) -> RowKey:
    """A user's kernel may have the name of a built-in workload, and is still other work."""
    return case.workload, case.is_users, case.type, case.row_params


@dataclass(slots=True)
class Comparison:
    """How many times as fast as `against` the case is, in wall time. low..high is the 95% interval."""

    case: Case
    against: Case
    ratio: float
    low: float
    high: float
    verdict: str  # one of VERDICTS
    paired: bool

    def inverse(self) -> "Comparison":
        verdict = {"faster": "slower", "slower": "faster"}.get(self.verdict, self.verdict)
        high = 1 / max(self.low, 1e-30)  # an interval may reach down to 0
        return Comparison(self.against, self.case, 1 / self.ratio, 1 / self.high, high, verdict, self.paired)


@dataclass(slots=True)
class Roof:
    device: str
    type: str
    gb_per_s: float
    gops: float
    ridge_point: float  # operations per byte
    caveat: str = ""


@dataclass(slots=True)
class Level:
    bytes: int  # where it ends; 0 for memory
    ns: float | None
    gb_per_s: float | None


@dataclass(slots=True)
class Hierarchy:
    levels: list[Level]
    claimed: dict[str, int]  # bytes by the cache's name
    claimed_by: str


@dataclass(slots=True, eq=False)
class Device:
    id: str
    kind: str
    name: str
    board_name: str = ""
    pci_address: str = ""
    cache_bytes: int = 0
    caches: dict[int, int] = field(default_factory=dict)  # bytes by level
    theoretical_gb_per_s: float | None = None
    theoretical_gflops: float | None = None
    theoretical_source: str = ""
    facts: dict[str, Fact] = field(default_factory=dict)
    cases: list[Case] = field(default_factory=list)
    # By workload and size, each with this device's case first.
    comparisons: dict[RowKey, dict[Extent, list[Comparison]]] = field(default_factory=dict)
    hierarchy: Hierarchy | None = None
    machine: str = ""  # empty when only one file is shown
    label: str = ""  # short, and unique among the files shown
    chosen_name: str = ""  # by --rename
    look: int = 0  # chooses its colour and marker in every plot
    failed_check: bool = False

    @property
    def short_label(self) -> str:
        """Unique within its file."""
        return self.label.removeprefix(f"{self.machine}: ")

    @property
    def is_host(self) -> bool:
        return self.kind in HOST_NAMES

    @property
    def product(self) -> str:
        return self.board_name or self.name

    @property
    def title(self) -> str:
        """The product, and how it was run where that is not plain from its name."""
        return f"{self.product} ({HOST_NAMES[self.kind]})" if self.is_host else self.product


@dataclass(slots=True)
class Leader:
    case: Case
    gain: float  # the median trial's time over its own
    tied: bool  # with the winner


@dataclass(slots=True)
class Effect:
    name: str
    verdict: str
    slowdowns: dict[str, float]  # by value; empty unless it matters


@dataclass(slots=True)
class Answer:
    """What `clsweep tune` found on one device at one size."""

    device: Device
    best: list[Leader]  # the winner first
    effects: list[Effect]
    trials: int
    valid: int  # 0 if the file does not say
    median_seconds: float
    audit: str

    @property
    def winner(self) -> Case:
        return self.best[0].case


@dataclass(slots=True, eq=False)
class Result:
    path: Path
    name: str  # the run's label, or else the file's name
    devices: list[Device]
    cases: list[Case]
    label: str = ""
    complete: bool = True
    date: str = ""
    command: str = ""
    options: dict[str, str] = field(default_factory=dict)  # as typed, by name; empty text for a flag
    facts: dict[str, Fact] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    advice: list[str] = field(default_factory=list)
    unanswered: list[tuple[str, str]] = field(default_factory=list)  # a question, and what would measure it
    roofs: list[Roof] = field(default_factory=list)
    matrix_roofs: list[Roof] = field(default_factory=list)
    answers: list[Answer] = field(default_factory=list)
    comparisons: list[Comparison] = field(default_factory=list)  # as the program lists them
    launches_to_repay: dict[OffloadKey, int] = field(default_factory=dict)  # on one copy of the data
    only_largest: bool = False  # of a large file without comparisons, only the largest sizes were compared
    no_advice: str = ""  # why advice that was wanted could not be had
    check: Checkup | None = None  # of a file that `clsweep check` wrote

    def __post_init__(self) -> None:
        # The first device of a kind looks the same in every run.
        usual = {kind: look for look, kind in enumerate(DEVICE_KINDS)}
        further = itertools.count(len(usual))
        for device in self.devices:
            device.look = usual.pop(device.kind) if device.kind in usual else next(further)
            examination = self.check.of(device.id) if self.check else None
            device.failed_check = examination is not None and examination.verdict == "fail"

    def host(self, kind: str) -> Device | None:
        return next((device for device in self.devices if device.kind == kind), None)
