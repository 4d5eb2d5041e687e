"""Runs the real binary in a folder of its own, optionally through the fault layer."""

import contextlib
import json
import os
import re
import signal
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import jsonschema

ROOT = Path(__file__).resolve().parents[2]
BINARY = Path(os.environ.get("CLSWEEP", ROOT / "build/clsweep")).resolve()
LAYER = Path(
    os.environ.get("CLSWEEP_FAULT_LAYER", BINARY.parent / "tests/layer/libclsweep_fault_layer.so")
).resolve()
VALIDATOR = jsonschema.Draft202012Validator(json.loads((ROOT / "results/schema.json").read_text()))

OUT = "result.json"
BRIEF = ("--repetitions", "3", "--min-time", "0.002")
TWO_DEVICES = {"POCL_DEVICES": "pthread basic"}
# Patterns of their names, which newer PoCLs begin with "cpu-minimal-" and "cpu-".
BASIC, PTHREAD = "^(basic|cpu-minimal)", "^(pthread|cpu-(?!minimal))"


def strict_json(text):
    """Python's own parser lets NaN and Infinity through."""

    def refuse(constant):
        raise AssertionError(f"{constant} is not JSON")

    return json.loads(text, parse_constant=refuse)


def load_result(path):
    """Read a result file, holding it to what every result file promises."""
    result = strict_json(path.read_bytes().decode("utf-8"))
    VALIDATOR.validate(result)
    names = [case["name"] for case in result["cases"]]
    assert len(names) == len(set(names)), "case names repeat"
    for case in result["cases"]:
        if case["status"] != "ok":
            rows = [row for row in result["benchmarks"] if case["name"] in (row["name"], row.get("run_name"))]
            assert not rows, f"{case['name']} is {case['status']} but has a benchmark row"
    return result


def fault(name, **keys):
    """One rule for the layer; tests/layer/README.md lists them."""
    return {"fault": name, **keys}


def wait_until(condition, what, seconds=30):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, f"waited {seconds} s in vain for {what}"
        time.sleep(0.01)


class Printed(str):
    """Output, in which `in` also finds a phrase that was wrapped onto the next line."""

    def __contains__(self, phrase):
        return super().__contains__(phrase) or phrase in re.sub(r"\n *", " ", self)

    def __add__(self, other):
        return Printed(super().__add__(other))


class Strike(NamedTuple):
    pid: int
    fault: str
    at: str
    kernel: str
    local: int
    amount: int


@dataclass(repr=False)
class Outcome:
    status: int
    stdout: str
    stderr: str
    seconds: float
    result: dict | None  # The file at --out, if there is one.
    strikes: list[Strike]

    @property
    def cases(self):
        assert self.result is not None, f"no result file: {self}"
        return self.result["cases"]

    def where(self, **fields):
        """The cases that have these fields. There must be one, so that no loop over them is empty."""
        found = [case for case in self.cases if all(case[key] == value for key, value in fields.items())]
        assert found, f"no case has {fields}: {self}"
        return found

    def statuses(self, **fields):
        return {case["status"] for case in self.where(**fields)}

    def __repr__(self):
        cases = self.result["cases"] if self.result else []
        lines = [f"{case['name']}: {case['status']} {case['reason'] or ''}" for case in cases[:20]]
        return "\n".join([f"exit {self.status}", *lines, self.stderr[-1500:]])


class Running:
    """A started clsweep. Its output goes to files, since a stray child would hold a pipe open."""

    def __init__(self, command, folder, env, out, log, popen):
        self.out, self.log = out, log
        self.streams = {name: tempfile.TemporaryFile() for name in ("stdout", "stderr")}  # noqa: SIM115
        self.started = time.monotonic()
        options = {"stdin": subprocess.DEVNULL, **self.streams, **popen}
        self.process = subprocess.Popen(command, cwd=folder, env=env, start_new_session=True, **options)

    def strikes(self):
        lines = self.log.read_text().split("\n")[:-1] if self.log.exists() else []
        rows = (line.split("\t") for line in lines)
        return [Strike(int(pid), *texts, int(local), int(amount)) for pid, *texts, local, amount in rows]

    def finish(self, timeout=120):
        status = self.process.wait(timeout)
        seconds = time.monotonic() - self.started
        texts = []
        for stream in self.streams.values():
            with stream:
                stream.seek(0)
                texts.append(Printed(stream.read().decode("utf-8")))
        result = load_result(self.out) if self.out and self.out.is_file() else None
        return Outcome(status, *texts, seconds, result, self.strikes())


class Clsweep:
    """`clsweep("devices", "--json")` runs any command; `clsweep.run(...)` is a brief `run` with `--out`.

    Both take `env` (more variables), `faults` (rules for the layer), `timeout`, and Popen's own keywords.
    """

    def __init__(self, folder, kernel_cache, program=(BINARY,)):
        self.program = program
        self.folder = folder
        self.env = {**os.environ, "POCL_CACHE_DIR": str(kernel_cache)}
        self.started = []

    def start(self, *args, env=None, faults=(), **popen):
        args = [str(arg) for arg in args]
        env = {**self.env, **(env or {})}
        log = self.folder.parent / f"{self.folder.name}-faults-{len(self.started)}.log"
        if faults:
            assert LAYER.is_file(), f"{LAYER} is missing: build it, or set CLSWEEP_FAULT_LAYER"
            env.setdefault("OPENCL_LAYERS", str(LAYER))
            env["CLSWEEP_FAULTS"] = json.dumps(list(faults), default=list)
            env["CLSWEEP_FAULT_LOG"] = str(log)
        writes_result = "--out" in args[:-1] and args[0] in ("run", "tune", "check")
        out = self.folder / args[args.index("--out") + 1] if writes_result else None
        self.started.append(Running([*self.program, *args], self.folder, env, out, log, popen))
        return self.started[-1]

    def __call__(self, *args, timeout=120, **keywords):
        return self.start(*args, **keywords).finish(timeout)

    def start_run(self, *args, **keywords):
        sampling = () if "--repetitions" in args or "--min-time" in args else BRIEF
        out = () if "--out" in args else ("--out", OUT)
        return self.start("run", *args, *sampling, *out, **keywords)

    def run(self, *args, timeout=120, **keywords):
        return self.start_run(*args, **keywords).finish(timeout)

    def processes(self):
        """Live processes started here. They keep the folder as their directory even when orphaned."""
        found = []
        for entry in Path("/proc").glob("[0-9]*"):
            with contextlib.suppress(OSError):
                if (entry / "cwd").readlink() == self.folder:
                    found.append(int(entry.name))
        return [pid for pid in found if pid != os.getpid()]

    def expect_no_processes(self):
        wait_until(lambda: not self.processes(), "clsweep's processes to end", seconds=3)

    def close(self):
        for pid in self.processes():
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        for running in self.started:
            running.process.wait()


def select(workloads="multiply", types="i32", variants="plain", devices="cpu", sizes="4096", local="64"):
    """Options that name every axis, so that the plan is their cross product. None leaves one out."""
    axes = {
        "workloads": workloads,
        "types": types,
        "variants": variants,
        "devices": devices,
        "sizes": sizes,
        "local": local,
    }
    return [word for axis, items in axes.items() if items is not None for word in (f"--{axis}", str(items))]
