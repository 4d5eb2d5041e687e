"""No output replaces a file of another kind, or a finished run with less."""

import json
import signal

import pytest
from harness import BRIEF, OUT, fault, load_result, select, strict_json, wait_until

SERIAL = select(devices="serial", local=None)
KERNEL = "kernel void k(global int* out) { out[get_global_id(0)] = 200 + (get_local_size(0) == ODD_AT); }\n"
EARLIER = "result-earlier.json"


@pytest.mark.parametrize(
    "command",
    [
        ("run", *SERIAL, "--out={}"),
        ("run", *SERIAL, "--benchmark_out={}"),
        ("tune", "mine.cl", "-DODD_AT=0", "--size=64", "--out={}"),
        ("show", "index", "--devices=serial", "--out={}"),
    ],
    ids=lambda command: command[0] + command[-1],
)
def test_an_output_never_replaces_a_file_of_another_kind(clsweep, tmp_path, command):
    files = {
        "mine.cl": KERNEL,
        "other.cl": KERNEL,
        "settings.json": '{"format": 1}\n',
        "prices.csv": "1\n2\n",
    }
    files["table.txt"] = "1.500000e+00 2.000000e+00\n"
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    (tmp_path / "link.json").symlink_to("other.cl")
    for name in [*files, "link.json"]:
        run = clsweep(*(word.format(name) for word in command))
        assert run.status == 2 and f"'{name}' exists and is not" in run.stderr, run
    assert {name: (tmp_path / name).read_text() for name in files} == files


def test_each_output_replaces_its_own_kind_and_never_a_result(clsweep, tmp_path):
    (tmp_path / OUT).touch()
    for form in ("json", "csv", "console", "json"):
        assert clsweep.run(*SERIAL, "--benchmark_out=rows", f"--benchmark_out_format={form}").status == 0
    for name in 2 * ("grid.txt", "picture.png", "picture.ppm"):
        assert clsweep("show", "index", "--devices=serial", "--out", name).status == 0
    assert not (tmp_path / EARLIER).exists()
    assert clsweep.run(*SERIAL, "--out", "other.json", f"--benchmark_out={OUT}").status == 2
    assert clsweep("show", "index", "--devices=serial", "--out", OUT).status == 2


def test_a_file_in_the_journals_place_is_left_alone(clsweep, tmp_path):
    (tmp_path / f"{OUT}.journal").write_text("Monday: the GPU came.\n")
    run = clsweep.run(*SERIAL)
    assert run.status == 2 and "is not a journal" in run.stderr
    assert (tmp_path / f"{OUT}.journal").read_text() == "Monday: the GPU came.\n"


def test_a_finished_run_survives_ctrl_c_early_in_the_next(clsweep, tmp_path):
    clsweep.run(*select())
    finished = (tmp_path / OUT).read_bytes()
    running = clsweep.start_run(*select(), faults=[fault("hang")])
    wait_until(running.strikes, "the driver to hang")
    running.process.send_signal(signal.SIGINT)
    run = running.finish()
    assert run.status == 130 and EARLIER in run.stdout and (tmp_path / EARLIER).read_bytes() == finished
    assert clsweep.run(*select(), "--resume").statuses() == {"ok"}
    assert sorted(path.name for path in tmp_path.iterdir()) == [EARLIER, OUT]


def test_a_finished_run_survives_one_in_which_the_driver_fails(clsweep, tmp_path):
    first = clsweep.run(*select())
    assert clsweep.run(*select(), faults=[fault("skip")]).status == 1
    assert load_result(tmp_path / EARLIER)["cases"] == first.cases


def test_a_dash_sends_the_result_to_stdout_and_the_summary_to_stderr(clsweep, tmp_path):
    run = clsweep("run", *SERIAL, *BRIEF, "--out", "-")
    assert run.status == 0 and strict_json(run.stdout)["cases"][0]["status"] == "ok" and "1 ok" in run.stderr
    assert clsweep("show", "index", "--devices=serial", "--size=3", "--out", "-").stdout == "0 1 2\n"
    assert "benchmarks" in strict_json(clsweep("run", *SERIAL, "--out=-", "--benchmark_out=-").stdout)
    assert not list(tmp_path.iterdir())


# Sizes are measured one after another, so the hang finds the first finished.
TUNE = ("tune", "mine.cl", "-DODD_AT=16", "--size", "64,96", "--local", "4,8,16,48", *BRIEF, "--out", OUT)


@pytest.fixture
def stopped_tune(clsweep, tmp_path):
    def stop(number):
        (tmp_path / "mine.cl").write_text(KERNEL)
        running = clsweep.start(*TUNE, faults=[fault("hang", local=48)])
        wait_until(running.strikes, "the driver to hang")
        running.process.send_signal(number)
        return running.finish()

    return stop


def verdicts(result, size):
    return [case["status"] for case in result["cases"] if case["size"] == [size] and case["local"] != [48]]


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGHUP], ids=lambda number: number.name)
def test_a_stopped_tune_keeps_what_it_finished_and_resumes(clsweep, stopped_tune, number):
    stopped = stopped_tune(number)
    if number == signal.SIGHUP:
        assert verdicts(stopped.result, 64) == ["ok", "ok", "wrong"]
    run = clsweep(*TUNE, "--resume", faults=[fault("watch")])
    assert verdicts(run.result, 64) == verdicts(run.result, 96) == ["ok", "ok", "wrong"]
    assert not [strike for strike in run.strikes if (strike.amount, strike.local) == (64, 8)]


def test_what_a_killed_tune_left_is_judged_before_it_is_saved(clsweep, stopped_tune, tmp_path):
    stopped_tune(signal.SIGKILL)
    clsweep(*TUNE)
    assert verdicts(load_result(tmp_path / "result-unfinished.json"), 64) == ["ok", "ok", "wrong"]


def test_resumed_cases_are_judged_against_the_finished_ones(clsweep, tmp_path):
    (tmp_path / "mine.cl").write_text(KERNEL)
    result = clsweep(*TUNE).result
    for case in result["cases"]:
        case["pending"] = case["local"] == [16]
    (tmp_path / OUT).write_text(json.dumps(result))
    assert verdicts(clsweep(*TUNE, "--resume").result, 64) == ["ok", "ok", "wrong"]


def test_a_tune_is_not_resumed_with_another_kernel(clsweep, stopped_tune, tmp_path):
    stopped_tune(signal.SIGTERM)
    assert "the run began as `clsweep tune mine.cl" in clsweep(*TUNE, "--resume", "--pad").stderr
    assert "clsweep tune mine.cl" in clsweep("run", "--resume", "--out", OUT).stderr
    (tmp_path / "mine.cl").write_text(KERNEL.replace("200", "300"))
    run = clsweep(*TUNE, "--resume")
    assert run.status == 2 and "has changed" in run.stderr


def test_an_expected_file_that_goes_during_the_run_costs_no_result(clsweep, save, tmp_path):
    (tmp_path / "mine.cl").write_text(KERNEL)
    save(want=[200] * 64)
    words = ("-DODD_AT=0", "--local", "8", "--expect", "out=want.npy", *BRIEF, "--out", OUT)
    running = clsweep.start("tune", "mine.cl", *words, faults=[fault("delay", value=500, limit=1)])
    wait_until(running.strikes, "the first launch")
    (tmp_path / "want.npy").unlink()
    run = running.finish()
    assert run.statuses() == {"ok"} and "cannot read 'want.npy'" in run.stdout
