"""Assembles the page."""

import base64
import hashlib
import re
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

import jinja2
from markupsafe import Markup

from .. import summary_tables, tuning_tables, views
from ..figures import byte_size
from ..model import FAILURES, Fact, Result, fact_text
from ..render import lay_out
from ..specs.catalog import Catalog
from ..specs.value import value_tables
from ..tables import Table
from ..text import counted
from . import curves, search_charts
from .charts import Chart
from .pictures import picture
from .topics import TOPICS

TEMPLATES = Path(__file__).with_name("templates")
MOST_CHARTS_PER_RUN = 12  # in each section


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
