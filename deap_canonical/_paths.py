"""List the paths through a region of logic, as a short-circuit evaluation takes them."""

from typing import Any

from ._cases import Cases
from ._parts import (
    AND,
    BRANCH,
    FALSE,
    IF,
    NAND,
    NO,
    NOR,
    NOT,
    OR,
    OUTCOME,
    TEST,
    TRUE,
    XOR,
    YES,
    OverBudget,
    Part,
)

# The tests on a path with their results, in order, and the outcome that it ends in.
Path = tuple[dict[Part, bool], Part]
# [test, step if true, step if false]; [outcome, None, None]; or [None, next step, None].
_Step = list[Any]

_IF, _NOT = Part(IF, 3), Part(NOT, 1)
_XOR_GROWTH = 16


def decision_tree(
    parts: list[Part],
    cases: Cases | None,
    default: Part | None,
    tests_as_outcomes: bool,
    budget: int,
) -> tuple[list[Part | None], list[Path]]:
    """The tests that fork, in prefix order with None for each leaf, and the leaves' paths.

    With ``tests_as_outcomes``, a test whose value is the result ends its path as the outcome.
    """
    true, false = [default or YES, None, None], [default or NO, None, None]
    forks: list[Part | None] = []
    paths: list[Path] = []
    pending: list[tuple[_Step, dict[Part, bool], int]] = [
        (_flowchart(parts, true, false), {}, cases.everything if cases else 0)
    ]
    while pending:
        step, known, live = pending.pop()
        while True:
            part, if_true, if_false = step
            if part in known:
                step = if_true if known[part] else if_false
                continue
            if part is None:
                step = if_true
                continue
            if if_true is None or (tests_as_outcomes and if_true is true and if_false is false):
                break
            passing = live & cases.passing(part) if cases else 0
            if not cases or 0 != passing != live:
                forks.append(part)
                pending.append((if_false, {**known, part: False}, live ^ passing))
                live = passing
            known[part] = truth = passing == live
            step = if_true if truth else if_false
        forks.append(None)
        paths.append((known, part))
        if len(paths) + len(pending) > budget:
            raise OverBudget
    return forks, paths


def _flowchart(parts: list[Part], true: _Step, false: _Step) -> _Step:
    """Link each test straight to the steps that follow it, so that walks skip the gates."""
    entry: _Step = []
    step = entry
    pending = [(entry, true, false)]
    for part in _without_xor(parts):
        role = part.role
        if role == TEST:
            step += part, true, false
        elif role == AND or role == OR or role == NAND or role == NOR:
            if role == NAND or role == NOR:
                true, false = false, true
            second: _Step = []
            pending.append((second, true, false))
            if role == AND or role == NAND:
                true = second
            else:
                false = second
            continue
        elif role == NOT:
            true, false = false, true
            continue
        elif role == IF or role == BRANCH:
            then: _Step = []
            otherwise: _Step = []
            pending += (otherwise, true, false), (then, true, false)
            true, false = then, otherwise
            if role == IF:
                continue
            step += part, true, false
        elif role == OUTCOME:
            step += part, None, None
        else:
            assert role in (TRUE, FALSE)
            step += None, true if role == TRUE else false, None
        step, true, false = pending.pop()
    return entry


def _without_xor(parts: list[Part]) -> list[Part]:
    """Spell ``xor(a, b)`` as ``if(a, not b, b)``."""
    if XOR not in [part.role for part in parts]:
        return parts
    backwards: list[Part] = []
    starts: list[int] = []
    for part in reversed(parts):
        children = [starts.pop() for _ in range(part.arity)]
        starts.append(children[-1] if children else len(backwards))
        if part.role == XOR:
            first, second = children
            backwards[first:first] = [*backwards[second:first], _NOT]
            if len(backwards) > _XOR_GROWTH * max(len(parts), 256):
                raise OverBudget
        backwards.append(_IF if part.role == XOR else part)
    return backwards[::-1]
