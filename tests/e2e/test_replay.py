"""The search on recorded times, which these tests make up."""

import itertools
import subprocess
import sys

import pytest
from harness import BINARY, ROOT, strict_json

SMALL = "TILE,TYPE,ms\n8,float,2.5\n16,float,\n4,half,0.5\n8,half,4\n"


def milliseconds(a, b, c, kind):
    return None if a * b > 100 else 1 + abs(a - 6) + abs(b - 11) / 2 + abs(c - 3) + (kind == "float")


def large_space():
    rows = itertools.product(range(1, 17), range(1, 17), range(8), ("float", "half"))
    return "A,B,C,KIND,ms\n" + "".join(
        ",".join(map(str, [*row, milliseconds(*row) or ""])) + "\n" for row in rows
    )


@pytest.fixture
def replay(clsweep, tmp_path):
    def run(text, *words):
        (tmp_path / "space.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
        return clsweep("tune", "--replay", "space.csv", *words)

    return run


def answer(run):
    assert run.status == 0, run
    return strict_json(run.stdout)


def test_a_small_space_is_tried_whole(replay):
    fastest = {"params": {"TILE": 4, "TYPE": "half"}, "seconds": 0.0005}
    assert answer(replay(SMALL, "--json", "--search", "all")) == {
        "tried": [
            fastest,
            {"params": {"TILE": 8, "TYPE": "float"}, "seconds": 0.0025},
            {"params": {"TILE": 8, "TYPE": "half"}, "seconds": 0.004},
            {"params": {"TILE": 16, "TYPE": "float"}, "seconds": None},
        ],
        "best": fastest,
        "optimum": fastest,
    }
    summary = replay(SMALL).stdout
    assert "Tried 4 of 4 recorded combinations, and 1 failed" in summary and "TILE=4 TYPE=half" in summary


def test_the_best_is_of_those_tried(replay):
    space, words = "A,ms\n1,\n2,4\n3,1\n", ("--search", "all", "--trials")
    assert answer(replay(space, *words, "1", "--json"))["best"] is None
    assert "No trial worked" in replay(space, *words, "1").stdout
    assert "Score: 0.250" in replay(space, *words, "2").stdout


def test_the_model_finds_the_optimum_and_the_seed_fixes_the_trials(replay):
    space = large_space()
    found = answer(replay(space, "--json", "--seed", "7"))
    assert len({str(one["params"]) for one in found["tried"]}) == 200
    assert found["optimum"]["params"] == {"A": 6, "B": 11, "C": 3, "KIND": "half"}
    assert found["optimum"] in found["tried"][:80]
    header, *rows = space.splitlines()
    reordered = "\n".join([header, *reversed(rows)])
    assert (
        answer(replay(reordered, "--json", "--seed", "7", "--trials", "40"))["tried"] == found["tried"][:40]
    )
    assert answer(replay(space, "--json", "--seed", "8", "--trials", "40"))["tried"] != found["tried"][:40]
    assert len(answer(replay(space, "--json", "--search", "all"))["tried"]) == len(rows)


def test_a_file_as_spreadsheets_save_it(replay):
    clean = answer(replay(SMALL, "--json"))
    quoted = "".join(",".join(f'"{cell}"' for cell in line.split(",")) + "\n" for line in SMALL.splitlines())
    for saved in (
        ("\ufeff" + SMALL.replace("\n", "\r\n")).encode(),
        SMALL.replace(",", "\t").encode("utf-16"),
        "My times;;;\n\n" + SMALL.replace(",", ";").replace("\n", ";\n") + ";;;\n",
        quoted,
    ):
        assert answer(replay(saved, "--json")) == clean


@pytest.mark.parametrize(
    ("text", "named"),
    [
        (SMALL + "8,float,3\n", "line 6 repeats the macros of line 2"),
        (SMALL + "2,3\n", "line 6 has 2 cells"),
        (SMALL + "2,half,1,5\n", "line 6 has 4 cells"),
        (SMALL + "2,half,-1\n", "line 6 has the time '-1'"),
        (SMALL + '2,half,"1,5"\n', "with a point"),
        (SMALL + '2,"half,1\n', "never closed"),
        (SMALL.replace("ms", "time"), "column named ms"),
        (SMALL.replace("TYPE", "TILE"), "'TILE' twice"),
        ("A,ms\n1,\n", "no row has a time"),
    ],
)
def test_a_bad_file_is_refused(replay, text, named):
    run = replay(text)
    assert run.status == 2 and named in run.stderr and "space.csv" in run.stderr


def test_options_that_mean_nothing_are_refused(replay, clsweep):
    for words in (
        ["mine.cl"],
        ["--define", "A=1"],
        ["--out", "x.json"],
        ["--budget", "5"],
        ["--kernel", "k"],
    ):
        run = replay(SMALL, *words)
        assert run.status == 2 and words[0] in run.stderr.split("leave out")[1]
    for words in ([], ["mine.cl", "--json"]):
        run = clsweep("tune", *words)
        assert run.status == 2 and "--replay" in run.stderr


def test_the_tool_that_scores(tmp_path):
    (tmp_path / "one.csv").write_text("A,ms\n1,\n2,4\n3,1\n")
    (tmp_path / "two.csv").write_text("A,ms\n1,2\n2,1\n")
    words = ["--program", BINARY, "--search", "all", "--seeds", "2", "--trials", "1", "2"]
    text = subprocess.check_output(
        [sys.executable, ROOT / "tools/score_search.py", tmp_path, *words], text=True
    )
    assert text.splitlines()[-1].split() == ["mean", "0.250", "0.625"]
