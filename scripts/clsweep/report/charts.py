"""A chart as values, before anything is drawn."""

from dataclasses import dataclass, field
from typing import Literal

from ..layout.tables import Cell
from ..model import Case


@dataclass(slots=True)
class Point:
    x: float
    y: float
    low: float
    high: float

    @classmethod
    def of_rate(cls, x: float, rate: float, case: Case) -> "Point":
        """A rate's interval is its time's, turned over."""
        if not case.median:
            return cls(x, rate, rate, rate)
        return cls(x, rate, rate * (case.median / case.high), rate * (case.median / case.low))

    @classmethod
    def of_time(cls, x: float, time: float, case: Case) -> "Point":
        if not case.median:
            return cls(x, time, time, time)
        return cls(x, time, time * (case.low / case.median), time * (case.high / case.median))


@dataclass(slots=True)
class Series:
    label: str
    points: list[Point]
    joined: bool = True
    guide: list[tuple[float, float]] = field(default_factory=list)  # a dashed line of the same colour
    look: int | None = None  # of the device, where the series is one
    with_copies: bool = False  # dashed, with hollow markers
    upper_guide: list[tuple[float, float]] = field(default_factory=list)  # a dotted one, with its own label
    upper_label: str = ""


@dataclass(slots=True)
class Crossover:
    label: str
    size: str
    x: float
    y: float
    look: int


@dataclass(slots=True)
class LineChart:
    title: str
    x_label: str
    y_label: str
    series: list[Series]
    x_unit: Literal["", "bytes", "elements"] = ""
    y_unit: Literal["", "seconds", "times"] = ""
    log_y: bool = False
    caches: dict[str, int] = field(default_factory=dict)  # bytes by name
    memory_from: int = 0  # bytes
    claims: dict[str, int] = field(default_factory=dict)  # bytes by name, as dotted lines
    categories: list[str] = field(default_factory=list)  # where given, x counts these from 1
    crossovers: list[Crossover] = field(default_factory=list)
    note: str = ""


@dataclass(slots=True)
class Bar:
    label: str
    text: str
    point: Point
    look: int  # of the device
    pale: bool = False


@dataclass(slots=True)
class BarChart:
    title: str
    unit: str
    bars: list[Bar]
    note: str = ""
    longest: float = 0  # for charts that share a scale


@dataclass(slots=True)
class DotChart:
    """A row for each workload, on a log axis. A point's x counts the rows, and its y is the figure."""

    title: str
    x_label: str
    unit: Literal["seconds", "times"]
    rows: list[tuple[str, str]]  # a name, and what stands below it
    series: list[Series]
    note: str = ""


@dataclass(slots=True)
class Stack:
    label: str
    look: int
    seconds: float
    parts: dict[str, float]  # seconds by name, which add up to the whole; or none


@dataclass(slots=True)
class StackChart:
    title: str
    stacks: list[Stack]
    longest: float  # a longer bar is cut
    note: str = ""


@dataclass(slots=True)
class ProgressChart:
    """Times by the number of the trial."""

    title: str
    unit: str
    by_chance: dict[int, float]
    chosen: dict[int, float]
    failed: list[int]
    best: dict[int, float]  # so far: where it changes, and at the end
    note: str = ""


@dataclass(slots=True)
class HeatMap:
    title: str
    x_label: str
    y_label: str
    columns: list[str]
    rows: list[str]
    # By column and row: the figure, and its share of the best.
    cells: dict[tuple[int, int], tuple[Cell, float | None]]
    note: str = ""


Slowdown = Literal["power", "heat", "hardware"]


@dataclass(slots=True)
class TimeChart:
    """Figures that each hold for a stretch of time, in seconds."""

    title: str
    unit: str
    curves: list[tuple[str, list[float | None]]]  # a label, and a figure for each stretch that has one
    level: tuple[str, float] | None  # what they are to be held against
    edges: list[float]  # of the stretches, from 0
    look: int  # of the device
    slowdowns: dict[Slowdown, list[tuple[float, float]]]
    fell_at: float | None
    ended_at: float
    ending: str  # what ended it early, if anything did
    note: str = ""


Chart = LineChart | BarChart | DotChart | StackChart | HeatMap | ProgressChart | TimeChart
