"""Canonical crossover: parents exchange whole rules."""

import random
from typing import Any, Literal

from ._grow import Rng, pick
from ._limits import MAX_HEIGHT, MAX_LEN, check_limits, check_tree, fits, overwrite, subtree_end
from ._logic import Logic, check_logic
from ._parts import Node, OverBudget
from ._regions import root_type
from ._splice import rule_starts, with_rule, within_limits
from ._trace import Input, trace

_INPUTS_TRIED = 2
_SWAPS_TRIED = 4
_FIRST = slice(0, 0)
_Children = tuple[list[Node], list[Node]]
X = {"same": True}


def cxCanonical(
    ind1: Any,
    ind2: Any,
    *,
    logic: Logic,
    choose: Literal["disagreement", "any"] = "disagreement",
    max_len: int = MAX_LEN,
    max_height: int = MAX_HEIGHT,
    rng: Rng = random,
) -> tuple[Any, Any]:
    """Each tree takes one whole rule of the other, placed first (Bearpark and Keane, 2008).

    :param choose: ``"disagreement"`` looks for an input on which the parents differ, and
        exchanges the rules that decide it. ``"any"`` draws each rule evenly from its chain,
        as in the paper.

    The parents need not be canonical. A child that would pass the limits loses its last rules.
    Where there is no rule to give or no room for it, subtrees are swapped instead, which
    ``logic.fallbacks`` counts. The cost is at most linear in the parents' sizes.
    """
    check_logic(logic)
    check_limits(max_len, max_height)
    check_tree(ind1)
    check_tree(ind2)
    if choose not in ("disagreement", "any"):
        raise ValueError(f"choose must be 'disagreement' or 'any', got {choose!r}")
    if ind1 is ind2:
        return ind1, ind2
    type_ = root_type(ind1, logic)
    if type_ is not root_type(ind2, logic):
        type_ = logic.pset.ret
    exchange = _exchange_any if choose == "any" else _exchange_disagreeing
    try:
        first, second = exchange(ind1, ind2, logic, type_, rng)
        first = within_limits(first, ind1, logic, type_, max_len, max_height)
        second = within_limits(second, ind2, logic, type_, max_len, max_height)
    except OverBudget:
        first, second = _swap_subtrees(ind1, ind2, max_len, max_height, rng)
        logic.fallbacks["cxCanonical"] += 1
    logic.calls["cxCanonical"] += 1
    overwrite(ind1, first)
    overwrite(ind2, second)
    return ind1, ind2


def _exchange_disagreeing(ind1: Any, ind2: Any, logic: Logic, type_: type, rng: Rng) -> _Children:
    for _ in range(X.get("tries", _INPUTS_TRIED)):
        given = Input(logic, rng)
        one, two = trace(ind1, logic, type_, given), trace(ind2, logic, type_, given)
        if not one.path and not two.path:
            raise OverBudget
        if one.outcome != two.outcome:
            break
    else:
        if not X["same"]: return list(ind1), list(ind2)
    # The default has no tests of its own: as a rule, it is the failure of all the others.
    return (
        with_rule(ind1, logic, type_, two.tests or two.path, two.outcome, _FIRST, one),
        with_rule(ind2, logic, type_, one.tests or one.path, one.outcome, _FIRST, two),
    )


def _exchange_any(ind1: Any, ind2: Any, logic: Logic, type_: type, rng: Rng) -> _Children:
    donated = []
    for tree in (ind1, ind2):
        starts = rule_starts(tree, logic, type_)
        start, end = pick(list(zip(starts, starts[1:])) or [(0, 0)], rng)
        donated.append(tree[start:end])
    if not any(donated):
        raise OverBudget
    return donated[1] + ind1, donated[0] + ind2


def _swap_subtrees(ind1: Any, ind2: Any, max_len: int, max_height: int, rng: Rng) -> _Children:
    for _ in range(_SWAPS_TRIED):
        i = pick(range(len(ind1)), rng)
        alike = [j for j, node in enumerate(ind2) if node.ret is ind1[i].ret]
        if alike:
            j = pick(alike, rng)
            i_end, j_end = subtree_end(ind1, i), subtree_end(ind2, j)
            first = ind1[:i] + ind2[j:j_end] + ind1[i_end:]
            second = ind2[:j] + ind1[i:i_end] + ind2[j_end:]
            if fits(first, ind1, max_len, max_height) and fits(second, ind2, max_len, max_height):
                return first, second
    return list(ind1), list(ind2)
