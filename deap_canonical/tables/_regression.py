"""The search for a list of linear formulas."""

import math
import time
from collections.abc import Sequence
from functools import partial

import numpy as np

from .._logic.given import Column as Values
from .._logic.parts import Subtree, nodes_of
from .._rules.rule_list import RuleList
from .._variation.fitting import Fitting
from .._variation.formulas import Formulas
from .._variation.goals import Floats
from .._variation.terms import Terms
from ._climb import Budget, Climb, Judged, syntax_on
from ._columns import NUMBER, Column
from ._language import Language
from ._model import carried_over, rows_of
from ._sample import Sample
from ._teacher import FEW_ROWS, NumberTeacher, can_teach

# A term must win this share of the loss, over the root of the rows. A test costs this many terms.
_PRICE, _TEST_PRICE = 0.045, 3
# Without a teacher, it must also win what chance could: so many times a row's mean loss.
_LUCK = 6
# Lest a nearly perfect list grow for next to nothing, this share of the variance always counts.
_FLOOR = 0.01
_FIRST_STAGES, _STAGES, _PATIENCE = (2, 1), (2, 1, 0.6, 1), 60
# A rule needs this share of the root of the rows, or else so many. Fewer would fit outliers.
_LEAST_ROWS, _ENOUGH_ROWS = 0.6, 20
_MOST_COLUMNS = 24


class Lines(Formulas):
    """Each term must win the share ``price`` of the loss, beside which there is some ``noise``."""

    def __init__(
        self,
        language: Language,
        sample: Sample,
        fills: dict[Column, float],
        price: float,
        noise: float,
    ) -> None:
        syntax = syntax_on(language, sample)
        bank = [syntax.grammar.subtree(nodes_of(language.term(*each))) for each in fills.items()]
        super().__init__(syntax, sample.targets[:, 0], Terms(syntax.grammar, bank), sample.weights)
        self.price, self._noise = price, noise
        real_rows = sample.weights.sum()
        least = min(_LEAST_ROWS * math.sqrt(real_rows), _ENOUGH_ROWS)
        self._least_rows = least * self._count / real_rows  # made-up rows count for less

    def judged(self, rules: RuleList, multiple: float, most: int) -> Judged:
        """Terms grow dearer until the list is small enough."""
        decided = self.evidence.decided(rules, self.evidence.everything)
        tests = len([*rules.tests()])
        if tests > most or min(rows.bit_count() for rows in decided) < self._least_rows:
            return Judged(rules, most + 1, math.inf)
        while True:
            formulas = [self.fitted(rows, (), self.terms.bank, multiple) for rows in decided]
            size = tests + sum(len(formula.terms) for formula in formulas)
            if size <= most:
                break
            multiple *= 2
        loss = math.log(self._noise + sum(formula.loss for formula in formulas))
        fitted = rules.with_outcomes([formula.outcome for formula in formulas])
        return Judged(fitted, size, loss + (_TEST_PRICE - 1) * self.price * tests)

    def refitted(self, rules: RuleList) -> RuleList:
        return rules

    def _prices(self, terms: list[Subtree], rows: int) -> tuple[Floats, float]:
        return np.full(len(terms), self.price), self._noise


def search(
    language: Language, real: Sample, is_linear: bool, budget: Budget
) -> tuple[list[RuleList], int]:
    """The front of lists, and the place of the chosen one."""
    rows, floor = real.weights.sum(), _FLOOR * (float(real.losses(real.shares).sum()) or 1)
    fills = _fills(language, real) if is_linear else {}

    def climbed(name: str, goal: Lines, stages: Sequence[float], after: Climb | None) -> Climb:
        climb = Climb(Fitting(goal.syntax.grammar, goal), lambda _: goal.price, budget, _PATIENCE)
        for power in range(1, 12):  # ever shorter formulas, down to a constant
            climb.offer(RuleList([], ()), 3**power)
        climb.offer(RuleList([], ()), math.inf)
        climb.run(name, stages, after)
        return climb

    def price(losses: Floats, is_taught: bool = False) -> float:
        """Where a few rows hold most of the loss, the table is worth fewer rows as evidence."""
        kurtosis = rows * float(np.square(losses / (losses.sum() or 1)).sum())
        tails = max(kurtosis / 3, 1)  # which is 1 for a normal distribution
        luck = 0 if is_taught else _LUCK * tails / max(rows, FEW_ROWS)
        return luck + _PRICE * math.sqrt(tails / rows)

    goal = Lines(language, real, fills, price(real.losses(real.shares)), 10 * floor)
    first = climbed("roughly", goal, _FIRST_STAGES, None)
    known = partial(_results, carried_over(first.chosen(), language.grammar), language)
    if can_teach(real) and time.monotonic() < budget.deadline:
        teacher = NumberTeacher(real, known, budget.rng.getrandbits(31))
        if teacher.trust:
            taught_price, noise = price(teacher.losses, True), floor + teacher.losses.sum()
            goal = Lines(language, teacher.lessons(), fills, taught_price, noise)
            return climbed("on the forests' answers", goal, _STAGES, first).front()
    losses = real.losses(known(real.values))
    goal = Lines(language, real, fills, price(losses + floor / rows), floor + losses.sum())
    return climbed("on the rows", goal, _STAGES[1:], first).front()


def _results(rules: RuleList, language: Language, values: list[Values]) -> Floats:
    return rows_of(language, values).results(rules)[:, None]


def _fills(language: Language, sample: Sample) -> dict[Column, float]:
    """The columns that formulas may use, each with the median that stands for a missing value."""
    fills, filled = {}, []
    for column, values in zip(language.columns, sample.values):
        known = np.sort(values[~np.isnan(values)]) if column.kind == NUMBER else values[:0]
        if len(known) and known[0] < known[-1] and np.abs(known).max() < 1e100:
            low, median, high = (float(known[len(known) * part // 4]) for part in (1, 2, 3))
            digits = 2 - math.floor(math.log10(high - low)) if low < high else 300
            fills[column] = round(median, digits) + 0.0
            filled.append(np.nan_to_num(values, nan=median))
    if len(fills) <= _MOST_COLUMNS:
        return fills
    columns = list(fills)
    return {columns[at]: fills[columns[at]] for at in sorted(_most_telling(filled, sample))}


def _most_telling(columns: list[Floats], sample: Sample) -> list[int]:
    """In turn, the column that adds most to those before it, and the one that tells most alone."""
    block = np.array([*columns, sample.targets[:, 0]])
    block -= block.mean(axis=1, keepdims=True)
    block /= np.linalg.norm(block, axis=1, keepdims=True) + 1e-300
    alone, adding = np.argsort(-np.abs(block[:-1] @ block[-1])).tolist(), []
    for _ in range(2 * _MOST_COLUMNS // 3):
        lengths = np.linalg.norm(block[:-1], axis=1) + 1e-6
        best = int((np.abs(block[:-1] @ block[-1]) / lengths).argmax())
        adding.append(best)
        unit = block[best] / lengths[best]
        block -= np.outer(block @ unit, unit)
    return list(dict.fromkeys(adding + alone))[:_MOST_COLUMNS]
