import shlex

from harness import ROOT, TWO_DEVICES, Clsweep
from test_manual import commands


def test_the_manuals_ci_job_fails_when_a_device_is_gone(tmp_path):
    clsweep = Clsweep(tmp_path.resolve(), tmp_path / "pocl-cache")
    *_, baseline, run, compare = (shlex.split(line)[1:] for line in commands(ROOT / "docs/comparing.md"))
    assert clsweep(*baseline, env=TWO_DEVICES).status == 0
    assert clsweep(*run).status == 0
    # No time can be slower by so much, so the status is that of --strict alone.
    outcome = clsweep(*compare, "--threshold", "9999")
    assert outcome.status == 1 and " vanished, and its " in outcome.stdout.splitlines()[0]
    assert "Incomplete: " in outcome.stdout
