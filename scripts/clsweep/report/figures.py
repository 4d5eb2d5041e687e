"""The report's plots as Matplotlib figures."""

from collections.abc import Sequence

from matplotlib.figure import Figure

from .. import summary_tables, tuning_tables
from ..model import Result
from . import curves, draw, search_charts
from .topics import TOPICS


def figures(results: Sequence[Result]) -> dict[str, Figure]:
    """By name, in the order of the page. The results must have been loaded with their advice."""
    answers = [answer for result in results for answer in tuning_tables.shown_answers(result)]
    sections = {"peaks": list(curves.peak_bars(summary_tables.devices_of(results)))}
    sections |= {f"tuning{n}": list(search_charts.charts_of(one)) for n, one in enumerate(answers, 1)}
    sections |= {topic.id: [chart for one in results for chart in topic.charts(one)] for topic in TOPICS}
    with draw.styled():
        return {
            f"{section}-{number}": draw.draw(chart)
            for section, charts in sections.items()
            for number, chart in enumerate(charts, 1)
        }
