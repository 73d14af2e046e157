"""The smallest equal region of logic that we can find: by pruning it, or building it afresh."""

import contextlib

from .._logic.parts import BRANCH, Part, Subtree, as_test
from .._rules.rule_list import CannotSpell, Outcome, Rule, RuleList, Test, TooLarge
from .._rules.syntax import Syntax
from .._rules.write import write
from .meaning import Expr, parse
from .prune import prune
from .space import InputSet, Space, space_of
from .synthesis import SparseChoices, best_split, choices, is_tractable, rule_list, settled_by

_MOST_SPLITS = 160


def smallest_region(parts: list[Part], syntax: Syntax, is_root: bool) -> list[Part]:
    if len(parts) == 1 and not parts[0].inner and not syntax.grammar.cases:
        return parts
    try:
        space = space_of(parts, syntax.grammar)
        return list(smallest(parse(parts, space), space, syntax, is_root).parts())
    except TooLarge:
        return parts


def smallest(expr: Expr, space: Space, syntax: Syntax, is_root: bool) -> Expr:
    """The best of pruning the expression and of building it afresh."""
    symbols = syntax.grammar.symbols
    best = prune(expr, space, symbols, space.everything)
    if best.size == 1:
        return best
    try:
        builder = _Builder(best, space, syntax, is_root)
    except TooLarge:
        return best
    # For truth values in a set with IF, a list costs as much as all else and seldom wins.
    tree_only = space.symbolic or (syntax.conditional and not best.acts)
    for build in (builder.as_tree,) if tree_only else (builder.as_tree, builder.as_list):
        # A tree that holds each test once is all but impossible to beat.
        if builder.is_tractable and (best.acts or best.size > builder.floor):
            with contextlib.suppress(TooLarge, CannotSpell):
                built = prune(parse(build(best.size), space), space, symbols, space.everything)
                # Outcomes inside conditions save nodes, but nobody can read them.
                reads_better = best.acts and built.size == best.size <= expr.size
                if built.size < best.size or reads_better:
                    best = built
    return best


class _Builder:
    def __init__(self, expr: Expr, space: Space, syntax: Syntax, is_root: bool) -> None:
        self._space, self._syntax = space, syntax
        default = syntax.grammar.default if is_root else None
        self._sparse = SparseChoices(expr, space, default) if space.symbolic else None
        if self._sparse:
            self._tests, self.is_tractable = self._sparse.tests, self._sparse.repeats_tests
        else:
            self._tests, self._valid = choices(expr, space, default)
            self.is_tractable = is_tractable(self._tests, self._valid, space)
        self._splits_left = 0
        self.floor = sum(test.size + 1 for test in self._tests) - 1

    def as_tree(self, size: int) -> Subtree:
        self._splits_left = min(size // 2, _MOST_SPLITS)
        return self._written(RuleList([], self._decide(self._space.everything)))

    def as_list(self, size: int) -> Subtree:
        if any(test.role == BRANCH for test in self._tests):
            raise CannotSpell
        most_tests = min(size // 2, _MOST_SPLITS)
        return self._written(rule_list(self._tests, self._valid, self._space, None, most_tests))

    def _written(self, rules: RuleList) -> Subtree:
        spare = [test for test in self._tests if test.role != BRANCH][:1]
        return write(rules, self._syntax, tuple(spare))

    def _decide(self, inputs: InputSet) -> Outcome:
        if self._sparse:
            test, is_outcome = self._sparse.next_part(inputs)
        elif outcome := settled_by(self._valid, inputs):
            test, is_outcome = outcome, True
        else:
            test, is_outcome = best_split(self._tests, self._valid, self._space, inputs), False
        if is_outcome:
            return (test,)
        self._splits_left -= 1
        if self._splits_left < 0:
            raise TooLarge
        passing = inputs & self._space.passing[test]
        rule = Rule([Test(as_test(test))], self._decide(passing))
        return RuleList([rule], self._decide(inputs ^ passing))
