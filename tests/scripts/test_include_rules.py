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
        (r"#include <benchmark/", "bench/measure/block.cpp|bench/store/benchmark_formats.cpp"),
        (r"#include <nlohmann/", "bench/store/json.hpp"),
        (r"#include <Eigen/", "bench/(search|analysis)/"),
        (r"#include <CLI/", "bench/cli/command_line.cpp"),
        (r"intrin\.h>|__x86_64__|__builtin_cpu", "reference/(simd|amx|vnni).hpp"),
        (r"#include <(uv|hwloc)\.h>|<csignal>", "bench/platform/"),
        (r'<sys/prctl|<sched\.h|"/?(proc|sys)/', "bench/platform/linux/"),
        (r'#include (<(sys/\w+|unistd|fcntl|dlfcn|regex)\.h>|"platform/linux/)', "bench/platform/linux/"),
        (r'#include (<win\w+\.h>|"platform/windows/)|_WIN32', "bench/platform/windows/"),
    ],
)
def test_each_dependency_has_one_user(use, allowed):
    assert [name for name in files_with(use) if not re.match(allowed, name)] == []


def test_each_room_uses_only_those_above_it():
    page = (ROOT / "docs/architecture.md").read_text()
    rooms = ["reference", *re.findall(r"^\| `bench/(\w+)/`", page, re.MULTILINE)]
    assert {path.name for path in (ROOT / "bench").iterdir() if path.is_dir()} == {*rooms[1:], "cmake"}
    for name, text in SOURCES.items():
        room = name.removeprefix("bench/").split("/")[0]
        used = set(re.findall(r'^#include "(\w+)/', text, re.MULTILINE))
        assert used <= set(rooms[: rooms.index(room) + 1]), name


def test_only_the_declarations_know_a_workloads_name():
    names = {path.stem for path in (ROOT / "bench/workloads").glob("*.cpp")}
    # These are also the names of an instruction set, of roles, of a way to reduce, of a device's limit
    # and of an access.
    other_meanings = {
        "reference/simd.hpp": {"fma"},
        "bench/model/vocabulary.hpp": {"upload", "download", "latency", "roofline", "divergence"},
        "bench/cli/tune_options.cpp": {"sum", "local_memory"},
        "bench/user_kernel/geometry.cpp": {"local_memory"},
        "bench/user_kernel/combinations.cpp": {"local_memory"},
        "bench/user_kernel/oclgrind_log.cpp": {"read"},
    }
    for name, text in SOURCES.items():
        if not name.startswith("bench/workloads/"):
            assert set(re.findall(r'"(\w+)"', text)) & names <= other_meanings.get(name, set()), name

    roles = other_meanings["bench/model/vocabulary.hpp"]
    for path in (ROOT / "scripts").rglob("*.py"):
        text = path.read_text()
        assert set(re.findall(r'"(\w+)"', text)) & names <= roles, path
        assert not re.search(r'workload (==|!=|in|not in) [("]|workload\.(starts|ends)with', text), path
