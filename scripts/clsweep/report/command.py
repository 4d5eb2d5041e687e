"""clsweep report: one self-contained page with plots, or one plot."""

import argparse
import gc
import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from .. import cli, kinds, naming, typed
from ..files import STDOUT, check_output, write_atomic, write_output
from ..reading.reader import load_results
from ..specs.catalog import load_catalog
from ..table import views
from ..table.command import add_baseline_option, add_inputs, require_for_inputs
from ..table.selection import with_baseline
from ..table.summary_tables import devices_of
from ..text import plain
from .plots import plots_of, slug

COMMAND = "clsweep report"
PLOTTED_RUNS = 4
FORMATS = ("svg", "png", "pdf")


def _options() -> argparse.Namespace:
    parser = cli.Parser(
        COMMAND,
        "Write one self-contained HTML page with plots and tables, or one of its plots.",
        f"{COMMAND} desktop.json server.json --out report.html --figures figures\n"
        f"  {COMMAND} run.json --out chart.pdf --rename 'gpu=Our GPU'",
    )
    add_inputs(parser)
    parser.add_argument(
        "--out",
        type=typed.output_file,
        required=True,
        metavar="FILE",
        help="the page to write, or - for stdout; a name in .pdf, .svg or .png gets one plot instead",
    )
    parser.add_argument(
        "--plot",
        type=plain,
        metavar="NAME",
        help="which plot that is, named as by --figures (default: the page's first)",
    )
    parser.add_argument(
        "--figures", type=typed.folder, metavar="DIR", help="also save each plot as SVG, PNG and PDF"
    )
    parser.add_argument("--title", type=plain, metavar="TEXT", help="the page's heading, or the one plot's")
    add_baseline_option(parser)
    naming.add_rename_option(parser)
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
    suffix = options.out.suffix.lower()[1:]
    if suffix == "json":
        parser.error(f"--out {options.out} is named like a result file, but gets a page: end it in .html")
    if suffix in ("eps", "ps", "jpg", "jpeg", "gif", "tif", "tiff", "webp"):
        parser.error(
            f"there is no .{suffix} format: end --out in .pdf, .svg or .png, or in .html for the page"
        )
    if options.plot is not None and suffix not in FORMATS:
        parser.error("--plot chooses one plot: end --out in .pdf, .svg or .png")
    return options


def main() -> int:
    options = _options()
    suffix = options.out.suffix.lower()[1:]
    require_for_inputs(options, "jinja2", "matplotlib")

    wants_files = suffix in FORMATS or options.figures
    gc.disable()  # looking for cycles among many cases is slow
    results = load_results(options.files, with_advice=True, scope="all" if wants_files else "largest")
    gc.freeze()
    gc.enable()
    naming.rename(results, options.rename)
    selection = with_baseline(results, options.baseline or "")
    catalog = load_catalog(options.specs, devices_of(results)) if options.specs else None
    if options.figures:
        _make_folder(options.figures)
    check_output(options.out, filter(None, [*options.files, options.specs]))
    kinds.check_replaceable(options.out, kinds.CHART if suffix in FORMATS else kinds.PAGE)

    plots = plots_of(results, selection, options.plot_runs)
    charts = plots.by_name()
    chosen = _chosen(list(charts), options.plot) if suffix in FORMATS else None
    files = _files_in(options.figures, charts) if options.figures else {}
    # These need packages that require_for_inputs has only now vouched for.
    from .draw import draw
    from .page import page
    from .pictures import as_element, as_file, has_letters_for

    svgs = {}
    for name, chart in charts.items() if files or not chosen else ():
        figure = draw(chart)
        for path in files.get(name, ()):
            write_atomic(path, as_file(figure, name, path.suffix[1:]))
        if not chosen:
            svgs[name] = as_element(figure, name, chart.title)
    if chosen:
        chart = replace(charts[chosen], title=options.title or charts[chosen].title)
        write_atomic(options.out, as_file(draw(chart), chosen, suffix))
    else:
        write_output(options.out, page(results, selection, plots, svgs, catalog, options.title))
    for name in (
        [options.title or "", *(device.label for device in devices_of(results))] if wants_files else ()
    ):
        if not has_letters_for(name):
            cli.warn(COMMAND, f'the plots\' font draws boxes for letters of "{name}"; give another name')
    # A chart has no room for what the page would warn of.
    for note in (views.warnings(results) if chosen else []) + (catalog.notes if catalog else []):
        cli.warn(COMMAND, note)
    if options.out != STDOUT:
        cli.warn(COMMAND, f"wrote {options.out}" + f", the plot {chosen}" * bool(chosen))
    return 0


def _chosen(names: list[str], wanted: str | None) -> str:
    """The leading plot, or the one with this name, or the only one whose name starts so."""
    if not names:
        raise cli.UserError(
            "these results give no plot; end --out in .html for a page that says what they hold"
        )
    if wanted is None:
        return names[0]
    word = slug(re.sub(rf"\.({'|'.join(FORMATS)})$", "", wanted), len(wanted))
    found = [word] if word in names else [name for name in names if word and name.startswith(word)]
    if len(found) != 1:
        cause = "matches several plots" if found else "is no plot of these results"
        raise cli.UserError(f'--plot: "{wanted}" {cause}; choose one of {", ".join(found or names)}')
    return found[0]


def _files_in(folder: Path, names: Iterable[str]) -> dict[str, list[Path]]:
    """Refuses before any is written. Release 1.0 did not sign its plots, whose names have a number second."""
    files = {name: [folder / f"{name}.{suffix}" for suffix in FORMATS] for name in names}
    for name, paths in files.items():
        kind = kinds.PICTURE if re.match(r"\w+-\d+-", name) else kinds.CHART
        for path in paths:
            kinds.check_replaceable(path, kind, "choose another folder for --figures")
    return files


def _make_folder(path: Path) -> None:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise cli.UserError(
            f"{path}: cannot make this folder: {error.strerror}; choose another path"
        ) from None
