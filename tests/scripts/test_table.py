"""What the views of `table` choose and print."""

import os
import re

import pytest
from made_up import (
    CPU,
    GPU,
    SERIAL,
    M,
    case,
    csv_rows,
    document,
    failed,
    machine,
    output,
    save,
    script,
)

from clsweep.figures import supported


@pytest.fixture
def run(tmp_path):
    return lambda devices, cases, **facts: save(tmp_path / "run.json", document(devices, cases, **facts))


@pytest.mark.parametrize(
    ("value", "uncertainty", "text"),
    [
        (4383.27, 0.0001, "4383.3"),
        (4383.27, 0.001, "4383"),
        (4383.27, 0.01, "4380"),
        (4383.27, 0.9, "4400"),
        (0.012345, 0.01, "0.0123"),
        (9.97, 0.2, "10"),
        (123456.7, 0, "123460"),
    ],
)
def test_digits_follow_the_interval(value, uncertainty, text):
    assert supported(value, uncertainty) == text


def test_figures_have_a_margin_and_only_rough_ones_a_tilde(run):
    spreads = ((GPU, 4383.27, 0.001), (CPU, 62.345, 0.2), (SERIAL, 31.2, 0.05))
    path = run([GPU, CPU, SERIAL], [case(d, rate, spread=s, regime="memory") for d, rate, s in spreads])
    for table in output("table", path).split("\n\n")[:2]:
        assert re.search(
            r"G100 .* 4383\* .*±0.1%.*\n.*CPU OpenCL .* ~62 .*±20%.*\n.*serial .* 31 .*±5%", table
        )
        assert "~ marks a figure that is not known to within 10%" in table
    assert ["noisy: GB/s" in row["notes"] for row in csv_rows(path)] == [False, True, True]


def test_csv_adds_columns_only_after_the_released_ones(run, tmp_path):
    (tmp_path / "specs.csv").write_text("device,price\nG100,4\n")
    (row,) = csv_rows(run([GPU], [case(GPU, 100, spread=0.02)]), "--specs", tmp_path / "specs.csv")
    assert ",".join(row).startswith(
        "workload,type,device,size,variant,regime,GB/s,GFLOPS,GOP/s,µs,relative error,best local,× serial,"
        "× OpenMP,listed as,price,currency,f32 GFLOPS per unit of price,GB/s per unit of price,"
        "% of datasheet GFLOPS,% of datasheet GB/s,notes,"
    )
    assert (row["price"], row["notes"], row["margin %"]) == ("4", "noisy: GB/s; noisy: GOP/s", "2.0")


@pytest.mark.parametrize(
    ("workload", "fields", "is_peak"),
    [
        ("triad", {}, True),
        ("triad", {"group": "user"}, False),
        ("triad", {"group": "memory", "role": None}, False),
        ("later_one", {"group": "memory", "role": "memory"}, True),
        ("later_one", {"group": "memory"}, False),
    ],
)
def test_a_peak_goes_by_role_which_older_files_get_from_the_name(run, workload, fields, is_peak):
    (row,) = csv_rows(run([GPU], [case(GPU, 100, workload, regime="memory", **fields)]), "--view", "peaks")
    assert bool(row["memory GB/s"]) == is_peak


def test_a_few_samples_that_agree_by_chance_earn_no_digits(run):
    assert csv_rows(run([GPU], [case(GPU, 19.979, spread=1e-5, noisy=True)]))[0]["GB/s"] == "20.0"


def test_summary_shows_the_fastest_case_at_the_largest_ok_size(run):
    cases = [
        case(GPU, 9000, size=1024, local=8),
        case(GPU, 300, local=64),
        case(GPU, 400, local=256),
        case(GPU, 450),
        case(GPU, 500, local=32, variant="tuned"),
        failed(case(GPU, 1, size=8 * M), "skipped", "too large"),
    ]
    (row,) = csv_rows(run([GPU], cases))
    assert (row["size"], row["variant"], row["GB/s"], row["best local"]) == (
        "1048576",
        "tuned",
        "500.0",
        "256",
    )


def test_peaks_leave_out_cache_cold_and_one_way_traffic(tmp_path):
    content = machine()
    content["cases"] += [
        case(GPU, 5000, "copy", regime="cache"),
        case(GPU, 4000, "fill", regime="memory"),
        case(GPU, 3000, "triad", regime="memory", params={"cold": True}),
        case(GPU, 700, "fma", type="f64"),
        failed(case(GPU, 1, "fma", type="f16"), "skipped", "no half precision"),
    ]
    path = save(tmp_path / "run.json", content)
    gpu = csv_rows(path, "--view", "peaks")[0]
    figures = {key: float(value) for key, value in gpu.items() if value and key not in ("device", "notes")}
    assert figures == {
        "f32 GFLOPS": 20000,
        "f64 GFLOPS": 700,
        "memory GB/s": 1000,
        "upload GB/s": 25,
        "download GB/s": 24,
        "latency µs": 9,
        "% of peak f32": 80,
        "% of peak GB/s": 80,
    }
    text = output("table", path)
    assert text.startswith("Peaks\n")
    assert "memory clock and bus width" in text and "[1] no half precision" in text


@pytest.mark.parametrize("view", ["summary", "sizes", "local", "problems"])
@pytest.mark.parametrize("output_format", ["text", "markdown", "csv", "latex"])
def test_a_failed_case_shows_its_reason_and_no_rate(run, view, output_format):
    wrong = case(GPU, 777, local=64) | {"status": "wrong", "reason": "index 5 differs"}
    text = output("table", run([GPU], [wrong]), "--view", view, "--format", output_format)
    assert "wrong" in text and "index 5 differs" in text and "777" not in text


def test_summary_warns_of_failures_that_ok_cases_would_hide(run):
    cases = [case(GPU, 100), failed(case(GPU, 1, local=64), "crashed", "SIGSEGV")]
    text = output("table", run([GPU], cases, complete=False, warnings=["A debug build."]))
    assert "1 crashed" in text and "not complete" in text and "A debug build." in text


def test_sizes_view_marks_the_best_device_of_each_row(run):
    cases = [case(GPU, 2, size=256), case(SERIAL, 30, size=256), case(GPU, 500, local=1), case(GPU, 900)]
    path = run([GPU, SERIAL], [*cases, case(SERIAL, 20)])
    text = output("table", path, "--view", "sizes", "--format", "markdown")
    assert "| 256 | GB/s | 2.000 | **30.00** |" in text
    assert "| 1M | GB/s | **900.0** | 20.00 |" in text


def test_local_view_orders_by_size_and_keeps_shapes_apart(tmp_path):
    rows = csv_rows(save(tmp_path / "run.json", machine()), "--view", "local")
    assert [rows[0][local] for local in ("auto", "1", "32", "256", "2048")] == [
        "800.0",
        "20.00",
        "500.0",
        "900.0",
        "",
    ]
    assert rows[0]["notes"] == "best: 256; 2048: skipped: above the limit of 1024"
    assert (rows[1]["16x4"], rows[1]["4x16"], rows[1]["notes"]) == ("484.0", "136.0", "best: 16x16")


def test_many_shapes_make_a_grid(run):
    sides = (1, 2, 4, 8)
    cases = [case(GPU, 200 + 10 * w + h, "group_index", [64, 64], [w, h]) for w in sides for h in sides]
    rows = csv_rows(run([GPU], cases), "--view", "local")
    assert [(row["local height"], row["8"]) for row in rows] == [(str(h), f"{280 + h}.0") for h in sides]


def test_the_lowest_latency_is_best_and_a_zero_copy_map_has_no_rate(run):
    cases = [case(d, None, "latency", 1, median=s, bytes=0, ops=0) for d, s in ((GPU, 9e-6), (CPU, 4e-6))]
    cases.append(case(CPU, None, "upload", median=1e-6, zero_copy=True))
    latency, upload = csv_rows(run([GPU, CPU], cases), "--view", "sizes")
    assert latency["notes"] == "best: pthread-Acme C8 [cl0.0]"
    assert "zero-copy" in upload["notes"]


def test_board_names_twins_and_equal_file_names_stay_apart(tmp_path):
    twins = [GPU | {"id": name, "name": "gfx1100", "board_name": "Radeon X"} for name in ("cl0.0", "cl0.1")]
    content = document(twins, [case(twins[0], 100), case(twins[1], 200)])
    paths = [save(tmp_path / folder / "run.json", content) for folder in "ab"]
    (row,) = csv_rows(*paths, "--view", "sizes")
    assert [value for key, value in row.items() if "Radeon X" in key] == ["100.00", "200.0"] * 2


def test_table_needs_only_the_standard_library_and_ignores_the_locale(tmp_path):
    path = save(tmp_path / "run.json", machine())
    bare = {"PATH": os.environ["PATH"], "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    (tmp_path / "python").write_text('#!/bin/sh\nexec python3 -S "$@"\n')
    (tmp_path / "python").chmod(0o755)
    assert script("table", path, python=tmp_path / "python", env=bare).stdout == output("table", path)


@pytest.mark.parametrize("command", ["table", "report", "compare"])
def test_help_has_an_example(command):
    assert f"example:\n  clsweep {command} " in output(command, "--help")
