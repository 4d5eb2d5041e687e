"""Tells a command's own earlier output, which it may replace, from any other file.

Release 1.0 signed no table or picture, so each is known by how it begins and ends.
"""

import re
from dataclasses import dataclass
from pathlib import Path

from .cli import UserError
from .files import is_stream

_BEGINNING_BYTES = 64 * 1024


@dataclass(frozen=True, slots=True)
class Kind:
    name: str
    shapes: list[tuple[str, str]]  # patterns: one for a file's beginning, and one to be found further on


_TITLE = (
    r"(Peaks|Workloads|By size.*|By local size.*|By group shape.*|Cases that are not ok|Speed-ups.*"
    r"|Health check)"
)
_LEGEND = r"\n(### )?Devices\n"  # twice in a document that was put together from several outputs
_CSV_COLUMNS = (
    r"(workload,type,((device|variant),)?size|device,f32 GFLOPS,f64 GFLOPS|device,case,status,reason"
    r"|device,test,verdict,finding)"
)

# Tables end with their legend and warnings. Anything after those is somebody's own writing.
TABLES = Kind(
    "a table from `clsweep table`",
    [
        (rf"{_TITLE}\n(.+\n){{1,40}}?-[- ]+\n", r"\nDevices\ndevice  .*\n(.*  .*\n|Warning.*\n)*+\s*\Z"),
        (rf"### {_TITLE}\n\n\| ", r"\n### Devices\n\n(\|.*\n|- Warning.*\n|\n)*+\s*\Z"),
        (
            rf"(\{{\\raggedright)?\\noindent\\textbf\{{({_TITLE}|Cases)\}}\\par\}}?\\nopagebreak\n",
            r"\n\\bigskip\s*\Z",
        ),
        (rf"{_CSV_COLUMNS}(,.*)?,notes[,\n]", ""),
        # The cases view has no legend.
        (r"Cases\nrun +name\b.*\n-[- ]+\n", r"\ACases\n(.*  .*\n)*+\s*\Z"),
        (r"### Cases\n\n\| run \| name \|", r"\A### Cases\n\n(\|.*\n)*+\s*\Z"),
        (r"run,name,workload,group,type,variant,device,device_name,", ""),
    ],
)
PAGE = Kind(
    "a page from `clsweep report`",
    [(r"\s*<!doctype html>\n(<.*\n)*?<title>clsweep: ", r"<h1><span>clsweep</span>")],
)
PICTURE = Kind(
    "a plot from `clsweep report`",
    [
        (r"<\?xml ", r"<dc:title>Matplotlib v"),
        (r".PNG\n", r"Software\x00Matplotlib version"),
        (r"%PDF-", r"/Creator \(Matplotlib v"),
    ],
)
CHART_MARK = "Drawn by clsweep report"
CHART = Kind(
    PICTURE.name, [(r"<\?xml |.PNG\n|%PDF-", CHART_MARK)]
)  # under a name that a user's plot may have
GENERATED_MARK = "<!-- Made by scripts/collect.py from the JSON files. Do not edit. -->"
GENERATED = Kind("a page that collect.py made", [(re.escape(GENERATED_MARK), ""), (r'\{"name":', '"cases":')])


def check_replaceable(path: Path, kind: Kind, fix: str = "choose another name, or remove it first") -> None:
    """Refuses a file, or a link to one, that holds anything but this kind."""
    try:
        if not is_stream(path) and path.exists() and not _holds_only(path, kind):
            raise UserError(f"{path}: holds something other than {kind.name}, which would be lost; {fix}")
    except OSError as error:
        raise UserError(f"{path}: cannot see what it holds: {error.strerror}; {fix}") from None


def _holds_only(path: Path, kind: Kind) -> bool:
    # As text, because git and editors add a byte-order mark or change the line ends.
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        beginning = file.read(_BEGINNING_BYTES)
        for first, further in kind.shapes:
            if re.match(first, beginning):
                text = beginning + file.read()
                return re.search(further, text) is not None and len(re.findall(_LEGEND, text)) < 2
        return not beginning.strip() and not file.read(1)
