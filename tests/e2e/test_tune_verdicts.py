"""A user's kernel is called right when it is, and only then."""

import numpy as np
import pytest

RANDOM = np.random.default_rng(2)
SMALL = ("--size", "256", "--local", "64")


def elementwise(formula, given="float", made="float", more=""):
    return f"""kernel void k(global const {given}* in, global {made}* out{more}) {{
      const size_t i = get_global_id(0);
      out[i] = {formula}; }}"""


def by_macro(run):
    return [case["status"] for case in run.cases]


def warnings_of(run):
    return " ".join(run.result["run"]["warnings"])


def test_zeros_are_wrong_however_small_the_answer(tune, save):
    charge = RANDOM.random(256, dtype=np.float32)
    save(charge=charge, want=charge * np.float32(1.6e-19))
    source = elementwise("LAZY ? 0 : in[i] * 1.6e-19f")
    words = ("--local", "64", "--define", "LAZY=1,0", "--arg", "in=charge.npy")
    run = tune(source, *words, "--expect", "out=want.npy")
    assert run.status == 1 and by_macro(run) == ["wrong", "ok"]
    assert "with LAZY=0 and local size 64, the only combination" in run.stdout
    assert by_macro(tune(source, *words)) == ["wrong", "wrong"]


def test_an_answer_of_only_zeros_is_remarked_on(tune):
    assert "only zeros" in warnings_of(tune(elementwise("0"), *SMALL))


def test_sums_that_cancel_agree_in_either_order(tune):
    source = """kernel void k(global const float* in, global float* out) {
      float total = 0;
      for (int n = 0; n < 300; ++n) total += 80 * in[(get_global_id(0) + (DOWN ? 299 - n : n)) % 16384] - 40;
      out[get_global_id(0)] = total; }"""
    assert by_macro(tune(source, "--size", "16K", "--local", "64", "--define", "DOWN=0,1")) == ["ok", "ok"]


@pytest.mark.parametrize(
    ("formula", "word"),
    [
        ("log(-in[i] - 1)", "NaN"),
        ("i % 4 ? exp(in[i] + 100) : in[i]", "infinite"),
        ("i ? out[i] : NAN", "NaN"),
    ],
)
def test_an_output_that_is_mostly_not_a_number_gets_no_time(tune, formula, word):
    run = tune(elementwise(formula), *SMALL)
    (case,) = run.cases
    assert run.status == 1 and case["seconds"] is None
    assert word in case["reason"] and "--arg NAME=FILE.npy" in case["reason"]


def test_infinities_that_are_expected_or_few_are_an_answer(tune, save):
    save(want=np.where(np.arange(256) % 8, np.inf, 3))
    source = elementwise("i % 8 == 0 ? 3 : INFINITY")
    assert tune(source, *SMALL, "--expect", "out=want.npy").statuses() == {"ok"}
    assert tune(elementwise("i % 8 ? in[i] : NAN"), *SMALL).statuses() == {"ok"}


def test_a_kernel_may_mark_some_of_its_buffer_as_missing(tune, save):
    readings = np.where(np.arange(256) % 9, 20, -999).astype(np.float32)
    save(readings=readings, want=np.where(readings < 0, np.nan, readings))
    source = "kernel void k(global float* t) { if (t[get_global_id(0)] < 0) t[get_global_id(0)] = NAN; }"
    for more in ((), ("--expect", "t=want.npy")):
        assert tune(source, *SMALL, "--arg", "t=readings.npy", *more).statuses() == {"ok"}


def test_a_difference_that_may_be_rounding_comes_with_the_tolerance_that_admits_it(tune):
    source = elementwise("WAY ? (1 + in[i] * 1e-5f) - 1 : in[i] * 1e-5f")
    reason = tune(source, *SMALL, "-DWAY=0,1").where(status="wrong")[0]["reason"]
    assert tune(source, *SMALL, "-DWAY=0,1", "--atol", reason.split()[-1].rstrip(".")).statuses() == {"ok"}


def test_a_sum_that_loses_one_group_of_16384_is_noticed(tune):
    source = """kernel void k(global const float* in, global float* parts) {
      const size_t group = get_group_id(0);
      if (get_local_id(0) > 0 || group == LOST) return;
      for (int n = 0; n < 16; ++n) parts[group] += in[16 * group + n]; }"""
    words = ("--size", "256K", "--local", "16", "--length", "parts=groups", "--reduce", "parts=sum")
    run = tune(source, *words, "--define", "LOST=20000,30000,77")
    assert run.status == 1 and by_macro(run) == ["ok", "ok", "wrong"]


def test_a_coarser_expected_file_checks_what_it_holds_and_says_so(tune, save):
    save(want=(np.arange(256) / 7).astype(np.float32))
    source = elementwise("i / 7.0 * SCALE", made="double")
    run = tune(source, *SMALL, "--define", "SCALE=1,1.00001", "--expect", "out=want.npy")
    assert by_macro(run) == ["ok", "wrong"] and "coarse_answer" in run.cases[0]["note_codes"]
    assert "'want.npy' holds f32" in run.cases[0]["notes"][-1] and "'want.npy' holds f32" in run.stdout


@pytest.mark.parametrize("length", [100, 300])
def test_an_expected_file_of_another_length_is_named_with_both_lengths(tune, save, length):
    save(want=np.arange(length, dtype=np.float32))
    run = tune(elementwise("i"), *SMALL, "--expect", "out=want.npy")
    reason = run.where(status="wrong")[0]["reason"]
    assert f"'want.npy' gives out its {length} elements, and the range has 256" in reason
    assert "out of bounds" not in reason


ROWS = "kernel void k(global float* out) { out[get_global_id(0)] = 5; }"
HIDDEN_PLANE = """#include "ids.h"
kernel void k(global float* out) {
#if FLAT
  out[column()] = 5;
#else
  out[ID( ROW ) * 16 + column()] = 5;
#endif
}
kernel void other(global float* out) { out[get_global_id(2)] = 5; }"""


def test_a_range_with_a_dimension_that_the_kernel_ignores_is_refused(tune):
    run = tune(ROWS, "--size", "16x16", "--local", "4x4", "--bytes", "4")
    assert run.status == 2 and "uses one dimension" in run.stderr and "--size 256" in run.stderr


@pytest.mark.sanitized
@pytest.mark.slow
def test_macros_hide_no_dimension_and_other_kernels_add_none(tune, tmp_path):
    (tmp_path / "ids.h").write_text(
        "#pragma once\n#define ID get_global_id\n#define ROW (1)\nint column(void) { return ID(0); }\n"
    )
    run = tune(HIDDEN_PLANE, "--kernel", "k", "-DFLAT=0", "-Dfrom=1", *SMALL)
    assert run.status == 2 and "2 dimensions" in run.stderr and "16x16" in run.stderr
    assert "not evident" in tune(HIDDEN_PLANE, "--kernel", "k", "-DFLAT=0").stderr
    run = tune(HIDDEN_PLANE, "--kernel", "k", "-DFLAT=0,1", *SMALL)
    assert by_macro(run) == ["skipped", "ok"]
    run = tune(HIDDEN_PLANE, "--kernel", "k", "-DFLAT=0,1", "--size", "16x16", "--local", "4x4")
    assert by_macro(run) == ["ok", "skipped"] and "uses one dimension" in run.cases[1]["reason"]


def test_a_range_far_beyond_the_kernels_own_bound_is_remarked_on(tune):
    source = (
        "kernel void k(global float* out, int n) { if (get_global_id(0) < n) out[get_global_id(0)] = 5; }"
    )
    assert "rates are too high" in warnings_of(tune(source, *SMALL, "--bytes", "4", "--arg", "n=10"))
    assert "rates are too high" not in warnings_of(tune(source, *SMALL, "--bytes", "4", "--arg", "n=size"))


def test_a_kernel_with_a_built_ins_name_has_its_row_and_is_no_peak(tune, clsweep):
    run = tune(elementwise("in[i]").replace("void k", "void triad"), *SMALL, "--bytes", "8")
    assert (run.cases[0]["group"], run.cases[0]["role"]) == ("user", None)
    assert any(line.startswith("triad ") for line in run.stdout.splitlines())
    assert "memory GB/s" not in run.stdout
