"""Change a sum blindly by one term: in a test such as ``vy + 0.6 * y < -0.2``, or in an outcome."""

import numpy as np

from .._logic.comparisons import holds, mirrored
from .._logic.given import Column
from .._logic.inputs import unpack
from .._logic.parts import Subtree, subtrees
from .._logic.sums import Sum, Sums
from .._logic.thresholds import Comparer
from .._rules.rule_list import Test
from .blind import Blind
from .chance import Rng, pick
from .draft import DoesNotApply, Draft

_MOST_TERMS = 4
# Of the changes to a term that is there, the share that drop it.
_DROPS = 0.25
# The share of an outcome's new terms that are a product of two.
_PRODUCTS = 0.2
# Fewer rows than this tell too little of a term's spread, so all are used.
_FEW_ROWS = 20
# A new term's spread is that of the sum, times two to a power in this range.
_LEAST_POWER, _MOST_POWER = -3, 1


def tilted_test(guide: Blind, test: Test, rows: int, rng: Rng) -> Test:
    """A comparison of another sum, which as many of these rows pass."""
    grammar = guide.syntax.grammar
    comparer, operand, threshold = _with_threshold(guide, test)
    sums, is_used = grammar.tool(Sums, comparer.operand_type), _used(guide, rows)
    before = _values(guide, operand, is_used)
    terms = _changed(sums.read(operand).terms, sums, guide, is_used, float(before.std()), rng)
    if not terms:
        raise DoesNotApply
    share = holds(comparer.relation, before, threshold).mean()
    first = next(iter(terms.values()))
    if first < 0:  # dividing by it turns the comparison round
        turned = [each for each in guide.tilting if each.relation == mirrored(comparer.relation)]
        comparer = next((each for each in turned if each.heads == comparer.heads), comparer)
    operand = sums.write(Sum({term: _short(each / first) for term, each in terms.items()}))
    keeps_low = holds(comparer.relation, 0, 1)
    level = np.quantile(_values(guide, operand, is_used), share if keeps_low else 1 - share)
    scale = guide.scale(operand)
    if not scale or len(scale.levels) < 2:
        raise DoesNotApply
    return Test(comparer.test(operand, scale.rounded(float(level)), grammar), test.truth)


def _with_threshold(guide: Blind, test: Test) -> tuple[Comparer, Subtree, float]:
    """How a test compares, what, and with which number. ``a < b`` is ``a - b < 0``."""
    for comparer in guide.tilting:
        if found := comparer.match(test.subtree, 0):
            return comparer, found[0], test.subtree[found[1]].value
    for comparer in guide.tilting:
        if test.subtree[:1] == comparer.heads and not comparer.constant_is_first:
            sums = guide.syntax.grammar.tool(Sums, comparer.operand_type)
            left, right = map(sums.read, subtrees(test.subtree[1:])[:2])
            terms = {
                term: left.terms.get(term, 0) - right.terms.get(term, 0)
                for term in left.terms | right.terms
            }
            if all(sums.is_term(term[0].node.ret) for term in terms):
                return comparer, sums.write(Sum(terms)), right.constant - left.constant
    raise DoesNotApply


def tilted_outcome(guide: Blind, draft: Draft) -> Subtree:
    """Another sum for the rule that decides the draft's row."""
    rng, sums = draft.rng, guide.syntax.grammar.tool(Sums, guide.syntax.type_)
    outcome = draft.rules.outcome(draft.decider)
    is_used = _used(guide, draft.decided(draft.decider))
    # Nothing says how large a result should be, but what the list gives now.
    size = float(np.abs(_values(guide, draft.written(), _used(guide, 0))).mean()) or 1
    terms, constant = sums.read(outcome)
    if rng.random() < 0.25:
        return sums.write(Sum(terms, _short(constant + _step(size, rng))))
    terms = _changed(terms, sums, guide, is_used, size, rng, _PRODUCTS)
    terms = {term: _short(each) for term, each in terms.items()}
    if rng.random() < 0.5:  # the mean stays as it was
        mean = sum(each * _values(guide, term, is_used).mean() for term, each in terms.items())
        constant = _short(float(_values(guide, outcome, is_used).mean() - mean))
    return sums.write(Sum(terms, constant))


def _changed(
    old: dict[Subtree, float],
    sums: Sums,
    guide: Blind,
    is_used: Column,
    size: float,
    rng: Rng,
    products: float = 0,
) -> dict[Subtree, float]:
    """With one term added, dropped or rescaled."""
    terms = {term: each for term, each in old.items() if sums.is_term(term[0].node.ret)}
    others = [term for term in guide.quantities if sums.is_term(term[0].node.ret)]
    others = [term for term in others if term not in terms and len(terms) < _MOST_TERMS]
    if others and rng.random() < 1 / max(len(terms), 1):
        term = pick(others, rng)
        if products and sums.product() and rng.random() < products:
            term = (*sums.product(), *term, *pick(others + list(terms), rng))
        terms[term] = _step(size, rng) / (float(_values(guide, term, is_used).std()) or 1)
    elif terms and rng.random() < _DROPS:
        del terms[pick(list(terms), rng)]
    elif terms:
        terms[pick(list(terms), rng)] *= 2 ** (2 * (rng.random() - rng.random()))
    if not all(terms.values()):
        raise DoesNotApply
    return terms


def _step(size: float, rng: Rng) -> float:
    power = _LEAST_POWER + (_MOST_POWER - _LEAST_POWER) * rng.random()
    return pick((-1, 1), rng) * size * 2**power


def _short(number: float) -> float:
    if not np.isfinite(number):
        raise DoesNotApply
    return float(f"{number:.2g}")


def _used(guide: Blind, rows: int) -> Column:
    evidence = guide.evidence
    return unpack(rows if rows.bit_count() >= _FEW_ROWS else evidence.everything, evidence.count)


def _values(guide: Blind, subtree: Subtree, is_used: Column) -> Column:
    """The finite ones, on these rows."""
    scale = guide.scale(subtree)
    if not scale or not scale.levels:
        raise DoesNotApply
    values = scale.values[is_used].astype(float)
    values = values[np.abs(values) < 1e100]
    if not len(values):
        raise DoesNotApply
    return values
