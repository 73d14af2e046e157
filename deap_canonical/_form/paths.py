"""List the paths through a region of logic, as a short-circuit evaluation takes them."""

from typing import Any

from .._logic.cases import Cases
from .._logic.gates import IF, NOT
from .._logic.parts import BRANCH, NO, OUTCOME, TEST, TRUE, YES, Part
from .._rule import Rule, RuleList, Test, TooLarge

# [test, step if true, step if false]; [outcome, None, None]; or [None, next step, None].
_Step = list[Any]

_IF, _NOT = Part(IF, 3), Part(NOT, 1)
_MOST_GROWTH = 16


def decision_tree(
    parts: list[Part],
    cases: Cases | None,
    default: Part | None,
    tests_as_outcomes: bool,
    budget: int,
) -> tuple[list[Part | None], RuleList[list[Part]]]:
    """The tests that fork, in prefix order with None for each leaf, and a rule for each leaf.

    With ``tests_as_outcomes``, a test whose value is the result ends its path as the outcome.
    """
    true, false = [default or YES, None, None], [default or NO, None, None]
    signed = {part: (Test([part], False), Test([part], True)) for part in set(parts)}
    forks: list[Part | None] = []
    rules: RuleList[list[Part]] = []
    pending: list[tuple[_Step, dict[Part, Test[list[Part]]], int]] = [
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
            passing = live & cases.passing(part) if cases else 0
            if not cases or 0 != passing != live:
                forks.append(part)
                pending.append((if_false, {**known, part: signed[part][False]}, live ^ passing))
                live = passing
            known[part] = signed[part][passing == live]
            step = if_true if passing == live else if_false
        forks.append(None)
        rules.append(Rule([*known.values()], [part]))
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
            then, otherwise = (operand + [_NOT] * arm.negated for arm in part.gate[1:])
            backwards[second:first] = otherwise + then
            if len(backwards) > _MOST_GROWTH * max(len(parts), 256):
                raise TooLarge
        backwards.append(_IF if part in shared else part)
    return backwards[::-1]
