"""The goal whose outcomes are formulas: a constant, and a few terms with coefficients."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .._logic.given import Column
from .._logic.inputs import unpack
from .._logic.parts import Subtree
from .._logic.sums import Sum, Sums
from .._rules.memo import Memo
from .._rules.syntax import Syntax
from .chance import Rng
from .goals import Floats, Squares
from .least_squares import EXACT, fit
from .stakes import Stakes
from .terms import Terms, term_order

# In twice the log-likelihood: what a term must win, and each of its nodes besides.
TERM_PRICE, NODE_PRICE = 10, 2
# Terms are chosen on at most about this many rows. Their coefficients are fitted on all.
_MOST_ROWS = 5000
# What an overflow loses. Even its square is a number.
_WORST = 1e140


class Formula(NamedTuple):
    """``loss`` is on the rows that it was fitted to."""

    outcome: Subtree
    terms: list[Subtree]
    loss: float


class Formulas(Squares):
    def __init__(
        self, syntax: Syntax, targets: Floats, terms: Terms, weights: Floats | None = None
    ) -> None:
        super().__init__(syntax, targets, weights)
        self.terms, self.sums = terms, syntax.grammar.tool(Sums, syntax.type_)
        # A loss that is as good as none.
        self.exact_loss = EXACT * self._count * (float(targets.var()) or 1)
        self._formulas, self._sums_read = Memo[Formula](), Memo[Sum]()

    def best_outcome(self, rows: int) -> Subtree:
        return self.fitted(rows, (), self.terms.bank).outcome

    def outcome_for(self, row: int, current: Subtree, rng: Rng) -> Subtree:
        """The current formula, moved some way towards the row's target."""
        terms, constant = self.sum_of(current)
        miss = self._targets[row] - self._results(current)[row]
        return self.sums.write(Sum(terms, float(constant + (0.3 + 0.7 * rng.random()) * miss)))

    def stakes(self, loss: Floats, otherwise: Floats, within: int) -> Stakes:
        """Far from its own rows a formula can be wild, and such stakes would drown all others."""
        most = (otherwise * unpack(within, self._count)).max()
        return super().stakes(np.minimum(loss, otherwise + most), otherwise, within)

    def sum_of(self, outcome: Subtree) -> Sum:
        """Without any terms that cannot be used."""
        total = self._sums_read.get(outcome)
        if total is None:
            terms, constant = self.sums.read(outcome)
            usable = {
                term: coefficient
                for term, coefficient in terms.items()
                if self.sums.is_term(term[0].node.ret) and len(self.terms.values(term))
            }
            total = self._sums_read.keep(outcome, Sum(usable, constant), 100 * len(outcome))
        return total

    def fitted(
        self, rows: int, start: Sequence[Subtree], offered: Sequence[Subtree], multiple: float = 1
    ) -> Formula:
        """The best formula for some rows, of these terms, at a ``multiple`` of their prices."""
        key = rows, multiple, len(start), *start, *offered
        formula = self._formulas.get(key)
        if formula is None:
            places = np.flatnonzero(unpack(rows or self.evidence.everything, self._count))
            if len(places) > _MOST_ROWS and len(offered) > 2 * len(start):
                some = places[:: math.ceil(len(places) / _MOST_ROWS)]
                start, offered = self._fit(some, start, offered, multiple).terms, ()
            formula = self._fit(places, start, offered, multiple)
            self._formulas.keep(key, formula, self.evidence.mask_bytes + 8 * len(key))
        return formula

    def _fit(
        self, places: Column, start: Sequence[Subtree], offered: Sequence[Subtree], multiple: float
    ) -> Formula:
        pool = {term: self.terms.values(term) for term in (*start, *offered)}
        terms = [term for term, values in pool.items() if len(values)]
        block = np.array([*(pool[term][places] for term in terms), self._targets[places]])
        prices, noise = self._prices(terms, len(places))
        found = fit(block, self._weights[places], len(start), multiple * prices, noise)
        coefficients = dict(zip([terms[at] for at in found.chosen], found.coefficients))
        total = Sum(
            {term: coefficients[term] for term in sorted(coefficients, key=term_order)},
            found.constant,
        )
        outcome = self.sums.write(total)
        self._sums_read.keep(outcome, total, 100 * len(outcome))
        return Formula(outcome, list(total.terms), found.loss)

    def _prices(self, terms: list[Subtree], rows: int) -> tuple[Floats, float]:
        """What each term must win in ``log(loss + noise)`` on so many rows, and that noise."""
        return np.array([price_of(term) for term in terms]) / rows, 0

    def _results(self, outcome: Subtree) -> Floats:
        terms, constant = self.sum_of(outcome)
        results = np.full(self._count, float(constant))
        for term, coefficient in terms.items():
            results += coefficient * self.terms.values(term)
        return results

    def _plain_loss(self, outcome: Subtree) -> Floats:
        with np.errstate(all="ignore"):
            return self._weights * np.fmin((self._results(outcome) - self._targets) ** 2, _WORST)


def price_of(term: Subtree) -> float:
    return TERM_PRICE + NODE_PRICE * len(term)
