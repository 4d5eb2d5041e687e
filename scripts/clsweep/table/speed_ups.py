"""Shows who is faster, as the program's comparisons have it."""

from collections.abc import Iterable, Sequence
from itertools import chain

from ..figures import exact_extent, margin_text, ratio_text, short_extent, significant
from ..layout.tables import Cell
from ..model import HOST_NAMES, NOISY_ABOVE, VERDICTS, Case, Comparison, Device, Result, row_key
from .cells import LAUNCH_TIMES, TIMES

HOSTS = ("serial", "openmp")
DETAILS = ("low", "high", "verdict", "size", "paired")  # of a speed-up, in CSV

# The summary gives no speed-up for these. The speed-up view does, with the reason for doubting it.
ROLES_WITHOUT = {
    "load_latency": "A latency is one thread's wait, and says nothing of how much a device gets done.",
    "matrix_units": "Short bursts, at a size that would leave most of a GPU's matrix units idle.",
}
_SIGNS = {"tie": "=", "unknown": "?"}
_MEANINGS = {"tie": "no difference", "unknown": "where the measurements could not tell"}

_OTHER_WORK = "A launch does more work on some of these devices than on others, so compare their rates."

# From here on an interval is too lopsided for a ±.
_RANGE_FROM_MARGIN = 0.5

Entrant = tuple[Device, Case | None, Cell]


def header(host: str) -> str:
    return f"× {HOST_NAMES[host]}"


def by_rival(device: Device, case: Case, same_size: bool = False) -> dict[str, Comparison]:
    """By the other device's id: at the largest size that both ran, or else only at the case's size."""
    by_size = device.comparisons.get(row_key(case), {})
    found = by_size.get(case.size, []) if same_size else chain(*by_size.values())
    # The last one stays. Of a rival's several thread counts, that is the fastest.
    return {one.against.device: one for one in sorted(found, key=lambda c: (c.case.elements, -c.ratio))}


def ratio_cell(one: Comparison) -> Cell:
    """The speed-up, followed by its interval and verdict in the words of the program's summary."""
    margin = _margin(one)
    interval = margin_text(margin) if margin < _RANGE_FROM_MARGIN else _span(one)
    short = margin_text(margin) if margin < 1 else interval
    unpaired = "" if one.paired else " *"
    return Cell(
        ratio_text(one.ratio),
        one.ratio,
        full=significant(one.ratio, 4),
        noisy=margin > NOISY_ABOVE,
        after=f"{interval} {VERDICTS[one.verdict]}{unpaired}",
        short_after=f"{short} {_SIGNS.get(one.verdict, '')}".rstrip() + unpaired,
    )


def ratios_to_tell(one: Comparison) -> list[float]:
    """For a sentence: the ratio, or the ends of its interval if that is wide."""
    return [one.ratio] if _margin(one) < _RANGE_FROM_MARGIN else [one.low, one.high]


def _margin(one: Comparison) -> float:
    return max(one.high / one.ratio - 1, 1 - one.low / one.ratio)


def _span(one: Comparison) -> str:
    return f"({significant(one.low, 2)}\N{EN DASH}{significant(one.high, 2)})"


def details(one: Comparison) -> dict[str, str]:
    """By the names of DETAILS."""
    low, high = significant(one.low, 4), significant(one.high, 4)
    values = (low, high, one.verdict, exact_extent(one.case.size), str(one.paired).lower())
    return dict(zip(DETAILS, values, strict=True))


def cells(name: str, one: Comparison, row_case: Case, for_csv: bool) -> dict[str, Cell]:
    """For a row of the summary, by header: the speed-up, with any other size, and its details."""
    cell = ratio_cell(one)
    if one.case.size != row_case.size:
        words, star, _ = cell.after.partition(" *")
        cell.after = f"{words} at {short_extent(one.case.size)}{star}"
        # A program written for version 1.0 reads the notes, but not the column of sizes.
        cell.caveat = f"at size {exact_extent(one.case.size)}" * for_csv
    cell.short_after = None
    return {name: cell, **{f"{name} {key}": Cell(text) for key, text in details(one).items()}}


def notes(shown: list[Comparison]) -> list[str]:
    first = (
        "Speed-ups (×) compare wall time with wall time, at the largest size that both sides ran: "
        "the row's, unless another is named. Sides that share no size have none."
    )
    return [first, *method_notes(shown)] if shown else []


def method_notes(shown: list[Comparison]) -> list[str]:
    found = []
    if any(one.case.twin or one.against.twin for one in shown):
        found.append("A workload that counts its copies stands against the same work without them.")
    if not all(one.paired for one in shown):
        found.append(
            "* marks two sides that were not measured in alternation, so the interval allows for drift."
        )
    return found


def brief_note(shown: list[Comparison]) -> str:
    """What the signs mean that stand for the verdicts where room is short."""
    verdicts = {one.verdict for one in shown}
    signs = [f"{sign} marks {_MEANINGS[verdict]}." for verdict, sign in _SIGNS.items() if verdict in verdicts]
    clear = f"{'The other' if signs else 'All'} differences are clear." if verdicts - set(_SIGNS) else ""
    return " ".join([*signs, clear]).strip()


def missing(results: Iterable[Result]) -> list[str]:
    """One note for each reason that runs have no comparisons."""
    names: dict[str, list[str]] = {}
    for result in results:
        if result.no_advice:
            names.setdefault(result.no_advice, []).append(result.name)
    return [f"No speed-ups or advice for {', '.join(runs)}: {why}." for why, runs in names.items()]


def mark_best_figure(entrants: Sequence[Entrant], unit: str, same_size: bool = False) -> None:
    """The times of launches compare only if those do the same work."""
    if unit not in LAUNCH_TIMES or len({case.work for _, case, _ in entrants if case and case.ok}) < 2:
        mark_fastest(entrants, unit in TIMES, same_size)
    else:
        for cell in (cell for _, _, cell in entrants if cell.value is not None):
            cell.caveat = f"{cell.caveat} {_OTHER_WORK}".lstrip()


def mark_fastest(entrants: Iterable[Entrant], lowest: bool = False, same_size: bool = False) -> None:
    """Marks the best figure, unless the comparisons leave a doubt that its device is the fastest.

    Devices that were not compared, such as those of two files, must have intervals that do not meet.
    """
    field = [(device, case, cell) for device, case, cell in entrants if case and cell.value is not None]
    if len(field) < 2:
        return
    field.sort(key=lambda entrant: entrant[2].value or 0, reverse=not lowest)
    (device, case, cell), *rivals = field
    own = by_rival(device, case, same_size)

    def is_behind(rival: Device, rival_case: Case, rival_cell: Cell) -> bool:
        if rival.machine == device.machine:
            if theirs := by_rival(rival, rival_case, same_size).get(device.id):
                return theirs.verdict == "slower"
            if rival.id in own:
                return True
        values = (cell.value or 0, rival_cell.value or 0)
        return min(values) * rival_case.median * case.high < max(values) * rival_case.low * case.median

    cell.best = all(one.verdict == "faster" for one in own.values()) and all(is_behind(*r) for r in rivals)
