"""Made-up result files with known answers, and a way to run the scripts on them."""

import copy
import csv
import io
import json
import math
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("CLSWEEP", ROOT / "build/clsweep")).resolve()
HOSTILE = '=1+1 "A\\B" | <script>alert(1)</script> 50% _x_'
M = 2**20

GPU = {"id": "cl1.0", "kind": "gpu", "name": "Acme G100"}
CPU = {"id": "cl0.0", "kind": "cpu-opencl", "name": "pthread-Acme C8"}
OPENMP = {"id": "openmp", "kind": "openmp", "name": "Acme(R) C8"}
SERIAL = {"id": "serial", "kind": "serial", "name": "Acme(R) C8"}


def script(name, *arguments, python=sys.executable, program=PROGRAM, **options):
    options["env"] = options.get("env", os.environ) | {"CLSWEEP": str(program)}
    command = [python, str(ROOT / "scripts" / f"{name}.py"), *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=300, **options)


def output(name, *arguments):
    done = script(name, *arguments)
    assert done.returncode == 0, done.stderr
    return done.stdout


def unwrapped(text):
    return " ".join(text.split())


def advise(path, *options):
    assert PROGRAM.is_file(), f"{PROGRAM} is missing: build it, or set CLSWEEP"
    return subprocess.check_output([PROGRAM, "advise", path, *options], encoding="utf-8")


def csv_rows(*arguments):
    return list(csv.DictReader(io.StringIO(output("table", *arguments, "--format", "csv"))))


def assert_refused(done, *words):
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1), done.stderr
    for word in words:
        assert word in done.stderr


def real_runs():
    found = sorted(path for path in (ROOT / "results").glob("*.json") if path.name != "schema.json")
    assert found, "results/ holds no run"
    return found


def case(device, rate, workload="multiply", size=M, local=None, spread=0.001, launch=0.0, **fields):
    """An ok case with the required fields alone. rate is in GFLOPS for fma and roofline, else in GB/s."""
    size = [size] if isinstance(size, int) else size
    elements = math.prod(size)
    computes = workload in ("fma", "roofline")
    moved = fields.pop("bytes", 12 * elements)
    ops = fields.pop("ops", 1000 * elements if computes else elements)
    median = (ops if computes else moved) / rate / 1e9 if rate else fields.pop("median")
    low, high = median * (1 - spread), median * (1 + spread)
    made = {
        "workload": workload,
        "type": "f32" if computes else "i32",
        "variant": "plain",
        "device": device["id"],
        "size": size,
        "local": [local] if isinstance(local, int) else local,
        "status": "ok",
        "reason": None,
        "check": "verified",
        "params": {},
        "bytes": moved,
        "ops": ops,
        "timer": "wall" if device["kind"] in ("openmp", "serial") else "event",
        "seconds": {
            "median": median,
            "min": low,
            "low": low,
            "high": high,
            "samples": [low, median, high] * 3,
        },
        "wall_seconds": median + launch,
        "gb_per_s": moved / median / 1e9 if rate else None,
        "gops": ops / median / 1e9 if rate and ops else None,
    } | fields
    shape = "x".join(map(str, made["local"] or ["auto"]))
    parts = [made[key] for key in ("workload", "type", "variant", "device")]
    parts += [f"size:{'x'.join(map(str, size))}", f"local:{shape}"]
    return {"name": "/".join(parts + [f"{key}:{value}" for key, value in made["params"].items()])} | made


def failed(ok_case, status, reason):
    nothing = dict.fromkeys(["seconds", "wall_seconds", "gb_per_s", "gops", "check", "timer"])
    return ok_case | nothing | {"status": status, "reason": reason}


def document(devices, cases, **run):
    run = {"version": "0", "date": "2026-01-02T03:04:05Z", "seed": 1, "complete": True} | run
    return {"format": 1, "context": {}, "benchmarks": [], "run": run, "devices": devices, "cases": cases}


def save(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(content))
    return path


def slowed(content, factor):
    """A copy with every time multiplied by factor, which may be a function of the case."""
    changed = copy.deepcopy(content)
    for one in (one for one in changed["cases"] if one["status"] == "ok"):
        by = factor(one) if callable(factor) else factor
        for key, value in one["seconds"].items():
            one["seconds"][key] = [s * by for s in value] if key == "samples" else value * by
        one["wall_seconds"] *= by
        for key in ("gb_per_s", "gops"):
            one[key] = one[key] and one[key] / by
    return changed


def machine(gpu_name=GPU["name"], **run):
    """A GPU of 1000 GB/s and 20,000 GFLOPS beside an 8-core CPU, with something for every plot."""
    gpu = GPU | {"name": gpu_name, "cache_bytes": 32 * M, "driver": "1.0"}
    gpu["theoretical"] = {"gb_per_s": 1250, "gflops_f32": 25000, "source": "memory clock and bus width"}
    caches = {"cache_bytes": 16 * M, "caches": [{"level": 2, "bytes": M}, {"level": 3, "bytes": 16 * M}]}
    big = {"size": 64 * M, "regime": "memory"}
    cases = []
    for device, gb_per_s, gflops in ((gpu, 1000, 20000), (CPU, 50, 400), (OPENMP, 40, 500), (SERIAL, 10, 60)):
        for size in (4**power for power in range(5, 13)):
            cases.append(case(device, gb_per_s * size / (size + 2**15), size=size, regime="cache"))
        cases.append(case(device, 0.8 * gb_per_s, **big))
        cases.append(case(device, gb_per_s, variant="tuned", **big))
        cases.append(case(device, gflops, "fma", variant="tuned"))
        for intensity in (1, 8, 64):
            rate = 0.9 * min(gflops, intensity * gb_per_s)
            cases.append(case(device, rate, "roofline", params={"intensity": intensity}))
    for local, rate in ((1, 20), (32, 500), (256, 900), (1024, 700)):
        cases.append(case(gpu, rate, local=local, **big))
    cases.append(failed(case(gpu, 1, local=2048, size=64 * M), "skipped", "above the limit of 1024"))
    for width, height in ((1, 1), (4, 4), (16, 4), (4, 16), (16, 16)):
        cases.append(case(gpu, 30 * width + height, "group_index", [1024, 1024], [width, height], ops=0))
    for workload, rate in (("upload", 25), ("download", 24)):
        for mode, share in (("pinned", 1), ("pageable", 0.3)):
            for size in (1024, M, 16 * M):
                speed = rate * share * min(1, size / M + 0.01)
                cases.append(case(gpu, speed, workload, size, params={"mode": mode}, ops=0))
    for mode, seconds in (("enqueued", 2e-6), ("round-trip", 9e-6)):
        cases.append(case(gpu, None, "latency", 1, median=seconds, params={"mode": mode}, bytes=0, ops=0))
    for threads in (1, 2, 4):
        cases.append(case(OPENMP, 9 * threads, "triad", params={"threads": threads}, **big))
    content = document([gpu, CPU | caches, OPENMP | caches, SERIAL | caches], cases, **run)
    return content | {"advice": {"headline": [f"{gpu_name}: use local size 256."]}}
