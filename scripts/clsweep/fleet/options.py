"""The fleet's own options, and those that it passes on to `clsweep run`."""

import argparse
import math
import shlex
import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..cli import Parser, UserError
from ..render import FORMATS

# Each would make all nodes write one file, or write none.
NOT_FOR_NODES = ("--out", "--benchmark_out", "--benchmark_list_tests", "--dry-run", "--help")


@dataclass(slots=True)
class Options:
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
    run: list[str]


def parse(arguments: Sequence[str]) -> Options:
    split = arguments.index("--") if "--" in arguments else len(arguments)
    own, others = _parser().parse_known_args(arguments[:split])
    options = Options(**vars(own), run=[*others, *arguments[split + 1 :]])
    for word in options.run:
        if word.partition("=")[0] in NOT_FOR_NODES:
            raise UserError(f"{word} cannot go to the nodes, which each write their own result; leave it out")
    for word in options.sbatch:
        if not word.startswith("--"):
            raise UserError(
                f"--sbatch={word}: not a long option of sbatch; write it as --sbatch=--account=lab"
            )
    if options.nodes and options.nodes.count("[") != options.nodes.count("]"):
        raise UserError(f"--nodes {options.nodes}: a bracket is not closed; write ranges as 'g[01-16]'")
    if options.gather and options.run:
        raise UserError(f"--gather runs nothing, so {options.run[0]} has no meaning; leave it out")
    return options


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
    words += [] if options.exclusive else ["--no-exclusive"]
    words += [] if options.check else ["--no-check"]
    return shlex.join([*words, *options.run])


def _positive(text: str) -> float:
    try:
        if 0 < float(text) < math.inf:
            return float(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"{text!r} is not a number above 0")


def _percent(text: str) -> float:
    value = _positive(text.removesuffix("%"))
    if value >= 100:
        raise argparse.ArgumentTypeError(f"{text!r} is not a percentage below 100")
    return value / 100


def _parser() -> Parser:
    parser = Parser(
        "clsweep fleet",
        "Runs the same measurement on each node of a Slurm partition, and flags nodes that fail or are\n"
        "slower than their like. Options that are not listed here go to `clsweep run`.",
        "clsweep fleet --partition gpu --nodes 'g[01-16]' --gres gpu:4 --out accept --devices gpu",
    )
    parser.allow_abbrev = False  # an option of `run` must never be taken for one of these
    add = parser.add_argument
    add("--partition", metavar="NAME", help="default: the cluster's default partition")
    add("--nodes", metavar="LIST", help="names such as 'g[01-16],g20'; default: all of the partition")
    add("--gres", metavar="LIST", help="what each job asks for, such as gpu:4")
    add("--time", metavar="LIMIT", help="each job's time limit as sbatch takes it; default: the partition's")
    add("--no-exclusive", dest="exclusive", action="store_false", help="share the nodes with other jobs")
    add("--sbatch", metavar="OPTION", action="append", default=[], help="more for sbatch: --sbatch=--qos=low")
    add("--wait", metavar="S", type=_positive, default=3600, help="cancel jobs still queued then (3600)")
    dated = Path(time.strftime("clsweep-fleet-%Y%m%d-%H%M%S"))
    add("--out", metavar="DIR", type=Path, default=dated, help="a folder that the nodes share (a new one)")
    add("--threshold", metavar="PERCENT", type=_percent, default=0.1, help="how much slower is slow (10)")
    add("--format", type=str.lower, choices=FORMATS, default="text", help="of the table (text)")
    add("--no-check", dest="check", action="store_false", help="do not try the options of `run` here first")
    add("--dry-run", action="store_true", help="print the job script and submit nothing")
    add("--gather", metavar="DIR", type=Path, help="print the table of an earlier fleet; needs no Slurm")
    return parser
