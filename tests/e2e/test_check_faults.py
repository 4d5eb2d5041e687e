"""Each kind of ill health gets its verdict and its cause, through the fault layer and the stand-in NVML."""

import re

import pytest
from checking import LEFT_OUT, assert_verdict, examined, finding, on_a_card, words
from harness import fault

MAX_ALLOC = 0x1010
# This kernel checks each launch of the soak. The first five are the burst's.
IN_MID_SOAK = {"kernel": "probe_compare", "after": 25}


def once_soaking(tmp_path):
    """A rule that creates a file in mid-soak, and that file."""
    return fault("watch", once=str(tmp_path / "soaking"), **IN_MID_SOAK), str(tmp_path / "soaking")


@pytest.mark.alone
def test_a_spoiled_launch_in_a_hundred_and_a_bad_word_in_a_large_buffer_are_named(clsweep, tmp_path):
    trigger, soaking = once_soaking(tmp_path)
    offset = 0xC0F_FEE0
    faults = [
        fault("stuck_bit", kernel="write_pattern", value=8 * offset + 13),
        trigger,
        fault("flip_bit", when=soaking, after=9, burst=1, pause=99, value=8 * 0x1234 + 3),
    ]
    outcome = clsweep(*words(duration=60), faults=faults)
    assert_verdict(outcome, "fail")

    message = finding(outcome, "memory", "fail", "bad_memory")
    assert "1 word of" in message and f"offset {offset:#x} " in message and "bit 13 differs" in message
    assert examined(outcome)["memory"]["gb_per_s"] is None

    message = finding(outcome, "soak", "fail", "wrong_answer")
    assert "Launch 31 of" in message and "1 wrong word" in message and "offset 0x1234 " in message
    found, expected = (int(word, 16) for word in re.findall(r"0x\w{8}", message))
    assert found ^ expected == 1 << 3 and "GFLOPS" not in message
    assert [load["sustained_gops"] for load in examined(outcome)["soak"]["loads"]] == [None]


@pytest.mark.sanitized
def test_a_narrow_link_heat_and_a_new_ecc_error_each_have_their_finding(clsweep, tmp_path):
    trigger, soaking = once_soaking(tmp_path)
    later = {"LATER": soaking, "LATER_REASONS": "0x20", "LATER_CELSIUS": 91, "LATER_UNCORRECTED": 1}
    outcome = on_a_card(clsweep, trigger, sensors={"WIDTH": 4, **later}, duration=2)
    assert_verdict(outcome, "fail")
    assert re.search(r"x4 under load.* x16", finding(outcome, "link", "warn", "narrow_link"))
    assert "thermal slowdown" in finding(outcome, "soak", "warn", "thermal")
    assert "91 °C" in finding(outcome, "sensors", "warn", "thermal")
    assert "1 new uncorrected" in finding(outcome, "sensors", "fail", "uncorrected_error")
    assert finding(outcome, "memory", "pass", "as_expected")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rule", "cause", "said"),
    [
        (fault("crash"), "crashed", "SIGSEGV"),
        (fault("hang"), "hung", "after 5 s"),
        (fault("error", value=-5), "driver_error", "CL_OUT_OF_RESOURCES"),
        (fault("skip"), "wrong_answer", "is 0xfffafffa"),
        (fault("drop_group"), "wrong_answer", "wrong words"),
        (fault("skip", kernel="probe_compare"), "wrong_answer", "did not run to its end"),
        (fault("flip_bit", kernel="probe_compare", value=200), "wrong_answer", "count was spoiled"),
    ],
)
def test_a_fault_in_mid_soak_fails_the_device_and_keeps_the_rest(clsweep, tmp_path, rule, cause, said):
    trigger, soaking = once_soaking(tmp_path)
    outcome = on_a_card(clsweep, trigger, rule | {"when": soaking}, duration=60, timeout=5)
    assert_verdict(outcome, "fail")
    assert said in finding(outcome, "soak", "fail", cause)
    assert examined(outcome)["soak"]["points"] and examined(outcome)["after"]
    assert finding(outcome, "memory", "pass", "as_expected")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rule", "verdict", "cause"),
    [
        (fault("skip", kernel="write_pattern", after=7, limit=1), "fail", "bad_memory"),
        (fault("drop_group", kernel="read_pattern", after=7), "fail", "wrong_answer"),
        (fault("crash", kernel="read_pattern", after=7), "fail", "crashed"),
        (fault("error", kernel="write_pattern", value=-9999, after=1, limit=1), "fail", "driver_error"),
        (fault("error", kernel="write_pattern", value=-4), "unknown", "occupied"),
    ],
)
def test_a_fault_in_the_memory_test_does_not_pass_and_the_soak_follows(clsweep, rule, verdict, cause):
    outcome = on_a_card(
        clsweep, rule, fault("answer", value=MAX_ALLOC, text=list((2**24).to_bytes(8, "little")))
    )
    assert_verdict(outcome, "fail" if verdict == "fail" else "warn")
    assert finding(outcome, "memory", verdict, cause) and examined(outcome)["memory"]["gb_per_s"] is None
    assert examined(outcome)["soak"]["mishap"] is None


@pytest.mark.slow
def test_a_stall_warns_and_a_clock_that_turns_false_gives_no_rate(clsweep, tmp_path):
    trigger, soaking = once_soaking(tmp_path)
    stall = fault("delay", kernel="probe_compare", when=soaking, limit=1, value=4000)
    outcome = on_a_card(
        clsweep, trigger, stall, fault("clock", text="short", value=20, when=soaking), duration=7
    )
    assert re.search(r"in 7.\d s .* stood still for 4.\d s", finding(outcome, "soak", "warn", "stalled"))
    (load,) = examined(outcome)["soak"]["loads"]
    assert load["sustained_gops"] < 4 * load["burst_gops"]


@pytest.mark.slow
def test_a_bad_word_in_a_later_buffer_has_its_offset_in_the_whole(clsweep):
    # Three buffers of 256 MiB: each is written once as it is made, and then once for each pattern.
    rule = fault("flip_bit", kernel="write_pattern", after=3 + 3 * 4 + 2, limit=1, value=8 * 64 + 31)
    outcome = on_a_card(clsweep, rule, memory_bytes=2**30, duration=0, memory=70)
    message = finding(outcome, "memory", "fail", "bad_memory")
    assert "offset 0x20000040 " in message and "bit 31" in message and "'walking bits'" in message


@pytest.mark.slow
@pytest.mark.alone
def test_a_device_at_half_its_speed_fails_against_its_earlier_self(clsweep):
    assert on_a_card(clsweep, **LEFT_OUT, out="before.json").status == 0
    slowed = on_a_card(clsweep, fault("half_speed"), **LEFT_OUT, against="before.json")
    assert_verdict(slowed, "fail")
    message = finding(slowed, "speed", "fail", "slow")
    assert "before.json" in message and re.search(r"[3-6]\d% .*below", message)


@pytest.mark.slow
def test_a_driver_that_crashes_in_discovery_fails_the_check(clsweep):
    outcome = clsweep(*words("gpu", **LEFT_OUT), faults=[fault("crash", at="devices")])
    assert_verdict(outcome, "fail")
    assert "SIGSEGV" in outcome.stdout and "dmesg" in outcome.stdout
