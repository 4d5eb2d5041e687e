"""Made-up files of `clsweep check`."""

from made_up import GPU, HOSTILE, OPENMP, M, case, document

TESTS = ("speed", "link", "memory", "soak", "sensors")
TWIN = GPU | {"id": "cl1.1"}
BAD_WORD = "Acme G100 (cl1.1) has a bad word at offset 4096, at 89 °C."
LIMITS = {"power_limit_w": 700, "slowdown_celsius": 87}


def examination(device, verdict="pass", soak=None, before=None, **findings):
    """findings are (verdict, message) by test; the other tests pass."""
    found = {test: ("pass", f"The {test} test passed.") for test in TESTS} | findings
    listed = [{"test": test, "verdict": one[0], "message": one[1]} for test, one in found.items()]
    return {"device": device["id"], "verdict": verdict, "findings": listed, "soak": soak, "before": before}


def soak(seconds=60, share=lambda at: 0.98, reading=lambda at: {}, start=0, bursts=(600e3, 20e3), **fields):
    """A point a second. share gives the loads' rate over their bursts'."""
    kinds = [("matrix", "f16"), ("fma", "f32")][-len(bursts) :]
    loads = [
        {"workload": workload, "type": type_name, "burst_gops": burst}
        for (workload, type_name), burst in zip(kinds, bursts, strict=True)
    ]
    points = [
        {"at_seconds": at, "gops": [burst * share(at) for burst in bursts], "reading": reading(at)}
        for at in range(start + 1, start + seconds + 1)
    ]
    times = {"start_seconds": start, "planned_seconds": seconds, "seconds": seconds}
    return times | {"loads": loads, "points": points} | fields


def peaks(device, gb_per_s=1000, gflops=20000):
    memory = case(device, gb_per_s, variant="tuned", size=64 * M, regime="memory")
    return [memory, case(device, gflops, "fma", variant="tuned")]


def checked(examinations, devices=(GPU,), cases=None, interrupted=False, **run):
    cases = [one for device in devices for one in peaks(device)] if cases is None else cases
    verdict = max((one["verdict"] for one in examinations), key=("pass", "warn", "fail").index)
    check = {"verdict": verdict, "interrupted": interrupted, "devices": examinations}
    return document(list(devices), cases, complete=not interrupted, **run) | {"check": check}


def overheating(at):
    throttles = ["power_cap"] if at <= 10 else ["thermal", "hardware_thermal"] if 20 < at <= 30 else []
    return {"celsius": at - 5, "watts": None if at == 3 else 650, "throttles": throttles}


def three_devices(**run):
    """The second GPU fails. Nothing read the clocks, nor any sensor of the CPU."""
    wrong = {"cause": "wrong_output", "reason": "launch 9"}
    fell = soak(40, lambda at: 0.9 if at <= 20 else 0.5, overheating, fell_at_seconds=20, mishap=wrong)
    examinations = [
        examination(OPENMP, "warn", soak(10, start=20, bursts=[400]), memory=("unknown", "Switched off.")),
        examination(GPU),
        examination(TWIN, "fail", fell, LIMITS, memory=("fail", BAD_WORD), sensors=("warn", HOSTILE)),
    ]
    return checked(examinations, [OPENMP, GPU, TWIN], **run)
