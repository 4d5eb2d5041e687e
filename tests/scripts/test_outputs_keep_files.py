"""An output replaces the command's own earlier output, and no file of another kind."""

import json
import os
import shutil
import subprocess
import sys

import pytest
from made_up import GPU, HOSTILE, ROOT, assert_refused, case, document, failed, machine, output, save, script

from clsweep.cli import UserError
from clsweep.layout.render import FORMATS
from clsweep.table import command as table_command
from clsweep.table.views import VIEWS

RUN = document([GPU], [case(GPU, 100, regime="memory")])
OTHERS = {
    "result": json.dumps(RUN).encode(),
    "journal": b'{"format":1,"run":{}}\n{"case":{}}\n',
    "prices": b"device,price,notes\nAcme,5,cheap\n",
    "kernel": b"kernel void k() {}\n",
    "array": b"\x93NUMPY\x01\x00\xff\xfe",
    "notes": b"Peaks\n-----\nAsk about the fans.\n",
    "markdown": b"### Peaks\n\n| hill | height |\n|:--|--:|\n",
    "page": b"<!doctype html>\n<html>\n<title>clsweep: my notes</title>\n",
}


@pytest.fixture
def run(tmp_path):
    return save(tmp_path / "run.json", RUN)


@pytest.fixture
def table(monkeypatch):
    """In this process, which is quicker."""

    def call(*arguments):
        monkeypatch.setattr(sys, "argv", ["table", *map(str, arguments)])
        return table_command.main()

    return call


@pytest.mark.parametrize("kind", OTHERS)
def test_a_table_replaces_no_other_kind_even_through_a_link(run, tmp_path, table, kind):
    (tmp_path / "other").write_bytes(OTHERS[kind])
    (tmp_path / "link.txt").symlink_to("other")
    for name in ("other", "link.txt"):
        with pytest.raises(UserError, match="other than a table"):
            table(run, "--out", tmp_path / name)
    assert (tmp_path / "other").read_bytes() == OTHERS[kind]


@pytest.mark.parametrize(("command", "kind"), [("table", "result"), ("report", "kernel"), ("report", "page")])
def test_the_command_exits_2_and_names_the_file(run, tmp_path, command, kind):
    (tmp_path / "other").write_bytes(OTHERS[kind])
    assert_refused(script(command, run, "--out", "other", cwd=tmp_path), "other: holds something other")
    assert (tmp_path / "other").read_bytes() == OTHERS[kind]


@pytest.mark.parametrize("output_format", FORMATS)
def test_every_table_replaces_every_other(run, tmp_path, table, output_format):
    full = machine(HOSTILE, warnings=["busy"]) | {"advice": {"version": 2}}
    bare = document([GPU], [failed(case(GPU, 1), "wrong", "why")]) | {"advice": {"version": 2}}
    out = tmp_path / "out"
    out.touch()
    for content in (full, bare, bare | {"cases": []}):
        for view in VIEWS:
            assert table(save(run, content), "--view", view, "--format", output_format, "--out", out) == 0
    out.write_text(out.read_text(), encoding="utf-8-sig", newline="\r\n")
    assert table(run, "--out", out) == 0


def test_a_table_of_the_first_release_is_replaced(run, tmp_path, table):
    header = "workload,type,device,size,variant,regime,GB/s,GFLOPS,GOP/s,µs,relative error,best local"
    (tmp_path / "old.csv").write_text(f"{header},× serial,× OpenMP,notes\n")
    assert table(run, "--out", tmp_path / "old.csv") == 0


@pytest.mark.parametrize("name", ["txt", "md", "tex"])
def test_notes_below_a_table_are_kept(run, tmp_path, table, name):
    table(run, "--format", name, "--out", tmp_path / name)
    with (tmp_path / name).open("a") as file:
        file.write("\nSo we buy two.\n")
    with pytest.raises(UserError, match="other than a table"):
        table(run, "--out", tmp_path / name)


def test_a_document_made_of_several_tables_is_kept(run, tmp_path, table):
    table(run, "--format", "md", "--out", tmp_path / "a.md")
    (tmp_path / "a.md").write_text("\nAnd later:\n\n".join(2 * [(tmp_path / "a.md").read_text()]))
    with pytest.raises(UserError, match="other than a table"):
        table(run, "--out", tmp_path / "a.md")


def test_devices_and_pipes_are_written_to(run, tmp_path):
    expected = output("table", run)
    assert output("table", run, "--out", "/dev/null") == ""
    os.mkfifo(tmp_path / "pipe")
    with open(os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK), encoding="utf-8") as pipe:
        output("table", run, "--out", tmp_path / "pipe")
        assert pipe.read() == expected
    (tmp_path / "log").write_text("earlier\n")
    for name in ("/dev/stdout", "/dev/fd/1"):
        with (tmp_path / "log").open("a") as log:
            subprocess.run([sys.executable, ROOT / "scripts/table.py", run, "--out", name], stdout=log)
    assert (tmp_path / "log").read_text() == "earlier\n" + 2 * expected


def test_a_report_replaces_its_own_page_and_plots_and_no_other_picture(run, tmp_path):
    arguments = ["report", run, "--out", tmp_path / "page.html", "--figures", tmp_path / "plots"]
    output(*arguments)
    output(*arguments)
    (drawing,) = (tmp_path / "plots").glob("*.svg")
    drawing.write_text('<?xml version="1.0"?><svg/>')
    assert_refused(script(*arguments), drawing.name, "--figures")
    assert drawing.read_text() == '<?xml version="1.0"?><svg/>'


@pytest.fixture
def collection(tmp_path):
    (tmp_path / "results").mkdir()
    shutil.copy(ROOT / "results/schema.json", tmp_path / "results")
    shutil.copy(ROOT / "results/more/matmul.json", tmp_path / "results/mine.json")
    (tmp_path / "README.md").write_bytes(b"caf\xe9\n<!-- results:begin -->\n<!-- results:end -->\n")
    return tmp_path


@pytest.mark.parametrize("name", ["mine.md", "README.md"])
def test_collect_keeps_notes_that_have_the_name_of_its_page(collection, name):
    (collection / "results" / name).write_text("My notes.\n")
    assert_refused(script("collect", "--root", collection), name)
    assert [path.read_text() for path in collection.glob("results/*.md")] == ["My notes.\n"]


def test_collect_keeps_the_bytes_around_its_table(collection):
    output("collect", "--root", collection)
    assert (collection / "README.md").read_bytes().startswith(b"caf\xe9\n")
