"""The command that pip installs, in a package laid out as the wheel's. tests/slow has the real wheel."""

import os
import shlex
import shutil
import signal
import subprocess
import sys
import venv

import pytest
from harness import BINARY, ROOT

RESULT = ROOT / "tests/runs/h200.json"


def script(path, text):
    path.parent.mkdir(exist_ok=True)
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)
    return path


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    site = tmp_path_factory.mktemp("launcher") / "with a space/site-packages"
    shutil.copytree(ROOT / "scripts/clsweep", site / "clsweep")
    (site / "clsweep/bin").mkdir()
    (site / "clsweep/bin/clsweep").symlink_to(BINARY)
    return site


@pytest.fixture
def launch(site, tmp_path):
    """The first python3 and the first clsweep on the PATH are both wrong ones."""
    for name in ("python3", "clsweep"):
        script(tmp_path / "wrong" / name, f"echo the wrong {name}; exit 9")

    def run(*words, python=sys.executable, **variables):
        env = {"PATH": f"{tmp_path}/wrong:{os.environ['PATH']}", "PYTHONPATH": str(site), **variables}
        command = [python, "-m", "clsweep", *words]
        return subprocess.run(command, env=env, cwd=tmp_path, capture_output=True, text=True, timeout=60)

    return run


@pytest.mark.parametrize("words", [["--version"], ["list", "--json"], ["run", "--sizes", "a b"], []])
def test_it_answers_as_the_program_does(launch, words):
    done, plain = launch(*words), subprocess.run([BINARY, *words], capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (plain.returncode, plain.stdout, plain.stderr)


@pytest.mark.parametrize("command", sorted({path.stem for path in ROOT.glob("scripts/*.py")} - {"collect"}))
def test_the_python_commands_run_under_the_packages_python(launch, command):
    done = launch(command, "--no-such-option", "--gather" if command == "fleet" else "--out")
    assert done.returncode == 2
    assert done.stderr.startswith(f"clsweep {command}: ")


def test_fleets_jobs_name_the_packages_program(launch, site):
    done = launch("fleet", "--dry-run", "--no-check", "--quick")
    assert f"exec '{site}/clsweep/bin/clsweep' run --quick" in done.stdout


def test_the_program_inherits_no_signal_that_python_ignores(launch, tmp_path):
    other = script(tmp_path / "other", "grep SigIgn /proc/self/status")
    ignored = int(launch("run", CLSWEEP=str(other)).stdout.split()[1], 16)
    assert [each for each in (signal.SIGPIPE, signal.SIGXFSZ) if ignored >> (each - 1) & 1] == []


def test_a_variable_that_leads_back_to_the_command_is_no_loop(launch, tmp_path):
    shim = script(tmp_path / "shim", f'exec {shlex.quote(sys.executable)} -m clsweep "$@"')
    assert launch("--version", CLSWEEP=str(shim)).stdout.startswith("clsweep ")


def test_a_variable_that_names_no_program_is_refused(launch):
    done = launch("--version", CLSWEEP="/no/such")
    assert done.returncode == 2
    assert "CLSWEEP is '/no/such'" in done.stderr


def test_a_missing_package_is_asked_of_this_python_and_not_the_systems(launch, tmp_path):
    venv.create(tmp_path / "bare", symlinks=True)
    done = launch("compare", RESULT, RESULT, python=tmp_path / "bare/bin/python")
    assert done.returncode == 2
    assert f"`{tmp_path}/bare/bin/python -m pip install scipy`" in done.stderr


def test_a_checkout_uses_its_build_and_never_the_path(launch, site, tmp_path):
    scripts = tmp_path / "checkout/scripts"
    shutil.copytree(site / "clsweep", scripts / "clsweep", ignore=shutil.ignore_patterns("bin"))
    shutil.copy(ROOT / "scripts/table.py", scripts)
    assert "the program was not found" in launch("list", PYTHONPATH=str(scripts)).stderr
    script(tmp_path / "checkout/build/clsweep", "echo built")
    assert launch("list", PYTHONPATH=str(scripts)).stdout == "built\n"


def test_the_module_prefers_the_packages_program_to_the_paths(site, tmp_path):
    script(tmp_path / "clsweep", "exit 9")
    command = [sys.executable, "-c", "from clsweep import program; print(program.find())"]
    found = subprocess.check_output(command, env={"PATH": str(tmp_path), "PYTHONPATH": str(site)}, text=True)
    assert found == f"{site}/clsweep/bin/clsweep\n"
