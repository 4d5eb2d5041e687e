"""Every device is measured once and under its own name, and one that is missing has its cause named."""

import pytest
from device_claims import claims
from harness import BASIC, PTHREAD, TWO_DEVICES, fault, select

# PoCL lists basic first.
ALIKE = claims(
    name="Twin", driver="1", version="OpenCL 1.2", compute_units=1, extensions="cl_khr_pci_bus_info"
)
ONE_ADDRESS = [*ALIKE, *claims(pci_bus=3)]
BY_ADDRESS = [*ALIKE, *claims(BASIC, pci_bus=3), *claims(PTHREAD, pci_bus=4)]
BY_UUID = [*ONE_ADDRESS, *claims(BASIC, uuid=1), *claims(PTHREAD, uuid=2)]
TWO_SIZES = select(sizes="4K,8K")


def crash_and_then(tmp_path, change, at, device):
    """The device crashes once, and from then on the list of devices or platforms is changed."""
    mark = str(tmp_path / "crashed")
    return [fault("crash", device=device, once=mark), fault(change, at=at, when=mark)]


@pytest.mark.parametrize("variable", ["POCL_CACHE_DIR", "XDG_CACHE_HOME", "HOME"])
def test_a_cache_folder_that_cannot_be_made_is_named(clsweep, variable):
    for name in ("POCL_CACHE_DIR", "XDG_CACHE_HOME"):
        clsweep.env.pop(name, None)
    for words in (["devices"], ["run", *select()], ["run", *select(devices=None), "--dry-run"]):
        outcome = clsweep(*words, env={variable: "/proc/none"})
        text = outcome.stdout + outcome.stderr
        assert "driver Portable Computing Language offers no device" in text and "Install a" not in text
        assert "cache folder, /proc/none" in text and f"from {variable}" in text


def test_the_cache_folder_is_named_beside_another_driver_and_when_only_builds_fail(clsweep, two_platforms):
    assert "/proc/none" in clsweep("devices", env={**two_platforms, "POCL_CACHE_DIR": "/proc/none"}).stdout
    run = clsweep.run(*select(), env={"POCL_CACHE_DIR": "/proc"})
    assert run.statuses() == {"error"} and "cannot write to its cache folder" in run.stderr


def test_a_cache_folder_that_works_is_not_blamed(clsweep):
    text = clsweep("devices", env={"POCL_DEVICES": "none"}).stdout
    assert "offers no device" in text and "POCL_DEVICES" in text and "cannot write" not in text


@pytest.mark.parametrize("parts", [ONE_ADDRESS, BY_UUID], ids=["alike", "uuids"])
def test_parts_of_one_card_are_each_measured(clsweep, parts):
    faults = [*parts, fault("listed_twice", device=BASIC), fault("flip_bit", device=PTHREAD)]
    run = clsweep.run(*select(), env=TWO_DEVICES, faults=faults)
    assert {case["device"]: case["status"] for case in run.cases} == {"cl0.0": "ok", "cl0.1": "wrong"}, run


def test_one_card_on_two_platforms_is_measured_once(clsweep, two_platforms):
    run = clsweep.run(*select(), env=two_platforms, faults=[*ONE_ADDRESS, *claims(uuid=7)])
    (device,) = run.result["devices"]
    assert run.statuses() == {"ok"} and not device.get("uuid")


@pytest.mark.parametrize("twins", [[], BY_ADDRESS, BY_UUID], ids=["names", "addresses", "uuids"])
def test_a_device_that_vanishes_does_not_lend_its_name_to_the_next(clsweep, tmp_path, twins):
    faults = [*twins, *crash_and_then(tmp_path, "lose", "devices", BASIC)]
    run = clsweep.run(*TWO_SIZES, env=TWO_DEVICES, faults=faults)
    assert run.statuses(device="cl0.0") == {"crashed", "error"}, run
    assert "no longer lists" in run.where(status="error")[0]["reason"]
    assert run.statuses(device="cl0.1") == {"ok"}, run


def test_twins_that_nothing_tells_apart_are_not_guessed_at(clsweep, tmp_path):
    faults = [*ONE_ADDRESS, *crash_and_then(tmp_path, "lose", "devices", BASIC)]
    run = clsweep.run(*TWO_SIZES, env=TWO_DEVICES, faults=faults)
    assert run.statuses(device="cl0.0") == {"crashed", "error"}, run
    assert "which is which" in run.where(status="error")[0]["reason"]


def test_devices_that_change_places_keep_their_names(clsweep, tmp_path):
    faults = [*crash_and_then(tmp_path, "reverse", "devices", BASIC), fault("flip_bit", device=BASIC)]
    run = clsweep.run(*TWO_SIZES, env=TWO_DEVICES, faults=faults)
    assert run.statuses(device="cl0.0") == {"crashed", "wrong"}, run
    assert run.statuses(device="cl0.1") == {"ok"}, run


def test_a_platform_that_vanishes_does_not_lend_its_name_to_the_next(clsweep, tmp_path, two_platforms):
    faults = crash_and_then(tmp_path, "lose", "platforms", "")
    run = clsweep.run(*select(sizes="64,128"), "--repetitions", "2", env=two_platforms, faults=faults)
    assert run.statuses(device="cl0.0") == {"crashed", "error"}, run
    assert run.statuses(device="cl1.0") == {"ok"}, run
