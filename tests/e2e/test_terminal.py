"""Text that fits the terminal, calls devices by name and lines up its figures."""

import contextlib
import json
import os
import pty
import re
import subprocess
import termios
import unicodedata

import pytest
from harness import OUT, ROOT, fault, select, strict_json

H200 = ROOT / "tests/runs/h200.json"
SEARCH = ROOT / "results/peers/h200-tune-model-1.json"
OLD_FILES = sorted(ROOT.glob("tests/formats/*/result.json"))
WIDE_NAME = "超高性能显卡" * 12
AN_ID = re.compile(r"\bcl\d+\.\d+|\bopenmp\b")
WIDTHS = pytest.mark.parametrize(("env", "width"), [({}, 100), ({"COLUMNS": "80"}, 80)])


def widest(text):
    lines = re.split(r"[\r\n]", re.sub(r"\x1b\[\d*[mK]", "", text))
    return max(sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in line) for line in lines)


def assert_fits(outcome, width, status=0):
    text = outcome.stdout + outcome.stderr
    assert outcome.status == status and 0 < widest(text) <= width, text


def table_under(title, text):
    return text.split(title)[1].split("\n\n")[0].splitlines()[1:]


@WIDTHS
@pytest.mark.parametrize(
    "words",
    [
        ["advise", ROOT / "results/peers/h200-all.json", "--fraction", "0.8"],
        ["advise", H200, SEARCH, *OLD_FILES],
        ["run", "--dry-run", "--workloads", "transfer", "--devices", "cpu"],
        ["run", "--help"],
        ["tune", "--help"],
        ["devices"],
        ["list"],
    ],
    ids=lambda words: " ".join(str(word)[-12:] for word in words[:2]),
)
def test_text_fits(clsweep, words, env, width):
    assert_fits(clsweep(*words, env=env), width)


@pytest.mark.parametrize(
    ("columns", "width"), [("200", 100), ("wide", 100), ("0", 100), ("40", 80), (" 90 ", 90)]
)
def test_columns_counts_from_80_to_100(clsweep, columns, width):
    assert width - 8 < widest(clsweep("advise", H200, env={"COLUMNS": columns}).stdout) <= width


def test_a_narrow_page_loses_no_figure(clsweep):
    wide, narrow = (
        clsweep("advise", H200, "--fraction", "0.8", env={"COLUMNS": n}).stdout for n in ("100", "80")
    )
    figures = [sorted(re.findall(r"\d+\.\d+|\d+x\b|±\d+", text)) for text in (wide, narrow)]
    assert wide != narrow and len(figures[0]) > 200 and figures[0] == figures[1]


@WIDTHS
def test_a_run_with_a_wide_name_and_a_long_failure_fits(clsweep, env, width):
    faults = [fault("discrete_gpu"), fault("name", text=WIDE_NAME), fault("skip", kernel="fill")]
    options = select("multiply,fill", devices="gpu,serial")
    out = "a folder's " + "long " * 11 + "name.json"
    run = clsweep.run(*options, "--out", out, faults=faults, env=env)
    assert_fits(run, width, status=1)
    assert run.where(status="wrong")[0]["reason"] in run.stdout and WIDE_NAME[:31] in run.stdout
    assert any(line.endswith(out) for line in run.stdout.splitlines())
    assert_fits(clsweep("advise", out, env=env), width)


def test_tune_fits_a_real_terminal(tune):
    source = f"kernel void {'long_name_' * 12}(global int* out) {{ out[get_global_id(0)] = 1; }}"
    macros = [f"-DA_MACRO_WITH_A_LONG_NAME_{k}={'1,2' if k == 0 else 1}" for k in range(5)]
    screen, line = pty.openpty()
    termios.tcsetwinsize(line, (24, 84))
    words = ("--size", "256", "--local", "64", "--no-audit", *macros)
    run = tune(source, *words, stdout=line, stderr=line, env={"TERM": "xterm"})
    os.close(line)
    shown = b""
    with contextlib.suppress(OSError), open(screen, "rb", buffering=0) as reader:
        while more := reader.read(4096):
            shown += more
    assert run.status == 0 and b"On CPU OpenCL," in shown and widest(shown.decode()) == 84, shown.decode()


def test_an_error_is_wrapped_for_a_person_and_one_line_for_a_program(clsweep):
    for_program, for_person = (
        clsweep("run", "--workloads", "nope", env=env) for env in ({}, {"COLUMNS": "80"})
    )
    assert_fits(for_person, 80, status=2)
    assert for_program.stderr.count("\n") == 1 and for_program.stderr.split() == for_person.stderr.split()


def test_a_long_command_can_be_pasted(clsweep, tmp_path):
    stored = json.loads((ROOT / "results/more/matmul.json").read_bytes())
    command = f"clsweep tune {'x' * 120}.cl --where '{'A < B && ' * 20}1' --arg 'it'\\''s=2' " + "--pad " * 20
    stored["run"]["command"] = command
    stored["devices"].append(stored["devices"][0] | {"id": "cl9.0"})
    (tmp_path / "in.json").write_text(json.dumps(stored))
    advised = clsweep("advise", "in.json", env={"COLUMNS": "80"})
    assert_fits(advised, 80)

    def words_of(text):
        script = f"clsweep() {{ printf '%s\\n' \"$@\"; }}\n{text}"
        return subprocess.run(["sh", "-c", script], capture_output=True, check=True).stdout

    assert words_of(advised.stdout.split("that:\n")[-1]) == words_of(command) != b""


def test_ids_stand_only_in_the_table_of_devices(clsweep):
    text = clsweep("advise", H200).stdout
    legend = re.search(r"^device +id .*?\n\n", text, re.DOTALL | re.MULTILINE)[0]
    assert re.search(r"NVIDIA H200 +cl1\.0 .*\nCPU OpenCL +cl0\.0 .*\nOpenMP +openmp", legend)
    assert not AN_ID.search(text.replace(legend, ""))
    several = clsweep("advise", H200, ROOT / "tests/runs/epyc.json").stdout
    assert "h200: CPU OpenCL" in several and "epyc: CPU OpenCL" in several


def test_advice_opens_with_its_answer(clsweep):
    advice = strict_json(clsweep("advise", H200, "--json").stdout)
    headline = advice["headline"]
    assert " ".join(clsweep("advise", H200).stdout.split()).startswith(" ".join(headline))
    assert len(headline) <= 7 and headline == json.loads(H200.read_bytes())["advice"]["headline"]
    (entry,) = (
        one
        for one in advice["offload"]
        if one["host"] == "openmp"
        and one["device"] == "cl1.0"
        and one["workload"] == "multiply"
        and one["with_transfers"]
    )
    assert headline[0].startswith(
        f"NVIDIA H200 is the fastest for multiply i32 from {entry['resident']['from'] >> 20}M"
    )
    assert f"{entry['resident']['speed_up']:.1f}x as fast as OpenMP" in headline[0]


def test_decimal_points_line_up(clsweep):
    text = clsweep("advise", H200).stdout
    ratios = [
        re.search(r" \d+(?=(\.\d+)?x (?: *(faster|slower)))", line)
        for line in table_under("Offloading", text)
    ]
    ratios = [ratio for ratio in ratios if ratio]
    assert len({len(ratio[0]) for ratio in ratios}) == 3 and len({ratio.end() for ratio in ratios}) == 1


def test_a_tuned_row_shows_the_local_size_at_which_it_was_measured(clsweep):
    run = clsweep.run(*select(variants="plain,tuned", sizes="64K", local="1"))
    (tuned,) = run.where(variant="tuned")
    # The row is that of the faster form, which the file decides here.
    stored = run.result
    tuned["local"] = [48]
    for case in run.where(variant="plain"):
        case["size"] = [256]
    (clsweep.folder / OUT).write_text(json.dumps(stored))
    summary = clsweep("run", "--resume", "--out", OUT).stdout
    (row,) = (line.split() for line in summary.splitlines() if " tuned " in line)
    assert row[-1] == "48", summary


def test_advice_passes_on_doubts_and_vouches_only_for_swept_devices(clsweep, tmp_path):
    busy = json.loads((ROOT / "results/repeats/h200-busy-quick.json").read_text())
    busy["cases"][0] |= {"status": "wrong", "reason": "Bit 3.", "seconds": None, "wall_seconds": None}
    (tmp_path / "busy.json").write_text(json.dumps(busy))
    text = clsweep("advise", "busy.json").stdout
    assert "warning: The machine was busy" in text and "warning: 1 case failed on " in text
    names = ("peers/h200-gpu-transfer.json", "epyc.json", "drivers/intel-cpu.json")
    files = [ROOT / "results" / name for name in names]
    sentence = json.loads(clsweep("advise", *files, "--json").stdout)["headline"][-1]
    assert sentence.startswith("To suit ") and "CPU OpenCL" in sentence and "H200" not in sentence
