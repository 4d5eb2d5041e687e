"""Short checks, and what they found."""

import json

from harness import OUT, fault
from test_nvml import card

TESTS = {"speed", "link", "memory", "soak", "sensors"}
LEFT_OUT = {"duration": 0, "memory": 0}

# It tells no widths, and so has no theoretical peak.
HEALTHY = {
    "BUS_BITS": "",
    "CORES": "",
    "GENERATION": 1,
    "MAX_GENERATION": 1,
    "WIDTH": 16,
    "MAX_WIDTH": 16,
    "POWER_MW": 440_000,
    "SLOWDOWN_CELSIUS": 90,
    "CORRECTED": 0,
    "UNCORRECTED": 0,
}


def words(devices="cpu", duration=1, memory=1, out=OUT, **more):
    options = {"devices": devices, "duration": duration, "memory": memory, "out": out, **more}
    return ["check", *(word for name, value in options.items() for word in (f"--{name}", str(value)))]


def on_a_card(clsweep, *faults, sensors=(), memory_bytes=2**26, **options):
    """By default a small one, whose arrays are quickly filled."""
    faults = [fault("discrete_gpu"), fault("memory", value=memory_bytes), *faults]
    env = card(**{**HEALTHY, **dict(sensors)}) | {"CLSWEEP_FAULTS": json.dumps(faults)}
    return clsweep(*words("gpu", **{"memory": 80, **options}), env=env)


def examined(outcome, device="cl0.0"):
    (found,) = [one for one in outcome.result["check"]["devices"] if one["device"] == device]
    assert {finding["test"] for finding in found["findings"]} == TESTS
    return found


def finding(outcome, test, verdict, cause, device="cl0.0"):
    """The sentence of that finding, which must be there, and in the text too."""
    findings = [one for one in examined(outcome, device)["findings"] if one["test"] == test]
    matching = [one["message"] for one in findings if (one["verdict"], one["cause"]) == (verdict, cause)]
    assert matching, findings
    assert matching[0] in outcome.stdout
    return matching[0]


def assert_verdict(outcome, verdict):
    assert outcome.result["check"]["verdict"] == verdict, outcome.stdout
    assert outcome.status == (1 if verdict == "fail" else 0), outcome
    assert f"Verdict: {verdict}." in outcome.stdout
