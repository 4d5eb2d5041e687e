"""Tables, pages and comparisons of a run whose cases a search chose."""

import itertools
import json

import jsonschema
import pytest
from made_up import GPU, HOSTILE, ROOT, advise, case, csv_rows, document, failed, output, save, script

from clsweep.reading.reader import load_result
from clsweep.report.search_charts import charts_of


def search(raced=(58, 59, 60), factor=1.0):
    """60 trials that get faster. TILE matters most. The last wins, the 5th was lucky and the 2nd is wrong."""
    cases = []
    for number, (tile, unroll, pad) in enumerate(itertools.product((1, 2, 4, 8), range(5), range(3)), 1):
        seconds = 1e-4 if number == 5 else factor * (1.6 - number / 100) / tile / 100
        params = {"TILE": tile, "UNROLL": unroll, "PAD": pad}
        made = case(GPU, 12 * 2**20 / seconds / 1e9, "mine", local=64, params=params, group="user", role=None)
        made["trial"] = {"number": number, "by_chance": number <= 10, "raced": number in raced}
        made["trial"] |= {"seconds": factor * (1.6 - number / 100) / tile / 100, "compile_seconds": 1}
        cases.append(failed(made, "wrong", "differs") if number == 2 else made)
    cases[-1]["audit"] = HOSTILE
    return document([GPU], cases, users_kernel=True)


@pytest.fixture
def run(tmp_path):
    return save(tmp_path / "run.json", search())


def test_its_advice_fits_the_schema(run):
    content = search() | {"advice": json.loads(advise(run, "--json"))}
    assert content["advice"]["fastest"][0]["effects"][0]["name"] == "TILE"
    jsonschema.validate(content, json.loads((ROOT / "results/schema.json").read_text()))


def test_a_table_shows_the_winner_and_not_the_lucky_trial(run):
    assert [row["workload"] for row in csv_rows(run)] == ["mine PAD=2 TILE=8 UNROLL=4"]
    for view in ("sizes", "local"):
        (row,) = csv_rows(run, "--view", view)
        assert float(list(row.values())[-2]) == pytest.approx(12 * 2**20 / 1.25e-3 / 1e9, rel=0.01)
    text = output("table", run)
    assert "The best 10 of mine" in text and text.count(" rough\n") == 7
    assert f"Warning: About the winner on Acme G100 at 1M: {HOSTILE}" in text


def test_the_page_plots_the_search_and_the_effects(run):
    progress, tile, *_ = charts_of(load_result(run, with_advice=True).answers[0])
    assert (list(progress.by_chance), progress.failed) == ([1, *range(3, 11)], [2])
    assert list(progress.chosen) == list(range(11, 61))
    assert (progress.best[5], progress.best[60]) == pytest.approx((15.5, 1.25))
    assert [bar.label for bar in tile.bars] == ["1", "2", "4", "8"]
    page = output("report", run, "--out", "-")
    assert 2 <= page.count("<svg") <= 4 and "<script>alert" not in page


def test_compare_sets_winner_against_winner(run, tmp_path):
    other = search(raced=(46, 47), factor=2)
    other["cases"] = other["cases"][2:47]
    other["cases"][0] = failed(other["cases"][0], "wrong", "differs")
    done = script("compare", run, save(tmp_path / "other.json", other), "--json")
    found = json.loads(done.stdout)
    assert [one["ratio"] for one in found["cases"]] == pytest.approx([2 * 1.13])
    assert (done.returncode, found["vanished"], len(found["stopped_being_ok"])) == (1, [], 1)
