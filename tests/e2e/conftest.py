import os
from pathlib import Path

import numpy as np
import pytest
from harness import BINARY, BRIEF, OUT, Clsweep
from system_tools import need


@pytest.fixture(scope="session")
def kernel_cache(tmp_path_factory):
    """One PoCL cache for all tests, since compiling takes longer than their measurements."""
    if "CLSWEEP_TEST_CACHE" in os.environ:  # shared among the processes that run tests side by side
        return Path(os.environ["CLSWEEP_TEST_CACHE"])
    return tmp_path_factory.mktemp("pocl-cache")


@pytest.fixture
def clsweep(tmp_path, kernel_cache):
    """The real binary, run in tmp_path. A test fails if it leaves a process behind."""
    assert BINARY.is_file(), f"{BINARY} is missing: build it, or set CLSWEEP"
    runner = Clsweep(tmp_path.resolve(), kernel_cache)
    yield runner
    try:
        runner.expect_no_processes()
    finally:
        runner.close()


@pytest.fixture
def tune(clsweep, tmp_path):
    """Tunes a file, or source text that it saves first."""

    def run(kernel, *words, **keywords):
        if isinstance(kernel, str):
            (tmp_path / "mine.cl").write_text(kernel)
            kernel = "mine.cl"
        return clsweep("tune", kernel, *words, *BRIEF, "--out", OUT, **keywords)

    return run


@pytest.fixture
def save(tmp_path):
    def save_arrays(**arrays):
        for name, array in arrays.items():
            np.save(tmp_path / f"{name}.npy", array)

    return save_arrays


@pytest.fixture
def audits():
    need("oclgrind", "oclgrind")


@pytest.fixture
def two_platforms(tmp_path):
    """PoCL and Oclgrind."""
    pocl = Path(need("/etc/OpenCL/vendors/pocl.icd", "pocl-opencl-icd"))
    oclgrind = need("/usr/lib/oclgrind/liboclgrind-rt-icd.so", "oclgrind")
    vendors = tmp_path / "vendors"
    vendors.mkdir()
    (vendors / "pocl.icd").write_text(pocl.read_text())
    (vendors / "oclgrind.icd").write_text(f"{oclgrind}\n")
    return {"OCL_ICD_VENDORS": str(vendors)}
