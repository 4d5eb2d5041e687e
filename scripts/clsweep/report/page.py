"""Assembles the page."""

import base64
import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import jinja2
from markupsafe import Markup

from ..figures import byte_size
from ..layout.render import lay_out
from ..layout.tables import Table
from ..model import FAILURES, Fact, Result, fact_text
from ..specs.catalog import Catalog
from ..specs.value import value_tables
from ..table import health_tables, summary_tables, tuning_tables, views
from ..table.power_table import power_table
from ..table.selection import Selection
from ..table.speed_up_table import speed_up_table
from ..table.workloads_table import workloads_table
from ..text import counted
from . import sentences
from .plots import MOST_CHARTS_PER_RUN, Comparing, Plots

TEMPLATES = Path(__file__).with_name("templates")
MOST_OPEN_DEVICES = 6  # whose findings show without a click


def page(
    results: Sequence[Result],
    selection: Selection,
    plots: Plots,
    svgs: dict[str, str],
    catalog: Catalog | None,
    title: str | None,
) -> str:
    """svgs has each of the plots by name. Tables cover every run, plotted or not."""
    devices = summary_tables.devices_of(results)
    statuses = Counter(case.status for result in results for case in result.cases)
    # What `clsweep run` would add is no gap in a page about a user's kernel, or about health.
    only_tuning = bool(plots.searches) and all(case.is_users for result in results for case in result.cases)
    only_checks = all(result.check for result in results)
    examined = [device for device, _, _ in plots.soaks]
    listed = list(dict.fromkeys([*devices, *examined]))
    sections = [
        (topic, charts, [table for make in topic.tables if (table := make(devices)).rows], is_cut)
        for topic, charts, is_cut in plots.topics
        if charts
    ]
    problems = summary_tables.problems_table(results)
    failed = sum(statuses[status] for status in FAILURES)  # these come first in the table

    script = (TEMPLATES / "tables.js").read_text(encoding="utf-8")
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(lay_out=lay_out, counted=counted, conditions=_conditions)
    environment.globals.update(
        opening=sentences.opening,
        story=sentences.story,
        speed_ups=_speed_ups,
        hardware=sentences.hardware,
        tuning_tables=tuning_tables.tables_of,
    )
    return environment.get_template("page.html").render(
        title=title or sentences.heading(results),
        results=results,
        devices=listed,
        verdict=health_tables.overall(results),
        outcomes=health_tables.outcomes(results),
        check_problems=health_tables.problems(results),
        verdicts=health_tables.verdicts_table(results),
        most_open=MOST_OPEN_DEVICES,
        statuses=statuses,
        warnings=views.warnings(results, with_health=False),
        plots=plots,
        svgs={name: Markup(svg) for name, svg in svgs.items()},
        peaks=summary_tables.peaks_table(devices) if any(map(views.has_peaks, devices)) else None,
        power=power_table(devices),
        values=value_tables(catalog) if catalog else [],
        workloads=workloads_table(results, selection)[0],
        legend=summary_tables.devices_table(listed),
        failures=replace(problems, rows=problems.rows[:failed]),
        skips=replace(problems, rows=problems.rows[failed:]),
        sections=sections,
        gaps=[topic for topic, charts, _ in plots.topics if not charts and not (only_tuning or only_checks)],
        most_charts=MOST_CHARTS_PER_RUN,
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _speed_ups(run: Comparing) -> Table:
    baselines = {run.result: run.baseline} if run.baseline else {}
    return speed_up_table([run.result], Selection(baselines), at_largest=True)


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
