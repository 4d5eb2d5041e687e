"""Images and samplers as arguments."""

import numpy as np
import pytest

SHAPE = ("--size", "16x8", "--local", "4x4")
SHIFT = """kernel void k(read_only image2d_t in, write_only image2d_t out, sampler_t s) {
  int2 at = (int2)(get_global_id(0), get_global_id(1));
  if (at.y >= FIRST) write_imagef(out, at, read_imagef(in, s, (float2)(at.x + 1.5f, at.y + 0.5f)));
}"""
TWO_KINDS = """#define picture read_only image2d_t
uint4 fetch(picture from, int2 at) { return read_imageui(from, at); }
kernel void other(read_only image2d_t in, global float4* out) { *out = read_imagef(in, (int2)(0)); }
kernel void k(picture in, global uint4* out) {
  out[get_global_id(1) * 16 + get_global_id(0)] = fetch(in, (int2)(get_global_id(0), get_global_id(1)));
}"""
PIXELS = np.random.default_rng(3).integers(0, 256, (8, 16, 4), dtype=np.uint8)


def test_bytes_are_normalized_for_read_imagef_and_the_sampler_decides_the_edge(tune, save):
    shifted = np.concatenate([PIXELS[:, 1:], PIXELS[:, -1:]], axis=1)
    save(pixels=PIXELS, floats=shifted / 255, shifted=shifted)
    words = (*SHAPE, "-DFIRST=0", "--arg", "in=pixels.npy")
    assert tune(SHIFT, *words, "--expect", "out=floats.npy").cases[0]["check"] == "verified"
    assert tune(SHIFT, *words, "--expect", "out=shifted.npy").cases[0]["check"] == "verified"
    run = tune(
        SHIFT, *words, "--expect", "out=floats.npy", "--arg", "s=CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST"
    )
    assert "The first is at index 60 of out: got 0," in run.cases[0]["reason"]


def test_a_written_image_is_restored_between_cases(tune):
    run = tune(SHIFT, *SHAPE, "--define", "FIRST=0,1", "--arg", "in=1,2,3,4", "--expect", "out=1,2,3,4")
    assert [case["status"] for case in run.cases] == ["ok", "wrong"]


def test_the_kind_of_an_image_is_traced_through_the_chosen_kernel(tune, save):
    save(pixels=PIXELS, floats=PIXELS / 255)
    words = (*SHAPE, "--kernel", "k", "--expect", "out=pixels.npy")
    assert tune(TWO_KINDS, *words, "--arg", "in=pixels.npy").statuses() == {"ok"}
    run = tune(TWO_KINDS, *words, "--arg", "in=floats.npy")
    assert run.status == 2 and "reads in with read_imageui" in run.stderr


def test_volumes(tune, save):
    source = """#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable
    kernel void k(read_only image3d_t in, write_only image3d_t out) {
      int4 at = (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0);
      write_imagei(out, at, read_imagei(in, at) + at.z);
    }"""
    volume = np.arange(-100, 156).reshape(2, 4, 8, 4)
    save(volume=volume, want=volume + np.arange(2).reshape(2, 1, 1, 1))
    words = ("--size", "8x4x2", "--local", "2x2x2")
    assert tune(source, *words, "--arg", "in=volume.npy", "--expect", "out=want.npy").statuses() == {"ok"}
    (case,) = tune(source, *words, "--length", "in=1Mx2x2,signed_int8").cases
    assert case["status"] == "skipped" and "does not fit in the device's limit" in case["reason"]


def test_an_image_under_a_typedef_is_refused_since_pocl_would_read_garbage(tune):
    source = "typedef image2d_t picture; kernel void k(picture in, global int* out) { *out = 200; }"
    run = tune(source, *SHAPE)
    assert run.status == 2 and "written as image2d_t" in run.stderr


@pytest.mark.parametrize(
    ("words", "named"),
    [
        (("--length", "in=unsigned_int8"), "reads in with read_imagef"),
        (("--length", "in=128"), "an image takes its shape"),
        (("--arg", "in=rgb.npy"), "with 1, 2 or 4 channels"),
        (("--arg", "in=pixels.npy", "--length", "in=8x16"), "but the image in is 8x16"),
        (("--arg", "s=repeat"), "add the word normalized"),
        (("--arg", "s=linear,nearest"), "not both"),
    ],
)
def test_a_mismatch_is_refused(tune, save, words, named):
    save(pixels=PIXELS, rgb=PIXELS[..., :3])
    run = tune(SHIFT, *SHAPE, "-DFIRST=0", *words)
    assert run.status == 2 and named in run.stderr
