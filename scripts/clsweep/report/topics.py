"""The sections of plots about single devices, in the order of the page."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from ..layout.tables import Table
from ..model import Case, Device, Result
from ..table import chip_tables
from ..table.sweep_tables import sizes_table
from . import chip_charts, curves, heat_maps
from .charts import Chart


@dataclass(frozen=True, slots=True)
class Topic:
    id: str
    title: str
    caption: str
    options: str  # of `clsweep run`, to measure it
    charts: Callable[[Result], Iterator[Chart]]
    needs_advice: bool = False
    tables: tuple[Callable[[Sequence[Device]], Table], ...] = ()  # shown below its plots


def _figures_of(wanted: Callable[[Case], bool]) -> Callable[[Sequence[Device]], Table]:
    return lambda devices: replace(sizes_table(devices, wanted), title="")


TOPICS = (
    Topic(
        "bandwidth",
        "Bandwidth against size",
        "Small arrays wait for the launch, and middling ones fit a cache (blue bands). Only a working set of "
        "four times the last cache or more (orange band) measures memory. "
        "Each point is the best local size tried at its size.",
        "--workloads multiply --sizes 2^10..2^26",
        curves.bandwidth,
    ),
    Topic(
        "latency",
        "Latency against working set",
        "The time of a load that must wait for the one before. Each step is a level of the memory: a blue "
        "band ends where the curves show that a cache does, and the orange band is memory.",
        "--workloads hierarchy",
        chip_charts.latency_ladders,
        tables=(chip_tables.levels_table, _figures_of(chip_charts.is_load)),
    ),
    Topic(
        "caches",
        "Bandwidth against working set",
        "All compute units go round one array, each from its own place, so a level ends at what one of them "
        "can hold. The rate is that of all together. A blue band ends where the curves show that a cache "
        "does.",
        "--workloads hierarchy",
        chip_charts.cache_bandwidths,
        tables=(_figures_of(chip_charts.is_reread),),
    ),
    Topic(
        "patterns",
        "Patterns of access",
        "What strides, bank conflicts and contention cost, and the rate of reads from an image. Bytes are "
        "those that the kernel asks for. Each device is shown at the largest size that it ran.",
        "--workloads hierarchy",
        chip_charts.by_parameter,
        tables=(_figures_of(chip_charts.is_pattern),),
    ),
    Topic(
        "local",
        "Local size and array size",
        "The plain kernel at each local size; auto is the driver's choice. Bold is the best of a column.",
        "--workloads multiply --sizes 2^16..2^24 --local all",
        heat_maps.local_sizes,
    ),
    Topic(
        "shapes",
        "2D group shapes",
        "The same kernel with work-groups of each width and height. Bold is the best shape.",
        "--workloads group_index --local all",
        heat_maps.group_shapes,
    ),
    Topic(
        "roofline",
        "Roofline",
        "Left of the ridge a kernel is bound by memory, and right of it by arithmetic. Any points are one "
        "kernel at several intensities. A dashed roof joins the limits that they reach or, unless they reach "
        "both, the device's peaks of bandwidth and arithmetic. Only matrix instructions reach a dotted roof.",
        "--workloads roofline,fma,triad",
        curves.roofline,
        needs_advice=True,
    ),
    Topic(
        "arithmetic",
        "Matrix units and ordinary arithmetic",
        "The peak in each type. Pale bars are the matrix units, which only their own instructions reach.",
        "--workloads compute",
        chip_charts.kinds_of_arithmetic,
        tables=(chip_tables.matrix_table,),
    ),
    Topic(
        "computations",
        "Arithmetic against size",
        "A whole computation, in each device's best form. Where the arithmetic grows faster than the data, "
        "the copies count for less as the size grows.",
        "--workloads compute,transfer",
        chip_charts.arithmetic_by_size,
        tables=(_figures_of(chip_charts.is_computation),),
    ),
    Topic(
        "transfers",
        "Transfers",
        "Copies between the host and the device. A map that moves nothing has no bandwidth and is left out.",
        "--workloads transfer",
        curves.transfers,
    ),
    Topic(
        "threads",
        "Thread scaling",
        "Arithmetic grows with the cores, while memory bandwidth is shared among them.",
        "--devices openmp --workloads fma,triad --threads 1,2,4",
        curves.thread_scaling,
    ),
)
