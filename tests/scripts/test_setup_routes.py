"""Which way run.sh and test.sh get their dependencies, among stand-ins for the package managers."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
RECORD = 'echo "${0##*/} $*" >> "$CALLS"'
STAND_INS = {
    "dpkg-query": "echo installed present; echo config-files removed; exit 1",
    "apt-get": RECORD,
    "apt-cache": 'case " $OFFERED " in *" $2 "*) echo "$2 | 1" ;; esac',
    "sudo": '[ "$1" = -n ] || exec "$@"',
    **dict.fromkeys(("micromamba", "mamba", "conda"), f'{RECORD}; mkdir -p "$4"'),
}


@pytest.fixture
def provide(tmp_path):
    """Asks for packages on a machine that has only these tools. Returns the outcome and the tools' calls."""
    shutil.copytree(ROOT / "tools", tmp_path / "tools")
    shutil.copy(ROOT / "environment.yml", tmp_path)
    programs, calls = tmp_path / "bin", tmp_path / "calls"
    programs.mkdir()
    for name in ("bash", "cmp", "cp", "dirname", "env", "grep", "mkdir", "rm"):
        (programs / name).symlink_to(shutil.which(name))

    def run(packages, tools, **env):
        for name in ("dpkg-query", *tools):
            (programs / name).write_text(f"#!/bin/sh\n{STAND_INS[name]}\n")
            os.chmod(programs / name, 0o755)
        calls.write_text("")
        script = f'set -euo pipefail; source tools/setup.sh; provide {packages}; echo "${{build_dir##*/}}"'
        env |= {"PATH": str(programs), "CALLS": str(calls)}
        done = subprocess.run(["bash", "-c", script], cwd=tmp_path, env=env, capture_output=True, text=True)
        return done, calls.read_text().splitlines()

    return run


def test_nothing_is_called_when_all_is_present(provide):
    done, calls = provide("present", STAND_INS)
    assert (done.stdout, done.stderr, calls) == ("build\n", "", [])


def test_apt_installs_only_what_is_missing_and_says_so(provide):
    done, (update, install) = provide("present removed absent", STAND_INS)
    assert done.stdout == "build\n"
    assert "missing packages: removed absent" in done.stderr
    assert update.endswith(" update")
    assert install.endswith("install -y --no-install-recommends removed absent")


def test_oclgrind_is_installed_only_where_apt_has_it(provide):
    for lists in ("pocl-opencl-icd oclgrind", ""):  # empty lists tell nothing
        assert provide("present oclgrind", STAND_INS, OFFERED=lists)[1][-1].endswith(" oclgrind")
    done, (_, install) = provide("oclgrind absent", STAND_INS, OFFERED="pocl-opencl-icd")
    assert install.endswith("--no-install-recommends absent") and "will not audit" in done.stderr
    done, calls = provide("present oclgrind", STAND_INS, OFFERED="pocl-opencl-icd")
    assert (done.stdout, done.stderr, calls) == ("build\n", "", [])


@pytest.mark.parametrize("tool", ["micromamba", "mamba", "conda"])
def test_any_one_conda_tool_stands_in_for_apt(provide, tool):
    done, (call,) = provide("absent", [tool])
    assert done.stdout == "build-conda\n"
    assert call.startswith(f"{tool} env create")


def test_the_conda_environment_is_made_again_only_when_its_file_changes(provide, tmp_path):
    assert len(provide("absent", ["conda"])[1]) == 1
    assert provide("absent", ["conda", "apt-get", "sudo"])[1] == []
    (tmp_path / "environment.yml").write_text("dependencies: [cmake]\n")
    assert len(provide("absent", ["conda"])[1]) == 1


def test_conda_can_be_chosen_although_apt_would_do(provide):
    done, (call,) = provide("absent", STAND_INS, CLSWEEP_SETUP="conda")
    assert done.stdout == "build-conda\n"
    assert call.startswith("micromamba")


def test_with_no_way_to_install_one_line_names_the_packages(provide):
    done, _ = provide("present absent removed", [])
    (line,) = done.stderr.splitlines()
    assert done.returncode == 2
    assert line.endswith("installed: absent removed")
