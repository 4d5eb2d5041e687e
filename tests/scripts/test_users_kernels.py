"""A user's kernel is its own work, whatever its name, and has its own type."""

import json

import pytest
from made_up import GPU, assert_refused, case, csv_rows, document, output, save, script

from clsweep.reading.reader import parse_result
from clsweep.report.curves import thread_scaling

USERS = {"group": "user", "role": None}


def saved(path, *cases):
    return save(path, document([GPU], list(cases)))


@pytest.mark.parametrize("view", ["summary", "sizes", "peaks"])
def test_its_name_changes_nothing_else_in_a_table(tmp_path, view):
    built_in = saved(tmp_path / "a.json", case(GPU, 100, "triad", regime="memory"))
    tables = []
    for name in ("triad", "mine"):
        users = saved(tmp_path / "b.json", case(GPU, 900, name, regime="memory", **USERS))
        tables.append([row | {"workload": ""} for row in csv_rows(built_in, users, "--view", view)])
    assert tables[0] == tables[1]


def test_it_is_not_compared_with_the_built_in(tmp_path):
    built_in = saved(tmp_path / "a.json", case(GPU, 100, "triad"))
    users = saved(tmp_path / "b.json", case(GPU, 10, "triad", **USERS))
    assert_refused(script("compare", built_in, users), "a user's kernel")


def test_a_macro_named_threads_is_no_thread_count(tmp_path):
    cases = [case(GPU, count, "mine", params={"threads": count}, **USERS) for count in (32, 64)]
    assert not list(thread_scaling(parse_result(tmp_path, document([GPU], cases))))


def test_every_integer_type_is_shown(tmp_path):
    types = ["u8", "i8", "u16", "i16", "u32", "i32", "u64", "i64"]
    rows = csv_rows(saved(tmp_path / "a.json", *(case(GPU, 12, "mine", type=t, **USERS) for t in types)))
    assert [(row["type"], float(row["GOP/s"])) for row in rows] == [(name, 1) for name in types]


def test_only_the_first_releases_i32_stands_for_any_integer(tmp_path):
    first = saved(tmp_path / "first.json", case(GPU, 100, "mine", group="user"))
    later = {
        name: saved(tmp_path / f"{name}.json", case(GPU, 100, "mine", type=name, **USERS))
        for name in ("u8", "i32", "f32")
    }
    for sides in ((first, later["u8"]), (later["u8"], first)):
        assert [one["ratio"] for one in json.loads(output("compare", *sides, "--json"))["cases"]] == [1]
    for sides in ((first, later["f32"]), (later["i32"], later["u8"])):
        assert_refused(script("compare", *sides), "no measured case in common")
