"""Assembles the page."""

import base64
import hashlib
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

import jinja2
from markupsafe import Markup

from .. import chip_tables, summary_tables, tuning_tables, views
from ..figures import byte_size
from ..model import FAILURES, Case, Device, Fact, Result, fact_text
from ..render import lay_out
from ..specs.catalog import Catalog
from ..specs.value import value_tables
from ..sweep_tables import sizes_table
from ..tables import Table
from ..text import counted
from . import chip_charts, curves, heat_maps, search_charts
from .charts import Chart
from .pictures import picture

TEMPLATES = Path(__file__).with_name("templates")
MOST_CHARTS_PER_RUN = 12  # in each section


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
        "four times the last cache or more (orange band) measures memory. Each point is the best local size.",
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


def page(
    results: Sequence[Result], catalog: Catalog | None, title: str | None, plotted: int, with_files: bool
) -> tuple[str, dict[str, bytes]]:
    """The page and, on request, each plot's files by name.

    Tables cover every run; the plots of single devices cover the first `plotted` runs.
    """
    files: dict[str, bytes] = {}
    devices = summary_tables.devices_of(results)

    def pictures(topic_id: str, charts: Sequence[Chart]) -> list[Markup]:
        names = (f"{topic_id}-{number}-{_slug(chart.title)}" for number, chart in enumerate(charts, 1))
        drawn = [picture(chart, name, with_files) for chart, name in zip(charts, names, strict=True)]
        for _, saved in drawn:
            files.update(saved)
        return [Markup(svg) for svg, _ in drawn]

    searches: list[tuple[list[Table], list[Markup]]] = []
    for position, result in enumerate(results):
        for answer in tuning_tables.shown_answers(result):
            charts = islice(search_charts.charts_of(answer), MOST_CHARTS_PER_RUN if position < plotted else 0)
            searches.append(
                (tuning_tables.tables_of(answer), pictures(f"tuning{len(searches) + 1}", list(charts)))
            )
    # What `clsweep run` would add is no gap in a page about a user's kernel.
    only_tuning = bool(searches) and all(case.is_users for result in results for case in result.cases)

    sections = []
    for topic in TOPICS:
        by_run = [list(islice(topic.charts(result), MOST_CHARTS_PER_RUN + 1)) for result in results[:plotted]]
        shown = [chart for charts in by_run for chart in charts[:MOST_CHARTS_PER_RUN]]
        tables = [table for make in topic.tables if shown and (table := make(devices)).rows]
        if shown or not only_tuning:
            sections.append((topic, pictures(topic.id, shown), tables, len(shown) < sum(map(len, by_run))))

    script = (TEMPLATES / "tables.js").read_text(encoding="utf-8")
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(lay_out=lay_out, counted=counted, conditions=_conditions)
    html = environment.get_template("page.html").render(
        title=title or (results[0].name if len(results) == 1 else counted(len(results), "run")),
        results=results,
        devices=devices,
        ok_count=sum(case.ok for result in results for case in result.cases),
        failed=any(case.status in FAILURES for result in results for case in result.cases),
        case_count=sum(len(result.cases) for result in results),
        warnings=views.warnings(results),
        bars=pictures("peaks", list(curves.peak_bars(devices))),
        peaks=summary_tables.peaks_table(devices) if any(map(views.has_peaks, devices)) else None,
        values=value_tables(catalog) if catalog else [],
        workloads=summary_tables.workloads_table(results)[0],
        legend=summary_tables.devices_table(devices),
        problems=summary_tables.problems_table(results),
        searches=searches,
        sections=sections,
        plotted=plotted,
        most_charts=MOST_CHARTS_PER_RUN,
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    return html, files


def _conditions(result: Result) -> Table:
    owners = [("run", {"date": result.date} | result.facts)]
    owners += [(device.label, device.facts) for device in result.devices if device.cases]
    rows = [
        [owner, name.replace("_", " "), _fact(name, value)]
        for owner, facts in owners
        for name, value in facts.items()
    ]
    return Table("", ["of", "condition", "value"], rows)


def _fact(name: str, value: Fact) -> str:
    is_size = name.endswith("bytes") and isinstance(value, int) and 0 < value < 2**64
    return byte_size(float(value)) if is_size else fact_text(value)


def _slug(title: str) -> str:
    return "-".join(re.findall(r"[a-z0-9]+", title.lower()))[:60]
