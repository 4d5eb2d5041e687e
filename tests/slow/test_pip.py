"""pip's routes, outside the checkout, and the wheel in a fresh Debian 12. Needs root and PyPI."""

import re
import shlex
import shutil
import sys
import tarfile
import zipfile
from pathlib import Path

import pytest
from fresh_root import fresh_systems, inside
from workbench import clone, conda_environment, kinds_measured, run, verified_run, workspace

ALL_KINDS = {"cpu-opencl", "openmp", "serial"}
TUNE = """
import clsweep, numpy
a = numpy.arange(4096, dtype="f4")
source = "kernel void f(global float* a) { a[get_global_id(0)] *= K; }"
result = clsweep.tune(source, size=a.size, args={"a": a}, expect={"a": 3 * a}, defines={"K": [2, 3]},
                      local=64)
print("winner", result.best["params"]["K"], "of", len(result.to_pandas()))
"""
# ./test.sh names the checkout's program, which would win over the package's.
CLEAN = ("env", "-u", "CLSWEEP", "-u", "PYTHONPATH")


@pytest.fixture(scope="module")
def folder():
    with workspace("pip") as folder:
        yield folder


@pytest.fixture(scope="module")
def checkout(folder):
    return clone(folder)


def new_environment(path, *install):
    """Returns its bin folder."""
    run(sys.executable, "-m", "venv", "--clear", path)
    run(path / "bin/python", "-m", "pip", "install", "--no-compile", *install)
    return path / "bin"


@pytest.fixture(scope="module")
def builder(folder):
    return new_environment(folder / "builder", "build") / "python"


@pytest.fixture(scope="module")
def wheel(folder, checkout, builder):
    shutil.rmtree(folder / "wheels", ignore_errors=True)
    run(builder, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", folder / "wheels", checkout)
    assert run("git", "status", "--porcelain", cwd=checkout) == ""
    assert not (checkout / "build").exists()
    (wheel,) = (folder / "wheels").iterdir()
    return wheel


@pytest.fixture(scope="module")
def installed(folder, wheel):
    return new_environment(folder / "with a space", wheel)


def expect_the_jobs(execute, place, programs, *options):
    """The main job, report and clsweep.tune. `execute` runs a command in the folder `place`."""
    execute(programs / "clsweep", "run", *options, "--out", "run.json")
    assert kinds_measured(verified_run(place / "run.json")) == ALL_KINDS
    execute(programs / "clsweep", "report", "run.json", "--out", "page.html")
    assert "multiply" in (place / "page.html").read_text()
    assert "winner 3 of 2" in execute(programs / "python", "-c", TUNE)


def test_the_wheel_runs_the_jobs(installed, tmp_path):
    expect_the_jobs(lambda *words: run(*CLEAN, *words, cwd=tmp_path), tmp_path, installed)


def test_a_git_url_runs_the_jobs(folder, checkout, tmp_path):
    programs = new_environment(folder / "from-git", f"git+file://{checkout}")
    expect_the_jobs(lambda *words: run(*CLEAN, *words, cwd=tmp_path), tmp_path, programs, "--quick")


def test_the_wheel_has_the_programs_version_and_is_typed(wheel, installed, tmp_path):
    (tmp_path / "link").symlink_to(installed / "clsweep")
    version = run(*CLEAN, tmp_path / "link", "--version").split()[1]
    assert re.fullmatch(rf"clsweep-{version}-py3-none-linux_\w+\.whl", wheel.name)
    assert "clsweep/py.typed" in zipfile.ZipFile(wheel).namelist()


def test_the_wheel_has_every_notice(wheel):
    notices = {name.split("/")[2] for name in zipfile.ZipFile(wheel).namelist() if "info/licenses/" in name}
    carried = ("benchmark", "fmt", "gomp", "hwloc", "ocl-icd", "png", "udev", "uv1", "zlib")
    compiled_in = ("cli11", "clhpp", "eigen", "nlohmann", "opencl-c-headers", "utfcpp")
    assert [word for word in carried + compiled_in if not any(word in name for name in notices)] == []
    assert "MISSING.txt" not in notices


def test_no_file_of_the_wheel_searches_the_build_machines_folders(installed):
    (package,) = installed.parent.glob("lib/*/site-packages/clsweep")
    listing = run("readelf", "--dynamic", package / "bin/clsweep", *package.glob("lib/*"))
    assert set(re.findall(r"R(?:UN)?PATH.*\[(.*)\]", listing)) == {"$ORIGIN", "$ORIGIN/../lib"}


def test_what_a_driver_may_share_comes_from_the_system_alone(installed):
    log = run(*CLEAN, "LD_DEBUG=files", installed / "clsweep", "--version")
    carried = re.findall(r"calling init: .*/site-packages/clsweep/.*/(lib[a-zA-Z]+)", log)
    assert set(carried) == {"libclsweep", "libbenchmark", "libfmt", "libpng", "libuv"}


def test_cudas_loader_is_used_where_the_system_has_it(folder, installed):
    loader = next(conda_environment(folder / "loader", "cuda-opencl").rglob("libOpenCL.so.1")).resolve()
    # Only this loader finds a driver that is named in this way.
    env = {"OCL_ICD_VENDORS": str(installed), "OCL_ICD_FILENAMES": "libpocl.so.2"}
    devices = (*CLEAN, installed / "clsweep", "devices", "--json")
    assert "cpu-opencl" not in run(*devices, env=env)
    assert "cpu-opencl" in run(*devices, env={**env, "LD_LIBRARY_PATH": str(loader.parent)})


def test_an_sdist_installs_as_an_editable_package(folder, checkout, builder, tmp_path):
    run(builder, "-m", "build", "--sdist", "--outdir", tmp_path, checkout)
    with tarfile.open(next(tmp_path.glob("*.tar.gz"))) as archive:
        archive.extractall(tmp_path)
    (source,) = tmp_path.glob("clsweep-*/")
    programs = new_environment(folder / "editable", "--no-deps", "--editable", source)
    assert "multiply" in run(*CLEAN, programs / "clsweep", "list")
    where = run(*CLEAN, programs / "python", "-c", "import clsweep; print(clsweep.__file__)", cwd=folder)
    assert where.startswith(str(source))


def test_a_failed_build_names_the_missing_packages(checkout, builder, tmp_path):
    hidden = [f"--config-settings=cmake.define.CMAKE_DISABLE_FIND_PACKAGE_{n}=ON" for n in ("fmt", "PNG")]
    output = run(builder, "-m", "pip", "wheel", "--no-deps", *hidden, checkout, cwd=tmp_path, statuses=(1,))
    assert "sudo apt install libfmt-dev libpng-dev\n" in output


def test_the_wheel_needs_only_python_and_a_driver(folder, wheel, builder):
    with fresh_systems() as copy:
        system = copy("wheel")
        run(builder, "-m", "pip", "download", "--dest", system / "wheels", wheel)
        apt = "apt-get install -y --no-install-recommends"
        inside(system, f"apt-get update; {apt} python3-venv; python3 -m venv /env")
        inside(system, "/env/bin/pip install --no-compile --no-index --find-links /wheels clsweep")

        # Without a driver, the system has none of the libraries that drivers bring.
        assert not re.search("libgomp|libhwloc|libOpenCL", inside(system, "ldconfig -p"))
        inside(system, "/env/bin/clsweep run --quick --workloads multiply --out hosts.json")
        assert kinds_measured(verified_run(system / "hosts.json")) == {"openmp", "serial"}

        inside(system, f"{apt} pocl-opencl-icd")
        assert not re.search("libbenchmark|libfmt|libpng|libuv|libOpenCL", inside(system, "ldconfig -p"))
        expect_the_jobs(lambda *words: inside(system, shlex.join(map(str, words))), system, Path("/env/bin"))
