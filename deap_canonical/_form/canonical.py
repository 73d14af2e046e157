"""The paper's canonical form: one rule for each path through a tree's tests, in a chain."""

from deap import gp

from .._logic.gates import AND, OR
from .._logic.grammar import Grammar
from .._logic.logic import Logic, readings_of
from .._logic.parts import BRANCH, NO, TEST, YES, Part, nodes_of, size_of
from .._logic.readings import REWRITE
from .._rule import CannotSpell, Rule, RuleList, Test, TooLarge
from .limits import MAX_HEIGHT, MAX_LEN, Limits, overwrite
from .paths import decision_tree
from .regions import rewrite_regions
from .writer import Writer, part_writer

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
            return _canonical(parts, grammar, type_, is_root, limits.length, room)
        except (TooLarge, CannotSpell):
            gave_up = True
            return parts

    for _ in range(_MOST_PASSES):
        type_ = grammar.rule_type(individual)
        nodes = nodes_of(rewrite_regions(individual, grammar, rewrite, {}, type_))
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
    parts: list[Part], grammar: Grammar, type_: type, is_root: bool, max_len: int, room: int
) -> list[Part]:
    writer, conditional = grammar.tool(part_writer), grammar.conditionals.get(type_)
    default = grammar.default if is_root else None
    branches = any(part.role == BRANCH for part in parts)
    tests_as_outcomes = not default and bool(conditional or branches)
    budget = min(max(max_len, _LEAST_PATHS), _MOST_PATHS)
    forks, rules = decision_tree(
        parts, grammar.cases_for(parts), default, tests_as_outcomes, budget
    )
    if branches or (conditional and not writer.conjoins):
        form = _nest(forks, rules, writer, conditional)
    elif conditional:
        form = _chain(rules, writer, conditional, default, room)
    else:
        form = _sum_of_products(rules, writer, room)
    if size_of(form) > room:
        raise TooLarge
    return form


def _outcome(rule: Rule[list[Part]], writer: Writer) -> list[Part]:
    if rule.outcome not in ([YES], [NO]):
        return rule.outcome
    known = [test for test in rule.tests if test.code[0].role == TEST]
    return writer.constant(rule.outcome == [YES], known)


def _chain(
    rules: RuleList[list[Part]], writer: Writer, conditional: Part, default: Part | None, room: int
) -> list[Part]:
    """The paper's form: IF(tests, outcome, the next rule), down to the default."""
    last = [default] if default and len(rules) > 1 else _outcome(rules.pop(), writer)
    form: list[Part] = []
    for rule in rules:
        if rule.outcome != [default]:
            form += conditional, *writer.conjunction(rule.tests), *_outcome(rule, writer)
            if len(form) > room:
                raise TooLarge
    return form + last


def _nest(
    forks: list[Part | None], rules: RuleList[list[Part]], writer: Writer, conditional: Part | None
) -> list[Part]:
    """Without AND or NOT, each test is a conditional of its own."""
    form: list[Part] = []
    leaves = iter(rules)
    for test in forks:
        if test is None:
            form += _outcome(next(leaves), writer)
        elif test.role == BRANCH:
            form.append(test)
        elif conditional:
            form += conditional, test
        else:
            raise CannotSpell
    return form


def _sum_of_products(rules: RuleList[list[Part]], writer: Writer, room: int) -> list[Part]:
    """Without an IF, a rule is a product: it gives true, or it reaches its action."""
    if not rules[0].tests:
        return _outcome(rules[0], writer)
    spare = rules[0].tests[0].code
    rules = [rule for rule in rules if rule.outcome != [NO]]
    if sum(len(rule.tests) for rule in rules) > room:
        raise TooLarge
    if not rules:
        return writer.tautology(False, spare)
    products = [
        writer.join(AND, rule.tests + ([] if rule.outcome == [YES] else [Test(rule.outcome)]))
        for rule in rules
    ]
    return writer.signed(writer.join(OR, products, spare), spare)
