"""Canonical crossover: parents exchange whole rules."""

import itertools
import random
from collections.abc import Sequence
from typing import Literal

from deap import gp

from .._form.limits import MAX_HEIGHT, MAX_LEN, Limits, checked_limits
from .._logic.logic import Logic, grammar_of
from .._rule import CannotSpell, TooLarge
from .codebook import Codebook, codebook_for
from .firing import Firing, draw_input, fire
from .grow import Rng, pick
from .shape import rule_starts
from .splice import Splice, fits, fitted, put, subtree_end, with_rule

_INPUTS_TRIED = 3
_SWAPS_TRIED = 4
# None leaves the parents as they are.
_Splices = tuple[Splice, Splice] | None


def cxCanonical(
    ind1: gp.PrimitiveTree,
    ind2: gp.PrimitiveTree,
    *,
    logic: Logic,
    choose: Literal["disagreement", "any"] = "disagreement",
    max_len: int | None = MAX_LEN,
    max_height: int | None = MAX_HEIGHT,
    rng: Rng = random,
) -> tuple[gp.PrimitiveTree, gp.PrimitiveTree]:
    """Each tree takes one whole rule of the other, placed first (Bearpark and Keane, 2008).

    :param choose: ``"disagreement"`` looks for an input on which the parents differ, and
        exchanges the rules that decide it; parents that agree on all inputs tried stay as
        they are. ``"any"`` draws each rule evenly from its chain, as in the paper.

    The parents need not be canonical. A child that would pass the limits loses its last rules.
    Where there is no rule to give or no room for it, subtrees are swapped instead, which
    ``logic.fallbacks`` counts. The cost is at most linear in the parents' sizes.
    """
    grammar, limits = grammar_of(logic), checked_limits(max_len, max_height)
    if choose not in ("disagreement", "any"):
        raise ValueError(f"choose must be 'disagreement' or 'any', got {choose!r}")
    book = codebook_for(grammar, ind1)
    if book.type_ is not grammar.rule_type(ind2):
        book = grammar.tool(Codebook, grammar.pset.ret)
    if ind1 is ind2:
        return ind1, ind2
    code1, code2 = book.encode(ind1), book.encode(ind2)
    exchange = _exchange_any if choose == "any" else _exchange_disagreeing
    try:
        children = None
        if splices := exchange(ind1, ind2, code1, code2, book, rng):
            children = (
                fitted(ind1, code1, splices[0], book, limits),
                fitted(ind2, code2, splices[1], book, limits),
            )
    except (TooLarge, CannotSpell):
        children = _swap_subtrees(ind1, ind2, code1, code2, book, limits, rng)
        logic.fallbacks["cxCanonical"] += 1
    logic.calls["cxCanonical"] += 1
    if children:
        put(ind1, children[0])
        put(ind2, children[1])
    return ind1, ind2


def _exchange_disagreeing(
    ind1: gp.PrimitiveTree,
    ind2: gp.PrimitiveTree,
    code1: bytes,
    code2: bytes,
    book: Codebook,
    rng: Rng,
) -> _Splices:
    fields = fire(book, draw_input(rng), code1, code2, _INPUTS_TRIED)
    if not fields:
        return None
    one, two = Firing(ind1, book, fields[: fields[0]]), Firing(ind2, book, fields[fields[0] :])
    rule1, rule2 = one.rule(), two.rule()
    if not rule1.tests and not rule2.tests:
        raise CannotSpell
    return with_rule(ind1, book, rule2, 0, 0, one), with_rule(ind2, book, rule1, 0, 0, two)


def _exchange_any(
    ind1: gp.PrimitiveTree,
    ind2: gp.PrimitiveTree,
    code1: bytes,
    code2: bytes,
    book: Codebook,
    rng: Rng,
) -> _Splices:
    """The paper's crossover: a rule drawn evenly from each chain goes to the head of the other."""
    donated = []
    for tree, code in ((ind1, code1), (ind2, code2)):
        starts = rule_starts(code, 0).tolist()
        start, end = pick(list(itertools.pairwise(starts)) or [(0, 0)], rng)
        donated.append(tree[start:end])
    if not any(donated):
        raise CannotSpell
    return (0, 0, donated[1]), (0, 0, donated[0])


def _swap_subtrees(
    ind1: gp.PrimitiveTree,
    ind2: gp.PrimitiveTree,
    code1: bytes,
    code2: bytes,
    book: Codebook,
    limits: Limits,
    rng: Rng,
) -> _Splices:
    alike: dict[type, Sequence[int]] = {object: range(len(ind2))} if book.is_untyped else {}
    for _ in range(_SWAPS_TRIED):
        i = pick(range(len(ind1)), rng)
        type_ = ind1[i].ret
        if type_ not in alike:
            alike[type_] = [j for j, node in enumerate(ind2) if node.ret is type_]
        if alike[type_]:
            j = pick(alike[type_], rng)
            i_end, j_end = subtree_end(ind1, i), subtree_end(ind2, j)
            first, second = (i, i_end, ind2[j:j_end]), (j, j_end, ind1[i:i_end])
            if fits(code1, first, book, limits) and fits(code2, second, book, limits):
                return first, second
    return None
