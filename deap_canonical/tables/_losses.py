"""The goals of a classifier. In both, an outcome holds the classes' shares among a rule's rows."""

import numpy as np

from .._logic.inputs import unpack
from .._logic.parts import Subtree
from .._rules.memo import Memo
from .._rules.rule_list import Rule, RuleList
from .._rules.syntax import Syntax
from .._variation.chance import Rng
from .._variation.goals import Floats, Squares
from ._sample import Sample


class Shares(Squares):
    """The squared error of the shares, which is Brier's score."""

    def __init__(self, syntax: Syntax, sample: Sample) -> None:
        def spell(shares: Floats) -> Subtree:
            return (syntax.grammar.constant(tuple(shares.round(3).tolist()), syntax.type_),)

        super().__init__(syntax, sample.targets, spell, sample.weights)
        self._by_class = np.ascontiguousarray(sample.targets.T * sample.weights)
        self._squares = sample.losses(np.zeros(1))
        self._all_squares, self._sums = float(self._squares.sum()), Memo[Floats]()

    def best_outcome(self, rows: int) -> Subtree:
        sums = self._class_sums(rows or self.evidence.everything)
        return self._spell(sums / sums.sum())

    def refitted(self, rules: RuleList) -> RuleList:
        """With the best outcome for each rule's rows."""
        *outcomes, default = map(self.best_outcome, self._decided(rules))
        return RuleList([Rule(r.tests, each) for r, each in zip(rules.rules, outcomes)], default)

    def least_total(self, rules: RuleList) -> float:
        """The loss of the refitted list, which needs only each rule's sums."""
        sums = np.array([self._class_sums(rows) for rows in self._decided(rules) if rows])
        return max(self._total_of(sums), 0)

    def _total_of(self, sums: Floats) -> float:
        return self._all_squares - float(np.square(sums).sum(axis=1) @ (1 / sums.sum(axis=1)))

    def _plain_loss(self, outcome: Subtree) -> Floats:
        shares = np.array(outcome[0].value)
        loss = self._squares + (shares @ shares) * self._weights - 2 * shares @ self._by_class
        return loss.clip(0)  # rounding may take it below

    def _decided(self, rules: RuleList) -> list[int]:
        return self.evidence.decided(rules, self.evidence.everything)

    def _class_sums(self, rows: int) -> Floats:
        sums = self._sums.get(rows)
        if sums is None:
            sums = self._by_class @ unpack(rows, self._count).astype(float)
            self._sums.keep(rows, sums, self.evidence.mask_bytes + sums.nbytes)
        return sums


class Errors(Shares):
    """The cost of the wrong labels, where a row of each class has its ``costs``."""

    def __init__(self, syntax: Syntax, sample: Sample, costs: Floats) -> None:
        super().__init__(syntax, sample)
        self._costs = costs
        self._at_stake = costs @ self._by_class

    def outcome_for(self, row: int, current: Subtree, rng: Rng) -> Subtree:
        return self._spell(self._targets[row])

    def _total_of(self, sums: Floats) -> float:
        costs = sums * self._costs
        return float(costs.sum() - costs.max(axis=1).sum())

    def _plain_loss(self, outcome: Subtree) -> Floats:
        label = (self._costs * outcome[0].value).argmax()
        return (self._at_stake - self._costs[label] * self._by_class[label]).clip(0)
