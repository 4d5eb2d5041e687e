"""Clang, and a second ICD loader. CI has Debian's GCC and ocl-icd, and test_conda.py the newest GCC."""

from pathlib import Path

import pytest
from workbench import build, clone, conda_environment, kinds_measured, run, verified_run, workspace

# Every workload in every type and form, at a size that no vector width divides.
EVERYTHING = ("--workloads", "all", "--types", "i32,f32,f64,f16", "--sizes", "4099", "--local", "64")
BRIEF = ("--repetitions", "1", "--min-time", "0.0001")


@pytest.fixture(scope="module")
def folder():
    with workspace("compilers") as folder:
        yield folder


@pytest.fixture(scope="module")
def clang_build(folder):
    output = build(clone(folder), folder / "clang", "-DCMAKE_CXX_COMPILER=clang++")
    assert "Built target clsweep" in output
    return folder / "clang/clsweep"


def test_clangs_hosts_give_right_answers(folder, clang_build):
    run(clang_build, "run", *EVERYTHING, *BRIEF, "--devices", "openmp,serial", "--out", folder / "hosts.json")
    result = verified_run(folder / "hosts.json")
    assert result["run"]["compiler"].startswith("Clang")
    assert kinds_measured(result) == {"openmp", "serial"}


def test_another_loader_links_and_finds_the_driver(folder, clang_build):
    # Khronos's own has no Linux package in Debian or conda-forge. CUDA's is told of drivers as that one is.
    loader = next(conda_environment(folder / "loader", "cuda-opencl").rglob("libOpenCL.so.1")).resolve()
    build(folder / "clsweep", folder / "clang", f"-DOpenCL_LIBRARY={loader}")
    assert str(loader.parent) in run("ldd", clang_build)

    (folder / "no-vendors").mkdir(exist_ok=True)
    pocl = Path("/etc/OpenCL/vendors/pocl.icd").read_text().strip()
    env = {"OCL_ICD_VENDORS": str(folder / "no-vendors"), "OCL_ICD_FILENAMES": pocl}
    run(clang_build, "run", "--quick", "--out", folder / "loader.json", env=env)
    assert kinds_measured(verified_run(folder / "loader.json")) == {"cpu-opencl", "openmp", "serial"}
