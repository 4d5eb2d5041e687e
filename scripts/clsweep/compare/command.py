"""clsweep compare: what really changed?"""

import argparse
import gc
import math
from pathlib import Path

from .. import cli, typed
from ..model import Result
from ..reading.reader import label_devices, load_results
from ..table.summary_tables import doubts

COMMAND = "clsweep compare"


def main() -> int:
    options = _parser().parse_args()
    cli.require("scipy")  # before any input is read, since it may restart the command
    gc.disable()  # nothing here makes cycles, and looking for them among many cases is slow
    old, new = _load_side(options.old), _load_side(options.new)
    from . import comparison, matching, output, sentences  # these import SciPy

    matching.name_integer_types([*old, *new])
    searched = any(case.trial for result in (*old, *new) for case in result.cases)
    before, after = (matching.subjects(side, searched) for side in (old, new))
    if options.old_device is not None:
        before = [matching.choose(before, options.old_device, "old")]
    if (wanted := options.new_device) is not None:
        gone = options.strict and not matching.named(after, wanted) and matching.named(before, wanted)
        before, after = (gone, []) if gone else (before, [matching.choose(after, wanted, "new")])
    drift = None if options.drift is None else math.log1p(options.drift)
    chosen = (options.old_device is not None, options.new_device is not None)
    found = comparison.compare(before, after, options.threshold, drift, chosen, (len(old), len(new)))
    fails_strictly = options.strict and found.lost
    if not (found.devices or found.stopped_being_ok or found.became_ok or fails_strictly):
        nothing = f"{options.old} and {options.new} have no measured case in common; {_why(old, new)}"
        raise cli.UserError(" ".join([*map(sentences.about_device, found.vanished_devices), nothing]))
    warnings = [
        f"Warning ({side}): {doubt}"
        for side, results in (("old", old), ("new", new))
        for doubt in dict.fromkeys(doubt for result in results for doubt in doubts(result))
    ]
    text = output.as_json(found, warnings) if options.json else output.as_text(found, warnings, options.all)
    cli.write_stdout(text)
    return 1 if found.slowdown or fails_strictly else 0


def _why(old: list[Result], new: list[Result]) -> str:
    before, after = ({case.is_users for result in side for case in result.cases} for side in (old, new))
    if before and after and not before & after:
        return "one holds a user's kernel and the other built-in workloads, which differ whatever their names"
    return "run both with the same options, or pair devices with --old-device and --new-device"


def _parser() -> cli.Parser:
    parser = cli.Parser(
        COMMAND,
        "Say what really changed between two runs. Exits 1 on a real slowdown.",
        f"{COMMAND} before.json after.json --threshold 10",
    )
    for side in ("old", "new"):
        parser.add_argument(
            side,
            type=typed.input_file,
            metavar=side.upper(),
            help="a result file, a folder of repeated runs, or - for stdin",
        )
    parser.add_argument(
        "--threshold",
        type=_percent,
        default=0.05,
        metavar="PERCENT",
        help="the least change that counts (default: 5)",
    )
    parser.add_argument(
        "--drift",
        type=_percent,
        metavar="PERCENT",
        help="how much two identical runs typically differ (default: by the kind of device)",
    )
    for side in ("old", "new"):
        parser.add_argument(
            f"--{side}-device",
            metavar="DEVICE",
            help=f"take one device of {side.upper()}: an id, a kind or part of a name",
        )
    parser.add_argument(
        "--strict",
        action="store_true",
        help="also exit 1 if a device or a case vanished, or stopped being ok",
    )
    parser.add_argument("--all", action="store_true", help="list every case, changed or not")
    parser.add_argument("--json", action="store_true", help="print everything as JSON")
    return parser


def _percent(text: str) -> float:
    if doubt := typed.doubt_about_percentage(text):
        raise argparse.ArgumentTypeError(doubt)
    return typed.percentage(text)


def _load_side(path: Path) -> list[Result]:
    results = load_results([path])
    for result in results:
        label_devices([result])  # repeats of one run: the file's name is no part of a device's
    return results
