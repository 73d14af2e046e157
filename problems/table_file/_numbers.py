"""Columns of numbers, with either decimal mark."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from problems.table_file._cells import NUMBER, UNIT, plain
from problems.table_file._column import TextColumn

_TO_PYTHON = {".": str.maketrans("", "", ", '"), ",": str.maketrans(",", ".", ". '")}
LARGEST_EXACT = 2**53


def proven_decimal(columns: Iterable[Sequence[str]]) -> str | None:
    """The decimal mark of these columns, if some can be read with only that one."""
    marks = set()
    for column in columns:
        texts = [UNIT.sub("", plain(text)) for text in set(column)]
        counts = {mark: sum(map(bool, map(form.fullmatch, texts))) for mark, form in NUMBER.items()}
        if counts["."] != counts[","] and 2 * max(counts.values()) > len(texts):
            marks.add(max(counts, key=counts.__getitem__))
    return marks.pop() if len(marks) == 1 else None


def as_numbers(column: TextColumn, decimal: str | None, separator: str) -> "pd.Series[Any] | None":
    """None, if it is not a column of numbers. `decimal` is the mark that other columns prove."""
    texts = [text or "" for text in column.plain]
    if len({unit.strip() for unit in UNIT.findall("\n".join(texts))}) == 1:
        texts = [UNIT.sub("", text) for text in texts]  # one currency, or per cent
    fitting = {
        mark: np.array([bool(form.fullmatch(text)) for text in texts])
        for mark, form in NUMBER.items()
    }
    mark = max([decimal or ".", *NUMBER], key=lambda mark: column.counts[fitting[mark]].sum())
    fits = fitting[mark]
    if not column.is_mostly(fitting["."] | fitting[","]) or _are_codes(column, fits):
        return None
    column.refuse_strays(fits, "a number like the others")
    if decimal is None and (fitting["."] == fitting[","]).all():
        _refuse_doubt(column, texts, separator)

    texts = [text.translate(_TO_PYTHON[mark]) or "nan" for text in texts]
    if all(text.lstrip("+-").isdecimal() and len(text) < 21 for text in texts):
        whole = list(map(int, texts))
        if max(map(abs, whole)) < 2**63:
            return column.expand(np.array(whole, np.int64))
    return narrowed(column.expand(np.array(list(map(float, texts)))))


def narrowed(numbers: "pd.Series[Any]") -> "pd.Series[Any]":
    """As integers if all are whole, since 12.0 is 12."""
    if (numbers.abs() < LARGEST_EXACT).all() and (numbers == numbers.round()).all():
        return numbers.astype(np.int64)
    return numbers


def _are_codes(column: TextColumn, is_number: Any) -> bool:
    """Whether the words among the numbers are too regular to be slips.

    They are in a column of tickets (2152, PC 17599), or of a few levels (2, 3, 4, 5more).
    """
    is_word = column.present & ~is_number
    words = column.counts[is_word].sum()
    if words < max(2, 0.1 * column.counts[column.present].sum()):
        return False
    numbers = [text for text, fits in zip(column.texts, is_number) if fits]
    are_whole = all(text.strip().isdecimal() for text in numbers)
    are_levels = len(numbers) <= 10 and words > is_word.sum()
    return bool(are_whole and (are_levels or is_word.sum() > 5))


def _refuse_doubt(column: TextColumn, texts: list[str], separator: str) -> None:
    """Every mark in the column has three digits after it, so it may stand between thousands."""
    marked = [index for index, text in enumerate(texts) if "." in text or "," in text]
    if not marked:
        return
    # Where the decimal mark is a comma, spreadsheets separate cells by semicolons or tabs.
    some_are_whole = len(marked) < column.present.sum()
    if "," in texts[marked[0]] or separator == ";" or (separator == "\t" and some_are_whole):
        digits = texts[marked[0]].replace(",", ".")
        raise column.error(
            marked[0],
            f"could be {digits} or {digits.replace('.', '')}; save the numbers without "
            "thousands separators, and decimals with another number of digits than three",
        )
