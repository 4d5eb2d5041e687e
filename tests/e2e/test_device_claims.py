"""A device is sized, judged or skipped by what its driver declares."""

import re

import pytest
from device_claims import DENORM, INF_NAN, TO_NEAREST, TO_ZERO, claims
from harness import BASIC, ROOT, TWO_DEVICES, fault, select

MIB = 2**20
AS_GPU = fault("discrete_gpu")
ARRAYS = {"multiply": 3, "triad": 3, "add": 3, "copy": 2, "scale": 2, "dot": 2}
ARRAYS |= dict.fromkeys(["read", "fill", "index", "group_index"], 1)


def working_sets(clsweep, *options, **answers):
    """The largest working set that each workload is planned to have in a type of 4 bytes."""
    faults = [AS_GPU, *claims(**{"memory": 8192 * MIB, "max_alloc": 2048 * MIB, "cache": MIB, **answers})]
    names = clsweep("run", "--devices", "gpu", *options, "--benchmark_list_tests", faults=faults).stdout
    largest = {}
    for workload, width, height in re.findall(r"^(\w+)/[if]32/.*/size:(\d+)(?:x(\d+))?", names, re.MULTILINE):
        if workload in ARRAYS:
            size = int(width) * int(height or 1) * 4 * ARRAYS[workload]
            largest[workload] = max(largest.get(workload, 0), size)
    assert largest
    return largest


@pytest.mark.parametrize("plan", [[], ["--quick"], ["--workloads", "all"]], ids=["default", "quick", "all"])
def test_a_small_gpu_is_planned_past_its_cache(clsweep, plan):
    for answers in (
        {"compute_units": 1},
        {"compute_units": 30},
        {"compute_units": 18, "cache": 192 * MIB},
        {"compute_units": 8, "memory": 1024 * MIB, "max_alloc": 1024 * MIB},
    ):
        sizes = working_sets(clsweep, *plan, **answers)
        assert min(sizes.values()) >= 4 * answers.get("cache", 128 * MIB), (answers, sizes)


def test_a_large_gpu_keeps_its_sizes_and_a_tiny_one_stays_within_its_memory(clsweep):
    large = working_sets(clsweep, compute_units=132, memory=2**37, max_alloc=2**35)
    assert large == {workload: 1024 * MIB * ARRAYS[workload] for workload in large}
    assert max(working_sets(clsweep, compute_units=2, memory=512 * MIB).values()) <= 512 * MIB / 3


def test_a_small_gpu_without_a_bend_gets_a_memory_figure(clsweep):
    faults = [AS_GPU, *claims(compute_units=8, cache=MIB), fault("error", kernel="probe_read", value=-5)]
    options = [*select("fill", devices="gpu", sizes=None, local="256"), "--repetitions", "1"]
    run = clsweep.run(*options, faults=faults)
    assert run.result["devices"][0]["cache_source"] == "assumed"
    assert [case["regime"] for case in run.where(status="ok")] == ["memory"]


# In place of the cache probe: slow beyond 128 MiB, and slowest just beyond, where noise must make no bend.
CACHE_OF_128_MIB = """
kernel void probe_spin(global uint* out, uint steps) { out[0] = steps; }
kernel void probe_read(global const uint4* data, global uint* out, uint mask) {
  if (get_global_id(0) > 0 || mask < 1 << 23) return;
  uint x = mask;
  for (uint step = 0; step < (mask < 1 << 24 ? 1 << 26 : 1 << 25); ++step) x += x * x + step;
  out[0] = x;
}"""


@pytest.mark.parametrize(("max_alloc", "source"), [(1024 * MIB, "measured"), (512 * MIB, "assumed")])
def test_a_cache_of_128_mib_is_found_and_stays_within_the_plans_reach(clsweep, max_alloc, source):
    probe = fault("replace", at="source", kernel="probe_read", text=CACHE_OF_128_MIB)
    run = clsweep.run(
        *select(devices="gpu"),
        faults=[AS_GPU, *claims(compute_units=8, cache=MIB, max_alloc=max_alloc), probe],
    )
    (device,) = run.result["devices"]
    assert (device["cache_source"], device["cache_bytes"]) == (source, 128 * MIB)


# Sets the CPU's rounding mode whenever a work-item asks where it is, which is before it loads anything.
ROUNDS_TOWARD_ZERO = fault(
    "prepend",
    at="source",
    text="""
size_t truncating(size_t id) {
#ifdef __aarch64__
  __asm__ volatile("msr fpcr, %1" : "+r"(id) : "r"((size_t)3 << 22));
#else
  __builtin_ia32_ldmxcsr(0x7F80);  // Inline assembly aborts PoCL 6's compiler.
#endif
  return id;
}
#define get_global_id(d) truncating(get_global_id(d))
#define get_group_id(d) truncating(get_group_id(d))""",
)
DECLARES_TOWARD_ZERO = claims(profile="EMBEDDED_PROFILE", extensions="cles_khr_int64", single_config=TO_ZERO)
ROUNDED = select("multiply,sum,fma,mandelbrot", "f32", sizes="16K")


def test_rounding_toward_zero_is_right_only_where_it_is_declared(clsweep):
    declared = clsweep.run(*ROUNDED, faults=[ROUNDS_TOWARD_ZERO, *DECLARES_TOWARD_ZERO])
    assert declared.statuses() == {"ok"}, declared
    # Offering it beside rounding to nearest does not make it the default.
    offered = claims(single_config=TO_ZERO | TO_NEAREST | INF_NAN, double_config=TO_ZERO)
    undeclared = clsweep.run(*ROUNDED, faults=[ROUNDS_TOWARD_ZERO, *offered])
    assert {case["workload"] for case in undeclared.where(status="wrong")} >= {"multiply", "sum", "fma"}


def test_declaring_it_excuses_rounding_to_nearest_but_no_flipped_bit(clsweep):
    assert clsweep.run(*select(types="f32"), faults=DECLARES_TOWARD_ZERO).statuses() == {"ok"}
    for element in range(4):
        faults = [ROUNDS_TOWARD_ZERO, *DECLARES_TOWARD_ZERO, fault("flip_bit", value=32 * element)]
        assert clsweep.run(*select(types="f32"), faults=faults).statuses() == {"wrong"}


def half_chains(least):
    """The f16 chains for a PoCL without half: in float, rounded toward zero, and zero below `least`."""
    text = f"""
float as_half_would(float x) {{
  ushort bits;
  vstore_half_rtz(fabs(x) < {least} ? 0 : x, 0, (private half*)&bits);
  return vload_half(0, (private half*)&bits);
}}
kernel void multiply_add(global const half* in, global half* out, uint steps, ulong n) {{
  const size_t i = get_global_id(0);
  if (i >= n) return;
  const float c = 1229.0f / 4096;
  float x = vload_half(i, in), y = x;
  for (uint step = 0; step < steps; step += 2) y = as_half_would(y - c * x), x = as_half_would(x + c * y);
  vstore_half(x, i, out);
}}"""
    return fault("replace", at="source", kernel="multiply_add", text=text)


def half_case(clsweep, least, config):
    faults = [half_chains(least), *claims(half_config=config)]
    return clsweep.run(*select("fma", "f16", sizes="128"), faults=faults).cases[0]


def test_half_that_rounds_toward_zero_is_right_only_where_it_is_declared(clsweep):
    assert half_case(clsweep, "0", TO_ZERO | DENORM)["status"] == "ok"
    assert half_case(clsweep, "0", TO_NEAREST | INF_NAN)["status"] == "wrong"


def test_half_that_flushes_is_right_only_where_it_is_declared(clsweep):
    assert half_case(clsweep, "0x1p-14f", TO_ZERO)["status"] == "ok"
    # A busy machine gets shorter chains, which may meet no subnormal.
    undeclared = half_case(clsweep, "0x1p-14f", TO_ZERO | DENORM)
    assert undeclared["status"] == "wrong" or undeclared["metrics"]["steps"] < 4096


NO_INT64 = [
    *claims(profile="EMBEDDED_PROFILE", extensions="", double_config=0),
    fault("prepend", at="source", kernel="*", text="#define ulong missing\n#define long missing"),
]


def test_an_embedded_device_runs_without_64_bit_integers(clsweep):
    options = select("index,group_index,upload", None, sizes="1003")
    run = clsweep.run(*options, faults=NO_INT64)
    assert run.statuses() == {"ok"}, run


def test_a_device_with_small_buffers_is_asked_for_no_larger(clsweep):
    faults = [AS_GPU, *claims(max_alloc=2 * MIB), fault("refuse_buffers_above", at="allocate", value=2 * MIB)]
    run = clsweep.run(*select("multiply,upload", None, devices="gpu", sizes="64K"), faults=faults)
    assert run.statuses() == {"ok"}, run


def test_memory_beyond_32_bit_addresses_is_not_used(clsweep):
    faults = claims(address_bits=32, memory=2**35, max_alloc=2**34)
    (case,) = clsweep.run(*select("fill", sizes="1200M"), faults=faults).cases
    assert case["status"] == "skipped" and "4 GiB" in case["reason"]


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        ({"available": 0}, "not available"),
        ({"compiler": 0}, "no compiler"),
        ({"little_endian": 0}, "byte order"),
        ({"type": 16}, "custom device"),
    ],
    ids=["unavailable", "no-compiler", "big-endian", "custom"],
)
def test_an_unusable_device_is_skipped_with_the_reason(clsweep, answer, words):
    faults = [*claims(BASIC, **answer), fault("error", at="context", device=BASIC, value=-2)]
    run = clsweep.run(*select(devices="cl0.0,cl0.1"), env=TWO_DEVICES, faults=faults)
    (case,) = run.where(device="cl0.0", status="skipped")
    assert words in case["reason"] and run.statuses(device="cl0.1") == {"ok"} and run.status == 0
    assert clsweep("show", "index", "--size", "2", env=TWO_DEVICES, faults=faults).stdout.split() == [
        "0",
        "1",
    ]


def test_tune_skips_an_unusable_device(clsweep):
    faults = [*claims(BASIC, compiler=0), fault("error", at="build", kernel="*", device=BASIC, value=-3)]
    options = ["--size", "1K", "--local", "64", "--repetitions", "2", "--out", "tuned.json"]
    options += ["--arg", "a=2", "--arg", "n=size"]
    run = clsweep("tune", ROOT / "examples/saxpy.cl", *options, env=TWO_DEVICES, faults=faults)
    assert (run.statuses(device="cl0.0"), run.statuses(device="cl0.1")) == ({"skipped"}, {"ok"}), run


def failing_build(source):
    return fault("fail_build", at="build", kernel=source, text="out of registers")


HALF_COMPILES = fault(
    "replace", at="source", kernel="probe_arithmetic", text="kernel void probe_arithmetic() {}"
)


@pytest.mark.parametrize(
    ("type_", "faults"),
    [
        ("f16", [failing_build("multiply_add"), HALF_COMPILES]),
        ("f16", [failing_build("*")]),
        ("f64", [failing_build("multiply_add"), *claims(extensions="")]),
    ],
    ids=["half-compiles", "nothing-compiles", "double-compiles"],
)
def test_a_failed_build_is_not_blamed_on_its_type(clsweep, type_, faults):
    (case,) = clsweep.run(*select("fma", type_), faults=faults).cases
    assert case["status"] == "error" and "out of registers" in case["reason"], case["reason"]


def test_double_that_is_declared_but_not_listed_runs_if_it_compiles(clsweep):
    options, unlisted = select(types="f64"), claims(extensions="")
    assert clsweep.run(*options, faults=unlisted).statuses() == {"ok"}
    (case,) = clsweep.run(*options, faults=[*unlisted, failing_build("cl_khr_fp64")]).cases
    assert case["status"] == "skipped" and "double does not compile" in case["reason"]
