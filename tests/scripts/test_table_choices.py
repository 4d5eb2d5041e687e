"""The options that choose what `table` shows, and the speed-up and cases views."""

import csv
import io
import json
import re
import sys

import pandas
import pytest
from made_up import (
    CPU,
    GPU,
    OPENMP,
    PROGRAM,
    ROOT,
    SERIAL,
    M,
    advise,
    case,
    document,
    failed,
    machine,
    save,
    unwrapped,
)
from made_up_check import checked, examination

from clsweep.cli import UserError
from clsweep.layout.render import FORMATS
from clsweep.reading import reader, strict_json
from clsweep.table import command as table_command
from clsweep.table import views

H200 = ROOT / "tests/runs/h200.json"
NAME = "Ours, x=1 & 50%"


@pytest.fixture
def table(monkeypatch, capsys):
    """In this process, which is quicker. Gives stdout, and leaves stderr in .warnings."""
    monkeypatch.setenv("CLSWEEP", str(PROGRAM))
    monkeypatch.setattr(table_command.gc, "disable", lambda: None)

    def call(*arguments):
        monkeypatch.setattr(sys, "argv", ["table", *map(str, arguments)])
        assert table_command.main() == 0
        printed = capsys.readouterr()
        call.warnings = unwrapped(printed.err)
        return printed.out

    call.rows = lambda *arguments: list(csv.DictReader(io.StringIO(call(*arguments, "--format", "csv"))))
    return call


def race(tmp_path, devices=(GPU, CPU, OPENMP, SERIAL), name="run", **run):
    rates = {"gpu": 800, "cpu-opencl": 20, "openmp": 40, "serial": 10}
    cases = [case(d, rates[d["kind"]], local=None if d["id"][0] != "c" else 64) for d in devices]
    cases += [case(d, 10 * rates[d["kind"]], "fma") for d in devices]
    return save(tmp_path / f"{name}.json", document(list(devices), cases, **run))


def ratios(row):
    return {key.split()[0]: float(value) for key, value in row.items() if value and key.endswith((")", "]"))}


@pytest.mark.parametrize("baseline", ["openmp", "serial", "cl1.0", "cl0.0"])
def test_the_speed_up_view_is_the_stored_comparisons(table, baseline):
    content = json.loads(H200.read_text())
    expected = []
    for one in content["advice"]["comparisons"]:
        ratio, low, high, verdict = (one[key] for key in ("ratio", "low", "high", "verdict"))
        if one["device"] == baseline:
            ratio, low, high = 1 / ratio, 1 / high, 1 / low
            verdict = {"faster": "slower", "slower": "faster"}.get(verdict, verdict)
        if baseline in (one["device"], one["against"]):
            other = one["against"] if one["device"] == baseline else one["device"]
            figures = (float(f"{value:.4g}") for value in (ratio, low, high))
            expected.append((one["workload"], "x".join(map(str, one["size"])), other, *figures, verdict))
    ids = [device["id"] for device in content["devices"]]
    renames = [f"--rename={one}={one}" for one in ids]
    shown = [
        (
            row["workload"].split()[0],
            row["size"],
            d,
            *(float(row[d + end]) for end in ("", " low", " high")),
            row[f"{d} verdict"],
        )
        for row in table.rows(H200, "--view", "speedup", "--baseline", baseline, *renames)
        for d in ids
        if row.get(d)
    ]
    assert len(shown) > 50 and sorted(shown) == sorted(expected)


def test_verdicts_are_words_where_there_is_room_and_explained_signs_elsewhere(table):
    assert re.search(
        r"1M +1.18x ±22% could not tell\n", table(H200, "--view", "speed-up", "--devices", "gpu")
    )
    text = table(H200, "--view", "speedup")
    assert re.search(r"1M +1.18x ±22% \? ", text) and re.search(r"0.98x +±4% = ", text)
    assert "= marks no difference. ? marks where the measurements could not tell." in text


def test_leaving_out_the_baseline_keeps_the_speed_ups_against_it(table, tmp_path):
    options = (race(tmp_path), "--devices", "G100", "--workloads", "BASIC", "--types", "int")
    (row,) = table.rows(*options, "--view", "speedup")
    assert ratios(row) == {"Acme": 20}
    (row,) = table.rows(*options, "--baseline", "cpu")
    assert [float(row[f"× {name}"]) for name in ("serial", "OpenMP", "baseline")] == [80, 20, 40]
    assert "40.0x" in table(*options, "--baseline", "cpu", "--format", "md")


@pytest.mark.parametrize("view", views.VIEWS)
def test_filters_and_names_reach_every_view(table, tmp_path, view):
    content = machine(warnings=["cl1.0: in 1 case the device was throttling."])
    content["cases"].append(failed(case(CPU, 1, local=8), "wrong", "differs"))
    content["check"] = checked([examination(GPU), examination(CPU)])["check"]
    path = save(tmp_path / "run.json", content)
    workloads = ("--workloads", "multiply") * (view != "health")
    options = (path, "--view", view, "--rename", f"g100={NAME}", *workloads, "--devices")
    for output_format in FORMATS:
        text = (
            unwrapped(table(*options, f"{NAME},accelerator", "--format", output_format))
            .replace("\\", "")
            .replace("&amp;", "&")
        )
        assert NAME in text and not re.search("fma|triad|group_index|CPU OpenCL|pthread|f32 +plain", text)
        assert f"{NAME}: in 1 case" in text + table.warnings
        assert "G100" not in text.partition("Devices")[0]


def test_a_renamed_host_names_its_column_and_a_name_takes_no_other_columns_place(table, tmp_path):
    path = race(tmp_path)
    assert float(table.rows(path, "--rename", "openmp=Xeon")[0]["× Xeon"]) == 20
    row = table.rows(path, "--view", "sizes", "--rename", "gpu=size")[0]
    assert (row["size"], row["size_"]) == (str(M), "800.0")
    table(path, "--rename", "gpu=显卡", "--format", "tex")
    assert 'prints "显卡" as "??"' in table.warnings


def test_each_file_has_its_own_baseline_and_an_unusual_one_is_named(table, tmp_path):
    paths = race(tmp_path, (GPU, OPENMP), "a"), race(tmp_path, (GPU, CPU), "b")
    row = table.rows(*paths, "--view", "speedup")[0]
    assert ratios(row) == {"a:": 20, "b:": 40}
    assert "b has no figures for OpenMP, so its baseline is CPU OpenCL" in table.warnings
    assert "its baseline is CPU OpenCL" in table(paths[1]) and "× CPU OpenCL" in table(
        paths[1], "--format", "md"
    )
    assert 'b has no device that matches "openmp"' in table(*paths, "--baseline", "openmp")
    assert {row["device"] for row in table.rows(*paths, "--devices", "B: gpu", "--rename", "b: gpu=Two")} == {
        "Two"
    }


@pytest.mark.parametrize(
    ("metric", "expected"),
    [
        ("gb_per_s", 100),
        ("gops", 100 / 12),
        ("seconds", 12 * M / 100e9),
        ("wall_seconds", 12 * M / 100e9 + 1e-3),
    ],
)
def test_a_metric_is_what_the_cells_hold(table, tmp_path, metric, expected):
    path = save(tmp_path / "run.json", document([GPU], [case(GPU, 100, local=64, launch=1e-3, spread=1e-5)]))
    for view, column in {"summary": metric, "sizes": "Acme G100 [cl1.0]", "local": "64"}.items():
        (row,) = table.rows(path, "--view", view, "--metric", metric)
        assert float(row[column]) == pytest.approx(expected, rel=1e-3)
        in_text = expected * (1e6 if "seconds" in metric else 1)
        assert f" {in_text:#.5g}" in table(path, "--view", view, "--metric", metric)


def test_times_of_unequal_work_have_no_best_and_a_lacking_metric_is_said(table, tmp_path):
    cases = [
        case(GPU, 100, "fma", ops=10**10),
        case(OPENMP, 50, "fma", ops=10**8),
        case(GPU, 9, "upload", ops=0),
    ]
    path = save(tmp_path / "run.json", document([GPU, OPENMP], cases))
    notes = table.rows(path, "--view", "sizes", "--metric", "seconds")[0]["notes"]
    assert "best" not in notes and "more work" in notes
    assert "no gops: upload" in table(path, "--metric", "gops")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--devices radeon", r'"radeon"; choose from cl1.0 \(Acme G100\), cl0.0'),
        ("--devices accelerator", "no device matches"),
        ("--devices ,", "is empty"),
        ("--workloads multiply,triad", "choose from basic, compute, fma, multiply"),
        ("--types f64", "choose from f32, i32"),
        ("--types f32 --workloads multiply", "no case matches --workloads and --types together"),
        ("--baseline c8", "matches several devices; choose one of cl0.0"),
        ("--rename c8=CPU", "matches several"),
        ("--rename gpu", "not OLD=NEW"),
        ("--view sizes --baseline serial", "shows no speed-ups"),
        ("--view speedup --metric gops", "compares wall times"),
        ("--view peaks --metric gops", "a unit for each peak"),
        ("--view cases --specs x.csv", "no place for --specs"),
    ],
)
def test_what_cannot_be_done_is_refused_with_the_reason(table, tmp_path, options, words):
    with pytest.raises(UserError, match=words):
        table(race(tmp_path), *options.split())


def test_a_tuned_row_has_its_own_local_size(table, tmp_path):
    cases = [case(GPU, 300, local=64), case(GPU, 400, local=256), case(GPU, 500, local=32, variant="tuned")]
    path = save(tmp_path / "run.json", document([GPU], cases))
    assert [(row["local"], row["best local"]) for row in table.rows(path)] == [("32", "256")]
    assert re.search(r"tuned +32 ", table(path)) and "| tuned | 32 |" in table(path, "--format", "md")


@pytest.mark.parametrize("is_large", [False, True])
def test_pandas_reads_every_case_unrounded(table, monkeypatch, is_large):
    monkeypatch.setattr(strict_json, "ABRIDGE_ABOVE_BYTES", 0 if is_large else 2**30)
    text = table(H200, "--view", "cases", "--format", "csv")
    frame = pandas.read_csv(io.StringIO(text), float_precision="round_trip").set_index("name")
    cases = json.loads(H200.read_text())["cases"]
    assert list(frame.index) == [one["name"] for one in cases]
    assert [
        frame[name].dtype.kind for name in ("elements", "bytes", "gb_per_s", "seconds.low", "disturbed")
    ] == list("iiffb")
    for one in (one for one in cases if one["status"] == "ok"):
        row = frame.loc[one["name"]]
        assert (row["seconds.median"], row["wall_seconds"]) == (one["seconds"]["median"], one["wall_seconds"])
        assert row["seconds.sample_count"] == len(one["seconds"]["samples"])
        assert (row["blocks.count"], row["blocks.span_seconds"]) == (
            len(one["blocks"]["rounds"]),
            one["blocks"]["span_seconds"],
        )
    assert frame["device_name"].iloc[0] == "NVIDIA H200" and "pinned" in set(frame["params.mode"])


def test_cases_keep_signs_and_shapes_and_give_a_failure_no_rate(table, tmp_path):
    first = case(GPU, 5, size=[8, 4], params={"A": -3, "B": "=1+1", "C": True}, metrics={"sum:x": -1.5})
    wrong = case(GPU, 777, params={"C": 1}) | {"status": "wrong", "reason": 'a, "b"\nc'}
    one, other = table.rows(save(tmp_path / "run.json", document([GPU], [first, wrong])), "--view", "cases")
    columns = ("size", "elements", "params.A", "params.B", "params.C", "metrics.sum:x")
    assert [one[name] for name in columns] == ["8x4", "32", "-3", "'=1+1", "true", "-1.5"]
    columns = ("gb_per_s", "seconds.median", "params.A", "params.C", "reason")
    assert [other[name] for name in columns] == ["", "", "", "1", 'a, "b" c']


def test_of_a_large_file_without_advice_only_the_cases_that_are_shown_are_compared(
    table, tmp_path, monkeypatch
):
    content = json.loads(H200.read_text())
    path = save(tmp_path / "run.json", {key: value for key, value in content.items() if key != "advice"})
    whole = [table(path), table(path, "--format", "csv"), table(path, "--view", "speedup")]
    monkeypatch.setattr(reader, "MANY_CASES", 0)
    assert [table(path), table(path, "--format", "csv"), table(path, "--view", "speedup")] == whole
    asked = reader.load_result(path, with_advice=True, scope="largest").comparisons
    assert 0 < len(asked) < len(json.loads(advise(path, "--json"))["comparisons"]) / 2
    assert not any("best" in row["notes"] for row in table.rows(path, "--view", "sizes"))
    assert "No best is marked for run" in table.warnings
    path.write_text(json.dumps(json.loads(path.read_text()), sort_keys=True))
    assert table(path) == whole[0]


def test_a_baseline_with_its_copies_has_a_row_of_its_own(table):
    options = (H200, "--view", "speedup", "--baseline", "cpu", "--workloads", "gemm_end_to_end")
    ratios = {
        row["workload"]: [name.split(" [")[0] for name, value in row.items() if value and name[-1] in "])"]
        for row in table.rows(*options)
    }
    assert ratios.pop("gemm_end_to_end mode=pinned") == ["NVIDIA H200"]
    assert list(ratios) == ["gemm_end_to_end mode=pinned (baseline copies)"]
    assert re.search(r"^OpenMP +openmp ", table(*options), re.MULTILINE)


def test_csv_notes_a_speed_up_that_is_not_at_its_rows_size(table):
    gpu, *others = table.rows(H200, "--workloads", "multiply", "--types", "i32")
    assert f"× OpenMP: at size {gpu['× OpenMP size']}" in gpu["notes"] and gpu["× OpenMP size"] != gpu["size"]
    assert not any("at size" in row["notes"] for row in others)
