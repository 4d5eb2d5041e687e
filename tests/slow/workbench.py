"""What the tests that build clsweep elsewhere share: folders, clones, and packages that stay private.

They test the last commit, not the working tree. With CLSWEEP_SLOW_DIR set, their folders are kept there, so
that a second run downloads and compiles only what changed.
"""

import contextlib
import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
JOBS = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL", str(len(os.sched_getaffinity(0))))


@contextlib.contextmanager
def workspace(name):
    """A folder that other users can enter, unlike pytest's own."""
    if kept := os.environ.get("CLSWEEP_SLOW_DIR"):
        folder = Path(kept, name).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        yield folder
        return
    with tempfile.TemporaryDirectory(prefix=f"clsweep-{name}-") as folder:
        os.chmod(folder, 0o755)
        yield Path(folder)


def run(*command, env=None, statuses=(0,), **keywords):
    """Returns all that the command printed. `env` holds more variables."""
    words = [str(word) for word in command]
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    done = subprocess.run(words, env={**os.environ, **(env or {})}, errors="replace", **streams, **keywords)
    assert done.returncode in statuses, f"{' '.join(words)}: exit {done.returncode}\n{done.stdout[-8000:]}"
    return done.stdout


def clone(folder, **as_user):
    """The last commit in folder/clsweep. It travels as a bundle, which any user can read."""
    bundle, checkout = folder / "clsweep.bundle", folder / "clsweep"
    run("git", "-C", ROOT, "bundle", "create", bundle, "HEAD")
    if checkout.exists():
        run("git", "pull", "--ff-only", bundle, "HEAD", cwd=checkout, **as_user)
    else:
        run("git", "clone", bundle, checkout, cwd=folder, **as_user)
    return checkout


def expect_no_warnings(output):
    """From the compiler, the linker or CMake; clsweep's own begin their line."""
    warnings = [line for line in output.splitlines() if ": warning:" in line or "CMake Warning" in line]
    assert not warnings, "\n".join(warnings[:40])


def build(source, folder, *options):
    """Configures and builds without a warning. Returns what CMake printed."""
    output = run("cmake", "-S", source, "-B", folder, *options)
    output += run("cmake", "--build", folder, "--parallel", JOBS)
    expect_no_warnings(output)
    return output


def verified_run(path):
    """The result file, which must be of a whole run in which every device gave right answers only."""
    result = json.loads(path.read_text())
    failed = [case for case in result["cases"] if case["status"] not in ("ok", "skipped")]
    assert not failed, "\n".join(f"{case['name']}: {case['status']}: {case['reason']}" for case in failed)
    assert result["run"]["complete"]
    return result


def kinds_measured(result):
    kinds = {device["id"]: device["kind"] for device in result["devices"]}
    return {kinds[case["device"]] for case in result["cases"] if case["status"] == "ok"}


def conda_environment(prefix, *packages):
    tool = next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)
    assert tool, "install micromamba, mamba or conda"
    if not (prefix / "conda-meta").exists():
        run(tool, "create", "-y", "-p", prefix, "--override-channels", "-c", "conda-forge", *packages)
    return prefix


def unpack_debian_packages(folder, *packages, architecture=None):
    """Unpacks packages and what they depend on into folder/root, and installs nothing.

    For this machine's architecture, only the dependencies that it lacks are fetched.
    """
    root, archives = folder / "root", folder / "cache/archives"
    if root.exists():
        return root
    (archives / "partial").mkdir(parents=True, exist_ok=True)
    settings = {"Dir::Cache": archives.parent, "Debug::NoLocking": "1"}
    if architecture:
        (folder / "lists/partial").mkdir(parents=True, exist_ok=True)
        (folder / "status").touch()
        settings["Dir::State::Lists"] = folder / "lists"
        settings["Dir::State::Status"] = folder / "status"
        settings["APT::Architecture"] = settings["APT::Architectures"] = architecture
    apt = ["apt-get", "-q", *(f"--option={key}={value}" for key, value in settings.items())]
    if architecture:
        run(*apt, "update", statuses=(0, 100))  # a third party's source may lack this architecture
    run(*apt, "install", "-y", "--download-only", "--reinstall", "--no-install-recommends", *packages)
    for archive in archives.glob("*.deb"):
        run("dpkg-deb", "--extract", archive, root)
    return root
