"""The digest of the collection that `clsweep check` holds speeds against."""

import json

from made_up import ROOT, save

from clsweep.reading.reader import load_result
from clsweep.yardsticks import digest


def digested(path, content):
    save(path, content)
    return json.loads(digest([load_result(path, with_advice=False)]))["cases"]


def test_it_holds_the_tuned_peaks_of_quiet_and_healthy_devices(tmp_path):
    path = tmp_path / "run.json"
    content = json.loads((ROOT / "tests/runs/epyc.json").read_text())
    cases = digested(path, content)
    peak = max(
        c["gops"] or 0 for c in content["cases"] if (c["device"], c["role"]) == ("openmp", "arithmetic")
    )
    assert max(c["ops"] / c["seconds"]["median"] / 1e9 for c in cases if c["device"] == "openmp") == peak
    assert {(c["variant"], c["role"]) for c in cases} == {("tuned", "memory"), ("tuned", "arithmetic")}
    assert len(json.dumps(cases)) < 10_000

    def exam(device, test):
        findings = [{"test": test, "verdict": "warn", "message": "It is weak."}]
        return {"device": device, "verdict": "warn", "findings": findings}

    content["check"] = {"verdict": "warn", "devices": [exam("openmp", "speed"), exam("serial", "link")]}
    assert {c["device"] for c in digested(path, content)} == {"cl0.0", "serial"}
    content["run"]["warnings"] = ["The machine was busy for 1 s. No samples from that time were used."]
    assert digested(path, content) != []
    content["run"]["warnings"] = ["The machine was busy for 20 s."]
    assert digested(path, content) == []


def test_every_run_of_the_collection_is_a_standard():
    entries = [json.loads(line) for line in (ROOT / "results/yardsticks.jsonl").read_text().splitlines()]
    assert entries and [entry["name"] for entry in entries if not entry["cases"]] == []
