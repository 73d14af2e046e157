"""What each gate means. Every other module works from this table, so a new gate is one row."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

IF, AND, OR, NOT, XOR, NAND, NOR = "if", "and", "or", "not", "xor", "nand", "nor"
# Not a gate: a conditional whose last two operands are its arms, and whose test is its own affair.
BRANCH = "branch"


class Arm(NamedTuple):
    """A gate's result once its first operand is known: a later operand, or else False."""

    operand: int | None
    negated: bool = False


class Gate(NamedTuple):
    """Every gate looks at its first operand, and then takes one of two arms."""

    arity: int
    if_true: Arm
    if_false: Arm
    # The set of inputs on which it is true, from the set of all inputs and those of its operands.
    on_sets: Callable[..., Any]

    def arm(self, truth: bool) -> Arm:
        return self.if_true if truth else self.if_false

    def result(self, operands: Sequence[bool]) -> bool:
        operand, negated = self.arm(operands[0])
        return (operand is not None and operands[operand]) != negated

    def as_junction(self, role: str) -> tuple[bool, bool] | None:
        """How the gate spells AND or OR: whether its operands, and its result, keep their sign."""
        decisive = role == OR
        for keeps_operands in (True, False):
            settled = self.arm(decisive == keeps_operands)
            passed = self.arm(decisive != keeps_operands)
            if settled.operand is None and passed.operand is not None:
                keeps_result = settled.negated == decisive
                if passed.negated == (keeps_operands != keeps_result):
                    return keeps_operands, keeps_result
        return None


_FALSE, _TRUE = Arm(None), Arm(None, negated=True)
_SECOND, _NOT_SECOND, _THIRD = Arm(1), Arm(1, negated=True), Arm(2)

GATES = {
    NOT: Gate(1, _FALSE, _TRUE, lambda every, a: every ^ a),
    AND: Gate(2, _SECOND, _FALSE, lambda every, a, b: a & b),
    OR: Gate(2, _TRUE, _SECOND, lambda every, a, b: a | b),
    XOR: Gate(2, _NOT_SECOND, _SECOND, lambda every, a, b: a ^ b),
    NAND: Gate(2, _NOT_SECOND, _TRUE, lambda every, a, b: every ^ (a & b)),
    NOR: Gate(2, _FALSE, _NOT_SECOND, lambda every, a, b: every ^ (a | b)),
    IF: Gate(3, _SECOND, _THIRD, lambda every, a, b, c: c ^ (a & (b ^ c))),
}
# The gates that can spell AND, with whether their operands and their result then keep their sign.
AS_AND = {
    role: signs
    for role, gate in GATES.items()
    if gate.arity == 2 and (signs := gate.as_junction(AND))
}
