"""The table that `clsweep fleet --gather` prints for a folder of results."""

import csv
import io
import json
import subprocess
import sys
from pathlib import Path

import pytest

from clsweep.fleet.folder import Folder, Job

FLEET = Path(__file__).resolve().parents[2] / "scripts/fleet.py"


def card(gflops=1000, gb_per_s=500, name="Card", spread=0.002, regime="memory", **fields):
    """A GPU's name and cases."""

    def case(workload, **rates):
        median = 1 / max(rates.values())
        seconds = {"median": median, "low": median * (1 - spread), "high": median * (1 + spread)}
        axes = {"workload": workload, "type": "f32", "variant": "plain", "size": [1024], "params": {}}
        return {"name": workload, "status": "ok", "seconds": seconds, **axes, **rates}

    cases = [{**case("multiply", gb_per_s=gb_per_s), "regime": regime, **fields}]
    return name, cases + ([case("fma", gops=gflops)] if gflops else [])


class Fleet:
    def __init__(self, path):
        self.folder = Folder(path)

    def add(self, node, *cards, state="COMPLETED", complete=True):
        self.folder.save(Job(node, [], f"again {node}", "7", state))
        devices = [{"id": f"cl0.{i}", "kind": "gpu", "name": name} for i, (name, _) in enumerate(cards)]
        cases = [
            {**case, "device": f"cl0.{i}", "name": f"{case['name']}/cl0.{i}"}
            for i, (_, cases) in enumerate(cards)
            for case in cases
        ]
        if cards:
            document = {"format": 1, "run": {"complete": complete}, "devices": devices, "cases": cases}
            self.folder.result(node).write_text(json.dumps(document))

    def gather(self, *options):
        command = [sys.executable, FLEET, "--gather", self.folder.path, *options]
        return subprocess.run(command, capture_output=True, text=True)

    def rows(self, *options):
        return list(csv.DictReader(io.StringIO(self.gather("--format", "csv", *options).stdout)))

    def verdicts(self, *options):
        return [row["verdict"] for row in self.rows(*options)]


@pytest.fixture
def fleet(tmp_path):
    return Fleet(tmp_path)


def test_equal_nodes_pass_in_their_natural_order(fleet):
    for node, gflops in (("g10", 1000), ("g9", 960), ("g1", 1020)):
        fleet.add(node, card(gflops))
    assert [(row["node"], row["verdict"]) for row in fleet.rows()] == [
        ("g1", "ok"),
        ("g9", "ok"),
        ("g10", "ok"),
    ]
    assert fleet.gather().returncode == 0


def test_one_slow_card_is_named_with_its_figure(fleet):
    fleet.add("a", card(), card())
    fleet.add("b", card(), card(gb_per_s=400))
    assert fleet.verdicts() == ["ok", "ok", "ok", "SLOW: memory GB/s"]
    assert fleet.rows()[3]["lowest % of like"] == "80"
    done = fleet.gather()
    assert done.returncode == 1 and "again b" in done.stderr and "2 nodes: 1 ok, 1 slow" in done.stdout
    assert fleet.verdicts("--threshold", "25%") == ["ok"] * 4


def test_of_two_nodes_the_faster_is_the_measure(fleet):
    fleet.add("a", card(1000))
    fleet.add("b", card(850))
    assert fleet.verdicts() == ["ok", "SLOW: f32 GFLOPS"]


def test_one_fast_node_does_not_condemn_the_rest(fleet):
    for node, gflops in (("a", 1000), ("b", 1000), ("c", 2000)):
        fleet.add(node, card(gflops))
    assert fleet.verdicts() == ["ok"] * 3


def test_other_products_are_no_measure(fleet):
    fleet.add("a", card(1000))
    fleet.add("b", card(100, name="Older Card"))
    assert [(row["lowest % of like"], row["verdict"]) for row in fleet.rows()] == [("no like", "ok")] * 2


def test_a_shortfall_within_the_interval_is_not_flagged(fleet):
    fleet.add("a", card(1000))
    fleet.add("b", card(850, spread=0.1))
    assert fleet.verdicts() == ["ok", "ok"]


def test_a_node_that_other_programs_slow_down_is_flagged_and_called_busy(fleet):
    fleet.add("a", card(None, 500))
    fleet.add("b", card(None, 250, spread=0.7, disturbed=True))
    assert fleet.verdicts() == ["ok", "SLOW: memory GB/s"]
    assert "Other programs were busy on: b." in fleet.gather().stdout


def test_a_run_without_peaks_is_judged_by_its_rows(fleet):
    fleet.add("a", card(None, 500, regime="cache"))
    fleet.add("b", card(None, 300, regime="cache"))
    assert fleet.verdicts() == ["ok", "SLOW: multiply f32 1K GB/s"]


def test_a_missing_card_is_noted(fleet):
    fleet.add("a", card(), card())
    fleet.add("b", card())
    assert "b lacks what other nodes have: 1 x Card" in fleet.gather().stdout


@pytest.mark.parametrize(
    ("state", "cards", "complete", "expected"),
    [
        ("TIMEOUT", [card()], False, "timed out"),
        ("NODE_FAIL", [], True, "the node failed"),
        ("FAILED", [], True, "wrote no log"),
        ("COMPLETED", [], True, "no result"),
        ("FAILED", [card()], True, "failed"),
        ("FORGOTTEN", [card(status="wrong", reason="bit 3 is off")], True, "bit 3 is off"),
        ("FORGOTTEN", [card(None, status="skipped", reason="too large")], True, "every case was skipped"),
        ("COMPLETED", [card()], False, "--resume"),
        ("RUNNING", [], True, "last seen running"),
    ],
)
def test_a_node_in_trouble_is_listed_with_the_cause(fleet, state, cards, complete, expected):
    fleet.add("bad", *cards, state=state, complete=complete)
    fleet.add("good", card(), state="FORGOTTEN")
    bad, good = fleet.rows()
    assert expected in bad["notes"] and good["verdict"] == "ok"
    assert fleet.gather().returncode == 1


def test_a_damaged_result_fails_only_its_node(fleet):
    for node in "ab":
        fleet.add(node, card())
    fleet.folder.result("a").write_text('{"format": 1, "dev')
    damaged, good = fleet.rows()
    assert "a.json" in damaged["notes"] and good["verdict"] == "ok"


def test_a_logs_last_line_is_shown_as_text(fleet):
    fleet.add("a", state="FAILED")
    fleet.folder.log("a").write_bytes(b"x" * 100_000 + b"\nlibOpenCL.so.1: \x1b[2J\xff not found\n")
    shown = fleet.gather().stdout
    assert "libOpenCL.so.1" in shown and "\x1b" not in shown and "xxx" not in shown


@pytest.mark.parametrize("record", [None, "", "[]", '{"node": "a"}'])
def test_a_folder_that_is_no_fleets_gets_one_line(fleet, tmp_path, record):
    if record is not None:
        (tmp_path / "a.job").write_text(record)
    done = fleet.gather()
    assert done.returncode == 2 and done.stderr.count("\n") == 1 and str(tmp_path) in done.stderr
