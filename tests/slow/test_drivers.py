"""The default plan on real drivers, none of which is installed for the system.

With CLSWEEP_SLOW_DIR set, drivers/NAME.json in it is the run that docs/drivers.md describes.
"""

import os
import shutil
from pathlib import Path

import pytest
from workbench import ROOT, conda_environment, run, unpack_debian_packages, verified_run, workspace

BINARY = os.environ.get("CLSWEEP", ROOT / "build/clsweep")


# Each of these returns the driver's library, and the words to put before a command that uses it.
def system_pocl(folder):
    return Path("/etc/OpenCL/vendors/pocl.icd").read_text().strip(), []


def pocl_7(folder):
    prefix = conda_environment(folder / "env", "pocl-cpu=7")
    return (prefix / "etc/OpenCL/vendors/pocl.icd").read_text().strip(), []


def intel_cpu(folder):
    libraries = conda_environment(folder / "env", "intel-opencl-rt") / "lib"
    return next(libraries.rglob("libintelocl.so")), ["env", f"LD_LIBRARY_PATH={libraries}"]


def rusticl(folder):
    """Mesa reads its built-in functions from a fixed path, so this one command sees them in /usr/lib."""
    root = unpack_debian_packages(folder, "mesa-opencl-icd")
    overlay = 'mount -t overlay overlay -o "lowerdir=$0/usr/lib:/usr/lib" /usr/lib && exec "$@"'
    launcher = ["unshare", "--mount", "sh", "-c", overlay, root, "env", "RUSTICL_ENABLE=llvmpipe"]
    return next(root.rglob("libRusticlOpenCL.so.1")), launcher


DRIVERS = {
    "pocl-system": (system_pocl, "Portable Computing Language"),
    "pocl-7": (pocl_7, "PoCL 7"),
    "intel-cpu": (intel_cpu, "Intel(R) OpenCL"),
    "rusticl": (rusticl, "rusticl"),
}


def only_driver(name, drivers):
    """The words and the variables with which clsweep sees this driver alone, with an empty cache."""
    folder = drivers / name
    folder.mkdir(exist_ok=True)
    library, launcher = DRIVERS[name][0](folder)
    (folder / "only.icd").write_text(f"{library}\n")
    shutil.rmtree(folder / "cache/kernels", ignore_errors=True)
    return launcher, {"OCL_ICD_VENDORS": str(folder), "XDG_CACHE_HOME": str(folder / "cache/kernels")}


@pytest.mark.parametrize("name", DRIVERS)
def test_the_default_plan_gives_right_answers_only(name):
    platform = DRIVERS[name][1]
    with workspace("drivers") as drivers:
        launcher, env = only_driver(name, drivers)
        options = ("--devices", "cl0.0", "--label", name, "--out", f"{name}.json")
        output = run(*launcher, BINARY, "run", *options, env=env, cwd=drivers, statuses=(0, 1))
        result = verified_run(drivers / f"{name}.json")

    (device,) = (device for device in result["devices"] if device["id"] == "cl0.0")
    assert platform in f"{device['platform']['name']} {device['platform']['version']}"
    assert not result["run"]["problems"], output
    good = [case for case in result["cases"] if case["status"] == "ok"]
    assert {case["workload"] for case in good} >= {"multiply", "index", "fill", "group_index", "fma"}
    # Mesa 22 reports 1 ns for every event. No CPU moves 20 TB/s, so such a time was not believed.
    assert max(case["gb_per_s"] or 0 for case in good) < 20_000


@pytest.mark.parametrize("name", DRIVERS)
def test_copies_on_two_queues_are_waited_for(name, tmp_path):
    with workspace("drivers") as drivers:
        launcher, env = only_driver(name, drivers)
        options = ("--devices", "cl0.0", "--workloads", "duplex", "--out", "duplex.json")
        run(*launcher, BINARY, "run", *options, env=env, cwd=tmp_path, statuses=(0, 1))
    assert {case["status"] for case in verified_run(tmp_path / "duplex.json")["cases"]} == {"ok"}
