"""The zip that tools/build-windows.sh makes, under Wine, with PoCL and the fault layer behind it."""

import contextlib
import ctypes
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import zipfile

import pytest
from harness import OUT, Clsweep, fault, select, wait_until
from test_nvml import ARITHMETIC, card
from workbench import ROOT, clone, conda_environment, expect_no_warnings, kinds_measured, run, workspace

LETTERS = "Moje jądra 核"
WINDOWS_OWN = {
    "advapi32",
    "iphlpapi",
    "kernel32",
    "msvcrt",
    "ntdll",
    "ucrtbase",
    "user32",
    "userenv",
    "ws2_32",
}
LONG_RUN = (*select("multiply,index", devices="cpu,openmp,serial", sizes="4096,64K"), "--min-time", "0.1")


def as_windows(path):
    return "Z:" + str(path).replace("/", "\\")


@pytest.fixture(scope="module")
def folder():
    with workspace("windows") as folder:
        yield folder


@pytest.fixture(scope="module")
def program(folder):
    checkout = clone(folder)
    env = {"CMAKE_EXPORT_COMPILE_COMMANDS": "ON"}
    archive = run(checkout / "tools/build-windows.sh", folder / "out", env=env).splitlines()[-1]
    expect_no_warnings((folder / "out/work/build_program.log").read_text())
    shutil.rmtree(folder / LETTERS, ignore_errors=True)
    with zipfile.ZipFile(archive) as contents:
        contents.extractall(folder / LETTERS)
    (program,) = (folder / LETTERS).glob("*/clsweep.exe")
    return program


@pytest.fixture(scope="module")
def wine(folder):
    """Its variables. Its own processes start here, so that none of them stays in a test's folder."""
    env = {"WINEPREFIX": str(folder / "prefix"), "WINEDEBUG": "-all", "LC_ALL": "C.UTF-8"}
    (folder / "prefix").mkdir(exist_ok=True)
    quietly = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    for command in (["wineserver", "--persistent"], ["wineboot"], ["wine", "winecfg", "-v", "win10"]):
        subprocess.run(command, env={**os.environ, **env}, cwd=folder, check=True, **quietly)
    yield env
    run("wineserver", "--kill", env=env)


@pytest.fixture
def windows(tmp_path, folder, program, wine):
    runner = Clsweep(tmp_path.resolve(), folder / "kernels", ("wine", program))
    runner.env |= wine
    yield runner
    try:
        runner.expect_no_processes()
    finally:
        runner.close()


@pytest.fixture
def linux(tmp_path, folder):
    return Clsweep(tmp_path.resolve(), folder / "kernels")


def test_it_needs_only_windows_own_libraries_and_carries_the_notices(program):
    imports = re.findall(r"DLL Name: (\w+)", run("x86_64-w64-mingw32-objdump", "-p", program))
    assert imports and {name.lower() for name in imports} <= WINDOWS_OWN
    notices = {path.parent.name for path in program.parent.glob("notices/*/copyright.txt")}
    assert {"benchmark", "fmtlib", "hwloc", "libuv1", "libeigen3-dev", "gcc-mingw-w64-base"} <= notices


def test_the_windows_code_passes_clang_tidy(folder, program):
    build = folder / "out/work/clsweep"
    (unit,) = build.glob("bench/CMakeFiles/*/Unity/unity_platform_cxx.cxx")
    search = run("x86_64-w64-mingw32-g++-posix", "-E", "-v", "-xc++", os.devnull)
    headers = [f"--extra-arg=-isystem{path}" for path in re.findall(r"^ (/\S+/c\+\+\S*)$", search, re.M)]
    run("clang-tidy", "-p", build, "--quiet", f"--config-file={ROOT}/.clang-tidy", *headers, unit)


def without_huge_pages():
    """Wine gives none, and they speed up the hosts' loops."""
    pr_set_thp_disable = 41
    assert ctypes.CDLL(None).prctl(pr_set_thp_disable, 1, 0, 0, 0) == 0


def test_a_quick_run_is_verified_and_as_fast_as_the_native_one(windows, linux):
    for turn in range(3):
        for name, runner in (("linux", linux), ("windows", windows)):
            (runner.folder / name).mkdir(exist_ok=True)
            done = runner("run", "--quick", "--out", f"{name}/{turn}.json", preexec_fn=without_huge_pages)
            assert done.status == 0 and done.statuses() == {"ok"}, done
            assert kinds_measured(done.result) == {"cpu-opencl", "openmp", "serial"}
    assert "under Wine" in done.result["run"]["os"]
    # compare calls a case slower or faster only if the machine's drift cannot explain it.
    cases = json.loads(linux("compare", "linux", "windows", "--threshold", "15", "--json").stdout)["cases"]
    tuned = [case for case in cases if "/tuned/" in case["name"]]
    print(*tuned, sep="\n")
    assert len(tuned) == 3 and not {"slower", "faster"} & {case["verdict"] for case in tuned}


def test_openmps_threads_are_pinned_apart(windows):
    def pinned_cpus():
        with contextlib.suppress(OSError):  # a thread has ended meanwhile
            threads = [int(task) for pid in windows.processes() for task in os.listdir(f"/proc/{pid}/task")]
            return {cpu for cpus in map(os.sched_getaffinity, threads) if len(cpus) == 1 for cpu in cpus}
        return set()

    options = (*select(devices="openmp", local=None), "--threads", "2", "--min-time", "0.3")
    running = windows.start_run(*options)
    wait_until(lambda: len(pinned_cpus()) == 2, "two pinned threads")
    done = running.finish()
    assert done.statuses() == {"ok"}, done
    assert not [warning for warning in done.result["run"]["warnings"] if "thread" in warning]


def test_every_workload_is_right(windows):
    everything = select("all", "i32,f32,f64", None, "cpu,openmp,serial", "4099")
    done = windows.run(*everything, "--repetitions", "1", "--min-time", "0.0001", timeout=900)
    assert done.status == 0 and done.statuses() <= {"ok", "skipped"} and len(done.where(status="ok")) > 200, (
        done
    )
    # Teams that grow and shrink, whose threads own memory.
    teams = ("--threads", "16,2,12,3,8", "--repetitions", "30", "--min-time", "0.001")
    done = windows.run(*select("gemm", "f32", "tuned", "openmp", "1024x1024", None), *teams)
    assert done.statuses() == {"ok"}, done


def test_without_opencl_it_measures_the_cpu(windows):
    done = windows.run(*select(devices=None, local=None), env={"WINEDLLOVERRIDES": "opencl=d"})
    assert done.status == 0 and kinds_measured(done.result) == {"openmp", "serial"}, done
    assert "Install the graphics driver" in done.stdout + done.stderr


@pytest.mark.parametrize(("number", "status"), [(signal.SIGKILL, -signal.SIGKILL), (signal.SIGINT, 130)])
def test_a_killed_or_interrupted_run_resumes(windows, number, status):
    out = f"{LETTERS}.json"
    journal = windows.folder / f"{out}.journal"
    running = windows.start_run(*LONG_RUN, "--out", out)
    wait_until(lambda: journal.exists() and '{"round"' in journal.read_text(), "a first round", 60)
    second = windows(*("run", *LONG_RUN, "--out", out))
    assert second.status == 2 and "another run is using" in second.stderr
    # Ctrl-C reaches the workers too.
    (os.killpg if number == signal.SIGINT else os.kill)(running.process.pid, number)
    stopped = running.finish()
    windows.expect_no_processes()
    assert stopped.status == status and not (stopped.result and stopped.result["run"]["complete"]), stopped
    done = windows("run", "--resume", "--out", out)
    assert done.status == 0 and len(done.cases) == 12 and done.statuses() == {"ok"}, done
    assert [path.name for path in windows.folder.iterdir()] == [out]


@pytest.mark.parametrize(
    ("rule", "status"), [("hang", "timeout"), ("crash", "crashed"), ("flip_bit", "wrong")]
)
def test_a_faulty_driver_costs_only_its_case(windows, rule, status):
    done = windows.run(*select(devices="cpu,serial"), "--timeout", "3", faults=[fault(rule)])
    assert done.status == 1 and done.statuses(device="cl0.0") == {status}, done
    assert done.statuses(device="serial") == {"ok"}


def test_a_hung_worker_ends_with_a_killed_supervisor(windows):
    running = windows.start_run(*select(), faults=[fault("hang")])
    wait_until(running.strikes, "the hang")
    running.process.kill()
    windows.expect_no_processes()


def test_a_kernel_tunes_in_a_folder_of_any_name(windows, folder):
    place = windows.folder / LETTERS
    place.mkdir()
    (place / "nagłówek.h").write_text("#define TWO 2\r\n")
    (place / "jądro.cl").write_text(
        "kernel void k(global int* out) { out[get_global_id(0)] = TWO * A / A; }\r\n"
    )
    options = ("--size", "4096", "--local", "8,16", "--repetitions", "3", "--min-time", "0.002")
    search = ("-DA=1..64", "--trials", "6", "--save", f"{LETTERS}\\najlepszy.h")
    done = windows("tune", f"{LETTERS}\\jądro.cl", *options, "-DTWO=2", *search, "--out", OUT)
    assert done.status == 0 and done.statuses() == {"ok"} and "cannot start it on Windows" in done.stdout, (
        done
    )
    assert "#define A " in (place / "najlepszy.h").read_text()

    # PoCL 3 takes no folder with spaces, but the name of the current one has none.
    (place / "jądro.cl").write_text('#include "nagłówek.h"\n' + (place / "jądro.cl").read_text())
    inside = Clsweep(place, windows.env["POCL_CACHE_DIR"], windows.program)
    inside.env = windows.env
    assert inside("tune", "jądro.cl", *options, "-DA=1", "--out", OUT).statuses() == {"ok"}
    (temporary,) = folder.glob("prefix/drive_c/users/*/Temp")
    assert not list(temporary.glob("clsweep-*"))


def test_the_other_commands(windows, linux):
    for words in (("list",), ("show", "group_index", "--size", "8x4", "--local", "4x2")):
        assert windows(*words).stdout == linux(*words).stdout != ""
    assert windows("show", "mandelbrot", "--size", "64x64", "--out", f"{LETTERS}.png").status == 0
    assert (windows.folder / f"{LETTERS}.png").read_bytes().startswith(b"\x89PNG")
    names = [
        [(each["id"], each["name"], each["caches"]) for each in json.loads(done.stdout)["devices"]]
        for done in (windows("devices", "--json"), linux("devices", "--json"))
    ]
    assert names[0] == names[1]
    check = windows("check", "--duration", "3", "--memory", "1", "--json", "--out", OUT)
    assert check.status == 0 and json.loads(check.stdout)["verdict"] != "fail", check.stdout
    assert linux("table", OUT, "--view", "health").status == 0


def test_nvml_is_loaded_where_it_is_present(windows, program, tmp_path_factory):
    place = tmp_path_factory.mktemp("nvml")
    shutil.copy(program, place)
    windows.program = ("wine", place / program.name)
    assert "theoretical" not in windows.run(*ARITHMETIC, env=card()).stdout
    headers = f"-I{program.parents[2]}/out/work/libraries/include"
    flags = ("-std=c++20", "-shared", "-static", headers, "-DOLD_DRIVER=0", "-Dpause()=0")
    run("x86_64-w64-mingw32-g++-posix", *flags, ROOT / "tests/nvml/stand_in.cpp", "-o", place / "nvml.dll")
    done = windows.run(*ARITHMETIC, env=card())
    assert done.cases[0]["conditions"]["temperature_c"] == 61, done


def test_files_open_on_the_other_system(windows, linux):
    for name, runner in (("windows", windows), ("linux", linux)):
        assert (
            runner.run(*select(variants="tuned", devices="cpu,serial"), "--out", f"{name}.json").status == 0
        )
    for words in (
        ("advise",),
        ("table",),
        ("report", "--out", "page.html"),
        ("source", "multiply", "--from"),
    ):
        assert linux(*words, "windows.json").status == 0, words
    assert linux("compare", "linux.json", "windows.json", "--threshold", "5000").status == 0
    assert windows("source", "multiply", "--from", "linux.json").status == 0
    for path in ("linux.json", *ROOT.glob("tests/formats/*/*.json")):
        ours, theirs = (json.loads(runner("advise", path, "--json").stdout) for runner in (windows, linux))
        assert ours["local_sizes"] == theirs["local_sizes"] and len(ours["comparisons"]) == len(
            theirs["comparisons"]
        )
    with (windows.folder / "linux.json").open() as stdin:
        assert windows("advise", "-", stdin=stdin).stdout == windows("advise", "linux.json").stdout != ""


def test_a_share_gets_its_file_and_a_bad_name_is_refused_at_once(windows, folder):
    share = folder / "prefix/dosdevices/unc/server/share"
    share.mkdir(parents=True, exist_ok=True)
    (share / OUT).unlink(missing_ok=True)
    assert windows.run(*select(), "--out", f"\\\\server\\share\\{OUT}").status == 0
    assert [path.name for path in share.iterdir()] == [OUT]
    done = windows.run(*select(), "--out", "run-12:30.json")
    assert done.status == 2 and "name may hold none of" in done.stderr


def test_the_python_commands_work_with_python_and_say_how_to_get_it(windows, linux, folder):
    def piped(*words, env, text=""):
        """Python does not start on a file that Linux opened."""
        command = ["wine", windows.program[1], *words]
        options = {"cwd": windows.folder, "env": windows.env | env, "encoding": "utf-8"}
        return subprocess.run(command, input=text, capture_output=True, **options)

    result = windows.folder / f"{LETTERS}.json"
    shutil.copy(ROOT / "tests/formats/1/result.json", result)
    done = piped("table", result.name, env={})
    assert done.returncode == 2 and "python.org" in done.stderr

    prefix = conda_environment(folder / "python", "--platform", "win-64", "python=3.11")
    env = {"WINEPATH": f"{as_windows(prefix)};{as_windows(prefix / 'Library/bin')}"}
    table = linux("table", result.name, "--view", "speedup").stdout
    assert piped("table", result.name, "--view", "speedup", env=env).stdout == table != ""
    assert piped("table", "-", "--view", "speedup", env=env, text=result.read_text()).stdout == table
    done = piped("report", result.name, "--out", "page.html", env=env)
    assert done.returncode == 2 and "python.exe -m pip install" in done.stderr

    if not (folder / "site").exists():
        # NumPy 2 calls a function that Wine 8 lacks.
        packages = ("charset-normalizer", "jinja2", "matplotlib", "numpy<2", "scipy")
        for_windows = ("--platform", "win_amd64", "--python-version", "3.11", "--only-binary=:all:")
        run(sys.executable, "-m", "venv", folder / "pip")
        run(folder / "pip/bin/pip", "install", "--target", folder / "site", *for_windows, *packages)
    env["PYTHONPATH"] = as_windows(folder / "site")
    done = piped("report", result.name, "--out", f"{LETTERS}.html", env=env)
    assert done.returncode == 0 and "NVIDIA H200" in (windows.folder / f"{LETTERS}.html").read_text(), (
        done.stderr
    )
    assert piped("compare", result.name, result.name, env=env).returncode == 0
