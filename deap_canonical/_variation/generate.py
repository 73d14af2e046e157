"""Generate short rule lists, for first populations."""

import contextlib
import random

from deap_mhc._shared.options import COMPILABLE_HEIGHT, whole

from .._form.limits import Limits
from .._logic.logic import Logic, grammar_of
from .._logic.parts import OUTCOME, Node
from .._rule import CannotSpell
from .codebook import Codebook
from .edits import ATTEMPTS
from .grow import ANY, Rng, check_rng, pick
from .mutation import editor_of
from .sites import sites_of
from .splice import fits, put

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
    >>> expression = functools.partial(genRules, logic, min_=1, max_=1, rng=random.Random(1))
    >>> print(tools.initIterate(gp.PrimitiveTree, expression))
    if_(lt(8, age0), 'child', 'adult')
    """
    grammar = grammar_of(logic)
    check_rng(rng)
    min_ = whole("min_", min_, 0)
    if not min_ <= whole("max_", max_, 0) <= _MOST_RULES:
        raise ValueError(f"max_ must be from min_ ({min_}) to {_MOST_RULES}, got {max_}")
    type_ = type_ or grammar.pset.ret
    if not isinstance(type_, type):
        raise TypeError(f"type_ must be a type, got {type_!r}")
    book, counts = grammar.tool(Codebook, type_), range(min_, max_ + 1)
    if book.has_rules:
        return _rule_list(book, pick(counts, rng), 0, rng)
    for depth in (1, 1, 2, 2, 3, 3):
        nodes = _grown(book, depth, ANY, rng)
        if sites := [site for site in sites_of(nodes, book, type_) if not site.is_inner]:
            break
    for site in reversed(sites):
        site.paste(nodes, _rule_list(site.book, pick(counts, rng), site.depth, rng))
    return nodes


def _rule_list(book: Codebook, count: int, depth: int, rng: Rng) -> list[Node]:
    limits = Limits(None, COMPILABLE_HEIGHT - depth)
    nodes = _grown(book, 0, OUTCOME, rng)
    if count and book.as_truth and book.comparers and not book.has_branches:
        # A test is a list of one rule, and the set may have no better Boolean to end with.
        with contextlib.suppress(CannotSpell):
            nodes, count = editor_of(nodes, book, rng).and_fresh([])[0].code, count - 1
    for _ in range(count):
        _add_rule(nodes, book, limits, rng)
    return nodes


def _add_rule(nodes: list[Node], book: Codebook, limits: Limits, rng: Rng) -> None:
    editor = editor_of(nodes, book, rng)
    for _ in range(ATTEMPTS):
        with contextlib.suppress(CannotSpell):
            if fits(editor.code, splice := editor.add(), book, limits):
                put(nodes, splice)
                return


def _grown(book: Codebook, depth: int, kind: str, rng: Rng) -> list[Node]:
    grow = book.grower.grow
    nodes = grow(book.type_, depth, kind, rng) or grow(book.type_, depth, ANY, rng)
    if not nodes:
        raise ValueError(
            f"the set cannot make a tree of type {book.type_.__name__}: "
            "add a terminal of that type, or of the types that its primitives take"
        )
    return nodes
