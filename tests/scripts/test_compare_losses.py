"""What `compare` says, and how --strict exits, when the new run lacks something that the old one had."""

import json
import os

import pytest
from made_up import (
    CPU,
    GPU,
    OPENMP,
    ROOT,
    M,
    assert_refused,
    case,
    document,
    failed,
    machine,
    save,
    script,
    slowed,
)

from clsweep import cli
from clsweep.compare import command

H200 = ROOT / "tests/runs/h200.json"


@pytest.fixture
def compare(tmp_path, monkeypatch, capsys):
    """In this process. A list stands for a folder of repeats. Returns the exit status and the output."""

    def place(name, side):
        if isinstance(side, dict):
            return save(tmp_path / f"{name}.json", side)
        return [save(tmp_path / name / f"{n}.json", content) for n, content in enumerate(side)][0].parent

    def run(old, new, *options):
        monkeypatch.setattr("sys.argv", ["compare", str(place("old", old)), str(place("new", new)), *options])
        status = command.main()
        text = capsys.readouterr().out
        return status, json.loads(text) if "--json" in options else " ".join(text.split())

    return run


def without(content, unwanted):
    cases = [one for one in content["cases"] if not unwanted(one)]
    devices = [device for device in content["devices"] if any(one["device"] == device["id"] for one in cases)]
    return content | {"cases": cases, "devices": devices}


def without_gpu(content):
    return without(content, lambda one: one["device"] == GPU["id"])


def test_a_healthy_run_passes_and_opens_with_its_times(compare):
    status, text = compare(machine(), machine(), "--strict")
    assert status == 0 and text.startswith("The typical case") and "No slowdown: of " in text


def test_a_vanished_gpu_is_said_first_and_last_though_another_device_has_its_id(compare):
    old = machine()
    new = json.loads(json.dumps(without_gpu(old)).replace(CPU["id"], GPU["id"]))
    count = sum(one["device"] == GPU["id"] for one in old["cases"])
    status, text = compare(old, new)
    assert status == 0 and text.startswith(f"Acme G100 vanished, and its {count} cases with it. The typical")
    assert "No slowdown" not in text and "Incomplete: " in text and text.endswith("Acme G100 vanished.")
    status, found = compare(old, new, "--strict", "--json")
    assert (status, found["lost"], found["slowdown"], len(found["vanished"])) == (1, True, False, count)
    assert found["vanished_devices"] == [
        {"id": "cl1.0", "device": "Acme G100", "cases": count, "missing_from_runs": 1}
    ]
    assert compare(new, old, "--strict")[0] == 0


def test_with_nothing_in_common_the_vanished_device_is_named(compare, tmp_path):
    old, new = document([GPU], [case(GPU, 100)]), without_gpu(machine())
    status, text = compare(old, new, "--strict")
    assert status == 1 and text.startswith("Acme G100 vanished") and "No times could be compared." in text
    done = script("compare", tmp_path / "old.json", tmp_path / "new.json")
    assert_refused(done, "Acme G100 vanished", "no measured case in common")
    assert compare(old, document([], []), "--strict")[0] == 1


def test_another_gpu_stands_in_but_a_cpu_only_if_it_is_chosen(compare):
    status, text = compare(machine(), machine("Other GPU"), "--strict")
    assert status == 0 and text.startswith("Other GPU has taken the place of Acme G100")
    old, new = (document([device], [case(device, 100)]) for device in (GPU, CPU))
    status, text = compare(old, new, "--strict")
    assert status == 1 and text.startswith("Acme G100 vanished. Its cases are set against CPU OpenCL")
    assert compare(old, new, "--strict", "--new-device", "cpu")[0] == 0


@pytest.mark.parametrize("options", [["--old-device"], ["--new-device"], ["--old-device", "--new-device"]])
def test_only_the_chosen_device_counts(compare, options):
    def choosing(device):
        return ["--strict", *(word for option in options for word in (option, device))]

    old, new = machine(), without_gpu(machine())
    status, text = compare(old, new, *choosing("openmp"))
    assert status == 0 and "anished" not in text and "Appeared" not in text
    status, text = compare(old, new, *choosing("gpu"))
    assert status == 1 and text.startswith("Acme G100 vanished")
    with pytest.raises(cli.UserError, match="matches no device"):
        compare(old, new, *choosing("h100"))


def test_cases_that_vanished_failed_or_were_cut_are_counted_by_device(compare):
    old = machine()
    new = without(old, lambda one: one["workload"] == "triad" and one["params"]["threads"] > 1)
    assert compare(old, new, "--strict")[0] == 1
    new["cases"][0] = failed(new["cases"][0], "wrong", "bit 3")
    new["cases"][-1] = failed(new["cases"][-1], "skipped", "The budget was spent.") | {"pending": True}
    status, text = compare(old, new)
    assert status == 0 and "No slowdown" not in text
    assert text.startswith(
        "2 cases vanished on OpenMP. 2 cases stopped being ok (1 wrong, 1 cut by the budget or an interrupt):"
        " 1 on Acme G100, 1 on OpenMP."
    )
    assert compare(old, old | {"cases": [new["cases"][0], *old["cases"][1:]]}, "--strict")[0] == 1


def test_a_slowdown_still_leads_the_closing_line(compare):
    status, text = compare(machine(), slowed(without_gpu(machine()), 3))
    assert status == 1 and " Slowdown: of " in text and text.endswith("Acme G100 vanished.")


def test_what_only_some_of_the_new_repeats_have_is_a_loss(compare):
    whole = machine()
    assert compare([whole] * 2, [whole] * 3, "--strict")[0] == 0
    status, text = compare([whole] * 2, [whole, without_gpu(whole), whole], "--strict")
    assert status == 1 and text.startswith("Acme G100 vanished from 1 of the 3 new runs.")
    fewer = without(whole, lambda one: one["workload"] == "latency")
    status, text = compare([whole] * 2, [whole, fewer, whole], "--strict")
    assert status == 1 and text.startswith("2 cases vanished from some of the new runs on Acme G100.")
    assert compare([whole, fewer], [whole, fewer, whole], "--strict")[0] == 0


def curve(*sizes, memory_bytes=2**35, **run):
    cases = [case(OPENMP, 40, size=size, regime="cache") for size in sizes]
    return document([OPENMP | {"memory_bytes": memory_bytes}], cases, **run)


def test_sizes_that_clsweep_chose_otherwise_are_no_loss(compare):
    old = curve(M, 2 * M, 7 * M)
    for new in (curve(M, 2 * M, 5 * M), curve(M, 2 * M, memory_bytes=2**33)):
        status, text = compare(old, new, "--strict")
        assert status == 0 and text.startswith("The typical") and "1 old case had no counterpart" in text
        assert [one["replanned"] for one in compare(old, new, "--json")[1]["vanished"]] == [True]


def test_other_sizes_excuse_nothing_else(compare):
    old, broken = curve(M, 7 * M), curve(M, 5 * M)
    broken["cases"][1] = failed(broken["cases"][1], "crashed", "SIGSEGV")
    for new in (curve(M, memory_bytes=2**35 + 4096), curve(M, 5 * M, options={"sizes": "1M,5M"}), broken):
        assert compare(old, new, "--strict")[0] == 1
    updated = curve(M)
    updated["devices"] = [device | {"driver": "newer"} for device in updated["devices"]]
    assert compare(old, updated, "--strict")[0] == 1
    old["cases"].append(case(OPENMP, 40, "fill"))
    assert compare(old, curve(M, 7 * M, memory_bytes=2**33), "--strict")[0] == 1


def test_a_search_may_try_other_combinations(compare):
    def search(*tiles):
        trials = enumerate(tiles, 1)
        cases = [
            case(GPU, 100, "mine", params={"TILE": t}, group="user", trial={"number": n}) for n, t in trials
        ]
        return document([GPU], cases)

    new = search(2, 8, 16)
    new["cases"][0] = failed(new["cases"][0], "skipped", "The budget was spent.") | {"pending": True}
    assert compare(search(1, 2, 4), new, "--strict")[0] == 0
    new["cases"][0] = failed(search(2)["cases"][0], "wrong", "differs")
    assert compare(search(1, 2, 4), new, "--strict")[0] == 1


@pytest.mark.parametrize("columns", [80, 200])
def test_the_text_fits(tmp_path, columns):
    new = slowed(without(json.loads(H200.read_text()), lambda one: one["device"] == "cl0.0"), 1.5)
    new["cases"][1:6] = [failed(one, "error", "The build failed. " * 30) for one in new["cases"][1:6]]
    new["run"] |= {"flags": "-O2 -fno-such-flag " * 8, "warnings": ["Other programs were busy. " * 8]}
    env = os.environ | {"COLUMNS": str(columns)}
    done = script("compare", H200, save(tmp_path / "new.json", new), "--all", env=env)
    assert done.returncode == 1 and max(map(len, done.stdout.splitlines())) <= min(columns, 100)
