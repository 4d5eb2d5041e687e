"""Chooses what the plots of `clsweep tune` show."""

import math
from collections.abc import Iterator

from ..figures import ratio_text, time_unit
from ..model import Answer, row_key
from ..table.tuning_tables import title_of
from .charts import Bar, BarChart, Chart, Point, ProgressChart
from .marks import MOST_BARS

MOST_POINTS = 2000


def charts_of(answer: Answer) -> Iterator[Chart]:
    if answer.winner.trial:
        yield _progress(answer)
    longest = max((max(effect.slowdowns.values(), default=0) for effect in answer.effects), default=0)
    for effect in (effect for effect in answer.effects if effect.slowdowns):
        ranked, half = sorted(effect.slowdowns, key=effect.slowdowns.__getitem__), MOST_BARS // 2
        shown = {*ranked[:half], *ranked[-half:]}
        bars = [
            Bar(value, ratio_text(slowdown), Point(0, slowdown, slowdown, slowdown), answer.device.look)
            for value, slowdown in effect.slowdowns.items()
            if value in shown
        ]
        note = f"The {half} best and worst of {len(ranked)} values." if len(shown) < len(ranked) else ""
        yield BarChart(f"The effect of {effect.name}", "time against its best value", bars, note, longest)


def _progress(answer: Answer) -> ProgressChart:
    search = row_key(answer.winner), answer.winner.size
    trials = [
        (case.trial, case)
        for case in answer.device.cases
        if case.trial and not case.pending and (row_key(case), case.size) == search
    ]
    trials.sort(key=lambda pair: pair[0].number)
    unit, seconds = time_unit(answer.winner.median)
    step = math.ceil(len(trials) / MOST_POINTS)
    note = f"Of the {len(trials)} trials, one in {step} is drawn, and each new best." if step > 1 else ""
    chart = ProgressChart(f"The search for {title_of(answer)}", unit, {}, {}, [], {}, note)
    best = math.inf
    for position, (trial, case) in enumerate(trials):
        time = (trial.seconds or case.median) / seconds if case.ok else math.inf
        is_drawn = time < best or position % step == 0
        if time < best:
            best = chart.best[trial.number] = time
        if is_drawn and case.ok:
            (chart.by_chance if trial.by_chance else chart.chosen)[trial.number] = time
        elif is_drawn:
            chart.failed.append(trial.number)
    if chart.best:
        chart.best[trials[-1][0].number] = best
    return chart
