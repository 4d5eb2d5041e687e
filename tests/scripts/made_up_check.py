"""Made-up files of `clsweep check`."""

from made_up import GPU, M, case, document

TESTS = ("speed", "link", "memory", "soak", "sensors")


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
