"""Draws a chart with Matplotlib."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from . import draw_bars, draw_lines, draw_maps, draw_times, style
from .charts import BarChart, Chart, DotChart, HeatMap, LineChart, ProgressChart, StackChart, TimeChart
from .sheet import Frame, Sheet, arrange


def draw(chart: Chart) -> Figure:
    with style.applied():
        figure = Sheet()
        axes = figure.add_axes((0, 0, 1, 1))
        arrange(figure, axes, _fill(axes, chart), chart.title, chart.note)
    return figure


def _fill(axes: Axes, chart: Chart) -> Frame:
    match chart:
        case LineChart():
            return draw_lines.lines(axes, chart)
        case ProgressChart():
            return draw_lines.progress(axes, chart)
        case BarChart():
            return draw_bars.bars(axes, chart)
        case DotChart():
            return draw_bars.dots(axes, chart)
        case StackChart():
            return draw_bars.stacks(axes, chart)
        case HeatMap():
            return draw_maps.heat_map(axes, chart)
        case TimeChart():
            return draw_times.over_time(axes, chart)
