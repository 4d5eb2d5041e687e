"""Reads numbers and currencies as people write them, and refuses to guess."""

import re
import unicodedata
from collections.abc import Iterable

from .sheet import Entry

_BLANKS = frozenset(["", "-", "--", "–", "—", "?", "n/a", "na", "#n/a", "none", "null", "nan", "unknown"])
_AMOUNT = re.compile(
    r"(?P<before>[^\d.,(−–-]*?) *(?P<digits>[.,]?\d[\d.,'’ ]*?)(?P<exponent>[eE][-+]?\d{1,2})?"
    r"(?:[.,][-–])? *(?P<after>[^\d.,'’ -][^\d]*)?"
)
_THOUSANDS_OR_DECIMAL = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")

# What a symbol can stand for. One with several meanings is read as the first, if nothing speaks against it.
_CODES_OF_SYMBOL = {
    "€": ("EUR",),
    "euro": ("EUR",),
    "£": ("GBP",),
    "zł": ("PLN",),
    "zl": ("PLN",),
    "kč": ("CZK",),
    "₹": ("INR",),
    "₩": ("KRW",),
    "₽": ("RUB",),
    "₴": ("UAH",),
    "₺": ("TRY",),
    "us$": ("USD",),
    "r$": ("BRL",),
    "$": ("USD", "CAD", "AUD", "NZD", "SGD", "HKD", "MXN", "TWD"),
}
_CODES_OF_SHARED_SYMBOL = {"¥": ("JPY", "CNY"), "kr": ("SEK", "NOK", "DKK", "ISK")}


def is_blank(entry: Entry) -> bool:
    return entry.text.casefold() in _BLANKS


def decimal_mark(entries: Iterable[Entry]) -> str | None:
    """The decimal mark that the file's unambiguous numbers agree on, if they do."""
    marks = {_evident_mark(_split(entry)["digits"]) for entry in entries if not is_blank(entry)} - {None}
    return marks.pop() if len(marks) == 1 else None


def amount(entry: Entry, file_mark: str | None) -> tuple[float, str]:
    """Returns the number, and the unit or currency written beside it."""
    parts = _split(entry)
    digits = parts["digits"]
    mark = _evident_mark(digits) or ("." if "." in digits else ",")
    if _THOUSANDS_OR_DECIMAL.fullmatch(digits) and not parts["exponent"]:
        if file_mark is None:
            whole, decimal = re.sub("[.,]", "", digits), digits.replace(",", ".")
            raise entry.error(f"is ambiguous; write {whole} for thousands or {decimal}0 for a fraction")
        mark = file_mark
    integer, _, fraction = digits.partition(mark)
    grouped_well = re.fullmatch(r"\d*|\d{1,3}(\D\d{2,3})*\D\d{3}", integer)
    if not grouped_well or not re.fullmatch(r"\d*", fraction):
        raise _not_a_number(entry)
    value = float(re.sub(r"\D", "", integer) + "." + fraction + parts["exponent"])
    if not 1e-9 < value < 1e15:
        raise entry.error("is out of range; write a positive number or leave the cell empty")
    return value, f"{parts['before'].lstrip('+')} {parts['after']}".strip()


def currency_codes(entry: Entry, written: str) -> tuple[str, ...]:
    """The currencies that the text can mean, the likeliest first."""
    key = unicodedata.normalize("NFKC", written).casefold().rstrip(".")
    if key in _CODES_OF_SYMBOL:
        return _CODES_OF_SYMBOL[key]
    if key in _CODES_OF_SHARED_SYMBOL:
        return (key, *_CODES_OF_SHARED_SYMBOL[key])
    is_symbol = len(key) <= 3 and any(unicodedata.category(character) == "Sc" for character in key)
    if is_symbol or (re.fullmatch("[a-z]{3}", key) and key not in ("tys", "mln", "mio", "tsd", "mil")):
        return (key.upper(),)
    raise entry.error("has no currency that is known; use a plain number and a code such as USD")


def _split(entry: Entry) -> dict[str, str]:
    text = unicodedata.normalize("NFKC", entry.text).removeprefix("'").removeprefix("=").strip('"')
    match = _AMOUNT.fullmatch(re.sub(r"(?i)^(kr|fr)\.", r"\1", text)) if len(text) <= 60 else None
    if not match or text.startswith("#"):  # a spreadsheet's error, such as #DIV/0!
        raise _not_a_number(entry)
    return match.groupdict("")


def _evident_mark(digits: str) -> str | None:
    marks = re.findall("[.,]", digits)
    if not marks or _THOUSANDS_OR_DECIMAL.fullmatch(digits):
        return None
    if len(marks) > 1 and len(set(marks)) == 1:  # 1,000,000
        return "." if marks[0] == "," else ","
    return str(marks[-1])


def _not_a_number(entry: Entry) -> Exception:
    return entry.error("is not a positive number; write one such as 1100.50, or leave the cell empty")
