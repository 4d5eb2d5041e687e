"""Keeps text as text in Markdown, CSV and LaTeX."""

import re
import unicodedata

# An underscore between letters, as in group_index, is not emphasis. The last three stop automatic links.
_MARKDOWN_SPECIAL = re.compile(r"[\\`*\[\]|~$#@]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.")
_MARKDOWN_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})
_MARKDOWN_LIST_MARKER = re.compile(r"^(\d*)([-+.)])(?=\s|-)")

_LATEX = {character: "\\" + character for character in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\texttt{\char34}",
    "`": r"\texttt{\char18}",
    # After \\, a bracket or a star would be read as its argument.
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
    "µ": r"$\mu$",
    "×": r"$\times$",
    "±": r"$\pm$",
    "…": r"\ldots{}",
    "€": "EUR",
    "£": "GBP",
    "ł": r"\l{}",
    "Ł": r"\L{}",
    "ß": r"\ss{}",
    "ø": r"\o{}",
    "®": "(R)",
}


def markdown(text: str) -> str:
    return _MARKDOWN_SPECIAL.sub(r"\\\g<0>", text).translate(_MARKDOWN_ENTITIES)


def markdown_line(text: str) -> str:
    """For text at the start of a line, where it could also begin a list or a rule."""
    return _MARKDOWN_LIST_MARKER.sub(r"\1\\\2", markdown(text))


def spreadsheet(text: str) -> str:
    """A spreadsheet would run a field that starts like a formula; an apostrophe makes it text."""
    return "'" + text if text.startswith(("=", "+", "-", "@")) else text


def latex(text: str) -> str:
    """Gives ASCII, so that it compiles with any engine and font."""
    return "".join(map(_latex_character, text)).replace("--", "-{}-")


def _latex_character(character: str) -> str:
    if character.isascii() or character in _LATEX:
        return _LATEX.get(character, character)
    base = unicodedata.normalize("NFKD", character).encode("ascii", "ignore").decode()
    return latex(base) if base else "?"
