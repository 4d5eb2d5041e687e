"""Writes commands for sh in printable characters, so that what a terminal shows is what runs."""

import os
import shlex
from collections.abc import Iterable


def join(words: Iterable[str]) -> str:
    return " ".join(map(quote, words))


def quote(word: str) -> str:
    body = word.rstrip("\n")  # $(...) would drop these
    if body.isprintable():
        return shlex.quote(word)
    escaped = "".join(c if c.isprintable() and c != "\\" else _octal(c) for c in body)
    line_ends = word[len(body) :]
    return f'"$(printf %b {shlex.quote(escaped)})"' + (shlex.quote(line_ends) if line_ends else "")


def _octal(character: str) -> str:
    return "".join(f"\\0{byte:03o}" for byte in os.fsencode(character))
