"""What `tune` is given reaches the kernel as it was meant."""

import os

import numpy as np
import pytest
from harness import OUT
from test_tune_verdicts import SMALL, elementwise, warnings_of

RANDOM = np.random.default_rng(3)


@pytest.mark.parametrize("name", ["step", "_cl_step"])
def test_a_floats_expression_is_worked_out_in_floats_and_a_built_ins_name_is_an_arguments(tune, save, name):
    save(want=np.full(256, 7 / 30))
    source = elementwise("dt * step", more=", float dt, int step")
    run = tune(source, *SMALL, "--arg", "dt=1/30", "--arg", f"{name}=7", "--expect", "out=want.npy")
    assert run.statuses() == {"ok"}


def test_a_kernel_with_the_name_of_a_built_in_function(tune):
    source = elementwise("in[i]").replace("void k", "void dot") + elementwise("1")
    assert tune(source, *SMALL, "--kernel", "dot").where(status="ok")[0]["workload"] == "dot"


def test_literals_and_defines_as_c_programmers_type_them(tune, save, tmp_path):
    save(want=np.full(256, 2**20 + 2 + 1024 + 0.25 + 3 + 1 + 7 + 40))
    (tmp_path / "headers").mkdir()
    (tmp_path / "headers/forty.h").write_text("#define FORTY 40\n")
    source = '#include "forty.h"\n' + elementwise(
        "(double)n + a + m + b + X + ON + v.y + FORTY",
        made="double",
        more=", int n, float a, uint m, float b, int2 v",
    )
    given = ("n=1M", "a=2.0F", "m=1024u", "b=1.0/4", "v=(int2)(0, 7)")
    words = [word for item in given for word in ("--arg", item)]
    run = tune(
        source, *SMALL, *words, "-DX=3", "-D", "ON", "-Iheaders", "--bytes", "3*4", "--expect", "out=want.npy"
    )
    assert (run.cases[0]["status"], run.cases[0]["bytes"]) == ("ok", 12 * 256)


@pytest.mark.parametrize(
    ("words", "named"),
    [
        (("--arg", "a=1e-60"), "cannot hold 1e-60"),
        (("--arg", "a=1,000"), "no commas between thousands"),
        (("--arg", "a=1", "--define", "N=1,024"), "write 1024"),
    ],
)
def test_a_value_that_would_be_misread_is_refused(tune, words, named):
    run = tune(elementwise("a", more=", float a"), *SMALL, *words)
    assert run.status == 2 and named in run.stderr


@pytest.mark.parametrize(
    ("definition", "usable"), [("half", True), ("union { uchar a[2]; }", False), ("void", False)]
)
def test_a_type_without_arithmetic_is_half_only_if_it_is(tune, definition, usable):
    source = f"typedef {definition} item;\n" + elementwise("vload_half(i, (global const half*)in)", "item")
    run = tune(source, *SMALL)
    assert run.status == 0 if usable else "only scalars, vectors, structs" in run.stderr


def test_commas_in_a_shape(tune):
    source = "kernel void k(global int* out) { out[get_global_id(1) * 16 + get_global_id(0)] = 200; }"
    run = tune(source, "--size", "16x16", "--local", "16,16")
    assert run.status == 2 and "written 16x16" in run.stderr
    assert "an x the sides" in tune(source, "--size", "16,16").stderr
    run = tune(source, "--size", "16\u00d716", "--local", "16,4")
    assert run.statuses() == {"ok"} and "written 16x4" in warnings_of(run)


@pytest.mark.parametrize("name", ["float3", "corner"])
@pytest.mark.sanitized
def test_rows_of_three_are_padded(tune, save, name):
    corners = RANDOM.random((64, 3), dtype=np.float32)
    save(corners=corners, want=corners[:, ::-1])
    source = "typedef float3 corner;\n" + elementwise("in[i].zyx", name, name)
    run = tune(source, "--local", "16", "--arg", "in=corners.npy", "--expect", "out=want.npy")
    assert [(case["status"], case["size"]) for case in run.cases] == [("ok", [64])]


@pytest.mark.parametrize(("dtype", "vector"), [(np.complex64, "float2"), (">c16", "double2")])
def test_complex_numbers_are_pairs_and_the_size_counts_them(tune, save, dtype, vector):
    z = (RANDOM.random(64) + 1j * RANDOM.random(64)).astype(dtype)
    save(z=z, want=1j * z)
    source = elementwise(f"({vector})(-in[i].y, in[i].x)", vector, vector)
    run = tune(source, "--local", "16", "--arg", "in=z.npy", "--expect", "out=want.npy")
    assert [(case["status"], case["size"]) for case in run.cases] == [("ok", [64])]


def test_a_shape_given_in_numpys_order_is_remarked_on(tune, save):
    save(image=np.ones((8, 32), dtype=np.float32))
    source = """kernel void k(global const float* in, global float* out) {
      out[get_global_id(1) * get_global_size(0) + get_global_id(0)] = in[0] + 1; }"""
    assert (
        "Did you mean --size 32x8?"
        in tune(source, "--size", "8x32", "--arg", "in=image.npy", "--dry-run").stderr
    )


@pytest.mark.parametrize(("name", "label", "size"), [("uchar", "u8", 4096), ("short4", "i16", 512)])
def test_a_size_in_bytes_counts_the_kernels_own_elements(tune, name, label, size):
    (case,) = tune(
        elementwise("in[i] + in[i]", name, name), "--size", "4KiB", "--local", "64", "--ops", "1"
    ).cases
    assert (case["status"], case["type"], case["size"]) == ("ok", label, [size])


@pytest.mark.slow
def test_a_large_array_takes_at_most_three_times_its_size(clsweep, save, tmp_path):
    data = np.arange(64 << 20, dtype=np.float32)
    save(data=data)
    (tmp_path / "mine.cl").write_text(elementwise("in[i] / 2"))
    words = ("--arg", "in=data.npy", "--local", "256", "--repetitions", "1", "--out", OUT)
    # The worker's peak counts towards the supervisor's, once that has waited for it.
    _, status, usage = os.wait4(clsweep.start("tune", "mine.cl", *words).process.pid, 0)
    assert status == 0 and usage.ru_maxrss * 1024 < 3 * data.nbytes


def test_an_array_above_the_limit_is_refused_from_its_header(tune, tmp_path):
    with (tmp_path / "huge.npy").open("wb") as file:
        np.lib.format.write_array_header_1_0(
            file, {"descr": "<f4", "fortran_order": False, "shape": (1 << 30,)}
        )
    run = tune(elementwise("in[i]"), "--arg", "in=huge.npy")
    assert run.status == 2 and "'huge.npy' holds 4294967296 bytes, above the limit of 2 GiB" in run.stderr


def test_the_folder_for_temporary_files(tune, tmp_path):
    folder = tmp_path / "my temp"
    (tmp_path / "five.h").write_text("#define FIVE 5\n")
    source = '#include "five.h"\n' + elementwise("FIVE")
    run = tune(source, *SMALL, env={"TMPDIR": str(folder)})
    assert run.status == 2 and f"'{folder}'" in run.stderr and "set TMPDIR" in run.stderr
    folder.mkdir()
    assert tune(source, *SMALL, env={"TMPDIR": str(folder)}).statuses() == {"ok"}
    assert not list(folder.iterdir())
