"""Find the listing with the fewest tests. It may use any gate, whatever the set has."""

import contextlib
from collections.abc import Iterator
from typing import Any

from .._logic.gates import IF, NOT
from .._logic.grammar import Grammar
from .._logic.parts import BRANCH, CONDITIONALS, OPERATORS, TEST, Part, unfold
from .._minimize.meaning import Expr, parse
from .._minimize.prune import prune
from .._minimize.smallest import smallest
from .._minimize.space import Space, blind_space, space_of
from .._minimize.synthesis import choices, is_tractable, rule_list
from .._rule import Rule, RuleList, Test, TooLarge
from .flat import Flattener
from .infix import Infix

# Each rule but the last has one test, its whole condition. An outcome is an Expr, or a Listing.
Listing = RuleList[Any]

_DEEPEST = 8
_MOST_TESTS = 512
_LAST_OUTCOMES_TRIED = 4


def shortest_listing(parts: list[Part], grammar: Grammar, type_: type) -> tuple[Listing, bool]:
    """The listing of a region, and whether the region was small enough to be shortened."""
    with contextlib.suppress(TooLarge):
        space = space_of(parts, grammar)
        written = parse(parts, space)
        most = _tests(written)
        expr = smallest(written, space, grammar, type_, True)
        if _tests(expr) > most:
            expr = min(prune(written, space, {}, space.everything), written, key=_tests)
        return _best(expr, space, grammar, most, 0), True
    return as_written(parts, grammar), False


def as_written(parts: list[Part], grammar: Grammar) -> Listing:
    space = blind_space(parts)
    return _nested(parse(parts, space), space, grammar, 0)


def _best(expr: Expr, space: Space, grammar: Grammar, most: int, depth: int) -> Listing:
    """A flat list, unless rules within rules need fewer tests. ``most`` is the tree's own count."""

    def rank(listing: Listing) -> tuple[Any, ...]:
        exprs = [each for whole in wholes(listing) for each in whole.walk()]
        # An action inside a condition is all but unreadable, and a conditional there is hard.
        hides_action = any(whole.acts and whole.children for whole in wholes(listing))
        inline = sum(each.part.role in CONDITIONALS for each in exprs if each.children)
        tests = count_tests(listing)
        return hides_action, tests > most, inline, tests, len(listing)

    def negations(listing: Listing) -> int:
        return sum(text.count("not ") for text in map(Infix(grammar), wholes(listing)))

    ranked = [(rank(listing), listing) for listing in _flat_lists(expr, space, grammar)]
    first = min(its_rank for its_rank, _ in ranked)
    best = min((listing for its_rank, listing in ranked if its_rank == first), key=negations)
    if count_tests(best) > _tests(expr) and _is_rule(expr):
        nested = _nested(expr, space, grammar, depth)
        return nested if rank(nested)[:4] < first[:4] else best
    return best


def _flat_lists(expr: Expr, space: Space, grammar: Grammar) -> list[Listing]:
    flattener = Flattener(space, grammar.default)
    lists = [flattener.unnest(expr)]
    if not space.everything:
        return lists
    with contextlib.suppress(TooLarge):
        tests, valid = choices(expr, space, grammar.default)
        # "THEN x" reads well as a result, but "THEN x < 3" does not.
        valid = {key: right for key, right in valid.items() if key.role != TEST or not key.inner}
        if is_tractable(tests, valid, space):
            for last in (None, *list(valid)[:_LAST_OUTCOMES_TRIED]):
                with contextlib.suppress(TooLarge):
                    most = min(_MOST_TESTS, 2 * min(map(count_tests, lists)) + 2)
                    rules = rule_list(tests, valid, space, last, most)
                    lists.append([flattener.spelled(rule) for rule in rules])
        return [flattener.tidy(rules, valid) for rules in lists]
    return lists


def _is_rule(expr: Expr) -> bool:
    return expr.part.role == BRANCH or (expr.part.role == IF and not expr.children[0].acts)


def _nested(expr: Expr, space: Space, grammar: Grammar, depth: int) -> Listing:
    """The expression's own chain of conditionals, with a listing of its own for each outcome."""

    def listed(outcome: Expr, inputs: Any) -> Listing:
        if depth == _DEEPEST and _is_rule(outcome):
            return [Rule([], outcome)]
        inner = space.within(inputs)
        if not inputs and _is_rule(outcome):
            return _nested(outcome, inner, grammar, depth + 1)
        outcome = parse(outcome.parts(), inner)
        return _best(outcome, inner, grammar, _tests(outcome), depth + 1)

    flattener, listing, remaining = Flattener(space, grammar.default), [], space.everything
    while _is_rule(expr):
        then, otherwise = expr.children[-2:]
        condition = expr.children[0] if expr.part.role == IF else flattener.leaf(expr.part)
        if then.children and not otherwise.children:
            condition, then, otherwise = flattener.gate(NOT, condition), otherwise, then
        inner = listed(then, remaining & condition.true)
        outcome: Any = inner if len(inner) > 1 else inner[0].outcome
        listing.append(Rule([Test(condition)], outcome))
        remaining ^= remaining & condition.true
        expr = otherwise
    return listing + listed(expr, remaining)


def wholes(listing: Listing) -> Iterator[Expr]:
    """Every condition and every outcome."""
    for rule in listing:
        yield from (test.code for test in rule.tests)
        yield from wholes(rule.outcome) if isinstance(rule.outcome, list) else [rule.outcome]


def count_tests(listing: Listing) -> int:
    return sum(map(_tests, wholes(listing)))


def _tests(expr: Expr) -> int:
    """How many tests an expression makes, those inside its opaque parts included."""
    count = 0
    for part in expr.parts():
        count += part.role in (TEST, BRANCH)
        if part.inner:
            count += sum(each.role in OPERATORS for each in unfold([part])[part.role == BRANCH :])
    return count
