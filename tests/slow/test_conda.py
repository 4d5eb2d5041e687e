"""A user without root gets the main job through conda-forge, and so its newest GCC and Google Benchmark."""

import os
import pwd
import shutil

import pytest
from workbench import clone, expect_no_warnings, kinds_measured, run, verified_run, workspace


@pytest.fixture(scope="module")
def home():
    assert os.geteuid() == 0, "run this as root: it becomes the user nobody"
    with workspace("conda") as folder:
        shutil.chown(folder, "nobody")
        yield folder


@pytest.fixture(scope="module")
def as_nobody(home):
    """Keywords for `run`. The system's packages and drivers are made to look missing."""
    tool = next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)
    assert tool, "install micromamba, mamba or conda where every user can run it"
    (home / "no-packages").mkdir(exist_ok=True)
    env = {
        "HOME": str(home),
        "PATH": f"/usr/bin:/bin:{os.path.dirname(tool)}",
        "DPKG_ADMINDIR": str(home / "no-packages"),
        "MAMBA_ROOT_PREFIX": str(home / "mamba"),
        "OCL_ICD_VENDORS": str(home / "clsweep/build-conda/env/etc/OpenCL/vendors/pocl.icd"),
    }
    nobody = pwd.getpwnam("nobody")
    return {"env": env, "user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}


@pytest.fixture(scope="module")
def main_job(home, as_nobody):
    checkout = clone(home, **as_nobody)
    return run(checkout / "run.sh", "--out", "run.json", cwd=home, **as_nobody)


def test_the_main_job_runs_on_condas_pocl(home, main_job):
    result = verified_run(home / "run.json")
    assert kinds_measured(result) >= {"cpu-opencl", "openmp", "serial"}
    (pocl,) = (home / "clsweep/build-conda/env/conda-meta").glob("pocl-core-*.json")
    assert pocl.name.split("-")[2] in {device["driver"] for device in result["devices"]}
    assert (home / "run.json").owner() == "nobody"


def test_the_build_has_no_warnings(main_job):
    expect_no_warnings(main_job)


def test_the_python_commands_work_with_the_environment_on_the_path(home, as_nobody, main_job):
    built = home / "clsweep/build-conda"
    keywords = {**as_nobody, "cwd": home, "env": {**as_nobody["env"], "PATH": str(built / "env/bin")}}
    run(built / "clsweep", "report", "run.json", "--out", "page.html", **keywords)
    assert "multiply" in (home / "page.html").read_text()
    run(built / "clsweep", "compare", "run.json", "run.json", **keywords)


def test_pip_builds_against_the_environment_and_finds_its_notices(home, as_nobody, main_job):
    checkout, target = home / "clsweep", home / "target"
    path = f"{checkout}/build-conda/env/bin:/usr/bin:/bin"
    env = {**as_nobody["env"], "PATH": path, "CXX": "c++", "PYTHONPATH": str(target)}
    env["CMAKE_PREFIX_PATH"] = f"{checkout}/build-conda/env"  # else the system's headers come first
    keywords = {**as_nobody, "cwd": home, "env": env}
    run("pip", "install", "--no-deps", "--upgrade", "--target", target, checkout, **keywords)
    run(target / "bin/clsweep", "run", "--quick", "--out", "pip.json", **keywords)
    assert kinds_measured(verified_run(home / "pip.json")) >= {"cpu-opencl", "openmp", "serial"}
    notices = {path.name for path in target.glob("clsweep-*.dist-info/licenses/*")}
    assert {"eigen", "libhwloc", "libstdcxx"} <= notices
    assert "MISSING.txt" not in notices
