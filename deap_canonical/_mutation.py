"""Mutate rules instead of subtrees."""

import random
from collections.abc import Callable
from typing import Any

from ._grow import Rng, pick
from ._limits import MAX_HEIGHT, MAX_LEN, check_limits, check_tree, overwrite, subtree_end
from ._logic import Logic, check_logic
from ._parts import BRANCH, OUTCOME, PURE, TEST, Node, OverBudget
from ._regions import root_type
from ._splice import Outcome, rule_starts, with_outcome, with_rule, within_limits
from ._trace import Input, Tests, key_of, trace

_ATTEMPTS = 8
_DEPTHS = (0, 0, 1, 1, 2)


def mutRule(
    individual: Any,
    *,
    logic: Logic,
    max_len: int = MAX_LEN,
    max_height: int = MAX_HEIGHT,
    rng: Rng = random,
) -> tuple[Any]:
    """Narrow, widen, add, drop, reorder or re-aim one rule, in place.

    Most edits follow a random input to the rule that decides it, and change what happens to
    that input. New tests and outcomes are grown from the set, and opaque parts of a rule may be
    regrown. The tree need not be canonical. If it would pass the limits, its last rules go.
    The cost is at most linear in its size.
    """
    check_logic(logic)
    check_limits(max_len, max_height)
    check_tree(individual)
    logic.calls["mutRule"] += 1
    editor = _Editor(individual, logic, rng)
    edits = _OPAQUE_EDITS if logic.grower.has_opaque else _EDITS
    for _ in range(_ATTEMPTS):
        try:
            child = pick(edits, rng)(editor)
            child = within_limits(child, individual, logic, editor.type_, max_len, max_height)
        except OverBudget:
            continue
        if len(child) != len(individual) or child != individual:
            overwrite(individual, child)
            break
    else:
        logic.fallbacks["mutRule"] += 1
    return (individual,)


class _Editor:
    """Edits of the rule that decides one random input. Each raises OverBudget if it cannot."""

    def __init__(self, tree: Any, logic: Logic, rng: Rng) -> None:
        self.tree, self.logic, self.rng = tree, logic, rng
        self.type_ = root_type(tree, logic)
        self.given = Input(logic, rng)
        self.firing = trace(tree, logic, self.type_, self.given)

    def narrow(self) -> list[Node]:
        """Put first an exception to the rule: a narrower copy with another outcome."""
        return self._put(self._and_fresh(self.firing.tests), self._other_outcome(), 0)

    def refine(self) -> list[Node]:
        """Put an exception just before the rule, where it leaves all other rules alone."""
        tests = self._and_fresh(self.firing.tests)
        return self._put(tests, self._other_outcome(), self.firing.start)

    def add(self) -> list[Node]:
        """Put first a short new rule."""
        tests: Tests = {}
        for _ in range(pick((1, 2, 2, 3), self.rng)):
            tests = self._and_fresh(tests)
        return self._put(tests, self._other_outcome(), 0)

    def widen(self) -> list[Node]:
        """Take a test out of the rule."""
        tests, start = dict(self.firing.tests), self.firing.start
        if len(tests) < 2 or self.tree[start].arity < 2:
            raise OverBudget
        del tests[pick(list(tests), self.rng)]
        end = subtree_end(self.tree, start + 1, self.tree[start].arity - 1)
        return self._put(tests, self.firing.outcome, start, end)

    def reaim(self) -> list[Node]:
        return with_outcome(self.tree, self.logic, self._other_outcome(), self.firing)

    def drop(self) -> list[Node]:
        start, end = self._any_rule(0)
        return self.tree[:start] + self.tree[end:]

    def promote(self) -> list[Node]:
        start, end = self._any_rule(1)
        return self.tree[start:end] + self.tree[:start] + self.tree[end:]

    def regrow(self) -> list[Node]:
        """Change a subtree inside the rule, such as a threshold or a piece of its outcome."""
        tree = self.tree
        start = pick(range(self.firing.start, self.firing.leaf_end), self.rng)
        grown = self.logic.grower.grow(tree[start].ret, pick(_DEPTHS, self.rng), PURE, self.rng)
        if not grown:
            raise OverBudget
        return tree[:start] + grown + tree[subtree_end(tree, start) :]

    def _put(self, tests: Tests, outcome: Outcome, start: int, end: int = 0) -> list[Node]:
        place = slice(start, end or start)
        return with_rule(self.tree, self.logic, self.type_, tests, outcome, place, self.firing)

    def _any_rule(self, first: int) -> tuple[int, int]:
        starts = rule_starts(self.tree, self.logic, self.type_)
        if len(starts) < first + 2:
            raise OverBudget
        index = pick(range(first, len(starts) - 1), self.rng)
        return starts[index], starts[index + 1]

    def _and_fresh(self, tests: Tests) -> Tests:
        """The tests and one more, signed so that the input passes it."""
        logic, rng, type_ = self.logic, self.rng, self.type_
        plain = logic.truth_type and (type_ in logic.conditionals or logic.is_boolean(type_))
        for _ in range(_ATTEMPTS):
            depth = pick(_DEPTHS, rng)
            if logic.has_branches and (not plain or rng.random() < 0.5):
                code = logic.grower.grow(type_, depth, BRANCH, rng)
            else:
                code = logic.grower.grow(logic.truth_type, depth, TEST, rng) if plain else []
            if code and (key := key_of(code, logic)) not in tests:
                return {**tests, key: self.given.results.get(key) or self.given.test(key, code)}
        raise OverBudget

    def _other_outcome(self) -> Outcome:
        logic, current = self.logic, self.firing.outcome
        if isinstance(current, bool) and self.type_ not in logic.conditionals:
            return not current
        for _ in range(_ATTEMPTS):
            outcome = logic.grower.grow(self.type_, pick(_DEPTHS, self.rng), OUTCOME, self.rng)
            if outcome and outcome != current:
                return outcome
        raise OverBudget


def _deck(**shares: int) -> list[Callable[[_Editor], list[Node]]]:
    return [getattr(_Editor, name) for name, share in shares.items() for _ in range(share)]


_EDITS = _deck(refine=3, narrow=2, add=1, widen=2, reaim=2, drop=3, promote=1)
_OPAQUE_EDITS = _EDITS + _deck(regrow=10)
