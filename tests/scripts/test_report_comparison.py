"""The sentences and charts with which the report opens say what the comparisons say."""

import json
import re
import sys

import matplotlib
import pytest
from made_up import CPU, GPU, OPENMP, PROGRAM, ROOT, SERIAL, M, case, document, failed, save

from clsweep.cli import UserError
from clsweep.reading.reader import load_results
from clsweep.report import command, sentences
from clsweep.report.draw import draw
from clsweep.report.figures import figures
from clsweep.report.plots import plots_of
from clsweep.table.selection import with_baseline

H200 = ROOT / "tests/runs/h200.json"
PINNED = {"mode": "pinned"}


@pytest.fixture(autouse=True)
def program(monkeypatch):
    monkeypatch.setenv("CLSWEEP", str(PROGRAM))


def plots(*paths, baseline=""):
    results = load_results(paths, with_advice=True)
    return plots_of(results, with_baseline(results, baseline), len(results))


def opening(path, **options):
    (run,) = plots(path, **options).comparing
    return " ".join(sentences.opening(run))


@pytest.fixture
def run(tmp_path):
    return lambda *cases, devices=(GPU, CPU, OPENMP, SERIAL), **facts: save(
        tmp_path / "run.json", document(list(devices), list(cases), **facts)
    )


@pytest.fixture
def report(monkeypatch, tmp_path):
    def in_this_process(*arguments):
        monkeypatch.chdir(tmp_path)
        monkeypatch.setattr(sys, "argv", ["report", *map(str, arguments)])
        assert command.main() == 0

    return in_this_process


def timed(device, milliseconds, workload="multiply", size=M, **fields):
    return case(device, None, workload, size, median=milliseconds / 1e3, **fields)


def copy(workload, gb_per_s):
    return case(GPU, gb_per_s, workload, params=PINNED, ops=0)


def test_it_says_who_is_fastest_by_how_much_from_which_size_and_with_copies(run):
    times = {1024: (4, 1, 8), 4096: (2, 2, 8), M: (1, 10, 20), 4 * M: (2, 40, 50)}
    cases = []
    for size, (gpu, host, whole) in times.items():
        cases += [timed(GPU, gpu, size=size), timed(OPENMP, host, size=size)]
        cases.append(timed(GPU, whole, "multiply_end_to_end", size, params=PINNED))
    assert opening(run(*cases)) == (
        "At the largest sizes compared, leaving out copies, "
        "Acme G100 is the fastest at multiply: 20.0x as fast as OpenMP. "
        "For multiply i32, Acme G100 is faster than OpenMP at 1M and 4M elements (20.0x as fast at 4M). "
        "It is slower at 1K, and about as fast at 4K. "
        "Counting the copies to the device and back, it is slower than OpenMP at every size compared, "
        "from 1K to 4M elements (0.80x as fast at 4M). "
        "At 4M, 2 launches on the same data would repay the copies."
    )
    text = opening(run(*cases), baseline="gpu")
    assert "OpenMP is slower than Acme G100 at 1M and 4M elements (0.050x as fast at 4M)" in text
    assert "Counting its copies, Acme G100 is slower than OpenMP" in text


@pytest.mark.parametrize(
    ("cases", "said"),
    [
        (
            [timed(GPU, 1), timed(OPENMP, 1.02)],
            "no device is clearly the fastest at multiply. "
            "For multiply i32, Acme G100 is about as fast as OpenMP",
        ),
        ([timed(GPU, 1, spread=0.2), timed(OPENMP, 1.2)], "is not clearly faster or slower than OpenMP"),
        (
            [timed(GPU, 1), timed(CPU, 1.01), timed(OPENMP, 9)],
            "Acme G100 and CPU OpenCL are ahead at multiply, with no clear winner: 8.91x to 9.00x as fast",
        ),
        ([timed(GPU, 1), failed(timed(OPENMP, 9), "wrong", "why")], "Only Acme G100 has results"),
        ([timed(GPU, 1), timed(OPENMP, 9, size=2 * M)], "holds no comparison"),
        ([failed(timed(GPU, 1), "skipped", "why")], "No case was measured"),
        # The GPU lost at a small size, and then ran a large one that no other did.
        (
            [
                *(timed(device, time, size=1024) for device, time in ((GPU, 5), (OPENMP, 1), (SERIAL, 2))),
                *(timed(GPU, 1, size=2 * M), timed(OPENMP, 30), timed(SERIAL, 90)),
            ],
            "Both ran larger sizes, but not the same ones",
        ),
    ],
)
def test_no_winner_is_named_without_a_clear_verdict(run, cases, said):
    text = opening(run(*cases))
    assert said in text and " is the fastest" not in text


def test_no_cpu_wins_where_the_gpu_ran_only_another_size(run):
    path = run(timed(GPU, 1, size=2 * M), timed(OPENMP, 9), timed(SERIAL, 90))
    assert opening(path).startswith("No fastest is named for multiply: Acme G100 ran no size that another")
    assert "Acme G100" in plots(path).by_name()["speedups"].note


def test_the_story_is_of_the_faster_gpu(run):
    card = GPU | {"id": "cl2.0", "name": "Big Card"}
    path = run(timed(GPU, 8), timed(card, 1), timed(OPENMP, 9), devices=(GPU, card, OPENMP))
    assert "For multiply i32, Big Card is faster than OpenMP" in opening(path)


def test_a_plot_warns_of_letters_that_its_font_lacks(report, run, capsys):
    path = run(timed(GPU, 1), timed(OPENMP, 2))
    report(path, "--out", "a.png", "--rename", "gpu=显卡 1", "--rename", "openmp=Żółw")
    (warning,) = (line for line in capsys.readouterr().err.splitlines() if "font" in line)
    assert "显卡 1" in warning


def test_a_run_without_the_chosen_baseline_says_so():
    _, epyc = plots(H200, ROOT / "tests/runs/epyc.json", baseline="gpu").comparing
    assert sentences.opening(epyc)[0].startswith("The baseline is no device of this run")


def test_each_winner_is_named_for_its_own_work(run):
    threads = [timed(OPENMP, 8 / count, params={"threads": count}) for count in (1, 4)]
    text = opening(run(timed(GPU, 1), *threads, timed(GPU, 3, type="f64"), timed(OPENMP, 1, type="f64")))
    assert "Acme G100 is the fastest at multiply i32: 2.00x as fast as OpenMP." in text
    assert "OpenMP is the fastest at multiply f64: 3.00x as fast as Acme G100." in text
    assert "No comparison here counts the time to copy" in text
    text = opening(run(*threads, timed(SERIAL, 10)), baseline="serial")
    assert "OpenMP is the fastest at multiply: 5.00x as fast as serial." in text


def test_the_heading_names_the_machine(run):
    twin = GPU | {"id": "cl1.1"}
    devices = [CPU, GPU, twin, OPENMP]
    path = run(*(timed(device, 1) for device in devices), devices=devices, label="node7")
    assert sentences.heading(load_results([path])) == "node7: 2 × Acme G100 and Acme(R) C8"
    looks = [series.look for series in plots(path).by_name()["speedups"].series]
    assert len(set(looks)) == 3


@pytest.mark.parametrize("host", ["openmp", "serial"])
def test_the_charts_hold_the_programs_ratios_and_crossovers(host):
    stored = json.loads(H200.read_text())
    charts = plots(H200, baseline=host).by_name()
    assert next(iter(charts)) == "time-multiply-i32"
    wanted = ("multiply", "i32", "cl1.0", host)
    ratios = [
        (one["size"][0], one["ratio"], one["low"], one["high"])
        for one in stored["advice"]["comparisons"]
        if (one["workload"], one["type"], one["device"], one["against"]) == wanted
    ]
    assert [(p.x, p.y, p.low, p.high) for p in charts["speedup-multiply-i32"].series[0].points] == sorted(
        ratios
    )
    (offload,) = (
        one
        for one in stored["advice"]["offload"]
        if (one["workload"], one["type"], one["device"], one["host"]) == wanted
    )
    times = charts["time-multiply-i32"]
    marked = [one.x for one in times.crossovers if one.label.startswith("NVIDIA H200")]
    assert marked == [size for side in ("resident", "with_transfers") if (size := offload[side]["from"])]
    walls = {one["wall_seconds"] for one in stored["cases"]}
    assert len(times.series) == 6 and {p.y for series in times.series for p in series.points} <= walls


def test_wall_times_of_unequal_work_are_not_set_side_by_side(run):
    def fma(size):
        return [timed(GPU, 1, "fma", size, ops=10**9), timed(OPENMP, 1, "fma", size, ops=10**7)]

    curve = plots(run(*fma(M), *fma(2 * M))).by_name()["time-fma-f32"]
    assert [series.points[0].y for series in curve.series] == pytest.approx([1e-3, 0.1])
    assert "a billion operations" in curve.y_label
    dots = plots(run(*fma(M), timed(GPU, 1), timed(OPENMP, 2))).by_name()["times"]
    assert dots.rows == [("multiply i32", "1M")] and dots.note.endswith(": fma.")


@pytest.mark.parametrize(
    ("whole", "others", "parts"),
    [
        # 8 MiB up and 4 MiB down take 2 ms each at these rates.
        (
            5.4,
            [copy("upload", 4.194304), copy("download", 2.097152)],
            {"upload": 2.2, "kernel": 1, "download": 2.2},
        ),
        (5.4, [copy("upload", 4.194304)], {"kernel": 1, "the rest": 4.4}),
        (5.4, [copy("upload", 400), copy("download", 200)], {"kernel": 1, "the rest": 4.4}),
        (0.9, [copy("upload", 4), copy("download", 2)], {"total": 0.9}),
    ],
)
def test_a_stack_has_only_the_parts_that_the_file_supports(run, whole, others, parts):
    kernels = [timed(GPU, 1), timed(GPU, 0.5, variant="tuned"), timed(OPENMP, 3), timed(SERIAL, 900)]
    path = run(*kernels, timed(GPU, whole, "multiply_end_to_end", params=PINNED), *others)
    chart = plots(path).by_name()["copies-multiply-i32"]
    assert {name: 1e3 * time for name, time in chart.stacks[0].parts.items()} == pytest.approx(parts)
    assert ("Apportioned" in chart.note) == ("upload" in parts)
    assert chart.longest == pytest.approx(max(whole, 3) / 1e3) and "off the scale" in chart.note


@pytest.mark.parametrize(("slow", "scale"), [(200, "linear"), (10, "log")])
def test_bars_that_span_orders_of_magnitude_get_a_log_axis(run, slow, scale):
    path = run(case(GPU, 1000, regime="memory"), case(SERIAL, slow, regime="memory"))
    assert draw(plots(path).peaks["peaks-1-memory-bandwidth"]).axes[0].get_xscale() == scale


def test_figures_leave_matplotlibs_settings_alone(run):
    before = dict(dict.items(matplotlib.rcParams))
    drawn = figures(load_results([run(timed(GPU, 1), timed(OPENMP, 2))], with_advice=True))
    assert list(drawn) == ["speedups", "times"] and drawn["times"]._repr_png_().startswith(b"\x89PNG")
    assert dict(dict.items(matplotlib.rcParams)) == before


def test_one_command_gives_the_chart_for_a_paper(report, tmp_path):
    report(H200, "--out", "chart.pdf")
    pdf = (tmp_path / "chart.pdf").read_bytes()
    assert pdf.startswith(b"%PDF") and b"/FontFile2" in pdf and b"/Type3" not in pdf
    assert b"/MediaBox [ 0 0 252 " in pdf
    report(H200, "--out", "chart.pdf")
    assert (tmp_path / "chart.pdf").read_bytes() == pdf
    report(H200, "--out", "chart.SVG", "--plot", "Copies gemm", "--rename", "gpu=Ours", "--title", "Figure 2")
    drawing = (tmp_path / "chart.SVG").read_text()
    assert "Ours, with copies" in drawing and "Figure 2" in drawing and "2.2 ms" in drawing


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (["--out", "a.pdf", "--plot", "pie"], "no plot of these results; choose one of time-multiply-i32, "),
        (
            ["--out", "a.pdf", "--plot", "copies"],
            "several plots; choose one of copies-multiply-i32, copies-gemm",
        ),
        (["--out", "a.html", "--plot", "times"], "end --out in .pdf"),
        (["--out", "a.eps"], "no .eps format"),
        (["--out", "a.html", "--baseline", "radeon"], '--baseline: no device matches "radeon"'),
        (["--out", "times.png"], "holds something other"),
        (["--out", "a.html", "--figures", "."], "times.png: holds something other"),
    ],
)
def test_a_wrong_wish_is_refused_and_a_users_own_plot_is_kept(report, tmp_path, options, said):
    matplotlib.figure.Figure((1, 1)).savefig(tmp_path / "times.png")
    with pytest.raises(UserError, match=re.escape(said)):
        report(H200, *options)
    assert [path.name for path in tmp_path.iterdir()] == ["times.png"]


def test_names_and_the_baseline_reach_the_whole_page(report, run, tmp_path):
    cases = [
        case(d, rate, size=size, regime="memory")
        for d, rate in ((GPU, 900), (OPENMP, 30), (SERIAL, 9))
        for size in (M, 2 * M)
    ]
    renames = ["--rename", "gpu=Ours", "--rename", "openmp=All cores", "--rename", "serial=One core"]
    report(run(*cases), "--out", "page.html", "--baseline", "serial", *renames)
    page = (tmp_path / "page.html").read_text()
    assert "Ours is the fastest at multiply: 100x as fast as One core" in page
    assert "speed-up over One core" in page and "Speed-ups over One core" in page
    # The legend has the true names.
    rest = re.sub(
        r"(?s)<h3>Devices</h3>.*?</table>|<section id=\"(method|conditions|gaps)\">.*?</section>", "", page
    )
    assert not re.findall(r"Acme G100|cl1\.0|OpenMP|\bserial\b", re.sub(r"<code>.*?</code>", "", rest))


def test_a_large_file_without_comparisons_says_what_was_left_out(report, run, tmp_path, monkeypatch):
    monkeypatch.setattr("clsweep.reading.reader.MANY_CASES", 3)
    path = run(
        *(timed(device, time, size=size) for device, time in ((GPU, 1), (OPENMP, 3)) for size in (M, 2 * M))
    )
    report(path, "--out", "page.html")
    page = (tmp_path / "page.html").read_text()
    assert "faster than OpenMP at 2M elements" in page and "only its largest sizes were compared" in page
    report(path, "--out", "chart.svg", "--plot", "time-multiply")


def test_figures_keep_the_names_of_the_first_release():
    names = set(plots(ROOT / "tests/formats/1/result.json").by_name())
    assert names > {"peaks-1-memory-bandwidth", "bandwidth-1-nvidia-h200", "local-2-cpu-opencl-gb-s"}
