"""Spell conditions and rules with whichever primitives a set has."""

from collections.abc import Mapping, Sequence
from typing import Any

from .._logic.gates import AND, GATES, IF, NOT, OR
from .._logic.grammar import Grammar
from .._logic.parts import FALSE, TRUE
from .._rule import CannotSpell, Test

# A subtree in prefix order, as parts or as nodes.
Code = list[Any]
# Code whose sign is still to be written: a negation may yet cancel out.
Piece = Test[Code]


class Writer:
    """Writes with ``symbols``, which maps roles to items, and raises CannotSpell if it cannot."""

    def __init__(self, symbols: Mapping[str, Any]) -> None:
        self.symbols = symbols
        self._binary = {r: gate for r, gate in GATES.items() if gate.arity == 2 and r in symbols}
        self._spelling = {junction: self._best_spelling(junction) for junction in (AND, OR)}
        # Without NOT, a gate may negate its first operand if the second is a constant, or the same.
        self._with_constant = [
            (symbols[role], symbols[constant])
            for role, gate in self._binary.items()
            for constant, second in ((TRUE, True), (FALSE, False))
            if constant in symbols and all(gate.result([a, second]) != a for a in (True, False))
        ]
        self._with_itself = [
            symbols[role]
            for role, gate in self._binary.items()
            if all(gate.result([a, a]) != a for a in (True, False))
        ]
        self.negates = bool(NOT in symbols or self._with_constant or self._with_itself)
        self.conjoins = self.negates and self._spelling[AND] is not None

    def _best_spelling(self, junction: str) -> tuple[Any, bool, bool] | None:
        for signs in ((True, True), (False, True), (True, False), (False, False)):
            for role, gate in self._binary.items():
                if gate.as_junction(junction) == signs:
                    return self.symbols[role], *signs
        return None

    def signed(self, piece: Piece, spare: Code | None = None) -> Code:
        """The piece as code. ``spare`` is any short test, to make a missing constant from."""
        code, symbols = piece.code, self.symbols
        if piece.truth:
            return code
        if NOT in symbols:
            return [symbols[NOT], *code]
        for gate, constant in self._with_constant:
            return [gate, *code, constant]
        for gate in self._with_itself:
            # Repeating a long operand would double the tree at every level.
            if spare and len(code) > 3 * len(spare) + 2:
                return [gate, *code, gate, *spare, gate, *spare, *spare]
            return [gate, *code, *code]
        if symbols.keys() >= {IF, TRUE, FALSE}:
            return [symbols[IF], *code, symbols[FALSE], symbols[TRUE]]
        raise CannotSpell

    def join(self, junction: str, operands: Sequence[Piece], spare: Code | None = None) -> Piece:
        """The AND or OR of the operands, tested in their order."""
        if len(operands) == 1:
            return operands[0]
        spelling = self._spelling[junction]
        if spelling is None:
            raise CannotSpell
        gate, inner, outer = spelling
        if inner and outer:
            code = []
            for operand in operands[:-1]:
                code.append(gate)
                code += self.signed(operand, spare)
            return Test(code + self.signed(operands[-1], spare))
        spare = spare or operands[0].code
        joined = operands[-1]
        for operand in reversed(operands[:-1]):
            first, second = (each if inner else each.negated() for each in (operand, joined))
            joined = Test([gate, *self.signed(first, spare), *self.signed(second, spare)], outer)
        return joined

    def conjunction(self, tests: Sequence[Piece]) -> Code:
        return self.signed(self.join(AND, tests), tests[0].code)

    def constant(self, truth: bool, known: Sequence[Piece]) -> Code:
        """Code that has the value ``truth`` wherever the tests of ``known`` hold."""
        role = TRUE if truth else FALSE
        if role in self.symbols:
            return [self.symbols[role]]
        for test in reversed(known):
            if test.truth == truth or self.negates:
                return self.signed(test if truth else test.negated())
        raise CannotSpell

    def tautology(self, truth: bool, spare: Code) -> Code:
        """Code that always has the value ``truth``."""
        if (TRUE if truth else FALSE) in self.symbols:
            return self.constant(truth, ())
        both_ways = [Test(spare), Test(spare, False)]
        return self.signed(self.join(OR if truth else AND, both_ways), spare)


def part_writer(grammar: Grammar) -> Writer:
    return Writer(grammar.symbols)


def node_writer(grammar: Grammar) -> Writer:
    return Writer({role: part.node for role, part in grammar.symbols.items()})
