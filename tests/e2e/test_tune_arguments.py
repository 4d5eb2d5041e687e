"""Buffers that are filled with values or from raw files, and scratch space."""

import numpy as np
import pytest

SMALL = ("--size", "64", "--local", "8")
COPY = """
#ifndef T
#define T float
#endif
kernel void k(global const T* in, global T* out) { out[get_global_id(0)] += in[get_global_id(0)]; }"""
SCRATCH = """kernel void k(global int* work, global float* out) {
  int i = get_global_id(0);
  out[i] = work[i];
  work[i + SHIFT] = get_local_size(0);
}"""


@pytest.mark.slow
def test_fills_follow_the_macros_from_case_to_case(tune):
    words = ("--define", "A=1,2,3", "--arg", "in=A", "--arg", "out=10*A")
    run = tune(COPY, *SMALL, *words, "--expect", "out=11*A")
    assert [case["check"] for case in run.cases] == ["verified"] * 3
    # The same contents are right for one case only.
    run = tune(COPY, *SMALL, "--define", "A=1,2,3", "--arg", "in=1", "--arg", "out=0", "--expect", "out=A")
    assert [case["status"] for case in run.cases] == ["ok", "wrong", "wrong"]


def test_a_fill_has_a_value_for_each_lane_and_is_no_file_of_the_same_name(tune, tmp_path):
    (tmp_path / "size").write_text("not an array")
    words = ("-DT=int3", "--arg", "in=1,(2),3", "--arg", "out=size", "--expect", "out=[65,66,67]")
    assert tune(COPY, *SMALL, *words).statuses() == {"ok"}


@pytest.mark.parametrize(("kind", "low", "high"), [("float", -3, -1), ("char", -2, 2), ("uchar", 253, 256)])
def test_random_values_cover_their_interval_and_no_more(tune, kind, low, high):
    source = f"""kernel void k(global const {kind}* in, global int* out) {{
      float least = 1e9f, most = -1e9f;
      for (int i = 0; i < 4096; ++i) least = fmin(least, (float)in[i]), most = fmax(most, (float)in[i]);
      out[get_global_id(0)] = floor(least) == {low} && floor(most) == {high} - 1;
    }}"""
    words = ("--arg", f"in=random({low},{high})", "--length", "in=4096", "--expect", "out=1")
    assert tune(source, *SMALL, *words).statuses() == {"ok"}


def test_vectors_of_any_width_get_the_same_scalars(tune):
    source = """kernel void k(global const T* in, global T* out) {
      if (get_global_id(0) < 64 / vec_step(T)) out[get_global_id(0)] = in[get_global_id(0)];
    }"""
    lengths = ("--length", "in=size/lanes", "--length", "out=size/lanes")
    run = tune(source, *SMALL, "--define", "T=float,float4", "--arg", "in=random(5,6)", *lengths)
    assert [case["status"] for case in run.cases] == ["ok", "ok"]


def test_raw_files_hold_the_buffers_own_type(tune, tmp_path):
    np.arange(128, dtype="<i2").tofile(tmp_path / "in.bin")
    np.arange(1, 129, dtype="<i2").tofile(tmp_path / "want.dat")
    words = ("-DT=short2", "--local", "8", "--arg", "in=in.bin", "--expect", "out=raw:want.dat")
    (case,) = tune(COPY, *words, "--arg", "out=1").cases
    assert (case["size"], case["check"]) == ([64], "verified")
    assert tune(COPY, *words, "--arg", "out=2").statuses() == {"wrong"}


def test_an_expected_value_is_the_sum_of_a_reduction(tune):
    words = ("-DT=uchar", "--arg", "in=5", "--reduce", "out=sum")
    assert tune(COPY, *SMALL, *words, "--expect", "out=5*size").statuses() == {"ok"}
    assert tune(COPY, *SMALL, *words, "--expect", "out=5").statuses() == {"wrong"}


def test_scratch_space_is_restored_and_guarded_but_not_compared(tune):
    words = ("--size", "64", "--local", "8,16", "--arg", "work=3", "--expect", "out=3")
    assert tune(SCRATCH, *words, "-DSHIFT=0").statuses() == {"wrong"}
    run = tune(SCRATCH, *words, "-DSHIFT=0", "--ignore", "work")
    assert [(case["status"], case["type"]) for case in run.cases] == [("ok", "f32")] * 2
    assert "past the end" in tune(SCRATCH, *words, "-DSHIFT=64", "--ignore", "work").cases[0]["reason"]


@pytest.mark.parametrize(
    ("words", "named"),
    [
        (("--ignore", "other"), "--ignore other: k has no such writable buffer"),
        (("--ignore", "work,out"), "every writable buffer"),
        (("--ignore", "out", "--expect", "out=1"), "give only one of them"),
        (("--arg", "work=0.5"), "int cannot hold 0.5"),
        (("--arg", "work=random(3,3)"), "LOW must be below HIGH"),
        (("--arg", "work=absent.dat"), "'absent.dat'"),
        (("--arg", "work=absent"), "there is no such file"),
        (("--arg", "work=odd.bin"), "do not make whole int values"),
        (("--expect", "out=random(0,1)"), "a file or a constant"),
    ],
)
def test_what_cannot_be_meant_is_refused(tune, tmp_path, words, named):
    (tmp_path / "odd.bin").write_bytes(bytes(7))
    run = tune(SCRATCH, *SMALL, "-DSHIFT=0", *words)
    assert run.status == 2 and named in run.stderr
