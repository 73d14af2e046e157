"""Prove the role of one primitive: from its trace, or from its whole truth table."""

import functools
import itertools
import math
import operator
import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
from deap import gp

from .comparisons import RELATION_OF, TracedComparison, read_comparison
from .effects import FUNCTION, Proof, prove
from .gates import AND, BRANCH, GATES, IF, NOT, OR, XOR
from .known import as_bit, is_constant, known_function
from .tracing import ARGUMENT, CALL, CHOICE, CONSTANT, KEYWORD, MASKED, WHERE, Term, argument, trace

CHOICES = (CHOICE, WHERE, MASKED)
# What a call gives if it raises, and if it may not be made.
FAILED, UNKNOWN = object(), object()

_TRUTH_GATES: dict[Any, str] = {
    operator.not_: NOT,
    np.logical_not: NOT,
    np.logical_and: AND,
    np.logical_or: OR,
    np.logical_xor: XOR,
}
_PREDICATES = {*RELATION_OF, *_TRUTH_GATES, operator.truth, isinstance} | {
    getattr(module, name) for module in (math, np) for name in ("isnan", "isinf", "isfinite")
}
_BIT_KEEPERS = (operator.and_, operator.or_, operator.xor, operator.mul, np.minimum, np.maximum)
_BOOL, _ASTYPE = Term(CONSTANT, (bool,)), (Term(CONSTANT, ("astype",)),)
_TO_BOOL = [(), (_BOOL,), (Term(KEYWORD, (Term(CONSTANT, ("dtype",)), _BOOL)),)]
_MOST_ROWS = 4096


class Meaning:
    """All that is proven of a primitive. Without a ``function``, that is nothing."""

    def __init__(self, node: gp.Primitive, function: Any) -> None:
        self.node, self.function = node, function
        self._arguments = [argument(index) for index in range(node.arity)]
        self.proof = prove(function, node.args) if function else Proof.failed()
        self.term = trace(function, self._arguments) if function else None
        self.chooses = self.conditional() is not None
        if self.term and self.term.head == MASKED and self.chooses:
            # Only a column has such a method, whatever type its slot is given.
            self.proof = prove(function, [np.ndarray] * node.arity)
        self.mark = self.proof.mark  # the user's word may replace it
        heads = [term.head for term in self.term.walk()] if self.term else [None]
        self.needs_columns = MASKED in heads
        self.wants_pandas = self.needs_columns or self.proof.uses_pandas
        self.uses_columns = self.proof.on_columns or WHERE in heads or MASKED in heads
        # It takes a truth value in Python: it hands on an arm as it is, and tests no column.
        self.takes_scalars = heads[0] in (CHOICE, operator.not_) and not self.uses_columns

    @property
    def may_be_called(self) -> bool:
        return self.mark == FUNCTION and self.proof.terminates

    def result(self, values: Sequence[Any]) -> Any:
        """What it returns for plain values: FAILED if it raises, UNKNOWN if we may not look."""
        if not self.may_be_called:
            term = self.function and trace(self.function, values)
            return term.operands[0] if term and term.head == CONSTANT else UNKNOWN
        try:
            with warnings.catch_warnings(), np.errstate(all="ignore"):
                warnings.simplefilter("ignore")
                result = self.function(*values)
        except Exception:
            return FAILED
        return result[()] if isinstance(result, np.ndarray) and not result.ndim else result

    def gate_on_bits(self, bits: Sequence[Any]) -> str | None:
        """The gate whose whole table it has, on every way of writing 0 and 1."""
        roles = [role for role, gate in GATES.items() if gate.arity == self.node.arity]
        for row in itertools.product(bits, repeat=self.node.arity):
            if not roles:
                break
            bit = as_bit(self.result(row))
            roles = [role for role in roles if GATES[role].result([*map(bool, row)]) is bit]
        return roles[0] if roles else None

    def gate_on_any_values(self) -> str | None:
        """The gate that gives the truth of its result from the truth of its operands."""
        for role, gate in GATES.items():
            if self.term and gate.arity == self.node.arity and role != IF:
                rows = itertools.product((False, True), repeat=gate.arity)
                if all(_truth(self.term, row) is gate.result(row) for row in rows):
                    return role
        return None

    def conditional(self, bits: Sequence[Any] = ()) -> str | None:
        """IF or BRANCH if it hands on one of its last two operands, and looks at neither.

        With ``bits``, these are all the values that its first operand can have.
        """
        arms = self._arguments[-2:]
        if bits and self.node.arity == 3 and self.function:
            terms = [trace(self.function, [bit, *arms]) for bit in bits]
            if all(t and _arms_taken(t, []) == [arms[not b]] for t, b in zip(terms, bits)):
                return IF
        if not self.term or len(arms) < 2 or set(_arms_taken(self.term, [])) != set(arms):
            return None
        if any(each in arms for test in _tests(self.term) for each in test.walk()):
            return None
        return IF if self._taken_by_truth() == [arms[:1], arms[1:]] else BRANCH

    def computes_its_test(self) -> bool:
        """Whether it is proven to test an operator's result, and so not an operand's truth."""
        heads = [test.head for test in _tests(self.term)] if self.term else []
        is_operator = (
            getattr(head, "__module__", "") == "_operator" or head in RELATION_OF for head in heads
        )
        return self.mark == FUNCTION and any(is_operator)

    def is_guarded_if(self) -> bool:
        """Whether it is an IF but for state, as in ``a if test and armed else b``."""
        own = self._arguments[:1]
        tests = _tests(self.term) if self.term else []
        reads_test = any(test not in own and own[0] in test.walk() for test in tests)
        return self._taken_by_truth()[1:] == [self._arguments[2:]] and not reads_test

    def _taken_by_truth(self) -> list[list[Term]]:
        if not self.term or self.node.arity != 3:
            return []
        return [_arms_taken(self.term, [truth]) for truth in (True, False)]

    @functools.cached_property
    def comparison(self) -> TracedComparison | None:
        """What exact rewrites may rely on. The survey withdraws it where values can be NA."""
        return self.written_comparison

    @functools.cached_property
    def written_comparison(self) -> TracedComparison | None:
        """The comparison that it returns or, for a branch, that chooses its first arm."""
        if not self.term or self.mark != FUNCTION:
            return None
        test, arms = self.term, self._arguments[-2:]
        if self.chooses and set(test.operands[1:]) == set(arms):
            ways = [Term(CONSTANT, (arm == arms[0],)) for arm in test.operands[1:]]
            test = Term(CHOICE, (test.operands[0], *ways))
        return read_comparison(test)

    def gives_bits(self, is_bit: Sequence[bool], bits: Sequence[Any]) -> bool:
        """Whether it is proven to return only 0 or 1, given which of its operands are bits."""
        if self.term and _is_bit(self.term, is_bit):
            return True
        if not all(is_bit) or len(bits) ** len(is_bit) > _MOST_ROWS:
            return False
        rows = itertools.product(bits, repeat=len(is_bit))
        return all(as_bit(self.result(row)) is not None for row in rows)

    def counterexample(self, slots: Sequence[Sequence[Any]]) -> str | None:
        """A call that gives neither 0 nor 1, as text, if these values hold one."""
        for row in itertools.islice(itertools.product(*slots), _MOST_ROWS * self.may_be_called):
            result = self.result(row)
            if is_constant(result) and as_bit(result) is None:
                return f"{self.node.name}({', '.join(map(str, row))}) is {result}"
        return None

    def passes_actions_up(self, role: str, actions: Sequence[Any]) -> bool:
        """Whether the first action that a short-circuit evaluation meets is its result."""
        gate = GATES[role]
        for row in itertools.product((False, True, *actions), repeat=gate.arity):
            reached = row[0], row[gate.arm(row[0] is True).operand or 0]
            halts = [value for value in reached if not isinstance(value, bool)]
            result = self.result(row)
            if result is not halts[0] if halts else as_bit(result) is None:
                return False
        return True


def _truth(term: Term, truths: Sequence[bool]) -> bool | None:
    """A term's truth, if that of the first arguments settles it."""
    head, operands = term
    if head == ARGUMENT:
        return truths[operands[0]] if operands[0] < len(truths) else None
    if head == CONSTANT:
        return bool(operands[0])
    if head in (np.asarray, np.array, np.bool_) and operands[1:] in _TO_BOOL:
        return _truth(operands[0], truths)
    if head == CALL and operands[0].operands[1:] == _ASTYPE and operands[1:] in _TO_BOOL[1:]:
        return _truth(operands[0].operands[0], truths)
    known = [_truth(operand, truths) for operand in operands]
    if head in CHOICES:
        return None if known[0] is None else known[1 if known[0] else 2]
    if None in known or head not in (*_TRUTH_GATES, operator.truth):
        return None
    return known[0] if head is operator.truth else GATES[_TRUTH_GATES[head]].result(known)  # type: ignore[arg-type]


def _arms_taken(term: Term, truths: Sequence[bool]) -> list[Term]:
    if term.head not in CHOICES:
        return [term]
    test, *arms = term.operands
    truth = _truth(test, truths)
    taken = arms if truth is None else [arms[not truth]]
    return list(dict.fromkeys(each for arm in taken for each in _arms_taken(arm, truths)))


def _tests(term: Term) -> list[Term]:
    return [each.operands[0] for each in term.walk() if each.head in CHOICES]


def _is_bit(term: Term, is_bit: Sequence[bool]) -> bool:
    head, operands = term
    if head in (ARGUMENT, CONSTANT):
        return is_bit[operands[0]] if head == ARGUMENT else as_bit(operands[0]) is not None
    if head in CHOICES or head in _BIT_KEEPERS:
        return all(_is_bit(operand, is_bit) for operand in operands[head in CHOICES :])
    if head in (int, float):
        return len(operands) == 1 and _is_bit(operands[0], is_bit)
    is_pandas_test = known_function(head) and head.__name__ in ("isna", "notna")
    return head in _PREDICATES or bool(is_pandas_test)
