"""A chart as values, before anything is drawn."""

from dataclasses import dataclass, field

from ..model import Case
from ..tables import Cell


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
    kind: str = ""  # of device, where the series is one
    upper_guide: list[tuple[float, float]] = field(default_factory=list)  # a dotted one, with its own label
    upper_label: str = ""


@dataclass(slots=True)
class LineChart:
    title: str
    x_label: str
    y_label: str
    series: list[Series]
    x_is_bytes: bool = False
    log_y: bool = False
    caches: dict[str, int] = field(default_factory=dict)  # bytes by name
    memory_from: int = 0  # bytes
    claims: dict[str, int] = field(default_factory=dict)  # bytes by name, as dotted lines
    categories: list[str] = field(default_factory=list)  # where given, x counts these from 1
    note: str = ""


@dataclass(slots=True)
class Bar:
    label: str
    text: str
    point: Point
    kind: str = ""  # of device, which gives the colour
    pale: bool = False


@dataclass(slots=True)
class BarChart:
    title: str
    unit: str
    bars: list[Bar]
    note: str = ""
    longest: float = 0  # for charts that share a scale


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
    scale_label: str
    columns: list[str]
    rows: list[str]
    cells: dict[
        tuple[int, int], tuple[Cell, float | None]
    ]  # by column and row: the figure, its share of the best


Chart = LineChart | BarChart | HeatMap | ProgressChart
