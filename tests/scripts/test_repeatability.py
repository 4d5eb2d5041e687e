"""tools/repeatability.py, which gives the figures of docs/repeatability.md."""

import subprocess
import sys

from made_up import GPU, OPENMP, ROOT, case, document, save


def made_up_run(path, gpu_rate, ratio, verdict, warnings=()):
    cases = [case(GPU, gpu_rate, regime="memory", spread=0.01), case(OPENMP, 40, spread=0.03)]
    comparison = {"workload": "multiply", "type": "i32", "params": {}, "size": [8]}
    comparison |= {"device": GPU["id"], "against": "openmp", "verdict": verdict}
    comparison |= {"ratio": ratio, "low": 0.9 * ratio, "high": 1.1 * ratio}
    content = document([GPU, OPENMP], cases, seconds=7, warnings=list(warnings))
    return save(path, content | {"advice": {"comparisons": [comparison]}})


def tool(*files):
    command = [sys.executable, ROOT / "tools/repeatability.py", *files]
    return subprocess.run(command, capture_output=True, text=True)


def test_it_counts_the_pairs_that_meet_and_those_that_contradict(tmp_path):
    done = tool(
        made_up_run(tmp_path / "1.json", 1000, 2, "faster"),
        made_up_run(tmp_path / "2.json", 1015, 2.3, "faster"),
        made_up_run(tmp_path / "3.json", 1030, 0.5, "slower", ["the machine was busy"]),
    )
    assert done.stdout.splitlines() == [
        "ratios: 33.3% of 3 pairs meet, median half-width 10.0%",
        "cases: 83.3% of 6 pairs meet, median half-width 2.0%",
        "a GPU's memory-sized kernels: 66.7% of 3 pairs meet, median half-width 1.0%",
        "pairs with opposite verdicts: 2",
        "runs that were busy: 1",
        "seconds: 7.0 7.0 7.0",
    ]


def test_a_run_of_version_1_0_is_refused():
    done = tool(ROOT / "tests/formats/1/result.json")
    assert done.returncode == 2 and "1.1 or later" in done.stderr
