"""Mutate rules instead of subtrees."""

import random

from deap import gp

from .._logic.logic import Logic, grammar_of
from .._logic.parts import Subtree
from .._rules.evidence import CannotRun
from .._rules.limits import MAX_HEIGHT, MAX_LEN, Limits, checked_limits, overwrite
from .._rules.rule_list import CannotSpell, RuleList, TooLarge
from .._rules.syntax import Syntax, syntax_of
from .blind import Blind
from .chance import Rng, check_rng, pick
from .draft import ATTEMPTS, DoesNotApply, Draft, Guide, written_within
from .edits import edits_for
from .fitting import Fitting
from .guides import aimed_guide
from .sites import pick_site

# How often an edit goes down into the rules inside an outcome: if rules join tests, and if not.
_DESCENT_WITH_AND, _DESCENT_WITHOUT = 0.5, 0.8


def mutRule(
    individual: gp.PrimitiveTree,
    *,
    logic: Logic,
    max_len: int | None = MAX_LEN,
    max_height: int | None = MAX_HEIGHT,
    rng: Rng = random,
) -> tuple[gp.PrimitiveTree]:
    """Add, narrow, widen or drop one rule, change its outcome, or nudge a constant, in place.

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
    grammar, limits = grammar_of(logic), checked_limits(max_len, max_height)
    syntax, parent = syntax_of(grammar, individual), grammar.subtree(individual)
    check_rng(rng)
    aimed, child = aimed_guide(syntax), None
    if aimed and rng.random() >= aimed.blind_share:
        child = _mutated(parent, aimed, limits, rng)
    # A blind change to a formula could give NaN, which DEAP's selection may take for the best.
    if not child and not isinstance(aimed, Fitting):
        child = _blindly_mutated(parent, syntax, limits, rng)
    if child:
        overwrite(individual, [part.node for part in child])
    else:
        logic.fallbacks["mutRule"] += 1
    logic.calls["mutRule"] += 1
    return (individual,)


def _blindly_mutated(parent: Subtree, syntax: Syntax, limits: Limits, rng: Rng) -> Subtree | None:
    grammar = syntax.grammar
    if site := pick_site(parent, syntax, rng):
        subtree, room = site.cut_out(parent, limits)
        if mutant := _mutated(subtree, grammar.tool(Blind, site.syntax), room, rng):
            return site.pasted(parent, mutant)
    return _mutated(parent, grammar.tool(Blind, syntax), limits, rng)


def _mutated(parent: Subtree, guide: Guide, limits: Limits, rng: Rng) -> Subtree | None:
    """Another subtree, if a few attempts give one."""
    rules = guide.read(parent)
    for _ in range(ATTEMPTS):
        try:
            child = written_within(edited(rules, guide, rng), guide, limits, parent)
        except (DoesNotApply, CannotSpell, TooLarge):
            continue
        except CannotRun:
            return None
        if child != parent:
            return child
    return None


def edited(rules: RuleList, guide: Guide, rng: Rng) -> RuleList:
    """Draw an input, find the rule that decides it, and change something there."""
    draft = Draft(rules, guide, guide.evidence.everything, rng)
    descent = _DESCENT_WITH_AND if guide.syntax.joins else _DESCENT_WITHOUT
    while rng.random() < descent and (inner := draft.inner()):
        draft = inner
    edit = pick(guide.syntax.grammar.tool(edits_for, guide), rng)
    return draft.whole(edit(draft))
