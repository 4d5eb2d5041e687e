"""Who is faster: the scripts show the program's comparisons, and ask for them where a file has none."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest
from made_up import (
    CPU,
    GPU,
    OPENMP,
    PROGRAM,
    ROOT,
    SERIAL,
    M,
    advise,
    case,
    csv_rows,
    document,
    output,
    save,
    script,
    unwrapped,
)

RACE = document([GPU, OPENMP], [case(GPU, 900), case(OPENMP, 30)])


def with_advice(content, **comparison):
    """With a stored comparison of the first two cases, which the program would never give."""
    ours, theirs = content["cases"][:2]
    sides = {"device": ours["device"], "case": ours["name"]}
    sides |= {"against": theirs["device"], "against_case": theirs["name"]}
    figures = {"ratio": 4, "low": 3.2, "high": 4.4, "verdict": "faster", "paired": True}
    return content | {"advice": {"version": 2, "comparisons": [sides | figures | comparison]}}


def stand_in(path, body):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return path


@pytest.mark.parametrize(
    ("comparison", "openmp", "serial"),
    [
        ({}, "4.00x ±20% faster", "0.25x ±25% slower"),
        ({"paired": False}, "4.00x ±20% faster *", "0.25x ±25% slower *"),
        ({"verdict": "tie"}, "4.00x ±20% no difference", "0.25x ±25% no difference"),
        (
            {"verdict": "unknown", "low": 0.5},
            "4.00x (0.50\N{EN DASH}4.4) could not tell",
            "0.25x (0.23\N{EN DASH}2.0) could not tell",
        ),
    ],
)
def test_a_stored_comparison_is_shown_from_both_sides(tmp_path, comparison, openmp, serial):
    content = with_advice(document([OPENMP, SERIAL], [case(OPENMP, 90), case(SERIAL, 10)]), **comparison)
    path = save(tmp_path / "run.json", content)
    for baseline, expected in (("serial", openmp), ("openmp", serial)):
        text = script("table", path, "--baseline", baseline, program=tmp_path / "absent").stdout
        *_, row = (line for line in text.splitlines() if line.startswith("multiply"))
        assert row.endswith(expected) and "CLSWEEP" not in text
        assert ("not measured in alternation" in text) == ("paired" in comparison)


def test_a_speed_up_is_at_the_largest_common_size_and_names_it(tmp_path):
    cases = [case(GPU, 1000, size=64 * M), case(GPU, 500), case(GPU, 1, size=256)]
    cases += [case(OPENMP, 50), case(OPENMP, 50, size=256), case(SERIAL, 10, size=4 * M)]
    path = save(tmp_path / "run.json", document([GPU, OPENMP, SERIAL], cases))
    gpu = csv_rows(path)[0]
    assert (float(gpu["× OpenMP"]), gpu["× OpenMP size"], gpu["× serial"]) == (10, str(M), "")
    assert re.search(r" 64M .* 10.0x ±\d+% faster at 1M \\\* \|\n", output("table", path, "--format", "md"))
    assert re.findall(r"\nmultiply +i32 +(\w+) +([\d.]+)x", output("table", path)) == [("1M", "10.0")]


def test_copies_stand_against_the_plain_twin_and_serial_against_the_best_thread_count(tmp_path):
    cases = [case(GPU, 20, "multiply_end_to_end", params={"mode": "pinned"}), case(SERIAL, 10)]
    cases += [case(OPENMP, rate, params={"threads": n}) for n, rate in ((1, 10), (2, 40), (4, 20))]
    rows = csv_rows(save(tmp_path / "run.json", document([GPU, OPENMP, SERIAL], cases)))
    assert [[float(row[host] or 0) for host in ("× serial", "× OpenMP")] for row in rows] == [
        [2, 0.5],
        [1, 0],
        [4, 0],
        [2, 0],
        [0, 0.25],
    ]


@pytest.mark.parametrize("view", ["summary", "peaks", "sizes"])
@pytest.mark.parametrize("verdict", ["faster", "slower", "tie", "unknown"])
def test_only_a_device_that_is_found_faster_is_marked_best(tmp_path, view, verdict):
    content = document([GPU, CPU], [case(GPU, 900, regime="memory"), case(CPU, 30, regime="memory")])
    path = save(tmp_path / "run.json", with_advice(content, verdict=verdict))
    assert ("**900.0**" in output("table", path, "--view", view, "--format", "markdown")) == (
        verdict == "faster"
    )


@pytest.mark.parametrize(("rate", "is_marked"), [(105, False), (115, True)])
def test_the_best_of_two_files_needs_intervals_that_do_not_meet(tmp_path, rate, is_marked):
    paths = [save(tmp_path / f"{r}.json", document([GPU], [case(GPU, r, spread=0.05)])) for r in (100, rate)]
    assert ["best" in row["notes"] for row in csv_rows(*paths)] == [False, is_marked]


@pytest.mark.parametrize("way", ["pipe", "utf-16", "floats", "dash"])
def test_the_program_is_asked_about_any_input_that_python_reads(tmp_path, way):
    text = json.dumps(json.loads(json.dumps(RACE), parse_int=float if way == "floats" else int))
    (tmp_path / "-run.json").write_text(text, encoding="utf-16" if way == "utf-16" else "utf-8")
    done = script("table", "./-run.json" if way != "pipe" else "/dev/stdin", cwd=tmp_path, input=text)
    assert (done.returncode, done.stderr) == (0, "") and "30.0x" in done.stdout


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (None, "not found"),
        ("echo '{\"headline\": []}'", "too old"),
        ("echo 'no such type' >&2; exit 2", "no such type"),
        ("echo nonsense", "no answer"),
        ('echo \'{"version": 2, "comparisons": 1}\'', "must be a list"),
    ],
)
def test_without_an_answer_the_figures_are_shown_with_one_note(tmp_path, body, cause):
    program = stand_in(tmp_path / "clsweep", body) if body else tmp_path / "absent"
    paths = [save(tmp_path / name, RACE) for name in ("a.json", "b.json")]
    done = script("table", *paths, program=program)
    (note,) = re.findall(r"(?i).*speed-ups.*\n(?:  .*\n)*", done.stdout)
    assert (done.returncode, done.stderr) == (0, "") and cause in unwrapped(note)
    assert "900.0" in done.stdout and "30.0x" not in done.stdout
    as_csv = script("table", *paths, "--format", "csv", program=program)
    assert (as_csv.returncode, unwrapped(as_csv.stderr)) == (0, unwrapped(f"clsweep table: {note}"))


def test_the_program_is_asked_only_when_advice_is_needed(tmp_path):
    program = stand_in(tmp_path / "clsweep", 'touch "$0.asked"')
    old, new = save(tmp_path / "old.json", RACE), save(tmp_path / "new.json", with_advice(RACE))
    for command in (["compare", old, old], ["table", old, "--view", "local"], ["table", new]):
        assert script(*command, program=program).returncode == 0
    assert not (tmp_path / "clsweep.asked").exists()


@pytest.mark.parametrize(
    ("scripts", "program"),
    [
        ("scripts", "clsweep"),
        ("scripts", "build/clsweep"),
        ("share/clsweep/scripts", "bin/clsweep"),
        ("scripts", "path/clsweep"),
    ],
)
def test_the_program_is_found_without_the_variable(tmp_path, scripts, program):
    shutil.copytree(ROOT / "scripts", tmp_path / scripts)
    stand_in(tmp_path / "path/clsweep", "exit 2")
    stand_in(tmp_path / program, f'exec "{PROGRAM}" "$@"')
    env = {key: value for key, value in os.environ.items() if key != "CLSWEEP"} | {"PATH": tmp_path / "path"}
    command = [sys.executable, tmp_path / scripts / "table.py", save(tmp_path / "run.json", RACE)]
    assert b"30.0x" in subprocess.check_output(command, env=env)


@pytest.mark.parametrize("damage", [{"ratio": 0}, {"high": "big"}, {"verdict": "better"}])
def test_a_damaged_comparison_is_named(tmp_path, damage):
    done = script("table", save(tmp_path / "run.json", with_advice(RACE, **damage)))
    assert done.returncode == 2 and f'in advice, "{next(iter(damage))}" must be' in done.stderr


def test_the_words_are_those_of_the_terminal(tmp_path):
    cases = [case(GPU, 9000, spread=0.3), case(OPENMP, 7), case(SERIAL, 7.1)]
    path = save(tmp_path / "run.json", document([GPU, OPENMP, SERIAL], cases))
    said = re.findall(r"[\d.]+x [±(].*? \*", unwrapped(advise(path)))
    table = output("table", path, "--format", "md").replace("\\", "")
    assert len(said) == 3 and all(words in table for words in said)
