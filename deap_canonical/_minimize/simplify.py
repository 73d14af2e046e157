"""The smallest equal tree that we can find, and whether two trees are equal."""

import contextlib
import functools

from deap import gp

from .._form.limits import Limits, overwrite
from .._form.regions import Atoms, rewrite_regions
from .._form.writer import Piece, part_writer
from .._logic.gates import AND, OR
from .._logic.grammar import Grammar
from .._logic.logic import Logic, grammar_of
from .._logic.parts import BRANCH, NO, YES, Part, nodes_of
from .._rule import CannotSpell, Test, TooLarge
from .meaning import Expr, Inputs, Space, parse
from .prune import prune
from .synthesis import best_split, choices, is_tractable, rule_list, settled_by

_MOST_SPLITS = 128


def simplify(tree: gp.PrimitiveTree, *, logic: Logic) -> gp.PrimitiveTree:
    """A new tree of the same class that behaves alike, and is never larger.

    It is equal on all inputs, or on the ``cases`` of ``logic``. Its fitness, if it has one, is
    not valid.
    """
    grammar = grammar_of(logic)
    nodes = nodes_of(rewrite_regions(tree, grammar, functools.partial(shortest, grammar), {}))
    simple = gp.PrimitiveTree.__deepcopy__(tree, {})
    if Limits(len(tree), None).allow(nodes, tree):
        overwrite(simple, nodes)
    if getattr(getattr(simple, "fitness", None), "valid", False):
        del simple.fitness.values
    return simple


def equivalent(a: gp.PrimitiveTree, b: gp.PrimitiveTree, *, logic: Logic) -> bool:
    """Whether two trees are sure to behave alike: on all inputs, or on ``logic``'s cases.

    False can also mean that they differ inside opaque subtrees, or are too large to judge.
    """
    grammar = grammar_of(logic)
    atoms: Atoms = {}
    type_ = None
    if grammar.rule_type(a) is not grammar.rule_type(b):
        roots = a[0].ret, b[0].ret
        type_ = next((t for t in roots if all(issubclass(r, t) for r in roots)), logic.pset.ret)
    first, second = (inner_simplified(tree, grammar, atoms, type_) for tree in (a, b))
    if first == second:
        return True
    try:
        space = Space(first + second, grammar)
        tables = [parse(parts, space).table(space, grammar.default) for parts in (first, second)]
    except TooLarge:
        return False
    return tables[0] == tables[1]


def inner_simplified(
    tree: gp.PrimitiveTree, grammar: Grammar, atoms: Atoms, type_: type | None = None
) -> list[Part]:
    """The outermost region as it is, with those inside its opaque parts simplified."""

    def rewrite(parts: list[Part], type_: type, is_root: bool) -> list[Part]:
        return parts if is_root else shortest(grammar, parts, type_, False)

    return rewrite_regions(tree, grammar, rewrite, atoms, type_)


def shortest(grammar: Grammar, parts: list[Part], type_: type, is_root: bool) -> list[Part]:
    try:
        space = Space(parts, grammar)
        return smallest(parse(parts, space), space, grammar, type_, is_root).parts()
    except TooLarge:
        return parts


def smallest(expr: Expr, space: Space, grammar: Grammar, type_: type, is_root: bool) -> Expr:
    """The best of pruning the expression and of building it afresh."""
    symbols = grammar.symbols
    best = prune(expr, space, symbols, space.everything)
    if space.symbolic or best.size == 1:
        return best
    builder = _Builder(best, space, grammar, type_, is_root)
    # For truth values in a set with IF, a list costs as much as all else and seldom wins.
    tree_only = type_ in grammar.conditionals and not best.acts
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
        self._tests, self._valid = choices(expr, space, grammar.default if is_root else None)
        self._splits_left = 0
        self.is_tractable = is_tractable(self._tests, self._valid, space)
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
        if outcome := settled_by(self._valid, inputs):
            return Test([outcome])
        self._splits_left -= 1
        if self._splits_left < 0:
            raise TooLarge
        test = best_split(self._tests, self._valid, self._space, inputs)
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
