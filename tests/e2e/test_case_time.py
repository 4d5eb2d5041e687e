"""A noisy case samples for as long as --case-time says."""

import pytest
from harness import select

# A case on a CPU is never known to within 1%.
NOISY = select(devices="serial")


@pytest.mark.parametrize("min_time", ["0.0001", "2x"])
def test_a_long_case_time_is_spent_but_does_not_fill_the_file(clsweep, min_time):
    run = clsweep.run(*NOISY, "--min-time", min_time, "--case-time", "1.2")
    (case,) = run.where(status="ok")
    assert run.seconds > 1.2, "no machine is fast enough to end sooner"
    assert case["noisy"] and len(case["seconds"]["samples"]) <= 4100
    assert (case["launches_per_sample"] == 2) == (min_time == "2x")


@pytest.mark.alone
@pytest.mark.parametrize("min_time", ["0.001", "0.1"])
def test_sampling_on_brings_no_timeout(clsweep, min_time):
    run = clsweep.run(*NOISY, "--min-time", min_time, "--case-time", "30", "--timeout", "2")
    assert run.statuses() == {"ok"}, run
