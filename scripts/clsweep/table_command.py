"""clsweep table: tables from saved results."""

import argparse
import gc
from pathlib import Path

from . import cli, kinds, speed_ups, typed, views
from .files import STDOUT, check_output, write_output
from .reader import load_results
from .render import FORMATS, render
from .specs.catalog import load_catalog
from .summary_tables import devices_of

COMMAND = "clsweep table"


def add_inputs(parser: cli.Parser) -> None:
    parser.add_argument(
        "files",
        nargs="+",
        type=typed.input_file,
        metavar="FILE",
        help="result files, folders of them, or - for stdin",
    )
    parser.add_argument(
        "--specs",
        type=typed.input_file,
        metavar="FILE.csv",
        help="prices and datasheet peaks: columns device, price, currency, peak_gflops, peak_gb_per_s",
    )


def require_for_inputs(options: argparse.Namespace, *modules: str) -> None:
    """Call it before any input is read, since it may restart the command."""
    cli.require(*modules, *(["charset_normalizer"] if options.specs else []))


def main() -> int:
    parser = cli.Parser(COMMAND, "Print tables from saved results.", f"{COMMAND} run.json --view sizes")
    add_inputs(parser)
    parser.add_argument(
        "--format",
        type=typed.table_format,
        choices=FORMATS,
        help="md, tex and txt work too (default: text)",
    )
    parser.add_argument(
        "--view", type=typed.word, choices=views.VIEWS, default="summary", help="default: summary"
    )
    parser.add_argument(
        "--out", type=typed.output_file, default=STDOUT, metavar="FILE", help="default: -, which is stdout"
    )
    options = parser.parse_intermixed_args()
    check_output(options.out, filter(None, [*options.files, options.specs]))
    kinds.check_replaceable(options.out, kinds.TABLES)
    if not options.format:
        _warn_about_suffix(options.out)
        options.format = "text"
    if options.specs and options.format == "csv" and options.view not in ("summary", "peaks"):
        raise cli.UserError(f"the {options.view} view has no place for --specs in CSV; use --view peaks")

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
    write_output(options.out, render(tables, options.format))
    return 0


def _warn_about_suffix(path: Path) -> None:
    suffix = path.suffix.lower()
    if suffix in (".htm", ".html", ".json", ".pdf", ".xlsx"):
        hint = "`clsweep report` writes a page" if "htm" in suffix else "--format names the others"
        cli.warn(COMMAND, f"there is no {suffix} format, so {path} gets plain text; {hint}")
    elif (named := typed.FORMAT_BY_SUFFIX.get(suffix, "text")) != "text":
        cli.warn(COMMAND, f"{path} gets plain text; give --format {named} for what its name suggests")
