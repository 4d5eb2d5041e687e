"""Text fits the terminal and LaTeX the page, whatever a table holds."""

import random
import re
import subprocess
from collections import Counter

import pytest
from made_up import GPU, PROGRAM, ROOT, case, document, save, script
from system_tools import need

from clsweep import kinds, naming
from clsweep.layout.render import render
from clsweep.layout.tables import Cell, Table
from clsweep.reading.reader import load_results
from clsweep.specs.catalog import load_catalog
from clsweep.table import views
from clsweep.table.summary_tables import devices_of
from clsweep.text import display_width

H200, EPYC = ROOT / "tests/runs/h200.json", ROOT / "tests/runs/epyc.json"
FORMATS = ROOT / "tests/formats"
LONG_NAMES = [
    ("gpu", "WWW & MMM " * 7),
    ("serial", "W" * 90),
    ("cpu", "显卡" * 30),
    ("openmp", "Xeon, 16 threads " * 5),
]
RUNS = {
    "h200": ([H200], []),
    "all": ([ROOT / "results/peers/h200-all.json"], []),
    "tuning": ([ROOT / "results/peers/h200-tune-model-1.json"], []),
    "several": ([H200, EPYC, FORMATS / "1/result.json", FORMATS / "1.1/result.json"], []),
    "long names": ([H200], LONG_NAMES),
}


@pytest.fixture(scope="module")
def tables():
    """For each of RUNS, the tables of each view."""
    found = {}
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CLSWEEP", str(PROGRAM))
        for name, (paths, renames) in RUNS.items():
            results = load_results(paths, with_advice=True)
            naming.rename(results, renames)
            catalog = load_catalog(FORMATS / "1/specs.csv", devices_of(results))
            shown = [view for view in views.VIEWS if view != "cases"]
            found[name] = {
                form: {view: views.for_people(view, results, catalog, None, form) for view in shown}
                for form in ("text", "latex")
            }
    return found


def random_table(generator, letters):
    def text():
        words = range(generator.choice([1, 1, 2, 12]))
        return " ".join(
            "".join(generator.choices(letters, k=generator.choice([1, 5, 20, 130]))) for _ in words
        )

    def figure():
        value = generator.random() * 10 ** generator.choice([0, 2, 5, 29])
        best, rough = generator.random() < 0.3, generator.random() < 0.3
        return Cell(f"{value:.{generator.randrange(5)}f}", value, best=best, rough=rough, after="±5%" * rough)

    makers = [generator.choice([text, figure, figure]) for _ in range(generator.randint(1, 12))]
    rows = [[make() for make in makers] for _ in range(3)]
    return Table(
        text(), [text() for _ in makers], rows, [text()], keys=generator.randint(1, min(6, len(makers)))
    )


def widest(text):
    return max(map(display_width, text.splitlines()))


@pytest.mark.parametrize(("columns", "width"), [("200", 100), ("91", 91), ("40", 80)])
def test_every_view_fits_the_terminal_and_may_be_replaced(tables, monkeypatch, tmp_path, columns, width):
    monkeypatch.setenv("COLUMNS", columns)
    texts = [render(own) for run in tables.values() for own in run["text"].values()]
    assert max(map(widest, texts)) == width
    for text in texts:
        (tmp_path / "out").write_text(text)
        kinds.check_replaceable(tmp_path / "out", kinds.TABLES)


def test_any_table_fits_and_loses_no_character(monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    generator = random.Random(1)
    for _ in range(25):
        table = random_table(generator, "abW_/显")
        text = render([table])
        cells = [cell if isinstance(cell, str) else cell.text for row in table.rows for cell in row]
        assert widest(text) <= 80
        assert Counter("".join([*set(cells), *table.headers]).replace(" ", "")) <= Counter(text)


@pytest.mark.parametrize("view", ["summary", "speedup", "sizes"])
def test_the_main_tables_stay_whole_at_80_columns(tables, monkeypatch, view):
    monkeypatch.setenv("COLUMNS", "80")
    text = render(tables["h200"]["text"][view])
    assert re.search(r"\nmultiply .* 112M .*(38.0x|4300\*) .* (0.91x|100) .* (0.12x|~12)", text)


def test_a_split_table_repeats_its_keys(monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    row = ["key", *(Cell(f"{n}00000000", n) for n in range(1, 13))]
    lines = render([Table("", ["name", *"abcdefghijkl"], [row])]).splitlines()
    parts = [line.split() for line in lines if line.startswith("key")]
    assert len(parts) == 2 and [word for part in parts for word in part[1:]] == [
        cell.text for cell in row[1:]
    ]


FIGURES = [
    Cell("4360", 1, best=True),
    Cell("0.079", 1, rough=True),
    Cell("12.5", 1, best=True),
    Cell("7.25x", 1),
]


def test_decimal_points_line_up_in_text():
    lines = render([Table("", ["a"], [[cell] for cell in FIGURES])]).splitlines()[2:6]
    assert len({re.search(r"\d+", line).end() for line in lines}) == 1


def test_help_and_warnings_fit(tmp_path):
    path = save(tmp_path / "run.json", document([GPU], [case(GPU, 1)], warnings=["A long warning. " * 20]))
    for columns, width in (("80", 80), ("300", 100)):
        assert width - 10 < widest(script("table", "--help", env={"COLUMNS": columns}).stdout) <= width
    assert 70 < widest(script("table", path, "--format", "csv", env={"COLUMNS": "80"}).stderr) <= 80


def test_an_error_is_one_line_unless_a_width_is_given():
    whole, fitted = (
        script("table", H200, "--devices", "x9", env=env).stderr for env in ({}, {"COLUMNS": "80"})
    )
    assert whole.count("\n") == 1 and widest(fitted) <= 80 and fitted.split() == whole.split()


def typeset(folder, body, points):
    """Returns pdflatex's complaints."""
    source = rf"\documentclass[a4paper,{points}pt]{{article}}\begin{{document}}{body}\end{{document}}"
    (folder / "page.tex").write_text(source)
    pdflatex = need("pdflatex", "texlive-latex-base")
    command = [pdflatex, "-halt-on-error", "-interaction=nonstopmode", "-no-shell-escape", "page.tex"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-2000:]
    return re.findall(r"Overfull.*|LaTeX Warning.*", done.stdout)


@pytest.mark.parametrize("points", [10, 11, 12])
def test_latex_fits_an_a4_article(tables, tmp_path, points):
    generator = random.Random(points)
    sources = [render(own, "latex") for run in tables.values() for own in run["latex"].values()]
    for source in sources:
        (tmp_path / "out").write_text(source)
        kinds.check_replaceable(tmp_path / "out", kinds.TABLES)
    sources += [render([random_table(generator, "aWM_%/&i") for _ in range(10)], "latex")]
    sources.append(script("table", FORMATS / "1.1/result.json", "--view", "cases", "--format", "tex").stdout)
    speed_ups = render(tables["h200"]["latex"]["speedup"][:1], "latex")
    assert speed_ups.count(r"\begin{tabular}") == 1 and "elements" in sources[-1]
    floating = rf"\begin{{table}}\centering\caption{{Speed-ups.}}{speed_ups}\end{{table}}"
    assert typeset(tmp_path, "\n".join([floating, *sources]), points) == []


def test_decimal_points_line_up_in_latex(tmp_path):
    figures = [Cell("12.5", 1, best=True), Cell("100.079", 1, rough=True), Cell("7.25", 1)]
    typeset(tmp_path, render([Table("", ["a"], [[cell] for cell in figures])], "latex"), 10)
    pdftotext = need("pdftotext", "poppler-utils")
    boxes = subprocess.check_output([pdftotext, "-bbox", "page.pdf", "-"], cwd=tmp_path, text=True)
    ends = {word.lstrip("∼"): float(end) for end, word in re.findall(r'xMax="([\d.]+)".*>(.*)</word>', boxes)}  # noqa: RUF001
    digit, point, bold = 4.625, 2.57, 1.15  # in points, at 9 pt
    before_points = [ends["12.5"] - bold * (digit + point), ends["100.079"] - 3 * digit - point]
    assert before_points == pytest.approx([ends["7.25"] - 2 * digit - point] * 2, abs=0.3)
