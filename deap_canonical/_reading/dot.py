"""A listing as a Graphviz graph."""

import itertools
from collections.abc import Sequence

from .layout import wrapped
from .phrases import Line
from .text import Text

_LABEL_WIDTH = 60
_DOT_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})


def as_dot(lines: Sequence[Line], text: Text, notes: Sequence[str]) -> str:
    statements = ["node [shape=box]"]
    if notes:
        statements.append(f"label={_label(*notes)}")
    _add_nodes(lines, "", text, statements)
    return "digraph rules {\n" + "".join(f"  {each};\n" for each in statements) + "}\n"


def _add_nodes(lines: Sequence[Line], path: str, text: Text, statements: list[str]) -> str:
    """Add the nodes and edges of a list of rules, and return the name of its first node."""
    entries = []
    for index, line in enumerate(lines):
        test, result = f"test{path}{index}", f"outcome{path}{index}"
        if line.inner:
            result = _add_nodes(line.inner, f"{path}{index}_", text, statements)
        else:
            label = _label(text.text(line.outcome), *filter(None, [line.remark]))
            statements.append(f"{result} [label={label}, style=rounded]")
        if line.condition:
            statements.append(f"{test} [label={_label(text.text(line.condition))}]")
            statements.append(f'{test} -> {result} [label="yes"]')
            statements.append(f"{{ rank=same; {test}; {result}; }}")
        entries.append(test if line.condition else result)
    statements += [f'{a} -> {b} [label="no"]' for a, b in itertools.pairwise(entries)]
    return entries[0]


def _label(*texts: str) -> str:
    """A string for each row, since Graphviz refuses one of more than 16,384 characters."""
    rows = [
        row[start : start + 4 * _LABEL_WIDTH].translate(_DOT_ESCAPES)
        for text in texts
        for row in wrapped(text, _LABEL_WIDTH)
        for start in range(0, len(row) or 1, 4 * _LABEL_WIDTH)
    ]
    return '"' + '\\n" + "'.join(rows) + '"'
