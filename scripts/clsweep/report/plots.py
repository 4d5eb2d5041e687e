"""Every plot of a report, named and sorted into the page's sections, before anything is drawn."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain, count, islice

from ..model import Answer, Device, Result
from ..table import summary_tables, tuning_tables
from ..table.selection import Selection
from . import contest_charts, curves, search_charts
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
    comparing: list[Comparing]
    peaks: Named
    searches: list[tuple[Answer, Named]]
    topics: list[tuple[Topic, Named, bool]]  # and whether some were left out

    def by_name(self) -> Named:
        """The leading chart first."""
        groups: list[Named] = []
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
        shown = [chart for own in by_run for chart in own[:MOST_CHARTS_PER_RUN]]
        topics.append((topic, _numbered(topic.id, shown), len(shown) < sum(map(len, by_run))))
    peaks = _numbered("peaks", curves.peak_bars(summary_tables.devices_of(results)))
    return Plots(comparing, peaks, searches, topics)


def _comparing(
    result: Result, baseline: Device | None, is_one_of_several: bool, taken: set[str]
) -> Comparing:
    run = Comparing(result, baseline, contests_of(result, baseline) if baseline else [])
    prefix = f"{result.name}: " * is_one_of_several

    def named(kind: str, subject: str, charts: Iterable[Chart | None]) -> Named:
        stem = "-".join(filter(None, (kind, slug(prefix), slug(subject))))
        return {_unused(stem, taken): chart for chart in charts if chart}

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
