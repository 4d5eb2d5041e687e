"""Options of the Python commands, as people type them."""

import json
import os

import pytest
from made_up import GPU, assert_refused, case, document, output, save, script

from clsweep.cli import UserError
from clsweep.fleet.folder import Folder, Job
from clsweep.fleet.options import parse

RUN = document([GPU], [case(GPU, 100)])


@pytest.fixture
def run(tmp_path):
    return save(tmp_path / "run.json", RUN)


@pytest.mark.parametrize(("typed", "name"), [("MD", "markdown"), ("tex", "latex"), (".txt", "text")])
def test_a_format_has_its_short_name(run, typed, name):
    assert output("table", run, "--format", typed) == output("table", run, "--format", name)
    assert parse(["--format", typed]).format == name


def test_the_name_of_the_output_changes_no_format_but_gets_a_warning(run, tmp_path):
    assert "--format markdown" in script("table", run, "--out", tmp_path / "a.MD").stderr
    assert (tmp_path / "a.MD").read_text() == output("table", run)


def test_a_wish_for_html_is_sent_to_report(run, tmp_path):
    assert_refused(script("table", run, "--format", "htm"), "clsweep report")
    assert "clsweep report" in script("table", run, "--out", tmp_path / "a.html").stderr


@pytest.mark.parametrize(("command", "start"), [("table", "Workloads"), ("report", "<!doctype html>")])
def test_a_dash_is_stdin_or_stdout(tmp_path, command, start):
    done = script(command, "-", "--out", "-", input=json.dumps(RUN), cwd=tmp_path)
    assert done.returncode == 0 and done.stdout.lstrip().startswith(start), done.stderr
    assert not os.listdir(tmp_path)


def test_a_dash_is_no_folder(run, tmp_path):
    assert_refused(script("report", run, "--out", "a.html", "--figures", "-", cwd=tmp_path), "name a folder")
    assert_refused(script("fleet", "--dry-run", "--out", "-", cwd=tmp_path), "name a folder")


@pytest.mark.parametrize(
    ("typed", "seconds"),
    [("90", 90), ("1e3", 1000), ("2m", 120), ("10ms", 0.01), ("5µs", 5e-6), ("1H", 3600), ("2 min", 120)]
    + [("1h30m", 5400), ("1,5h", 5400), ("1:30:00", 5400), ("1d", 86400)],
)
def test_a_time_has_units(typed, seconds):
    assert parse(["--wait", typed]).wait == seconds


@pytest.mark.parametrize(
    ("typed", "cause"),
    [("1:30", "hours or minutes"), *((typed, "1h30m") for typed in ("1,000", "1h30", "0s", "2 months"))],
)
def test_a_doubtful_time_is_refused(typed, cause):
    with pytest.raises(UserError, match=cause):
        parse(["--wait", typed])


def test_a_time_limit_reaches_sbatch_in_its_own_form():
    wanted = {"30": "30", "1-12:00": "1-12:00", "UNLIMITED": "UNLIMITED", "90s": "0:01:30", "2d": "48:00:00"}
    assert {typed: parse(["--time", typed]).time for typed in wanted} == wanted


def test_percentages(run, capsys):
    for typed, share in {"80%": 0.8, "20 %": 0.2, "2,5": 0.025, ".5%": 0.005}.items():
        assert parse(["--threshold", typed]).threshold == share
    assert not capsys.readouterr().err
    assert parse(["--threshold", "0.1"]).threshold == 0.001
    assert "0.1% or 10%" in capsys.readouterr().err
    assert json.loads(output("compare", run, run, "--threshold", ".5%", "--json"))["threshold"] == 0.005
    assert_refused(script("compare", run, run, "--drift", "1,000"), "percentage")


def test_a_rerun_may_spell_its_options_otherwise(tmp_path):
    folder = Folder(tmp_path)
    folder.prepare([Job("g1", ["--min-time", "0.009", "--local", "16x16", "--budget", "120"], "")])
    folder.prepare([Job("g2", ["--budget=1h30m", "--local=16×16", "--min-time", "9ms"], "")])
    with pytest.raises(UserError, match="other options"):
        folder.prepare([Job("g2", ["--local", "16x16", "--min-time", "9m"], "")])
