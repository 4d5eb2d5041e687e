"""The fleet's own options, and those that it passes on to `clsweep run` or `clsweep check`."""

import argparse
import contextlib
import math
import os
import re
import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from .. import typed
from ..cli import Parser, UserError, warn
from ..layout.render import FORMATS
from . import check_options, shell

# Each would make all nodes write one file, or write none.
NOT_FOR_NODES = ("--out", "--benchmark_out", "--benchmark_list_tests", "--dry-run", "--help")
# With these, sbatch would not answer at once with the id of one job that runs our script.
NOT_FOR_SBATCH = ("--array", "--quiet", "--test-only", "--wait", "--wrap")


@dataclass(slots=True)
class Options:
    cluster: str | None
    partition: str | None
    nodes: str | None
    gres: str | None
    time: str | None
    exclusive: bool
    sbatch: list[str]
    wait: float
    out: Path
    threshold: float
    format: str
    check: bool
    dry_run: bool
    gather: Path | None
    health: bool
    run: list[str]  # the options for the nodes

    @property
    def command(self) -> str:
        return "check" if self.health else "run"


def parse(arguments: Sequence[str]) -> Options:
    split = arguments.index("--") if "--" in arguments else len(arguments)
    own, others = _parser().parse_known_args(arguments[:split])
    options = Options(**vars(own), cluster=None, run=[*others, *arguments[split + 1 :]])
    for word in options.run:
        if word.partition("=")[0] in NOT_FOR_NODES:
            raise UserError(f"{word} cannot go to the nodes, which each write their own result; leave it out")
    for word in options.sbatch:
        if not word.startswith("--"):
            raise UserError(
                f"--sbatch={word}: not a long option of sbatch; write it as --sbatch=--account=lab"
            )
        if word.partition("=")[0] in NOT_FOR_SBATCH:
            raise UserError(f"--sbatch={word}: the fleet could not follow such a job; leave it out")
    if not options.gather:
        _settle_where(options)
    if options.nodes and options.nodes.count("[") != options.nodes.count("]"):
        raise UserError(f"--nodes {options.nodes}: a bracket is not closed; write ranges as 'g[01-16]'")
    if options.gather and options.run:
        raise UserError(f"--gather runs nothing, so {options.run[0]} has no meaning; leave it out")
    if options.health:
        options.run = check_options.for_nodes(options.run)
    for name in (word.partition("=")[0] for word in options.run):
        if name in check_options.ONLY_OF_CHECK and not options.health:
            raise UserError(f"{name} is an option of `clsweep check`; add --health, or leave it out")
    return options


def _settle_where(options: Options) -> None:
    """sbatch has ways to name a partition or a cluster that sinfo and squeue do not read. All must agree."""
    given = _take_from_sbatch(options, "--partition", "--part")
    if given and options.partition and given != options.partition:
        raise UserError(f"--partition names {options.partition} and --sbatch names {given}; keep one")
    options.partition = options.partition or given or os.environ.get("SBATCH_PARTITION") or None
    options.cluster = (
        _take_from_sbatch(options, "--clusters", "--cluster")
        or os.environ.get("SLURM_CLUSTERS")
        or os.environ.get("SBATCH_CLUSTERS")
    )
    if options.cluster and ("," in options.cluster or options.cluster == "all"):
        raise UserError(f"a fleet runs on one cluster, not {options.cluster}; give --sbatch=--clusters=NAME")


def _take_from_sbatch(options: Options, name: str, shortest: str) -> str | None:
    """Removes the option, which sbatch lets people abbreviate, and returns its last value."""
    value = None
    for word in list(options.sbatch):
        written, _, rest = word.partition("=")
        if written.startswith(shortest) and name.startswith(written):
            if not rest:
                raise UserError(f"--sbatch={word} has no value; write it as --sbatch={name}=NAME")
            options.sbatch.remove(word)
            value = rest
    return value


_LISTS = (
    "--workloads",
    "--devices",
    "--sizes",
    "--size",
    "--local",
    "--types",
    "--variants",
    "--params",
    "--threads",
    "--against",
)


def measurement(run_options: Sequence[str]) -> dict[str, str | float]:
    """The options that decide what is measured, however they were written. A rerun may be given more time."""
    values: dict[str, str | float] = {}
    name = ""
    for word in run_options:
        if word.startswith("--"):
            name, _, word = word.partition("=")
        earlier = values.get(name, "") if name in _LISTS else ""  # `run` joins a list that is given twice
        values[name] = ",".join(filter(None, [str(earlier), word.replace("×", "x")]))
        if name in ("--min-time", "--case-time", "--warm-up", "--duration", "--memory"):
            with contextlib.suppress(argparse.ArgumentTypeError):  # such as 10x
                values[name] = typed.percentage(word) if name == "--memory" else typed.seconds(word)
    return {
        name: value for name, value in values.items() if name not in ("--budget", "--timeout", "--resume")
    }


def without(words: Sequence[str], names: Collection[str]) -> list[str]:
    """Drops these options, each with its value, whether written `--name value` or `--name=value`."""
    kept = []
    remaining = iter(words)
    for word in remaining:
        if word in names:
            next(remaining, None)
        elif word.partition("=")[0] not in names:
            kept.append(word)
    return kept


def rerun_command(options: Options, node: str) -> str:
    values = {"--partition": options.partition, "--gres": options.gres, "--time": options.time}
    words = ["clsweep", "fleet", f"--nodes={node}", f"--out={options.out}"]
    words += [f"{name}={value}" for name, value in values.items() if value]
    words += [f"--sbatch={word}" for word in options.sbatch]
    words += [f"--sbatch=--clusters={options.cluster}"] if options.cluster else []
    words += ["--health"] if options.health else []
    words += [] if options.exclusive else ["--no-exclusive"]
    words += [] if options.check else ["--no-check"]
    return shell.join([*words, *options.run])


def _threshold(text: str) -> float:
    share = typed.percentage(text)
    if not 0 < share < 1:
        raise argparse.ArgumentTypeError(f'"{text}" is not a percentage above 0 and below 100')
    if doubt := typed.doubt_about_percentage(text):
        warn("clsweep fleet", f"--threshold is taken as {100 * share:g}%, but {doubt}")
    return share


def _time_limit(text: str) -> str:
    """sbatch's own forms stay, where a bare number is minutes. It takes no units, so those are converted."""
    if not re.search(r"\d *[a-z]", typed.word(text)):
        return text
    minutes, seconds = divmod(math.ceil(typed.seconds(text)), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"


def _parser() -> Parser:
    parser = Parser(
        "clsweep fleet",
        "Runs the same measurement on each node of a Slurm partition, and flags nodes that fail or are\n"
        "slower than their like. Options that are not listed here go to `clsweep run`, or with\n"
        "--health to `clsweep check`.",
        "clsweep fleet --partition gpu --nodes 'g[01-16]' --gres gpu:4 --out accept --devices gpu\n"
        "  clsweep fleet --health --partition gpu --out health --duration 5m",
    )
    parser.allow_abbrev = False  # an option of `run` must never be taken for one of these
    add = parser.add_argument
    add("--health", action="store_true", help="run `clsweep check`, and give each device its verdict")
    add("--partition", metavar="NAME", help="default: $SBATCH_PARTITION, or else the cluster's default")
    add("--nodes", metavar="LIST", help="names such as 'g[01-16],g20'; default: all of the partition")
    add("--gres", metavar="LIST", help="what each job asks for, such as gpu:4")
    add(
        "--time",
        metavar="LIMIT",
        type=_time_limit,
        help="of each job: 2h, or as sbatch takes it (the partition's)",
    )
    add("--no-exclusive", dest="exclusive", action="store_false", help="share the nodes with other jobs")
    add("--sbatch", metavar="OPTION", action="append", default=[], help="more for sbatch: --sbatch=--qos=low")
    add(
        "--wait",
        metavar="TIME",
        type=typed.seconds,
        default=3600,
        help="give up a job that has not run for so long (1h)",
    )
    dated = Path(time.strftime("clsweep-fleet-%Y%m%d-%H%M%S"))
    add(
        "--out",
        metavar="DIR",
        type=typed.folder,
        default=dated,
        help="a folder that the nodes share (a new one)",
    )
    add("--threshold", metavar="PERCENT", type=_threshold, default=0.1, help="how much slower is slow (10)")
    add("--format", type=typed.table_format, choices=FORMATS, default="text", help="of the table (text)")
    add("--no-check", dest="check", action="store_false", help="do not try the nodes' options here first")
    add("--dry-run", action="store_true", help="print the job script and submit nothing")
    add("--gather", metavar="DIR", type=Path, help="print the table of an earlier fleet; needs no Slurm")
    return parser
