"""Forests as a teacher: their answers lack the noise that a search would learn from few rows."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.optimize import nnls
from sklearn.ensemble import ExtraTreesClassifier, ExtraTreesRegressor, RandomForestClassifier
from sklearn.linear_model import RidgeCV
from sklearn.neighbors import NearestNeighbors

from .._logic.given import Column as Values
from .._variation.goals import Floats
from ._sample import Sample

# Past these, a table is its own best teacher, or the forests would need too much memory.
_MOST_ROWS, _MOST_TARGETS, _MOST_CELLS = 5000, 200_000, 5_000_000
# Fewer rows can hardly show what is noise.
FEW_ROWS = 30
_TREES, _NUMBER_TREES = 80, 40
_PENALTIES = (0.001, 0.1, 1.0, 10.0, 100.0, 1000.0)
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
    return fits and rows * width <= _MOST_CELLS and np.ptp(sample.targets, axis=0).any()


class Teacher(ABC):
    """Adds to what is ``known``: a function from rows, as columns, to their targets.

    ``losses`` are those of both on the real rows, where a tree answers only for those it never saw.
    """

    def __init__(self, sample: Sample, known: Callable[[list[Values]], Floats], seed: int) -> None:
        self._sample, self._known, self._rng = sample, known, np.random.default_rng(seed)
        self._numbers = self._as_numbers(sample.values)
        self._unseen = self._learn(seed)
        self.trust = self._trust(known(sample.values))
        self.losses = sample.losses(self._trusted(self._unseen, sample.values))

    def lessons(self) -> Sample:
        """The real rows and made-up ones, with the forests' answers, and in all as much weight."""
        real = self._sample
        bases, values = self._made_up(max(_ROWS_TAUGHT - len(real.weights), len(real.weights)))
        answers = self._answers(values)
        own = (1 - _OWN_LABEL) * self._unseen + _OWN_LABEL * real.targets
        weights = np.concatenate([real.weights, real.weights[bases]])
        values = [np.concatenate(pair) for pair in zip(real.values, values)]
        targets = self._trusted(np.concatenate([own, answers]), values)
        return Sample(values, targets, weights * real.weights.sum() / weights.sum())

    @abstractmethod
    def _learn(self, seed: int) -> Floats:
        """Gives an answer for each real row, which did not learn from that row."""

    @abstractmethod
    def _answers(self, values: list[Values]) -> Floats: ...

    @abstractmethod
    def _variances(self, known: Floats, said: Floats) -> Floats:
        """Of each row's agreement with what was said, if what is known were all the truth."""

    def _trust(self, known: Floats) -> float:
        """How much of the forests' departure from what is known the labels bear out."""
        weights, said = self._sample.weights, self._unseen - known
        agreement = weights @ (said * (self._sample.targets - known)).sum(axis=1)
        variances = self._variances(known, said)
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

    def _as_numbers(
        self, columns: list[Values], scaled: Callable[..., Floats] | None = None
    ) -> NDArray[np.float32]:
        """A number as its rank, unless it is ``scaled`` otherwise, and a category as 0 or 1."""
        numbers = []
        for values, real in zip(columns, self._sample.values):
            if real.dtype == object:
                numbers += [values == each for each in pd.unique(real) if each == each]
                numbers += [values != values] * bool((real != real).any())
            else:
                numbers.append((scaled or _ranks)(values, real))
        return np.ascontiguousarray(np.array(numbers, np.float32).T)


class ClassTeacher(Teacher):
    def _learn(self, seed: int) -> Floats:
        sample = self._sample
        self._forests = [
            kind(_TREES, bootstrap=True, random_state=seed)
            for kind in (RandomForestClassifier, ExtraTreesClassifier)
        ]
        sums = np.tile(sample.shares * 1e-9, (len(self._numbers), 1))  # if no tree answers
        for forest in self._forests:
            forest.fit(self._numbers, sample.targets.argmax(axis=1), sample.weights)
            for tree, unseen in _trees_of(forest, len(sums)):
                sums[np.ix_(unseen, forest.classes_)] += tree.predict_proba(self._numbers)[unseen]
        return sums / sums.sum(axis=1, keepdims=True)

    def _answers(self, values: list[Values]) -> Floats:
        numbers = self._as_numbers(values)
        answers = np.zeros((len(numbers), len(self._sample.shares)))
        for forest in self._forests:
            answers[:, forest.classes_] += forest.predict_proba(numbers) / len(self._forests)
        return answers

    def _variances(self, known: Floats, said: Floats) -> Floats:
        return (known * said**2).sum(axis=1) - (known * said).sum(axis=1) ** 2


class NumberTeacher(Teacher):
    """Forests alone would make steps of a straight line. So it blends three: a ridge fit, a forest,
    and a forest on what the ridge leaves."""

    def _learn(self, seed: int) -> Floats:
        sample = self._sample
        self._mean, self._spread = sample.shares[0], sample.targets.std()
        y, plain = (sample.targets[:, 0] - self._mean) / self._spread, self._plain(sample.values)
        self._ridge = RidgeCV(_PENALTIES, scoring="neg_mean_squared_error", store_cv_results=True)
        self._ridge.fit(plain, y)
        left_out = self._ridge.cv_results_[:, _PENALTIES.index(self._ridge.alpha_)]
        self._forests, parts = [], [left_out]
        for base in (0, left_out):
            forest = ExtraTreesRegressor(
                _NUMBER_TREES,
                bootstrap=True,
                min_samples_leaf=2,
                max_features=0.6,
                random_state=seed,
            )
            self._forests.append(forest.fit(self._numbers, y - base, sample.weights))
            sums, counts = np.zeros((2, len(y)))
            for tree, unseen in _trees_of(forest, len(y)):
                sums += unseen * tree.tree_.predict(self._numbers)[:, 0]
                counts += unseen
            parts.append(base + sums / counts.clip(1))
        blend = nnls(np.transpose(parts), y)[0] + 1e-9
        self._blend = blend / blend.sum()
        return self._blended(parts)

    def _answers(self, values: list[Values]) -> Floats:
        numbers, line = self._as_numbers(values), self._ridge.predict(self._plain(values))
        whole, rest = (forest.predict(numbers) for forest in self._forests)
        return self._blended([line, whole, line + rest])

    def _variances(self, known: Floats, said: Floats) -> Floats:
        return np.square(said * (self._sample.targets - known))[:, 0]

    def _blended(self, parts: list[Floats]) -> Floats:
        targets = self._sample.targets
        answers = self._mean + self._spread * (self._blend @ parts)[:, None]
        return answers.clip(targets.min(), targets.max())

    def _plain(self, columns: list[Values]) -> Floats:
        """For the ridge: numbers in units of their spread, and each category as 0 or 1."""
        return np.nan_to_num(self._as_numbers(columns, _standardised).astype(float))


def _trees_of(forest: Any, rows: int) -> Iterator[tuple[Any, NDArray[np.bool_]]]:
    """Each tree, and whether each row is new to it."""
    for tree, seen in zip(forest.estimators_, forest.estimators_samples_):
        yield tree, np.bincount(seen, minlength=rows) == 0


def _standardised(values: Floats, real: Floats) -> Floats:
    known = real[np.abs(real) < 1e100]
    spread = known.std() if len(known) else 0
    return ((values - known.mean()) / spread).clip(-100, 100) if spread else np.zeros(len(values))


def _ranks(values: Floats, real: Floats) -> Floats:
    """The share of the real values that lie below each, where equal ones count half."""
    known = np.sort(real[~np.isnan(real)])
    below = known.searchsorted(values) + known.searchsorted(values, "right")
    return np.where(np.isnan(values), np.nan, below / max(2 * len(known), 1))
