"""Sums of terms with coefficients: how to recognise them, and how to write them."""

import operator
from typing import Any, NamedTuple

import numpy as np

from .grammar import Grammar
from .parts import OPAQUE, Part, Subtree, subtrees
from .tracing import Term, argument

ARITHMETIC_SIGNS: dict[Any, str] = {operator.add: "+", operator.sub: "-", operator.mul: "*"}
ARITHMETIC_SIGNS |= {np.add: "+", np.subtract: "-", np.multiply: "*"}
_NEGATIONS = [Term(function, (argument(0),)) for function in (operator.neg, np.negative)]


class Sum(NamedTuple):
    """Each term is a subtree, and has a coefficient."""

    terms: dict[Subtree, float]
    constant: float = 0


class _WithNumber(NamedTuple):
    """A primitive that takes a number at this ``place``, and a subtree at the other."""

    part: Part
    place: int

    @property
    def operand_type(self) -> type:
        return self.part.node.args[1 - self.place]

    def applied(self, operand: Subtree, value: float, grammar: Grammar) -> Subtree:
        number = grammar.constant(value, self.part.node.args[self.place])
        return (self.part, *operand, number) if self.place else (self.part, number, *operand)


class Sums:
    """Sums that can stand where a ``type_`` belongs. If the set has none, ``lacking`` says why."""

    def __init__(self, grammar: Grammar, type_: type) -> None:
        self._grammar, self._type = grammar, type_
        self._signs = {part: sign for part in grammar.primitives if (sign := _sign_of(part))}
        self._negations = {
            p for p in grammar.primitives if p.meaning and p.meaning.term in _NEGATIONS
        }
        giving = [part for part in self._signs if issubclass(part.node.ret, type_)]
        chaining = [p for p in giving if all(issubclass(p.node.ret, slot) for slot in p.node.args)]
        self._add = next((part for part in chaining if self._signs[part] == "+"), None)
        result = self._add.node.ret if self._add else type_
        giving = [part for part in giving if issubclass(part.node.ret, result)]
        self._times, self._plus = self._with_number(giving, "*"), self._with_number(giving, "+")
        self.lacking = self._find_lacking()

    def is_term(self, type_: type) -> bool:
        """Whether a subtree of this type can get a coefficient."""
        return bool(self._times and issubclass(type_, self._times.operand_type))

    def is_linear(self, part: Part) -> bool:
        """Whether it does only what coefficients and sums do."""
        return self._signs.get(part) in ("+", "-") or part in self._negations

    def product(self) -> Subtree:
        """The primitive that multiplies any two terms, if there is one."""
        for part, sign in self._signs.items():
            takes_terms = self._times and set(part.node.args) == {self._times.operand_type}
            if sign == "*" and takes_terms and self.is_term(part.node.ret):
                return (part,)
        return ()

    def read(self, subtree: Subtree) -> Sum:
        """Whatever is not a sum, a difference or a multiple is one term."""
        terms: dict[Subtree, float] = {}
        constant, pending = 0.0, [(subtree, 1.0)]
        while pending:
            each, factor = pending.pop()
            sign = self._signs.get(each[0])
            left, right = subtrees(each[1:]) if sign else (each, each)
            if each[0].is_number:
                constant += factor * each[0].value
            elif each[0] in self._negations:
                pending.append((each[1:], -factor))
            elif sign in ("+", "-"):
                pending += (right, factor if sign == "+" else -factor), (left, factor)
            elif sign and left[0].is_number:
                pending.append((right, factor * left[0].value))
            elif sign and right[0].is_number:
                pending.append((left, factor * right[0].value))
            else:
                terms[each] = terms.get(each, 0) + factor
        return Sum({term: each for term, each in terms.items() if each}, constant)

    def write(self, total: Sum) -> Subtree:
        assert self._add and self._times and self._plus
        grammar, result = self._grammar, self._add.node.ret
        if not total.terms and self.takes_number(result):
            return (grammar.constant(total.constant, result),)
        # Where results are columns, even a constant has to be made from one.
        terms = total.terms or {(p,): 0.0 for p in grammar.inputs if self.is_term(p.node.ret)}
        written: Subtree = ()
        for term, coefficient in list(terms.items())[: len(total.terms) or 1]:
            if coefficient != 1 or not issubclass(term[0].node.ret, result):
                term = self._times.applied(term, coefficient, grammar)
            written = (self._add, *written, *term) if written else term
        return self._plus.applied(written, total.constant, grammar) if total.constant else written

    def _with_number(self, parts: list[Part], sign: str) -> _WithNumber | None:
        """A coefficient goes first if it can, and a constant last."""
        places = (0, 1) if sign == "*" else (1, 0)
        for way in (_WithNumber(p, at) for p in parts if self._signs[p] == sign for at in places):
            fits = sign == "*" or issubclass(way.part.node.ret, way.operand_type)
            if fits and self.takes_number(way.part.node.args[way.place]):
                return way
        return None

    def takes_number(self, slot: type) -> bool:
        """Whether any float may stand there."""
        if issubclass(float, slot) or issubclass(slot, np.floating):
            return True
        numbers = [part.node for part in self._grammar.terminals if part.is_number]
        has_constants = any(each.ret is slot for each in [*self._grammar.ephemerals, *numbers])
        return has_constants and not issubclass(slot, int | np.integer | str)

    def _find_lacking(self) -> str:
        name = self._type.__name__

        def advice(function: str, slots: str) -> str:
            signature = "2" if self._type is object else f"[{slots}], {name}"
            return f"pset.addPrimitive(operator.{function}, {signature})"

        if not self._add:
            return f"a sum: add {advice('add', f'{name}, {name}')}"
        if not self._times:
            return f"a coefficient: add {advice('mul', f'float, {name}')}"
        if not self._plus:
            return f"a constant term: add {advice('add', f'{name}, float')}, under another name"
        return ""


def _sign_of(part: Part) -> str | None:
    term = part.meaning.term if part.meaning and part.role == OPAQUE else None
    if not term or part.reads or part.arity != 2 or term.operands != (argument(0), argument(1)):
        return None
    return ARITHMETIC_SIGNS.get(term.head)
