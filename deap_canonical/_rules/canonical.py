"""The paper's canonical form: one rule for each path through a tree's tests, in a chain."""

from deap import gp

from .._logic.logic import Logic, readings_of
from .._logic.parts import BRANCH, Part, Subtree, as_test, nodes_of, size_of
from .._logic.readings import REWRITE
from .limits import MAX_HEIGHT, MAX_LEN, Limits, overwrite
from .paths import decision_tree
from .regions import rewrite_regions
from .rule_list import FAILS, HOLDS, TRUTHS, CannotSpell, Rule, RuleList, Test, TooLarge
from .syntax import Syntax
from .write import write

# Rewriting an inner region can expose logic to the outer one; this many passes settle it.
_MOST_PASSES = 8
_LEAST_PATHS, _MOST_PATHS = 512, 20_000


def canonicalize(
    individual: gp.PrimitiveTree,
    *,
    logic: Logic,
    max_len: int | None = MAX_LEN,
    max_height: int | None = MAX_HEIGHT,
) -> tuple[gp.PrimitiveTree]:
    """Rewrite a tree in place in the form of Bearpark and Keane (2008): a rule for each path.

    The tree behaves as before. Logic stays as it is if its form would pass the limits, or has more
    than ``max(max_len, 512)`` paths (20,000 at most).

    :param max_len: the most nodes that the form may have, or None.
    :param max_height: its greatest height, or None for as tall as ``gp.compile`` takes.

    >>> import operator
    >>> pset = gp.PrimitiveSetTyped("MAIN", [bool, bool], str, "x")
    >>> pset.addPrimitive(lambda c, a, b: a if c else b, [bool, str, str], str, "IF")
    >>> pset.addPrimitive(operator.and_, [bool, bool], bool, "AND")
    >>> pset.addPrimitive(operator.not_, [bool], bool, "NOT")
    >>> tree = gp.PrimitiveTree.from_string("IF(x0, IF(x1, 'a', 'b'), 'c')", pset)
    >>> print(canonicalize(tree, logic=Logic(pset))[0])
    IF(AND(x0, x1), 'a', IF(AND(x0, NOT(x1)), 'b', 'c'))
    """
    readings, limits = readings_of(logic), Limits(max_len, max_height)
    grammar = readings.exact(REWRITE, individual)
    gave_up = False

    def rewrite(parts: list[Part], type_: type, is_root: bool) -> list[Part]:
        nonlocal gave_up
        try:
            room = max(limits.length, len(individual))
            return list(
                _canonical(parts, grammar.tool(Syntax, type_), is_root, limits.length, room)
            )
        except (TooLarge, CannotSpell):
            gave_up = True
            return parts

    for _ in range(_MOST_PASSES):
        type_ = grammar.rule_type(individual)
        nodes = nodes_of(
            rewrite_regions(grammar.parts(individual, {}), grammar, rewrite, {}, type_)
        )
        if not limits.allow(nodes, individual) or readings.lacking_columns(nodes):
            gave_up = True
            break
        settled = grammar.all_logic or list(map(id, nodes)) == list(map(id, individual))
        overwrite(individual, nodes)
        if settled:
            break
    logic.calls["canonicalize"] += 1
    if gave_up:
        logic.fallbacks["canonicalize"] += 1
    return (individual,)


def _canonical(
    parts: list[Part], syntax: Syntax, is_root: bool, max_len: int, room: int
) -> Subtree:
    grammar, conditional = syntax.grammar, syntax.conditional
    default = grammar.default if is_root else None
    branches = any(part.role == BRANCH for part in parts)
    tests_as_outcomes = not default and bool(conditional or branches)
    budget = min(max(max_len, _LEAST_PATHS), _MOST_PATHS)
    cases = grammar.cases_for(parts)
    forks, paths = decision_tree(parts, cases, default, tests_as_outcomes, budget)
    if branches or (conditional and not syntax.conditions.conjoins):
        form = _nested(forks, paths, syntax)
    else:
        rules = _chain(paths, syntax, default) if conditional else _sum_of_products(paths, syntax)
        if sum(len(rule.tests) for rule in rules.rules) > room:
            raise TooLarge
        form = write(rules, syntax, paths[0].tests[0].subtree if paths[0].tests else ())
    if size_of(form) > room:
        raise TooLarge
    return form


def _outcome(path: Rule, syntax: Syntax) -> Subtree:
    """A truth value as a subtree of the set, since in the paper's form each rule is an IF."""
    if path.outcome not in TRUTHS:
        return tuple(path.outcome)
    return syntax.conditions.constant(path.outcome == HOLDS, path.tests)


def _chain(paths: list[Rule], syntax: Syntax, default: Part | None) -> RuleList:
    """The paper's form: IF(tests, outcome, the next rule), down to the default."""
    last = (default,) if default and len(paths) > 1 else _outcome(paths[-1], syntax)
    ruled = paths if default and len(paths) > 1 else paths[:-1]
    rules = [Rule(p.tests, _outcome(p, syntax)) for p in ruled if p.outcome != (default,)]
    return RuleList(rules, last)


def _nested(forks: list[Part | None], paths: list[Rule], syntax: Syntax) -> Subtree:
    """Without AND or NOT, each test is a conditional of its own."""
    written: list[Subtree] = []
    leaves = reversed(paths)
    for fork in reversed(forks):
        if fork is None:
            written.append(_outcome(next(leaves), syntax))
        elif fork.role == BRANCH or syntax.conditional:
            rule = Rule([Test(as_test(fork))], written.pop())
            written.append(write(RuleList([rule], written.pop()), syntax))
        else:
            raise CannotSpell
    return written[0]


def _sum_of_products(paths: list[Rule], syntax: Syntax) -> RuleList:
    """Without an IF, a rule is a product: it gives true, or it reaches its action."""
    if not paths[0].tests:
        return RuleList([], _outcome(paths[0], syntax))
    return RuleList([path for path in paths if path.outcome != FAILS], FAILS)
