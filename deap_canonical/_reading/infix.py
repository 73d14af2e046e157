"""Write expressions in infix form, for reading or as Python."""

import operator
from collections.abc import Sequence
from typing import Any

import numpy as np

from .._logic.gates import AND, GATES, IF, NOT, OR, XOR
from .._logic.grammar import Grammar
from .._logic.parts import BRANCH, OUTCOME, TRUE, Node, Part, unfold
from .._logic.roles import is_named
from .._minimize.meaning import Expr

# Text, and how tightly it binds.
_Text = tuple[str, int]
_XOR, _TERNARY, _OR, _AND, _NOT, _COMPARISON, _SUM, _PRODUCT, _ATOM = range(9)

_SIGNS = [
    (operator.lt, np.less, "<", _COMPARISON),
    (operator.le, np.less_equal, "<=", _COMPARISON),
    (operator.gt, np.greater, ">", _COMPARISON),
    (operator.ge, np.greater_equal, ">=", _COMPARISON),
    (operator.eq, np.equal, "==", _COMPARISON),
    (operator.ne, np.not_equal, "!=", _COMPARISON),
    (operator.add, np.add, "+", _SUM),
    (operator.sub, np.subtract, "-", _SUM),
    (operator.mul, np.multiply, "*", _PRODUCT),
    (operator.truediv, np.divide, "/", _PRODUCT),
]


class Infix:
    """With ``python`` the text runs, and ``names`` gathers what it needs from the set."""

    def __init__(self, grammar: Grammar, python: bool = False) -> None:
        self._grammar, self._python = grammar, python
        self.names: dict[str, None] = {}

    def __call__(self, expr: Expr) -> str:
        stack: list[_Text] = []
        for each in reversed(expr.walk()):
            part, operands = each.part, [stack.pop() for _ in each.children]
            if part.role == BRANCH:
                test = self._opaque(part)
                stack.append(self._logic_text(IF, [test, *operands]) if operands else test)
            elif operands:
                stack.append(self._logic_text(part.role, operands))
            elif part.node is None and not part.inner:
                stack.append((str(part.role == TRUE), _ATOM))
            else:
                stack.append(self._opaque(part))
        return stack[0][0]

    def _opaque(self, whole: Part) -> _Text:
        # A branch stands for its test: as Python, it chooses between True and False.
        stack = [("False", _ATOM), ("True", _ATOM)] if self._python else []
        parts = unfold([whole])
        # Infix logic short-circuits, and would skip an effect or fail to pass an action on.
        as_calls = any(part.acts or part.role == OUTCOME for part in parts)
        for part in reversed(parts):
            operands = [stack.pop() for _ in range(min(part.arity, len(stack)))]
            eager = not as_calls and part.node.name not in self._grammar.declared
            if eager and (part.role == IF or (part.role in GATES and self._grammar.boolean)):
                stack.append(self._logic_text(part.role, operands))
            else:
                stack.append(self._call(part.node, operands))
        return stack[-1]

    def _call(self, node: Node, operands: Sequence[_Text]) -> _Text:
        pset = self._grammar.pset
        if not hasattr(node, "args"):
            if is_named(node) and node.value not in pset.arguments:
                self.names[node.value] = None
            return node.format(), _ATOM
        function: Any = pset.context.get(node.name)
        for plain, columnwise, sign, level in _SIGNS if len(operands) == 2 else ():
            # numpy's differ from Python's on Booleans and on division by zero.
            if function is plain or (function is columnwise and not self._python):
                left = _bound(operands[0], level + (level == _COMPARISON))
                return f"{left} {sign} {_bound(operands[1], level + 1)}", level
        self.names[node.name] = None
        if node.arity and not operands:
            return node.name, _ATOM
        return f"{node.name}({', '.join(text for text, _ in operands)})", _ATOM

    def _logic_text(self, role: str, operands: Sequence[_Text]) -> _Text:
        if role == NOT:
            return f"not {_bound(operands[0], _ATOM)}", _NOT
        for junction in (AND, OR):
            if GATES[role].as_junction(junction) == (True, False):
                return self._logic_text(NOT, [self._logic_text(junction, operands)])
        if role == IF:
            test, then, otherwise = (_bound(operand, _OR) for operand in operands)
            return f"{then} if {test} else {otherwise}", _TERNARY
        if role == XOR and self._python:
            first, second = (_bound(operand, _ATOM) for operand in operands)
            return f"(not {first}) != (not {second})", _COMPARISON
        level = {AND: _AND, OR: _OR, XOR: _XOR}[role]
        # Brackets around "and" within "or" are for the reader.
        texts = [each[0] if each[1] == level else _bound(each, _NOT) for each in operands]
        return f" {role} ".join(texts), level


def _bound(operand: _Text, level: int) -> str:
    return operand[0] if operand[1] >= level else f"({operand[0]})"
