"""Copies the notices of the libraries in a wheel from the Debian or conda packages that they came from."""

import json
import re
import shutil
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

COMMON_LICENSE = re.compile(r"/usr/share/common-licenses/[\w.+-]*\w")


class Package(NamedTuple):
    name: str
    origin: str  # enough to fetch its source
    notices: dict[Path, Path]  # from its place in the wheel to the file


def conda_package(file: Path) -> Package | None:
    prefix = next((folder for folder in file.parents if (folder / "conda-meta").is_dir()), None)
    if not prefix:
        return None
    for record in (json.loads(path.read_bytes()) for path in prefix.glob("conda-meta/*.json")):
        if file.relative_to(prefix).as_posix() in record["files"]:
            # Most packages leave their notices in the package cache; GCC's install theirs.
            cached = Path(record.get("link", {}).get("source", prefix), "info/licenses")
            notices = {path.relative_to(cached): path for path in cached.rglob("*") if path.is_file()}
            installed = (Path(name) for name in record["files"] if name.startswith("share/licenses/"))
            notices |= {Path(name.name): prefix / name for name in installed}
            if not notices and file.suffix == ".h" and b"Copyright" in file.read_bytes():
                notices = {Path(file.name): file}  # utfcpp has its notice only at the top of its header
            origin = f"conda package {record['name']} {record['version']} {record['build']}"
            return Package(record["name"], origin, notices)
    return None


def debian_package(file: Path) -> Package | None:
    def query(*words: str) -> str:
        return subprocess.run(["dpkg-query", *words], capture_output=True, text=True).stdout

    if not shutil.which("dpkg-query"):
        return None
    # dpkg may know a file of /usr/lib by its older place in /lib.
    owner = re.search(r"^([^\s,]+): /", query("--search", str(file), str(file).removeprefix("/usr")), re.M)
    if not owner:
        return None
    name, source = query(
        "--show", "--showformat=${Package} ${source:Package} ${source:Version}", owner[1]
    ).split(" ", 1)
    notices = {}
    if (notice := Path("/usr/share/doc", name, "copyright")).is_file():
        cited = map(Path, COMMON_LICENSE.findall(notice.read_text(errors="replace")))
        notices = {Path(path.name): path for path in (notice, *cited) if path.is_file()}
    return Package(name, f"Debian package {name}, from the source package {source}", notices)


def write_notices(folder: Path, files: Iterable[Path]) -> None:
    """A folder for each package, and INDEX.txt. Files without a notice get a warning, and MISSING.txt."""
    folder.mkdir(parents=True, exist_ok=True)
    origins, missing = {}, []
    for file in sorted({file.resolve() for file in files}):
        package = conda_package(file) or debian_package(file)
        if not package or not package.notices:
            missing.append(file.name)
            continue
        origins[package.name] = f"{package.name}/: {package.origin}\n"
        for place, notice in package.notices.items():
            (folder / package.name / place).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(notice, folder / package.name / place)
    heading = "These are the notices of the libraries that this wheel carries or has compiled in.\n\n"
    (folder / "INDEX.txt").write_text(heading + "".join(sorted(origins.values())))
    if missing:
        warning = (
            f"No Debian or conda package on the build machine has a notice for {', '.join(missing)}. "
            "The wheel works, but add their notices before you pass it on.\n"
        )
        (folder / "MISSING.txt").write_text(warning)
        print(f"clsweep: warning: {warning}", end="", file=sys.stderr)
