"""A listing as a sympy expression, in real inputs that are never missing."""

import operator
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import sympy

from .._logic.comparisons import RELATION_OF, SIGNS, UNORDERED
from .._logic.tracing import ARGUMENT, CHOICE, CONSTANT, WHERE, Term
from .phrases import Line
from .spelling import Spelling
from .text import Text

_SIGNS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
_GATES = {"and": sympy.And, "or": sympy.Or, "not": sympy.Not, "xor": sympy.Xor}
_ALIKE = "sin cos tan sinh cosh tanh asin acos atan asinh exp log sqrt sign floor erf"
# By its name in math, operator or numpy: what a library function is in sympy.
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    name: function
    for names, function in {
        "add": operator.add,
        "sub subtract": operator.sub,
        "mul multiply": operator.mul,
        "truediv divide": operator.truediv,
        "pow power": operator.pow,
        "neg negative": operator.neg,
        "abs absolute fabs": sympy.Abs,
        "maximum fmax": sympy.Max,
        "minimum fmin": sympy.Min,
        "square": lambda x: x**2,
        "log1p": lambda x: sympy.log(1 + x),
        "arctan": sympy.atan,
        "float": lambda x: x,
        "asarray": lambda x, *_: x,
        **{name: getattr(sympy, name) for name in _ALIKE.split()},
    }.items()
    for name in names.split()
}


class Symbolic(Spelling[Any]):
    """``terms`` has what tracing found of each primitive, and ``given`` the user's own word."""

    def __init__(
        self, text: Text, terms: Mapping[str, Term], given: Mapping[str, Callable[..., Any]]
    ) -> None:
        self._text, self._terms, self._given = text, terms, given

    def piecewise(self, lines: Sequence[Line]) -> Any:
        pieces = [
            (
                self.spell(line.outcome),
                _truth(self.spell(line.condition)) if line.condition else True,
            )
            for line in lines
        ]
        return sympy.Piecewise(*pieces)

    def name(self, name: str) -> Any:
        return sympy.Symbol(self._text.own_name(name))

    def terminal(self, name: str) -> Any:
        return sympy.Symbol(name)

    def constant(self, value: Any, beside: str | None) -> Any:
        """A text is a symbol. It is never parsed."""
        value = value.item() if isinstance(value, np.generic) else value
        if not isinstance(value, int | float):
            return sympy.Symbol(str(value))
        is_whole = isinstance(value, float) and value.is_integer() and abs(value) < 1e15
        return sympy.sympify(int(value) if is_whole else value)

    def call(self, name: str, *operands: Any) -> Any:
        """A primitive that is not understood stays a function of its name."""
        if name in self._given:
            return self._given[name](*operands)
        try:
            return self._traced(self._terms[name], operands)
        except (KeyError, TypeError):
            return sympy.Function(name)(*map(_number, operands))

    def _traced(self, term: Term, arguments: Sequence[Any]) -> Any:
        head, inner = term
        if head in (ARGUMENT, CONSTANT):
            return arguments[inner[0]] if head == ARGUMENT else self.constant(inner[0], None)
        operands = [self._traced(each, arguments) for each in inner]
        if head in (CHOICE, WHERE):
            return self.choice(*operands)
        if head in RELATION_OF:
            return self.compare(RELATION_OF[head], *operands)
        name = getattr(head, "__name__", "")
        gate = _GATES.get(name.removeprefix("logical_").removesuffix("_"))
        if gate and not any(isinstance(each, sympy.Expr) for each in operands):
            return gate(*operands)
        return _FUNCTIONS[name](*map(_number, operands))

    def operator(self, name: str, sign: str, is_numpys: bool, left: Any, right: Any) -> Any:
        if sign in _SIGNS:
            return _SIGNS[sign](_number(left), _number(right))
        return sympy.Rel(_number(left), _number(right), sign)

    def compare(self, relation: int, left: Any, right: Any) -> Any:
        sign = SIGNS.get(relation) or SIGNS[relation ^ UNORDERED]
        return sympy.Rel(_number(left), _number(right), sign)

    def among(self, truth: bool, with_missing: bool, operand: Any, *values: Any) -> Any:
        found = sympy.Or(*(sympy.Eq(operand, _number(value)) for value in values))
        return found if truth else ~found

    def missing(self, truth: bool, operand: Any) -> Any:
        return sympy.false if truth else sympy.true

    def negation(self, operand: Any) -> Any:
        return ~_truth(operand)

    def all_of(self, *operands: Any) -> Any:
        return sympy.And(*map(_truth, operands))

    def any_of(self, *operands: Any) -> Any:
        return sympy.Or(*map(_truth, operands))

    def choice(self, test: Any, then: Any, otherwise: Any) -> Any:
        return sympy.Piecewise((then, _truth(test)), (otherwise, True))


def _truth(value: Any) -> Any:
    return value if isinstance(value, sympy.logic.boolalg.Boolean) else sympy.Ne(value, 0)


def _number(value: Any) -> Any:
    return value if isinstance(value, sympy.Expr) else sympy.Piecewise((1, value), (0, True))
