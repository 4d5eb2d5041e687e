"""Structs as arguments, from NumPy's structured arrays and from values."""

import numpy as np
import pytest

BODIES = """
typedef struct { short id; float2 at; } point;
struct body { char tag; float3 v; point ends[2]; unsigned long big; REAL w[2][2];
#ifdef ABSENT
  int absent;
#endif
} __attribute__((PACKING));
kernel void k(global const struct body* in, global struct body* out, point p, local struct body* own) {
  int i = get_global_id(0);
  struct body b = own[get_local_id(0)] = in[i];
  global char* all = (global char*)&out[i];
  for (int j = 0; j < sizeof b; ++j) all[j] = get_local_size(0);  // the padding differs from case to case
  out[i].tag = b.tag + p.id;
  for (int j = 0; j < 2; ++j) out[i].ends[j].id = b.ends[j].id, out[i].ends[j].at = b.ends[j].at + p.at;
  out[i].v = 2 * b.v;
  out[i].big = b.big + 1;
  for (int j = 0; j < 4; ++j) out[i].w[j / 2][j % 2] = b.w[j / 2][j % 2];
}"""
POINT = [("id", "<i2"), ("at", "<f4", 2)]
BODY = [("tag", "i1"), ("v", "<f4", 3), ("ends", POINT, 2), ("big", "<u8"), ("w", "<f8", (2, 2))]
PAIRS = """typedef struct pair { float x; int n; } pair;
kernel void k(constant pair* in, global pair* out) {
  int i = get_global_id(0);
  out[i + SHIFT] = (pair){in[i].x * SCALE, in[i].n};
}"""
PLAIN = ("--local", "8", "-DSHIFT=0", "-DSCALE=1")


def bodies(dtype):
    random = np.random.default_rng(2)
    given = np.zeros(16, dtype)
    given["tag"], given["big"] = np.arange(16), 2**60 + np.arange(16, dtype=np.uint64)
    given["ends"]["id"] = random.integers(-99, 99, (16, 2))
    for field in (given["v"], given["w"], given["ends"]["at"]):
        field[...] = random.random(field.shape)
    want = given.copy()
    want["tag"] += 16
    want["v"] *= 2
    want["ends"]["at"] += [0.5, 1.5]
    want["big"] += np.uint64(1)
    return given, want


def test_fields_reach_their_members_whatever_the_two_layouts(tune, save):
    given, _ = bodies(np.dtype(BODY[::-1]).newbyteorder(">"))
    _, want = bodies(np.dtype(BODY, align=True))
    save(given=given, want=want)
    words = ("-DREAL=float", "--arg", "in=given.npy", "--arg", "p={size,{0.5,1.5}}")
    run = tune(
        BODIES, *words, "--define", "PACKING=packed,aligned(64)", "--local", "8", "--expect", "out=want.npy"
    )
    assert [(case["size"], case["check"]) for case in run.cases] == [([16], "verified")] * 2

    want["big"][5] += np.uint64(1)
    save(want=want, p=np.array((16, (0.5, 1.5)), POINT))
    words = ("-DREAL=float", "-DPACKING=packed", "--arg", "in=given.npy", "--arg", "p=p.npy")
    run = tune(BODIES, *words, "--local", "8", "--expect", "out=want.npy", "--rtol", "0.01")
    assert "1 of 16 values are wrong. The first is at out[5].big" in run.cases[0]["reason"]


@pytest.mark.slow
def test_padding_is_not_compared_between_cases(tune):
    words = ("-DREAL=float", "--define", "PACKING=packed,aligned(64)", "--arg", "p=1", "--size", "16")
    assert [case["status"] for case in tune(BODIES, *words, "--local", "4,8").cases] == ["ok"] * 4


@pytest.mark.slow
def test_random_members_are_compared_by_their_own_type(tune):
    words = ("--size", "64", "--local", "8", "-DSHIFT=0", "--define", "SCALE=1,1.000001f,1.01f")
    assert [case["status"] for case in tune(PAIRS, *words).cases] == ["ok", "ok", "wrong"]


def test_fields_with_other_names_and_plain_rows_go_by_position(tune, save):
    save(named=np.array([(1.5, 7)] * 8, "f8,i8"), rows=np.array([(1.5, 7)] * 8))
    for name in ("named", "rows"):
        assert tune(PAIRS, *PLAIN, "--arg", f"in={name}.npy", "--expect", "out={1.5,7}").statuses() == {"ok"}


def test_a_write_past_the_end_counts_structs(tune):
    run = tune(PAIRS, "--size", "8", "--local", "8", "-DSHIFT=1", "-DSCALE=1")
    assert "out[8], past the end" in run.cases[0]["reason"]


@pytest.mark.parametrize(
    ("dtype", "named"),
    [
        ([("x", "f4")], "has no field n"),
        ([("n", "i4"), ("y", "f4")], "the field y, which is no member"),
        ([("x", "f4", 2), ("n", "i4")], "2 values in the field x"),
        ([("x", "f4"), ("n", "f4")], "holds 1.5 in the field n at index 0"),
        ([("x", "f4"), ("n", "U3")], "the field n of the type '<U3'"),
    ],
)
def test_a_field_that_does_not_fit_is_named(tune, save, dtype, named):
    save(given=np.full(8, 1.5).astype(dtype))
    run = tune(PAIRS, *PLAIN, "--arg", "in=given.npy")
    assert run.status == 2 and named in run.stderr


def test_a_struct_with_a_union_is_refused(tune):
    source = (
        "struct s { union { int i; float f; } u; }; kernel void k(global struct s* out) { out->u.i = 1; }"
    )
    run = tune(source, "--size", "8", "--local", "8")
    assert run.status == 2 and "it has a union, u" in run.stderr
