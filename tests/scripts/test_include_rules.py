"""Who may use what, as docs/architecture.md states it."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
SOURCES = {
    path.relative_to(ROOT).as_posix(): path.read_text()
    for folder in ("bench", "reference")
    for path in (ROOT / folder).rglob("*.?pp")
}


def files_with(pattern):
    found = {name for name, text in SOURCES.items() if re.search(pattern, text, re.MULTILINE)}
    assert found, f"nothing matches {pattern}, so the rule tests nothing"
    return found


@pytest.mark.parametrize(
    ("use", "allowed"),
    [
        (r'#include (<CL/|"backends/opencl/(api|session|buffers)\.hpp)', "bench/backends/opencl/"),
        (r'#include "backends/opencl/', "bench/backends/opencl/|bench/runner/worker.cpp"),
        (r"#include <benchmark/", "bench/measure/round.cpp|bench/store/benchmark_formats.cpp"),
        (r'#include (<nlohmann/|"store/(advice_)?json\.hpp)', "bench/(store/|runner/protocol|cli/listings)"),
        (r"#include <CLI/", "bench/cli/command_line.cpp"),
        (r"#include <hwloc", "bench/platform/"),
        (r"intrin\.h>|__x86_64__|__builtin_cpu", "reference/simd.hpp"),
        (r'<sys/prctl|<sched\.h|"/?(proc|sys)/', r"bench/platform/\w*linux.cpp"),
        (r"#include <(sys/\w+|unistd|fcntl|dlfcn|regex|uv)\.h>", "bench/platform/"),
    ],
)
def test_each_dependency_has_one_user(use, allowed):
    assert [name for name in files_with(use) if not re.match(allowed, name)] == []


@pytest.mark.parametrize(
    ("folder", "may_include"),
    [
        ("bench/model/", {"model", "reference"}),
        ("reference/", {"reference"}),
        ("bench/analysis/", {"analysis", "model", "workloads"}),
        ("bench/workloads/", {"workloads", "model", "reference"}),
        ("bench/measure/", {"measure", "backends", "runner", "search", "model"}),
    ],
)
def test_includes_run_one_way(folder, may_include):
    texts = [text for name, text in SOURCES.items() if name.startswith(folder)]
    assert {
        found for text in texts for found in re.findall(r'^#include "(\w+)/', text, re.MULTILINE)
    } == may_include
