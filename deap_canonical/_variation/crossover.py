"""Canonical crossover: parents exchange whole rules."""

import itertools
import random
from collections.abc import Sequence
from typing import Literal

from deap import gp

from .._form.limits import MAX_HEIGHT, MAX_LEN, Limits, checked_limits
from .._guided.operators import exchange_repairs
from .._logic.logic import Logic, grammar_of
from .._logic.parts import Node, subtree_end
from .._rule import CannotSpell, TooLarge
from .codebook import Codebook, codebook_for
from .firing import disagreement, draw_input
from .grow import Rng, check_rng, pick
from .shape import check_shape, rule_starts
from .sites import Site, pick_counterpart, pick_site
from .splice import Splice, fits, fitted, put, with_rule

_SWAPS_TRIED = 4
# The share of subtree swaps where results are combined in a way that no rule spells.
_SWAPS, _SWAPS_WITH_THRESHOLDS = 0.9, 0.5
# A parent's nodes, their words, and the limits on its child.
_Parent = tuple[list[Node], bytes, Limits]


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
    """Each tree takes one whole rule of the other and puts it first, in place.

    The trees need not be canonical. A child that would pass a limit loses its last rules. Where
    there is no rule to give, subtrees are swapped. They are also swapped often in sets that combine
    results, as ``xor`` and ``prog2`` do. With ``wanted`` outcomes, the rule given is right where
    its receiver is wrong.

    :param logic: the set's ``Logic``.
    :param choose: ``"disagreement"`` exchanges the rules for an input on which the parents differ,
        and leaves alone parents that agree on three random inputs or 64 samples. ``"any"`` is the
        paper's crossover, which draws any rule of the chain at the root.
    :param max_len: the most nodes, or None.
    :param max_height: the same for height. A tree outside a limit goes no further out.
    :param rng: the ``random`` module or a ``random.Random``.

    >>> pset = gp.PrimitiveSet("MAIN", 4, "x")
    >>> pset.addPrimitive(lambda test, then, other: then if test else other, 3, "if_")
    >>> one = gp.PrimitiveTree.from_string("if_(x0, x1, x2)", pset)
    >>> two = gp.PrimitiveTree.from_string("if_(x3, x2, x1)", pset)
    >>> print(*cxCanonical(one, two, logic=Logic(pset), choose="any"), sep="\\n")
    if_(x3, x2, if_(x0, x1, x2))
    if_(x0, x1, if_(x3, x2, x1))
    """
    grammar, limits = grammar_of(logic), checked_limits(max_len, max_height)
    check_rng(rng)
    if choose not in ("disagreement", "any"):
        raise ValueError(f"choose must be 'disagreement' or 'any', got {choose!r}")
    if choose == "disagreement" and exchange_repairs(ind1, ind2, logic, limits, rng):
        return ind1, ind2
    book = codebook_for(grammar, ind1)
    if book.type_ is not grammar.rule_type(ind2):
        book = grammar.tool(Codebook, grammar.pset.ret)
    if ind1 is ind2:
        return ind1, ind2
    one, two = (ind1, book.encode(ind1), limits), (ind2, book.encode(ind2), limits)
    try:
        if choose == "any":
            _exchange_any(one, two, book, rng)
        elif book.combines and rng.random() < (
            _SWAPS_WITH_THRESHOLDS if book.comparers else _SWAPS
        ):
            check_shape(one[1])
            check_shape(two[1])
            _swap_subtrees(one, two, book, rng)
        elif book.nests and (site := pick_site(ind1, book, rng)):
            _exchange_below_root(ind1, ind2, site, book, limits, rng)
        else:
            _exchange_disagreeing(one, two, book, rng)
    except (TooLarge, CannotSpell):
        _swap_subtrees(one, two, book, rng)
        logic.fallbacks["cxCanonical"] += 1
    logic.calls["cxCanonical"] += 1
    return ind1, ind2


def _exchange_any(one: _Parent, two: _Parent, book: Codebook, rng: Rng) -> None:
    """The paper's crossover: a rule drawn evenly from each chain goes to the head of the other."""
    donated = []
    for tree, code, _ in (one, two):
        starts = rule_starts(code, 0).tolist()
        start, end = pick(list(itertools.pairwise(starts)) or [(0, 0)], rng)
        donated.append(tree[start:end])
    if not any(donated):
        raise CannotSpell
    _splice_both(one, (0, 0, donated[1]), two, (0, 0, donated[0]), book)


def _exchange_disagreeing(one: _Parent, two: _Parent, book: Codebook, rng: Rng) -> None:
    (tree1, code1, _), (tree2, code2, _) = one, two
    firings = disagreement(book, draw_input(rng), tree1, code1, tree2, code2)
    if firings:
        rule1, rule2 = firings[0].rule(), firings[1].rule()
        if not rule1.tests and not rule2.tests:
            raise CannotSpell
        first = with_rule(tree1, book, rule2, 0, 0, firings[0])
        second = with_rule(tree2, book, rule1, 0, 0, firings[1])
        _splice_both(one, first, two, second, book)


def _exchange_below_root(
    ind1: list[Node], ind2: list[Node], site: Site, root: Codebook, limits: Limits, rng: Rng
) -> None:
    other, book = pick_counterpart(site, ind2, root, rng), site.book
    if not other:
        raise CannotSpell
    (nodes1, room1), (nodes2, room2) = site.cut_out(ind1, limits), other.cut_out(ind2, limits)
    one, two = (nodes1, book.encode(nodes1), room1), (nodes2, book.encode(nodes2), room2)
    _exchange_disagreeing(one, two, book, rng)
    site.paste(ind1, nodes1)
    other.paste(ind2, nodes2)


def _splice_both(one: _Parent, first: Splice, two: _Parent, second: Splice, book: Codebook) -> None:
    """Neither parent changes unless both children fit."""
    (tree1, code1, limits1), (tree2, code2, limits2) = one, two
    first = fitted(tree1, code1, first, book, limits1)
    second = fitted(tree2, code2, second, book, limits2)
    put(tree1, first)
    put(tree2, second)


def _swap_subtrees(one: _Parent, two: _Parent, book: Codebook, rng: Rng) -> None:
    (tree1, code1, limits), (tree2, code2, _) = one, two
    alike: dict[type, Sequence[int]] = {object: range(len(tree2))} if book.is_untyped else {}
    for _ in range(_SWAPS_TRIED):
        i = pick(range(len(tree1)), rng)
        type_ = tree1[i].ret
        if type_ not in alike:
            alike[type_] = [j for j, node in enumerate(tree2) if node.ret is type_]
        if alike[type_]:
            j = pick(alike[type_], rng)
            i_end, j_end = subtree_end(tree1, i), subtree_end(tree2, j)
            first, second = (i, i_end, tree2[j:j_end]), (j, j_end, tree1[i:i_end])
            if fits(code1, first, book, limits) and fits(code2, second, book, limits):
                put(tree1, first)
                put(tree2, second)
                return
