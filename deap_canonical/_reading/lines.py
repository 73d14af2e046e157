"""A listing as plain text and numbers, and its layout on a page and in a graph."""

import itertools
import re
import textwrap
from collections.abc import Sequence
from typing import NamedTuple

_WIDTH = 96
_WIDEST_ALIGNED = 60
_LABEL_WIDTH = 60
_INDENT = " " * 5
_DOT_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})


class Line(NamedTuple):
    condition: str | None  # None for the final ELSE
    outcome: "str | tuple[Line, ...]"
    decided: int | None = None


def inline(outcome: str | Sequence[Line]) -> str:
    """An outcome as one expression, where it is a list of rules."""
    if isinstance(outcome, str):
        return outcome
    texts = [inline(line.outcome) for line in outcome]
    heads = [
        f"{_bracketed(text)} if {_bracketed(line.condition or '')} else "
        for text, line in zip(texts[:-1], outcome)
    ]
    return "".join(heads) + texts[-1]


def _bracketed(text: str) -> str:
    return f"({text})" if " if " in text or " xor " in text else text


def as_text(lines: Sequence[Line], unit: str, notes: Sequence[str]) -> str:
    rows = _rows(lines, "")
    width = _width([text for text, _ in rows])
    texts = [t if count is None else f"{t:{width}}  # {_counted(count, unit)}" for t, count in rows]
    for note in notes:
        texts += textwrap.wrap(note, _WIDTH, initial_indent="# ", subsequent_indent="# ")
    return "\n".join(texts)


def _rows(lines: Sequence[Line], indent: str) -> list[tuple[str, int | None]]:
    """The text, row by row, with the count that stands beside each."""
    heads = [f"{'ELIF' if i else 'IF':4} {line.condition}" for i, line in enumerate(lines[:-1])]
    width = _width(heads)
    heads = [f"{head:{width}} THEN" for head in heads]
    heads.append(f"{'ELSE':{width + 5}}" if heads else "ALWAYS")
    rows: list[tuple[str, int | None]] = []
    for head, (_, outcome, decided) in zip(heads, lines):
        text = f"{head} {outcome}" if isinstance(outcome, str) else head
        first, *others = _wrapped(text, _WIDTH - len(indent) - len(_INDENT))
        pieces = [indent + first, *(f"{indent}{_INDENT}  {piece}" for piece in others)]
        rows += [(piece, None) for piece in pieces[:-1]]
        rows.append((pieces[-1], decided if isinstance(outcome, str) else None))
        if not isinstance(outcome, str):
            rows += _rows(outcome, indent + _INDENT)
    return rows


def _wrapped(text: str, width: int) -> list[str]:
    """Break before "or" if that is enough, else before "and", else at any space."""
    pieces = [text]
    for joint in (r" (?=or |xor |THEN)", r" (?=and )|(?<=,) ", " "):
        outside_quotes = re.compile(rf"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|({joint})""")
        finer = []
        for piece in pieces:
            cuts = [
                m.start() for m in outside_quotes.finditer(piece) if m[1] and len(piece) > width
            ]
            finer += [piece[a + 1 : b] for a, b in zip([-1, *cuts], [*cuts, len(piece)])]
        pieces = finer
    rows = [pieces[0]]
    for piece in pieces[1:]:
        if len(rows[-1]) + len(piece) < width:
            rows[-1] += f" {piece}"
        else:
            rows.append(piece)
    return rows


def _width(texts: list[str]) -> int:
    return max((len(text) for text in texts if len(text) <= _WIDEST_ALIGNED), default=0)


def _counted(count: int, unit: str) -> str:
    return f"{count} {unit}{'' if count == 1 else 's'}"


def as_dot(lines: Sequence[Line], unit: str, notes: Sequence[str]) -> str:
    statements = ["node [shape=box]"]
    if notes:
        statements.append(f"label={_label(*notes)}")
    _add_nodes(lines, "", unit, statements)
    return "digraph rules {\n" + "".join(f"  {each};\n" for each in statements) + "}\n"


def _add_nodes(lines: Sequence[Line], path: str, unit: str, statements: list[str]) -> str:
    """Add the nodes and edges of a list of rules, and return the name of its first node."""
    entries = []
    for index, (condition, outcome, decided) in enumerate(lines):
        test, result = f"test{path}{index}", f"outcome{path}{index}"
        if isinstance(outcome, str):
            counts = [] if decided is None else [_counted(decided, unit)]
            statements.append(f"{result} [label={_label(outcome, *counts)}, style=rounded]")
        else:
            result = _add_nodes(outcome, f"{path}{index}_", unit, statements)
        if condition is not None:
            statements.append(f"{test} [label={_label(condition)}]")
            statements.append(f'{test} -> {result} [label="yes"]')
            statements.append(f"{{ rank=same; {test}; {result}; }}")
        entries.append(result if condition is None else test)
    statements += [f'{a} -> {b} [label="no"]' for a, b in itertools.pairwise(entries)]
    return entries[0]


def _label(*texts: str) -> str:
    """A string for each row, since Graphviz refuses one of more than 16,384 characters."""
    rows = [
        row[start : start + 4 * _LABEL_WIDTH].translate(_DOT_ESCAPES)
        for text in texts
        for row in _wrapped(text, _LABEL_WIDTH)
        for start in range(0, len(row) or 1, 4 * _LABEL_WIDTH)
    ]
    return '"' + '\\n" + "'.join(rows) + '"'
