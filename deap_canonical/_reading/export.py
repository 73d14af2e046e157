"""Rules as a Python module and as a Graphviz graph."""

import ast
import builtins
import contextlib
import inspect
import keyword
import math
import operator
import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np
from deap import gp

from .._logic.grammar import Grammar
from .._logic.parts import OPERATORS, Part, nodes_of
from .._logic.roles import is_named
from .._minimize.meaning import Expr
from .._rule import RuleList
from .infix import Infix


def as_python(rows: RuleList[Expr], parts: list[Part], grammar: Grammar, name: str) -> str:
    if not name.isidentifier() or keyword.iskeyword(name) or name in grammar.pset.context:
        raise ValueError(f"name must be an identifier that the set does not use, got {name!r}")
    pset = grammar.pset
    is_listed = not any(row.outcome.acts and row.outcome.children for row in rows)
    if not is_listed or OPERATORS.intersection(grammar.declared.values()):
        # Only the set's own primitives can express lazy logic, or an action inside a condition.
        nodes = nodes_of(parts)
        body = [f"return {gp.PrimitiveTree(nodes)}"]
        used = [
            n.name if hasattr(n, "args") else n.value
            for n in nodes
            if hasattr(n, "args") or is_named(n)
        ]
        names = [each for each in dict.fromkeys(used) if each not in pset.arguments]
    else:
        infix = Infix(grammar, python=True)
        body = []
        for row in rows:
            body += [f"if {infix(test.code)}:" for test in row.tests]
            body.append(f"{'    ' if row.tests else ''}return {infix(row.outcome)}")
        names = list(infix.names)
    definitions = {
        each: _definition(each, pset.context.get(each, Ellipsis), pset) for each in names
    }
    wanted = [each for each, text in definitions.items() if text is None]
    parameters = ", ".join([*pset.arguments, *(["*", *wanted] if wanted else [])])
    function = f"def {name}({parameters}):\n" + textwrap.indent("\n".join(body), "    ")
    head = "\n".join(text for text in definitions.values() if text)
    return f"{head.strip()}\n\n\n{function}\n".lstrip()


def _definition(name: str, value: Any, pset: Any) -> str | None:
    """Source that binds ``name`` to the value without the user's script, if there is any."""
    own_name = getattr(value, "__name__", "")
    for module in (builtins, operator, math, np):
        if own_name and vars(module).get(own_name) is value:
            alias = f" as {name}" if name != own_name else ""
            return f"from {module.__name__} import {own_name}{alias}"
    taken = {*pset.context, *pset.arguments}
    if inspect.isfunction(value) and (
        name == own_name or own_name not in {*taken, *vars(builtins)}
    ):
        source = _self_contained_source(value, taken)
        return source and source + ("" if name == own_name else f"\n{name} = {own_name}\n")
    with contextlib.suppress(ValueError, SyntaxError):
        if value is not Ellipsis and ast.literal_eval(repr(value)) == value:
            return f"{name} = {value!r}"
    return None


def _self_contained_source(function: Any, taken: set[str]) -> str | None:
    """The source of a function that needs nothing but modules and builtins, none ``taken``."""
    try:
        definition = ast.parse(textwrap.dedent(inspect.getsource(function))).body[0]
    except (OSError, SyntaxError):
        return None
    if not isinstance(definition, ast.FunctionDef) or definition.name != function.__name__:
        return None
    defaults = [*definition.args.defaults, *filter(None, definition.args.kw_defaults)]
    if definition.decorator_list or function.__closure__:
        return None
    if not all(isinstance(default, ast.Constant) for default in defaults):
        return None
    definition.returns = None
    for node in ast.walk(definition):
        if isinstance(node, ast.arg):
            node.annotation = None
    used = {node.id for node in ast.walk(definition) if isinstance(node, ast.Name)}
    used -= set(function.__code__.co_varnames)
    if used & taken:
        return None
    outside = sorted(used & function.__globals__.keys())
    imports = []
    for name in outside:
        module = function.__globals__[name]
        if not inspect.ismodule(module):
            return None
        alias = f" as {name}" if name != module.__name__ else ""
        imports.append(f"import {module.__name__}{alias}\n")
    return f"{''.join(imports)}\n\n{ast.unparse(definition)}\n"


def as_dot(rules: Sequence[tuple[str | None, str, int | None]]) -> str:
    lines = ["digraph rules {", "  node [shape=box];"]
    for index, (condition, outcome, cases) in enumerate(rules):
        label = _escaped(outcome) + ("" if cases is None else f"\\n{count_text(cases)}")
        lines.append(f'  outcome{index} [label="{label}", style=rounded];')
        if condition is not None:
            following = "outcome" if index == len(rules) - 2 else "test"
            lines += [
                f'  test{index} [label="{_escaped(condition)}"];',
                f'  test{index} -> outcome{index} [label="yes"];',
                f'  test{index} -> {following}{index + 1} [label="no"];',
                f"  {{ rank=same; test{index}; outcome{index}; }}",
            ]
    return "\n".join([*lines, "}\n"])


def count_text(cases: int) -> str:
    return f"{cases} case{'' if cases == 1 else 's'}"


def _escaped(text: str) -> str:
    return text.translate({ord("\\"): "\\\\", ord('"'): '\\"', ord("&"): "&amp;", ord("\n"): "\\n"})
