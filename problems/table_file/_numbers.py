"""Columns of numbers, with either decimal mark."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from problems.table_file._cells import NUMBER, UNIT, plain
from problems.table_file._column import TextColumn

_TO_PYTHON = {".": str.maketrans("", "", ", '"), ",": str.maketrans(",", ".", ". '")}
_LARGEST_EXACT = 2**53
_FIX = "correct it, with a minus sign first if it is negative, or leave the cell empty"
_OWED = re.compile(r"\([\d., ']+\)|[\d., ']+-")  # as accountants write a negative number


def proven_decimal(columns: Iterable[Sequence[str]], separator: str) -> str | None:
    """The decimal mark of these columns, if some can be read with only that one."""
    marks = set()
    for column in columns:
        texts = [UNIT.sub("", plain(text)) for text in set(column)]
        counts = {mark: sum(map(bool, map(form.fullmatch, texts))) for mark, form in NUMBER.items()}
        if counts["."] != counts[","] and 2 * max(counts.values()) > len(texts):
            marks.add(max(counts, key=counts.__getitem__))
    if len(marks) > 1:
        return "," if separator == ";" else "."
    return marks.pop() if marks else None


def as_plain_numbers(cells: list[str], decimal: str | None, separator: str) -> NDArray[Any] | None:
    """What `as_numbers` gives, many times faster, or None if some cell needs its care."""
    mark = decimal or ("" if separator in ";\t" else ".")
    text = "\n" + "\n".join(cells)
    is_plain = text.isascii() and not any(other in text for other in ".,_" if other != mark)
    if not is_plain or re.search(r"\n\s*0\d", text):
        return None
    texts = ("nan" if cell in ("", "NA") else cell.replace(",", ".") for cell in cells)
    try:
        numbers = np.fromiter(map(float, texts), float)
    except ValueError:
        return None
    return None if _twins(cells) or (abs(numbers) >= _LARGEST_EXACT).any() else _narrowed(numbers)


def as_numbers(column: TextColumn, decimal: str | None, separator: str) -> NDArray[Any] | None:
    """None, if it is not a column of numbers. `decimal` is the mark that other columns prove."""
    texts = [UNIT.sub("", text) for text in column.plain]
    fitting = {
        mark: np.array([bool(form.fullmatch(text)) for text in texts])
        for mark, form in NUMBER.items()
    }
    is_number = fitting["."] | fitting[","] | [bool(_OWED.fullmatch(text)) for text in texts]
    if not column.is_mostly(is_number) or _are_codes(column, is_number):
        return None
    mark = max([decimal or ".", *NUMBER], key=lambda mark: column.counts[fitting[mark]].sum())
    if decimal and mark != decimal:
        column.stays_text(fitting[mark] & ~fitting[decimal], "has the other decimal mark")
        return None
    column.refuse(column.present & ~fitting[mark], f"is not a number like the others; {_FIX}")
    column.refuse([text.strip() == "-" for text in column.texts], "could be 0; write 0, or nothing")
    _refuse_other_units(column)
    if decimal is None and (fitting["."] == fitting[","]).all():
        _refuse_doubt(column, texts, separator)
    twins = _twins(column.plain)
    if column.stays_text([t in twins for t in column.plain], "also occurs without its last zero"):
        return None

    texts = [text.translate(_TO_PYTHON[mark]) or "nan" for text in texts]
    numbers = np.array(list(map(float, texts)))
    are_whole = all(text.lstrip("+-").isdecimal() or text == "nan" for text in texts)
    if are_whole and (abs(numbers) >= _LARGEST_EXACT).any():  # floats would round them
        return np.array(texts, np.int64)[column.codes] if (abs(numbers) < 2**63).all() else None
    return _narrowed(numbers)[column.codes]


def _narrowed(numbers: NDArray[Any]) -> NDArray[Any]:
    """As integers if all are whole, since 12.0 is 12."""
    is_whole = (abs(numbers) < _LARGEST_EXACT) & (numbers == numbers.round())
    return numbers.astype(np.int64) if is_whole.all() else numbers


def _twins(texts: list[str]) -> set[str]:
    """Such as 250.10 beside 250.1, which are two diagnoses but one number."""
    shorter = {text[:-1] for text in texts if text.endswith("0") and "." in text[:-2]}
    return {text + "0" for text in shorter.intersection(texts)} if shorter else set()


def _are_codes(column: TextColumn, is_number: NDArray[Any]) -> bool:
    """Whether one starts with a zero, or words are too common among them to be slips."""
    numbers = [text for text, fits in zip(column.plain, is_number) if fits]
    is_word = column.present & ~is_number
    has_words = column.counts[is_word].sum() >= max(2, column.counts[column.present].sum() / 10)
    if has_words and all(map(str.isdecimal, numbers)):
        return column.stays_text(is_word, "is not a number")
    is_padded = is_number & [bool(re.match(r"0\d", text)) for text in column.plain]
    return column.stays_text(is_padded, "starts with a zero")


def _refuse_other_units(column: TextColumn) -> None:
    units = ["".join(UNIT.findall(text)).strip() for text in column.plain]
    if first := next(filter(None, units), ""):
        is_alike = np.isin(units, ["%"] if first == "%" else [first, ""])  # 0.25 could be 25%
        column.refuse(column.present & ~is_alike, f"has no {first!r}; write all in the same unit")


def _refuse_doubt(column: TextColumn, texts: list[str], separator: str) -> None:
    """Every mark in the column has three digits after it, so it may stand between thousands."""
    marked = [index for index, text in enumerate(texts) if "." in text or "," in text]
    # Where the decimal mark is a comma, spreadsheets separate cells by semicolons or tabs.
    may_be_european = separator == ";" or (separator == "\t" and len(marked) < column.present.sum())
    if marked and (may_be_european or "," in texts[marked[0]]):
        digits = texts[marked[0]].replace(",", ".")
        raise ValueError(
            f"{column.cell(marked[0])} could be {digits} or {digits.replace('.', '')}; save the "
            "numbers without thousands separators, and with more or fewer decimals than three"
        )
