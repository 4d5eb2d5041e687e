"""Drivers that fail while they are listed, or describe their devices oddly."""

import csv
import html
import io
import re

import pytest
from harness import BASIC, OUT, PTHREAD, TWO_DEVICES, fault, select, strict_json

EVERYWHERE = [*select(devices="all"), "--timeout", "5"]
ODD_NAME = '=1+1 "A\\B" | <script>alert(1)</script> 50% _x_'


def opencl_devices(run):
    return [device for device in run.result["devices"] if device["id"].startswith("cl")]


def assert_went_on(run, kind):
    assert run.strikes and run.status == 1, run
    assert run.statuses() == {"ok"}
    assert {"serial", "openmp"} <= {case["device"] for case in run.cases}
    problems = " ".join(run.result["run"]["problems"])
    assert re.search("SIGSEGV|Segmentation" if kind == "crash" else r"\b5 s", problems), problems


@pytest.mark.parametrize("kind", ["crash", "hang"])
def test_a_loader_that_fails_leaves_the_hosts(clsweep, kind):
    run = clsweep.run(*EVERYWHERE, faults=[fault(kind, at="platforms")])
    assert_went_on(run, kind)
    assert not opencl_devices(run)


@pytest.mark.parametrize("kind", ["crash", "hang"])
def test_a_platform_that_fails_leaves_the_other(clsweep, two_platforms, kind):
    run = clsweep.run(*EVERYWHERE, env=two_platforms, faults=[fault(kind, at="devices", device="Oclgrind")])
    assert_went_on(run, kind)
    (device,) = opencl_devices(run)
    assert device["platform"]["name"] == "Portable Computing Language"
    assert run.statuses(device=device["id"]) == {"ok"}


@pytest.mark.parametrize(
    ("kind", "faulty"),
    [("crash", BASIC), ("crash", PTHREAD), ("hang", BASIC)],
    ids=["crash-basic", "crash-pthread", "hang-basic"],
)
def test_a_device_that_fails_leaves_the_other(clsweep, kind, faulty):
    run = clsweep.run(*EVERYWHERE, env=TWO_DEVICES, faults=[fault(kind, at="device_info", device=faulty)])
    assert_went_on(run, kind)
    (device,) = opencl_devices(run)
    assert not re.search(faulty, device["name"])
    assert run.statuses(device=device["id"]) == {"ok"}


def test_a_device_whose_queries_return_errors_leaves_the_other(clsweep):
    faults = [fault("error", at="device_info", device=BASIC, value=-6)]
    run = clsweep.run(*EVERYWHERE, env=TWO_DEVICES, faults=faults)
    (good,) = [device for device in opencl_devices(run) if re.search(PTHREAD, device["name"])]
    assert run.statuses(device=good["id"]) == {"ok"}
    assert "CL_OUT_OF_HOST_MEMORY" in run.stdout + run.stderr


def test_devices_prints_json_whatever_the_driver_does(clsweep):
    faults = [
        fault("print", at="platforms", text=b'{"GARBAGE\xff\n'),
        fault("crash", at="device_info", device=BASIC),
    ]
    listing = clsweep("devices", "--json", env=TWO_DEVICES, faults=faults)
    assert [device for device in strict_json(listing.stdout)["devices"] if re.search(PTHREAD, device["name"])]
    assert listing.status == 1


@pytest.mark.parametrize("missing", ["platform", "device"])
def test_without_opencl_the_hosts_are_measured(clsweep, tmp_path, missing):
    (tmp_path / "empty").mkdir()
    env = {"OCL_ICD_VENDORS": str(tmp_path / "empty")} if missing == "platform" else {"POCL_DEVICES": "none"}
    run = clsweep.run(*select(devices=None), env=env)
    assert {case["device"] for case in run.where(status="ok")} == {"serial", "openmp"}
    assert run.status == 0 and "install" in (run.stdout + run.stderr).lower()


def test_a_device_listed_twice_is_measured_once(clsweep):
    run = clsweep.run(*select(), env=TWO_DEVICES, faults=[fault("listed_twice", device=PTHREAD)])
    assert len(opencl_devices(run)) == len(run.where(status="ok")) == 2


def test_two_devices_with_one_name_are_both_measured(clsweep):
    run = clsweep.run(*select(), env=TWO_DEVICES, faults=[fault("name", text="Twin")])
    assert {case["device"] for case in run.where(status="ok")} == {"cl0.0", "cl0.1"}


def test_a_clock_and_cache_of_zero_do_no_harm(clsweep):
    faults = [fault("no_clock_or_cache"), fault("discrete_gpu")]
    run = clsweep.run(*select(devices="gpu"), faults=faults)
    assert run.statuses() == {"ok"}
    assert run.result["devices"][0]["cache_bytes"] > 0


def test_broken_bytes_in_a_name_reach_no_file_or_terminal(clsweep):
    faults = [fault("name", text=b"  Caf\xe9 \x1b[31m\xc2\x9b\r\nX \xf0\x9f  \x00\x00junk")]
    run = clsweep.run(*select(), faults=faults)
    name = run.result["devices"][0]["name"]
    assert run.status == 0 and name.startswith("Caf") and name == name.strip() and "\0" not in name
    for output in (run, clsweep("devices", faults=faults), clsweep("table", OUT), clsweep("advise", OUT)):
        assert not re.search("[\x00\x1b\x9b\r]", output.stdout + output.stderr)


def test_markup_in_a_name_stays_text(clsweep, tmp_path):
    run = clsweep.run(*select(), faults=[fault("name", text=ODD_NAME)])
    assert run.result["devices"][0]["name"] == ODD_NAME
    assert ODD_NAME[:30] in run.stdout  # The summary shortens long names.

    rows = csv.reader(io.StringIO(clsweep("table", OUT, "--format", "csv").stdout))
    cells = [cell for row in rows for cell in row]
    assert any(ODD_NAME in cell for cell in cells)
    assert not any(cell.startswith("=") for cell in cells)

    markdown = clsweep("table", OUT, "--format", "markdown").stdout
    assert "alert" in markdown and "<script>" not in markdown and '" | ' not in markdown

    assert clsweep("report", OUT, "--out", "page.html").status == 0
    page = (tmp_path / "page.html").read_text()
    assert "<script>alert" not in page and ODD_NAME in html.unescape(page)


def test_a_code_name_is_shown_as_its_board(clsweep):
    faults = [fault("name", text="gfx1100"), fault("board_name", text="Radeon RX 7900 XTX")]
    run = clsweep.run(*select(devices="7900"), faults=faults)
    (device,) = run.result["devices"]
    assert (device["name"], device["board_name"]) == ("gfx1100", "Radeon RX 7900 XTX")
    for output in (run, clsweep("devices", faults=faults), clsweep("table", OUT)):
        assert "Radeon RX 7900 XTX" in output.stdout
