"""The canonical form: one rule for each path through a tree's tests."""

from typing import Any

from ._limits import MAX_HEIGHT, MAX_LEN, check_limits, fits, overwrite
from ._logic import Logic, check_logic
from ._parts import AND, BRANCH, NO, OR, TEST, YES, OverBudget, Part, nodes_of, size_of
from ._paths import Path, decision_tree
from ._regions import rewrite_regions
from ._writer import Literal

# Rewriting an inner region can expose logic to the outer one; this many passes settle it.
_MOST_PASSES = 8
_LEAST_PATH_BUDGET = 512


def canonicalize(
    individual: Any, *, logic: Logic, max_len: int = MAX_LEN, max_height: int = MAX_HEIGHT
) -> tuple[Any]:
    """Rewrite a tree in place as a chain of IF-THEN rules (Bearpark and Keane, 2008).

    The tree behaves as before: on all inputs, or on the ``cases`` of ``logic``. Logic whose
    form would pass the limits stays as it is, which ``logic.fallbacks`` counts. The cost is
    the tree's size times its number of paths, of which at most ``max(max_len, 512)`` are tried.
    """
    check_logic(logic)
    check_limits(max_len, max_height)
    gave_up = False

    def rewrite(parts: list[Part], type_: type, is_root: bool) -> list[Part]:
        nonlocal gave_up
        try:
            return _canonical(parts, logic, type_, is_root, max_len, max(max_len, len(individual)))
        except OverBudget:
            gave_up = True
            return parts

    for _ in range(_MOST_PASSES):
        parts = rewrite_regions(individual, logic, rewrite, {})
        nodes = [part.node for part in parts] if logic.all_logic else nodes_of(parts)
        if not fits(nodes, individual, logic.book(individual), max_len, max_height):
            gave_up = True
            break
        settled = logic.all_logic or list(map(id, nodes)) == list(map(id, individual))
        overwrite(individual, nodes)
        if settled:
            break
    logic.calls["canonicalize"] += 1
    if gave_up:
        logic.fallbacks["canonicalize"] += 1
    return (individual,)


def _canonical(
    parts: list[Part], logic: Logic, type_: type, is_root: bool, max_len: int, room: int
) -> list[Part]:
    conditional = logic.conditionals.get(type_)
    default = logic.default if is_root else None
    branches = not logic.all_logic and any(part.role == BRANCH for part in parts)
    tests_as_outcomes = not default and bool(conditional or branches)
    budget = max(max_len, _LEAST_PATH_BUDGET)
    forks, paths = decision_tree(parts, logic.cases, default, tests_as_outcomes, budget)
    if branches or (conditional and not logic.part_writer.conjoins):
        form = _nest(forks, paths, logic, conditional)
    elif conditional:
        form = _chain(paths, logic, conditional, default, room)
    else:
        form = _sum_of_products(paths, logic, room)
    if (len(form) if logic.all_logic else size_of(form)) > room:
        raise OverBudget
    return form


def _literals(tests: dict[Part, bool]) -> list[Literal]:
    return [([test], truth) for test, truth in tests.items()]


def _outcome(path: Path, logic: Logic) -> list[Part]:
    tests, outcome = path
    if outcome is not YES and outcome is not NO:
        return [outcome]
    known = {test: truth for test, truth in tests.items() if test.role == TEST}
    return logic.part_writer.constant(outcome is YES, _literals(known))


def _chain(
    paths: list[Path], logic: Logic, conditional: Part, default: Part | None, room: int
) -> list[Part]:
    last = [default] if default and len(paths) > 1 else _outcome(paths.pop(), logic)
    form: list[Part] = []
    conjunction = logic.part_writer.conjunction
    for path in paths:
        if path[1] is not default:
            form.append(conditional)
            form += conjunction(_literals(path[0]))
            form += _outcome(path, logic)
            if len(form) > room:
                raise OverBudget
    return form + last


def _nest(
    forks: list[Part | None], paths: list[Path], logic: Logic, conditional: Part | None
) -> list[Part]:
    form: list[Part] = []
    leaves = iter(paths)
    for test in forks:
        if test is None:
            form += _outcome(next(leaves), logic)
        elif test.role == BRANCH:
            form.append(test)
        elif conditional:
            form += conditional, test
        else:
            raise OverBudget
    return form


def _sum_of_products(paths: list[Path], logic: Logic, room: int) -> list[Part]:
    """Without an IF, a rule is a product: it gives true, or it reaches its action."""
    writer = logic.part_writer
    if not paths[0][0]:
        return _outcome(paths[0], logic)
    spare = [next(iter(paths[0][0]))]
    if sum(len(tests) for tests, outcome in paths if outcome is not NO) > room:
        raise OverBudget
    products = [
        writer.join(AND, _literals(tests) + ([] if outcome is YES else [([outcome], True)]))
        for tests, outcome in paths
        if outcome is not NO
    ]
    if not products:
        return writer.tautology(False, spare)
    return writer.signed(writer.join(OR, products, spare), spare)
