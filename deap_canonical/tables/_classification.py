"""The search for a list of classes' shares, or of labels."""

import math
import time
from functools import partial

import numpy as np
import pandas as pd

from .._logic.given import Column as Values
from .._rules.rule_list import RuleList
from .._variation.aimed import Aimed
from .._variation.goals import Floats
from ._climb import Budget, Climb, Price, syntax_on
from ._language import Language
from ._losses import Errors, LogLoss, Shares
from ._model import carried_over, rows_of
from ._sample import Sample
from ._teacher import FEW_ROWS, ClassTeacher, can_teach

# Factors in the price of a test: on labels, on a teacher's answers, and in errors.
_PRICE, _TAUGHT_PRICE, _ERRORS_PRICE = 0.15, 0.024, 0.1
# Lest a nearly perfect list grow for the sake of single rows, this share of the loss always counts.
_FLOOR = 0.04
# The stages of a climb, as multiples of the price.
_STAGES = (3, 1.7, 1, 0.6, 1)
_PATIENCE = 120


def search(
    language: Language, real: Sample, costs: Floats | None, budget: Budget
) -> tuple[list[RuleList], int]:
    """The front of lists for the classes' shares or, given the ``costs`` of errors, for labels."""
    floor = _FLOOR * float(real.losses(real.shares).sum())
    sample, climb = real, _climb(LogLoss(syntax_on(language, real), real), _evidence(real), budget)
    climb.run("on the labels", _STAGES)
    if can_teach(real) and time.monotonic() < budget.deadline:
        known = partial(_shares_by, carried_over(climb.chosen(), language.grammar), language)
        teacher = ClassTeacher(real, known, budget.rng.getrandbits(31))
        if teacher.trust:
            # Answers have little noise, so tests are cheap. Many rows would buy too many.
            price = _TAUGHT_PRICE * (floor + teacher.losses.sum()) / real.weights.sum() ** 0.25
            sample, on_labels = teacher.lessons(), climb
            climb = _climb(Shares(syntax_on(language, sample), sample), lambda _: price, budget)
            climb.run("on the forests' answers", _STAGES, after=on_labels)
    if costs is None:
        return climb.front()
    # The shares have shown how many tests the evidence bears. No cost of an error adds to that.
    for_labels = _climb(
        Errors(climb.goal.syntax, sample, costs),
        lambda loss: _ERRORS_PRICE * math.sqrt(loss + floor / 2),
        budget._replace(max_size=climb.chosen_size()),
    )
    for_labels.run("for fewer errors", _STAGES[-3:], after=climb)
    return for_labels.front()


def _climb(goal: Shares, price: Price, budget: Budget) -> Climb:
    return Climb(goal.syntax.grammar.tool(Aimed, goal), price, budget, _PATIENCE)


def _evidence(real: Sample) -> Price:
    """In log-loss, a test must win what the luckiest of all tests would win by chance.

    On a large table it must win more, or the list would grow with the rows. On a handful of rows
    it needs less, or no rule could ever be learnt from them.
    """
    luck = math.log(2 * sum(min(len(pd.unique(values)), 32) for values in real.values))
    share = min(len(real.weights) / FEW_ROWS, 1) ** 2
    return lambda loss: share * (luck + _PRICE * math.sqrt(loss))


def _shares_by(rules: RuleList, language: Language, values: list[Values]) -> Floats:
    shares = np.array([outcome[0].value for outcome in rules.outcomes()])
    return (shares / shares.sum(axis=1, keepdims=True))[rows_of(language, values).deciders(rules)]
