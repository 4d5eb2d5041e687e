"""Every result file in the repository opens, and is shown as the program judges it."""

import csv
import json
import math
import sys

import pytest
from made_up import PROGRAM, ROOT, advise

from clsweep.compare import command as compare_command
from clsweep.layout.render import FORMATS
from clsweep.reading.reader import load_result
from clsweep.report import curves
from clsweep.table import command as table_command
from clsweep.table import views

FILES = [
    path
    for folder in ("results", "tests/formats")
    for path in sorted((ROOT / folder).rglob("*.json"))
    if path.name != "schema.json"
]

pytestmark = pytest.mark.parametrize("path", FILES, ids=lambda path: str(path.relative_to(ROOT)))


@pytest.fixture
def run(monkeypatch, capsys):
    """In this process, since there are hundreds of calls."""
    monkeypatch.setenv("CLSWEEP", str(PROGRAM))
    monkeypatch.setattr(table_command.gc, "disable", lambda: None)

    def run(command, *arguments):
        monkeypatch.setattr(sys, "argv", ["clsweep", *map(str, arguments)])
        assert command.main() == 0
        return capsys.readouterr().out

    return run


def stored_or_asked(path):
    stored = json.loads(path.read_bytes()).get("advice", {})
    return stored if stored.get("version", 0) >= 2 else json.loads(advise(path, "--json"))


def test_it_opens_in_every_view_and_in_compare(run, path):
    for view in views.VIEWS:
        for output_format in FORMATS if view != "cases" else ["csv"]:  # the others are slow, and alike
            text = run(table_command, path, "--view", view, "--format", output_format)
            assert text and "No speed-ups" not in text
    assert "No slowdown" in run(compare_command, path, path)


def test_speed_ups_are_the_programs(run, path):
    expected = {}
    for one in sorted(stored_or_asked(path)["comparisons"], key=lambda one: math.prod(one["size"])):
        key = (one["workload"], one["type"], str(one["params"]), one["device"], one["against"])
        expected[key] = one["ratio"], one["verdict"], "x".join(map(str, one["size"]))
    rows = list(csv.DictReader(run(table_command, path, "--format", "csv").splitlines()))
    for host, header in (("serial", "× serial"), ("openmp", "× OpenMP")):
        wanted = [
            (key[0], key[1], float(f"{ratio:.4g}"), *rest)
            for key, (ratio, *rest) in expected.items()
            if key[-1] == host and key[0] not in ("chase", "matrix")
        ]
        shown = [
            (
                r["workload"].split()[0],
                r["type"],
                float(r[header]),
                r[f"{header} verdict"],
                r[f"{header} size"],
            )
            for r in rows
            if r[header] and not r["device"].endswith("(serial)")
        ]
        assert sorted(shown) == sorted(wanted)


@pytest.mark.usefixtures("run")
def test_roofs_are_the_programs(path):
    roofs = stored_or_asked(path)["roofs"]
    drawn = [
        (chart.title.rpartition(" ")[2], *series.guide[1])
        for chart in curves.roofline(load_result(path, with_advice=True))
        for series in chart.series
        if series.guide
    ]
    assert set(drawn) <= {(roof["type"], roof["ridge_point"], roof["gops"]) for roof in roofs}
    assert len([corner for corner in drawn if corner[0] == "f32"]) == len(
        {roof["device"] for roof in roofs if roof["type"] == "f32"}
    )
