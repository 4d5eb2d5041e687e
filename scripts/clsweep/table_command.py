"""clsweep table: tables from saved results."""

import argparse
import gc
from pathlib import Path

from . import cli, speed_ups, views
from .files import check_output, write_atomic
from .load import load_results
from .render import FORMATS, render
from .specs.catalog import load_catalog
from .summary_tables import devices_of

COMMAND = "clsweep table"


def add_inputs(parser: cli.Parser) -> None:
    parser.add_argument(
        "files", nargs="+", type=Path, metavar="FILE", help="result files, or folders of them"
    )
    parser.add_argument(
        "--specs",
        type=Path,
        metavar="FILE.csv",
        help="prices and datasheet peaks: columns device, price, currency, peak_gflops, peak_gb_per_s",
    )


def require_for_inputs(options: argparse.Namespace, *modules: str) -> None:
    """Call it before any input is read, since it may restart the command."""
    cli.require(*modules, *(["charset_normalizer"] if options.specs else []))


def main() -> int:
    parser = cli.Parser(COMMAND, "Print tables from saved results.", f"{COMMAND} run.json --view sizes")
    add_inputs(parser)
    parser.add_argument("--format", type=_word, choices=FORMATS, default="text", help="default: text")
    parser.add_argument("--view", type=_word, choices=views.VIEWS, default="summary", help="default: summary")
    parser.add_argument("--out", type=Path, metavar="FILE", help="write to this file instead of stdout")
    options = parser.parse_intermixed_args()
    if options.specs and options.format == "csv" and options.view not in ("summary", "peaks"):
        raise cli.UserError(f"the {options.view} view has no place for --specs in CSV; use --view peaks")
    if options.out:
        check_output(options.out, filter(None, [*options.files, options.specs]))

    require_for_inputs(options)

    gc.disable()  # nothing here makes cycles, and looking for them among many cases is slow
    results = load_results(options.files, with_advice=options.view in views.VIEWS_OF_ADVICE)
    catalog = load_catalog(options.specs, devices_of(results)) if options.specs else None
    if options.format == "csv":
        tables = views.for_csv(options.view, results, catalog)
        missing = speed_ups.missing(results) if options.view == "summary" else []
        for note in missing + views.warnings(results) + (catalog.notes if catalog else []):
            cli.warn(COMMAND, note)
    else:
        tables = views.for_people(options.view, results, catalog)
    output = render(tables, options.format)
    if options.out:
        write_atomic(options.out, output)
    else:
        cli.write_stdout(output)
    return 0


def _word(text: str) -> str:
    return text.strip().lower()
