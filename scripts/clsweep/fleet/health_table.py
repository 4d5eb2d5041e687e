"""The table of `clsweep fleet --health`: a row for each device, and a sentence for all that is amiss."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from ..checkup import HEALTH, Finding
from ..layout.tables import Cell, Table
from ..reading.reader import usual_name
from ..text import counted
from .health import MISSING, Standing, standings
from .node_names import hostlist, natural_order
from .outcome import Outcome

TESTS = ("speed", "link", "memory", "soak", "sensors")
_NEEDED_TO_PASS = ("memory", "soak")


def health_table(outcomes: Sequence[Outcome], threshold: float, as_csv: bool) -> tuple[Table, list[Outcome]]:
    """The table, and the nodes that it flags, the worst first. CSV has the sentences in each row."""
    rows = standings(sorted(outcomes, key=lambda outcome: natural_order(outcome.job.node)), threshold)
    worst: dict[str, Standing] = {}
    for row in sorted(rows, key=lambda row: _rank(row.verdict)):
        worst.setdefault(row.node, row)
    tally = Counter(
        "with a card missing" if row.verdict == MISSING else row.verdict for row in worst.values()
    )
    title = f"{counted(len(worst), 'node')}: " + ", ".join(f"{n} {word}" for word, n in tally.items())
    headers = ["node", "id", "device", "verdict", *TESTS]
    table = Table(title, headers, [_cells(row, as_csv) for row in rows], _sentences(rows), keys=3)
    return table, [row.outcome for row in worst.values() if row.is_flagged]


def _rank(verdict: str) -> int:
    """A node without a verdict may hide anything, so it comes before a warning."""
    return {"fail": 0, MISSING: 1, "warn": 3, "unknown": 4, "pass": 5}.get(verdict, 2)


def _worth_saying(row: Standing) -> list[Finding]:
    """A test that was not made is the reason for a warning too."""
    return [
        finding
        for finding in row.findings
        if finding.verdict in ("fail", "warn")
        or (finding.verdict == "unknown" and finding.test in _NEEDED_TO_PASS and row.verdict == "warn")
    ]


def _cells(row: Standing, as_csv: bool) -> list[Cell | str]:
    said = _worth_saying(row) if as_csv else []
    device = row.device
    cells: list[Cell | str] = [row.node, device.id if device else ""]
    cells.append(Cell(usual_name(device), full=device.title) if device else row.lacking)
    cells.append(Cell(_loud(row.verdict, as_csv), caveat=row.why if as_csv else ""))
    for test in TESTS:
        verdicts = (finding.verdict for finding in row.findings if finding.test == test)
        verdict = _loud(min(verdicts, key=HEALTH.index, default="unknown" if device else ""), as_csv)
        caveat = " ".join(finding.message for finding in said if finding.test == test)
        cells.append(Cell(verdict, caveat=caveat) if caveat else verdict)
    return cells


def _loud(verdict: str, as_csv: bool) -> str:
    """Among thousands of rows, fail looks much like pass."""
    return verdict.upper() if verdict in ("fail", "warn", MISSING) and not as_csv else verdict


def _sentences(rows: Sequence[Standing]) -> list[str]:
    """One that holds for many devices is said once."""
    places: dict[tuple[str, str], dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for row in rows:
        if row.why:
            places[row.outcome.trouble if row.device else row.verdict, row.why][row.node] = []
        for finding in _worth_saying(row):
            ids = places[finding.verdict, f"{finding.test}: {finding.message}"][row.node]
            ids += [row.device.id] if row.device else []
    return [
        f"{_loud(verdict, False)} on {'; '.join(_places(places[verdict, sentence]))}: {sentence}"
        for verdict, sentence in sorted(places, key=lambda key: _rank(key[0]))
    ]


def _places(ids_by_node: dict[str, list[str]]) -> Iterator[str]:
    nodes_by_ids: dict[str, list[str]] = defaultdict(list)
    for node, ids in ids_by_node.items():
        nodes_by_ids[", ".join(ids)].append(node)
    return (f"{hostlist(nodes)} {ids}".rstrip() for ids, nodes in nodes_by_ids.items())
