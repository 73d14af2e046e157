"""The smallest equal region of logic that we can find: by pruning it, or building it afresh."""

import contextlib

from .._form.writer import Piece, part_writer
from .._logic.gates import AND, OR
from .._logic.grammar import Grammar
from .._logic.parts import BRANCH, NO, YES, Part
from .._rule import CannotSpell, Test, TooLarge
from .meaning import Expr, parse
from .prune import prune
from .space import Inputs, Space, space_of
from .synthesis import SparseChoices, best_split, choices, is_tractable, rule_list, settled_by

_MOST_SPLITS = 160


def shortest(grammar: Grammar, parts: list[Part], type_: type, is_root: bool) -> list[Part]:
    try:
        space = space_of(parts, grammar)
        return smallest(parse(parts, space), space, grammar, type_, is_root).parts()
    except TooLarge:
        return parts


def smallest(expr: Expr, space: Space, grammar: Grammar, type_: type, is_root: bool) -> Expr:
    """The best of pruning the expression and of building it afresh."""
    symbols = grammar.symbols
    best = prune(expr, space, symbols, space.everything)
    if best.size == 1:
        return best
    try:
        builder = _Builder(best, space, grammar, type_, is_root)
    except TooLarge:
        return best
    # For truth values in a set with IF, a list costs as much as all else and seldom wins.
    tree_only = space.symbolic or (type_ in grammar.conditionals and not best.acts)
    for build in (builder.as_tree,) if tree_only else (builder.as_tree, builder.as_list):
        # A tree that holds each test once is all but impossible to beat.
        if builder.is_tractable and (best.acts or best.size > builder.floor):
            with contextlib.suppress(TooLarge, CannotSpell):
                built = prune(parse(build(best.size), space), space, symbols, space.everything)
                # Outcomes inside conditions save nodes, but nobody can read them.
                if built.size < best.size + (best.acts and built.size <= expr.size):
                    best = built
    return best


class _Builder:
    def __init__(
        self, expr: Expr, space: Space, grammar: Grammar, type_: type, is_root: bool
    ) -> None:
        self._space, self._writer = space, grammar.tool(part_writer)
        self._conditional = grammar.conditionals.get(type_)
        default = grammar.default if is_root else None
        self._sparse = SparseChoices(expr, space, default) if space.symbolic else None
        if self._sparse:
            self._tests, self.is_tractable = self._sparse.tests, self._sparse.repeats_tests
        else:
            self._tests, self._valid = choices(expr, space, default)
            self.is_tractable = is_tractable(self._tests, self._valid, space)
        self._splits_left = 0
        self.floor = sum(test.size + 1 for test in self._tests) - 1

    def as_tree(self, size: int) -> list[Part]:
        self._splits_left = min(size // 2, _MOST_SPLITS)
        return self._code(self._decide(self._space.everything))

    def as_list(self, size: int) -> list[Part]:
        if any(test.role == BRANCH for test in self._tests):
            raise CannotSpell
        most_tests = min(size // 2, _MOST_SPLITS)
        *rules, last = rule_list(self._tests, self._valid, self._space, None, most_tests)
        rest = Test([last.outcome])
        for rule in reversed(rules):
            condition = self._writer.join(AND, [Test([t.code], t.truth) for t in rule.tests])
            rest = self._choose(condition, Test([rule.outcome]), rest)
        return self._code(rest)

    def _decide(self, inputs: Inputs) -> Piece:
        if self._sparse:
            test, is_outcome = self._sparse.next_part(inputs)
        elif outcome := settled_by(self._valid, inputs):
            test, is_outcome = outcome, True
        else:
            test, is_outcome = best_split(self._tests, self._valid, self._space, inputs), False
        if is_outcome:
            return Test([test])
        self._splits_left -= 1
        if self._splits_left < 0:
            raise TooLarge
        passing = inputs & self._space.passing[test]
        then, otherwise = self._decide(passing), self._decide(inputs ^ passing)
        if test.role == BRANCH:
            return Test([test, *self._code(then), *self._code(otherwise)])
        return self._choose(Test([test]), then, otherwise)

    def _choose(self, condition: Piece, then: Piece, otherwise: Piece) -> Piece:
        """The shortest spelling of ``then if condition else otherwise``."""
        code = condition.code
        if not condition.truth:
            then, otherwise = otherwise, then
        holds, fails, join = Test(code), Test(code, False), self._writer.join
        if then.code == [YES] and otherwise.code == [NO]:
            return holds
        if then.code == [NO] and otherwise.code == [YES]:
            return fails
        for arm, guard, rest in ((then, holds, otherwise), (otherwise, fails, then)):
            with contextlib.suppress(CannotSpell):
                if arm.code == [YES]:
                    return join(OR, [guard, rest])
                if arm.code == [NO]:
                    return join(AND, [guard.negated(), rest])
        if self._conditional:
            return Test([self._conditional, *code, *self._code(then), *self._code(otherwise)])
        return join(OR, [join(AND, [holds, then]), join(AND, [fails, otherwise])])

    def _code(self, piece: Piece) -> list[Part]:
        spare = [test for test in self._tests if test.role != BRANCH][:1]
        if piece.code not in ([YES], [NO]):
            return self._writer.signed(piece, spare)
        if not spare:
            return self._writer.constant(piece.code == [YES], ())
        return self._writer.tautology(piece.code == [YES], spare)
