"""Canonical crossover: parents exchange whole rules."""

import itertools
import random
from typing import Any, Literal

from ._codebook import Codebook, kernels
from ._grow import Rng, pick
from ._limits import (
    MAX_HEIGHT,
    MAX_LEN,
    Splice,
    check_limits,
    fits,
    overwrite,
    spliced,
    subtree_end,
)
from ._logic import Logic, check_logic
from ._parts import Node, OverBudget
from ._splice import with_rule
from ._trace import Firing, draw_input, trace

_INPUTS_TRIED = 3
_SWAPS_TRIED = 4
# None leaves the parents as they are.
_Splices = tuple[Splice, Splice] | None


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
        exchanges the rules that decide it; parents that agree on all inputs tried stay as
        they are. ``"any"`` draws each rule evenly from its chain, as in the paper.

    The parents need not be canonical. A child that would pass the limits loses its last rules.
    Where there is no rule to give or no room for it, subtrees are swapped instead, which
    ``logic.fallbacks`` counts. The cost is at most linear in the parents' sizes.
    """
    check_logic(logic)
    check_limits(max_len, max_height)
    if choose not in ("disagreement", "any"):
        raise ValueError(f"choose must be 'disagreement' or 'any', got {choose!r}")
    book = logic.book(ind1)
    if book is not logic.book(ind2):
        book = logic.book(ind1, logic.pset.ret)
    if ind1 is ind2:
        return ind1, ind2
    code1, code2 = book.encode(ind1), book.encode(ind2)
    exchange = _exchange_any if choose == "any" else _exchange_disagreeing
    try:
        children = None
        if splices := exchange(ind1, ind2, code1, code2, book, rng):
            children = (
                spliced(ind1, code1, splices[0], book, max_len, max_height),
                spliced(ind2, code2, splices[1], book, max_len, max_height),
            )
    except OverBudget:
        children = _swap_subtrees(ind1, ind2, book, max_len, max_height, rng)
        logic.fallbacks["cxCanonical"] += 1
    logic.calls["cxCanonical"] += 1
    if children:
        overwrite(ind1, children[0])
        overwrite(ind2, children[1])
    return ind1, ind2


def _exchange_disagreeing(
    ind1: Any, ind2: Any, code1: bytes, code2: bytes, book: Codebook, rng: Rng
) -> _Splices:
    fields = trace(book, draw_input(rng), code1, code2, _INPUTS_TRIED)
    if not fields:
        return None
    one, two = Firing(ind1, book, fields[: fields[0]]), Firing(ind2, book, fields[fields[0] :])
    # The default has no tests of its own: as a rule, it is the failure of all the others.
    tests1 = one.tests() or one.tests(whole_path=True)
    tests2 = two.tests() or two.tests(whole_path=True)
    if not tests1 and not tests2:
        raise OverBudget
    return (
        with_rule(ind1, book, tests2, two.outcome, 0, 0, one),
        with_rule(ind2, book, tests1, one.outcome, 0, 0, two),
    )


def _exchange_any(
    ind1: Any, ind2: Any, code1: bytes, code2: bytes, book: Codebook, rng: Rng
) -> _Splices:
    donated = []
    for tree, code in ((ind1, code1), (ind2, code2)):
        starts = kernels().rule_starts(code, 0).tolist()
        start, end = pick(list(itertools.pairwise(starts)) or [(0, 0)], rng)
        donated.append(tree[start:end])
    if not any(donated):
        raise OverBudget
    return (0, 0, donated[1]), (0, 0, donated[0])


def _swap_subtrees(
    ind1: Any, ind2: Any, book: Codebook, max_len: int, max_height: int, rng: Rng
) -> tuple[list[Node], list[Node]] | None:
    limits = book, max_len, max_height
    for _ in range(_SWAPS_TRIED):
        i = pick(range(len(ind1)), rng)
        type_ = ind1[i].ret
        alike = [j for j, node in enumerate(ind2) if node.ret is type_]
        if alike:
            j = pick(alike, rng)
            i_end, j_end = subtree_end(ind1, i), subtree_end(ind2, j)
            first = ind1[:i] + ind2[j:j_end] + ind1[i_end:]
            second = ind2[:j] + ind1[i:i_end] + ind2[j_end:]
            if fits(first, ind1, *limits) and fits(second, ind2, *limits):
                return first, second
    return None
