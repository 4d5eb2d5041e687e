"""Full disks, small memories, absurd sizes, watchdogs, locales and damaged files."""

import json
import os
import re
import resource
import signal
import subprocess
from pathlib import Path

import pytest
from harness import OUT, fault, select
from system_tools import need

WATCH_ALLOCATIONS = fault("watch", at="allocate")
A_LIMIT = re.compile(r"\d ?([KMGT]i?B|bytes)")
ON_HOST = select(devices="serial", sizes="1K..16K")


def assert_refused(outcome, named):
    assert outcome.status == 2, outcome
    assert len(outcome.stderr.splitlines()) == 1 and named in outcome.stderr, outcome


@pytest.mark.parametrize("out", ["missing/result.json", "folder", "file/result.json", "x" * 300])
def test_an_unwritable_out_is_refused_before_measuring(clsweep, tmp_path, out):
    (tmp_path / "folder").mkdir()
    (tmp_path / "file").touch()
    run = clsweep("run", *select(), f"--out={out}", faults=[fault("watch", kernel="*")])
    assert_refused(run, out[:50])
    assert not run.strikes


def disk_with_room_for(size):
    """Writes past `size` fail as on a full disk, without the privilege that mounting a small one needs."""

    def limit():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

    return limit


@pytest.mark.parametrize("share", [0.1, 0.5, 0.9])
def test_a_full_disk_is_reported_and_leaves_the_earlier_file(clsweep, tmp_path, share):
    clsweep.run(*ON_HOST)
    earlier = (tmp_path / OUT).read_bytes()
    # stderr is a pipe, which the limit spares.
    running = clsweep.start_run(
        *ON_HOST,
        preexec_fn=disk_with_room_for(int(len(earlier) * share)),
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
    )
    message = running.process.communicate(timeout=60)[1].decode()
    assert running.finish().status in (1, 2)
    assert OUT in message and "File too large" in message
    assert (tmp_path / OUT).read_bytes() == earlier
    assert {path.name for path in tmp_path.iterdir()} <= {OUT, OUT + ".journal"}
    assert clsweep.run(*ON_HOST, "--resume").statuses() == {"ok"}


def test_a_full_disk_behind_stdout_is_not_a_success(clsweep):
    with open("/dev/full", "wb") as full:
        outcome = clsweep("list", "--json", stdout=full)
    assert outcome.status in (1, 2) and outcome.stderr


@pytest.mark.parametrize("size", ["48MiB", "24MiB"], ids=["one-buffer", "all-buffers"])
def test_more_than_the_device_has_is_skipped_before_allocating(clsweep, size):
    faults = [fault("memory", value=64 * 2**20), fault("discrete_gpu"), WATCH_ALLOCATIONS]
    run = clsweep.run(*select(devices="gpu", sizes=f"4096,{size}"), faults=faults)
    (skipped,) = run.where(status="skipped")
    assert A_LIMIT.search(skipped["reason"])
    assert run.statuses(size=[4096]) == {"ok"} and run.status == 0
    assert skipped["size"][0] * 4 not in {strike.amount // 2**20 * 2**20 for strike in run.strikes}


def test_a_real_drivers_memory_limit_is_kept(clsweep):
    run = clsweep.run(*select(sizes="2GiB"), env={"POCL_MEMORY_LIMIT": "1"})
    assert run.statuses() == {"skipped"} and run.status == 1


def memory_allowed():
    """The least of the machine's memory and the limits of this process's control groups."""
    limits = [os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")]
    for line in Path("/proc/self/cgroup").read_text().splitlines():
        _, controller, group = line.split(":", 2)
        for folder in (Path(group), *Path(group).parents):
            for name in ("memory.max", "memory.limit_in_bytes"):
                file = Path(f"/sys/fs/cgroup/{controller}{folder}/{name}")
                if file.is_file() and file.read_text().strip().isdigit():
                    limits.append(int(file.read_text()))
    return min(limits)


def test_more_than_the_host_or_container_has_is_skipped(clsweep):
    # Each array would fit, but not all three. The device claims plenty, yet its memory is the host's.
    array_bytes = memory_allowed() // 2 // 2**20 * 2**20
    cap = array_bytes - 1  # Should clsweep try after all, it gets an error, not the OOM killer.
    run = clsweep.run(
        *select(devices="all", sizes=f"{array_bytes // 2**20}MiB"),
        faults=[fault("memory", value=2**42), WATCH_ALLOCATIONS],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (cap, cap)),
    )
    assert run.statuses() == {"skipped"} and run.status == 1, run
    assert all(A_LIMIT.search(case["reason"]) for case in run.cases)
    assert all(strike.amount < array_bytes for strike in run.strikes)


@pytest.mark.parametrize("size", ["0", "-1", "2^70", "1e99", "abc"])
def test_an_absurd_size_is_refused(clsweep, size):
    run = clsweep("run", f"--sizes=256,{size}", "--out", OUT)
    assert_refused(run, size)
    assert run.result is None


def test_more_than_a_million_cases_are_refused(clsweep):
    sizes = ",".join(str(size) for size in range(1000, 11000))
    local = ",".join(str(size) for size in range(1, 102))
    run = clsweep.run(*select(sizes=sizes, local=local))
    assert_refused(run, "cases")
    assert run.result is None


def test_a_slow_gpu_takes_fewer_steps_for_the_sake_of_its_watchdog(clsweep):
    # One core that claims to be a GPU is far slower than any real one.
    options = select("fma,divergence,mandelbrot", "f32", devices="gpu", sizes=None, local="auto")
    run = clsweep.run(*options, env={"POCL_DEVICES": "basic"}, faults=[fault("discrete_gpu")])
    assert run.statuses() == {"ok"}, run
    assert all(case["metrics"]["steps"] < 8192 for case in run.where(workload="fma"))


def test_a_decimal_comma_locale_changes_nothing(clsweep, tmp_path):
    source = need("/usr/share/i18n/locales/de_DE", "locales")
    subprocess.run(["localedef", "-i", source, "-f", "ISO-8859-1", tmp_path / "de_DE"], check=True)
    german = {"LOCPATH": str(tmp_path), "LC_ALL": "de_DE"}
    assert subprocess.check_output(["locale", "decimal_point"], env={**os.environ, **german}) == b",\n"

    run = clsweep.run(*select(devices="cpu,serial", sizes="1.5e4"), env=german)
    assert run.statuses(size=[15000]) == {"ok"}
    assert not re.search(r"\d,\d\d?\b", run.stdout)
    for command in (["table", OUT], ["table", OUT, "--format", "csv"], ["advise", OUT], ["list"]):
        there, here = clsweep(*command, env=german), clsweep(*command, env={"LC_ALL": "C.UTF-8"})
        assert there.status == 0 and there.stdout == here.stdout


@pytest.mark.parametrize("command", ["table", "advise", "report", "compare"])
def test_a_damaged_file_gets_one_line(clsweep, tmp_path, command):
    good = clsweep.run(*select(devices="serial")).result
    damaged = {
        "truncated.json": json.dumps(good)[:500],
        "empty.json": "",
        "foreign.json": '{"name": "left-pad"}',
        "future.json": json.dumps({**good, "format": 2}),
    }
    more = {"report": ["--out", "page.html"], "compare": [OUT]}.get(command, [])
    for name, text in damaged.items():
        (tmp_path / name).write_text(text)
        outcome = clsweep(command, name, *more)
        assert_refused(outcome, name)
    assert "newer" in outcome.stderr
