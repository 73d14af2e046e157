"""Which goal and which guide a set's wanted outcomes call for."""

import numpy as np
from deap import gp

from .._logic.grammar import Grammar, check_shape
from .._logic.logic import Logic, grammar_of
from .._logic.sums import Sums
from .._logic.wanted import Wanted
from .._rules.evidence import CannotRun
from .._rules.read import read
from .._rules.syntax import Syntax
from .aimed import Aimed
from .fitting import Fitting
from .formulas import Formulas
from .goals import Labels
from .terms import GrowingTerms


def aimed_guide(syntax: Syntax) -> Aimed | None:
    """The guide for rules of this type, if there are wanted outcomes for them."""
    grammar = syntax.grammar
    if not grammar.samples or grammar.samples.wanted is None:
        return None
    guide = grammar.tool(_guide_of)
    return guide if issubclass(syntax.type_, guide.syntax.type_) else None


def _guide_of(grammar: Grammar) -> Aimed:
    wanted = grammar.tool(Wanted)
    if wanted.numbers is None:
        return Aimed(grammar, grammar.tool(_labels_of))
    terms = GrowingTerms(grammar, grammar.tool(Sums, wanted.type_))
    return Fitting(grammar, Formulas(grammar.tool(Syntax, wanted.type_), wanted.numbers, terms))


def _labels_of(grammar: Grammar) -> Labels:
    return Labels(grammar.tool(Syntax, grammar.tool(Wanted).type_))


def count_errors(tree: gp.PrimitiveTree, *, logic: Logic) -> int:
    """The number of samples on which a tree does not give exactly the ``wanted`` outcome.

    It counts as ``gp.compile`` would on the samples as they were given, but much faster. Raises
    ValueError if the tree uses state or fails.

    >>> import operator
    >>> pset = gp.PrimitiveSet("MAIN", 2, "x")
    >>> pset.addPrimitive(operator.and_, 2)
    >>> pset.addPrimitive(operator.or_, 2)
    >>> logic = Logic(pset, boolean=True, samples=[[0, 1], [1, 0], [1, 1]], wanted=[1, 1, 1])
    >>> count_errors(gp.PrimitiveTree.from_string("and_(x0, x1)", pset), logic=logic)
    2
    """
    grammar = grammar_of(logic)
    samples = grammar.samples
    if not samples or samples.wanted is None:
        raise ValueError("count_errors needs a Logic with samples= and wanted=")
    grammar.rule_type(tree)
    subtree = grammar.subtree(tree)
    check_shape(subtree)
    try:
        # Gates can work on masks only where their operands are known to be 0 or 1.
        if grammar.tool(Wanted).numbers is None and not logic._readings.doubts(tree):
            goal = grammar.tool(_labels_of)
            return goal.losses_from(read(subtree, goal.syntax))[0].bit_count()
        if (values := samples.values(subtree)) is None:
            raise CannotRun
    except CannotRun:
        raise ValueError("the tree uses state, or fails on a sample, so it cannot be run") from None
    return int(np.count_nonzero(values != samples.wanted))
