"""What `compare` calls a change, on made-up runs with known noise and on a real GPU's samples."""

import json
import math
import random
from pathlib import Path

import pytest
from made_up import (
    CPU,
    GPU,
    M,
    assert_refused,
    case,
    document,
    failed,
    machine,
    real_runs,
    save,
    script,
    slowed,
)

from clsweep import summary
from clsweep.compare import comparison, matching
from clsweep.reading.reader import load_result, parse_result


def sweep(device, spread=0.002):
    return document([device], [case(device, 100, size=M + step, spread=spread) for step in range(60)])


def repeated(content, generator, drift, scatter):
    """The same run again: one shift for the whole run, and one for each case."""
    shift = generator.uniform(-drift, drift)
    return slowed(content, lambda _: math.exp(shift + generator.gauss(0, scatter)))


def judge(old, new, threshold=0.05):
    """In this process, for tests that compare many times."""
    sides = ([parse_result(Path("run.json"), content) for content in side] for side in (old, new))
    return comparison.compare(*(matching.subjects(side) for side in sides), threshold, None)


@pytest.fixture
def compare(tmp_path):
    def run(old, new, *options):
        done = script(
            "compare", save(tmp_path / "a.json", old), save(tmp_path / "b.json", new), "--json", *options
        )
        assert done.stderr == ""
        found = json.loads(done.stdout)
        assert done.returncode == found["slowdown"]
        return found

    return run


def verdicts(found):
    return [one["verdict"] for one in found["cases"]]


def test_every_headline_case_of_a_real_gpu_made_10_percent_slower_is_found(compare):
    headline_count = 0
    for path in real_runs():
        result = load_result(path)
        for gpu in (device for device in result.devices if device.kind == "gpu"):
            best = summary.peaks(gpu)
            peaks = (*best.arithmetic.values(), best.memory, best.upload, best.download, best.latency)
            headline = {one.name for one in peaks if one}
            headline |= {row.case.name for row in summary.rows(result) if row.device is gpu and row.case.ok}
            content = json.loads(path.read_text())
            found = compare(
                content, slowed(content, lambda one, gpu=gpu: 1.1 if one["device"] == gpu.id else 1)
            )
            slower = {one["name"] for one in found["cases"] if one["verdict"] == "slower"}
            assert headline <= slower <= {one.name for one in gpu.cases}
            headline_count += len(headline)
    assert headline_count, "results/ holds no GPU run"


def test_one_slower_case_on_a_gpu_is_found_with_its_interval(compare):
    old = sweep(GPU)
    new = slowed(repeated(old, random.Random(1), 0.003, 0.003), lambda one: 1.1 if one["size"] == [M] else 1)
    found = compare(old, new)
    assert verdicts(found) == ["slower"] + ["same"] * 59
    assert 1 < found["cases"][0]["low"] < 1.1 < found["cases"][0]["high"] < 1.2
    assert not compare(old, new, "--threshold", "15%")["slowdown"]
    assert verdicts(compare(new, old))[0] == "faster"


def test_a_wide_interval_hides_a_difference_of_medians():
    old = sweep(GPU, spread=0.2)
    assert not judge([old], [slowed(old, lambda one: 1.1 if one["size"] == [M] else 1)]).slowdown


def test_a_drifting_cpu_raises_few_alarms_but_half_the_speed_always_does():
    generator, base, alarms = random.Random(2), sweep(CPU, spread=0.03), 0
    for _ in range(100):
        old, new = (repeated(base, generator, 0.15, 0.08) for _ in range(2))
        alarms += judge([old], [new]).slowdown
        assert judge([old], [slowed(new, 2)]).slowdown
    assert alarms <= 5


def test_intervals_from_blocks_show_on_a_cpu_what_older_files_cannot():
    generator, old_style, alarms, found = random.Random(5), sweep(CPU, spread=0.08), 0, 0
    base = old_style | {"cases": [one | {"blocks": {}} for one in old_style["cases"]]}
    assert not judge([old_style], [slowed(old_style, 1.3)]).slowdown
    for _ in range(60):
        old, new = (repeated(base, generator, 0.06, 0.025) for _ in range(2))
        alarms += judge([old], [new]).slowdown
        found += judge([old], [slowed(new, 1.3)]).slowdown
    assert alarms <= 3 and found >= 57


def test_a_run_that_is_slower_and_erratic_is_unclear(compare):
    found = compare(sweep(CPU), slowed(sweep(CPU, spread=0.2), 2))
    assert not found["slowdown"] and set(verdicts(found)) == {"unclear"}


@pytest.mark.parametrize(("device", "slowdown"), [(CPU, False), (GPU, True)])
@pytest.mark.parametrize(("jump", "launch"), [(6, 3e-5), (2.3, 0)])
def test_a_tiny_launch_may_jump_on_a_cpu(device, slowdown, jump, launch):
    old, new = sweep(device), sweep(device)
    for content, median in ((old, 1e-6), (new, jump * 1e-6)):
        content["cases"].append(case(device, None, size=256, median=median, launch=launch))
    assert judge([old], [new]).slowdown == slowdown


def test_half_of_a_gpus_cases_slowing_down_is_not_taken_for_noise():
    old = sweep(GPU)
    new = slowed(repeated(old, random.Random(3), 0.003, 0.003), lambda one: 1.2 if one["size"][0] % 2 else 1)
    assert judge([old], [new]).count("slower") == 30


def test_steady_repeats_or_a_stated_drift_reveal_what_one_cpu_pair_cannot(tmp_path, compare):
    generator, base = random.Random(4), sweep(CPU)
    old = [repeated(base, generator, 0.01, 0.01) for _ in range(5)]
    new = [slowed(repeated(base, generator, 0.01, 0.01), 1.15) for _ in range(5)]
    assert not compare(old[0], new[0])["slowdown"]
    assert compare(old[0], new[0], "--drift", "2")["slowdown"]
    for folder, runs in (("old", old), ("new", new)):
        for number, content in enumerate(runs):
            save(tmp_path / folder / f"{number}.json", content)
    done = script("compare", tmp_path / "old", tmp_path / "new")
    assert done.returncode == 1 and "Slowdown: of 60 cases, 60 slower" in done.stdout


def test_repeats_that_disagree_widen_the_interval_of_a_gpu():
    base = sweep(GPU)
    assert not judge([slowed(base, by) for by in (0.8, 1, 1.25)], [slowed(base, 1.15)]).slowdown


def test_time_is_compared_per_unit_of_work(compare):
    def run(size, ops):
        cases = [case(GPU, 900, size=size, regime="memory"), case(GPU, 5000, "fma", ops=ops)]
        return document([GPU], [*cases, case(GPU, 50, "fill", size=size // 64, regime="cache")])

    found = compare(run(64 * M, 10**9), run(256 * M, 8 * 10**9))
    assert [one["ratio"] for one in found["cases"]] == pytest.approx([1, 1])
    assert len(found["appeared"]) == len(found["vanished"]) == 1


def test_event_time_is_not_set_against_wall_time(compare):
    old = document([GPU], [case(GPU, None, median=1e-5, launch=1e-5)])
    new = document([GPU], [case(GPU, None, median=2e-5, timer="wall")])
    assert compare(old, new)["cases"][0]["ratio"] == pytest.approx(1)


def test_devices_match_by_name_and_address_and_tuned_cases_whatever_won(compare):
    def run(addresses, local):
        cards = [GPU | {"id": f"cl0.{n}", "pci_address": str(at)} for n, at in enumerate(addresses)]
        cases = [case(c, 100 * int(c["pci_address"]), variant="tuned", local=local) for c in cards]
        return document(cards, cases)

    assert verdicts(compare(run([1, 2], 64), run([2, 1], 256))) == ["same", "same"]


def test_two_different_devices(compare):
    assert compare(machine(), slowed(machine("Other GPU"), 1.5))["devices"][-1]["new"] == "Other GPU"
    found = compare(machine(), machine(), "--old-device", "openmp", "--new-device", "serial")
    assert found["slowdown"] and found["devices"][0]["ratio"] == pytest.approx(4)


def test_changes_of_status_and_conditions_are_listed(tmp_path, compare):
    one, two, three, four = (case(GPU, 100, local=local) for local in (1, 2, 3, 4))
    old = document([GPU | {"driver": "570"}], [one, two, case(GPU, 100)], compiler="GCC 12")
    new = document(
        [GPU | {"driver": "580"}], [failed(one, "wrong", "bit 3"), three, case(GPU, 100)], compiler="GCC 12"
    )
    found = compare(old, new)
    names = [[item["name"] for item in found[key]] for key in ("stopped_being_ok", "vanished", "appeared")]
    assert names == [[one["name"]], [two["name"]], [three["name"]]]
    assert found["conditions"] == [{"of": "Acme G100", "name": "driver", "old": "570", "new": "580"}]
    text = script("compare", tmp_path / "a.json", tmp_path / "b.json").stdout
    assert "bit 3" in text and "580" in text and " ".join(text.split()).endswith("1 case stopped being ok.")
    unrelated = save(tmp_path / "c.json", document([GPU], [four]))
    assert_refused(script("compare", tmp_path / "a.json", unrelated), "no measured case in common")
