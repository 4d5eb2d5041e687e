"""The Python module without a run: its keywords, and saved results."""

import io
import json
import pickle
import re
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from made_up import GPU, HOSTILE, PROGRAM, ROOT, case, document, failed, output, save
from matplotlib.figure import Figure

import clsweep
from clsweep.api.arrays import source_file, warn_of_numpy_order, with_files
from clsweep.api.keywords import words_of

H200 = ROOT / "tests/runs/h200.json"


@pytest.fixture(autouse=True)
def program(monkeypatch):
    monkeypatch.setenv("CLSWEEP", str(PROGRAM))


@pytest.mark.parametrize(
    ("keywords", "words"),
    [
        ({"local": [(16, 16), (32, 8)]}, ["--local=16x16,32x8"]),
        ({"local": (16, 4)}, ["--local=16x4"]),
        ({"local": [16, 4, None]}, ["--local=16,4,auto"]),
        ({"local": ("TX", 2)}, ["--local=[TX,2]"]),
        ({"sizes": 2 ** np.arange(3, 5)}, ["--sizes=8,16"]),
        ({"sizes": [1e6, "4M", (np.int32(5),)]}, ["--sizes=1000000,4M,5"]),
        ({"threads": range(1, 3), "workloads": ("copy", "add")}, ["--threads=1,2", "--workloads=copy,add"]),
        ({"global_size": "size/T"}, ["--global=size/T"]),
        ({"cold": np.True_, "quick": False, "seed": 0, "budget": None}, ["--cold=true", "--seed=0"]),
        ({"min_time": 0.5, "benchmark_filter": "-a"}, ["--min-time=0.5", "--benchmark_filter=-a"]),
        ({"defines": {"A": (1, 2.0), "B": [True, False]}}, ["--define=A=1,2.0", "--define=B=1,0"]),
        ({"where": ["min(A,B)>1", "A<4"], "ignore": []}, ["--where=min(A,B)>1", "--where=A<4"]),
        ({"reduce": "total", "include": Path("a")}, ["--reduce=total=sum", "-I", "a"]),
        ({"t4": "~/a", "label": "~"}, [f"--t4={Path.home()}/a", "--label=~"]),
        ({"args": {"s": np.longdouble(2)}}, ["--arg=s=2.0"]),
        ({"label": ""}, ["--label", ""]),
    ],
)
def test_keywords_become_options(keywords, words):
    assert words_of(keywords) == words


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"sizes": []}, "sizes is empty"),
        ({"local": [[16, 16]]}, "write (16, 16)"),
        ({"global_size": [64, 64]}, "write (64, 64)"),
        ({"defines": {"A": ["min(1,2)", 3]}}, "cannot hold a comma"),
        ({"defines": {"A": None}}, "defines['A'] takes numbers or text, not NoneType"),
    ],
)
def test_values_without_a_meaning_are_refused(keywords, message):
    with pytest.raises(clsweep.UsageError, match=re.escape(message)):
        words_of(keywords)


def test_arrays_become_files_and_scalars_stay(tmp_path):
    turned = np.arange(6.0).reshape(2, 3).T
    given = with_files("args", {"a": turned, "s": np.float32(0.5), "z": np.complex64(1 + 2j)}, tmp_path)
    wanted = with_files("expect", {"a": pd.Series([7, 8])}, tmp_path)
    assert np.load(given["a"]).tolist() == turned.tolist() and np.load(wanted["a"]).tolist() == [7, 8]
    assert (given["s"], given["z"]) == (0.5, (1, 2))


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("a", [1, 2], "is a list"),
        ("a", np.array([None]), "dtype object"),
        ("../a", np.ones(2), "not the name"),
    ],
)
def test_what_is_no_argument_is_refused(tmp_path, name, value, message):
    with pytest.raises(clsweep.UsageError, match=message):
        with_files("args", {name: value}, tmp_path)


def test_a_string_is_source_unless_it_can_only_be_a_path(tmp_path):
    assert source_file("-k.cl", tmp_path) == str(Path.cwd() / "-k.cl")
    for text in ("kernel void k() {}  // żółw", '#include "k.cl"'):
        assert Path(source_file(text, tmp_path)).read_text(encoding="utf-8") == text


@pytest.mark.filterwarnings("error")
def test_a_size_in_numpys_order_gives_a_warning():
    image = np.zeros((480, 640))
    warn_of_numpy_order((640, 480), {"image": image, "n": "size"})
    with pytest.warns(UserWarning, match=r"write size=\(640, 480\)"):
        warn_of_numpy_order(image.shape, {"image": image})


@pytest.mark.parametrize(
    "path", [H200, *sorted((ROOT / "tests/formats").glob("*/result.json"))], ids=lambda path: path.parent.name
)
def test_a_loaded_result_is_its_file_and_its_frame_is_the_cases_view(path):
    result, stored = clsweep.load(path), json.loads(path.read_text())
    assert [result.cases, result.devices, result.advice, result.run] == [
        stored[member] for member in ("cases", "devices", "advice", "run")
    ]
    frame = result.to_pandas()
    view = pd.read_csv(
        io.StringIO(output("table", path, "--view", "cases", "--format", "csv")), float_precision="round_trip"
    )
    assert list(frame.columns) == list(view.columns)
    for column in ("run", "name", "device_name", "elements", "gb_per_s", "seconds.median"):
        pd.testing.assert_series_equal(frame[column], view[column], check_exact=True)
    assert result.best is None


def test_a_failed_case_has_no_rate_in_the_frame_whatever_its_file_says(tmp_path):
    path = save(tmp_path / "run.json", document([GPU], [case(GPU, 100) | {"status": "wrong"}]))
    rates = clsweep.load(path).to_pandas().gb_per_s
    assert rates.dtype == float and rates.isna().tolist() == [True]


def test_the_best_is_the_winner_that_the_program_named():
    result = clsweep.load(ROOT / "results/peers/h200-tune-model-1.json")
    assert result.best["name"] == result.advice["fastest"][0]["case"] and result.winners == [result.best]


def test_a_notebook_gets_tables_in_which_names_stay_text(tmp_path):
    gpu = GPU | {"name": HOSTILE}
    cases = [case(gpu, 1234, local=4), failed(case(gpu, 1, "copy"), "error", HOSTILE)]
    result = clsweep.load(save(tmp_path / "run.json", document([gpu], cases, warnings=[HOSTILE])))
    tags, texts = set(), []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, _: tags.add(tag)
    parser.handle_data = lambda text: texts.append(text.strip())
    parser.feed(result._repr_html_())
    assert "table" in tags and "script" not in tags
    assert HOSTILE in texts and "1234" in texts and "1234" in repr(result)


def test_plots_are_figures_that_a_notebook_can_show():
    plots = clsweep.load(ROOT / "results/more/matmul.json").plots()
    assert plots and all(isinstance(figure, Figure) and figure.axes for figure in plots.values())
    assert next(iter(plots.values()))._repr_png_().startswith(b"\x89PNG")


def test_save_writes_the_same_bytes_and_replaces_only_a_result(tmp_path):
    result = pickle.loads(pickle.dumps(clsweep.load(H200)))
    path = save(tmp_path / "run.json", document([GPU], [case(GPU, 1)]))
    result.save(path)
    assert path.read_bytes() == H200.read_bytes()
    path.write_text("my thesis")
    with pytest.raises(clsweep.UsageError, match="would be lost"):
        result.save(path)
    with pytest.raises(clsweep.UsageError, match="run.json: not JSON"):
        clsweep.load(path)
    assert path.read_text() == "my thesis"
