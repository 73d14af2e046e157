"""Generate short rule lists, for first populations."""

import contextlib
import random

from deap_mhc._shared.options import COMPILABLE_HEIGHT, whole

from .._logic.logic import Logic, grammar_of
from .._logic.parts import OUTCOME, Node, Subtree
from .._logic.sums import Sum
from .._rules.limits import MAX_HEIGHT, MAX_LEN, Limits
from .._rules.read import read
from .._rules.rule_list import FAILS, CannotSpell, RuleList, TooLarge
from .._rules.syntax import Syntax
from .._rules.write import write
from .blind import Blind
from .chance import Rng, check_rng, pick
from .draft import ATTEMPTS, DoesNotApply, Draft, written_within
from .fitting import Fitting
from .grower import ANY, Grower
from .guides import aimed_guide
from .sites import sites_of

_MOST_RULES = 100


def genRules(
    logic: Logic, min_: int = 1, max_: int = 3, type_: type | None = None, *, rng: Rng = random
) -> list[Node]:
    """A random list of ``min_`` to ``max_`` short rules and a default, as nodes for a tree.

    Unlike DEAP's generators, it copes with types that have no terminal or no primitive. With
    ``samples``, each rule is built around one of them. ``max_`` is at most 100.

    :param logic: the set's ``Logic``.
    :param type_: The type of the result, by default the set's.
    :param rng: the ``random`` module or a ``random.Random``.

    >>> import functools, operator
    >>> from deap import gp, tools
    >>> pset = gp.PrimitiveSetTyped("MAIN", [int], str, "age")
    >>> pset.addPrimitive(operator.lt, [int, int], bool)
    >>> pset.addPrimitive(lambda test, a, b: a if test else b, [bool, str, str], str, "if_")
    >>> pset.addTerminal("child", str)
    >>> pset.addTerminal("adult", str)
    >>> logic = Logic(pset, samples=[[age] for age in range(90)])
    >>> expression = functools.partial(genRules, logic, min_=1, max_=1, rng=random.Random(2))
    >>> print(tools.initIterate(gp.PrimitiveTree, expression))
    if_(lt(age0, 40), 'child', 'adult')
    """
    grammar = grammar_of(logic)
    check_rng(rng)
    min_ = whole("min_", min_, 0)
    if not min_ <= whole("max_", max_, 0) <= _MOST_RULES:
        raise ValueError(f"max_ must be from min_ ({min_}) to {_MOST_RULES}, got {max_}")
    type_ = type_ or grammar.pset.ret
    if not isinstance(type_, type):
        raise TypeError(f"type_ must be a type, got {type_!r}")
    syntax, counts = grammar.tool(Syntax, type_), range(min_, max_ + 1)
    if isinstance(aimed := aimed_guide(syntax), Fitting):
        return [part.node for part in _fitted_list(aimed, pick(counts, rng), rng)]
    if syntax.has_rules:
        return [part.node for part in _rule_list(syntax, pick(counts, rng), 0, rng)]
    for depth in (1, 1, 2, 2, 3, 3):
        tree = _grown(syntax, depth, ANY, rng)
        if sites := [site for site in sites_of(tree, grammar, type_) if not site.is_inner]:
            break
    for site in reversed(sites):
        tree = site.pasted(tree, _rule_list(site.syntax, pick(counts, rng), site.depth, rng))
    return [part.node for part in tree]


def _rule_list(syntax: Syntax, count: int, depth: int, rng: Rng) -> Subtree:
    guide, limits = syntax.grammar.tool(Blind, syntax), Limits(None, COMPILABLE_HEIGHT - depth)
    tree = _grown(syntax, 0, OUTCOME, rng)
    # Where results are truth values, a random comparison would be a poor rule to end with.
    rules = (
        RuleList([], FAILS) if count and syntax.boolean and guide.operands else read(tree, syntax)
    )
    for _ in range(count):
        for _ in range(ATTEMPTS):
            with contextlib.suppress(DoesNotApply, CannotSpell):
                draft = Draft(rules, guide, guide.evidence.everything, rng)
                written = write(draft.with_new_rule([], 0), syntax)
                if limits.allow(written, tree):
                    rules, tree = read(written, syntax), written
                    break
    return tree


def _fitted_list(guide: Fitting, count: int, rng: Rng) -> Subtree:
    """Rules that do not pay are left out, so it may have fewer."""
    everything, limits = guide.evidence.everything, Limits(MAX_LEN, MAX_HEIGHT)
    rules = RuleList([], guide.goal.sums.write(Sum({})))
    tree = guide.refitted(Draft(rules, guide, everything, rng))
    for _ in range(count if guide.syntax.has_rules else 0):
        with contextlib.suppress(DoesNotApply, CannotSpell, TooLarge):
            draft = Draft(guide.read(tree), guide, everything, rng)
            tree = written_within(draft.with_new_rule([], 0), guide, limits, tree)
    return tree


def _grown(syntax: Syntax, depth: int, kind: str, rng: Rng) -> Subtree:
    grow, type_ = syntax.grammar.tool(Grower).grow, syntax.type_
    subtree = grow(type_, depth, kind, rng) or grow(type_, depth, ANY, rng)
    if not subtree:
        raise ValueError(
            f"the set cannot make a tree of type {type_.__name__}: "
            "add a terminal of that type, or of the types that its primitives take"
        )
    return subtree
