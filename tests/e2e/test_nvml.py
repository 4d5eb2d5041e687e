"""What NVML says of a card, through the stand-in library of tests/nvml."""

import json

import pytest
from harness import LAYER, OUT, fault, select, strict_json

RTX_4090 = {
    "NVML_MAX_SM_MHZ": "3105",
    "NVML_SM_MHZ": "2520",
    "NVML_MAX_MEMORY_MHZ": "10501",
    "NVML_MEMORY_MHZ": "10251",
    "NVML_BUS_BITS": "384",
    "NVML_CORES": "16384",
    "NVML_MILLIWATTS": "450000",
    "NVML_CELSIUS": "61",
    "NVML_REASONS": "0",
    "NVML_ECC": "0",
}
ARITHMETIC = (*select("fma", "f32", devices="gpu", sizes="256"), "--repetitions", "1", "--min-time", "1x")


def card(driver="new", **changes):
    library = LAYER.parents[1] / "nvml" / driver / "libnvidia-ml.so.1"
    assert library.is_file(), f"{library} is missing: build it"
    return {
        **RTX_4090,
        **{f"NVML_{name}": str(value) for name, value in changes.items()},
        "LD_LIBRARY_PATH": str(library.parent),
        "OPENCL_LAYERS": f"{LAYER}:{library}",
        "CLSWEEP_FAULTS": json.dumps([fault("discrete_gpu"), fault("memory", value=2**24)]),
    }


def measured(clsweep, env):
    run = clsweep.run(*ARITHMETIC, env=env)
    assert run.statuses() == {"ok"}, run
    return run, run.result["devices"][0]["theoretical"]


def about_the_card(run):
    return [
        warning for warning in run.result["run"]["warnings"] if "throttling" in warning or "MHz" in warning
    ]


def listed(clsweep, env):
    return strict_json(clsweep("devices", "--json", env=env).stdout)["devices"][0]


def test_the_peak_is_that_of_the_clocks_under_load(clsweep):
    run, peaks = measured(clsweep, card(REASONS=0x1 | 0x2))
    assert peaks["gflops_f32"] == pytest.approx(82575.36) and peaks["gb_per_s"] == pytest.approx(984.096)
    assert "2520 MHz x 16384 cores, at the clock seen under load" in peaks["source"]
    assert peaks["source"] in run.stdout and not about_the_card(run)
    conditions = {"sm_clock_mhz": 2520, "memory_clock_mhz": 10251, "temperature_c": 61, "throttle": "none"}
    assert run.cases[0]["conditions"] == conditions


def test_before_any_load_the_peak_is_that_of_the_highest_clocks(clsweep):
    device = listed(clsweep, card())
    assert "3105 MHz x 16384 cores, at the highest clock" in device["theoretical"]["source"]
    assert (device["conditions"]["power_limit_w"], device["conditions"]["ecc"]) == (450, False)


@pytest.mark.parametrize(
    ("reasons", "source", "warned"),
    [
        (
            0x4,
            "2100 MHz x 16384 cores, at the clock seen under load and at the power cap (the highest is 3105",
            "power cap",
        ),
        (0x8 | 0x40, "3105 MHz x 16384 cores, at the highest clock", "hardware thermal slowdown"),
        (0x2, "2100 MHz x 16384 cores, at the clock seen under load (the highest is 3105", "locked"),
    ],
    ids=["capped", "hot", "locked"],
)
def test_a_slowed_card_is_not_flattered_in_silence(clsweep, reasons, source, warned):
    run, peaks = measured(clsweep, card(SM_MHZ=2100, REASONS=reasons))
    (warning,) = about_the_card(run)
    assert source in peaks["source"] and warned in warning
    assert source in " ".join(clsweep("table", OUT).stdout.split())


def test_an_old_driver_gives_conditions_but_no_peak(clsweep):
    run, peaks = measured(clsweep, card("old", REASONS=0x20))
    conditions = run.cases[0]["conditions"]
    assert peaks is None and (conditions["temperature_c"], conditions["throttle"]) == (61, "thermal slowdown")


@pytest.mark.parametrize(
    "change", [{"MIG": 1}, {"INIT_STATUS": 9}, {"NO_CARD": 1}], ids=lambda change: str(*change)
)
def test_a_slice_or_a_card_that_nvml_does_not_know_has_no_peak(clsweep, change):
    device = listed(clsweep, card(**change))
    assert device["kind"] == "gpu" and device["theoretical"] is None
    assert bool(device["conditions"]) == ("MIG" in change)


def test_a_width_of_zero_is_no_answer(clsweep):
    peaks = listed(clsweep, card(BUS_BITS=0, MIG=0))["theoretical"]
    assert peaks["gb_per_s"] is None and peaks["gflops_f32"] > 0
