"""The search over a user's macros: its space, its trials, its vote and its audit."""

import json
import re
import shlex
import shutil
import signal

import numpy as np
import pytest
from harness import OUT, ROOT, fault, wait_until
from system_tools import need

# WORK sets the time, and with CHEAT the kernel skips it and gets another answer.
SLOW = """kernel void k(global uint* out) {
#if BROKEN
  this does not compile;
#endif
  uint x = get_global_id(0), spin = x;
  for (int step = 0; step < (CHEAT ? 0 : 200 * WORK); ++step) spin = spin * spin + 1;
  out[x] = (spin == 0xDEADBEEF ? 0 : 1000 + x) + CHEAT;
}"""
FAIR = ("-DBROKEN=0", "-DCHEAT=0")
SMALL = ("--size", "1024", "--local", "64")
TILED = """kernel void k(global int* out) {
  for (int t = 0; t < TILE; ++t) out[get_global_id(0) * TILE + t] = 1000 + get_global_id(0) * TILE + t;
}"""


@pytest.fixture
def search(clsweep, tmp_path):
    """As `tune`, without --repetitions, which would give every case of a sweep its samples."""

    def run(source, *words, start=False, **keywords):
        (tmp_path / "mine.cl").write_text(source)
        return (clsweep.start if start else clsweep)("tune", "mine.cl", *words, "--out", OUT, **keywords)

    return run


def fastest(run):
    (entry,) = run.result["advice"]["fastest"]
    return entry


def test_range_and_local_size_follow_from_the_macros_and_rates_from_the_size(search, save):
    save(want=1000 + np.arange(256))
    run = search(
        TILED,
        *("--size", "256", "--global", "size/TILE", "--local", "max(32/TILE,8)", "--define", "TILE=1..16"),
        *("--where", "TILE != 2 and local <= max_local", "--where", "TILE < 16", "--bytes", "4"),
        *("--expect", "out=want.npy"),
    )
    assert [(c["params"]["TILE"], c["global"], c["local"], c["bytes"], c["check"]) for c in run.cases] == [
        (1, [256], [32], 1024, "verified"),
        (4, [64], [8], 1024, "verified"),
        (8, [32], [8], 1024, "verified"),
    ]
    need("oclgrind", "oclgrind")
    assert fastest(run)["audit"] == "clean"


def test_a_dry_run_counts_ten_million_combinations(search):
    digits = [f"-D{name}=0,1,2,3,4,5,6,7,8,9" for name in "ABCDEFG"]
    run = search(TILED, *SMALL, "-DTILE=1", *digits, "--where", "A < B && C + D == E + F + G", "--dry-run")
    sums = np.convolve(np.ones(10, int), np.ones(10, int))
    valid = 45 * int(sums @ np.convolve(sums, np.ones(10, int))[: len(sums)])
    assert re.findall(r"\d+", run.stdout)[1:] == ["10000000", str(valid), "200"] and run.result is None


@pytest.mark.parametrize(
    ("words", "named"),
    [
        ([f"-D{name}=1..512" for name in "ABCDEFGHI"], "the limit is 100 million"),
        (("--where", "TILE > 9"), "none of the 1 combinations"),
        (("--where", "TILES > 1"), "--where: the expression 'TILES > 1' has an unknown 'TILES'"),
        (("--where", "TILE = 1"), "unexpected '='"),
        (("--global", "size/TLE"), "--global: the expression 'size/TLE'"),
        (("--global", "size,TILE"), "--global '[EXPR,EXPR]'"),
        (("--global", "[size,2]", "--local", "8x1"), "2 times over; change --global"),
        (("--local", "[TILE,TILE]"), "--local has 2 sides and --size has 1"),
        (("-DA=0..8",), "write it like 1..64"),
        (("--trials", "1", "--cold"), "shared by 2 searches"),
        (("--trials", "0"), "--trials takes"),
        (("--search", "best"), "choose from model, random, all"),
        (("--t4", OUT), "two outputs"),
    ],
)
def test_a_space_that_makes_no_sense_is_refused(search, words, named):
    run = search(TILED, "--size", "64", "-DTILE=1", *words)
    assert run.status == 2 and named in run.stderr and run.result is None


def test_losers_are_dropped_and_the_best_are_raced(search):
    run = search(SLOW, *SMALL, *FAIR, "-DWORK=1,64,256,1024", "-DTWIN=1,2,3")
    assert run.status == 0 and len(run.where(status="ok")) == 12 and run.result["run"]["complete"]
    assert sorted(case["trial"]["number"] for case in run.cases) == list(range(1, 13))
    raced = [case for case in run.cases if case["trial"]["raced"]]
    assert {case["params"]["WORK"] for case in raced} == {1} == {fastest(run)["params"]["WORK"]}
    assert all(case["blocks"]["rounds"][0] > 0 for case in raced)
    first_fast = min(case["trial"]["number"] for case in run.cases if case["params"]["WORK"] == 1)
    late = [
        case for case in run.cases if case["params"]["WORK"] == 1024 and case["trial"]["number"] > first_fast
    ]
    assert {len(case["seconds"]["samples"]) for case in late} == {1}


@pytest.mark.slow
def test_a_combination_that_does_not_build_costs_a_trial(search):
    words = (*SMALL, "-DBROKEN=0,1", "-DCHEAT=0", "-DWORK=1", "-DTWIN=1..32", "--no-audit")
    run = search(SLOW, *words, "--trials", "8")
    assert run.status == 0 and len(run.cases) == 8
    for case in run.where(status="skipped"):
        assert (case["params"]["BROKEN"], case["reason_code"]) == (1, "not_built")
        assert "mine.cl:3:" in case["reason"]
    assert "--no-audit" in fastest(run)["audit"]
    assert "has 8 already" in search(SLOW, *words, "--trials", "7", "--resume").stderr
    swept = search(SLOW, *words, "--trials", "12", "--resume")
    assert swept.status == 1 and len(swept.where(status="error")) == 6
    none = search(SLOW, *SMALL, "-DBROKEN=1", "-DA=1..32", "--trials", "5")
    assert none.status == 2 and "mine.cl:3:" in none.stderr


def test_the_fastest_combination_is_wrong_and_does_not_win(search):
    cheats = ("--where", "!CHEAT || TWIN <= 2")
    run = search(
        SLOW, *SMALL, "-DBROKEN=0", "-DCHEAT=0,1", "-DWORK=8", "-DTWIN=1..4096", *cheats, "--trials", "14"
    )
    assert run.status == 1 and fastest(run)["params"]["CHEAT"] == 0
    for case in run.cases:
        assert case["status"] == ("wrong" if case["params"]["CHEAT"] else "ok")
    assert all(case["seconds"] is case["trial"]["seconds"] is None for case in run.where(status="wrong"))


@pytest.mark.parametrize(
    ("stray", "words"),
    [
        ("in[i + 1]", "a read out of bounds in global memory at line 6 of mine.cl"),
        ("tile[get_local_id(0) + 1]", "a read out of bounds in local memory at line 6 of mine.cl"),
        ("(tile[get_local_id(0) + 64] = 1)", "a write out of bounds in local memory at line 6 of mine.cl"),
    ],
)
@pytest.mark.usefixtures("audits")
def test_an_access_out_of_bounds_that_leaves_the_answer_right_does_not_win(search, stray, words):
    source = f"""kernel void k(global volatile const uint* in, global uint* out) {{
      volatile local uint tile[64];
      uint i = get_global_id(0), spin = tile[get_local_id(0)] = i;
      barrier(CLK_LOCAL_MEM_FENCE);
      for (int step = 0; step < (STRAY ? 0 : 2000); ++step) spin = spin * spin + 1;
      if (STRAY) {stray};
      out[i] = spin == 0xDEADBEEF ? 0 : 1000 + in[i];
    }}"""
    run = search(source, *SMALL, "-DSTRAY=1,0")
    (wrong,) = run.where(status="wrong", reason_code="out_of_bounds")
    assert words in wrong["reason"] and stray in wrong["reason"]
    assert (run.status, fastest(run)["params"], fastest(run)["audit"]) == (1, {"STRAY": 0}, "clean")


@pytest.mark.slow
@pytest.mark.usefixtures("audits")
def test_where_the_audit_faults_every_finalist_the_rest_race(search):
    source = SLOW.replace("  out[x] =", "  if (WORK == 1) ((global volatile uint*)out)[x + 1];\n  out[x] =")
    run = search(source, *SMALL, *FAIR, "-DWORK=1,16", "-DTWIN=1..512", "--where", "WORK > 1 or TWIN < 4")
    assert len(run.where(reason_code="out_of_bounds")) == 2 and fastest(run)["audit"] == "clean"
    (winner,) = run.where(name=fastest(run)["case"])
    assert winner["trial"]["raced"] and winner["params"]["WORK"] == 16


@pytest.mark.usefixtures("audits")
def test_a_race_is_a_warning(search):
    source = """kernel void k(global int* out) {
      volatile local int last;
      last = get_local_id(0);
      out[get_global_id(0)] = 1000; }"""
    run = search(source, *SMALL)
    assert run.status == 0 and "race in local memory at line 3 of mine.cl" in fastest(run)["audit"]
    assert "race in local memory" in run.stdout


@pytest.mark.usefixtures("audits")
def test_the_answer_says_why_oclgrind_did_not_look(search, tmp_path):
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/ld").symlink_to(shutil.which("ld"))
    run = search(TILED, *SMALL, "-DTILE=1", env={"PATH": str(tmp_path / "bin")})
    assert run.status == 0 and "not installed" in fastest(run)["audit"]
    run = search(
        SLOW, *FAIR, "-DWORK=2000", "--size", "64", "--local", "64", "--timeout", "3", "--repetitions", "1"
    )
    assert run.status == 0 and "had not finished after 3 s" in fastest(run)["audit"]


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGINT], ids=lambda number: number.name)
def test_a_stopped_search_resumes_without_repeating_a_trial(search, tmp_path, number):
    words = (SLOW, *SMALL, *FAIR, "-DWORK=1..8", "-DTWIN=1..64", "--trials", "12", "--no-audit")
    journal = tmp_path / f"{OUT}.journal"

    def journalled():
        lines = journal.read_text().split("\n")[:-1] if journal.exists() else []
        return [json.loads(line)["case"] for line in lines if line.startswith('{"case"')]

    # No worker gets past its fourth kernel, so the search cannot end before the signal.
    running = search(*words, start=True, faults=[fault("hang", at="source", kernel="BROKEN", after=2)])
    wait_until(lambda: len(journalled()) >= 2, "two trials")
    running.process.send_signal(number)
    stopped = running.finish()
    earlier = stopped.cases if stopped.result else journalled()
    if stopped.result:
        assert not stopped.result["run"]["complete"] and "--resume" in stopped.stdout

    run = search(*words, "--resume")
    assert run.status == 0 and sorted(case["trial"]["number"] for case in run.cases) == list(range(1, 13))
    for case in earlier:
        assert run.where(name=case["name"])[0]["trial"] | {"raced": False} == case["trial"]


def test_a_budget_ends_a_search_that_has_no_other_end(search):
    run = search(SLOW, *SMALL, *FAIR, "-DWORK=1..8", "-DA=1..1M", "-DB=1..1M", "--budget", "8")
    assert run.status == 0 and 0 < len(run.cases) < 200 and "was stopped after" not in run.stdout


@pytest.mark.slow
def test_a_worker_that_the_device_does_not_admit_costs_no_trial(search, tmp_path):
    """The first context reads the kernel's arguments, the second takes trials, and the third is refused."""
    first, second, third = (str(tmp_path / name) for name in "123")
    faults = [
        fault("error", at="context", value=-2, when=second, once=third),
        fault("watch", at="context", when=first, once=second),
        fault("watch", at="context", once=first),
    ]
    run = search(SLOW, *SMALL, *FAIR, "-DWORK=1", "-DTWIN=1..2048", "--no-audit", faults=faults)
    assert len(run.where(status="ok")) == 12 and "error" in [strike.fault for strike in run.strikes]


def test_a_dropped_launch_gives_a_trial_no_time(search):
    words = (*SMALL, *FAIR, "-DWORK=8", "-DTWIN=1..8", "--trials", "2", "--no-audit")
    assert search(SLOW, *words, faults=[fault("skip", repeated=True)]).statuses() == {"wrong"}


def test_the_tiled_matrix_product_has_over_5000_combinations_and_is_right(clsweep, save):
    source = ROOT / "examples/tiled_matmul.cl"
    command = re.search(r"clsweep tune tiled_matmul.cl (.*?)\n\*/", source.read_text(), re.DOTALL)[1]
    words = ["tune", source, *shlex.split(command.replace("\\\n", "").replace("2048x2048", "256x256"))]
    assert int(re.search(r"(\d+) after", clsweep(*words, "--dry-run").stdout)[1]) > 5000
    a, b = np.random.default_rng(1).random((2, 256, 256), dtype=np.float32)
    save(a=a, b=b, c=a @ b)
    files = ("--arg", "a=a.npy", "--arg", "b=b.npy", "--expect", "c=c.npy")
    run = clsweep(*words, *files, "--trials", "4", "--no-audit", "--out", OUT)
    assert [case["check"] for case in run.cases] == ["verified"] * 4


@pytest.mark.slow
def test_a_vector_width_may_make_a_buffer_longer_than_the_answer(search):
    source = "kernel void k(global T* out) { out[get_global_id(0)] += 1; }"
    words = ("--size", "256", "--local", "8", "-DT=float,float4", "--no-audit")
    run = search(source, *words, "--global", "T == float ? size : size/4", "--save", "best.h")
    assert [case["check"] for case in run.cases] == ["consistent"] * 2 and "best.h" in run.stdout
    assert search(source, *words).statuses() == {"wrong"}


@pytest.mark.usefixtures("audits")
def test_the_drivers_own_local_size_is_audited_at_its_largest(search):
    source = """kernel void k(global int* out) {
      volatile local int tile[4];
      tile[min(get_local_id(0), (size_t)4)] = 1;
      out[get_global_id(0)] = 1000; }"""
    (case,) = search(source, "--size", "24", "--local", "auto").where(reason_code="out_of_bounds")
    assert "local size 24, which the driver may choose" in case["reason"]


def test_the_first_combinations_in_order_do_not_decide_the_vote(search):
    source = "kernel void k(global int* out) { out[get_global_id(0)] = A == 1 ? 500 : 1000; }"
    run = search(source, *SMALL, "-DA=1..1M", "-DB=1..8", "--search", "all", "--trials", "4", "--no-audit")
    assert fastest(run)["params"]["A"] != 1


@pytest.mark.slow
def test_a_trial_whose_event_clock_failed_still_races_and_gains_nothing_by_it(search):
    words = ("--size", "1024", "--local", "8,64", "-DTILE=1", "-DTWIN=1..32", "--no-audit")
    run = search(TILED, *words, faults=[fault("clock", text="zero", local=64)])
    assert any(case["trial"]["raced"] for case in run.where(local=[64]))
    walls = [case["wall_seconds"] for case in run.cases]
    assert fastest(run)["median_seconds"] == pytest.approx(np.median(walls), rel=0.5)


@pytest.mark.slow
def test_a_search_in_which_every_trial_crashes_is_given_up(search):
    run = search(TILED, *SMALL, "-DTILE=1", "-DTWIN=1..1M", "--trials", "20", faults=[fault("crash")])
    assert run.status == 1 and 10 <= len(run.where(status="crashed")) < 20 and "was given up" in run.stdout


@pytest.mark.slow
def test_a_search_whose_device_stops_opening_is_not_complete(search, tmp_path):
    launched = str(tmp_path / "launched")
    faults = [
        fault("watch", once=launched),
        fault("crash"),
        fault("error", at="context", value=-2, when=launched),
    ]
    run = search(TILED, *SMALL, "-DTILE=1", "-DTWIN=1..1M", "--trials", "20", faults=faults)
    assert run.status == 1 and not run.result["run"]["complete"] and "was stopped after" in run.stdout


def test_a_kernel_that_spoils_its_input_does_not_make_the_others_wrong(search, save):
    source = """kernel void k(global const int* in, global int* out) {
      if (SPOIL) ((global int*)in)[get_global_id(0)] = 7;
      out[get_global_id(0)] = SPOIL ? 0 : in[get_global_id(0)]; }"""
    save(values=1000 + np.arange(1024, dtype=np.int32))
    run = search(
        source, *SMALL, "-DSPOIL=1,0", "--arg", "in=values.npy", "--expect", "out=values.npy", "--no-audit"
    )
    assert {case["params"]["SPOIL"]: case["status"] for case in run.cases} == {1: "wrong", 0: "ok"}


def test_a_number_with_a_point_keeps_it_in_conditions_and_resumes(search):
    words = (
        TILED,
        *SMALL,
        "-DTILE=1",
        "-DS=2.0,3.0",
        "--where",
        "3/S > 1.2",
        "--timeout",
        "30.0",
        "--no-audit",
    )
    assert [case["params"]["S"] for case in search(*words).cases] == [2]
    assert search(*words, "--resume").status == 0
