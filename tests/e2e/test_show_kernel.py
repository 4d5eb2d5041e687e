"""`show` on a user's own kernel, against NumPy. tests/slow/test_show_shapes.py has more."""

import numpy as np
import pytest
from harness import ROOT, fault

SAXPY = (ROOT / "examples/saxpy.cl", "--arg", "a=2")

SOURCE = """
typedef struct { float x; uchar tag; int n[2]; } Item;
kernel void several(global int* in, global int* even, global float3* v, global Item* items,
                    global int* sums) {
  const int i = get_global_id(0);
  if (i % 2 == 0) even[i] = i;
  v[i].xy = (float2)(i, sqrt(1.0f - 4 * (i > 2)));
  items[i].n[1] = in[i];
  sums[i] += 100 * (i > 0);
}
"""


def numbers(text):
    return np.array([row.split() for row in text.splitlines()], dtype=np.float32)


def test_a_tune_command_shows_what_numpy_computes_and_is_checked_only_by_expect(clsweep, save):
    x, y = np.random.default_rng(1).integers(0, 999, (2, 16)).astype(np.float32) / 8
    save(x=x, y=y, want=2 * x + y)
    words = ("show", *SAXPY, "--arg", "x=x.npy", "--arg", "y=y.npy", "--bytes", "12", "--trials", "5")
    shown = clsweep(*words, "--arg", "n=size", "--expect", "y=want.npy")
    assert shown.status == 0 and np.array_equal(numbers(shown.stdout), [2 * x + y])
    assert "and right: y." in shown.stderr and "times nothing: --bytes, --trials." in shown.stderr
    shown = clsweep(*words, "--arg", "n=15", "--expect", "y=want.npy")
    assert shown.status == 1 and "the output is wrong" in shown.stderr and "and right" not in shown.stderr
    assert np.array_equal(numbers(shown.stdout), [[*(2 * x + y)[:15], y[15]]])


def test_what_is_left_of_random_floats_is_a_dot(clsweep):
    shown = clsweep("show", *SAXPY, "--arg", "n=10", "--arg", "x=1")
    cells = shown.stdout.split()
    assert shown.status == 0 and cells[10:] == ["."] * 6 and all(2 <= float(cell) <= 3 for cell in cells[:10])
    assert "The output is not checked" in shown.stderr and "for want of an --arg: y." in shown.stderr


def test_every_changed_buffer_is_named_with_its_vectors_and_structs(clsweep, tmp_path):
    (tmp_path / "mine.cl").write_text(SOURCE)
    shown = clsweep("show", "mine.cl", "--size", "4", "--arg", "in=7", "--arg", "items={0.5,255,1,2}")
    *buffers, sums = shown.stdout.replace("-nan", "nan").split("\n\n")
    assert buffers == [
        "even:\n0 . 2 .",
        "v:\n(0,1,.) (1,1,.) (2,1,.) (3,nan,.)",
        "items:\n" + " ".join(["(0.5,255,1,7)"] * 4),
    ]
    # It is read, so its first element keeps a random number, which could as well have been written.
    assert list(numbers(sums.removeprefix("sums:\n"))[0] // 100) == [0, 1, 1, 1]
    assert shown.status == 0 and "in is unchanged, and is not shown." in shown.stderr


def test_a_write_outside_a_buffer_fails_and_the_rest_is_shown(clsweep, tmp_path):
    (tmp_path / "over.cl").write_text("kernel void k(global int* out) { out[get_global_id(0) + 1] = 7; }")
    shown = clsweep("show", "over.cl", "--size", "3")
    assert shown.status == 1 and "out[3], past the end" in shown.stderr and shown.stdout == ". 7 7\n"


def test_a_crash_fails(clsweep):
    shown = clsweep("show", *SAXPY, "--arg", "n=size", faults=[fault("crash", kernel="saxpy")])
    assert (shown.status, shown.stdout) == (1, "") and "SIGSEGV" in shown.stderr


def test_a_compile_error_gives_the_log(clsweep, tmp_path):
    (tmp_path / "bad.cl").write_text("kernel void k(global int* out) {\n  out[0] = missing;\n}\n")
    shown = clsweep("show", "bad.cl")
    assert shown.status == 2 and "bad.cl:2" in shown.stderr and "missing" in shown.stderr


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("mine.cl -D W=1,2 --local 4,8", "one --local (a shape is written 4x4), and one value of W"),
        ("mine.cl --size 1K,2K", "one --size"),
        ("mine.cl --save best.h --resume", "leave out --save, --resume"),
        ("mine.cl --out run.json", "or leave --out out"),
        ("mine.cl --types f32", "leave out --types"),
        ("run.json", "for a result file use clsweep table"),
        ("mien.cl", "cannot read 'mien.cl'"),
        ("mine", "did you mean mine.cl?"),
        ("index --arg a=1 --buffer out", "leave out --buffer, --arg"),
        ("index --trials 3", "leave out --trials"),
    ],
)
def test_bad_usage_says_what_to_change(clsweep, tmp_path, words, said):
    (tmp_path / "mine.cl").write_text(SOURCE)
    shown = clsweep("show", *words.split())
    assert (shown.status, shown.stdout) == (2, "") and said in shown.stderr


def test_a_file_does_not_hide_a_workload(clsweep, tmp_path):
    for name in ("index", "index.cl"):
        (tmp_path / name).write_text(SOURCE)
    assert clsweep("show", "index", "--size", "3", "--devices", "serial").stdout == "0 1 2\n"
