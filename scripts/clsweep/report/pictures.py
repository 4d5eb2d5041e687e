"""Turns a figure into SVG for the page, or into a file."""

import io
import logging
import re
from typing import Any
from xml.etree import ElementTree

import matplotlib
from matplotlib import font_manager
from matplotlib.figure import Figure

from ..kinds import CHART_MARK
from . import style
from .sheet import WIDTH

_PAGE_COLOURS = {
    style.PAPER: "var(--paper)",
    style.INK: "var(--ink)",
    style.FAINT_INK: "var(--faint)",
    style.RULE: "var(--rule)",
    style.BLUE: "var(--blue)",
}
# Without a date in them, the same results give the same files.
_METADATA: dict[str, dict[str, str | None]] = {
    "svg": {"Date": None, "Description": CHART_MARK},
    "png": {"Description": CHART_MARK},
    "pdf": {"CreationDate": None, "Subject": CHART_MARK},
}

logging.getLogger("matplotlib").setLevel(logging.ERROR)


def as_file(figure: Figure, name: str, suffix: str) -> bytes:
    return _saved(figure, name, suffix, for_page=False)


def has_letters_for(text: str) -> bool:
    """In a file the font draws a box for a letter that it lacks. On the page, the browser finds another."""
    with style.applied():
        font = font_manager.get_font(font_manager.findfont(font_manager.FontProperties()))
    return all(font.get_char_index(ord(letter)) for letter in text)


def as_element(figure: Figure, name: str, title: str) -> str:
    """An <svg>, whose ids are unique if the name is."""
    return _for_page(_saved(figure, name, "svg", for_page=True), title)


def _saved(figure: Figure, name: str, suffix: str, for_page: bool) -> bytes:
    output = io.BytesIO()
    settings: dict[Any, str] = {"svg.hashsalt": name, "svg.fonttype": "none" if for_page else "path"}
    with style.applied(), matplotlib.rc_context(settings):
        figure.savefig(output, format=suffix, dpi=300, metadata=_METADATA[suffix], transparent=for_page)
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
        if look := parent.get("style"):
            look = re.sub(r"#[0-9a-f]{6}", lambda colour: _PAGE_COLOURS.get(colour[0], colour[0]), look)
            look = re.sub(r"font-family: [^;]*;?", "", look)
            parent.set("style", re.sub(r"(font: [^;']*)'[^;]*", r"\1var(--font)", look))
    box = root.attrib["viewBox"]
    width = float(box.split()[2])
    root.attrib = {"viewBox": box, "role": "img", "aria-label": title}
    if width > WIDTH + 1:
        root.attrib |= {"class": "wide", "style": f"--points: {width:.0f}"}
    return ElementTree.tostring(root, encoding="unicode")
