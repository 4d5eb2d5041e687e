"""The report's plots as Matplotlib figures."""

from collections.abc import Sequence

from matplotlib.figure import Figure

from ..model import Result
from ..table.selection import with_baseline
from .draw import draw
from .plots import plots_of


def figures(results: Sequence[Result]) -> dict[str, Figure]:
    """By the names that --figures gives them, the leading chart first. The results need their advice."""
    charts = plots_of(results, with_baseline(results), len(results)).by_name()
    return {name: draw(chart) for name, chart in charts.items()}
