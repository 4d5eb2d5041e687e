"""The table that `clsweep fleet` prints for a folder of checks."""

import csv
import io
import json
import sys

import pytest
from made_up import CPU, GPU, HOSTILE, OPENMP, M, case, document, unwrapped
from made_up_check import TESTS, checked, examination, peaks, soak

from clsweep.cli import UserError
from clsweep.fleet import command
from clsweep.fleet.folder import Folder, Job
from clsweep.fleet.node_names import hostlist
from clsweep.reading.reader import load_result

BAD_WORD = ("fail", "The word at offset 4096 is wrong.")
HOT = ("warn", "It slowed at 90 C.")


def cards(count, name=GPU["name"]):
    return [GPU | {"id": f"cl1.{i}", "name": name} for i in range(count)]


def healthy(*devices, **options):
    return checked([examination(device) for device in devices or [GPU]], devices or [GPU], **options)


class Fleet:
    def __init__(self, path, monkeypatch, capsys):
        self.folder, self.monkeypatch, self.capsys = Folder(path), monkeypatch, capsys

    def add(self, node, content=None, state="COMPLETED", command="check", reason=""):
        self.folder.save(Job(node, [], f"again {node}", "7", state, reason, command))
        if content:
            self.folder.result(node).write_text(json.dumps(content, indent=0))

    def gather(self, *options):
        self.monkeypatch.setattr(sys, "argv", ["fleet", "--gather", str(self.folder.path), *options])
        self.status = command.main()
        stdout, self.stderr = self.capsys.readouterr()
        return stdout

    def rows(self, *options):
        return list(csv.DictReader(io.StringIO(self.gather("--format", "csv", *options))))

    def verdicts(self, *options):
        return [row["verdict"] for row in self.rows(*options)]

    def sentences(self):
        return [
            line[2:].replace("\\", "") for line in self.gather("--format=md").splitlines() if line[:2] == "- "
        ]


@pytest.fixture
def fleet(tmp_path, monkeypatch, capsys):
    return Fleet(tmp_path, monkeypatch, capsys)


def test_each_device_has_a_row_and_a_warning_does_not_fail_the_fleet(fleet):
    first, second = both = cards(2)
    fleet.add("g10", healthy(*both))
    warm = examination(second, "warn", link=("unknown", "No link."), sensors=HOT)
    warm["findings"].append({"test": "sensors", "verdict": "pass", "message": "No ECC errors."})
    fleet.add("g9", checked([examination(first), warm], both))
    rows = fleet.rows("--health")
    assert [(row["node"], row["id"]) for row in rows] == [(n, d["id"]) for n in ("g9", "g10") for d in both]
    assert [rows[1][key] for key in ("verdict", *TESTS)] == [
        "warn",
        "pass",
        "unknown",
        "pass",
        "pass",
        "warn",
    ]
    assert [row["notes"] for row in rows] == ["", f"sensors: {HOT[1]}", "", ""]
    assert (fleet.status, fleet.stderr) == (0, "")


def test_sentences_come_worst_first_and_a_failed_device_is_no_failed_job(fleet):
    fleet.add("a", checked([examination(GPU, "warn", sensors=HOT)]))
    fleet.add("b", state="TIMEOUT")
    fleet.add("c", checked([examination(GPU, "fail", memory=BAD_WORD)]), state="FAILED")
    assert fleet.sentences() == [
        f"FAIL on c cl1.0: memory: {BAD_WORD[1]}",
        "timed out on b: the job reached its time limit; raise --time",
        f"WARN on a cl1.0: sensors: {HOT[1]}",
    ]
    assert "3 nodes: 1 fail, 1 timed out, 1 warn" in fleet.gather()
    assert fleet.status == 1 and "again c" in fleet.stderr


def test_a_test_that_was_not_made_explains_the_warning_once(fleet):
    for node in ("g01", "g02", "g03", "g07"):
        found = [examination(card, "warn", memory=("unknown", "Switched off.")) for card in cards(2)]
        fleet.add(node, checked(found, cards(2)))
    assert fleet.sentences() == ["unknown on g[01-03,07] cl1.0, cl1.1: memory: Switched off."]


@pytest.mark.parametrize(
    ("state", "content", "verdict", "why"),
    [
        ("NOT_STARTED", None, "not started", "before submitting"),
        ("RUNNING", None, "unfinished", "last seen running"),
        ("NODE_FAIL", None, "no verdict", "the node failed"),
        ("COMPLETED", None, "no verdict", "wrote no log"),
        ("TIMEOUT", healthy(interrupted=True), "timed out", "--time"),
        ("CANCELLED", healthy(interrupted=True), "cancelled", "cancelled"),
        ("FORGOTTEN", healthy(interrupted=True), "unfinished", "interrupted"),
        ("FAILED", healthy(), "no verdict", "though the check did not"),
        ("COMPLETED", healthy() | {"check": {"verdict": "pass", "devices": []}}, "no verdict", "no device"),
        ("COMPLETED", healthy() | {"check": {"verdict": "fine"}}, "no verdict", "damaged"),
        ("COMPLETED", document([GPU], peaks(GPU)), "no verdict", "not written by `clsweep check`"),
    ],
)
def test_a_node_without_a_verdict_is_never_healthy(fleet, state, content, verdict, why):
    fleet.add("bad", content, state)
    fleet.add("good", healthy(), "FORGOTTEN")
    bad, good = fleet.rows()
    assert (bad["verdict"], good["verdict"], fleet.status) == (verdict, "pass", 1)
    assert why in bad["notes"] and "--resume" not in bad["notes"]


@pytest.mark.parametrize(
    ("devices", "verdict", "state"),
    [([GPU], "fail", "FAILED"), ([], "fail", "FAILED"), ([GPU], "warn", "COMPLETED")],
)
def test_what_is_no_devices_fault_has_a_row_of_its_own(fleet, devices, verdict, state):
    check = {"verdict": verdict, "devices": list(map(examination, devices)), "problems": ["A driver hung."]}
    fleet.add("a", healthy() | {"check": check}, state)
    assert fleet.verdicts() == ["pass"] * len(devices) + [verdict]
    assert fleet.sentences() == [f"{verdict.upper()} on a: A driver hung."]
    assert fleet.status == (verdict == "fail")


def test_what_an_interrupted_check_found_is_kept(fleet):
    first, second = both = cards(2)
    found = [examination(first), examination(second, "fail", memory=BAD_WORD)]
    fleet.add("a", checked(found, both, interrupted=True), "CANCELLED")
    assert fleet.verdicts() == ["cancelled", "fail"]
    assert [line.partition(":")[0] for line in fleet.sentences()] == ["FAIL on a cl1.1", "cancelled on a"]


@pytest.mark.parametrize(
    ("device", "gb_per_s", "options", "verdict"),
    [
        (GPU, 950, [], "pass"),
        (GPU, 850, [], "warn"),
        (GPU, 500, [], "fail"),
        (GPU, 500, ["--threshold", "60"], "pass"),
        (CPU, 500, [], "warn"),
    ],
)
def test_a_device_slower_than_its_like_is_flagged(fleet, device, gb_per_s, options, verdict):
    for node, rate in (("a", 1000), ("b", 1000), ("c", gb_per_s)):
        fleet.add(node, healthy(device, cases=peaks(device, rate)))
    *others, slow = fleet.rows(*options)
    assert [row["verdict"] for row in others] == ["pass", "pass"]
    assert (slow["verdict"], slow["speed"], fleet.status) == (verdict, verdict, verdict == "fail")
    assert (f"memory GB/s {gb_per_s} against 1000 ({gb_per_s // 10}%)" in slow["notes"]) == (
        verdict != "pass"
    )


def test_a_slow_card_with_a_lowered_power_limit_only_warns(fleet):
    for node in "ab":
        fleet.add(node, healthy(cases=peaks(GPU, 1000)))
    found = examination(GPU, "warn", speed=("warn", "Its power limit is set to 300 W."))
    found["findings"][0]["cause"] = "power_limit"
    fleet.add("c", checked([found], [GPU], cases=peaks(GPU, 500)))
    assert fleet.verdicts() == ["pass", "pass", "warn"] and fleet.status == 0


def test_slow_copies_are_a_warning_about_the_link(fleet):
    for node, rate in (("a", 50), ("b", 20)):
        fleet.add(node, healthy(cases=[*peaks(GPU), case(GPU, rate, "upload", 16 * M, ops=0)]))
    assert [fleet.rows()[1][key] for key in ("verdict", "speed", "link")] == ["warn", "pass", "warn"]


def test_a_missing_card_has_a_row_also_in_a_mixed_partition(fleet):
    other_cpu = OPENMP | {"name": "Acme C2"}
    builds = {f"c{i}": [other_cpu] for i in range(4)}
    builds |= {
        "g1": [OPENMP, *cards(3)],
        "g2": [OPENMP, *cards(3)],
        "g3": [OPENMP, *cards(2)],
        "g4": [OPENMP],
    }
    builds |= {"old": [OPENMP, *cards(1, "Older Card")]}
    builds |= {f"s{i}": [other_cpu, *cards(count)] for i, count in enumerate((1, 2, 2))}
    for node, devices in builds.items():
        fleet.add(node, healthy(*devices))
    flagged = [
        (row["node"], row["device"], row["verdict"]) for row in fleet.rows() if row["verdict"] != "pass"
    ]
    assert flagged == [(node, GPU["name"], "missing") for node in ("g3", "g4", "g4", "g4", "s0")]
    assert "MISSING on g3: It has 2 x Acme G100, where nodes like it have 3." in fleet.sentences()[0]
    assert fleet.status == 1


@pytest.mark.parametrize("name", ["text", "markdown", "csv", "latex"])
def test_every_format_has_whole_sentences_and_keeps_names_as_text(fleet, name):
    device = GPU | {"name": HOSTILE}
    message = HOSTILE + "\x1b[2J" + "It went wrong. " * 30 + "Replace it"
    fleet.add("a", checked([examination(device, "fail", memory=("fail", message))], [device]))
    shown = fleet.gather("--format", name)
    assert "Replace it" in unwrapped(shown) and "\x1b" not in shown
    assert {"csv": '"=1+1', "markdown": "<script>", "latex": "50% _x_"}.get(name, "\x1b") not in shown


def test_the_table_is_one_piece_in_a_narrow_terminal(fleet, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    card = GPU | {"name": "NVIDIA H100 80GB HBM3"}
    found = examination(card, "warn", **dict.fromkeys(("speed", "link", "memory"), ("unknown", "Why. " * 40)))
    fleet.add("gpu-node-0001", checked([found], [card]))
    fleet.add("gpu-node-0002", state="UNAVAILABLE", reason="drained")
    shown = fleet.gather()
    assert max(map(len, shown.splitlines())) <= 80 and shown.count("verdict") == 1


def test_a_soaks_points_are_passed_over_and_nothing_else(fleet):
    curve = soak(3, reading=lambda at: {"throttles": ["thermal"], "link": {"width": 4}}, fell_at_seconds=2)
    found = [examination(card, soak=curve, link=("pass", '"points":[{')) for card in cards(2)]
    fleet.add("a", checked(found, cards(2)))
    whole, brief = (
        load_result(fleet.folder.result("a"), with_curves=wanted).check for wanted in (True, False)
    )
    for each in whole.devices:
        assert len(each.soak.points) == 3
        each.soak.points = []
    assert brief == whole


def test_runs_and_checks_are_not_taken_for_each_other(fleet):
    fleet.add("a", healthy(), command="run")
    assert "not written by `clsweep run`" in fleet.rows()[0]["notes"]
    with pytest.raises(UserError, match="leave out --health"):
        fleet.gather("--health")
    fleet.add("b", healthy())
    with pytest.raises(UserError, match=r"both checks \(b\) and runs \(a\)"):
        fleet.gather()


def test_a_record_that_names_no_command_is_a_runs(fleet):
    fleet.add("a", document([GPU], peaks(GPU)))
    record = json.loads(fleet.folder.record("a").read_text())
    del record["command"]
    fleet.folder.record("a").write_text(json.dumps(record))
    assert fleet.verdicts() == ["ok"]


@pytest.mark.parametrize(
    ("names", "written"),
    [
        ("g7", "g7"),
        ("g10 g9 g8 g12", "g[8-10,12]"),
        ("g09 g10 g1 g02", "g[1,02,09-10]"),
        ("login r1n1 r1n2 r2n1 g g1", "g,g1,login,r1n[1-2],r2n1"),
    ],
)
def test_nodes_are_listed_as_slurm_reads_them(names, written):
    assert hostlist(names.split()) == written
