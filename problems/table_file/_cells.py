"""How numbers, truth values, dates and missing values are spelled."""

import re
import unicodedata

# Missing in a column of numbers, truth values or dates. In a column of categories, only "" is.
MISSING = frozenset(["", "na", "n/a", "#n/a", "<na>", "nan", "nat", "null", "none", "?", "-", "."])
TRUTH = {"true": True, "false": False}
UNIT = re.compile(r" ?[$€£¥₹%] ?")

_CLOCK = r"(?:[ t]\d\d?:\d\d.*)?"
DATE = re.compile(
    r"(?:\d{4}([-/.])\d\d?\1\d\d?"  # 2024-01-31
    r"|\d\d?([-/.])\d\d?\2\d{4}|\d\d?([-/])\d\d?\3\d\d|\d\d\.\d\d\.\d\d"  # 31/01/2024, 31.01.24
    r"|\d\d?[ -][a-z]{3,9}[ -]\d\d(?:\d\d)?|[a-z]{3,9} \d\d?, \d{4})"  # 31 Jan 2024, Jan 31, 2024
    + _CLOCK
)


def _number_pattern(decimal: str, thousands: str) -> re.Pattern[str]:
    whole = rf"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:[{thousands} '][0-9]{{3}})+)"
    digits = rf"(?:{whole}(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+)"
    return re.compile(rf"[-+]?(?:{digits}(?:e[-+]?[0-9]+)?|inf|infinity)")


# By decimal mark: 1,234.5 and 1.234,5.
NUMBER = {".": _number_pattern(".", ","), ",": _number_pattern(",", ".")}


def plain(text: str) -> str:
    """In lower case and trimmed, with ordinary digits, spaces and minus signs."""
    return unicodedata.normalize("NFKC", text).replace("\N{MINUS SIGN}", "-").strip().lower()


def tidy(text: str) -> str:
    """As written, but trimmed, and with accents stored one way."""
    return unicodedata.normalize("NFC", text).strip()


def is_value(text: str) -> bool:
    """Whether a cell could be a number, a truth value or a date."""
    text = UNIT.sub("", plain(text))
    return text in TRUTH or any(form.fullmatch(text) for form in (*NUMBER.values(), DATE))


def is_word(text: str) -> bool:
    return plain(text) not in MISSING and not is_value(text)
