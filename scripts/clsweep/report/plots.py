"""Every plot of a report, named and sorted into the page's sections, before anything is drawn."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain, count, islice

from ..checkup import HEALTH, Examination
from ..model import Answer, Device, Result
from ..table import health_tables, summary_tables, tuning_tables
from ..table.selection import Selection
from . import contest_charts, curves, search_charts, soak_charts
from .charts import Chart
from .contests import Contest, contests_of
from .copy_chart import where_time_goes
from .topics import TOPICS, Topic

MOST_CHARTS_PER_RUN = 12  # in each section

Named = dict[str, Chart]


@dataclass(slots=True)
class Comparing:
    """What compares the devices of one run."""

    result: Result
    baseline: Device | None
    contests: list[Contest]
    curves: list[tuple[Contest, Named]] = field(default_factory=list)  # of those at several sizes
    overview: Named = field(default_factory=dict)
    is_cut: bool = False


@dataclass(slots=True)
class Plots:
    soaks: list[tuple[Device, Examination, Named]]  # every device that was checked, the worst first
    comparing: list[Comparing]
    peaks: Named
    searches: list[tuple[Answer, Named]]
    topics: list[tuple[Topic, Named, bool]]  # and whether some were left out

    def by_name(self) -> Named:
        """The leading chart first."""
        groups = [charts for _, _, charts in self.soaks]
        for run in self.comparing:
            own = [charts for _, charts in run.curves]
            groups += [*own[:1], run.overview, *own[1:]]
        groups += [self.peaks, *(one[1] for one in self.searches), *(one[1] for one in self.topics)]
        return {name: chart for group in groups for name, chart in group.items()}


def plots_of(results: Sequence[Result], selection: Selection, plotted: int) -> Plots:
    """Plots of single runs cover the first `plotted`."""
    taken: set[str] = set()
    comparing = [
        _comparing(result, selection.baselines.get(result), len(results) > 1, taken)
        for result in results[:plotted]
    ]
    searches: list[tuple[Answer, Named]] = []
    for position, result in enumerate(results):
        for answer in tuning_tables.shown_answers(result):
            charts = islice(search_charts.charts_of(answer), MOST_CHARTS_PER_RUN if position < plotted else 0)
            searches.append((answer, _numbered(f"tuning{len(searches) + 1}", charts)))
    topics = []
    for topic in TOPICS:
        by_run = [list(islice(topic.charts(result), MOST_CHARTS_PER_RUN + 1)) for result in results[:plotted]]
        for result, own in zip(results, by_run, strict=False):
            _note_failures(own, [result])
        shown = [chart for own in by_run for chart in own[:MOST_CHARTS_PER_RUN]]
        topics.append((topic, _numbered(topic.id, shown), len(shown) < sum(map(len, by_run))))
    peaks = _numbered("peaks", curves.peak_bars(summary_tables.devices_of(results)))
    _note_failures(peaks.values(), results)
    return Plots(_soaks(results, plotted, taken), comparing, peaks, searches, topics)


def _soaks(
    results: Sequence[Result], plotted: int, taken: set[str]
) -> list[tuple[Device, Examination, Named]]:
    """Of many checks, the worst are those to look at."""
    checks = sorted((r for r in results if r.check), key=lambda r: HEALTH.index(health_tables.overall([r])))
    drawn = {device for result in checks[:plotted] for device in result.devices}
    soaks = []
    for device, own in health_tables.examined(results):
        charts = soak_charts.charts_of(device, own) if device in drawn else ()
        named: Named = {_unused(f"{kind}-{slug(device.label) or 'device'}", taken): c for kind, c in charts}
        soaks.append((device, own, named))
    return soaks


def _note_failures(charts: Iterable[Chart], results: Sequence[Result]) -> None:
    """A plot goes into a paper without its page."""
    if note := health_tables.failures(results):
        for chart in charts:
            chart.note = f"{chart.note} {note}".lstrip()


def _comparing(
    result: Result, baseline: Device | None, is_one_of_several: bool, taken: set[str]
) -> Comparing:
    run = Comparing(result, baseline, contests_of(result, baseline) if baseline else [])
    prefix = f"{result.name}: " * is_one_of_several

    def named(kind: str, subject: str, charts: Iterable[Chart | None]) -> Named:
        stem = "-".join(filter(None, (kind, slug(prefix), slug(subject))))
        found = {_unused(stem, taken): chart for chart in charts if chart}
        _note_failures(found.values(), [result])
        return found

    def copies(contest: Contest) -> Named:
        return named("copies", contest.title, [where_time_goes(contest, prefix)])

    # A probe's curve is in its own section, by working set or by bytes moved.
    swept = [one for one in run.contests if one.size_count > 1 and not one.is_probe]
    for contest in swept[:MOST_CHARTS_PER_RUN]:
        charts = named("time", contest.title, [contest_charts.wall_times(contest, prefix)])
        charts |= named("speedup", contest.title, [contest_charts.speed_ups(contest, prefix)])
        run.curves.append((contest, charts | copies(contest)))
    single = [one for one in run.contests if one.size_count == 1 and not one.is_probe]
    for kind, found in (
        (
            "speedups",
            contest_charts.largest_speed_ups(run.contests if run.contests != swept[:1] else [], prefix),
        ),
        ("times", contest_charts.single_size_times(single, prefix)),
    ):
        run.overview |= named(kind, "", islice(found, MOST_CHARTS_PER_RUN // 2))
        run.is_cut |= next(found, None) is not None
    with_copies = [one for one in single if one.has_copies]
    for contest in with_copies[:MOST_CHARTS_PER_RUN]:
        run.overview |= copies(contest)
    run.is_cut |= max(len(swept), len(with_copies)) > MOST_CHARTS_PER_RUN
    return run


def _numbered(section: str, charts: Iterable[Chart]) -> Named:
    return {f"{section}-{number}-{slug(chart.title)}": chart for number, chart in enumerate(charts, 1)}


def _unused(stem: str, taken: set[str]) -> str:
    name = next(one for one in chain([stem], (f"{stem}-{n}" for n in count(2))) if one not in taken)
    taken.add(name)
    return name


def slug(title: str, most: int = 60) -> str:
    return "-".join(re.findall(r"[a-z0-9]+", title.lower()))[:most]
