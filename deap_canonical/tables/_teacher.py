"""Forests as a teacher: their answers lack the noise that a search would learn from few rows."""

import math
from collections.abc import Callable

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier
from sklearn.neighbors import NearestNeighbors

from .._logic.given import Column as Values
from .._variation.goals import Floats
from ._sample import Sample

# Past these, a table is its own best teacher, or the forests would need too much memory.
_MOST_ROWS, _MOST_TARGETS, _MOST_CELLS = 5000, 200_000, 5_000_000
# Fewer rows can hardly show what is noise.
FEW_ROWS = 30
_TREES = 80
_ROWS_TAUGHT, _NEIGHBOURS = 4000, 10
# The share of a made-up row's cells that are a neighbour's, and how far its numbers move.
_BORROWED, _JITTER = 0.4, 0.4
# How much a real row's own label counts, beside the forests' answer.
_OWN_LABEL = 0.25
# By how many standard errors the forests must beat a guess, or add to rules that are known.
_LEAST_EVIDENCE, _LEAST_FURTHER_EVIDENCE = 2, 0.5
# The known rules have seen the labels, which hides part of what the forests add.
_UNDERRATED = 2


def can_teach(sample: Sample) -> bool:
    rows = len(sample.weights)
    width = sum(len(pd.unique(v)) if v.dtype == object else 1 for v in sample.values)
    fits = FEW_ROWS <= rows <= _MOST_ROWS and sample.targets.size <= _MOST_TARGETS
    return fits and rows * width <= _MOST_CELLS and len(sample.shares.nonzero()[0]) > 1


class Teacher:
    """Adds to what is ``known``: a function from rows, as columns, to their classes' shares.

    ``loss`` is that of both on the real rows, where each tree answers for those that it never saw.
    """

    def __init__(self, sample: Sample, known: Callable[[list[Values]], Floats], seed: int) -> None:
        self._sample, self._known, self._rng = sample, known, np.random.default_rng(seed)
        self._numbers = self._as_numbers(sample.values)
        self._forests = [
            kind(_TREES, bootstrap=True, random_state=seed)
            for kind in (RandomForestClassifier, ExtraTreesClassifier)
        ]
        for forest in self._forests:
            forest.fit(self._numbers, sample.targets.argmax(axis=1), sample.weights)
        self._unseen = self._out_of_bag()
        self.trust = self._trust(known(sample.values))
        self.loss = float(sample.losses(self._trusted(self._unseen, sample.values)).sum())

    def lessons(self) -> Sample:
        """The real rows and made-up ones, with the forests' answers, and in all as much weight."""
        real = self._sample
        bases, values = self._made_up(max(_ROWS_TAUGHT - len(real.weights), len(real.weights)))
        numbers, answers = self._as_numbers(values), np.zeros((len(bases), len(real.shares)))
        for forest in self._forests:
            answers[:, forest.classes_] += forest.predict_proba(numbers) / len(self._forests)
        own = (1 - _OWN_LABEL) * self._unseen + _OWN_LABEL * real.targets
        weights = np.concatenate([real.weights, real.weights[bases]])
        values = [np.concatenate(pair) for pair in zip(real.values, values)]
        targets = self._trusted(np.concatenate([own, answers]), values)
        return Sample(values, targets, weights * real.weights.sum() / weights.sum())

    def _out_of_bag(self) -> Floats:
        """The mean answer for each row, of the trees that did not learn from it."""
        sums = np.tile(self._sample.shares * 1e-9, (len(self._numbers), 1))  # if there are none
        for forest in self._forests:
            for tree, seen in zip(forest.estimators_, forest.estimators_samples_):
                unseen = np.bincount(seen, minlength=len(sums)) == 0
                sums[np.ix_(unseen, forest.classes_)] += tree.predict_proba(self._numbers)[unseen]
        return sums / sums.sum(axis=1, keepdims=True)

    def _trust(self, known: Floats) -> float:
        """How much of the forests' departure from what is known the labels bear out."""
        weights, said = self._sample.weights, self._unseen - known
        agreement = weights @ (said * (self._sample.targets - known)).sum(axis=1)
        # The spread that the agreement would have, if the known shares were the true ones.
        variances = (known * said**2).sum(axis=1) - (known * said).sum(axis=1) ** 2
        least = _LEAST_FURTHER_EVIDENCE if np.ptp(known, axis=0).any() else _LEAST_EVIDENCE
        if agreement <= least * math.sqrt(weights**2 @ variances.clip(0)):
            return 0
        return min(_UNDERRATED * agreement / (weights @ np.square(said).sum(axis=1)), 1)

    def _trusted(self, answers: Floats, values: list[Values]) -> Floats:
        return self.trust * answers + (1 - self.trust) * self._known(values)

    def _made_up(self, count: int) -> tuple[NDArray[np.intp], list[Values]]:
        """Rows that lie between real ones and their neighbours, and the real row of each."""
        rng, points = self._rng, np.nan_to_num(self._numbers, nan=0.5)
        search = NearestNeighbors(n_neighbors=min(_NEIGHBOURS, len(points) - 1), algorithm="brute")
        near = search.fit(points).kneighbors(return_distance=False)
        bases = np.resize(rng.permutation(len(points)), count)
        others = near[bases, rng.integers(near.shape[1], size=count)]
        columns = []
        for values in self._sample.values:
            cells = values[np.where(rng.random(count) < _BORROWED, others, bases)]
            if values.dtype != object and len(known := np.sort(values[~np.isnan(values)])):
                ranks = _ranks(values, values)
                moves = rng.normal(0, _JITTER, count) * np.nan_to_num(ranks[others] - ranks[bases])
                places = np.nan_to_num((_ranks(cells, values) + moves) * len(known)).astype(int)
                cells = np.where(np.isnan(cells), np.nan, known[places.clip(0, len(known) - 1)])
            columns.append(cells)
        return bases, columns

    def _as_numbers(self, columns: list[Values]) -> NDArray[np.float32]:
        """A number as its rank, and a column of 0 or 1 for each category."""
        numbers = []
        for values, real in zip(columns, self._sample.values):
            if real.dtype == object:
                numbers += [values == each for each in pd.unique(real) if each == each]
                numbers += [values != values] * bool((real != real).any())
            else:
                numbers.append(_ranks(values, real))
        return np.ascontiguousarray(np.array(numbers, np.float32).T)


def _ranks(values: Floats, real: Floats) -> Floats:
    """The share of the real values that lie below each, where equal ones count half."""
    known = np.sort(real[~np.isnan(real)])
    below = known.searchsorted(values) + known.searchsorted(values, "right")
    return np.where(np.isnan(values), np.nan, below / max(2 * len(known), 1))
