"""False event times are noticed, replaced by the wall clock, and reported."""

import re

import pytest
from harness import PTHREAD, TWO_DEVICES, fault, select

# Long enough that the kernel, not the cost of launching it, is most of the wall time.
LONG_LAUNCHES = select(sizes="2M")
FALSE_CLOCKS = {
    "zero": {"text": "zero"},
    "reversed": {"text": "reversed"},
    "1-ns": {"text": "constant"},
    "23-times-short": {"text": "short", "value": 23},
    "42-times-long": {"text": "long", "value": 42},
    "unavailable": {"text": "unavailable"},
}


def clock(style, **keys):
    return fault("clock", **FALSE_CLOCKS[style], **keys)


def assert_true_times(case):
    assert case["status"] == "ok", case["reason"]
    assert case["timer"] == "wall" and case["seconds"]["median"] == case["wall_seconds"]
    assert case["gb_per_s"] == pytest.approx(case["bytes"] / case["seconds"]["median"] / 1e9, rel=1e-3)


def assert_fell_back(run):
    for case in run.cases:
        assert_true_times(case)
    assert any("wall" in warning for warning in run.result["run"]["warnings"])
    assert "wall clock" in " ".join(run.stdout.split())
    assert run.status == 0


@pytest.mark.alone
def test_a_true_clock_is_used(clsweep):
    run = clsweep.run(*LONG_LAUNCHES, faults=[fault("watch")])
    assert run.cases[0]["timer"] == "event"
    assert not any("wall" in warning for warning in run.result["run"]["warnings"])


@pytest.mark.parametrize("style", FALSE_CLOCKS)
@pytest.mark.parametrize("kernel", ["*", "multiply"], ids=["always", "after-the-clock-check"])
def test_a_false_clock_gives_way_to_the_wall(clsweep, style, kernel):
    assert_fell_back(clsweep.run(*LONG_LAUNCHES, faults=[clock(style, kernel=kernel)]))


def test_a_short_clock_is_noticed_on_launches_too_small_to_show_it(clsweep):
    assert_fell_back(clsweep.run(*select(), faults=[clock("23-times-short", kernel="*")]))


@pytest.mark.alone
def test_a_clock_that_is_short_only_for_brief_launches_gives_no_false_rate(clsweep):
    # Much below this size a launch is mostly overhead, and only the probe kernel can expose the clock.
    (case,) = clsweep.run(*select(sizes="512K"), faults=[clock("23-times-short")]).cases
    assert_true_times(case)


@pytest.mark.parametrize("style", ["zero", "reversed", "23-times-short"])
@pytest.mark.parametrize(
    "when", [{"after": 12}, {"after": 3, "burst": 5, "pause": 5}], ids=["late", "on-and-off"]
)
def test_a_clock_that_goes_false_while_sampling_leaves_no_false_sample(clsweep, style, when):
    run = clsweep.run(
        *LONG_LAUNCHES, "--repetitions", "20", "--min-time", "0.002", faults=[clock(style, **when)]
    )
    assert run.strikes
    assert_fell_back(run)


@pytest.mark.alone
def test_only_the_device_with_the_false_clock_falls_back(clsweep):
    run = clsweep.run(*LONG_LAUNCHES, env=TWO_DEVICES, faults=[clock("1-ns", kernel="*", device=PTHREAD)])
    names = {device["id"]: device["name"] for device in run.result["devices"]}
    assert {bool(re.search(PTHREAD, names[case["device"]])): case["timer"] for case in run.cases} == {
        True: "wall",
        False: "event",
    }


def test_a_clock_that_goes_false_in_the_tuners_search_is_noticed(clsweep):
    options = select(variants="tuned", sizes="4M", local=None)
    assert_fell_back(clsweep.run(*options, faults=[clock("23-times-short", after=10)]))


def test_false_times_of_transfers_give_no_false_rate(clsweep):
    options = select("upload,download", types=None, variants=None, devices="gpu", sizes="8MiB", local=None)
    faults = [clock("23-times-short", at=call) for call in ("write", "read")]
    run = clsweep.run(*options, faults=[*faults, fault("discrete_gpu")])
    copies = [case for case in run.cases if case["params"]["mode"] != "mapped"]
    assert len(copies) == 8
    for case in copies:
        assert_true_times(case)


def test_short_launches_are_timed_in_batches(clsweep):
    (case,) = clsweep.run(*select(sizes="64"), "--repetitions", "3", "--min-time", "0.05").cases
    assert case["launches_per_sample"] > 1
    assert len(case["seconds"]["samples"]) == 3


def test_cold_evicts_the_cache_before_every_timed_launch(clsweep):
    run = clsweep.run(*select(), "--cold", faults=[fault("watch", kernel="*")])
    (case,) = [case for case in run.where(status="ok") if case["params"].get("cold")]
    assert case["name"].endswith("/cold:true")
    kernels = [strike.kernel for strike in run.strikes]
    evicted = sum(
        a.startswith("probe_") and b == "multiply" for a, b in zip(kernels, kernels[1:], strict=False)
    )
    assert evicted >= len(case["seconds"]["samples"]) * case["launches_per_sample"]


def test_cold_cases_are_verified_on_a_host(clsweep):
    assert clsweep.run(*select(devices="openmp,serial"), "--cold").statuses(params={"cold": True}) == {"ok"}
