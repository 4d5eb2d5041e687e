"""Keeps text as text in Markdown, CSV and LaTeX."""

import functools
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
    "\N{TILDE OPERATOR}": r"$\sim$",
    "\N{EN DASH}": r"\textendash{}",
    "±": r"$\pm$",
    "°": r"$^\circ$",
    "…": r"\ldots{}",
    "ł": r"\l{}",
    "Ł": r"\L{}",
    "ß": r"\ss{}",
    "ø": r"\o{}",
}
_LATEX_BY_CODE = str.maketrans(_LATEX)
_SPELLED = {"€": "EUR", "£": "GBP", "®": "(R)", "μ": "µ"} | dict.fromkeys("‐‑—−", "-")  # noqa: RUF001
_SPELLED |= dict.fromkeys("‘’", "'") | dict.fromkeys("“”", '"')  # noqa: RUF001


def markdown(text: str) -> str:
    return _MARKDOWN_SPECIAL.sub(r"\\\g<0>", text).translate(_MARKDOWN_ENTITIES)


def markdown_line(text: str) -> str:
    """For text at the start of a line, where it could also begin a list or a rule."""
    return _MARKDOWN_LIST_MARKER.sub(r"\1\\\2", markdown(text))


def spreadsheet(text: str) -> str:
    """A spreadsheet would run a field that starts like a formula; an apostrophe makes it text."""
    return "'" + text if text.startswith(("=", "+", "-", "@")) else text


@functools.lru_cache(maxsize=16384)
def latex(text: str) -> str:
    """Gives ASCII, so that it compiles with any engine and font."""
    return re.sub("-(?=-)", "-{}", latex_letters(text).translate(_LATEX_BY_CODE))


def latex_letters(text: str) -> str:
    """The characters that LaTeX will print for text."""
    return text if text.isascii() else "".join(map(_latex_letter, text))


def _latex_letter(character: str) -> str:
    if character in _LATEX:
        return character
    if unicodedata.combining(character):
        return ""
    base = unicodedata.normalize("NFKD", character).encode("ascii", "ignore").decode()
    return _SPELLED.get(character, base or "?")
