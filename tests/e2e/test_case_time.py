"""A noisy case samples for as long as --case-time says."""

import pytest
from harness import select

# A case on a CPU is never known to within 1%.
NOISY = select(devices="serial")


@pytest.mark.alone
@pytest.mark.parametrize("min_time", ["0.0001", "2x"])
def test_a_long_case_time_takes_more_blocks_but_does_not_fill_the_file(clsweep, min_time):
    def went_on(_attempt):
        (case,) = clsweep.run(*NOISY, "--min-time", min_time, "--case-time", "1.2").where(status="ok")
        assert case["noisy"] and len(case["seconds"]["samples"]) <= 4100
        assert (case["launches_per_sample"] == 2) == (min_time == "2x")
        return case["blocks"]["rounds"][-1] > 48 + 24  # the usual blocks, and those taken again

    # A busy spell can cost a case its later blocks.
    assert any(map(went_on, range(3)))


@pytest.mark.alone
def test_sampling_on_brings_no_timeout(clsweep):
    run = clsweep.run(*NOISY, "--min-time", "0.001", "--case-time", "30", "--timeout", "2")
    assert run.statuses() == {"ok"}, run
