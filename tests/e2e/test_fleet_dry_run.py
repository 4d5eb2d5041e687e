"""`clsweep fleet --health` tries its options on the real `clsweep check` before it submits anything."""


def test_a_dry_check_names_its_devices_and_writes_nothing(clsweep, tmp_path):
    done = clsweep("check", "--dry-run", "--devices", "serial", "--duration", "1h", "--out", "dry.json")
    assert done.stdout.startswith("Would check serial") and not list(tmp_path.glob("dry.json*"))


def test_a_fleet_refuses_what_the_check_would(clsweep):
    done = clsweep("fleet", "--health", "--dry-run", "--devices", "gpu", "--against", "gone.json")
    assert done.status == 2 and "cannot read" in done.stderr and "gone.json" in done.stderr
