"""How numbers, truth values, dates, times and missing values are spelled."""

import re
import unicodedata

# Missing in a column of values. In a column of categories, only "" is.
MISSING = frozenset(["", "na", "n/a", "#n/a", "<na>", "nan", "nat", "null", "none", "?", "-", "."])
TRUTH = {"true": True, "false": False}
UNIT = re.compile(r"(?<![0-9]) ?[$€£¥₹%] ?| ?[$€£¥₹%]$")

TIME = re.compile(r"\d\d?:\d\d(:\d\d(\.\d+)?)?( ?[ap]m)?")
_DAY = r"(?:[0-2]?\d|3[01])"  # or the month, since either may come first
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
DATE = re.compile(
    rf"(?:\d{{4}}([-/.]){_DAY}\1{_DAY}|{_DAY}([-/.]){_DAY}\2\d{{4}}"  # 2024-01-31, 31/01/2024
    rf"|\d\d?([-/]){_DAY}\3\d\d|\d\d\.[01]\d\.\d\d"  # 31/01/24, 31.01.24
    rf"|(?:{_DAY}[ -]{_MONTH}[ -]|{_MONTH} {_DAY}, )\d\d(?:\d\d)?)"  # 31 Jan 2024, Jan 31, 2024
    r"(?:[ t]\d\d?:\d\d.*)?"
)


def _number_pattern(decimal: str, thousands: str) -> re.Pattern[str]:
    whole = rf"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:[{thousands} '][0-9]{{3}})+)"
    digits = rf"(?:{whole}(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+)"
    return re.compile(rf"[-+]?(?:{digits}(?:e[-+]?[0-9]+)?|inf|infinity)")


# By decimal mark: 1,234.5 and 1.234,5.
NUMBER = {".": _number_pattern(".", ","), ",": _number_pattern(",", ".")}


def plain(text: str) -> str:
    """In lower case and trimmed, with ordinary digits, spaces and minus signs."""
    text = re.sub("(?=[²³¹⁰-₉¼-¾])", "^", text)  # or 10² would become 102
    return unicodedata.normalize("NFKC", text).replace("\N{MINUS SIGN}", "-").strip().lower()


def category_key(text: str) -> str:
    """The same for "male", "Male" and "male."."""
    return plain(text).removesuffix(".") or text.strip()


def tidy(text: str) -> str:
    """As written, but trimmed, and with accents stored one way."""
    return unicodedata.normalize("NFC", text).strip()


def is_value(text: str) -> bool:
    """Whether a cell could be a number, a truth value, a date or a time."""
    text = UNIT.sub("", plain(text))
    return text in TRUTH or any(form.fullmatch(text) for form in (*NUMBER.values(), DATE, TIME))


def is_word(text: str) -> bool:
    return plain(text) not in MISSING and not is_value(text)
