"""The Python commands on a file of `clsweep check`."""

import csv
import html
import re
import subprocess
import sys

import pytest
from made_up import (
    GPU,
    HOSTILE,
    OPENMP,
    PROGRAM,
    ROOT,
    assert_refused,
    csv_rows,
    document,
    failed,
    output,
    save,
    script,
    unwrapped,
)
from made_up_check import BAD_WORD, checked, examination, peaks, soak, three_devices

import clsweep
from clsweep import kinds
from clsweep.api.keywords import words_of
from clsweep.layout.render import render
from clsweep.reading.reader import load_results, parse_result
from clsweep.report.charts import TimeChart
from clsweep.report.draw import draw
from clsweep.report.plots import plots_of
from clsweep.table import views
from clsweep.table.selection import with_baseline


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"verdict": "fine"}, 'in check, "verdict" must be one of pass, warn, fail'),
        ({"device": "cl9.9"}, 'check names the unknown device "cl9.9"'),
        ({"soak": soak(points=[{"gops": ["fast"]}])}, 'in check, "gops" must be a number'),
    ],
)
def test_a_damaged_check_is_refused_in_one_line(tmp_path, change, words):
    content = checked([examination(GPU)])
    content["check"]["devices"][0] |= change
    assert_refused(script("table", save(tmp_path / "a.json", content)), "a.json: damaged", words)


@pytest.fixture
def path(tmp_path, monkeypatch):
    monkeypatch.setenv("CLSWEEP", str(PROGRAM))
    return save(tmp_path / "node.json", three_devices())


def test_the_summary_opens_with_the_verdicts_and_marks_a_failed_devices_figures(path):
    text = output("table", path)
    assert [line.split() for line in text.splitlines()[3:6]] == [
        ["Acme", "G100", "(cl1.1)", "FAIL", "pass", "pass", "FAIL", "pass", "WARN"],
        ["OpenMP", "WARN", "pass", "pass", "unknown", "pass", "pass"],
        ["Acme", "G100", "(cl1.0)", *["pass"] * 6],
    ]
    assert "The verdict is FAIL." in text and "[1] It failed its health check." in text
    assert "(cl1.1) [1]" in text and "(cl1.0) [1]" not in text


def test_peaks_with_the_devices_as_headers_name_one_that_failed(tmp_path):
    result = parse_result(tmp_path, checked([examination(GPU, "fail")]))
    table = views.for_people("peaks", [result], output_format="latex")[0]
    assert table.headers[0] == "peak" and "Failed the health check: Acme G100." in table.notes


def test_csv_keeps_its_columns_and_says_which_device_failed(path):
    done = script("table", path, "--format", "csv")
    unchecked = save(path.with_name("run.json"), three_devices() | {"check": None})
    rows = list(csv.DictReader(done.stdout.splitlines()))
    assert list(rows[0]) == list(csv_rows(unchecked)[0]) and "watts" not in rows[0]
    assert {row["device"] for row in rows if "failed its health" in row["notes"]} == {"Acme G100 [cl1.1]"}
    assert "The verdict is FAIL." in done.stderr and "(cl1.1) failed the health check (memory)" in done.stderr
    assert "OpenMP was not fully checked (not tested: memory)" in done.stderr


def test_the_health_view_has_a_row_for_each_finding_the_worst_first(path):
    rows = csv_rows(path, "--view", "health", "--rename", "cl1.1=Spare", "--devices", "gpu")
    assert [row["device"] for row in rows] == ["Spare"] * 5 + ["Acme G100 [cl1.0]"] * 5
    assert [(row["test"], row["verdict"], row["finding"]) for row in rows[:2]] == [
        ("memory", "fail", "Spare has a bad word at offset 4096, at 89 °C."),
        ("sensors", "warn", "'" + HOSTILE),
    ]


@pytest.mark.parametrize("output_format", ["text", "markdown", "latex"])
@pytest.mark.parametrize("view", ["summary", "health"])
def test_a_check_without_a_case_fits_and_may_be_replaced(tmp_path, monkeypatch, view, output_format):
    monkeypatch.setenv("COLUMNS", "80")
    content = three_devices(cases=[], interrupted=True)
    content["check"]["problems"] = ["A driver crashed."]
    result = parse_result(tmp_path, content)
    text = render(views.for_people(view, [result], output_format=output_format), output_format)
    assert "The verdict is FAIL." in unwrapped(text) and "The check was interrupted." in unwrapped(text)
    assert "A driver crashed." in text and "?" not in text
    assert output_format != "text" or max(map(len, text.splitlines())) <= 80
    (tmp_path / "out").write_text(text)
    kinds.check_replaceable(tmp_path / "out", kinds.TABLES)


def test_a_file_without_a_check_is_named_and_never_passes(path):
    results = load_results([save(path.with_name("run.json"), three_devices() | {"check": None})])
    notes = views.for_people("health", results)[0].notes
    assert notes == ["No health check is in run; clsweep check makes one."]


def test_figures_per_watt_are_the_stored_ones_of_ok_cases(path):
    memory, arithmetic = peaks(GPU)
    memory["metrics"] = {"watts": 400.2, "gb_per_s_per_watt": 2.468}
    arithmetic["metrics"] = {"watts": 650, "gops_per_watt": 29.04}
    wrong = failed(arithmetic | {"type": "f64"}, "wrong", "index 0")
    save(path, document([GPU, OPENMP], [memory, arithmetic, wrong, *peaks(OPENMP)]))
    results = load_results([path])
    power = next(table for table in views.for_people("summary", results) if table.title == "Measured power")
    assert [line.split()[2:] for line in render([power]).splitlines()[3:5]] == [
        ["f32", "650", "29.0"],
        ["memory", "400", "2.47"],
    ]

    def rows(view):
        tables, _ = views.for_csv(view, results, None, with_baseline(results))
        return list(csv.DictReader(render(tables, "csv").splitlines()))

    assert [row["f32 GFLOPS per watt"] for row in rows("peaks")] == ["29.0", ""]
    assert [row["GB/s per watt"] for row in rows("summary") if row["watts"]] == ["2.47", ""]
    assert [row["metrics.gops_per_watt"] for row in csv_rows(path, "--view", "cases")[:3]] == [
        "",
        "29.04",
        "",
    ]


def charts_of(*paths, plotted=4):
    results = load_results(paths)
    return plots_of(results, with_baseline(results), plotted).by_name()


def test_the_worst_soak_leads_and_only_what_was_read_is_drawn(path):
    charts = charts_of(path)
    soaks = [f"{kind}-acme-g100-cl1-1" for kind in ("soak", "temperature", "power")] + ["soak-openmp"]
    assert [name for name, chart in charts.items() if isinstance(chart, TimeChart)] == soaks == [*charts][:4]
    rate, temperature, power, turn = map(charts.get, soaks)
    assert rate.curves[0] == ("matrix f16: burst 600000 GFLOPS", pytest.approx([90] * 20 + [50] * 20))
    assert rate.slowdowns == {"power": [(0, 10)], "heat": [(20, 30)]}
    assert temperature.curves[0][1][0] == -4 and power.curves[0][1][1:4] == [650, None, 650]
    assert (turn.edges[0], turn.edges[-1], turn.ending) == (0, 10, "")
    assert [text.get_text() for legend in draw(power).legends for text in legend.get_texts()] == [
        "limit of 700 W",
        "the rate fell at 20 s",
        "ended by a wrong answer at 40 s",
        "held at the power limit",
        "slowed by heat",
    ]
    assert charts["peaks-1-memory-bandwidth"].note == "Failed the health check: Acme G100 (cl1.1)."


def test_of_many_checks_the_worst_get_the_plots(path):
    good = save(path.with_name("good.json"), checked([examination(GPU, soak=soak())]))
    soaks = [name for name in charts_of(good, path, plotted=1) if name.startswith("soak")]
    assert soaks == ["soak-node-acme-g100-cl1-1", "soak-node-openmp"]


def test_the_page_opens_with_the_verdict_and_the_worst_finding(path):
    content = three_devices(cases=[], warnings=["It was busy."])
    content["check"]["problems"] = ["A driver crashed."]
    for examined in content["check"]["devices"]:
        examined["soak"] = examined["soak"] and soak(1, bursts=[400])
    page = output("report", save(path, content), "--out", "-")
    health = page[page.index("<main>") : page.index('<section id="answer">')]
    text = unwrapped(html.unescape(re.sub(r"<[^>]*>", " ", health)))
    assert text.startswith("Health check: fail Failed: Acme G100 (cl1.1). With warnings: OpenMP. Passed:")
    assert f"fail Acme G100 (cl1.1) fail memory {BAD_WORD} warn sensors {HOSTILE} pass speed" in text
    assert "A driver crashed. 1 warning Warning: It was busy." in text
    assert health.count("<svg") == 2 and "<script>alert" not in page


def test_the_module_gives_the_check_as_stored_and_prints_its_findings(path):
    result = clsweep.load(path)
    assert result.check == three_devices()["check"] and "has a bad word" in repr(result)
    assert clsweep.load(save(path, document([GPU], []))).check is None
    keywords = {"duration": 0, "memory": 0, "against": ["a,b.json", path]}
    assert words_of(keywords) == ["--duration=0", "--memory=0", "--against=a,b.json", f"--against={path}"]


def test_a_command_does_not_load_the_modules_interface():
    code = "import sys, clsweep.table.command; print('clsweep.api' in sys.modules, 'check' in dir(clsweep))"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT / "scripts") == b"False True\n"
    assert [getattr(clsweep, name).__name__ for name in clsweep.__all__] == clsweep.__all__
