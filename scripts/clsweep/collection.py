"""Validates the collection in results/ and regenerates the Markdown and the digest that are made from it."""

import json
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from urllib.parse import quote

from . import cli, gpu_against_cpu, kinds, naming, summary, yardsticks
from .files import MIB, read_limited, write_atomic
from .kinds import GENERATED_MARK
from .layout import escape
from .layout.render import render
from .layout.tables import Cell, Table, measured_cell
from .model import Case, Device, Result
from .reading.reader import label_devices, load_result
from .reading.strict_json import read_json
from .table import speed_ups, views
from .table.cells import device_cell
from .table.selection import with_baseline
from .table.summary_tables import devices_of, peaks_table
from .text import counted, plain, shorten

COMMAND = "collect.py"
BEGIN, END = "<!-- results:begin -->", "<!-- results:end -->"
ANSWER_BEGIN, ANSWER_END = "<!-- answer:begin -->", "<!-- answer:end -->"


def main() -> int:
    parser = cli.Parser(
        COMMAND,
        "Validate results/, and regenerate its index, its tables and the README's tables.",
        "cp run.json results/my-machine.json && python3 scripts/collect.py",
    )
    parser.add_argument(
        "--check", action="store_true", help="change nothing; exit 1 if a file is out of date"
    )
    parser.add_argument(
        "--root",
        type=Path,
        default=Path(__file__).resolve().parents[2],
        metavar="DIR",
        help="the folder that holds README.md and results/ (default: this checkout)",
    )
    options = parser.parse_args()
    cli.require("jsonschema")
    wanted = generated_files(options.root)
    stale = [path for path, text in wanted.items() if _read(path) != text]
    for path in stale:
        if not options.check and path != options.root / "README.md":  # only its tables are replaced
            kinds.check_replaceable(path, kinds.GENERATED, "give it another name")
    for path in stale:
        name, text = path.relative_to(options.root), wanted[path]
        if options.check:
            cli.warn(COMMAND, f"{name} differs from the JSON; run python3 scripts/collect.py")
        elif text is None:
            path.unlink()
            cli.warn(COMMAND, f"removed {name}")
        else:
            write_atomic(path, text)
            cli.warn(COMMAND, f"wrote {name}")
    return 1 if stale and options.check else 0


def generated_files(root: Path) -> dict[Path, str | None]:
    """What each generated file should hold; None for the tables of a run that is gone."""
    folder = root / "results"
    validate = _validator(folder / "schema.json")
    runs = [validate(path) for path in sorted(folder.rglob("*.json")) if path != folder / "schema.json"]
    ranked = [run for run in runs if run.path.parent == folder]
    if not ranked:
        raise cli.UserError(f"{folder}: no result file; copy one there from `clsweep run`")
    for note in speed_ups.missing(ranked):
        cli.warn(COMMAND, note)
    files: dict[Path, str | None] = {
        path: None for path in sorted(folder.glob("*.md")) if (_read(path) or "").startswith(GENERATED_MARK)
    }
    for run in ranked:
        if run.path.stem.casefold() == "readme":
            raise cli.UserError(f"{run.path}: its tables would replace the index; name it after its machine")
        files[run.path.with_suffix(".md")] = _run_page(run)
    files[folder / yardsticks.FILE_NAME] = yardsticks.digest(ranked)
    label_devices(ranked)
    files[folder / "README.md"] = _index(ranked, [run for run in runs if run not in ranked], folder)
    files[root / "README.md"] = _with_headline(root / "README.md", ranked)
    return files


def _validator(schema_path: Path) -> Callable[[Path], Result]:
    import jsonschema

    validator = jsonschema.Draft202012Validator(json.loads(read_limited(schema_path, MIB)))

    def validate(path: Path) -> Result:
        result = load_result(path, with_advice=path.parent == schema_path.parent)  # only those get tables
        for error in validator.iter_errors(read_json(path)):
            where = "/".join(map(str, error.absolute_path)) or "the top level"
            raise cli.UserError(
                f"{path}: breaks the schema at {where}: {shorten(error.message, 120)}; repeat the run"
            )
        for case in result.cases:
            _check_rates(path, case)
        return result

    return validate


def _check_rates(path: Path, case: Case) -> None:
    """The ranking is by the stored rates, so they must follow from the stored times."""
    load_rate = 1 / case.ns_per_load if case.ns_per_load else None
    for rate, amount in ((case.gb_per_s, case.bytes), (case.gops, case.ops), (load_rate, case.loads)):
        if rate is not None and abs(rate * 1e9 * case.median - amount) > 1e-3 * amount:
            raise cli.UserError(
                f"{path}: the rate of {case.name} does not follow from its time; repeat the run"
            )


def _read(path: Path) -> str | None:
    if not path.is_file():
        return None
    return read_limited(path, 64 * MIB).decode(errors="surrogateescape").replace("\r\n", "\n")


def _run_page(run: Result) -> str:
    naming.rename([run], [])
    source = f"[{escape.markdown(plain(run.path.name))}]({quote(run.path.name)})"
    about = f"Tables from {source}, measured on {escape.markdown(run.date[:10])}."
    blocks = [GENERATED_MARK, f"# {escape.markdown(run.name)}", about]
    if run.command:
        blocks.append(f"    {run.command}")
    if run.advice:
        blocks += ["### Advice", "\n".join(f"- {escape.markdown_line(line)}" for line in run.advice)]
    tables = views.for_people("summary", [run], output_format="markdown")
    for view in ("health", "sizes", "local", "problems"):
        tables += [table for table in views.detail(view, [run], with_baseline([run])) if table.rows]
    return "\n\n".join([*blocks, render(tables, "markdown")])


def _index(ranked: Sequence[Result], others: Sequence[Result], folder: Path) -> str:
    def listed(run: Result) -> str:
        target = run.path.with_suffix(".md") if run in ranked else run.path
        name = run.name if run in ranked else plain(run.path.relative_to(folder).as_posix())
        link = f"[{escape.markdown(name)}]({quote(target.relative_to(folder).as_posix())})"
        ok = sum(case.ok for case in run.cases)
        cases = f"{ok} of {counted(len(run.cases), 'case')} ok"
        verdict = f", health check: {run.check.verdict}" if run.check else ""
        return f"- {link}: {escape.markdown(run.date[:10])}, {cases}{verdict}"

    peaks = [(run, device, summary.peaks(device)) for run in ranked for device in run.devices]
    compute = _ranking("f32 GFLOPS", [(r, d, p.gflops, p.arithmetic.get("f32")) for r, d, p in peaks])
    memory = _ranking("memory GB/s", [(r, d, p.gb_per_s, p.memory) for r, d, p in peaks])
    memory.notes += views.warnings(ranked)
    blocks = [
        GENERATED_MARK,
        "# Results",
        "To add a machine, run `clsweep run --out results/NAME.json` and then `python3 scripts/collect.py`.",
        "## Rankings",
        render([compute, memory], "markdown").rstrip(),
        "## Runs",
        "\n".join(map(listed, ranked)),
    ]
    if others:
        blocks += ["## Further runs, not ranked", "\n".join(map(listed, others))]
    return "\n\n".join(blocks) + "\n"


def _ranking(unit: str, entries: list[tuple[Result, Device, float | None, Case | None]]) -> Table:
    ordered = sorted((entry for entry in entries if entry[2]), key=lambda entry: -(entry[2] or 0))
    rows: list[list[Cell | str]] = [
        [
            Cell(str(rank), rank),
            measured_cell(rate, case),
            replace(device_cell(device), text=device.title),
            run.name,
        ]
        for rank, (run, device, rate, case) in enumerate(ordered, 1)
    ]
    return Table(f"By {unit}", ["rank", unit, "device", "run"], rows)


def _with_headline(readme: Path, ranked: Sequence[Result]) -> str:
    devices = sorted(devices_of(ranked), key=lambda device: -(summary.peaks(device).gb_per_s or 0))
    table = peaks_table(devices)
    table.title = ""
    text = _filled(_read(readme) or "", BEGIN, END, render([table], "markdown"))
    if text is None:
        raise cli.UserError(f"{readme}: no place for the table; add the lines {BEGIN} and {END}")
    return _filled(text, ANSWER_BEGIN, ANSWER_END, gpu_against_cpu.markdown(ranked)) or text


def _filled(text: str, begin: str, end: str, block: str) -> str | None:
    """The text with the block between its two marks; None if it lacks them."""
    before, _, rest = text.partition(begin)
    _, found, after = rest.partition(end)
    return f"{before}{begin}\n{block}{end}{after}" if found else None
