"""clsweep table: tables from saved results."""

import argparse
import gc
from collections.abc import Sequence
from pathlib import Path

from .. import cli, kinds, naming, typed
from ..files import STDOUT, check_output, write_output
from ..layout import escape
from ..layout.render import FORMATS, render
from ..model import Result
from ..reading.reader import load_results
from ..specs.catalog import load_catalog
from . import selection, views
from .cases_view import CaseRecords
from .cells import METRICS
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


def add_baseline_option(parser: cli.Parser) -> None:
    parser.add_argument(
        "--baseline", type=typed.device, metavar="DEVICE", help="what speed-ups are against (default: openmp)"
    )


def require_for_inputs(options: argparse.Namespace, *modules: str) -> None:
    """Call it before any input is read, since it may restart the command."""
    cli.require(*modules, *(["charset_normalizer"] if options.specs else []))


def main() -> int:
    options = _parser().parse_intermixed_args()
    check_output(options.out, filter(None, [*options.files, options.specs]))
    kinds.check_replaceable(options.out, kinds.TABLES)
    _refuse_what_has_no_place(options)
    if not options.format:
        _warn_about_suffix(options.out)
        options.format = "text"
    require_for_inputs(options)

    gc.disable()  # nothing here makes cycles, and looking for them among many cases is slow
    records = CaseRecords() if options.view == "cases" else None
    scope = views.VIEWS_OF_ADVICE.get(options.view)
    results = load_results(options.files, bool(scope), records.add if records else None, scope or "all")
    naming.rename(results, options.rename)
    catalog = load_catalog(options.specs, devices_of(results)) if options.specs else None
    chosen = selection.with_baseline(results, options.baseline or "")
    if options.view == "health":
        selection.narrow_examined(chosen, results, options.devices)
    else:
        selection.narrow(chosen, results, options.workloads, options.types, options.devices)
    if options.metric and options.view != "speedup":
        selection.choose_metric(chosen, results, options.metric)
    if catalog:
        catalog.specs = {device: spec for device, spec in catalog.specs.items() if device.cases}

    if records:
        text, notes = records.written(results, options.format), views.warnings(results)
    elif options.format == "csv":
        tables, notes = views.for_csv(options.view, results, catalog, chosen)
        text = render(tables, "csv")
    else:
        tables, notes = views.for_people(options.view, results, catalog, chosen, options.format), []
        text = render(tables, options.format)
    for note in notes + (_unprintable_names(results) if options.format == "latex" else []):
        _warn(note)
    write_output(options.out, text)
    return 0


def _parser() -> cli.Parser:
    example = f'{COMMAND} run.json --view speedup --rename "gpu=Our GPU" --format tex'
    parser = cli.Parser(COMMAND, "Print tables from saved results.", example)
    add_inputs(parser)
    parser.add_argument(
        "--format", type=typed.table_format, choices=FORMATS, help="md, tex and txt work too (default: text)"
    )
    parser.add_argument(
        "--view",
        type=typed.view,
        choices=views.VIEWS,
        default="summary",
        metavar="VIEW",
        help=f"one of {', '.join(views.VIEWS)} (default: summary)",
    )
    parser.add_argument(
        "--metric",
        type=typed.word,
        choices=METRICS,
        help="what the cells hold (default: each workload's own rate)",
    )
    add_baseline_option(parser)
    for option, meaning in {
        "--workloads": "only these, by name or group",
        "--devices": "only these: ids, gpu, cpu, openmp, serial, or parts of names",
        "--types": "only these, such as f32,f64",
    }.items():
        parser.add_argument(option, action="append", default=[], metavar="LIST", help=meaning)
    naming.add_rename_option(parser)
    parser.add_argument(
        "--out", type=typed.output_file, default=STDOUT, metavar="FILE", help="default: -, which is stdout"
    )
    return parser


def _refuse_what_has_no_place(options: argparse.Namespace) -> None:
    view = options.view
    if options.specs and view == "cases":
        raise cli.UserError("the cases view has no place for --specs; use --view peaks")
    if options.specs and options.format == "csv" and view not in ("summary", "peaks"):
        raise cli.UserError(f"the {view} view has no place for --specs in CSV; use --view peaks")
    if options.baseline and view not in ("summary", "speedup"):
        raise cli.UserError(f"--baseline: the {view} view shows no speed-ups; use --view speedup")
    if view == "health" and (options.workloads or options.types):
        raise cli.UserError("the health view shows no cases; leave --workloads and --types out")
    why_not = {
        "speedup": "compares wall times" * (options.metric != "wall_seconds"),
        "peaks": "has a unit for each peak",
        "problems": "shows no figures",
        "health": "shows no figures",
        "cases": "has a column for every metric",
    }.get(view)
    if options.metric and why_not:
        raise cli.UserError(f"--metric: the {view} view {why_not}; use --view sizes, or leave --metric out")


def _unprintable_names(results: Sequence[Result]) -> list[str]:
    return [
        f'LaTeX without packages prints "{device.label}" as "{printed}"; --rename gives it another name'
        for device in devices_of(results)
        if (printed := escape.latex_letters(device.label)).count("?") > device.label.count("?")
    ]


def _warn(message: str) -> None:
    cli.warn(COMMAND, message, always_wrapped=True)


def _warn_about_suffix(path: Path) -> None:
    suffix = path.suffix.lower()
    if suffix in (".htm", ".html", ".json", ".pdf", ".xlsx"):
        hint = "`clsweep report` writes a page" if "htm" in suffix else "--format names the others"
        _warn(f"there is no {suffix} format, so {path} gets plain text; {hint}")
    elif (named := typed.FORMAT_BY_SUFFIX.get(suffix, "text")) != "text":
        _warn(f"{path} gets plain text; give --format {named} for what its name suggests")
