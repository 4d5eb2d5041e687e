"""The collection in results/, and the Markdown made from it."""

import re
import shutil

import pytest
from made_up import GPU, ROOT, M, assert_refused, case, machine, save, script, slowed
from made_up_check import checked, examination

README = "Before\n<!-- results:begin -->\nold\n<!-- results:end -->\nAfter\n"
ANSWER = "<!-- answer:begin -->\nold\n<!-- answer:end -->\n"


@pytest.fixture
def root(tmp_path):
    save(tmp_path / "results/a slow one.json", slowed(machine("Slow GPU"), 4))
    save(tmp_path / "results/fast.json", machine("Fast GPU"))
    save(tmp_path / "results/repeats/again.json", machine("Unranked GPU"))
    shutil.copy(ROOT / "results/schema.json", tmp_path / "results")
    (tmp_path / "README.md").write_text(README)
    return tmp_path


def collect(root, *options):
    return script("collect", "--root", root, *options)


def test_the_committed_tables_match_the_committed_json():
    done = script("collect", "--check")
    assert (done.returncode, done.stderr) == (0, "")


def test_it_writes_the_ranking_the_tables_and_the_headline(root):
    assert collect(root).returncode == 0
    index = (root / "results/README.md").read_text()
    assert re.findall(r"\| (\d) \| ([\d.]+) \| (\w+) GPU", index) == [
        ("1", "20000", "Fast"),
        ("2", "5000", "Slow"),
        ("1", "1000.0", "Fast"),
        ("2", "250.0", "Slow"),
    ]
    assert "(a%20slow%20one.md)" in index and "(repeats/again.json)" in index
    assert "### By local size" in (root / "results/fast.md").read_text()
    readme = (root / "README.md").read_text()
    assert readme.startswith("Before\n") and readme.endswith("end -->\nAfter\n")
    assert "| fast: Fast GPU | **20000** ±0.1% |" in readme and "old\n" not in readme
    assert collect(root, "--check").returncode == 0


def answer(root):
    (root / "README.md").write_text(ANSWER + README)
    assert collect(root).returncode == 0
    return (root / "README.md").read_text().partition("-->\n")[2].partition("<!--")[0]


@pytest.mark.parametrize(
    ("gb_per_s", "speed_up", "repaid"), [(16, "0.40x (slower)", True), (80, "2.00x", False)]
)
def test_the_answer_holds_the_best_gpu_against_openmp_with_and_without_copies(
    root, gb_per_s, speed_up, repaid
):
    content = machine("Fast GPU", conditions={"cores": 8})
    content["cases"].append(case(GPU, gb_per_s, "multiply_end_to_end", 64 * M, params={"mode": "pinned"}))
    save(root / "results/fast.json", content)
    text = answer(root)
    assert text.startswith("How many times as fast is Fast GPU as the 8 CPU cores")
    assert f"| multiply i32 | memory | 64M | 25.0x | {speed_up} |" in text
    assert "| fma f32 | arithmetic | 1M | 40.0x |  |" in text
    assert ("unless it uses the same data 3 times or more" in text) == repaid


def test_the_answer_passes_over_a_gpu_that_failed_its_check(root):
    check = checked([examination(GPU, "fail", memory=("fail", "A word is bad."))])["check"]
    save(root / "results/fast.json", machine("Fast GPU") | {"check": check})
    assert "Slow GPU" in answer(root)
    (root / "results/a slow one.json").unlink()
    assert answer(root) == ""


def test_a_check_is_listed_with_its_verdict_and_a_failed_device_is_not_ranked_in_silence(root):
    check = checked([examination(GPU, "fail", memory=("fail", "A word is bad."))])["check"]
    for name in ("fast.json", "repeats/again.json"):
        save(root / "results" / name, machine("Fast GPU") | {"check": check})
    assert collect(root).returncode == 0
    index = (root / "results/README.md").read_text()
    assert index.count("ok, health check: fail") == 2 and r"| Fast GPU \[1\] | fast |" in index
    assert "| memory | FAIL | A word is bad. |" in (root / "results/fast.md").read_text()
    assert "It failed its health check." in (root / "README.md").read_text()


@pytest.mark.parametrize("name", ["README.md", "results/README.md", "results/fast.md"])
def test_check_finds_an_edited_figure_and_changes_nothing(root, name):
    collect(root)
    edited = (root / name).read_text().replace("20000", "29000")
    (root / name).write_text(edited)
    done = collect(root, "--check")
    assert done.returncode == 1 and f": {name} differs" in done.stderr
    assert (root / name).read_text() == edited


def test_the_tables_of_a_removed_run_go_and_other_pages_stay(root):
    collect(root)
    (root / "results/notes.md").write_text("Written by hand.")
    (root / "results/fast.json").unlink()
    collect(root)
    assert sorted(path.name for path in root.glob("results/*.md")) == [
        "README.md",
        "a slow one.md",
        "notes.md",
    ]


@pytest.mark.parametrize(
    ("field", "value", "cause"), [("type", "f8", "cases/0/type"), ("gb_per_s", 9e9, "rate")]
)
def test_an_invalid_file_in_a_subfolder_stops_everything(root, field, value, cause):
    content = machine()
    content["cases"][0][field] = value
    save(root / "results/repeats/again.json", content)
    assert_refused(collect(root), "again.json", cause)
    assert (root / "README.md").read_text() == README
