"""Narrow and wide integers, packed dot products, images, and copies both ways at once."""

import struct

import pytest
from device_claims import claims
from harness import fault, select

IMAGE_SUPPORT, IMAGE_WIDTH, IMAGE_HEIGHT = 0x1016, 0x1011, 0x1012
CAPABILITY_MAJOR, CAPABILITY_MINOR = 0x4000, 0x4001
AS_GPU = fault("discrete_gpu")


def answer(query, number, layout="I"):
    return fault("answer", value=query, text=struct.pack(layout, number))


def test_integer_chains_are_right_on_every_executor(clsweep):
    """Oclgrind runs the kernels' other tuned forms, which PoCL takes long to compile."""
    options = select("fma,dot4", "i8,i16,i64", "plain,tuned", "cpu,openmp,serial", "1003", None)
    run = clsweep.run(*options, "--benchmark_filter=-^fma/.*/tuned/cl")
    assert run.statuses() == {"ok"} and len(run.cases) == 21, run
    for case in run.cases:
        ops, element_bytes = (8, 4) if case["workload"] == "dot4" else (2, int(case["type"][1:]) // 8)
        assert case["ops"] == 1003 * ops * case["metrics"]["steps"], case["name"]
        assert case["bytes"] == 1003 * 2 * element_bytes, case["name"]


def test_only_a_run_that_names_fma_has_its_other_integers(clsweep):
    def types(*options):
        names = clsweep("run", "--devices", "serial", "--benchmark_list_tests", *options).stdout.split()
        return {name.split("/")[1] for name in names if name.startswith("fma/")}

    assert types() == {"f32", "f64", "i32"}
    assert types("--workloads", "fma") == {"f32", "f64", "i32", "i8", "i16", "i64"}


def test_a_device_without_64_bit_integers_skips_only_those(clsweep):
    faults = claims(profile="EMBEDDED_PROFILE", extensions="", double_config=0)
    run = clsweep.run(*select("fma", "i8,i64", sizes="64"), faults=faults)
    assert run.statuses(type="i8") == {"ok"} and run.statuses(type="i64") == {"skipped"}
    assert "lacks 64-bit integers" in run.where(type="i64")[0]["reason"]


def tuned_dot4(clsweep, source, *faults):
    """PoCL compiles `source` before each form."""
    faults = [*faults, fault("prepend", at="source", text=source)]
    (case,) = clsweep.run(*select("dot4", "i8", "tuned", "cl0.0", "64", None), faults=faults).cases
    return case


def test_dot4_uses_the_drivers_function_where_it_is_listed(clsweep):
    source = """
#ifndef BUILT_IN
#error
#endif
uint dot_4x8packed_uu_uint(uint a, uint b) {
  const uint4 products = convert_uint4(as_uchar4(a)) * convert_uint4(as_uchar4(b));
  return products.x + products.y + products.z + products.w;
}
"""
    case = tuned_dot4(clsweep, source, *claims(extensions="cl_khr_integer_dot_product"))
    assert case["status"] == "ok" and case["form"]["name"].startswith("dot_4x8packed"), case


@pytest.mark.parametrize(("minor", "tried"), [(0, False), (1, True)])
def test_dp4a_is_tried_from_its_first_generation_on(clsweep, minor, tried):
    """PoCL cannot run it, so the forms that are tried show by the log of their build."""
    nvidia = claims(extensions="cl_nv_device_attribute_query")
    generation = [answer(CAPABILITY_MAJOR, 6), answer(CAPABILITY_MINOR, minor)]
    source = "#ifdef DP4A\n#error with dp4a\n#else\n#error without\n#endif\n"
    case = tuned_dot4(clsweep, source, *nvidia, *generation)
    assert case["status"] == "error" and ("with dp4a" in case["reason"]) == tried, case


def test_an_image_of_any_shape_is_read_or_skipped_with_the_limit(clsweep):
    limits = [answer(IMAGE_WIDTH, 300, "N"), answer(IMAGE_HEIGHT, 70, "N")]
    sizes = "1,59x17,300x70,301x1,1x71"
    run = clsweep.run(*select("image", "f32", "plain,tuned", sizes=sizes, local=None), faults=limits)
    assert len(run.cases) == 10
    for case in run.cases:
        width, height = case["size"]
        if width > 300 or height > 70:
            assert case["status"] == "skipped" and "limit of 300x70" in case["reason"], run
        else:
            assert case["status"] == "ok" and case["bytes"] == 16 * width * height, run


def test_an_images_own_size_keeps_within_the_devices_limit(clsweep):
    limits = [answer(IMAGE_WIDTH, 600, "N"), answer(IMAGE_HEIGHT, 300, "N")]
    (case,) = clsweep.run(
        "--workloads", "image", "--devices", "cpu", faults=[*limits, *claims(cache=2**26)]
    ).cases
    assert case["status"] == "ok" and case["regime"] != "memory", case


def test_an_image_is_filled_in_several_pieces(clsweep):
    run = clsweep.run(*select("image", "f32", sizes="301x333"), faults=claims(max_alloc=2**21 - 1))
    assert run.statuses() == {"ok"}, run


def test_a_device_without_images_skips_them(clsweep):
    (case,) = clsweep.run("--workloads", "image", "--devices", "cpu", faults=[answer(IMAGE_SUPPORT, 0)]).cases
    assert (case["status"], case["reason"]) == ("skipped", "The device has no images.")


def test_every_channel_of_an_image_is_checked(clsweep):
    source = """
float4 lossy(read_only image2d_t from, sampler_t how, int2 at) {
  const int4 lost = (at.x == (int4)(55, 56, 57, 58)) & (at.y == (int4)(15));
  return select(read_imagef(from, how, at), (float4)(0), lost);
}
#undef read_imagef
#define read_imagef lossy
"""
    faults = [fault("prepend", at="source", text=source)]
    (case,) = clsweep.run(*select("image", "f32", sizes="59x17"), faults=faults).cases
    assert case["status"] == "wrong" and case["reason"].startswith("4 of"), case["reason"]


def test_duplex_counts_both_directions(clsweep):
    run = clsweep.run(*select("duplex", "f32", devices="gpu", sizes="1,1003"), faults=[AS_GPU])
    assert [(case["status"], case["bytes"], case["timer"]) for case in run.cases] == [
        ("ok", 8, "wall"),
        ("ok", 8024, "wall"),
    ]


@pytest.mark.parametrize(("call", "array"), [("write", "up"), ("read", "down")])
def test_duplex_checks_both_destinations(clsweep, call, array):
    faults = [fault("flip_bit", at=call, value=800)]
    (case,) = clsweep.run(*select("duplex", "f32", sizes="1003"), faults=faults).cases
    assert case["status"] == "wrong" and f"index 25 of {array}" in case["reason"], case["reason"]
