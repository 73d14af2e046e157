"""The edits that mutation chooses from. Each takes a draft, and gives a new list of rules.

An edit's shares say how often it is drawn in each situation that a set can be in:

- ``rules``: the set has conditionals or gates.
- ``opaque``: it has other primitives too, or ``combining`` ones such as ``xor`` and ``prog2``.
- ``constants``: it has ephemeral constants.
- ``thresholds``: samples give its inputs a scale. Of the above, only ``combining`` then counts too.
- ``sums_in_tests`` and ``sums_as_outcomes``: with such a scale, the set can weigh and add inputs.
- ``goal``: the wanted outcomes are known. None above then counts, and the guide is ``Aimed``.
- ``formulas``: they are numbers, and the guide is ``Fitting``. If the set has no conditional, only
  this one counts, and otherwise ``goal`` and ``regimes`` too.

An edit that finds nothing to change raises DoesNotApply, and another is drawn.
"""

from collections.abc import Callable, Sequence

from .._logic.grammar import Grammar
from .._logic.parts import Subtree, subtree_end
from .._rules.rule_list import TRUTHS, Rule, RuleList, Test
from .._rules.write import write
from .aimed import Aimed
from .blind import Blind
from .chance import draw_row, pick
from .draft import DoesNotApply, Draft, Guide
from .grower import ANY, DEPTHS, Grower, suits
from .tilt import tilted_outcome, tilted_test

Edit = Callable[[Draft], RuleList]

SHARES: dict[Edit, dict[str, int]] = {}


def edit(**shares: int) -> Callable[[Edit], Edit]:
    def register(function: Edit) -> Edit:
        SHARES[function] = shares
        return function

    return register


def edits_for(_: Grammar, guide: Guide) -> list[Edit]:
    """Each edit as often as its shares."""
    return [
        function
        for function, shares in SHARES.items()
        for situation, share in shares.items()
        for _ in range(share * guide.situations[situation])
    ]


# New rules


@edit(rules=5, thresholds=7, sums_in_tests=16, goal=8)
def add(draft: Draft) -> RuleList:
    """Give the row another outcome, by a rule of new tests."""
    return draft.with_new_rule([], draft.place())


@edit(rules=8, thresholds=6)
def narrow(draft: Draft) -> RuleList:
    """Make an exception to the rule that decides the row: a narrower copy with another outcome."""
    return draft.with_new_rule(draft.deciding_tests(), draft.place())


@edit(goal=4)
def absorb(draft: Draft) -> RuleList:
    """Add a wide rule that makes few mistakes, in the hope that later ones are then idle."""
    guide = _aimed(draft)
    if draft.rules.rules and draft.rng.random() < 0.6:
        draft = guide.at_stake_in(draft, draft.any_rule())
    index = pick([0, draft.place()], draft.rng)
    return draft.with_rule(*guide.pure_rule(draft, index), index)


@edit(goal=4)
def replace(draft: Draft) -> RuleList:
    """Drop a rule, and add one for a row that this harms."""
    shorter = drop(draft)
    harmed = draft.guide.lacking(shorter, draft.rules)[0] & draft.within
    if not harmed:
        return shorter
    return add(Draft(shorter, draft.guide, draft.within, draft.rng, draw_row(harmed, draft.rng)))


@edit(goal=2)
def factor(draft: Draft) -> RuleList:
    """Let one early rule take the rows that fail a test, so that later ones can drop it."""
    guide, old, last = draft.guide, draft.rules, draft.any_rule()
    shared, index = pick(old.rules[last].tests, draft.rng), pick(range(last + 1), draft.rng)
    passing = guide.evidence.rows(shared)
    failing = guide.evidence.rows(shared.negated()) & draft.reaching(index)
    rules = [*old.rules[:index], Rule([shared.negated()], guide.outcome_for(failing, old.default))]
    for rule in old.rules[index:]:
        tests = [test for test in rule.tests if guide.evidence.rows(test) != passing]
        if not tests:
            return guide.tidied(RuleList(rules, rule.outcome), draft.within)
        rules.append(rule if len(tests) == len(rule.tests) else Rule(tests, rule.outcome))
    return guide.tidied(RuleList(rules, old.default), draft.within)


# Changes to a rule


@edit(rules=5, thresholds=2)
def widen(draft: Draft) -> RuleList:
    """Take a test out of the rule that decides the row."""
    if tests := draft.deciding_tests():
        return draft.with_tests(draft.decider, _all_but_one(tests, draft)[0])
    index = draft.any_rule()
    return draft.with_tests(index, _all_but_one(draft.rules.rules[index].tests, draft)[0])


@edit(goal=5)
def retest(draft: Draft) -> RuleList:
    """Take tests out of a rule, and grow it again."""
    index = _rule_to_mend(draft)
    tests, _ = _all_but_one(draft.rules.rules[index].tests, draft)
    if draft.rng.random() < 0.5:
        tests = [test for test in tests if draft.rng.random() < 0.7]
    return draft.with_tests(index, _aimed(draft).regrown(draft, index, tests))


@edit(goal=1)
def sharpen(draft: Draft) -> RuleList:
    """Move a threshold to the very best place, which may lie between the bank's."""
    index = _rule_to_mend(draft)
    tests, test = _all_but_one(draft.rules.rules[index].tests, draft)
    stakes = _aimed(draft).stakes_in(draft.rules, index, draft.within)
    return draft.with_tests(index, [*tests, _aimed(draft).sharpened(stakes, tests, test)])


@edit(rules=3, thresholds=2, goal=1, formulas=16)
def reaim(draft: Draft) -> RuleList:
    """Give another outcome to the rule that decides the row."""
    return draft.with_rule([], draft.guide.refitted(draft.innermost()), draft.decider)


@edit(rules=3, thresholds=5, goal=1)
def drop(draft: Draft) -> RuleList:
    index = draft.any_rule()
    return draft.rules.spliced(index, index + 1)


def _rule_to_mend(draft: Draft) -> int:
    """As often the rule that decides the row as any."""
    is_rule = draft.decider < len(draft.rules.rules)
    return draft.decider if is_rule and draft.rng.random() < 0.5 else draft.any_rule()


def _all_but_one(tests: Sequence[Test], draft: Draft) -> tuple[list[Test], Test]:
    others = list(tests)
    return others, others.pop(pick(range(len(others)), draft.rng))


def _aimed(draft: Draft) -> Aimed:
    assert isinstance(draft.guide, Aimed)
    return draft.guide


def _blind(draft: Draft) -> Blind:
    return draft.guide.syntax.grammar.tool(Blind, draft.guide.syntax)


# Changes inside tests and outcomes


@edit(constants=8, thresholds=18)
def nudge(draft: Draft) -> RuleList:
    """Move a number by a little."""
    parts = draft.written()
    places = [at for at, part in enumerate(parts) if part.is_number]
    if not places:
        raise DoesNotApply
    at = pick(places, draft.rng)
    return RuleList([], (*parts[:at], _blind(draft).nudged(parts, at, draft.rng), *parts[at + 1 :]))


@edit(sums_in_tests=50, regimes=3)
def tilt(draft: Draft) -> RuleList:
    """Add, drop or rescale a term of the sum that a test compares."""
    index, guide = _rule_to_mend(draft), _blind(draft)
    others, test = _all_but_one(draft.rules.rules[index].tests, draft)
    reaching = guide.evidence.reaching(draft.rules, index, guide.evidence.everything)
    rows = guide.evidence.passing(others, reaching)
    return draft.with_tests(index, [*others, tilted_test(guide, test, rows, draft.rng)])


@edit(sums_as_outcomes=200)
def reweigh(draft: Draft) -> RuleList:
    """Add, drop or rescale a term of the row's outcome."""
    leaf = draft.innermost()
    outcome = tilted_outcome(_blind(draft), leaf)
    return leaf.whole(leaf.rules.with_outcome(leaf.decider, outcome), upto=draft)


@edit(opaque=9, combining=20, thresholds=1)
def regrow(draft: Draft) -> RuleList:
    """Grow a subtree anew."""

    def new(old: Subtree, grower: Grower) -> Subtree:
        return grower.grow(old[0].node.ret, pick(DEPTHS, draft.rng), ANY, draft.rng)

    return _with_subtree(draft, new)


@edit(opaque=1, combining=40, thresholds=1)
def wrap(draft: Draft) -> RuleList:
    """Make a subtree the operand of a new node."""
    return _with_subtree(draft, lambda old, grower: grower.around(old, draft.rng))


@edit(opaque=1, combining=20, thresholds=1)
def hoist(draft: Draft) -> RuleList:
    """Cut a subtree down to a part of it."""

    def new(old: Subtree, _: Grower) -> Subtree:
        places = [at for at in range(1, len(old)) if suits(old[at], old[0].node.ret)]
        start = pick(places or [0], draft.rng)
        return old[start : subtree_end(old, start)]

    return _with_subtree(draft, new)


@edit(opaque=1, combining=20, thresholds=1)
def relabel(draft: Draft) -> RuleList:
    """Change one node for another that takes the same operands."""
    return _with_subtree(draft, lambda old, grower: (grower.like(old[0], draft.rng), *old[1:]))


def _with_subtree(draft: Draft, change: Callable[[Subtree, Grower], Subtree]) -> RuleList:
    """Change any subtree that starts within the rule that decides the row."""
    rules, index, syntax = draft.rules, draft.decider, draft.guide.syntax
    if rules.default in TRUTHS:  # which the tree does not spell
        index = max(min(index, len(rules.rules) - 1), 0)
    tail = RuleList(rules.rules[index:], rules.default)
    parts = write(tail, syntax) if index else draft.written()
    head = tail.rules[0].head if tail.rules else ()
    start = pick(range(min(len(head or parts), len(parts))), draft.rng)
    end = subtree_end(parts, start)
    new = change(parts[start:end], syntax.grammar.tool(Grower))
    if not new:
        raise DoesNotApply
    return RuleList(rules.rules[:index], parts[:start] + new + parts[end:])
