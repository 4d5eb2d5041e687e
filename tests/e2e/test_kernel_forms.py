"""Every form of every kernel, under Oclgrind: no races, no stray accesses, and honest counts."""

import os
import re
import subprocess

import pytest
from harness import BINARY
from system_tools import need

EVERY_FORM = BINARY.parent / "tests/clsweep_every_form"
ELEMENTS = 3072  # Whole work-groups for every form of the chains, so that no work-item computes in vain.


def oclgrind(*words):
    env = {**os.environ, "LC_ALL": "C"}
    command = [need("oclgrind", "oclgrind"), *words]
    return subprocess.run(command, env=env, capture_output=True, text=True, check=True).stdout


def assert_right_and_clean(tmp_path, size, types):
    log = tmp_path / "log"
    lines = oclgrind("--data-races", "--check-api", "--log", log, EVERY_FORM, size, types).splitlines()
    assert len(lines) > 90
    assert [line for line in lines if not line.startswith("ok\t")] == []
    assert log.read_text() == ""


def test_every_form_is_right_and_clean(tmp_path):
    """tests/slow has the other types, and a size of 1."""
    assert_right_and_clean(tmp_path, "1003", "first-type")


def global_bytes(counts, access):
    return sum(map(int, re.findall(rf"- {access} global \((\d+) bytes\)", counts)))


def executed(counts, instruction):
    return sum(map(int, re.findall(rf"(\d+) - (?:call )?(?:{instruction})", counts)))


def assert_hierarchy_counts(counts, workload, form, declared_bytes, declared_ops):
    """The word that a work-group writes to prove its reads does not count."""
    loaded = global_bytes(counts, "load")
    if workload == "chase":
        # Its figure is the time of a load: 130 steps of 8, and one more load for the place to start.
        assert (loaded, declared_bytes) == (4 * (130 * 8 + 1), 0), form
    elif workload == "local_memory":
        assert re.findall(r"- load local \((\d+) bytes\)", counts) == [str(declared_bytes)], form
    elif workload == "atomic":
        assert executed(counts, r"_Z10atomic_add") == declared_ops > 0, form
    elif workload == "image":
        assert 16 * executed(counts, r"_Z11read_imagef") == declared_bytes > 0, form
    else:
        assert loaded == declared_bytes > 0, form


def assert_gemm_counts(counts, options, declared_bytes, declared_ops):
    """Inputs count once, however often they are read. Tiles are worked out whole, even past an edge."""
    macros = {name: int(value) for name, value in re.findall(r"-D(\w+)=(\d+)", options)}
    width, element = macros.get("WIDTH", 1), 8 if "-DT=double" in options else 4
    columns, rows, inner = 64, 48, 48
    assert declared_bytes == element * (rows * inner + inner * columns + rows * columns), options
    assert declared_ops == 2 * rows * columns * inner, options
    loaded = global_bytes(counts, "load") + width * element * executed(counts, r"_Z\d+vload")
    stored = global_bytes(counts, "store") + width * element * executed(counts, r"_Z\d+vstore")
    assert stored == element * rows * columns and loaded + stored >= declared_bytes, options
    if "DEPTH" in macros:
        columns += -columns % (macros["ACROSS"] * macros["COLUMNS"])
        rows += -rows % (macros["DOWN"] * macros["ROWS"])
    assert width * executed(counts, r"llvm.fmuladd") == rows * columns * inner, options


def test_declared_bytes_and_operations_are_those_executed():
    text = oclgrind("--inst-counts", EVERY_FORM, str(ELEMENTS), "all-types")
    launches = re.findall(r"(.*?)^ok\t(\w+) (.*?)\t(\d+)\t(\d+)$", text, re.DOTALL | re.MULTILINE)
    assert len(launches) > 200
    for counts, workload, options, declared_bytes, declared_ops in launches:
        form = f"{workload} {options}"
        if workload in ("chase", "reread", "stride", "local_memory", "atomic", "image"):
            launch = counts.rpartition("Instructions executed")[2]  # without the primer's
            assert_hierarchy_counts(launch, workload, form, int(declared_bytes), int(declared_ops))
            continue
        if workload == "gemm":
            assert_gemm_counts(counts, options, int(declared_bytes), int(declared_ops))
            continue
        reduces = workload in ("dot", "read", "sum")
        # As in STREAM, partial sums do not count; nor does the one word that proves an empty launch.
        moved = global_bytes(counts, "load") + (0 if reduces else global_bytes(counts, "store"))
        assert moved == (4 if workload == "latency" else int(declared_bytes)), form

        # Oclgrind counts a vector instruction once, and integer arithmetic on indices too.
        width = int((re.findall(r"WIDTH=(\d+)", options) or [1])[0])
        ops = width * (executed(counts, r"fadd|fsub|fmul\n") + 2 * executed(counts, r"llvm.fmuladd|_Z3fma"))
        if re.search(r"-DT=(char|short|int|long)\b", options):
            if workload in ("fma", "dot4"):
                assert 2 * width * executed(counts, r"mul\n") == pytest.approx(int(declared_ops), rel=0.02), (
                    form
                )
        elif workload == "mandelbrot":
            assert ops == int(declared_ops) + 4 * ELEMENTS, form  # two more multiply-adds find the point
        elif reduces:
            # The plain tree saves one addition in a group of six; folding lanes costs a few.
            assert 0.83 <= ops / int(declared_ops) <= (1 if width == 1 else 3), form
        else:
            assert ops == int(declared_ops), form
