"""Lay lines out on a page, as IF, ELIF and ELSE."""

import re
import textwrap
from collections.abc import Callable, Sequence

from .phrases import Line
from .spelling import Phrase

_WIDTH = 96
_WIDEST_ALIGNED, _WIDEST_WITH_REMARK, _LONG = 60, 76, 30
_INDENT = " " * 5
_DEEPEST = 8
# Where a row may break. Each is used only if those before it are not enough.
_SIGN = r" (?=[-+] |within )"
_JOINTS = (r" (?=or |xor |THEN)", r" (?=and )", _SIGN, "(?<=,) ", " ")

Spell = Callable[[Phrase], str]
# A row of text, and the remark that stands beside it.
_Row = tuple[str, str]


def as_text(lines: Sequence[Line], text: Spell, notes: Sequence[str]) -> str:
    rows = _rows(lines, text, "", 0)
    width = _width([row for row, _ in rows], _WIDEST_WITH_REMARK)
    texts = [f"{row:{width}}  # {remark}" if remark else row for row, remark in rows]
    for note in notes:
        texts += textwrap.wrap(note, _WIDTH, initial_indent="# ", subsequent_indent="# ")
    return "\n".join(texts)


def _rows(lines: Sequence[Line], text: Spell, indent: str, depth: int) -> list[_Row]:
    conditions = [text(line.condition) for line in lines if line.condition]
    heads = [f"{'ELIF' if i else 'IF':4} {condition}" for i, condition in enumerate(conditions)]
    outcomes = [text(line.outcome) for line in lines if not line.inner]
    width, longest = _width(heads), max(map(len, outcomes), default=0)
    # Long outcomes, such as formulas, go below their conditions.
    are_below = longest > _LONG and len(indent) + width + longest > _WIDTH - _LONG
    width = 0 if are_below else width
    heads = [f"{head:{width}} THEN" for head in heads]
    heads.append(f"{'ELSE':{width + 5}}" if heads else "ALWAYS")
    rows: list[_Row] = []
    for head, line in zip(heads, lines):
        if line.inner:
            rows += _broken(head, "", indent) + _rows(line.inner, text, indent + _INDENT, depth + 1)
        elif are_below and not _holds_rules(line.outcome, _DEEPEST - depth):
            rows += _broken(head, line.remark, indent)
            rows += _broken(text(line.outcome), "", indent + _INDENT)
        else:
            rows += _with_outcome(head, line.outcome, line.remark, text, indent, depth)
    return rows


def _with_outcome(
    head: str, outcome: Phrase, remark: str, text: Spell, indent: str, depth: int
) -> list[_Row]:
    """Where a primitive combines the results of rules, each of its operands is listed in turn."""
    if not _holds_rules(outcome, _DEEPEST - depth):
        return _broken(f"{head} {text(outcome)}", remark, indent)
    inner = indent + _INDENT
    if outcome.kind == "choice":
        return _broken(head, remark, indent) + _rows(_unrolled(outcome), text, inner, depth + 1)
    rows = _broken(f"{head} {outcome.details[0]} of", remark, indent)
    for number, operand in enumerate(outcome.operands, 1):
        label = f"{number}."
        if operand.kind == "choice":
            (first, _), *others = _rows(_unrolled(operand), text, inner + " " * 3, depth + 1)
            rows += [(f"{inner}{label:3}{first.lstrip()}", ""), *others]
        else:
            rows += _with_outcome(label, operand, "", text, inner, depth + 1)
    return rows


def _holds_rules(phrase: Phrase, levels: int) -> bool:
    if levels <= 0 or phrase.kind == "choice":
        return levels > 0
    combines = phrase.kind in ("call", "operator")
    return combines and any(_holds_rules(operand, levels - 1) for operand in phrase.operands)


def _unrolled(choice: Phrase) -> list[Line]:
    lines = []
    while choice.kind == "choice":
        test, then, choice = choice.operands
        lines.append(Line(test, then))
    return [*lines, Line(None, choice)]


def _broken(row: str, remark: str, indent: str) -> list[_Row]:
    first, *others = wrapped(row.rstrip(), _WIDTH - len(indent) - len(_INDENT))
    pieces = [indent + first, *(f"{indent}{_INDENT}  {piece}" for piece in others)]
    return [*((piece, "") for piece in pieces[:-1]), (pieces[-1], remark)]


def wrapped(text: str, width: int) -> list[str]:
    if len(text) <= width:
        return [text]
    pieces = [text]
    for joint in _JOINTS:
        outside_quotes = re.compile(rf"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|({joint})""")
        finer = []
        for piece in pieces:
            cuts = [
                m.start() for m in outside_quotes.finditer(piece) if m[1] and len(piece) > width
            ]
            if joint == _SIGN:
                cuts = [at for at in cuts if piece.count("(", 0, at) == piece.count(")", 0, at)]
            finer += [piece[a + 1 : b] for a, b in zip([-1, *cuts], [*cuts, len(piece)])]
        pieces = finer
    rows = [pieces[0]]
    for piece in pieces[1:]:
        if len(rows[-1]) + len(piece) < width:
            rows[-1] += f" {piece}"
        else:
            rows.append(piece)
    return rows


def _width(texts: list[str], most: int = _WIDEST_ALIGNED) -> int:
    return max((len(text) for text in texts if len(text) <= most), default=0)
