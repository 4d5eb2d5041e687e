"""The hosts' names, and the cores that their threads run on."""

import os

import pytest
from harness import select, strict_json

CPUS = sorted(os.sched_getaffinity(0))[:2]
SHARED = "threads share a core"


def on_two_cpus():
    assert len(CPUS) == 2, "these tests need two hardware threads"
    os.sched_setaffinity(0, CPUS)


def run_on(clsweep, devices, env, *options):
    sampling = ("--repetitions", "1", "--min-time", "1x")
    run = clsweep.run(*select(devices=devices), *sampling, *options, env=env, preexec_fn=on_two_cpus)
    assert run.statuses() == {"ok"}, run
    return run


def about_threads(run):
    return [warning for warning in run.result["run"]["warnings"] if "thread" in warning]


def write_files(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    return {"HWLOC_FSROOT": str(root), "HWLOC_COMPONENTS": "linux,stop"}


def two_cores(capacities=(1024, 1024), cache_kib=(512, 512)):
    """What Linux shows of a machine that has these two hardware threads, each a core."""
    folder = "sys/devices/system/cpu"
    files = {
        f"{folder}/online": f"{CPUS[0]},{CPUS[1]}\n",
        "proc/hwloc-nofile-info": "Architecture: aarch64\n",
    }

    def mask(*cpus):
        return ",".join(
            f"{sum(1 << cpu for cpu in cpus) >> at & 0xFFFFFFFF:08x}" for at in range(992, -1, -32)
        )

    for cpu, capacity, kib in zip(CPUS, capacities, cache_kib, strict=True):
        own = {
            "cpu_capacity": capacity,
            "topology/core_id": cpu,
            "topology/physical_package_id": 0,
            "topology/core_cpus": mask(cpu),
            "topology/package_cpus": mask(*CPUS),
            "cache/index0/level": 2,
            "cache/index0/type": "Unified",
            "cache/index0/size": f"{kib}K",
            "cache/index0/shared_cpu_map": mask(cpu),
        }
        files |= {f"{folder}/cpu{cpu}/{name}": f"{value}\n" for name, value in own.items()}
    return files


@pytest.fixture
def plain(tmp_path):
    """The real machine's first two hardware threads may belong to one core."""
    return write_files(tmp_path / "root", two_cores())


@pytest.mark.parametrize(
    ("name", "value", "remark"),
    [
        ("OMP_PLACES", f"{{{CPUS[0]}}}", SHARED),
        ("OMP_PROC_BIND", "master", SHARED),
        ("GOMP_CPU_AFFINITY", str(CPUS[-1]), SHARED),
        ("OMP_NUM_THREADS", "3", SHARED),
        ("OMP_NUM_THREADS", "1", "cores stay idle"),
        ("OMP_THREAD_LIMIT", "1", "cores stay idle"),
    ],
)
def test_a_setting_that_wastes_cores_is_named(clsweep, plain, name, value, remark):
    run = run_on(clsweep, "openmp", plain | {name: value})
    (warning,) = about_threads(run)
    assert f"{remark} because of {name}={value} (" in warning and warning in run.stdout


@pytest.mark.parametrize(
    "env",
    [
        {},
        {"OMP_PROC_BIND": "false"},
        {"OMP_PLACES": "threads", "OMP_PROC_BIND": "close"},
        {"OMP_DYNAMIC": "true"},
    ],
    ids=["default", "unbound", "close", "dynamic"],
)
def test_threads_with_a_core_each_raise_no_warning(clsweep, plain, env):
    run = run_on(clsweep, "openmp", plain | env)
    assert run.cases[0]["conditions"] == {"threads": 2, "cores": 2} and not about_threads(run)


def test_of_a_sweep_of_threads_only_the_crowded_cases_are_named(clsweep, plain):
    (warning,) = about_threads(run_on(clsweep, "openmp", plain, "--threads", "1,2,3"))
    assert f"in 1 case {SHARED} because of --threads 3 (3 threads on 2 cores)" in warning


def test_openmps_places_do_not_confine_the_rest(clsweep):
    run = run_on(clsweep, "serial", {"OMP_PLACES": f"{{{CPUS[0]}}}"})
    assert run.result["run"]["conditions"]["hardware_threads"] == 2 and not about_threads(run)


@pytest.mark.parametrize("fast", [0, 1])
def test_serial_runs_on_the_fastest_core_and_has_its_cache(clsweep, tmp_path, fast):
    order = slice(None, None, -1 if fast else 1)
    env = write_files(tmp_path / "root", two_cores((1024, 400)[order], (512, 128)[order]))
    run = run_on(clsweep, "serial", env)
    assert run.cases[0]["conditions"] == {"cpus": CPUS[fast]}
    assert run.result["devices"][0]["cache_bytes"] == 512 * 1024


def cpuinfo(*parts, more=""):
    entry = "processor\t: {}\n{}CPU implementer\t: 0x41\nCPU architecture: 8\nCPU part\t: {}\n\n"
    return {
        "proc/cpuinfo": "".join(entry.format(cpu, more, part) for cpu, part in zip(CPUS, parts, strict=True))
    }


@pytest.mark.parametrize(
    ("files", "name"),
    [
        (cpuinfo("0xd4f", "0xd4f"), "Arm Neoverse-V2"),
        (cpuinfo("0xd05", "0xd0b"), "Arm Cortex-A55 + Cortex-A76"),
        (cpuinfo("0xd08", "0xd08", more="model name\t: ARMv7 Processor rev 3 (v7l)\n"), "Arm Cortex-A72"),
        ({"proc/device-tree/model": "Some Board\0"}, "Some Board"),
    ],
    ids=["server", "big-little", "32-bit", "device-tree"],
)
def test_a_host_without_a_model_name_is_named_all_the_same(clsweep, tmp_path, files, name):
    env = write_files(tmp_path / "root", two_cores() | files) | {"OCL_ICD_VENDORS": str(tmp_path)}
    devices = strict_json(clsweep("devices", "--json", env=env).stdout)["devices"]
    assert [device["name"] for device in devices if device["id"] in ("openmp", "serial")] == [name] * 2
