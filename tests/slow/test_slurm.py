"""`clsweep fleet` on a real slurmctld with three slurmd nodes, running the real binary on PoCL."""

import csv
import io
import json
import os
import re
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from slurm_cluster import NODES, Cluster

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "e2e"))

from harness import BINARY, BRIEF, LAYER, fault, load_result, select

RUN = [*select(), *BRIEF]
CHECK = ["--duration", "2", "--memory", "1", "--devices", "cpu"]


def paced(milliseconds):
    """Launches of a set length on the wall clock, since the nodes really share this machine's cores."""
    return [fault("delay", value=milliseconds), fault("clock", text="zero", kernel="*")]


def set_faults(cluster, node, faults):
    cluster.set_environment(node, {"OPENCL_LAYERS": LAYER, "CLSWEEP_FAULTS": json.dumps(faults)})


@pytest.fixture(scope="module")
def running_cluster():
    cluster = Cluster()
    try:
        cluster.start()
        yield cluster
    finally:
        cluster.stop()


@pytest.fixture
def cluster(running_cluster, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    running_cluster.reset()
    for node in NODES:
        set_faults(running_cluster, node, paced(50))
    return running_cluster


def start(cluster, *args, env=None):
    return subprocess.Popen(
        [*cluster.enter, BINARY, "fleet", *args],
        env={**cluster.env, **(env or {})},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    )


def finish(process, timeout=60):
    try:
        stdout, stderr = process.communicate(timeout=timeout)
    finally:
        process.kill()
    print(stdout, stderr)
    assert "Traceback" not in stderr
    return subprocess.CompletedProcess(process.args, process.returncode, stdout, stderr)


def fleet(cluster, *args, timeout=60, env=None):
    return finish(start(cluster, *args, env=env), timeout)


def verdicts(done):
    rows = (re.split(r"\s{2,}", line) for line in done.stdout.splitlines())
    return {row[0]: re.match(r"[A-Za-z ]+", row[-1])[0].strip() for row in rows if row[0] in NODES}


def test_a_failing_node_is_listed_and_rerun_alone(cluster):
    out = Path("rack 100%j's $HOME")  # Special both to a shell and in Slurm's file name patterns.
    set_faults(cluster, "n2", [fault("crash")])
    done = fleet(cluster, "--out", out, *RUN)
    assert done.returncode == 1 and verdicts(done) == {"n1": "ok", "n2": "failed", "n3": "ok"}
    assert re.search(r"n2: .*crashed", done.stdout)
    assert "completed" in done.stderr
    for node in NODES:
        (case,) = load_result(out / f"{node}.json")["cases"]
        assert case["status"] == ("crashed" if node == "n2" else "ok")
        assert "multiply" in (out / f"{node}.log").read_text()

    good = (out / "n1.json").read_bytes()
    set_faults(cluster, "n2", paced(50))
    done = fleet(cluster, *shlex.split(done.stderr.partition("to rerun n2 alone: clsweep fleet ")[2]))
    assert done.returncode == 0 and verdicts(done) == dict.fromkeys(NODES, "ok")
    assert (out / "n1.json").read_bytes() == good
    assert subprocess.run([BINARY, "table", out], capture_output=True).returncode == 0


def test_a_slow_node_is_flagged(cluster):
    set_faults(cluster, "n3", paced(100))
    done = fleet(cluster, "--out", "out", *RUN)
    assert done.returncode == 1 and verdicts(done) == {"n1": "ok", "n2": "ok", "n3": "SLOW"}
    rows = csv.DictReader(io.StringIO(fleet(cluster, "--gather", "out", "--format", "csv").stdout))
    assert 40 < {row["node"]: float(row["lowest % of like"]) for row in rows}["n3"] < 60


def test_health_flags_the_one_faulty_node(cluster):
    def rows(done):
        return {row["node"]: row for row in csv.DictReader(io.StringIO(done.stdout))}

    steady = paced(30)  # a soak shortens launches above 50 ms, which the pace would not follow
    for node in NODES:
        set_faults(cluster, node, steady)
    mark = str(Path("memory-tested").absolute())  # what follows the memory test is the soak
    spoil = fault("flip_bit", kernel="multiply_add", when=mark, after=30, burst=1, pause=99)
    set_faults(cluster, "n2", [fault("watch", kernel="write_pattern", once=mark), spoil, *steady])
    # Pacing leaves some of the noise from the cores that the nodes share.
    shown = ["--threshold", "50", "--format", "csv"]
    done = fleet(cluster, "--health", "--out", "out", *CHECK, *shown, timeout=300)
    found = rows(done)
    assert done.returncode == 1 and "3 ended" in done.stderr
    assert {node: row["verdict"] for node, row in found.items()} == {"n1": "pass", "n2": "fail", "n3": "pass"}
    assert found["n2"]["soak"] == "fail" and "1 wrong word" in found["n2"]["notes"]

    set_faults(cluster, "n2", steady)
    rerun = shlex.split(done.stderr.partition("to rerun n2 alone: clsweep fleet ")[2])
    done = fleet(cluster, *rerun, *shown, timeout=300)
    assert done.returncode == 0 and [row["verdict"] for row in rows(done).values()] == ["pass"] * 3


def test_an_interrupted_health_check_is_no_pass(cluster):
    process = start(cluster, "--health", "--nodes", "n1", "--out", "out", *CHECK, "--duration", "10m")
    cluster.wait_for(Path("out/n1.json.journal").exists, "n1 to start")
    os.killpg(process.pid, signal.SIGINT)
    done = finish(process, timeout=20)
    assert done.returncode == 130 and re.search(r"^n1 +cl0\.0 +CPU OpenCL +cancelled ", done.stdout, re.M)
    assert load_result(Path("out/n1.json"))["check"]["interrupted"] and not cluster.job_states()


def test_jobs_get_the_whole_node_and_what_was_asked_for(cluster):
    # These would hide the running jobs from squeue, and shadow an #SBATCH line.
    env = {"SQUEUE_PARTITION": "main", "SBATCH_PARTITION": "main"}
    done = fleet(cluster, "--partition", "pair", "--gres", "card:1", "--out", "out", *RUN, env=env)
    assert done.returncode == 0 and verdicts(done) == {"n1": "ok", "n2": "ok"}
    job = cluster.call("scontrol", "show", "job", json.loads(Path("out/n2.job").read_text())["id"]).split()
    assert {"Partition=pair", "NodeList=n2", "NumCPUs=2", "OverSubscribe=NO", "MinMemoryNode=0"} <= set(job)
    assert any(word.endswith("card:1") for word in job)


def test_a_node_that_goes_down_or_is_drained_is_listed(cluster):
    cluster.set_state("n1", "DRAIN", "bad fan | ticket 7")
    set_faults(cluster, "n2", [fault("hang")])
    process = start(cluster, "--out", "out", *RUN)
    cluster.wait_for(Path("out/n2.json.journal").exists, "n2 to start")
    cluster.set_state("n2", "DOWN")
    done = finish(process)
    assert done.returncode == 1 and verdicts(done) == {"n1": "unavailable", "n2": "failed", "n3": "ok"}
    assert "bad fan | ticket 7" in done.stdout and "the node failed" in done.stdout


def test_a_node_that_stays_busy_is_given_up(cluster):
    cluster.call("sbatch", "--nodelist=n1", "--output=/dev/null", "--wrap=sleep 300")
    cluster.wait_for(lambda: cluster.job_states() == ["RUNNING"], "the other job")
    done = fleet(cluster, "--nodes", "n[1-2]", "--wait", "5", *RUN)
    assert done.returncode == 1 and verdicts(done) == {"n1": "not started", "n2": "ok"}
    assert cluster.job_states() == ["RUNNING"]


def test_the_partition_in_the_environment_is_listed_and_used(cluster):
    label = "a\r\nb\x1b[2J"  # sbatch refuses a script that holds a DOS line break.
    done = fleet(cluster, "--out", "out", *RUN, "--label", label, env={"SBATCH_PARTITION": "pair"})
    assert done.returncode == 0 and verdicts(done) == {"n1": "ok", "n2": "ok"}
    assert load_result(Path("out/n1.json"))["run"]["label"].startswith("a")


def test_held_and_suspended_jobs_are_given_up(cluster):
    def job_id(node):
        return json.loads(Path(f"out/{node}.job").read_text())["id"]

    for node in ("n1", "n2"):
        set_faults(cluster, node, [fault("hang")])
    process = start(cluster, "--nodes", "n[1-2]", "--wait", "8s", "--time", "1h", "--out", "out", *RUN)
    for node in ("n1", "n2"):
        cluster.wait_for(Path(f"out/{node}.json.journal").exists, f"{node} to start")
    cluster.call("scontrol", "update", f"JobId={job_id('n1')}", "Requeue=1")
    cluster.call("scontrol", "requeuehold", job_id("n1"))
    cluster.call("scontrol", "suspend", job_id("n2"))
    done = finish(process)
    assert done.returncode == 1 and verdicts(done) == {"n1": "not started", "n2": "stuck"}
    cluster.wait_for(lambda: not cluster.job_states(), "an empty queue")


def test_a_job_whose_reservation_is_gone_is_given_up(cluster):
    # Slurm deletes no reservation that is in use, but one that has ended goes within 30 s.
    reservation = ["ReservationName=brief", "StartTime=now", "EndTime=now+5", "Users=root", "Nodes=n1"]
    cluster.call("scontrol", "create", "reservation", *reservation)
    late = ["--sbatch=--reservation=brief", "--sbatch=--begin=now+1hour"]
    done = fleet(cluster, "--nodes", "n1", "--wait", "45s", *late, *RUN, timeout=120)
    assert done.returncode == 1 and verdicts(done) == {"n1": "not started"}
    assert "RESV_DEL_HOLD" in done.stdout and not cluster.job_states()


def test_a_node_that_overruns_its_time_is_listed(cluster):
    set_faults(cluster, "n1", [fault("hang")])
    # One minute is Slurm's shortest limit, and it looks every 30 s.
    done = fleet(cluster, "--nodes", "n1,n2", "--time", "1", *RUN, "--timeout", "600", timeout=180)
    assert done.returncode == 1 and verdicts(done) == {"n1": "timed out", "n2": "ok"}


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM], ids=lambda number: number.name)
def test_ctrl_c_cancels_the_fleets_jobs_and_no_others(cluster, number):
    other = cluster.call("sbatch", "--parsable", "--nodelist=n1", "--output=/dev/null", "--wrap=sleep 300")
    set_faults(cluster, "n2", [fault("hang")])
    process = start(cluster, "--nodes", "n1,n2", "--out", "out", *RUN)
    cluster.wait_for(Path("out/n2.json.journal").exists, "n2 to start")
    assert cluster.job_states() == ["PENDING", "RUNNING", "RUNNING"]
    os.killpg(process.pid, number)
    done = finish(process, timeout=20)
    assert done.returncode == 128 + number and verdicts(done) == {"n1": "cancelled", "n2": "cancelled"}
    assert cluster.call("squeue", "--noheader", "--format=%i") == other


def test_a_dry_run_prints_what_sbatch_accepts_and_submits_nothing(cluster):
    before = cluster.call("squeue", "--states=all", "--format=%i")
    done = fleet(cluster, "--dry-run", "--nodes", "n[2-3]", "--gres", "card:1", *RUN)
    assert done.returncode == 0 and not list(Path().iterdir())
    assert cluster.call("squeue", "--states=all", "--format=%i") == before
    Path("job.sh").write_text(done.stdout)
    commands = [shlex.split(line[2:]) for line in done.stdout.splitlines() if line.startswith("# sbatch")]
    assert len(commands) == 2
    cluster.call(*commands[0], "--test-only", "job.sh")


@pytest.mark.parametrize(
    ("args", "named"),
    [
        (["--partition", "nowhere"], "main, pair"),
        (["--nodes", "n[3-4]"], "n4"),
        (["--nodes", "n[1-"], "n[1-"),
        (["--sizes", "abc"], "abc"),
        (["--gres", "unheard:1"], "gres"),
        (["--time", "soon"], "time"),
    ],
)
def test_bad_usage_is_refused_and_leaves_no_job(cluster, args, named):
    done = fleet(cluster, *args)
    assert done.returncode == 2 and named in done.stderr.splitlines()[-1]
    assert not cluster.job_states()
