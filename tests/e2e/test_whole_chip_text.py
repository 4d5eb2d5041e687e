"""What the program prints about the hierarchy and the matrix units."""

from harness import strict_json


def test_show_refuses_a_workload_without_a_plain_form(clsweep):
    outcome = clsweep("show", "reread")
    assert outcome.status == 2 and "plain form" in outcome.stderr


def test_list_gives_0_bytes_per_element_where_there_is_no_such_figure(clsweep):
    listed = strict_json(clsweep("list", "--json").stdout)["workloads"]
    moved = {entry["name"]: entry["bytes_per_element"] for entry in listed}
    assert (moved["chase"]["i32"], moved["matrix"]["f16"]) == (0, 0)
    assert (moved["mandelbrot"]["f64"], moved["gemm"]["f64"]) == (4, 24)


def test_a_run_without_the_serial_host_still_records_one_cores_caches(clsweep):
    run = clsweep.run("--workloads", "chase", "--devices", "cpu", "--sizes", "4KiB")
    assert " ns/load" in run.stdout and "Memory levels" not in run.stdout
    devices = strict_json(clsweep("devices", "--json").stdout)["devices"]
    (caches,) = (device["caches"] for device in devices if device["id"] == "serial")
    recorded = {
        key: value for key, value in run.result["run"]["conditions"].items() if key.startswith("core_")
    }
    assert recorded == {f"core_l{cache['level']}_bytes": cache["bytes"] for cache in caches}
