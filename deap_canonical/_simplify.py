"""The smallest equal tree that we can find, and whether two trees are equal."""

import contextlib
import functools
from typing import Any

from deap import gp

from ._limits import fits, overwrite
from ._logic import Logic, check_logic
from ._meaning import Expr, Inputs, Space, parse
from ._parts import AND, BRANCH, COMPILABLE_HEIGHT, NO, OR, YES, OverBudget, Part, nodes_of
from ._prune import prune
from ._regions import Atoms, rewrite_regions
from ._synthesis import best_split, choices, is_tractable, rule_list, settled_by
from ._writer import Literal

_MOST_SPLITS = 128


def simplify(tree: Any, *, logic: Logic) -> Any:
    """A new tree of the same class that behaves alike, and is never larger.

    It is equal on all inputs, or on the ``cases`` of ``logic``. Its fitness, if it has one, is
    not valid.
    """
    check_logic(logic)
    nodes = nodes_of(rewrite_regions(tree, logic, functools.partial(shortest, logic), {}))
    simple = gp.PrimitiveTree.__deepcopy__(tree, {})
    if fits(nodes, tree, logic.book(tree), len(tree), COMPILABLE_HEIGHT):
        overwrite(simple, nodes)
    if getattr(getattr(simple, "fitness", None), "valid", False):
        del simple.fitness.values
    return simple


def equivalent(a: Any, b: Any, *, logic: Logic) -> bool:
    """Whether two trees are sure to behave alike: on all inputs, or on ``logic``'s cases.

    False can also mean that they differ inside opaque subtrees, or are too large to judge.
    """
    check_logic(logic)
    atoms: Atoms = {}
    type_ = None
    if logic.book(a) is not logic.book(b):
        roots = a[0].ret, b[0].ret
        type_ = next((t for t in roots if all(issubclass(r, t) for r in roots)), logic.pset.ret)
    first, second = (inner_simplified(tree, logic, atoms, type_) for tree in (a, b))
    if first == second:
        return True
    try:
        space = Space(first + second, logic)
        tables = [parse(parts, space).table(space, logic.default) for parts in (first, second)]
    except OverBudget:
        return False
    return tables[0] == tables[1]


def inner_simplified(
    tree: Any, logic: Logic, atoms: Atoms, type_: type | None = None
) -> list[Part]:
    """The outermost region as it is, with those inside its opaque parts simplified."""

    def rewrite(parts: list[Part], type_: type, is_root: bool) -> list[Part]:
        return parts if is_root else shortest(logic, parts, type_, False)

    return rewrite_regions(tree, logic, rewrite, atoms, type_)


def shortest(logic: Logic, parts: list[Part], type_: type, is_root: bool) -> list[Part]:
    try:
        space = Space(parts, logic)
        return smallest(parse(parts, space), space, logic, type_, is_root).parts()
    except OverBudget:
        return parts


def smallest(expr: Expr, space: Space, logic: Logic, type_: type, is_root: bool) -> Expr:
    """The best of pruning the expression and of building it afresh."""
    symbols = logic.part_writer.symbols
    best = prune(expr, space, symbols, space.everything)
    if space.symbolic or best.size == 1:
        return best
    builder = _Builder(best, space, logic, type_, is_root)
    # For truth values in a set with IF, a list costs as much as all else and seldom wins.
    tree_only = type_ in logic.conditionals and not best.acts
    for build in (builder.as_tree,) if tree_only else (builder.as_tree, builder.as_list):
        # A tree that holds each test once is all but impossible to beat.
        if builder.is_tractable and (best.acts or best.size > builder.floor):
            with contextlib.suppress(OverBudget):
                built = prune(parse(build(best.size), space), space, symbols, space.everything)
                # Outcomes inside conditions save nodes, but nobody can read them.
                if built.size < best.size + (best.acts and built.size <= expr.size):
                    best = built
    return best


class _Builder:
    def __init__(self, expr: Expr, space: Space, logic: Logic, type_: type, is_root: bool) -> None:
        self._space, self._writer = space, logic.part_writer
        self._conditional = logic.conditionals.get(type_)
        self._tests, self._valid = choices(expr, space, logic.default if is_root else None)
        self._splits_left = 0
        self.is_tractable = is_tractable(self._tests, self._valid, space)
        self.floor = sum(test.size + 1 for test in self._tests) - 1

    def as_tree(self, size: int) -> list[Part]:
        self._splits_left = min(size // 2, _MOST_SPLITS)
        return self._code(self._decide(self._space.everything))

    def as_list(self, size: int) -> list[Part]:
        if any(test.role == BRANCH for test in self._tests):
            raise OverBudget
        most_tests = min(size // 2, _MOST_SPLITS)
        *rules, (_, last) = rule_list(self._tests, self._valid, self._space, None, most_tests)
        rest = [last], True
        for cube, outcome in reversed(rules):
            condition = self._writer.join(AND, [([test], truth) for test, truth in cube])
            rest = self._choose(condition, ([outcome], True), rest)
        return self._code(rest)

    def _decide(self, inputs: Inputs) -> Literal:
        if outcome := settled_by(self._valid, inputs):
            return [outcome], True
        self._splits_left -= 1
        if self._splits_left < 0:
            raise OverBudget
        test = best_split(self._tests, self._valid, self._space, inputs)
        passing = inputs & self._space.passing[test]
        then, otherwise = self._decide(passing), self._decide(inputs ^ passing)
        if test.role == BRANCH:
            return [test, *self._code(then), *self._code(otherwise)], True
        return self._choose(([test], True), then, otherwise)

    def _choose(self, condition: Literal, then: Literal, otherwise: Literal) -> Literal:
        """The shortest spelling of ``then if condition else otherwise``."""
        code, truth = condition
        if not truth:
            then, otherwise = otherwise, then
        holds, fails, join = (code, True), (code, False), self._writer.join
        if then[0] == [YES] and otherwise[0] == [NO]:
            return holds
        if then[0] == [NO] and otherwise[0] == [YES]:
            return fails
        for arm, guard, rest in ((then, holds, otherwise), (otherwise, fails, then)):
            with contextlib.suppress(OverBudget):
                if arm[0] == [YES]:
                    return join(OR, [guard, rest])
                if arm[0] == [NO]:
                    return join(AND, [(code, not guard[1]), rest])
        if self._conditional:
            return [self._conditional, *code, *self._code(then), *self._code(otherwise)], True
        return join(OR, [join(AND, [holds, then]), join(AND, [fails, otherwise])])

    def _code(self, literal: Literal) -> list[Part]:
        spare = [test for test in self._tests if test.role != BRANCH][:1]
        if literal[0] not in ([YES], [NO]):
            return self._writer.signed(literal, spare)
        if not spare:
            return self._writer.constant(literal[0] == [YES], ())
        return self._writer.tautology(literal[0] == [YES], spare)
