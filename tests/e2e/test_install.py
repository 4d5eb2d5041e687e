"""An installation whose prefix has moved: every command, the manual page and the completion."""

import json
import os
import re
import subprocess

import pytest
from harness import BINARY, BRIEF, ROOT, load_result, select

OPTION = re.compile(r"--[a-z][a-z-]*")
KERNEL = "kernel void twice(global float* x) { x[get_global_id(0)] *= 2; }"
# Each command's arguments, and a piece of what it must print.
USES = {
    "devices": ([], "openmp"),
    "list": ([], "group_index"),
    "run": ([*select(workloads="fill"), *BRIEF, "--out", "fill.json"], "fill"),
    "check": (["--devices", "serial", "--dry-run"], "Would check serial"),
    "show": (["group_index", "--size", "8x4", "--local", "4x4"], "16 17 18 19"),
    "source": (["multiply"], "kernel void"),
    "advise": (["run.json", "--json"], "cl0.0"),
    "tune": (["twice.cl", "--size", "4096", "--local", "64", *BRIEF], "twice"),
    "table": (["run.json"], "multiply"),
    "report": (["run.json", "--out", "page.html"], "page.html"),
    "compare": (["run.json", "run.json", "--all"], "multiply"),
    "fleet": (["--dry-run", "--quick"], "--quick"),
}


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("install")
    subprocess.run(["cmake", "--install", BINARY.parent, "--prefix", folder / "first"], check=True)
    return (folder / "first").rename(folder / "moved, with a space")


@pytest.fixture(scope="module")
def shell(prefix, kernel_cache, tmp_path_factory):
    """Runs a command in a folder with a result file. The program is on the PATH only as a link."""
    folder = tmp_path_factory.mktemp("elsewhere")
    (folder / "bin").mkdir()
    (folder / "bin/clsweep").symlink_to(prefix / "bin/clsweep")
    (folder / "twice.cl").write_text(KERNEL)
    env = {**os.environ, "PATH": f"{folder}/bin:{os.environ['PATH']}", "POCL_CACHE_DIR": str(kernel_cache)}

    def run(*command):
        done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True, timeout=120)
        assert done.returncode == 0, done.stderr
        return done

    run("clsweep", "run", *select(devices="cpu,serial", local="16,64"), *BRIEF, "--out", "run.json")
    assert {case["status"] for case in load_result(folder / "run.json")["cases"]} == {"ok"}
    return run


@pytest.fixture(scope="module")
def options(shell):
    """For each command that the help lists, the options that its own help declares."""
    listing = re.split("(?i)subcommands:", shell("clsweep", "--help").stdout)[1].split("Example")[0]
    found = {}
    for command in re.findall(r"^  (\w+)", listing, re.M):
        declared = re.findall(
            r"^ {2,10}((?:-[\w-]+(?:, *)?)+)", shell("clsweep", command, "--help").stdout, re.M
        )
        found[command] = set(OPTION.findall(" ".join(declared)))
    assert found["run"] >= {"--help", "--quick", "--size", "--sizes"}
    return found


@pytest.fixture
def complete(shell, prefix):
    """What bash offers for the last of the words."""
    script = 'source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))\n'
    script += '_clsweep "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; printf "%s\\n" "${COMPREPLY[@]}"'
    completion = prefix / "share/bash-completion/completions/clsweep"
    return lambda *words: set(shell("bash", "-c", script, completion, "clsweep", *words).stdout.split())


def test_every_command_is_tried_here(options):
    assert set(USES) == set(options)


@pytest.mark.parametrize("command", USES)
def test_the_command_works_from_the_moved_prefix(shell, command):
    arguments, expected = USES[command]
    done = shell("clsweep", command, *arguments)
    assert expected in re.sub(" +", " ", done.stdout + done.stderr)


def test_nothing_installed_leads_back_to_the_checkout(prefix):
    files = [path for path in prefix.rglob("*") if path.is_file() and "__pycache__" not in path.parts]
    assert {prefix / "share/clsweep/scripts/table.py", prefix / "share/clsweep/yardsticks.jsonl"} <= set(
        files
    )
    assert not [path for path in prefix.rglob("*") if path.is_symlink()]
    # A checkout in /clsweep would otherwise be found in ../share/clsweep/scripts.
    checkout = re.compile(b"(?<!share)" + re.escape(os.fsencode(ROOT / "scripts")))
    assert not [path for path in files if checkout.search(path.read_bytes())]


def test_the_manual_page_renders_cleanly_with_the_programs_version(shell, prefix):
    page = shell("groff", "-man", "-ww", "-Tascii", "-P-cbou", prefix / "share/man/man1/clsweep.1")
    assert not page.stderr
    version = shell("clsweep", "--version").stdout.strip()
    assert re.fullmatch(r"clsweep \d+\.\d+\.\d+", version)
    assert version in page.stdout


def test_the_manual_page_has_exactly_the_commands_and_options_of_the_help(prefix, options):
    page = (prefix / "share/man/man1/clsweep.1").read_text().replace("\\-", "-")
    documented = {}
    for section in page.split(".SH COMMANDS")[1].split(".SH")[0].split(".SS ")[1:]:
        tags = OPTION.findall(" ".join(re.findall(r"^\.TP\n(.*)", section, re.M)))
        for command in re.match(r"[a-z ]+", section)[0].strip().split(" and "):
            documented.setdefault(command, {"--help"}).update(tags)
    assert documented == options


def test_completion_offers_every_command_and_option(complete, options):
    assert complete("") == {*options, "--help", "--version"}
    for command, expected in options.items():
        assert complete(command, "--") == expected


def test_completion_offers_every_workload(complete, shell):
    listed = json.loads(shell("clsweep", "list", "--json").stdout)
    assert complete("show", "") == {workload["name"] for workload in listed["workloads"]}


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (
            ["run", "--workloads", "fill,m"],
            "fill,mandelbrot fill,matrix fill,memory fill,multiply fill,multiply_end_to_end",
        ),
        (["fleet", "--health", "--d"], "--devices --dry-run --duration"),
        (["run", "--types", "f"], "f16 f32 f64 fp8"),
        (["run", "--variants", ""], "plain tuned"),
        (["table", "--format", ""], "text markdown csv latex"),
        (["run", "--out", ""], ""),
    ],
)
def test_completion_offers_an_options_values(complete, words, expected):
    assert complete(*words) == set(expected.split())
