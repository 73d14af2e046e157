"""List the paths through a region of logic, as a short-circuit evaluation takes them."""

from collections.abc import Sequence
from typing import Any

from .._logic.gates import IF, NOT
from .._logic.inputs import Cases
from .._logic.parts import BRANCH, NO, OUTCOME, TEST, TRUE, YES, Part, as_test, unfold
from .regions import outermost_region
from .rule_list import Rule, RuleList, Test, TooLarge
from .syntax import Syntax

# [test, step if true, step if false]; [outcome, None, None]; or [None, next step, None].
_Step = list[Any]

_IF, _NOT = Part(IF, 3), Part(NOT, 1)
_MOST_GROWTH = 16
_MOST_PATHS_TO_ACTIONS = 64


def paths_to_actions(subtree: Sequence[Part], truth: bool, syntax: Syntax) -> RuleList | None:
    """A rule for each path, or None if there are too many or the set cannot join their tests."""
    grammar = syntax.grammar
    if not syntax.joins or any(part.inner for part in subtree):
        return None
    parts = [_NOT] * (not truth) + outermost_region(subtree, grammar, syntax.type_)
    if parts[-1].inner == tuple(subtree):
        return None  # an opaque primitive is handed an action
    try:
        cases = grammar.cases_for(parts)
        *paths, last = decision_tree(parts, cases, grammar.default, False, _MOST_PATHS_TO_ACTIONS)[
            1
        ]
    except TooLarge:
        return None
    rules = []
    for path in paths:
        # Where a test holds, an earlier path has decided, so none need ask for it to fail.
        tests = [Test(unfold(test.subtree)) for test in path.tests if test.truth]
        rules.append(Rule(tests, unfold(path.outcome)))
    while rules and rules[-1].outcome == unfold(last.outcome):
        rules.pop()
    return RuleList(rules, unfold(last.outcome))


def decision_tree(
    parts: list[Part],
    cases: Cases | None,
    default: Part | None,
    tests_as_outcomes: bool,
    budget: int,
) -> tuple[list[Part | None], list[Rule]]:
    """The tests that fork, in prefix order with None for each leaf, and a rule for each leaf.

    With ``tests_as_outcomes``, a test whose value is the result ends its path as the outcome.
    """
    true, false = [default or YES, None, None], [default or NO, None, None]
    tests = [part for part in set(parts) if part.role in (TEST, BRANCH)]
    signed = {part: (Test(as_test(part), False), Test(as_test(part), True)) for part in tests}
    masks = {part: cases.passing(as_test(part)) or 0 for part in tests} if cases else {}
    forks: list[Part | None] = []
    rules: list[Rule] = []
    pending: list[tuple[_Step, dict[Part, Test], int]] = [
        (_flowchart(parts, true, false), {}, cases.everything if cases else 0)
    ]
    while pending:
        step, known, live = pending.pop()
        while True:
            part, if_true, if_false = step
            if part in known:
                step = if_true if known[part].truth else if_false
                continue
            if part is None:
                step = if_true
                continue
            if if_true is None or (tests_as_outcomes and if_true is true and if_false is false):
                break
            passing = live & masks[part] if cases else 0
            if not cases or 0 != passing != live:
                forks.append(part)
                pending.append((if_false, {**known, part: signed[part][False]}, live ^ passing))
                live = passing
            known[part] = signed[part][passing == live]
            step = if_true if passing == live else if_false
        forks.append(None)
        rules.append(Rule([*known.values()], (part,)))
        if len(rules) + len(pending) > budget:
            raise TooLarge
    return forks, rules


def _flowchart(parts: list[Part], true: _Step, false: _Step) -> _Step:
    """Link each test straight to the steps that follow it, so that walks skip the gates."""
    entry: _Step = []
    pending = [(entry, true, false)]
    for part in _each_operand_in_one_arm(parts):
        step, true, false = pending.pop()
        if part.gate:
            arms = []
            for operand, negated in (part.gate.if_false, part.gate.if_true):
                exits = (false, true) if negated else (true, false)
                arms.append(exits[1] if operand is None else [])
                if operand is not None:
                    pending.append((arms[-1], *exits))
            pending.append((step, arms[1], arms[0]))
        elif part.role == BRANCH:
            step += part, [], []
            pending += (step[2], true, false), (step[1], true, false)
        elif part.role == TEST:
            step += part, true, false
        elif part.role == OUTCOME:
            step += part, None, None
        else:
            step += None, true if part.role == TRUE else false, None
    return entry


def _each_operand_in_one_arm(parts: list[Part]) -> list[Part]:
    """Spell a gate such as ``xor(a, b)`` as ``if(a, not b, b)``."""
    shared = {p for p in set(parts) if p.gate and p.gate[1].operand == p.gate[2].operand == 1}
    if not shared:
        return parts
    backwards: list[Part] = []
    starts: list[int] = []
    for part in reversed(parts):
        children = [starts.pop() for _ in range(part.arity)]
        starts.append(children[-1] if children else len(backwards))
        if part.gate and part in shared:
            first, second = children
            operand = backwards[second:first]
            then, otherwise = (operand + [_NOT] * arm.negated for arm in part.gate[1:3])
            backwards[second:first] = otherwise + then
            if len(backwards) > _MOST_GROWTH * max(len(parts), 256):
                raise TooLarge
        backwards.append(_IF if part in shared else part)
    return backwards[::-1]
