"""clsweep report: one self-contained page with plots."""

from pathlib import Path

from .. import cli, kinds, typed
from ..files import STDOUT, check_output, write_atomic, write_output
from ..reader import load_results
from ..specs.catalog import load_catalog
from ..summary_tables import devices_of
from ..table_command import add_inputs, require_for_inputs
from ..text import plain

COMMAND = "clsweep report"
PLOTTED_RUNS = 4


def main() -> int:
    parser = cli.Parser(
        COMMAND,
        "Write one self-contained HTML page with plots and tables.",
        f"{COMMAND} desktop.json server.json --out report.html --figures figures",
    )
    add_inputs(parser)
    parser.add_argument(
        "--out",
        type=typed.output_file,
        required=True,
        metavar="PAGE.html",
        help="the page to write, or - for stdout",
    )
    parser.add_argument(
        "--figures", type=typed.folder, metavar="DIR", help="also save each plot as SVG, PNG and PDF"
    )
    parser.add_argument("--title", type=plain, metavar="TEXT", help="the page's heading")
    parser.add_argument(
        "--plot-runs",
        type=int,
        default=PLOTTED_RUNS,
        metavar="N",
        help=f"plot the devices of the first N files; tables cover them all (default: {PLOTTED_RUNS})",
    )
    options = parser.parse_intermixed_args()
    if options.plot_runs < 1:
        parser.error("--plot-runs must be at least 1")
    if options.out.suffix.lower() == ".json":
        parser.error(f"--out {options.out} is named like a result file, but gets a page: end it in .html")
    require_for_inputs(options, "jinja2", "matplotlib")

    results = load_results(options.files, with_advice=True)
    catalog = load_catalog(options.specs, devices_of(results)) if options.specs else None
    if options.figures:
        _make_folder(options.figures)
    check_output(options.out, filter(None, [*options.files, options.specs]))
    kinds.check_replaceable(options.out, kinds.PAGE)
    from .page import page

    html, pictures = page(results, catalog, options.title, options.plot_runs, bool(options.figures))
    for name in pictures:
        kinds.check_replaceable(options.figures / name, kinds.PICTURE, "choose another folder for --figures")
    for name, content in pictures.items():
        write_atomic(options.figures / name, content)
    write_output(options.out, html)
    for note in catalog.notes if catalog else []:
        cli.warn(COMMAND, note)
    if options.out != STDOUT:
        cli.warn(COMMAND, f"wrote {options.out}")
    return 0


def _make_folder(path: Path) -> None:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise cli.UserError(
            f"{path}: cannot make this folder: {error.strerror}; choose another path"
        ) from None
