"""Options as people type them, and result files as other programs save them."""

import json

import pytest
from harness import OUT, ROOT, fault, select, strict_json

SERIAL = select(devices="serial", sizes=None, local=None)


def listed(clsweep, *words):
    run = clsweep("run", *words, "--benchmark_list_tests")
    assert run.status == 0, run
    return run.stdout.split(), run.stderr


@pytest.mark.parametrize(
    ("typed", "named"),
    [("1,048,576", "write 1048576"), ("2,048x2,048", "without commas"), ("10.000", "thousands or decimals")],
)
def test_a_number_with_separators_is_not_taken_for_another(clsweep, typed, named):
    run = clsweep("run", *SERIAL, "--sizes", typed, "--dry-run")
    assert run.status == 2 and named in run.stderr


def test_a_list_that_could_be_one_number_stays_a_list_with_a_warning(clsweep):
    run = clsweep.run(*SERIAL, "--sizes", "65,536")
    assert [case["size"] for case in run.cases] == [[65], [536]]
    assert "write 65536" in run.result["run"]["warnings"][0] and "write 65536" in run.stderr
    assert "without commas" in listed(clsweep, *SERIAL, "--sizes", "16,384,65,536")[1]
    for plain in ("128,256,512", "32,64,96,192,1000"):
        assert listed(clsweep, *SERIAL, "--sizes", plain)[1] == ""


@pytest.mark.parametrize("typed", ["32\u00d732", "32*32", "2**10", "1<<10", "1_024", "1'024"])
def test_spellings_of_a_size(clsweep, typed):
    assert listed(clsweep, *SERIAL, "--sizes", typed) == listed(clsweep, *SERIAL, "--sizes", "1024")


def test_types_by_their_other_names(clsweep):
    words = select(types=None, devices="serial")
    assert listed(clsweep, *words, "--types", "float,fp64,int32") == listed(
        clsweep, *words, "--types", "f32,f64,i32"
    )


def test_a_list_of_local_sizes_that_may_be_a_shape(clsweep):
    words = select("group_index", devices="serial", sizes="64x64", local=None)
    assert "written 32x8" in listed(clsweep, *words, "--local", "32,8")[1]
    run = clsweep("run", *words, "--local", "16,16")
    assert run.status == 2 and "written 16x16" in run.stderr


@pytest.mark.parametrize(
    ("typed", "seconds"), [("2m", 120), ("1h30m", 5400), ("45000 ms", 45), ("1.5min", 90)]
)
def test_times_with_units(clsweep, typed, seconds):
    words = (
        "run",
        *SERIAL,
        "--sizes",
        "1K",
        "--dry-run",
        "--budget",
        typed,
        "--min-time",
        "10ms",
        "--warm-up",
    )
    assert f"about {seconds} s" in clsweep(*words, typed).stdout


def test_a_warm_up_of_so_many_launches(clsweep):
    words = (*select(), "--repetitions", "1", "--min-time", "1x", "--warm-up", "3000x")
    run = clsweep.run(*words, faults=[fault("watch")])
    assert run.statuses() == {"ok"} and len(run.strikes) > 3000


def test_a_fraction_in_percent(clsweep):
    words = ("advise", ROOT / "tests/formats/1/result.json", "--json", "--fraction")
    assert strict_json(clsweep(*words, "80%").stdout) == strict_json(clsweep(*words, "0.8").stdout)


def test_the_list_of_cases_follows_the_format(clsweep):
    words = ("run", *SERIAL, "--sizes", "1K,2K", "--benchmark_list_tests")
    names = clsweep(*words).stdout.split()
    assert strict_json(clsweep(*words, "--benchmark_format=json").stdout) == {
        "benchmarks": [{"name": name} for name in names]
    }
    assert clsweep(*words, "--benchmark_format=csv").stdout.split() == [
        "name",
        *(f'"{name}"' for name in names),
    ]


def test_a_parameters_value_narrows_only_the_workloads_that_have_it(clsweep):
    names, _ = listed(clsweep, "--workloads", "upload,latency", "--devices", "cpu", "--params", "mode=pinned")
    latency, _ = listed(clsweep, "--workloads", "latency", "--devices", "cpu")
    assert [name for name in names if "mode:pinned" not in name] == latency and len(names) > len(latency)
    assert clsweep("run", "--workloads", "latency", "--params", "mode=pinned", "--dry-run").status == 2


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_result_that_another_program_rewrote_reads_the_same(clsweep, tmp_path, encoding):
    def rewrite(source, name):
        result = json.loads(source.read_text(), parse_int=float)
        (tmp_path / name).write_text(json.dumps(result, sort_keys=True), encoding=encoding)

    for name in ("results/more/matmul.json", "tests/formats/1/result.json"):
        rewrite(ROOT / name, "rewritten.json")
        assert clsweep("advise", "rewritten.json").stdout == clsweep("advise", ROOT / name).stdout != ""
    first = clsweep.run(*SERIAL, "--sizes", "4096", "--seed", "7")
    rewrite(tmp_path / OUT, OUT)
    assert clsweep.run(*SERIAL, "--sizes", "4096", "--seed", "7", "--resume").cases == first.cases
