"""Spell AND, OR, NOT and the truth values with whichever gates a set has."""

from collections.abc import Mapping, Sequence

from .._logic.gates import AND, GATES, IF, NOT, OR
from .._logic.parts import FALSE, TRUE, Part, Subtree
from .rule_list import CannotSpell, Test


class Conditions:
    """Its results are tests, since a negation that is not yet written may still cancel out.

    ``spare`` is any short test, from which to make a constant that the set lacks.
    """

    def __init__(self, symbols: Mapping[str, Part]) -> None:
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
        # Whether any tests can be joined by AND, whatever truth each must have.
        self.conjoins = self.negates and self._spelling[AND] is not None

    def _best_spelling(self, junction: str) -> tuple[Part, bool, bool] | None:
        for signs in ((True, True), (False, True), (True, False), (False, False)):
            for role, gate in self._binary.items():
                if gate.as_junction(junction) == signs:
                    return self.symbols[role], *signs
        return None

    def signed(self, test: Test, spare: Subtree = ()) -> Subtree:
        """A subtree that is true where the test holds."""
        subtree, symbols = test.subtree, self.symbols
        if test.truth:
            return subtree
        if NOT in symbols:
            return (symbols[NOT], *subtree)
        for gate, constant in self._with_constant:
            return (gate, *subtree, constant)
        for gate in self._with_itself:
            # Repeating a long operand would double the tree at every level.
            if spare and len(subtree) > 3 * len(spare) + 2:
                return (gate, *subtree, gate, *spare, gate, *spare, *spare)
            return (gate, *subtree, *subtree)
        if symbols.keys() >= {IF, TRUE, FALSE}:
            return (symbols[IF], *subtree, symbols[FALSE], symbols[TRUE])
        raise CannotSpell

    def is_negation(self, gate: Part, first: Subtree, second: Subtree) -> bool:
        """Whether a gate with these operands is one of ``signed``'s ways to do without NOT."""
        if gate not in self._with_itself or first == second:
            return gate in self._with_itself or (gate, *second) in self._with_constant
        spare = second[1 : (len(second) + 1) // 3]
        is_made_constant = second == (gate, *spare, gate, *spare, *spare)
        return is_made_constant or (gate, *second) in self._with_constant

    def join(self, junction: str, tests: Sequence[Test], spare: Subtree = ()) -> Test:
        """The AND or the OR of the tests, made in their order."""
        if len(tests) == 1:
            return tests[0]
        spelling = self._spelling[junction]
        if spelling is None:
            raise CannotSpell
        gate, inner, outer = spelling
        if inner and outer:
            parts: list[Part] = []
            for test in tests[:-1]:
                parts.append(gate)
                parts += self.signed(test, spare)
            parts += self.signed(tests[-1], spare)
            return Test(tuple(parts))
        spare = spare or tests[0].subtree
        joined = tests[-1]
        for test in reversed(tests[:-1]):
            first, second = (each if inner else each.negated() for each in (test, joined))
            joined = Test((gate, *self.signed(first, spare), *self.signed(second, spare)), outer)
        return joined

    def constant(self, truth: bool, known: Sequence[Test]) -> Subtree:
        """A subtree that has this truth wherever the ``known`` tests hold."""
        role = TRUE if truth else FALSE
        if role in self.symbols:
            return (self.symbols[role],)
        for test in reversed(known):
            if not test.is_branch and (test.truth == truth or self.negates):
                return self.signed(test if truth else test.negated())
        raise CannotSpell

    def tautology(self, truth: bool, spare: Subtree) -> Subtree:
        """A subtree that always has this truth."""
        if (TRUE if truth else FALSE) in self.symbols or not spare:
            return self.constant(truth, ())
        both_ways = [Test(spare), Test(spare, False)]
        return self.signed(self.join(OR if truth else AND, both_ways), spare)
