"""Shows who is faster, as the program's comparisons have it."""

from collections.abc import Iterable
from itertools import chain

from .figures import exact_extent, margin_text, ratio_text, short_extent, significant
from .model import HOST_NAMES, NOISY_ABOVE, VERDICTS, Case, Comparison, Device, Result, row_key
from .tables import Cell

HOSTS = ("serial", "openmp")
DETAILS = ("low", "high", "verdict", "size", "paired")  # of a speed-up, in CSV

# A latency is one thread's wait, and a size that one core can do leaves most of a GPU's matrix units idle.
ROLES_WITHOUT = ("load_latency", "matrix_units")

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


def cells(host: str, one: Comparison, row_case: Case) -> dict[str, Cell]:
    """By header: the speed-up in the words of the program's summary, and its details."""
    margin = max(one.high / one.ratio - 1, 1 - one.low / one.ratio)
    span = f"({significant(one.low, 2)} to {significant(one.high, 2)})"
    words = [margin_text(margin) if margin < _RANGE_FROM_MARGIN else span, VERDICTS[one.verdict]]
    if one.case.size != row_case.size:
        words.append(f"at {short_extent(one.case.size)}")
    if not one.paired:
        words.append("*")
    text = ratio_text(one.ratio)
    ratio, low, high = (significant(value, 4) for value in (one.ratio, one.low, one.high))
    details = (low, high, one.verdict, exact_extent(one.case.size), str(one.paired).lower())
    return {
        header(host): Cell(text, one.ratio, full=ratio, noisy=margin > NOISY_ABOVE, after=" ".join(words)),
        **{f"{header(host)} {name}": Cell(detail) for name, detail in zip(DETAILS, details, strict=True)},
    }


def notes(shown: list[Comparison]) -> list[str]:
    found = [
        "Speed-ups (×) compare wall time with wall time, at the largest size that both sides ran: "
        "the row's, unless another is named. Sides that share no size have none."
    ]
    if any(one.case.twin for one in shown):
        found.append("A workload that counts its copies stands against the same work without them.")
    if not all(one.paired for one in shown):
        found.append(
            "* after a verdict: the two sides were not measured in alternation, "
            "so the interval allows for drift."
        )
    return found if shown else []


def missing(results: Iterable[Result]) -> list[str]:
    """One note for each reason that runs have no comparisons."""
    names: dict[str, list[str]] = {}
    for result in results:
        if result.no_advice:
            names.setdefault(result.no_advice, []).append(result.name)
    return [f"No speed-ups or advice for {', '.join(runs)}: {why}." for why, runs in names.items()]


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
