"""The hierarchy, the matrix units and a product with its copies, in every reader of results.

The workloads have made-up names, since no reader may know a real one. Only a twin must be a real workload.
"""

import json
import re
import subprocess
from pathlib import Path

import jsonschema
import pytest
from made_up import (
    GPU,
    OPENMP,
    PROGRAM,
    ROOT,
    M,
    advise,
    case,
    csv_rows,
    document,
    failed,
    output,
    save,
    unwrapped,
)

from clsweep.compare import comparison, matching
from clsweep.fleet import likeness
from clsweep.reading.reader import load_result, parse_result
from clsweep.report import chip_charts, curves

BURST = "This is a short burst."


def probe(device, name, size, median=1e-3, moved=0, ops=0, **fields):
    rates = {"gb_per_s": moved / median / 1e9 or None, "gops": ops / median / 1e9 or None}
    fields = {"group": "hierarchy", "role": None} | rates | fields
    return case(device, None, name, size, median=median, bytes=moved, ops=ops, **fields)


def load(size, ns, loads=1000):
    regime, metrics = "memory" if size >= 256 * M else "cache", {"ns_per_load": ns, "loads": loads}
    fields = {"role": "load_latency", "working_set_bytes": size, "regime": regime, "metrics": metrics}
    return probe(GPU, "walk", size // 4, ns * loads / 1e9, **fields)


def matrix(device, type_name, gops):
    notes = {"notes": [BURST], "note_codes": ["caveat"], "form": {"name": "wide.mma"}}
    fields = {"group": "compute", "role": "matrix_units", "type": type_name, "variant": "tuned"}
    return probe(device, "tiles", M, ops=gops * 10**6, **fields, **notes)


def chip(longer=1, slower=1):
    """Launches do `longer` times the work, at the same rate unless they are `slower`."""
    cases = [case(GPU, 4000, size=64 * M, regime="memory"), case(GPU, 60_000, "fma")]
    for size in (2**power for power in range(12, 31)):
        ns = 20 if size <= M // 8 else 143 if size <= 16 * M else 350
        cases.append(load(size, ns * slower, 1000 * longer))
    timed = {"median": 1e-3 * longer * slower}
    for gap, gb_per_s in (("random", 50), (16, 250), (2, 2000)):
        cases.append(probe(GPU, "hop", M, moved=gb_per_s * 10**6 * longer, params={"gap": gap}, **timed))
    cases.append(probe(GPU, "bump", M, ops=500 * 10**6 * longer, **timed))
    cases += [matrix(GPU, "f16", 900_000), matrix(GPU, "bf16", 880_000)]
    cases.append(failed(matrix(OPENMP, "f16", 1), "skipped", "It has no matrix units."))
    for side in (256, 1024, 4096):
        work = {"size": [side, side], "moved": 12 * side**2, "ops": 2 * side**3, "type": "f32"}
        for device, gops in ((GPU, 40_000), (OPENMP, 1000)):
            cases.append(probe(device, "gemm", median=2 * side**3 / gops / 1e9, group="compute", **work))
        trip = {
            "median": 2 * side**3 / 4e13 + 12 * side**2 / 1e11 + 1e-4,
            "group": "transfer",
            "twin": "gemm",
        }
        cases.append(probe(GPU, "round_trip", **trip, **work))
    return document([GPU | {"cache_bytes": 64 * M, "driver_cache_bytes": 4 * M}, OPENMP], cases)


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return save(tmp_path_factory.mktemp("chip") / "run.json", chip())


def test_the_advice_follows_the_schema_and_reads_in_shapes(path):
    schema = json.loads((ROOT / "results/schema.json").read_text())
    advice = json.loads(advise(path, "--json"))
    jsonschema.validate(advice, schema["properties"]["advice"] | {"$defs": schema["$defs"]})
    assert [level["ns"] for level in advice["hierarchy"][0]["levels"]] == [20, 143, 350]
    text = advise(path)
    assert BURST in text and "wide.mma" in text and "as the driver gives them: 4 MiB" in text
    assert re.search(r"transferred +256x256\.\.4096x4096 +1024x1024 ", text)


@pytest.mark.parametrize("view", ["summary", "peaks", "sizes"])
@pytest.mark.parametrize("output_format", ["text", "csv"])
def test_every_table_with_a_matrix_figure_says_that_it_is_a_burst(path, view, output_format):
    text = output("table", path, "--view", view, "--format", output_format)
    tables = [unwrapped(table) for table in re.split(r"\n\n(?!workload )", text) if "900000" in table]
    assert tables and all(BURST in table for table in tables)


def test_each_figure_has_its_own_unit_and_column(path):
    units = {row["workload"].split()[0]: row["unit"] for row in csv_rows(path, "--view", "sizes")}
    assert [units[name] for name in ("walk", "hop", "bump")] == ["ns per load", "GB/s", "GOP/s"]
    assert [units[name] for name in ("tiles", "gemm", "round_trip")] == ["GFLOPS"] * 3
    gpu = csv_rows(path, "--view", "peaks")[0]
    assert (gpu["f16 GFLOPS"], gpu["matrix f16 GFLOPS"], gpu["memory latency ns"]) == ("", "900000", "350.0")
    (walk,) = (row for row in csv_rows(path) if row["workload"] == "walk")
    assert (walk["ns per load"], walk["µs"]) == ("350.0", "")


def test_plots_hold_the_figures_the_levels_and_the_caveat(path, monkeypatch):
    monkeypatch.setenv("CLSWEEP", str(PROGRAM))
    result = load_result(path, with_advice=True)
    (ladder,) = chip_charts.latency_ladders(result)
    assert (ladder.series[0].points[-1].x, ladder.series[0].points[-1].y) == (2**30, 350)
    assert len(ladder.caches) == 2 and ladder.claims == {"cache": 4 * M}
    gaps, bumps = chip_charts.by_parameter(result)
    assert gaps.categories == ["2", "16", "random"] and bumps.unit == "GOP/s"
    assert [round(point.y) for point in gaps.series[0].points] == [2000, 250, 50]
    (kinds,) = chip_charts.kinds_of_arithmetic(result)
    assert [bar.label for bar in kinds.bars] == ["f16, matrix units", "bf16, matrix units", "f32"]
    (roofs,) = curves.roofline(result)
    assert roofs.series[0].guide[1] == pytest.approx((15, 60_000))
    assert roofs.series[0].upper_guide[1] == pytest.approx((225, 900_000))
    assert kinds.note == roofs.note == f"Matrix units: {BURST}"
    (products,) = chip_charts.arithmetic_by_size(result)
    assert [series.label for series in products.series] == ["Acme G100", "Acme G100, with copies", "OpenMP"]
    assert not list(curves.bandwidth(result))


def test_the_page_draws_them_and_takes_a_skip_calmly(path, tmp_path):
    output("report", path, "--out", tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text()
    sections = {part.partition('"')[0]: part for part in page.split('<section id="')}
    for name in ("latency", "patterns", "arithmetic", "computations"):
        assert "<svg" in sections[name] and "<table" in sections[name]
    assert BURST in sections["roofline"] and "1 skipped</a>" in page


@pytest.mark.parametrize(("slower", "verdict"), [(1, "same"), (2, "slower")])
def test_compare_goes_by_the_rate_whatever_the_length_of_a_launch(slower, verdict):
    found = compared(chip(), chip(4, slower))
    probes = [one for device in found.devices for case, _, one in device.cases if case.group == "hierarchy"]
    assert len(probes) == 23 and {one.verdict(0.05) for one in probes} == {verdict}


@pytest.mark.parametrize(("first_case", "slow"), [(0, {"memory"}), (2, {"walk", "hop", "bump"})])
def test_a_fleet_finds_the_slow_node_with_peaks_or_without(first_case, slow):
    contents = [
        content | {"cases": content["cases"][first_case:]} for content in (chip(), chip(4), chip(1, 2))
    ]
    runs = [parse_result(Path("run.json"), content) for content in contents]
    figures = likeness.compare(runs)
    found = [{one.name.split()[0] for one in figures[run.devices[0]] if one.is_slow(0.1)} for run in runs]
    assert found == [set(), set(), slow]
    assert 700 in {one.shown for one in figures[runs[2].devices[0]]}


def compared(*contents):
    runs = (parse_result(Path("run.json"), content) for content in contents)
    return comparison.compare(*(matching.subjects([run]) for run in runs), 0.05, None)


@pytest.mark.parametrize(("inner", "matches"), [(lambda side: side, 0), (lambda side: 64, 1)])
def test_compare_matches_other_sizes_only_where_each_byte_gets_the_same_work(inner, matches):
    def product(side):
        work = {"size": [side, side], "moved": 12 * side**2, "ops": 2 * side**2 * inner(side)}
        return document([GPU], [probe(GPU, "product", group="compute", regime="cache", **work)])

    assert sum(len(device.cases) for device in compared(product(4096), product(256)).devices) == matches


def test_compare_lists_a_cores_cache_only_if_both_sides_record_it():
    old, new, larger = chip(), chip(), chip()
    new["run"]["conditions"], larger["run"]["conditions"] = {"core_l2_bytes": M}, {"core_l2_bytes": 2 * M}
    old["run"]["conditions"] = {}
    assert compared(old, new).conditions == []
    assert [row[1] for row in compared(new, larger).conditions] == ["core_l2_bytes"]


def test_a_latency_and_the_matrix_units_get_no_speed_up(tmp_path):
    content = chip()
    content["cases"] += [matrix(OPENMP, "bf16", 20_000), load(2**30, 120) | {"device": OPENMP["id"]}]
    path = save(tmp_path / "run.json", content)
    assert {row["workload"] for row in csv_rows(path) if row["× OpenMP"]} == {"gemm", "round_trip"}


def test_the_best_local_size_comes_from_the_largest_sweep(tmp_path):
    swept = [case(GPU, rate, size=M, local=[local]) for local, rate in ((64, 100), (256, 200))]
    path = save(tmp_path / "run.json", document([GPU], [*swept, case(GPU, 150, size=64 * M, local=None)]))
    assert [row["best local"] for row in csv_rows(path)] == ["256"]


def test_source_says_how_to_load_a_winner_that_needs_another_target(tmp_path):
    form = {"name": "wide.mma", "kernel": "matrix", "ptx_target": "sm_90a"}
    path = save(
        tmp_path / "run.json", document([GPU], [matrix(GPU, "f16", 1) | {"workload": "matrix", "form": form}])
    )
    assert "set `.target sm_90a`" in subprocess.check_output(
        [PROGRAM, "source", "matrix", "--from", path], text=True
    )
