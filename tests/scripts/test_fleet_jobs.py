"""Choosing nodes, writing their jobs and following them. tests/slow/test_slurm.py does it on real Slurm."""

import os
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from clsweep.cli import UserError
from clsweep.fleet import follow, job
from clsweep.fleet.folder import Folder, Job
from clsweep.fleet.options import parse, rerun_command, without
from clsweep.fleet.slurm import JobState, SlurmError, choose_nodes

FLEET = Path(__file__).resolve().parents[2] / "scripts/fleet.py"
SINFO = """\
c1|main*|idle|none
c2|main*|allocated|none
g1|gpu|idle~|none
g1|main*|idle~|none
g2|gpu|drained|fan | ticket 7
g3|gpu|idle*|none
g4|gpu|reserved|none
"""


def test_options_that_are_not_the_fleets_go_to_run():
    options = parse(["--timeout", "9", "--time", "5", "--threads=2", "--nodes", "g1", "--", "--format", "x"])
    assert (options.time, options.nodes, options.format) == ("5", "g1", "text")
    assert options.run == ["--timeout", "9", "--threads=2", "--format", "x"]


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["--benchmark_out=all.json"], "--benchmark_out"),
        (["--", "--out", "x"], "--out"),
        (["--wait", "nan"], "nan"),
        (["--threshold", "100"], "100"),
        (["--sbatch", "job.sh"], "job.sh"),
        (["--nodes", "g[1-"], "bracket"),
        (["--gather", "x", "--quick"], "--quick"),
    ],
)
def test_bad_options_are_named(arguments, named):
    with pytest.raises(UserError, match=named):
        parse(arguments)


def test_options_are_dropped_in_either_spelling():
    words = ["--devices", "gpu", "--quick", "--devices=cpu", "--seed", "1"]
    assert without(words, ["--devices"]) == ["--quick", "--seed", "1"]


def test_the_rerun_command_differs_only_in_its_nodes():
    given = (
        "--partition gpu --gres gpu:2 --time 9 --no-exclusive --sbatch=--qos=low --out 'a b' --label 'x y'"
    )
    options = parse(shlex.split(given))
    again = parse(shlex.split(rerun_command(options, "g2"))[2:])
    options.nodes = "g2"
    assert again == options


def test_the_default_partition_is_the_starred_one():
    assert [node.name for node in choose_nodes(SINFO, None, None)] == ["c1", "c2", "g1"]


def test_only_nodes_that_cannot_take_a_job_have_an_obstacle():
    obstacles = {node.name: node.obstacle for node in choose_nodes(SINFO, "gpu", None)}
    assert obstacles == {"g1": "", "g2": "drained: fan | ticket 7", "g3": "idle, not responding", "g4": ""}


def test_a_node_named_twice_gets_one_job():
    assert [node.name for node in choose_nodes(SINFO, "gpu", ["g4", "g1", "g4"])] == ["g4", "g1"]


@pytest.mark.parametrize(
    ("partition", "wanted", "named"),
    [("big", None, "gpu, main"), ("gpu", ["c1"], "c1"), ("gpu", [], "no node")],
)
def test_a_selection_that_matches_nothing_is_refused(partition, wanted, named):
    with pytest.raises(UserError, match=named):
        choose_nodes(SINFO, partition, wanted)


def test_the_script_passes_any_text_on_as_it_is(tmp_path):
    label = "$(touch x) `id` 'a\"\n#SBATCH --hold"
    folder = Folder(tmp_path / "it's $HOME")
    script = job.script(Path("/bin/echo"), folder, ["--label", label])
    done = subprocess.run(
        ["sh", "-c", script], env={"SLURMD_NODENAME": "g1"}, capture_output=True, cwd=tmp_path
    )
    assert done.stdout.decode() == f"run --label {label} --out {folder.result('g1')}\n"


def test_a_job_takes_its_whole_node_unless_told_otherwise():
    folder = Folder(Path("/shared/100%j"))
    words = job.sbatch_options(parse([]), folder, "g1")
    assert {"--exclusive", "--mem=0", "--nodelist=g1", "--output=/shared/100%%j/g1.log"} <= set(words)
    assert not {"--exclusive", "--mem=0"} & set(job.sbatch_options(parse(["--no-exclusive"]), folder, "g1"))
    assert "--mem=0" not in job.sbatch_options(parse(["--sbatch=--mem-per-gpu=8G"]), folder, "g1")


def test_without_slurm_only_a_dry_run_works(tmp_path):
    def fleet(*arguments):
        command = [sys.executable, FLEET, "--gres", "gpu:4", "--quick", *arguments]
        env = {"PATH": str(tmp_path), "CLSWEEP": "/bin/true"}
        return subprocess.run(command, env=env, cwd=tmp_path, capture_output=True, text=True)

    dry = fleet("--dry-run")
    assert dry.returncode == 0 and dry.stdout.startswith("#!/bin/sh\nexec /bin/true run --quick --out ")
    assert "--gres=gpu:4" in dry.stdout
    real = fleet()
    assert real.returncode == 2 and real.stderr.count("\n") == 1 and "sinfo" in real.stderr
    assert not list(tmp_path.iterdir())


def test_an_earlier_result_cannot_pass_for_a_rerun(tmp_path):
    folder = Folder(tmp_path)
    folder.result("g1").write_text("earlier")
    folder.prepare([Job("g1", ["--resume"], "")])
    assert folder.result("g1").exists()
    folder.prepare([Job("g1", [], "")])
    assert not folder.result("g1").exists() and (tmp_path / "g1.json.previous").read_text() == "earlier"


def test_a_folder_holds_one_measurement(tmp_path):
    folder = Folder(tmp_path)
    folder.prepare([Job("g1", ["--quick"], "")])
    folder.prepare([Job("g2", ["--quick", "--timeout", "99", "--resume"], "")])
    with pytest.raises(UserError, match=r"g1 .*--quick"):
        folder.prepare([Job("g2", ["--sizes", "1M"], "")])


class ScriptedQueue:
    """Gives prepared answers, for the mishaps that a real controller does not have on demand."""

    job_name = "ours"

    def __init__(self, *answers):
        self.answers, self.cancelled = list(answers), []

    def states(self):
        answer = self.answers.pop(0)
        if isinstance(answer, Exception):
            raise answer
        return {job_id: JobState(state, "Resources") for job_id, state in answer.items()}

    def cancel(self):
        self.cancelled.append("all")

    def cancel_if_pending(self, job_ids):
        self.cancelled.append(job_ids)


@pytest.fixture
def followed(tmp_path, monkeypatch):
    monkeypatch.setattr(follow, "SHORTEST_PAUSE", 0)

    def run(queue, submit=lambda each: each.node, wait=60):
        folder = Folder(tmp_path)
        jobs = [Job("1", [], ""), Job("2", [], "")]
        folder.prepare(jobs)
        follow.Follower(queue, folder, jobs).run(submit, wait)
        return [each.state for each in folder.jobs()]

    return run


def test_a_failed_query_and_a_forgotten_job_do_not_stop_the_fleet(followed):
    queue = ScriptedQueue(
        {"1": "RUNNING", "2": "RUNNING"}, SlurmError("busy"), {"1": "COMPLETING"}, {"1": "FAILED"}
    )
    assert followed(queue) == ["FAILED", "FORGOTTEN"]


def test_a_controller_that_stays_away_ends_the_wait(followed):
    with pytest.raises(UserError, match="--gather"):
        followed(ScriptedQueue(*[SlurmError("no answer")] * follow.MOST_FAILED_QUERIES))


def test_one_refused_job_leaves_the_others(followed):
    def submit(each):
        if each.node == "1":
            raise SlurmError("no such card here")
        return each.node

    assert followed(ScriptedQueue({"2": "COMPLETED"}), submit) == ["REFUSED", "COMPLETED"]


def test_a_job_that_starts_as_the_wait_ends_is_left_to_finish(followed):
    queue = ScriptedQueue(
        {"1": "PENDING", "2": "PENDING"}, {"1": "CANCELLED", "2": "RUNNING"}, {"2": "COMPLETED"}
    )
    assert followed(queue, wait=0) == ["NOT_STARTED", "COMPLETED"]
    assert queue.cancelled == [["1", "2"]]


def test_ctrl_c_during_a_submission_cancels_that_job_and_submits_no_more(followed):
    def submit(each):
        os.kill(os.getpid(), signal.SIGINT)
        return each.node

    queue = ScriptedQueue({"1": "CANCELLED"})
    assert followed(queue, submit) == ["CANCELLED", "NOT_STARTED"]
    assert queue.cancelled == ["all"]
