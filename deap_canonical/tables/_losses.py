"""The goals of a classifier. In each, an outcome holds the classes' shares among a rule's rows."""

import numpy as np
from scipy.special import xlogy

from .._logic.inputs import unpack
from .._logic.parts import Subtree
from .._rules.memo import Memo
from .._rules.rule_list import RuleList
from .._rules.syntax import Syntax
from .._variation.chance import Rng
from .._variation.goals import Floats, Squares
from ._climb import Judged
from ._sample import Sample

# What a rule pays for each class that it has rows of, since chance alone makes their shares differ.
_NATS_A_SHARE = 0.75


def log_loss(rows: Floats) -> float:
    """Of the shares in these ``rows``, which has a sum for each rule and each class."""
    return -float(xlogy(rows, rows / rows.sum(axis=1, keepdims=True)).sum())


def errors(rows: Floats, costs: Floats) -> float:
    """What the wrong labels cost, if each rule gives the best one."""
    return float((rows * costs).sum() - (rows * costs).max(axis=1).sum())


class Shares(Squares):
    """The squared error of the shares, which is Brier's score."""

    def __init__(self, syntax: Syntax, sample: Sample) -> None:
        super().__init__(syntax, sample.targets, sample.weights)
        self._by_class = np.ascontiguousarray(sample.targets.T * sample.weights)
        self._squares = sample.losses(np.zeros(1))
        self._all_squares, self._sums = float(self._squares.sum()), Memo[Floats]()

    def best_outcome(self, rows: int) -> Subtree:
        sums = self._class_sums(rows or self.evidence.everything)
        return self._spell(sums / sums.sum())

    def outcome_for(self, row: int, current: Subtree, rng: Rng) -> Subtree:
        """Some way towards the row's target. For a rare class, a small step is a large one."""
        now, target = np.array(current[0].value), self._targets[row]
        step = max(now @ target / 2, 0.001) ** rng.random()
        return self._spell(now + step * (target - now))

    def refitted(self, rules: RuleList) -> RuleList:
        """With the best outcome for each rule's rows."""
        return rules.with_outcomes([*map(self.best_outcome, self._decided(rules))])

    def judged(self, rules: RuleList, multiple: float, most: int) -> Judged:
        """The loss of the refitted list needs only each rule's sums."""
        sums = np.array([self._class_sums(rows) for rows in self._decided(rules) if rows])
        size = sum([len(rule.tests) for rule in rules.rules])
        return Judged(rules, size, max(self._total_of(sums), 0))

    def _total_of(self, sums: Floats) -> float:
        return self._all_squares - float(np.square(sums).sum(axis=1) @ (1 / sums.sum(axis=1)))

    def _plain_loss(self, outcome: Subtree) -> Floats:
        shares = np.array(outcome[0].value)
        loss = self._squares + (shares @ shares) * self._weights - 2 * shares @ self._by_class
        return loss.clip(0)  # rounding may take it below

    def _spell(self, shares: Floats) -> Subtree:
        return (self.syntax.grammar.constant(tuple(shares.round(5).tolist()), self.syntax.type_),)

    def _decided(self, rules: RuleList) -> list[int]:
        return self.evidence.decided(rules, self.evidence.everything)

    def _class_sums(self, rows: int) -> Floats:
        sums = self._sums.get(rows)
        if sums is None:
            sums = self._by_class @ unpack(rows, self._count).astype(float)
            self._sums.keep(rows, sums, self.evidence.mask_bytes + sums.nbytes)
        return sums


class LogLoss(Shares):
    """Lists are judged by their log-loss, which tells evidence from chance for a rare class too."""

    def _total_of(self, sums: Floats) -> float:
        return log_loss(sums) + _NATS_A_SHARE * int(np.count_nonzero(sums))


class Errors(Shares):
    """The cost of the wrong labels, where a row of each class has its ``costs``."""

    def __init__(self, syntax: Syntax, sample: Sample, costs: Floats) -> None:
        super().__init__(syntax, sample)
        self._costs = costs
        self._at_stake = costs @ self._by_class

    def outcome_for(self, row: int, current: Subtree, rng: Rng) -> Subtree:
        return self._spell(self._targets[row])

    def _total_of(self, sums: Floats) -> float:
        return errors(sums, self._costs)

    def _plain_loss(self, outcome: Subtree) -> Floats:
        label = (self._costs * outcome[0].value).argmax()
        return (self._at_stake - self._costs[label] * self._by_class[label]).clip(0)
