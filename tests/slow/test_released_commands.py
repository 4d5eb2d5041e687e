"""Every command in the released docs still gives its exit status and its JSON fields.

Each runs twice, with the released program and with today's, in two folders that hold the same released files.
"""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from collections import defaultdict

import pytest
from harness import BINARY
from workbench import ROOT, build, run, workspace

RELEASE = "41daaef"

# What the pages leave to the reader, or write without "clsweep" in front.
PLACEHOLDERS = {"FILE": "run.json", "FILE...": "run.json", "DIR": "before", "WORKLOAD": "multiply", "N": "1M"}
SAVED_RUNS = ["run", "old", "new", "desktop", "server", "before", "after", "before/1", "after/1"]
UNSPELT = ["clsweep devices --json", "clsweep list --json", "clsweep advise run.json --json"]

# The times decide whether these are null or empty. `advise --json` on a stored run holds the advice strictly.
BY_CHANCE = re.compile(r"/advice/\w+.*(\[\]|/)|/notes\[|/warnings\[")

# A cluster of one node, g07, whose job runs as it is submitted. test_slurm.py has a real one.
SLURM = {
    "sinfo": "echo 'g07|gpu*|idle|none'",
    "scontrol": "echo g07",
    "sbatch": "SLURMD_NODENAME=g07 sh >&2 && echo COMPLETED > state || echo FAILED > state; echo 1",
    "squeue": 'echo "1|$(cat state)|None"',
    "scancel": ":",
}


def released_commands():
    pages = run("git", "-C", ROOT, "grep", "-h", "", RELEASE, "--", "README.md", "docs/*.md")
    command = r"((?:clsweep |python3 scripts/)[^`\n]+)"
    found = re.findall(rf"`{command}`", pages)
    for block in re.findall(r"^```(?:sh|console)\n.*?^```|^    [^\n]*", pages, re.DOTALL | re.MULTILINE):
        found += re.findall(rf"^(?:\$ |    )?{command}", block, re.MULTILINE)
    assert len(found) > 50
    # Only the program itself starts a worker.
    return sorted({*found, *UNSPELT} - {"clsweep worker"})


@pytest.fixture(scope="module")
def release():
    """The released tree, with its program in build/."""
    with workspace("release") as folder:
        archive = subprocess.check_output(["git", "archive", RELEASE], cwd=ROOT)
        subprocess.run(["tar", "x"], input=archive, cwd=folder, check=True)
        build(folder, folder / "build")
        yield folder


def furnish(folder, release, scripts):
    for name in ("results", "examples"):
        shutil.copytree(release / name, folder / name)
    shutil.copytree(scripts, folder / "scripts")  # collect.py works on the tree around it
    shutil.copy(release / "README.md", folder)
    for name in SAVED_RUNS:
        (folder / name).parent.mkdir(exist_ok=True)
        shutil.copy(release / "results/h200.json", folder / f"{name}.json")
    for name in ("kernel.cl", "FILE.cl"):
        (folder / name).write_text("kernel void twice(global float* x) { x[get_global_id(0)] *= 2; }\n")
    (folder / "slurm").mkdir()
    for name, body in SLURM.items():
        (folder / "slurm" / name).write_text(f"#!/bin/sh\n{body}\n")
        (folder / "slurm" / name).chmod(0o755)


def outcome(command, program, folder):
    """The exit status, what went to stderr, and the JSON of stdout and of each file that was written."""
    first, *words = (PLACEHOLDERS.get(word, word) for word in shlex.split(command))
    env = os.environ | {"CLSWEEP": str(program), "PATH": f"{folder / 'slurm'}:{os.environ['PATH']}"}
    before = {path: path.stat().st_mtime_ns for path in folder.rglob("*.json")}
    words = [program if first == "clsweep" else sys.executable, *words]
    done = subprocess.run(words, cwd=folder, env=env, input="", capture_output=True, text=True)
    documents = {"stdout": json.loads(done.stdout)} if "--json" in words and done.stdout else {}
    for path in folder.rglob("*.json"):
        if path.stat().st_mtime_ns != before.get(path):
            documents[re.sub(r"\d{6,}", "DATE", str(path.relative_to(folder)))] = json.loads(path.read_text())
    return done.returncode, done.stderr, documents


def types_by_path(value, path, found):
    """Adds entries such as "/stdout/cases[]/size": {"list"}, over all the items of each list."""
    found[path].add("number" if type(value) in (int, float) else type(value).__name__)
    if isinstance(value, dict):
        for key, member in value.items():
            types_by_path(member, f"{path}/{key}", found)
    elif isinstance(value, list):
        for item in value:
            types_by_path(item, f"{path}[]", found)
    return found


def broken_fields(released, today):
    old, new = (types_by_path(side, "", defaultdict(set)) for side in (released, today))
    for path, types in old.items():
        now = new.get(path, set())
        if BY_CHANCE.search(path):
            in_object = not path.endswith("[]") and "dict" in new.get(path.rpartition("/")[0], ())
            kept = len((types | now) - {"NoneType"}) <= 1 if now else not in_object
        else:
            kept = types == now
        if not kept:
            yield f"{path}: {sorted(types)}, now {sorted(now) or 'missing'}"


@pytest.mark.parametrize("command", released_commands())
def test_a_released_command_keeps_its_status_and_fields(command, release, tmp_path):
    released_program = release / "build/clsweep"
    for side, tree in (("released", release), ("today", ROOT)):
        furnish(tmp_path / side, release, tree / "scripts")
        if "--resume" in command:
            (tmp_path / side / "run.json").unlink()
            outcome("clsweep run --quick --budget 2 --out run.json", released_program, tmp_path / side)
    old_status, old_stderr, old_json = outcome(command, released_program, tmp_path / "released")
    status, stderr, new_json = outcome(command, BINARY, tmp_path / "today")
    print(f"exit {old_status}, JSON in {list(old_json)}")
    assert status == old_status, f"released:\n{old_stderr}\ntoday:\n{stderr}"
    broken = list(broken_fields(old_json, new_json))
    assert not broken, "\n".join(broken)
