"""Turns a chart into SVG for the page and, on request, into files."""

import io
import logging
import re
import warnings
from xml.etree import ElementTree

import matplotlib.style
from matplotlib.figure import Figure

from . import draw
from .charts import Chart

_PAGE_COLOURS = {
    draw.INK: "var(--ink)",
    draw.FAINT_INK: "var(--faint)",
    draw.RULE: "var(--rule)",
    draw.COLOURS[0]: "var(--blue)",
}
# Without a date in them, the same results give the same files.
_FILE_METADATA: dict[str, dict[str, None]] = {"svg": {"Date": None}, "png": {}, "pdf": {"CreationDate": None}}

logging.getLogger("matplotlib").setLevel(logging.ERROR)


def picture(chart: Chart, name: str, with_files: bool) -> tuple[str, dict[str, bytes]]:
    """Returns an <svg> element, whose ids are unique if the name is, and any files by their names."""
    with matplotlib.style.context(["default", draw.STYLE, {"svg.hashsalt": name}]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", message="Glyph .* missing")  # the browser has more fonts
        figure = draw.draw(chart)
        formats = _FILE_METADATA.items() if with_files else ()
        files = {f"{name}.{suffix}": _saved(figure, suffix, metadata, False) for suffix, metadata in formats}
        with matplotlib.rc_context({"svg.fonttype": "none"}):
            return _for_page(_saved(figure, "svg", {}, True), chart.title), files


def _saved(figure: Figure, suffix: str, metadata: dict[str, None], transparent: bool) -> bytes:
    output = io.BytesIO()
    figure.savefig(output, format=suffix, dpi=200, metadata=metadata, transparent=transparent)
    return output.getvalue()


def _for_page(svg: bytes, title: str) -> str:
    """Drops what a stand-alone file needs, and lets the page's style set the ink and the font."""
    root = ElementTree.fromstring(svg)
    for parent in list(root.iter()):
        parent.tag = parent.tag.rpartition("}")[2]
        parent[:] = [child for child in parent if not child.tag.endswith(("metadata", "style"))]
        parent.attrib = {key.rpartition("}")[2]: " ".join(value.split()) for key, value in parent.items()}
        parent.tail = None
        if parent.tag != "text":
            parent.text = None
        if parent.tag == "g":
            parent.attrib.pop("id", None)
        if style := parent.get("style"):
            style = re.sub(r"#[0-9a-f]{6}", lambda colour: _PAGE_COLOURS.get(colour[0], colour[0]), style)
            style = re.sub(r"font-family: [^;]*;?", "", style)
            parent.set("style", re.sub(r"(font: [^;']*)'[^;]*", r"\1var(--font)", style))
    root.attrib = {"viewBox": root.attrib["viewBox"], "role": "img", "aria-label": title}
    return ElementTree.tostring(root, encoding="unicode")
