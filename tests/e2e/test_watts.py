"""Watts for a run's peak cases, and the link of its copies, through the stand-in for NVML."""

import json
import signal

import pytest
from harness import fault, select, wait_until
from test_nvml import ARITHMETIC, card

POWER = {"POWER_MW": 400000, "IDLE_POWER_MW": 50000, "ENERGY_STEP_MS": 100}
LAUNCH_MS = 20


def slow_card(*faults, **changes):
    """Its launches sleep, so that they take alike and cost nothing."""
    env = card(**changes)
    rules = [*json.loads(env["CLSWEEP_FAULTS"]), fault("delay", value=LAUNCH_MS), *faults]
    return {"env": env, "faults": rules}


def from_the_stretch(clsweep, name, **keys):
    """A fault that begins when the case's arrays are made for the second time."""
    plain = clsweep.run(*ARITHMETIC, **slow_card(fault("watch", at="allocate")))
    assert "watts" not in plain.cases[0]["metrics"] and "per watt" not in plain.stdout
    made = sum(strike.at == "allocate" for strike in plain.strikes)
    begun = str(clsweep.folder / "begun")
    return fault("watch", at="allocate", after=made, once=begun), fault(name, when=begun, **keys)


@pytest.mark.parametrize(
    ("change", "source"),
    [({"POWER_MW": "", "COUNTED_MW": 400000}, "energy counter"), ({"COUNTED_MW": 200000}, "power gauge")],
    ids=["counter", "counter that loses energy"],
)
def test_a_peak_has_the_watts_and_the_work_of_one_stretch(clsweep, change, source):
    clsweep.env["COLUMNS"] = "80"
    run = clsweep.run(*ARITHMETIC, **slow_card(**{**POWER, **change}))
    (case,) = run.where(status="ok")
    watts, per_watt = case["metrics"]["watts"], case["metrics"]["gops_per_watt"]
    assert watts == pytest.approx(400, rel=0.055) and case["conditions"]["watts_from"] == source
    assert 0.2 < watts * per_watt / (case["ops"] / LAUNCH_MS / 1e6) < 1.2
    table = run.stdout[run.stdout.index("Power") :].split("\n\n")[0]
    assert f"{watts:.0f}" in table and "GFLOPS" in table and max(map(len, table.splitlines())) <= 80


@pytest.mark.parametrize(
    ("change", "options"),
    [
        ({"MIG": 1}, ()),
        ({"ENERGY_STEP_MS": "crash"}, ()),
        ({}, ("--timeout", "3")),
        ({}, ("--budget", "1.6")),
    ],
    ids=["slice", "crashing library", "timeout", "budget"],
)
def test_a_case_that_cannot_be_metered_keeps_its_result(clsweep, change, options):
    run = clsweep.run(*ARITHMETIC, *options, **slow_card(**{**POWER, **change}))
    assert run.status == 0 and "watts" not in run.where(status="ok")[0]["metrics"], run


@pytest.mark.parametrize(
    ("name", "status"), [("flip_bit", "wrong"), pytest.param("crash", "crashed", marks=pytest.mark.slow)]
)
def test_a_case_that_fails_in_its_stretch_has_no_figures(clsweep, name, status):
    run = clsweep.run(*ARITHMETIC, **slow_card(*from_the_stretch(clsweep, name), **POWER))
    (case,) = run.where(status=status)
    assert run.status == 1 and "for its watts" in case["reason"] and not case["metrics"]


@pytest.mark.slow
def test_ctrl_c_in_a_stretch_loses_only_the_watts(clsweep):
    running = clsweep.start_run(*ARITHMETIC, **slow_card(*from_the_stretch(clsweep, "hang"), **POWER))
    wait_until(lambda: any(strike.fault == "hang" for strike in running.strikes()), "the stretch")
    running.process.send_signal(signal.SIGINT)
    run = running.finish()
    assert run.status == 130 and run.result["run"]["complete"] and run.statuses() == {"ok"}


def test_a_copy_records_the_link_under_load(clsweep):
    copies = select("upload,download", "f32", devices="gpu")
    run = clsweep.run(*copies, env=card(GENERATION=4, IDLE_GENERATION=1, WIDTH=8))
    links = {(case["conditions"]["pcie_generation"], case["conditions"]["pcie_width"]) for case in run.cases}
    assert links == {(4, 8)}
