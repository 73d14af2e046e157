"""Mutate rules instead of subtrees."""

import random
from collections import Counter
from collections.abc import Callable
from typing import Any

from deap import gp

from .._form.limits import MAX_HEIGHT, MAX_LEN, Limits, checked_limits
from .._guided.operators import repair
from .._logic.grammar import Grammar
from .._logic.logic import Logic, grammar_of
from .._logic.parts import Node
from .._rule import CannotSpell, TooLarge
from .codebook import Codebook, codebook_for
from .edits import ATTEMPTS, Editor, are_same
from .grow import Rng, check_rng, pick
from .sample_edits import SampleEditor
from .sites import pick_site
from .splice import Splice, fitted, put

# The shares of the edits. A set gets those of each kind that it has a use for.
_OF_RULES = Counter(add=5, narrow=6, overrule=2, widen=5, reaim=3, drop=2, promote=1)
_OF_OPAQUE_PARTS = Counter(regrow=9, wrap=1, hoist=1, relabel=1)
_OF_COMBINATIONS = Counter(regrow=20, wrap=40, hoist=20, relabel=20)
_OF_CONSTANTS = Counter(nudge=8)
# Where samples give the inputs a scale, these stand for all the above but combinations.
_OF_THRESHOLDS = Counter(
    nudge=18, add=7, narrow=4, overrule=2, widen=2, retest=3, reaim=2, drop=5, promote=1
) + Counter(regrow=1, wrap=1, hoist=1, relabel=1)


def mutRule(
    individual: gp.PrimitiveTree,
    *,
    logic: Logic,
    max_len: int | None = MAX_LEN,
    max_height: int | None = MAX_HEIGHT,
    rng: Rng = random,
) -> tuple[gp.PrimitiveTree]:
    """Add, narrow, widen, drop or move one rule, change its outcome, or nudge a constant, in place.

    Most edits follow a random input to the rule that decides it. With ``samples`` that input is one
    of them, and with ``wanted`` it is mostly one that the tree gets wrong. Any tree will do, even a
    lone terminal. A child that would pass a limit loses its last rules. In sets that combine
    results, as ``xor`` and ``prog2`` do, at least half of the edits change a subtree.

    :param logic: the set's ``Logic``.
    :param max_len: the most nodes, or None.
    :param max_height: the same for height. A tree outside a limit goes no further out.
    :param rng: the ``random`` module or a ``random.Random``. Ephemeral constants still draw from
        their own function.

    >>> import operator
    >>> pset = gp.PrimitiveSet("MAIN", 3, "x")
    >>> pset.addPrimitive(operator.and_, 2)
    >>> pset.addPrimitive(operator.or_, 2)
    >>> tree = gp.PrimitiveTree.from_string("x0", pset)
    >>> (tree,) = mutRule(tree, logic=Logic(pset, boolean=True), rng=random.Random(2))
    >>> print(tree)
    and_(or_(x2, x1), x0)
    """
    book, limits = codebook_for(grammar_of(logic), individual), checked_limits(max_len, max_height)
    check_rng(rng)
    if repair(individual, logic, limits, rng):
        return (individual,)
    is_changed = False
    if book.nests and (site := pick_site(individual, book, rng)):
        nodes, room = site.cut_out(individual, limits)
        is_changed = _edit(nodes, site.book, room, rng)
        site.paste(individual, nodes)
    if not is_changed and not _edit(individual, book, limits, rng):
        logic.fallbacks["mutRule"] += 1
    logic.calls["mutRule"] += 1
    return (individual,)


def editor_of(tree: list[Node], book: Codebook, rng: Rng) -> Editor:
    return (SampleEditor if book.sampler else Editor)(tree, book, rng)


def _edit(tree: list[Node], book: Codebook, limits: Limits, rng: Rng) -> bool:
    """Make one edit in place, and say whether any could be made."""
    editor, edits = editor_of(tree, book, rng), book.grammar.tool(_edits, book)
    for _ in range(ATTEMPTS):
        try:
            splice = fitted(tree, editor.code, pick(edits, rng)(editor), book, limits)
        except (TooLarge, CannotSpell):
            continue
        start, stop, nodes = splice
        if len(nodes) != stop - start or not are_same(nodes, tree[start:stop]):
            put(tree, splice)
            return True
    return False


def _edits(grammar: Grammar, book: Codebook) -> list[Callable[[Any], Splice]]:
    """Each edit as often as its share."""
    if book.comparers:
        shares = _OF_THRESHOLDS.copy()
        if book.combines:
            shares += _OF_THRESHOLDS + _OF_COMBINATIONS
    else:
        shares = _OF_RULES.copy() if book.has_rules else Counter()
        if book.combines:
            shares += _OF_COMBINATIONS
        elif book.grower.has_opaque or not book.has_rules:
            shares += _OF_OPAQUE_PARTS
        if grammar.ephemerals:
            shares += _OF_CONSTANTS
    kind = SampleEditor if book.sampler else Editor
    return [getattr(kind, name) for name in shares.elements()]
