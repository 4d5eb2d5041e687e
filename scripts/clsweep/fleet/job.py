"""What is submitted for one node: a script and the options of sbatch."""

import os
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

from ..cli import UserError
from ..text import plain
from . import shell
from .folder import Folder
from .follow import say
from .options import Options, without
from .slurm import Node


def find_binary() -> Path:
    found = shutil.which(os.environ.get("CLSWEEP", "clsweep"))
    if not found:
        raise UserError("cannot find the clsweep program; run `clsweep fleet`, or set CLSWEEP to its path")
    return Path(found).absolute()


def try_options(binary: Path, run_options: Sequence[str], command: str) -> None:
    """Finds a slip here, rather than on every node after an hour in the queue."""
    # A login node has other devices than the nodes, and no run to resume.
    words = [word for word in without(run_options, ["--devices"]) if word != "--resume"]
    done = subprocess.run([binary, command, "--dry-run", *words], capture_output=True)
    message = done.stderr.decode(errors="replace").strip()
    if done.returncode == 2:
        raise UserError(f"{message} (if that holds only on this machine, add --no-check)")
    for line in message.replace("\n  ", " ").splitlines():  # a long warning goes on in indented lines
        if line.lower().startswith("warning"):  # of how an option was read; the rest is about this machine
            say(line)


def script(binary: Path, folder: Folder, run_options: Sequence[str], command: str = "run") -> str:
    words = shell.join([str(binary), command, *run_options])
    result = shell.quote(f"{folder.path}/") + '"$SLURMD_NODENAME".json'
    return f"#!/bin/sh\nexec {words} --out {result}\n"


def sbatch_options(options: Options, folder: Folder, node: str, partition: str = "") -> list[str]:
    """These go on the command line, since SBATCH_* variables would override #SBATCH lines."""
    values = {"--partition": partition or options.partition, "--gres": options.gres, "--time": options.time}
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


def preview(job_script: str, options: Options, folder: Folder, nodes: Sequence[Node]) -> str:
    """The script, with the command that would submit it for each node as a comment."""
    commands = (shell.join(["sbatch", *sbatch_options(options, folder, n.name, n.partition)]) for n in nodes)
    return job_script + "".join(f"# {plain(command)}\n" for command in commands)
