"""Cross-builds with Debian's compilers, run under qemu-user."""

import re

import pytest
from workbench import build, clone, run, unpack_debian_packages, workspace

TARGETS = {"aarch64": "aarch64-linux-gnu", "arm": "arm-linux-gnueabihf"}
ARM64_LIBRARIES = (
    *("libbenchmark-dev", "libcli11-dev", "libfmt-dev", "libhwloc-dev", "nlohmann-json3-dev"),
    *("opencl-clhpp-headers", "ocl-icd-opencl-dev", "libgomp1"),
    *("libeigen3-dev", "libpng-dev", "libutfcpp-dev", "libuv1-dev"),
)


@pytest.fixture(scope="module")
def checkout():
    with workspace("arm") as folder:
        yield clone(folder)


def cross_options(processor):
    return (
        "-DCMAKE_SYSTEM_NAME=Linux",
        f"-DCMAKE_SYSTEM_PROCESSOR={processor}",
        f"-DCMAKE_CXX_COMPILER={TARGETS[processor]}-g++",
    )


@pytest.mark.parametrize("processor", TARGETS)
def test_the_model_and_the_references_pass_their_tests(checkout, processor):
    folder = checkout.parent / f"model-{processor}"
    build(checkout / "tests/slow/model_only", folder, *cross_options(processor))
    output = run(f"qemu-{processor}", "-L", f"/usr/{TARGETS[processor]}", folder / "model_tests", cwd=folder)
    assert int(re.search(r"PASSED +\] (\d+) test", output)[1]) > 10


def test_the_program_builds_for_64_bit_arm(checkout):
    folder = checkout.parent / "program"
    root = unpack_debian_packages(checkout.parent / "arm64", *ARM64_LIBRARIES, architecture="arm64")
    # The links among the libraries that name an absolute path would lead to this machine's.
    for link in root.rglob("*.so"):
        if link.is_symlink() and (target := link.readlink()).is_absolute() and root not in target.parents:
            link.unlink()
            link.symlink_to(root / target.relative_to("/"))
    # Unoptimised, in half the time: the test above has the optimised loops.
    build(checkout, folder, *cross_options("aarch64"), f"-DCMAKE_SYSROOT={root}", "-DCMAKE_BUILD_TYPE=None")
    assert "ARM aarch64" in run("file", folder / "clsweep")
    assert "group_index" in run("qemu-aarch64", "-L", root, folder / "clsweep", "list")
