"""What is submitted for one node: a script and the options of sbatch."""

import os
import shlex
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

from ..cli import UserError
from ..text import plain
from .folder import Folder
from .options import Options, without


def find_binary() -> Path:
    found = shutil.which(os.environ.get("CLSWEEP", "clsweep"))
    if not found:
        raise UserError("cannot find the clsweep program; run `clsweep fleet`, or set CLSWEEP to its path")
    return Path(found).absolute()


def check_run_options(binary: Path, run_options: Sequence[str]) -> None:
    """Finds a slip here, rather than on every node after an hour in the queue."""
    # A login node has other devices than the nodes, and no run to resume.
    words = [word for word in without(run_options, ["--devices"]) if word != "--resume"]
    done = subprocess.run([binary, "run", "--dry-run", *words], capture_output=True)
    if done.returncode == 2:
        message = done.stderr.decode(errors="replace").strip()
        raise UserError(f"{message} (if that holds only on this machine, add --no-check)")


def script(binary: Path, folder: Folder, run_options: Sequence[str]) -> str:
    command = shlex.join([str(binary), "run", *run_options])
    result = shlex.quote(f"{folder.path}/") + '"$SLURMD_NODENAME".json'
    return f"#!/bin/sh\nexec {command} --out {result}\n"


def sbatch_options(options: Options, folder: Folder, node: str) -> list[str]:
    """These go on the command line, since SBATCH_* variables would override #SBATCH lines."""
    values = {"--partition": options.partition, "--gres": options.gres, "--time": options.time}
    return [
        # By itself --exclusive grants every core, but only the default share of the memory.
        *(["--exclusive", *_all_memory(options)] if options.exclusive else []),
        *(f"{name}={value}" for name, value in values.items() if value),
        *options.sbatch,
        "--nodes=1",
        "--no-requeue",  # a job tied to a failed node would wait for that node
        f"--nodelist={node}",
        "--output=" + str(folder.log(node)).replace("%", "%%"),
    ]


def _all_memory(options: Options) -> list[str]:
    """sbatch refuses --mem beside --mem-per-cpu or --mem-per-gpu."""
    return [] if any(word.startswith("--mem-per-") for word in options.sbatch) else ["--mem=0"]


def preview(job_script: str, options: Options, folder: Folder, nodes: Sequence[str]) -> str:
    """The script, with the command that would submit it for each node as a comment."""
    commands = (shlex.join(["sbatch", *sbatch_options(options, folder, node)]) for node in nodes)
    return job_script + "".join(f"# {plain(command)}\n" for command in commands)
