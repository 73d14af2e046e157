"""Canonical crossover: parents exchange whole rules."""

import contextlib
import random
from typing import Literal

from deap import gp

from .._logic.grammar import check_shape
from .._logic.logic import Logic, grammar_of
from .._logic.parts import Subtree, subtree_end
from .._rules.evidence import CannotRun
from .._rules.limits import MAX_HEIGHT, MAX_LEN, Limits, checked_limits, overwrite
from .._rules.read import read
from .._rules.rule_list import CannotSpell, TooLarge
from .._rules.syntax import Syntax, syntax_of
from .blind import Blind
from .chance import Rng, check_rng, draw_row, pick
from .draft import DoesNotApply, Draft, Guide, written_within
from .fitting import Fitting
from .guides import aimed_guide
from .paper_crossover import exchange_rules
from .sites import pick_counterpart, pick_site

_SWAPS_TRIED = 4
# The share of subtree swaps where results are combined in a way that no rule or sum spells.
_SWAPS, _SWAPS_WITH_THRESHOLDS = 0.9, 0.5

_Pair = tuple[Subtree, Subtree]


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
    results, as ``xor`` and ``prog2`` do. With thresholds from ``samples``, a rule with the same
    outcome makes way. With ``wanted`` outcomes, the rule given does better than its receiver on a
    sample.

    :param logic: the set's ``Logic``.
    :param choose: ``"disagreement"`` exchanges the rules for an input on which the parents differ,
        and leaves alone parents that agree on all the cases or samples (up to 2,048), or else on
        256 random inputs. ``"any"`` is the paper's crossover, which draws any rule at the root.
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
    syntax = syntax_of(grammar, ind1)
    if syntax.type_ is not grammar.rule_type(ind2):
        syntax = grammar.tool(Syntax, grammar.pset.ret)
    parents = grammar.subtree(ind1), grammar.subtree(ind2)
    if ind1 is ind2:
        return ind1, ind2
    try:
        children = (_any if choose == "any" else _disagreeing)(parents, syntax, limits, rng)
    except (DoesNotApply, CannotSpell, TooLarge):
        keeps_formulas = choose != "any" and isinstance(aimed_guide(syntax), Fitting)
        children = parents if keeps_formulas else _swapped(parents, limits, rng)
        logic.fallbacks["cxCanonical"] += 1
    for tree, parent, child in zip((ind1, ind2), parents, children):
        if child is not parent:
            overwrite(tree, [part.node for part in child])
    logic.calls["cxCanonical"] += 1
    return ind1, ind2


def _any(parents: _Pair, syntax: Syntax, limits: Limits, rng: Rng) -> _Pair:
    one, two = read(parents[0], syntax), read(parents[1], syntax)
    if not one.rules and not two.rules:
        raise DoesNotApply
    guide = syntax.grammar.tool(Blind, syntax)
    first, second = exchange_rules(one, two, rng)
    return (
        written_within(first, guide, limits, parents[0]),
        written_within(second, guide, limits, parents[1]),
    )


def _disagreeing(parents: _Pair, syntax: Syntax, limits: Limits, rng: Rng) -> _Pair:
    if aimed := aimed_guide(syntax):
        with contextlib.suppress(CannotRun):
            return _donated(parents, aimed, (limits, limits), rng)
    grammar = syntax.grammar
    guide = grammar.tool(Blind, syntax)
    swaps = guide.combines and not guide.situations["sums_as_outcomes"]
    if swaps and rng.random() < (_SWAPS_WITH_THRESHOLDS if guide.operands else _SWAPS):
        return _swapped(parents, limits, rng)
    site = pick_site(parents[0], syntax, rng)
    if not site:
        return _donated(parents, guide, (limits, limits), rng)
    other = pick_counterpart(site, parents[1], rng)
    if not other:
        raise DoesNotApply
    (one, room1), (two, room2) = site.cut_out(parents[0], limits), other.cut_out(parents[1], limits)
    first, second = _donated((one, two), grammar.tool(Blind, site.syntax), (room1, room2), rng)
    return site.pasted(parents[0], first), other.pasted(parents[1], second)


def _donated(parents: _Pair, guide: Guide, limits: tuple[Limits, Limits], rng: Rng) -> _Pair:
    """Each parent gets the other's rule for an input on which it has something to gain."""
    lists = guide.read(parents[0]), guide.read(parents[1])
    everything, children = guide.evidence.everything, list(parents)
    for index, rows in enumerate(guide.lacking(*lists)):
        if rows:
            row = draw_row(rows, rng)
            donor = Draft(lists[1 - index], guide, everything, rng, row)
            receiver = Draft(lists[index], guide, everything, rng, row)
            longer = guide.adopted(receiver, *donor.deciding_rule())
            children[index] = written_within(longer, guide, limits[index], parents[index])
    return children[0], children[1]


def _swapped(parents: _Pair, limits: Limits, rng: Rng) -> _Pair:
    """Exchange subtrees of one type, as DEAP does."""
    one, two = parents
    check_shape(one)
    check_shape(two)
    for _ in range(_SWAPS_TRIED):
        i = pick(range(len(one)), rng)
        type_ = one[i].node.ret
        if alike := [j for j, part in enumerate(two) if part.node.ret is type_]:
            j = pick(alike, rng)
            i_end, j_end = subtree_end(one, i), subtree_end(two, j)
            first, second = (
                one[:i] + two[j:j_end] + one[i_end:],
                two[:j] + one[i:i_end] + two[j_end:],
            )
            if limits.allow(first, one) and limits.allow(second, two):
                return first, second
    return parents
