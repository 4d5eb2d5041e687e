"""The commands that the manual prints, and its links."""

import re
import shlex
import shutil

import pytest
from harness import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


# The pages take it that the reader has these.
SAVED_RUNS = [
    f"{name}.json"
    for name in ("run", "desktop", "server", "before", "after", "before/1", "after/1", "results/1")
]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)


def commands(page):
    lines = "".join(blocks(page, "sh")).replace("\\\n", " ").splitlines()
    # fleet needs a cluster: tests/slow/test_slurm.py has one.
    return [line for line in lines if line.startswith("clsweep ") and not line.startswith("clsweep fleet")]


@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)], ids=lambda page: page.name)
def test_commands_succeed(clsweep, tmp_path, page):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    for name in SAVED_RUNS:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        shutil.copy(ROOT / "tests/runs/h200.json", tmp_path / name)
    for line in commands(page):
        words = shlex.split(line, comments=True)[1:]
        # A whole default run is too long for every test run; tests/slow makes several.
        outcome = clsweep(*words, *(["--quick"] if words[:2] == ["run", "--out"] else []))
        found_slowdown = words[0] == "compare" and outcome.status == 1 and "Slowdown" in outcome.stdout
        assert outcome.status == 0 or found_slowdown, f"{line}\n{outcome}"


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "console")], ids=lambda page: page.name
)
def test_printed_output_is_real(clsweep, tmp_path, page):
    for folder in ("results", "examples"):
        (tmp_path / folder).symlink_to(ROOT / folder)
    for block in blocks(page, "console"):
        command, _, expected = block.partition("\n")
        printed = clsweep(*shlex.split(command)[2:]).stdout
        # "..." stands for lines that are left out.
        pattern = ".*".join(map(re.escape, expected.split("...\n")))
        assert re.fullmatch(pattern, printed, re.DOTALL), f"{command}\n{printed}"


def test_links_lead_somewhere():
    links = [(page, link) for page in PAGES for link in re.findall(r"\]\((?!http)([^)#]+)", page.read_text())]
    assert len(links) > 20
    assert [(page.name, link) for page, link in links if not (page.parent / link).exists()] == []


def test_every_option_is_in_the_manual(clsweep):
    manual = "".join(page.read_text() for page in PAGES)
    for command in ("run", "tune", "show", "advise", "source"):
        options = re.findall(r"^ +(--[\w-]+)", clsweep(command, "--help").stdout, re.MULTILINE)
        assert options and [option for option in options if option not in manual] == []
