"""The README's two commands and the packages, each alone in a fresh Debian. Needs root."""

import re
import shutil
import socket
import ssl
import subprocess
import time

import pytest
from fresh_root import fresh_systems, inside
from workbench import ROOT, expect_no_warnings, kinds_measured, run, verified_run


@pytest.fixture(scope="module")
def fresh_system():
    with fresh_systems() as copy:
        yield copy


@pytest.fixture(scope="module")
def git_url():
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    options = ["--export-all", f"--base-path={ROOT}", "--listen=127.0.0.1", f"--port={port}"]
    daemon = f"{run('git', '--exec-path').strip()}/git-daemon"  # `git daemon` would outlive its wrapper
    url = f"git://127.0.0.1:{port}/.git"
    with subprocess.Popen([daemon, *options]) as server:
        try:
            deadline = time.monotonic() + 30
            while subprocess.run(["git", "ls-remote", url], capture_output=True).returncode:
                assert time.monotonic() < deadline, "git daemon does not answer"
                time.sleep(0.1)
            yield url
        finally:
            server.terminate()


@pytest.fixture(scope="module")
def built(fresh_system, git_url):
    """A system in which ./run.sh has run, and what that printed."""
    system = fresh_system("run")
    return system, inside(system, f"git clone {git_url} clsweep; cd clsweep; ./run.sh --out /run.json")


@pytest.fixture(scope="module")
def packages(built):
    system, _ = built
    inside(system, "apt-get install -y --no-install-recommends dpkg-dev file; cd clsweep/build; cpack")
    return system / "clsweep/build"


def test_run_sh_works_alone_and_says_what_it_installs(built):
    system, output = built
    assert re.search(r"missing packages: g\+\+ .*pocl-opencl-icd", output)
    assert kinds_measured(verified_run(system / "run.json")) == {"cpu-opencl", "openmp", "serial"}
    expect_no_warnings(output.split("building in")[1])


def test_run_sh_leaves_apt_alone_the_second_time(built):
    output = inside(built[0], "clsweep/run.sh --dry-run")
    assert output.startswith("run.sh: building in")


def test_the_deb_brings_its_dependencies(fresh_system, packages):
    system = fresh_system("deb")
    shutil.copy(next(packages.glob("clsweep_*.deb")), system / "clsweep.deb")
    inside(system, "apt-get update; apt-get install -y --no-install-recommends /clsweep.deb")
    inside(system, "clsweep run --quick --out quick.json; clsweep report quick.json --out page.html")
    inside(system, "clsweep compare quick.json quick.json")
    assert kinds_measured(verified_run(system / "quick.json")) == {"cpu-opencl", "openmp", "serial"}
    assert "multiply" in (system / "page.html").read_text()


def test_the_archive_works_where_it_is_unpacked(built, packages):
    script = "tar -xf clsweep/build/clsweep-*.tar.gz -C /opt; /opt/clsweep-*/bin/clsweep table /run.json"
    assert "multiply" in inside(built[0], script)


def skipped_in(output):
    """How many tests a whole ./test.sh skipped."""
    assert "100% tests passed" in output
    assert re.search(r"\d+ passed", output.splitlines()[-1])
    return sum(map(int, re.findall(r"passed, (\d+) skipped", output)))


def test_test_sh_works_alone(fresh_system, git_url):
    output = inside(fresh_system("test"), f"git clone {git_url} clsweep; cd clsweep; ./test.sh")
    assert skipped_in(output) == 0


def test_both_commands_work_in_debian_13_which_has_no_oclgrind(git_url):
    with fresh_systems("trixie") as copy:
        system = copy("both")
        output = inside(
            system, f"git clone {git_url} clsweep; cd clsweep; ./run.sh --out /run.json; ./test.sh"
        )
        assert kinds_measured(verified_run(system / "run.json")) == {"cpu-opencl", "openmp", "serial"}
    assert skipped_in(output) < 20


def test_both_commands_work_with_micromamba_and_without_root(fresh_system, git_url):
    system = fresh_system("conda")
    tool = shutil.which("micromamba")
    assert tool, "install micromamba"
    shutil.copy(tool, system / "usr/bin")
    (system / "etc/ssl/certs").mkdir(parents=True, exist_ok=True)
    shutil.copy(ssl.get_default_verify_paths().cafile, system / "etc/ssl/certs/ca-certificates.crt")
    script = f"git clone {git_url} clsweep && cd clsweep && ./run.sh --out ../run.json && ./test.sh"
    output = inside(system, f"useradd --create-home user; runuser --login user --command '{script}'")
    assert kinds_measured(verified_run(system / "home/user/run.json")) == {"cpu-opencl", "openmp", "serial"}
    assert skipped_in(output) < 50
