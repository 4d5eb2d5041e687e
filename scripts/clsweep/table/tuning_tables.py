"""The answer of `clsweep tune`: the best cases, and which macros mattered."""

from collections.abc import Sequence

from ..figures import exact_extent, margin_text, ratio_text, short_extent, significant, time_unit
from ..layout.tables import Cell, Table, measured_cell
from ..model import Answer, Fact, Result, fact_text, params_text

MOST_ANSWERS = 4  # of one run; beyond that, only each device's largest size is shown

_VERDICTS = {
    "unclear": "No clear effect on average",
    "entangled": "Changed only along with others, so not judged",
    "too_few": "Too few trials to judge",
}


def shown_answers(result: Result) -> list[Answer]:
    answers = [answer for answer in result.answers if len(answer.best) > 1]
    if len(answers) <= MOST_ANSWERS:
        return answers
    ascending = sorted(answers, key=lambda answer: answer.winner.elements)
    largest = {answer.device: answer.winner.elements for answer in ascending}
    return [answer for answer in answers if answer.winner.elements == largest[answer.device]]


def title_of(answer: Answer) -> str:
    winner = answer.winner
    cold = " with cold caches" if winner.param("cold") else ""
    return f"{winner.workload} on {answer.device.label} at {short_extent(winner.size)}{cold}"


def all_tables(results: Sequence[Result]) -> list[Table]:
    return [table for result in results for answer in shown_answers(result) for table in tables_of(answer)]


def tables_of(answer: Answer) -> list[Table]:
    best, effects = _best_table(answer), _effects_table(answer)
    if effects.rows:
        return [best, effects]
    best.notes += effects.notes
    return [best]


def _best_table(answer: Answer) -> Table:
    winner, cases = answer.winner, [leader.case for leader in answer.best]
    varying = [name for name, value in winner.params if any(case.param(name) != value for case in cases)]
    shared = tuple(param for param in winner.params if param[0] not in (*varying, "cold"))
    unit, seconds = time_unit(winner.median)
    rows: list[list[Cell | str]] = []
    for rank, leader in enumerate(answer.best, 1):
        case = leader.case
        values = (case.param(name) for name in varying)
        rows.append(
            [
                Cell(str(rank), rank),
                *map(_macro_cell, values),
                exact_extent(case.local) if case.local else "auto",
                measured_cell(case.median / seconds, case),
                Cell(margin_text(case.margin), case.margin),
                measured_cell(case.gb_per_s, case),
                measured_cell(case.gops, case),
                _ratio_cell(leader.gain),
                "tied" if leader.tied else "rough" if case.dropped_early else "",
            ]
        )
    out_of = f", out of {answer.valid} valid ones" if answer.valid > answer.trials else ""
    median = f"{significant(answer.median_seconds / seconds, 3)} {unit}"
    notes = [f"All of these have {params_text(shared)}."] if shared else []
    notes.append(f"{answer.trials} combinations were tried{out_of}.")
    notes.append(f"gain: times as fast as the median of those that were ok, which took {median}.")
    if any(leader.tied for leader in answer.best):
        notes.append("tied: the measurements cannot tell it from number 1.")
    if winner.dropped_early:
        notes.append("rough: timed only briefly. None was measured again in full, so the order is not sure.")
    elif cases[-1].dropped_early:
        notes.append("rough: timed only briefly, so it ranks below those that were measured again in full.")
    if any(case.timer != winner.timer for case in cases if case.dropped_early == winner.dropped_early):
        notes.append("The device's timer failed for some of these, so the order is that of their wall times.")
    if answer.audit == "clean":
        notes.append(
            "Oclgrind found no access out of bounds and no race in the first and last work-group of number 1."
        )
    headers = ["#", *varying, "local", unit, "±", "GB/s", winner.ops_unit, "gain", "note"]
    return Table(f"The best {len(rows)} of {title_of(answer)}", headers, rows, notes)


def _effects_table(answer: Answer) -> Table:
    rows: list[list[Cell | str]] = []
    for effect in (effect for effect in answer.effects if effect.slowdowns):
        values = sorted(effect.slowdowns, key=effect.slowdowns.__getitem__)
        rows.append([effect.name, values[0], values[-1], _ratio_cell(effect.slowdowns[values[-1]])])
    notes = []
    if rows and len(answer.effects) > 1:
        notes.append(
            "These are averages over the trials. Macros work together, so number 1 may have other values."
        )
    for verdict, words in _VERDICTS.items():
        if names := [effect.name for effect in answer.effects if effect.verdict == verdict]:
            notes.append(f"{words}: {', '.join(names)}.")
    return Table("", ["what mattered", "best value", "worst value", "time with the worst"], rows, notes)


def _macro_cell(value: Fact | None) -> Cell:
    if value is None:
        return Cell()
    return Cell(fact_text(value), None if isinstance(value, str | bool) else value)


def _ratio_cell(ratio: float) -> Cell:
    return Cell(ratio_text(ratio), ratio)
