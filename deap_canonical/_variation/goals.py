"""A goal gives each row a loss under each outcome, so labels and numbers share one search."""

import math
from abc import ABC, abstractmethod
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from .._logic.inputs import pack, unpack
from .._logic.parts import Subtree
from .._logic.wanted import Wanted
from .._rules.evidence import CannotRun, Evidence
from .._rules.memo import Memo
from .._rules.rule_list import TRUTHS, RuleList, Test
from .._rules.syntax import Syntax
from .chance import Rng, draw_row, pick
from .stakes import Stakes

Floats = NDArray[np.float64]
# A loss for each row.
Loss = TypeVar("Loss", int, Floats)

_DIGITS_OF_A_STAKE = 8


class Goal(ABC, Generic[Loss]):
    """For rules in this ``syntax``, on all the samples."""

    def __init__(self, syntax: Syntax) -> None:
        self.syntax, grammar = syntax, syntax.grammar
        assert grammar.samples
        self.evidence = Evidence(grammar, grammar.samples, is_strict=True)
        self._samples, self._memo = grammar.samples, Memo[Any]()
        self._loss_bytes = self.evidence.mask_bytes

    @abstractmethod
    def best_outcome(self, rows: int) -> Subtree:
        """The outcome that loses least on these rows."""

    @abstractmethod
    def outcome_for(self, row: int, current: Subtree, rng: Rng) -> Subtree | None:
        """An outcome for a new rule, which suits this row better."""

    @abstractmethod
    def draw_row(self, loss: Loss, within: int, rng: Rng) -> int:
        """A row, as likely as its loss is large. Any row if none has a loss."""

    @abstractmethod
    def spread(self, loss: Loss) -> float:
        """About how much of a total loss chance could explain."""

    @abstractmethod
    def better(self, loss: Loss, other: Loss) -> int:
        """The rows on which the first loss is the smaller."""

    @abstractmethod
    def stakes(self, loss: Loss, otherwise: Loss, within: int) -> Stakes:
        """What the rows would gain by the first loss in place of the other."""

    @abstractmethod
    def merged(self, rows: int, inside: Loss, outside: Loss) -> Loss: ...

    @abstractmethod
    def _plain_loss(self, outcome: Subtree) -> Loss:
        """The loss under an outcome that holds no rules."""

    def purity(self, outcome: Subtree, otherwise: Loss, within: int) -> Stakes:
        """Stakes for a rule that should take many rows, and harm few."""
        return self.stakes(self.loss(outcome), otherwise, within)

    def loss(self, outcome: Subtree) -> Loss:
        """Raises CannotRun if the outcome uses state or fails."""
        loss = self._memo.get(outcome)
        if loss is None:
            (first, _), *others = self.evidence.results(outcome, self.syntax).items()
            loss = self._plain_loss(first)
            for result, rows in others:
                loss = self.merged(rows, self._plain_loss(result), loss)
            self._memo.keep(outcome, loss, self._loss_bytes + 8 * len(outcome))
        return loss

    def losses_from(self, rules: RuleList) -> list[Loss]:
        """For each rule and for the default, the loss if the list began there."""
        losses = self._memo.get(rules)
        if losses is None:
            losses = [self.loss(rules.default)]
            for rule, rows in zip(rules.rules[::-1], self.evidence.applying_each(rules)[::-1]):
                losses.append(self.merged(rows, self.loss(rule.outcome), losses[-1]))
            losses.reverse()
            self._memo.keep(rules, losses, (self._loss_bytes + 100) * len(losses))
        return losses


class Labels(Goal[int]):
    """A wrong label loses 1, so a loss is the mask of the wrong rows."""

    def __init__(self, syntax: Syntax) -> None:
        super().__init__(syntax)
        grammar = syntax.grammar
        self._wanted = grammar.tool(Wanted)
        self._right = dict(zip(self._wanted.terminals, self._wanted.rows))
        self._outcomes = self._wanted.terminals
        has_labels = all(self._outcomes)
        has_chain = has_labels and syntax.conditional and syntax.conditions.conjoins
        if syntax.chains_truths and not has_chain and not syntax.branches:
            self._outcomes = list(TRUTHS)
        elif not has_labels:  # where IF is all there is, the inputs must serve as outcomes
            fitting = [
                part for part in grammar.terminals if issubclass(part.node.ret, syntax.type_)
            ]
            self._outcomes = [(part,) for part in fitting if not part.reads] or list(TRUTHS)

    def best_outcome(self, rows: int) -> Subtree:
        return min(self._outcomes, key=lambda outcome: (self.loss(outcome) & rows).bit_count())

    def outcome_for(self, row: int, current: Subtree, rng: Rng) -> Subtree | None:
        bit = 1 << row
        right = [outcome for outcome in self._outcomes if not self.loss(outcome) & bit]
        return pick(right, rng) if right else None

    def draw_row(self, loss: int, within: int, rng: Rng) -> int:
        return draw_row(loss & within or within, rng)

    def spread(self, loss: int) -> float:
        return math.sqrt(loss.bit_count())

    def better(self, loss: int, other: int) -> int:
        return (loss ^ other) & other

    def stakes(self, loss: int, otherwise: int, within: int) -> Stakes:
        changed = (loss ^ otherwise) & within
        return Stakes(changed & otherwise, changed & loss)

    def purity(self, outcome: Subtree, otherwise: int, within: int) -> Stakes:
        wrong = self.loss(outcome) & within
        return Stakes(within ^ wrong, wrong)

    def merged(self, rows: int, inside: int, outside: int) -> int:
        return outside ^ (rows & (inside ^ outside))

    def _plain_loss(self, outcome: Subtree) -> int:
        if self._wanted.is_truth:
            return self.evidence.rows(Test(outcome)) ^ self._wanted.rows[True]
        right = self._right.get(outcome)
        if right is None:
            are_right = self._values(outcome) == self._samples.wanted
            right = pack(np.broadcast_to(are_right, self.evidence.count))
        return self.evidence.everything ^ right

    def _values(self, outcome: Subtree) -> Any:
        """What an outcome gives: one value, or a column."""
        part = outcome[0]
        if not part.arity and not part.is_input and not part.acts and not part.meaning:
            return self.syntax.grammar.value_of(part)
        values = self._samples.values(outcome)
        if values is None:
            raise CannotRun
        return values


class Squares(Goal[Floats]):
    """A row loses its weight times its squared distance from its target.

    ``targets`` has a number for each row, or several, such as the classes' shares.
    """

    def __init__(self, syntax: Syntax, targets: Floats, weights: Floats | None = None) -> None:
        super().__init__(syntax)
        self._count, self._targets = self.evidence.count, targets
        self._weights = np.ones(self._count) if weights is None else weights
        self._loss_bytes = 8 * self._count

    def draw_row(self, loss: Floats, within: int, rng: Rng) -> int:
        sums = (loss * unpack(within, self._count)).cumsum()
        if not sums[-1]:
            return draw_row(within, rng)
        return int(sums.searchsorted((1 - rng.random()) * sums[-1]))

    def spread(self, loss: Floats) -> float:
        return math.sqrt(loss @ loss)

    def better(self, loss: Floats, other: Floats) -> int:
        return pack(loss < other)

    def stakes(self, loss: Floats, otherwise: Floats, within: int) -> Stakes:
        gains = (otherwise - loss) * unpack(within, self._count)
        sizes = np.abs(gains)
        unit = float(sizes.max()) / (2**_DIGITS_OF_A_STAKE - 1) or 1
        wholes = np.rint(sizes / unit).astype(np.uint8)
        digits = [pack(wholes & (1 << place) != 0) for place in range(_DIGITS_OF_A_STAKE)]
        return Stakes(pack(gains > 0), pack(gains < 0), digits, unit)

    def merged(self, rows: int, inside: Floats, outside: Floats) -> Floats:
        return np.where(unpack(rows, self._count), inside, outside)
