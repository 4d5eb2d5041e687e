"""Puts the program's libraries into the wheel that pip is building. bench/cmake/Wheel.cmake calls it.

Drivers are loaded into the program's process, and need the hwloc, zlib or libgomp that their system has.
A renamed copy would not keep out of their way, since its symbols would still be found first. So the program
uses the system's copy of such a library where there is one, and the wheel's only where there is none. The
same gives it the system's ICD loader, which knows where that system keeps its drivers.
"""

import argparse
import os
import re
import shutil
import subprocess
from collections.abc import Iterable
from pathlib import Path

from wheel_notices import write_notices

GLIBC = re.compile(r"(ld-linux.*|ld64|lib(c|m|mvec|dl|rt|pthread|util|resolv))\.so")
# Every system that has a driver has these, at the version that the driver needs.
CXX_RUNTIME = ("libstdc++.", "libgcc_s.")
# No driver uses these, so the wheel's copy is always the one.
PRIVATE = ("libbenchmark.", "libfmt.", "libpng", "libuv.")
SYSTEM_FOLDERS = ("/lib", "/lib64", "/usr/lib", "/usr/lib64")


def output(*command: str | Path) -> str:
    return subprocess.check_output(command, env={**os.environ, "LC_ALL": "C"}, text=True)


def is_from_system(library: Path) -> bool:
    return any(library.is_relative_to(folder) for folder in SYSTEM_FOLDERS)


def libraries_to_carry(program: Path, loader: Path) -> dict[str, Path]:
    """By soname. The loader is the one that was linked, though CUDA's may come first on this machine."""
    listing = output("ldd", program)
    if lost := re.findall(r"(\S+) => not found", listing):
        raise SystemExit(f"clsweep: cannot find {', '.join(lost)}; add the folder to LD_LIBRARY_PATH")
    found = {name: Path(path).resolve() for name, path in re.findall(r"(\S+) => (.+) \(0x", listing)}
    found["libOpenCL.so.1"] = loader.resolve()
    return {
        name: path
        for name, path in found.items()
        if not GLIBC.match(Path(name).name) and not (name.startswith(CXX_RUNTIME) and is_from_system(path))
    }


def carry(package: Path, libraries: dict[str, Path], compiler: str, patchelf: str) -> None:
    program, folder = package / "bin/clsweep", package / "lib"

    def patch(file: Path, option: str, values: Iterable[str]) -> None:
        output(patchelf, *(word for value in values for word in (option, value)), file)

    def search_in(file: Path, path: str | None) -> None:
        output(patchelf, "--remove-rpath", file)
        if path:
            patch(file, "--set-rpath", [path])

    def empty_library(name: str, *options: str) -> Path:
        file = folder / name
        output(
            compiler, "-shared", "-nostdlib", "-xc++", os.devnull, f"-Wl,-soname,{name}", *options, "-o", file
        )
        return file

    folder.mkdir(exist_ok=True)
    for name, source in libraries.items():
        shutil.copyfile(source, folder / name)
        search_in(folder / name, "$ORIGIN")
    search_in(program, "$ORIGIN/../lib")

    # Those of conda-forge work only with one another, and so are always used.
    shared = [
        name for name, path in libraries.items() if is_from_system(path) and not name.startswith(PRIVATE)
    ]
    if not shared:
        return
    # The program needs these two in place of the shared libraries. The first asks the system for each as an
    # auxiliary filter, which may be missing. The second then gets the wheel's copy of any not yet loaded.
    first = empty_library("libclsweep_from_system.so", *(f"-Wl,--auxiliary={name}" for name in shared))
    search_in(first, None)
    second = empty_library("libclsweep_from_wheel.so")
    patch(second, "--add-needed", shared)
    search_in(second, "$ORIGIN")
    patch(program, "--remove-needed", shared)
    for library in (second, first):  # each goes to the front
        patch(program, "--add-needed", [library.name])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--built", type=Path, required=True, help="the program in the build folder")
    parser.add_argument("--package", type=Path, required=True, help="the wheel's folder with bin/clsweep")
    parser.add_argument("--notices", type=Path, required=True, help="the wheel's folder for licences")
    parser.add_argument("--compiled-in", type=Path, nargs="*", default=[], help="a file of each such library")
    parser.add_argument("--loader", type=Path, required=True)
    parser.add_argument("--compiler", required=True)
    parser.add_argument("--patchelf", required=True)
    options = parser.parse_args()
    libraries = libraries_to_carry(options.built, options.loader)
    carry(options.package, libraries, options.compiler, options.patchelf)
    write_notices(options.notices, [*libraries.values(), *options.compiled_in])


if __name__ == "__main__":
    main()
