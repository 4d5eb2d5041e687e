"""The fleet's one table: a row for each device of each node."""

from collections import Counter
from collections.abc import Sequence

from ..layout.tables import Cell, Table, measured_cell
from ..text import counted
from .likeness import Figure, compare, missing_devices
from .node_names import natural_order
from .outcome import Outcome

MOST_FIGURES_SHOWN = 9  # a default run's peaks; a verdict still covers the figures that are left out


def overview(outcomes: Sequence[Outcome], threshold: float) -> tuple[Table, list[Outcome]]:
    """The table, and the nodes that it flags."""
    outcomes = sorted(outcomes, key=lambda outcome: natural_order(outcome.job.node))
    results = {outcome.job.node: outcome.result for outcome in outcomes if outcome.result}
    figures = compare(list(results.values()))
    names = list(dict.fromkeys(figure.name for found in figures.values() for figure in found))
    names = names[:MOST_FIGURES_SHOWN]

    rows: list[list[Cell | str]] = []
    flagged = []
    tally: Counter[str] = Counter()
    for outcome in outcomes:
        node = outcome.job.node
        trouble = Cell(outcome.trouble, why=f"{node}: {outcome.why}") if outcome.trouble else None
        devices = [d for d in outcome.result.devices if figures.get(d)] if outcome.result else []
        slow = {device: [f for f in figures[device] if f.is_slow(threshold)] for device in devices}
        for device in devices:
            cells = _figure_cells(figures[device], names)
            rows.append([node, device.id, device.title, *cells, trouble or _verdict(slow[device])])
        if not devices:
            rows.append([node, "", "", *_figure_cells([], names), trouble or "ok"])
        word = outcome.trouble or ("slow" if any(slow.values()) else "ok")
        tally[word] += 1
        if word != "ok":
            flagged.append(outcome)

    title = f"{counted(len(outcomes), 'node')}: " + ", ".join(
        f"{n} {word}" for word, n in tally.most_common()
    )
    notes = [
        f"Slow: a figure more than {threshold * 100:g}% below the median of the same product, "
        "even at the fast end of its interval."
    ]
    busy = [node for node, result in results.items() if any(case.disturbed for case in result.cases)]
    if busy:
        notes.append(
            f"Other programs were busy on: {', '.join(busy)}. Figures that they disturbed count as measured."
        )
    for node, lacking in missing_devices(results).items():
        listed = ", ".join(f"{count} x {product}" for product, count in lacking.items())
        notes.append(f"{node} lacks what other nodes have: {listed}.")
    return Table(
        title, ["node", "id", "device", *names, "lowest % of like", "verdict"], rows, notes, keys=3
    ), flagged


def _figure_cells(figures: Sequence[Figure], names: Sequence[str]) -> list[Cell]:
    by_name = {figure.name: measured_cell(figure.shown, figure.case) for figure in figures}
    lowest = min((100 * figure.share for figure in figures if figure.share is not None), default=None)
    share = Cell("no like" if figures else "") if lowest is None else Cell(f"{lowest:.0f}", lowest)
    return [*(by_name.get(name, Cell()) for name in names), share]


def _verdict(slow: Sequence[Figure]) -> str:
    if not slow:
        return "ok"
    worst = min(slow, key=lambda figure: figure.share or 0)
    return f"SLOW: {worst.name}" + (f" and {len(slow) - 1} more" if len(slow) > 1 else "")
