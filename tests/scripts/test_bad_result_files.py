"""Bad inputs and outputs give one line and exit 2."""

import copy
import json
import os
import random
import resource
import sys
import venv

import pytest
from made_up import GPU, ROOT, assert_refused, case, document, machine, output, save, script
from system_tools import need

from clsweep import cli
from clsweep.compare import comparison, matching
from clsweep.compare.output import as_json
from clsweep.files import write_atomic
from clsweep.layout.render import FORMATS, render
from clsweep.reading import strict_json
from clsweep.reading.abridge import abridged
from clsweep.reading.reader import load_result, parse_result
from clsweep.table import views

GOOD = document([GPU], [case(GPU, 100)])
BLOCKS = {"rounds": [0, 1], "seconds": [1, 1], "wall_seconds": [1, 1]}
TEXT = json.dumps(GOOD)
BAD = {
    "empty": "",
    "truncated": TEXT[: len(TEXT) // 2],
    "not JSON": "device,price\n",
    "not a clsweep result": '{"context": {}, "benchmarks": []}',
    "newer": json.dumps(GOOD | {"format": 2}),
    "NaN": TEXT.replace('"seed": 1', '"seed": NaN'),
    "32 levels": "[" * 1_000_000,
    'cases[0], "size"': json.dumps(document([GPU], [case(GPU, 100) | {"size": "big"}])),
    '"status" must': TEXT.replace('"ok"', '"fine"'),
    "unknown device": json.dumps(GOOD | {"devices": []}),
}


@pytest.mark.parametrize("command", ["table", "report", "compare"])
@pytest.mark.parametrize("cause", BAD)
def test_each_command_names_the_file_and_the_cause(tmp_path, command, cause):
    (tmp_path / "bad.json").write_text(BAD[cause])
    rest = {"table": [], "report": ["--out", "page.html"], "compare": ["bad.json"]}[command]
    assert_refused(script(command, "bad.json", *rest, cwd=tmp_path), f"clsweep {command}: bad.json", cause)
    assert os.listdir(tmp_path) == ["bad.json"]


def test_a_file_cut_at_any_byte_is_called_truncated(tmp_path):
    path = tmp_path / "cut.json"
    data = json.dumps(document([GPU | {"name": "żółw"}], GOOD["cases"]), ensure_ascii=False).encode()
    for length in range(1, len(data)):
        path.write_bytes(data[:length])
        with pytest.raises(cli.UserError, match="is truncated"):
            load_result(path)


def test_an_oversized_file_is_refused_unread(tmp_path):
    def too_little_memory_to_read_it():
        resource.setrlimit(resource.RLIMIT_AS, (strict_json.MAX_BYTES // 2,) * 2)

    with (tmp_path / "huge.json").open("wb") as file:
        file.truncate(strict_json.MAX_BYTES + 1)
    done = script("table", tmp_path / "huge.json", preexec_fn=too_little_memory_to_read_it)
    assert_refused(done, "512 MiB")


def test_the_nesting_limit_is_exact_and_ignores_brackets_in_text(tmp_path):
    def nested(levels):
        extra = json.loads("[" * levels + "]" * levels)
        return save(tmp_path / "run.json", GOOD | {"a": '\\"' + "[" * 99 + "\\", "b": "]" * 99, "c": extra})

    assert len(load_result(nested(31)).cases) == 1
    with pytest.raises(cli.UserError, match="32 levels"):
        load_result(nested(32))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_again_on_windows_reads_the_same(tmp_path, encoding):
    expected = output("table", save(tmp_path / "run.json", GOOD))
    (tmp_path / "run.json").write_text(
        json.dumps(json.loads(TEXT, parse_int=float), indent=1), encoding=encoding, newline="\r\n"
    )
    assert output("table", tmp_path / "run.json") == expected


@pytest.mark.parametrize("name", ["plain", "with ] a bracket"])
def test_a_large_file_gives_what_a_small_one_does(tmp_path, monkeypatch, name):
    content = machine('"samples": [1, 2, 3, 4, 5, 6, 7]') | {"benchmarks": [{"name": name}]}
    content["cases"][0]["seconds"]["samples"] = [1, 2, 3]
    content["cases"][1] |= {"blocks": BLOCKS, "disturbed": True, "params": {"blocks": 2}}
    content["cases"][2]["blocks"] = None
    path = save(tmp_path / "run.json", content)
    flags = [(one.from_blocks, one.disturbed) for one in load_result(path).cases[:3]]
    assert flags == [(False, False), (True, True), (False, False)]
    whole = repr(load_result(path))
    monkeypatch.setattr(strict_json, "ABRIDGE_ABOVE_BYTES", 0)
    assert repr(load_result(path)) == whole


def test_the_blocks_of_a_large_file_are_not_parsed():
    assert b"rounds" not in abridged(json.dumps(case(GPU, 1, blocks=BLOCKS)).encode())


def test_any_value_in_any_field_is_used_or_refused(tmp_path):
    def places(node):
        for key in range(len(node)) if isinstance(node, list) else node:
            yield node, key
            if isinstance(node[key], list | dict):
                yield from places(node[key])

    generator, refused, whole = random.Random(1), 0, machine()
    for _ in range(400):
        content = copy.deepcopy(whole | {"cases": generator.sample(whole["cases"], 6)})
        node, key = generator.choice(list(places(content)))
        node[key] = generator.choice(
            [None, 0, -1, 1e308, 1e-308, 10**400, True, "", "\ud800", [], [[]], {"a": {}}]
        )
        try:
            result = parse_result(tmp_path, content)
        except cli.UserError:
            refused += 1
            continue
        for view in views.VIEWS:
            assert render(views.for_people(view, [result]), generator.choice(FORMATS)).encode()
        sides = matching.subjects([result])
        assert not json.loads(as_json(comparison.compare(sides, sides, 0.05, None), []))["slowdown"]
    assert 50 < refused < 350


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["table", "absent.json"], "No such file"),
        (["table", "empty"], "no .json file"),
        (["table", "run.json", "--format", "pdf"], "markdown"),
        (["table", "run.json", "--out", "run.json"], "also an input"),
        (["report", "run.json"], "--out"),
        (["report", "run.json", "--out", "absent/page.html"], "folder does not exist"),
        (["report", "run.json", "--out", "empty"], "is a folder"),
        (["report", "run.json", "--out", "page.html", "--figures", "run.json"], "cannot make"),
        (["compare", "run.json", "run.json", "--threshold", "-5"], "percentage"),
        (["compare", "run.json", "run.json", "--threshold", "0.05"], "0.05% or 5%"),
        (["compare", "run.json", "run.json", "--old-device", "h100"], "Acme G100"),
    ],
)
def test_bad_usage(tmp_path, arguments, cause):
    save(tmp_path / "run.json", GOOD)
    (tmp_path / "empty").mkdir()
    assert_refused(script(*arguments, cwd=tmp_path), cause)


def test_a_failed_write_keeps_the_earlier_file(tmp_path, monkeypatch):
    def disk_full(_descriptor):
        raise OSError(28, "No space left on device")

    (tmp_path / "page.html").write_text("earlier")
    monkeypatch.setattr(os, "fsync", disk_full)
    with pytest.raises(cli.UserError, match="No space left"):
        write_atomic(tmp_path / "page.html", "later")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


def test_a_python_without_the_packages_hands_over_to_the_system_one(tmp_path):
    need("/usr/lib/python3/dist-packages/scipy", "python3-scipy")
    venv.create(tmp_path / "bare", symlinks=True)
    path = save(tmp_path / "run.json", GOOD)
    done = script("compare", path, path, python=tmp_path / "bare/bin/python")
    assert (done.returncode, done.stderr) == (0, "")
    assert "No slowdown" in done.stdout


def test_a_package_missing_everywhere_gives_the_install_command(monkeypatch):
    monkeypatch.setattr(sys, "executable", "/another/python3")
    monkeypatch.setattr(sys, "argv", [str(ROOT / "scripts/table.py")])
    with pytest.raises(cli.UserError, match="apt install python3-not-installed.*pip install not-installed"):
        cli.require("json", "not_installed")
