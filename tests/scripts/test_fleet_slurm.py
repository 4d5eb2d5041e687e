"""The whole fleet command on stand-ins for Slurm's programs, which can stay in any state."""

import json
import os
import subprocess
import sys
import time
from unittest import mock

import pytest
from made_up import GPU, case, document, save

from clsweep.cli import UserError
from clsweep.fleet import command, follow
from clsweep.fleet.options import measurement

RUN = document([GPU], [case(GPU, 100)])
# Each notes its call. sbatch leaves $LEAVES as the result, and squeue goes through `states` to the last.
PROGRAMS = {
    "sinfo": "printf '%s\\n' 'c1|main*|idle|none' 'g1|gpu|idle|none'",
    "sbatch": 'cat >script; [ "$REFUSES" ] && exit 1; [ "$LEAVES" ] && cp "$LEAVES" out/c1.json; echo 7',
    "squeue": "echo \"7|$(head -n 1 states)\"; sed -i '1{$!d}' states",
    "scancel": "",
    "clsweep": 'printf "%s\\0" "$@"; [ -z "$SAYS" ] || echo "$SAYS" >&2',
}


@pytest.fixture
def fleet(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for name, body in PROGRAMS.items():
        note = f'echo "{name} $* cluster=$SLURM_CLUSTERS error=$SBATCH_ERROR" >>calls'
        (tmp_path / name).write_text(f"#!/bin/sh\n{note}\n{body}\n")
        (tmp_path / name).chmod(0o755)
    pauses = []

    def pause(_follower, _seconds):
        pauses.append(time.sleep(0.01))
        assert len(pauses) < 100, "it waits for ever"

    monkeypatch.setattr(follow.Follower, "_pause", pause)

    def run(*arguments, states=("COMPLETED|None",), leaves=None, **variables):
        (tmp_path / "states").write_text("".join(f"{state}\n" for state in states))
        variables |= {"PATH": f"{tmp_path}:/usr/bin:/bin", "CLSWEEP": str(tmp_path / "clsweep")}
        variables |= {"LEAVES": str(save(tmp_path / "left.json", leaves))} if leaves else {}
        monkeypatch.setattr(sys, "argv", ["fleet", "--out", "out", *arguments])
        with mock.patch.dict(os.environ, variables, clear=True):
            return subprocess.CompletedProcess(arguments, command.main(), *capsys.readouterr())

    return run


def calls(name):
    with open("calls") as file:
        return [line.split() for line in file if line.startswith(name)]


@pytest.mark.parametrize(
    ("state", "verdict"),
    [(state, "not started") for state in ("RESV_DEL_HOLD", "REQUEUE_HOLD", "REQUEUED", "CONFIGURING")]
    + [(state, "stuck") for state in ("COMPLETING", "SUSPENDED", "STOPPED", "STAGE_OUT", "NEW_IN_2040")],
)
def test_wait_ends_every_state(fleet, state, verdict):
    done = fleet("--wait", "0.01", states=[f"{state}|None"])
    assert done.returncode == 1 and f"1 {verdict}" in done.stdout and state in done.stdout
    assert [call[1] for call in calls("scancel")] == ([] if state == "COMPLETING" else ["7"])
    assert f"1 {verdict}" in fleet("--gather", "out").stdout


def test_a_job_that_outlives_its_cancelling_is_left_with_its_true_reason(fleet):
    done = fleet("--wait", "0.01", states=["PENDING|PartitionTimeLimit"])
    assert "PartitionTimeLimit" in done.stdout and "raise --wait" not in done.stdout


def test_a_job_held_after_its_exit_is_taken_out_of_the_queue(fleet):
    assert "1 failed" in fleet(states=["SPECIAL_EXIT|JobHeldUser"]).stdout
    assert len(calls("scancel")) == 1


def test_a_finished_run_counts_though_its_job_never_completes(fleet):
    done = fleet("--wait", "0.01", states=["RUNNING|None", "COMPLETING|None"], leaves=RUN)
    assert done.returncode == 0 and "still COMPLETING" in done.stderr


def test_time_spent_running_is_not_waiting(fleet):
    states = [*["RUNNING|None"] * 5, "SUSPENDED|None", "RUNNING|None", "SUSPENDED|None", "COMPLETED|None"]
    assert fleet("--wait", "0.001", states=states, leaves=RUN).returncode == 0
    assert not calls("scancel")


@pytest.mark.parametrize(
    ("arguments", "variables", "places"),
    [
        ([], {"SBATCH_PARTITION": "gpu"}, ["gpu g1"]),
        ([], {"SBATCH_PARTITION": "gpu,main"}, ["main c1", "gpu g1"]),
        ([], {"SBATCH_PARTITION": "", "SLURM_PARTITION": "gpu", "SINFO_PARTITION": "gpu"}, ["main c1"]),
        (["--partition", "main"], {"SBATCH_PARTITION": "gpu"}, ["main c1"]),
        (["--sbatch=--part=gpu"], {"SBATCH_PARTITION": "main"}, ["gpu g1"]),
    ],
)
def test_jobs_go_to_the_partition_that_was_listed(fleet, arguments, variables, places):
    fleet(*arguments, **variables)
    asked = [
        [w.partition("=")[2] for w in call if w.startswith(("--part", "--nodel"))] for call in calls("sbatch")
    ]
    assert list(map(" ".join, asked)) == places


def test_every_command_talks_to_one_cluster(fleet):
    fleet(SBATCH_CLUSTERS="far", SBATCH_ERROR="all.err")
    assert [call[-2:] for call in calls("s")] == [["cluster=far", "error="]] * 3


@pytest.mark.parametrize(
    ("arguments", "variables", "cause"),
    [
        (["--partition", "main", "--sbatch=--partition=gpu"], {}, "keep one"),
        ([], {"SBATCH_PARTITION": "gone"}, "gone .from SBATCH_PARTITION"),
        ([], {"SLURM_CLUSTERS": "a,b"}, "one cluster"),
        (["--sbatch=--array=1-3"], {}, "could not follow"),
    ],
)
def test_what_cannot_be_followed_is_refused(fleet, arguments, variables, cause):
    with pytest.raises(UserError, match=cause):
        fleet(*arguments, **variables)


def test_a_dry_run_shows_the_real_script_as_text(fleet, tmp_path):
    label = os.fsdecode(b"\x1b[2J\r\n\\033 %s 'q' $HOME \xc2\x9b\xff\xe2\x80\xae\n")
    arguments = ["--label", label, "--sbatch=--comment=\x07"]
    shown, done = fleet("--dry-run", *arguments), fleet(*arguments)
    assert (shown.stdout + done.stdout + done.stderr).replace("\n", "").isprintable()
    assert shown.stdout.startswith((tmp_path / "script").read_text())
    assert subprocess.check_output(["sh", "script"]).split(b"\0")[2] == os.fsencode(label)


def test_a_warning_about_an_option_is_passed_on(fleet):
    assert "could be 1500" in fleet("--dry-run", "--sizes", "1,500", SAYS="warning: could be 1500").stderr


def test_no_number_of_reruns_loses_a_finished_run(fleet, tmp_path):
    fleet(leaves=RUN)
    for _ in range(3):
        done = fleet(leaves=document([GPU], [], complete=False))
        assert "c1.json.previous" in done.stderr
        assert json.loads((tmp_path / "out/c1.json.previous").read_text()) == RUN


def test_a_list_that_is_given_twice_is_both_lists():
    twice = measurement(["--workloads", "copy", "--workloads=fma"])
    assert twice == measurement(["--workloads", "copy,fma"]) != measurement(["--workloads", "fma"])


def test_only_overdue_jobs_are_cancelled(fleet):
    fleet("--wait", "0.01", states=["PENDING|Priority"])
    assert [call[3:5] for call in calls("scancel")] == [["--state=PENDING", "7"]]


def test_a_refused_rerun_leaves_the_folder_as_it_was(fleet, tmp_path):
    fleet(leaves=RUN)
    (tmp_path / "out/c1.log").write_text("all well")
    before = {path: path.read_bytes() for path in (tmp_path / "out").iterdir()}
    with pytest.raises(UserError, match="refused every job"):
        fleet(REFUSES="1")
    assert {path: path.read_bytes() for path in (tmp_path / "out").iterdir()} == before


@pytest.mark.parametrize("name", ["c1.log", "c1.json"])
def test_somebodys_file_in_the_folder_is_kept(fleet, tmp_path, name):
    save(tmp_path / "out" / name, {"fans": 2})
    with pytest.raises(UserError, match=name):
        fleet()
    assert os.listdir("out") == [name]
