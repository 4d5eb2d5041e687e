"""Makes text from drivers and users safe to show, and fits it into lines."""

import os
import re
import shutil
import unicodedata
from collections.abc import Callable

NARROWEST, WIDEST = 80, 100
INDENT = "  "  # of the further lines of a wrapped text
AFTER_PUNCTUATION = re.compile(r"(?<=[/_,=-])")
_WORD = re.compile(r"`[^`]{1,30}`\S*|\S+")  # a short command stays on one line

Measure = Callable[[str], int]

# Overrides of writing direction can make a name display as something else.
_DIRECTION_MARKS = frozenset("\u061c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")


def plain(text: str) -> str:
    """Returns text on one line, without anything that a terminal would act on."""
    if text.isprintable():
        return text.strip()
    return " ".join("".join(map(_printable, text)).split())


def _printable(character: str) -> str:
    category = unicodedata.category(character)
    if category == "Cs" or character in "\ufffe\uffff":
        return "\ufffd"
    return " " if category == "Cc" or character in _DIRECTION_MARKS else character


def shorten(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def display_width(text: str) -> int:
    """The number of terminal columns that text takes."""
    if text.isascii():
        return len(text)
    return sum(0 if unicodedata.combining(c) else 1 + (unicodedata.east_asian_width(c) in "WF") for c in text)


def line_width() -> int:
    """COLUMNS, or the terminal's width, also where stdout goes through a pager to it."""
    terminal = os.get_terminal_size(2).columns if os.isatty(2) else 0
    return min(max(shutil.get_terminal_size((terminal or WIDEST, 0)).columns, NARROWEST), WIDEST)


def wrap(text: str, width: int, measure: Measure = display_width, indent: str = "") -> list[str]:
    """Unlike textwrap, it goes by the width of characters and not by their number."""
    if measure(text) <= width:
        return [text]
    indent = indent if width > 4 * measure(indent) else ""
    lines, line, used = [], "", 0
    for word in _WORD.findall(text):
        for position, piece in enumerate(_pieces(word, width - measure(indent), width, measure)):
            joined = " " + piece if line and not position else piece
            if line and used + measure(joined) > width:
                lines.append(line)
                joined = indent + piece if measure(indent + piece) <= width else piece
                line, used = "", 0
            line, used = line + joined, used + measure(joined)
    return [line.rstrip() for line in (*lines, line)]


def _pieces(word: str, narrow: int, wide: int, measure: Measure) -> list[str]:
    """A word that no line holds is broken after its punctuation, or else anywhere."""
    if measure(word) <= wide:
        return [word]
    parts = AFTER_PUNCTUATION.split(word)
    return [piece for part in parts if part for piece in ([part] if measure(part) <= narrow else part)]


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"
