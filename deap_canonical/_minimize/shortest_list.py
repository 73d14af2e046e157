"""Find the list of rules with the fewest tests. It may use any gate, whatever the set has."""

import contextlib
from typing import Any, NamedTuple

from .._logic.comparisons import ALWAYS, SIGNS
from .._logic.gates import NOT, OR
from .._logic.parts import (
    BRANCH,
    CONDITIONALS,
    FALSE,
    OPERATORS,
    OUTCOME,
    TEST,
    TRUE,
    Subtree,
    unfold,
)
from .._rules.read import read
from .._rules.rule_list import TRUTHS, Outcome, Rule, RuleList, Test, TooLarge
from .._rules.syntax import Syntax
from .intervals import LacksNan
from .meaning import Expr, parse
from .prune import prune
from .smallest_tree import smallest
from .space import Space, space_of
from .synthesis import choices, is_tractable, rule_list
from .tidy import Meanings, Tidier, set_operand

_DEEPEST = 8
_MOST_TESTS = 512
_LAST_OUTCOMES_TRIED = 4


class Shortened(NamedTuple):
    rules: RuleList
    is_too_large: bool = False  # so it stands as it was written
    ignores_nan: bool = False  # so it differs from the tree where an operand is NaN


def shortest_list(
    region: Subtree, syntax: Syntax, lacks_nan: LacksNan | None = None, keeps_order: bool = False
) -> Shortened:
    """With ``keeps_order`` the list is flat, and only loses what it does not need."""
    grammar = syntax.grammar
    if region[0].acts and len(region) == 1 and not grammar.actions:
        # Effects forbid any rewrite, but the conditionals can still be shown as rules.
        return Shortened(_nested(unfold(region), syntax, None, 0))
    try:
        space = space_of(region, grammar, lacks_nan)
        written = parse(region, space)
        if keeps_order:
            tidier = Tidier(space, syntax, written.table(space, grammar.default), keeps_order)
            rules = tidier.tidied(_flattened(region, syntax, []))
        else:
            expr, most = smallest(written, space, syntax, True), _tests(region)
            if _tests(expr.parts()) > most:
                pruned = prune(written, space, {}, space.everything)
                expr = pruned if _tests(pruned.parts()) <= most else written
            rules = _best(expr, space, syntax, most, 0)
        exact = Meanings(space_of(region, grammar), syntax) if lacks_nan else None
        return Shortened(
            rules, ignores_nan=bool(exact and exact.table(rules) != exact.table(region))
        )
    except TooLarge:
        return Shortened(_nested(region, syntax, None, 0), is_too_large=True)


def _best(expr: Expr, space: Space, syntax: Syntax, most: int, depth: int) -> RuleList:
    """A flat list, unless rules within rules need fewer tests. ``most`` is the tree's own count."""

    def rank(rules: RuleList) -> tuple[Any, ...]:
        subtrees = list(rules.subtrees())
        # An action inside a condition is all but unreadable, and a conditional there is hard.
        hides_action = any(part.role == OUTCOME for each in subtrees for part in each[1:])
        inline = sum(part.role in CONDITIONALS for each in subtrees for part in each)
        inline -= sum(test.is_branch for test in rules.tests())
        tests = count_tests(rules)
        return hides_action, tests > most, inline, tests, len(rules.rules)

    ranked = [(rank(rules), rules) for rules in _flat_lists(expr, space, syntax)]
    first = min(its_rank for its_rank, _ in ranked)
    tied = [rules for its_rank, rules in ranked if its_rank == first]
    best = min(tied, key=lambda rules: _awkward_words(rules, space))
    if count_tests(best) > _tests(parts := expr.parts()):
        nested = _nested(parts, syntax, space, depth)
        return nested if rank(nested)[:4] < first[:4] else best
    return best


def _awkward_words(rules: RuleList, space: Space) -> int:
    """About how often a listing would say "not" and "or"."""

    def needs_not(test: Test) -> bool:
        if test.truth or not (comparison := test.comparison):
            return not test.truth
        is_number = space.lacks_nan and space.lacks_nan(comparison.operand)
        return not is_number and ALWAYS - comparison.relation not in SIGNS

    not_sets = [test.subtree for test in rules.tests() if not set_operand(test)]
    inside = sum(part.role in (NOT, OR) for subtree in not_sets for part in subtree)
    return inside + sum(map(needs_not, rules.tests()))


def _flat_lists(expr: Expr, space: Space, syntax: Syntax) -> list[RuleList]:
    lists = [_flattened(expr.parts(), syntax, [])]
    with contextlib.suppress(TooLarge):
        tests, valid = choices(expr, space, syntax.grammar.default)
        tidier = Tidier(space, syntax, expr.table(space, syntax.grammar.default), keeps_order=False)
        lists = [tidier.tidied(lists[0])]
        # "THEN x" reads well as a result, but "THEN x < 3" does not.
        valid = {key: right for key, right in valid.items() if key.role != TEST or not key.inner}
        if len(tests) > 1 and is_tractable(tests, valid, space):
            for last in (None, *list(valid)[:_LAST_OUTCOMES_TRIED]):
                with contextlib.suppress(TooLarge):
                    most = min(_MOST_TESTS, 2 * min(map(count_tests, lists)) + 2)
                    lists.append(tidier.tidied(rule_list(tests, valid, space, last, most)))
    return lists


def _read(subtree: Subtree, syntax: Syntax) -> RuleList:
    """The set's constants show as True and False, and a lone input as itself."""
    if syntax.boolean and len(subtree) == 1 and not syntax.grammar.default:
        if subtree[0].role in (TRUE, FALSE):
            return RuleList([], TRUTHS[subtree[0].role == TRUE])
        if not subtree[0].inner:
            return RuleList([], subtree)
    return read(subtree, syntax)


def _flattened(subtree: Subtree, syntax: Syntax, guards: list[Test], depth: int = 0) -> RuleList:
    """Rules that follow the subtree's own structure. Each has the ``guards`` among its tests."""
    rules, flat = _read(subtree, syntax), list[Rule]()
    for rule in rules.rules:
        tests = list(dict.fromkeys([*guards, *rule.tests]))
        inner = RuleList([], rule.outcome)
        if depth < _DEEPEST:
            inner = _flattened(rule.outcome, syntax, tests, depth + 1)
        flat += *inner.rules, Rule(tests, inner.default)
    return RuleList(flat, _read(rules.default, syntax).default if rules.rules else rules.default)


def _nested(subtree: Subtree, syntax: Syntax, space: Space | None, depth: int) -> RuleList:
    """The subtree's own chain, with a list for each outcome: given a space, the shortest."""
    chain = _longest_chain(subtree, syntax)
    meanings, remaining = space and Meanings(space, syntax), space.everything if space else None
    outcomes: list[Outcome] = []
    for rule in [*chain.rules, Rule([], chain.default)]:
        inner, within = RuleList([], rule.outcome), None
        if meanings:
            decided = remaining & meanings.applying(list(rule.tests))
            remaining ^= decided
            within = meanings.space.within(decided) if decided else None
        if depth < _DEEPEST and (rule.tests or len(rule.outcome) == 1):
            if within and len(rule.outcome) > 1:
                expr = parse(rule.outcome, within)
                inner = _best(expr, within, syntax, _tests(rule.outcome), depth + 1)
            elif (inner := _read(rule.outcome, syntax)).rules:
                inner = _nested(rule.outcome, syntax, None, depth + 1)
        outcomes.append(inner if inner.rules else inner.default)
    return RuleList([Rule(r.tests, o) for r, o in zip(chain.rules, outcomes)], outcomes[-1])


def _longest_chain(subtree: Subtree, syntax: Syntax) -> RuleList:
    """Where only the last rule's outcome holds more rules, turn that rule round and read on."""
    chain, rules = _read(subtree, syntax), list[Rule]()
    may_turn = not any(part.acts for part in subtree)
    while may_turn and chain.rules and len(chain.default) == 1:
        *earlier, last = chain.rules
        if last.outcome[0].role not in CONDITIONALS or len(last.tests) > 1:
            break
        rules += *earlier, Rule([last.tests[0].negated()], chain.default)
        chain = _read(last.outcome, syntax)
    return RuleList(rules + chain.rules, chain.default)


def count_tests(rules: RuleList) -> int:
    return sum(map(_tests, rules.subtrees()))


def _tests(subtree: Subtree) -> int:
    """How many tests a subtree makes, those inside its opaque parts included."""
    count = 0
    for part in subtree:
        count += part.role in (TEST, BRANCH)
        if part.inner:
            count += len([p for p in part.inner[part.role == BRANCH :] if p.role in OPERATORS])
    return count
