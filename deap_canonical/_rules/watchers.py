"""Find the subtrees that an equal value may not replace.

A rewrite can turn a constant column into a scalar, or one kind of bool into another. A sum, a
shift, or a division that catches exceptions would tell them apart, and so may any unproven code.
"""

import operator
from collections.abc import Sequence

from .._logic.grammar import Grammar
from .._logic.parts import BRANCH, CONDITIONALS, Part
from .._logic.tracing import ARGUMENT, CHOICE, CONSTANT, PACKED, WHERE

_ONLY_MOVING = {ARGUMENT, CONSTANT, CHOICE, WHERE, PACKED}
_BITWISE = {ARGUMENT, operator.and_, operator.or_, operator.xor, operator.invert}


def watchers(grammar: Grammar) -> frozenset[Part]:
    """The primitives that may tell equal operands apart."""
    survey = grammar.survey
    may_get_columns = survey.on_columns or not survey.takes_scalars

    def watches(part: Part) -> bool:
        if part.gate or not part.meaning:
            return part.acts
        slots = part.node.args[:-2] if part.role == BRANCH else part.node.args
        # True + True is 2 in Python, and True in numpy.
        takes_truth = any(issubclass(grammar.truth_type, slot) for slot in slots)
        heads = {term.head for term in part.meaning.term.walk()} if part.meaning.term else {None}
        computes = bool(heads - _ONLY_MOVING)
        adds_truths = grammar.boolean and may_get_columns and takes_truth and computes
        # Beside float32, numpy treats a Python number and its own differently.
        may_widen = survey.has_narrow_numbers and not survey.takes_scalars and computes
        return bool(
            part.acts or adds_truths or may_widen or (slots and not part.meaning.proof.elementwise)
        )

    return frozenset(filter(watches, grammar.primitives))


def hands_on(part: Part, grammar: Grammar) -> bool:
    """Whether rules made of this conditional return one of their outcomes, the very object."""
    if part.role not in CONDITIONALS or grammar.is_boolean(type_ := grammar.region_type(part)):
        return False
    declared = grammar.survey.options.declared_role
    return all(
        each.meaning
        and (each.meaning.takes_scalars or (declared(each.node) and not each.meaning.uses_columns))
        for each in (part, grammar.conditionals.get(type_, part))
    )


def keeps_kind(parts: Sequence[Part]) -> bool:
    """Whether it is only ``&``, ``|``, ``^`` and ``~`` on inputs, and so of their own kind."""

    def is_bitwise(part: Part) -> bool:
        term = part.meaning.term if part.gate and part.meaning else None
        return term is not None and all(each.head in _BITWISE for each in term.walk())

    return all(part.is_input or is_bitwise(part) for part in parts)


def watched_by(parts: Sequence[Part], grammar: Grammar) -> list[Part | None]:
    """For each node, a primitive above it that may tell its value from an equal one."""
    telling = grammar.tool(watchers)
    if not telling:
        return [None] * len(parts)
    found: list[Part | None] = []
    pending: list[Part | None] = [None]
    for part in parts:
        found.append(above := pending.pop())
        own = part if part in telling else None
        if part.role in CONDITIONALS and not part.acts:
            over_test = own or (None if not above or hands_on(part, grammar) else above)
            pending += [above] * 2 + [over_test] * (part.arity - 2)
        else:
            pending += [own or above] * part.arity
    return found
