"""What `clsweep fleet --health` submits, on the stand-ins for Slurm's programs."""

import json
import shlex
from pathlib import Path

import pytest
import test_fleet_slurm
from made_up import GPU, document
from made_up_check import checked, examination

from clsweep.cli import UserError
from clsweep.fleet.options import measurement, parse, rerun_command

PASSED = checked([examination(GPU)])
fleet, calls = test_fleet_slurm.fleet, test_fleet_slurm.calls


def test_the_nodes_check_with_paths_that_hold_in_any_folder(fleet, tmp_path):
    given = [
        "--devices",
        "gpu",
        "--duration=2m",
        "--against",
        "good one.json",
        "--against=/all",
        "--seed",
        "3",
    ]
    done = fleet("--health", *given, leaves=PASSED)
    passed = ["--duration=2m", f"--against={tmp_path}/good one.json", "--against=/all", "--seed=3"]
    assert shlex.split(Path("script").read_text())[3:-2] == ["check", "--devices=gpu", *passed]
    (tried,) = calls("clsweep")
    assert tried[1:4] == ["check", "--dry-run", "--duration=2m"]
    assert done.returncode == 0 and "1 node: 1 pass" in done.stdout and "warning" not in done.stderr
    assert fleet("--health", "--dry-run", *given).stdout.startswith(Path("script").read_text())


def test_the_rerun_is_a_check_with_the_same_options():
    options = parse(["--health", "--nodes=g1", "--out=x", "--against", "a", "--label", "a b", "--verbose"])
    assert parse(shlex.split(rerun_command(options, "g1"))[2:]) == options


def test_a_job_that_found_a_fault_is_not_called_failed(fleet):
    found = checked([examination(GPU, "fail", memory=("fail", "A bad word."))])
    done = fleet("--health", states=["FAILED|NonZeroExitCode"], leaves=found)
    assert done.returncode == 1 and "1 ended" in done.stderr and "failed" not in done.stdout + done.stderr


@pytest.mark.parametrize(
    ("arguments", "fix"),
    [
        ("--health --workloads copy", "leave out --workloads or --health"),
        ("--health -- --sizes=1M", "leave out --sizes or --health"),
        ("--health --resume", "name the nodes to repeat"),
        ("--health --quick", "--duration 10"),
        ("--health --json", "--format csv"),
        ("--health --duration --memory 5", "--duration needs a value"),
        ("--health --against a.json b.json", '"b.json" belongs to no option'),
        ("--health --against /dev/fd/63", "pipe"),
        ("--health --against out/", "name a copy"),
        ("--health --against out/c1.json", "name a copy"),
        ("--health --duration 10m --time 10", "--time 12 "),
        ("--health --duration 2h --sbatch=--time=0-1:30", "--time 122 "),
        ("--duration 10", "add --health"),
    ],
)
def test_a_slip_is_refused_before_anything_is_submitted(fleet, arguments, fix):
    with pytest.raises(UserError, match=fix):
        fleet(*arguments.split())
    assert not Path("out").exists()


@pytest.mark.parametrize(
    ("limit", "is_short"),
    [("2", True), ("90s", True), ("0:02:00", True), ("2:01", False), ("3", False), ("0-1", False)]
    + [("0", False), ("UNLIMITED", False)],
)
def test_a_tight_time_limit_gets_a_warning(fleet, limit, is_short):
    assert ("too short" in fleet("--health", "--dry-run", "--time", limit).stderr) == is_short


def test_a_shared_node_and_a_limit_from_the_environment_get_warnings(fleet):
    said = fleet("--health", "--dry-run", "--no-exclusive", SBATCH_TIMELIMIT="2").stderr
    assert "to itself" in said and "too short" in said


@pytest.mark.parametrize(
    ("first", "second", "fix"), [(["--health"], [], "add --health"), ([], ["--health"], "leave out --health")]
)
def test_a_folder_holds_runs_or_checks(fleet, first, second, fix):
    left = PASSED if first else document([GPU], [])
    fleet(*first, leaves=left)
    with pytest.raises(UserError, match=fix):
        fleet(*second)
    Path("out/c1.job").unlink()
    with pytest.raises(UserError, match="c1.json: not written by"):
        fleet(*second)
    assert json.loads(Path("out/c1.json").read_text()) == left


def test_a_rerun_may_write_its_options_another_way():
    first = measurement(["--duration=2m", "--memory=50", "--against=/a", "--against=/b"])
    assert first == measurement(
        ["--against=/a", "--against=/b", "--memory=50%", "--duration=120", "--timeout=9"]
    )
    assert first != measurement(["--duration=2m", "--memory=50", "--against=/b"])


def test_a_finished_check_outlives_interrupted_ones(fleet):
    found = checked([examination(GPU, "fail")], cases=[])
    fleet("--health", leaves=found)
    for _ in range(2):
        done = fleet("--health", leaves=checked([examination(GPU)], interrupted=True))
    assert "finished check of c1" in done.stderr
    assert json.loads(Path("out/c1.json.previous").read_text()) == found
