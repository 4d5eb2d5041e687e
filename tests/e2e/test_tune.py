"""Users' own kernels: the four examples, and the mistakes that people make."""

import numpy as np
import pytest
from harness import OUT, ROOT, TWO_DEVICES, strict_json

EXAMPLES = ROOT / "examples"
SAXPY = ("--arg", "a=2.0", "--arg", "n=size")
RANDOM = np.random.default_rng(1)


def by_local(run):
    return {case["local"][0]: case["status"] for case in run.cases}


def test_saxpy_is_verified_in_place_and_feeds_the_tables_and_the_advice(tune, save, clsweep, tmp_path):
    x, y = RANDOM.random((2, 1000), dtype=np.float32)
    save(x=x, y=y, want=2 * x + y)
    files = ("--arg", f"x={tmp_path}/x.npy", "--arg", "y=y.npy", "--expect", "y=want.npy")
    run = tune(EXAMPLES / "saxpy.cl", *SAXPY, *files, "--local", "8,64", "--bytes", "12", "--ops", "2")
    assert run.status == 0 and by_local(run) == {8: "ok", 64: "skipped"}
    case = run.cases[0]
    assert (case["check"], case["bytes"], case["ops"]) == ("verified", 12000, 2000)
    assert "--pad" in run.cases[1]["reason"] and str(tmp_path) not in (tmp_path / OUT).read_text()

    assert by_local(tune(EXAMPLES / "saxpy.cl", *SAXPY, *files, "--local", "8,64", "--pad"))[64] == "ok"
    assert "saxpy" in clsweep("table", OUT, "--view", "local").stdout
    assert strict_json(clsweep("advise", OUT, "--json").stdout)["local_sizes"][0]["best"] in ([8], [64])


def test_the_tolerance_is_stated_and_settable(tune, save):
    x = RANDOM.random(64, dtype=np.float32)
    save(x=x, want=3.003 * x)
    words = (*SAXPY, "--arg", "x=x.npy", "--arg", "y=x.npy", "--expect", "y=want.npy", "--local", "8")
    run = tune(EXAMPLES / "saxpy.cl", *words)
    assert (
        run.status == 1
        and "index 0 of y" in run.cases[0]["reason"]
        and "rtol 0.0001" in run.cases[0]["reason"]
    )
    assert tune(EXAMPLES / "saxpy.cl", *words, "--rtol", "0.002").statuses() == {"ok"}


def test_stencil_reads_arrays_of_either_byte_order_and_memory_order(tune, save):
    image = RANDOM.random((24, 40))
    edged = np.pad(image, 1, mode="edge")
    mean = (image + edged[:-2, 1:-1] + edged[2:, 1:-1] + edged[1:-1, :-2] + edged[1:-1, 2:]) / 5
    save(image=np.asfortranarray(image.astype(">f4")), want=mean)
    words = (
        "--arg",
        "in=image.npy",
        "--expect",
        "out=want.npy",
        "--arg",
        "width=size_x",
        "--arg",
        "height=size_y",
    )
    run = tune(EXAMPLES / "stencil.cl", *words, "--size", "40x24", "--local", "16x4,4x16", "--pad")
    assert [(case["size"], case["check"]) for case in run.cases] == [([40, 24], "verified")] * 2


def test_matmul_sweeps_its_tile_and_takes_the_required_local_size(tune, save):
    a, b = RANDOM.random((2, 32, 32), dtype=np.float32)
    save(a=a, b=b, c=a @ b)
    words = ("--arg", "a=a.npy", "--arg", "b=b.npy", "--expect", "c=c.npy", "--arg", "n=size_x")
    run = tune(EXAMPLES / "matmul.cl", *words, "--size", "32x32", "--define", "TILE=4,8")
    assert [(case["params"], case["local"], case["check"]) for case in run.cases] == [
        ({"TILE": 4}, [4, 4], "verified"),
        ({"TILE": 8}, [8, 8], "verified"),
    ]
    assert "is fastest with" in run.stdout


def test_partial_sums_are_consistent_across_local_sizes_and_devices_only_as_a_sum(tune):
    words = (EXAMPLES / "reduce.cl", "--size", "4096", "--local", "16,64", "--length", "partial=groups")
    run = tune(*words, "--reduce", "partial=sum", env=TWO_DEVICES)
    assert [(case["check"], case["gb_per_s"]) for case in run.cases] == [("consistent", None)] * 4
    assert "verified" not in run.stdout
    assert "--reduce partial=sum" in tune(*words).where(status="wrong")[0]["reason"]


@pytest.mark.parametrize(("index", "words"), [("i + 1", "past the end"), ("i - 1", "before the start")])
def test_a_write_out_of_bounds_is_wrong(tune, index, words):
    source = f"kernel void k(global int* out) {{ int i = get_global_id(0); out[{index}] = i; }}"
    run = tune(source, "--size", "64", "--local", "8")
    assert run.status == 1 and words in run.where(status="wrong")[0]["reason"]


def test_a_kernel_that_is_right_at_one_local_size_only(tune, save):
    source = (
        "kernel void k(global int* out) { out[get_global_id(0)] = get_group_id(0) * 16 + get_local_id(0); }"
    )
    save(want=np.arange(64))
    run = tune(source, "--local", "8,16,32", "--expect", "out=want.npy")
    assert by_local(run) == {8: "wrong", 16: "ok", 32: "wrong"}
    assert tune(source, "--size", "64", "--local", "8,16,32").statuses() == {"wrong"}


@pytest.mark.parametrize(
    ("mistake", "status"), [("while (out[0] >= 0) {}", "timeout"), ("out[1L << 44] = 1;", "crashed")]
)
def test_a_kernel_that_never_ends_or_crashes_costs_one_case(tune, mistake, status):
    source = f"""kernel void k(global volatile int* out) {{
      if (get_local_size(0) == 16) {mistake}
      out[get_global_id(0)] = 200; }}"""
    run = tune(source, "--size", "64", "--local", "8,16,32", "--timeout", "4")
    assert run.status == 1 and by_local(run) == {8: "ok", 16: status, 32: "ok"}


def test_every_launch_finds_the_first_contents(tune, save):
    """Launched on its own output, this kernel would run off the end of out."""
    save(count=[0])
    source = "kernel void k(global int* out, global int* count) { out[atomic_inc(count)] = 700; }"
    assert tune(source, "--size", "4K", "--arg", "count=count.npy", "--local", "64,128").statuses() == {"ok"}


def test_buffers_without_an_expected_answer_are_still_compared(tune, save):
    save(ones=np.ones(64))
    source = (
        "kernel void k(global int* a, global int* b) { a[get_global_id(0)] = 1; b[0] = get_local_size(0); }"
    )
    run = tune(source, "--expect", "a=ones.npy", "--local", "8,16")
    assert run.where(status="wrong")[0]["reason"].startswith("b differs")


def test_a_macro_may_choose_the_type(tune):
    source = "kernel void k(global T* out) { out[get_global_id(0)] += 1; }"
    run = tune(source, "--size", "64", "--local", "8", "--define", "T=int,double")
    assert [(case["type"], case["status"]) for case in run.cases] == [("i32", "ok"), ("f64", "ok")]


def test_a_macro_value_that_crashes_leaves_the_others(tune):
    source = "kernel void k(global int* out) { out[get_global_id(0) + ((long)FAR << 44)] = 200; }"
    run = tune(source, "--size", "64", "--local", "4,8,16,32", "--define", "FAR=1,0")
    assert [case["status"] for case in run.cases] == ["crashed"] * 3 + ["skipped"] + ["ok"] * 4


@pytest.mark.parametrize("place", ["devices", "build"])
def test_a_driver_that_crashes_first_is_not_the_users_mistake(tune, place):
    run = tune(EXAMPLES / "saxpy.cl", *SAXPY, "--devices", "cpu", faults=[{"fault": "crash", "at": place}])
    assert run.status == 1 and run.cases == [] and "SIGSEGV" in run.result["run"]["problems"][0]


def test_the_results_never_replace_the_kernel(clsweep, tmp_path):
    (tmp_path / "k.cl").write_text((EXAMPLES / "saxpy.cl").read_text())
    assert clsweep("tune", "k.cl", *SAXPY, "--out=./k.cl").status == 2
    assert "saxpy" in (tmp_path / "k.cl").read_text()


def test_a_kernel_that_does_nothing_gets_no_time(tune):
    assert tune("kernel void k(global int* out) {}", "--size", "8", "--local", "8").statuses() == {"wrong"}


def test_vectors_typedefs_constants_includes_and_three_dimensions(tune, save, tmp_path):
    folder = tmp_path / "my kernels é"
    folder.mkdir()
    (folder / "types.h").write_text("typedef float4 quad;\ntypedef ushort small;\n")
    source = """#include "types.h"
    // größer
    kernel void k(global quad* out, constant small* table, float4 shift, local int* spare, small which) {
      out[(get_global_id(2) * 2 + get_global_id(1)) * 4 + get_global_id(0)] = shift + table[which] * SCALE;
    }"""
    (folder / "k.cl").write_bytes(source.replace("\n", "\r\n").encode("utf-8-sig"))
    save(table=[5, 40000], want=np.tile([80001, 80002, 80003, 80004.5], 16))
    run = tune(
        *(
            folder / "k.cl",
            "--size",
            "4x2x2",
            "--local",
            "2x2x1",
            "--build-options",
            "-DSCALE=2",
            "--rtol",
            "0",
        ),
        *(
            "--arg",
            "table=table.npy",
            "--arg",
            "shift=1,2,3,4.5",
            "--arg",
            "which=1",
            "--expect",
            "out=want.npy",
        ),
    )
    assert run.statuses() == {"ok"}


def test_a_compile_error_has_the_users_line_number(tune):
    run = tune("// one\n// two\nkernel void k(global int* out) { out[0] = nope; }\n")
    assert run.status == 2 and "mine.cl:3:" in run.stderr and run.result is None


@pytest.mark.parametrize(
    ("words", "named"),
    [
        (("--arg", "a=2"), "--arg n=VALUE. The arguments of saxpy are a (float), x (global const float*)"),
        ((*SAXPY, "--arg", "b=1"), "--arg b: saxpy has no such"),
        (("--arg", "a=2", "--arg", "n=-1"), "uint cannot hold -1"),
        (("--arg", "a=2,5", "--arg", "n=1"), "point for decimals"),
        ((*SAXPY, "--arg", "x=absent.npy"), "absent.npy"),
        ((*SAXPY, "--size", "1G"), "at most 2 GiB"),
        ((*SAXPY, "--kernel", "other"), "choose with --kernel from saxpy"),
        ((*SAXPY, "--devices", "serial"), "needs an OpenCL device"),
    ],
)
def test_options_that_do_not_fit_are_refused_before_measuring(tune, words, named):
    run = tune(EXAMPLES / "saxpy.cl", *words)
    assert run.status == 2 and named in run.stderr and run.result is None
