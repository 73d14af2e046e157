"""The set of `RuleListClassifier`, with a logic and a fitness, for a loop of your own."""

import math
import random
from typing import Any

import numpy as np
from deap import gp
from numpy.typing import NDArray

from deap_canonical import Logic, count_errors, mutRule, rules
from deap_canonical.tables._inputs import as_table, has_names, matched
from deap_canonical.tables._language import Label, count_tests
from deap_canonical.tables._training import ClassTraining
from problems._genomes import population
from problems._individuals import TreeMin

PRICE = 0.125
# Lest a nearly perfect tree grow for the sake of single rows, this share always counts as wrong.
_FLOOR = 0.02
# Samples have no weights. So if rows differ in weight, each gets this many copies on average.
_COPIES, _MOST_SAMPLES = 4, 50_000


class Table:
    """Fitness is the square root of a tree's errors, plus `price` for each test, and is minimised.

    :ivar pset: A typed set that compares the columns with constants, and gives a label.
    :ivar logic: Its `Logic`, with up to 20,000 of the rows as samples, and their labels as wanted.

    >>> problem = Table([[1.0], [2.0], [3.0]], ["low", "low", "high"])
    >>> tree = gp.PrimitiveTree.from_string("'low'", problem.pset)
    >>> problem.errors(tree), problem.predict(tree, [[9.0]]).tolist()
    (1, ['low'])
    """

    def __init__(
        self,
        X: Any,
        y: Any,
        *,
        price: float = PRICE,
        sample_weight: Any = None,
        class_weight: Any = None,
    ) -> None:
        if not 0 <= price < np.inf:
            raise ValueError(f"price must be a number of at least 0, got {price!r}")
        self.price, self._training = price, ClassTraining(X, y, sample_weight, class_weight)
        self.pset, sample = self._training.language.pset, self._training.sample
        numbers = sample.targets.argmax(axis=1)
        weights = sample.weights * self._training.sample_costs[numbers]
        self._copies = min(_COPIES, _MOST_SAMPLES / len(weights)) if np.ptp(weights) else 1
        ends = np.floor(weights.cumsum() * self._copies / weights.mean() + 0.5)
        drawn = np.repeat(np.arange(len(weights)), np.diff(ends, prepend=0).astype(int))
        labels = np.fromiter((node.value for node in self.pset.terminals[Label]), object)
        self.logic = Logic(
            self.pset, samples=sample.frame().iloc[drawn], wanted=labels[numbers[drawn]]
        )
        self._floor = _FLOOR * len(drawn)

    def errors(self, tree: gp.PrimitiveTree) -> int:
        """The number of samples of `logic` that the tree gets wrong."""
        return count_errors(tree, logic=self.logic)

    def tests(self, tree: gp.PrimitiveTree) -> int:
        return count_tests(tree)

    def evaluate(self, tree: gp.PrimitiveTree) -> tuple[float]:
        errors = (self.errors(tree) + self._floor) / self._copies
        return (math.sqrt(errors) + self.price * count_tests(tree),)

    def predict(self, tree: gp.PrimitiveTree, X: Any) -> NDArray[Any]:
        """The tree's label for each row of a table that has the columns of the first one."""
        table, columns = as_table(X), self._training.columns
        table = matched(table, columns, self._training.by_name) if has_names(X) else table
        if table.shape[1] != len(columns):
            raise ValueError(f"X has {table.shape[1]} columns, and must have {len(columns)}")
        labels = gp.compile(tree, self.pset)(*[column.values(table) for column in columns])
        return np.broadcast_to(labels, len(table)).copy()

    def rules(self, tree: gp.PrimitiveTree) -> str:
        """A tree as text, in the words of `RuleListClassifier.rules_`."""
        return rules(tree, logic=self.logic)

    def individual(self) -> TreeMin:
        """A random tree, usually of one rule."""
        tree = TreeMin([random.choice(self.pset.terminals[Label])])
        return mutRule(tree, logic=self.logic)[0]


def register(toolbox: Any, X: Any, y: Any, **options: Any) -> Table:
    """Register `individual`, `population` and `evaluate`. The options are those of `Table`."""
    problem = Table(X, y, **options)
    toolbox.register("individual", problem.individual)
    toolbox.register("population", population, toolbox.individual)
    toolbox.register("evaluate", problem.evaluate)
    return problem
