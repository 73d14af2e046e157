"""The record that every experiment returns."""

import itertools
from collections.abc import Callable, Sequence
from typing import Any

Progress = Callable[[], Any] | None


class Recorder:
    """Give it to a loop as `stats`, then call `record` with the loop's logbook.

    :ivar best: The best individual of any generation so far.
    """

    def __init__(self, progress: Progress = None) -> None:
        self.fields: list[str] = []
        self.best: Any = None
        self._progress = progress
        self._fitnesses: list[float] = []
        self._sizes: list[int] = []

    def compile(self, population: Sequence[Any]) -> dict[str, Any]:
        scores = [individual.fitness.wvalues for individual in population]
        leader = population[scores.index(max(scores))]
        if self.best is None or leader.fitness >= self.best.fitness:
            self.best = leader
        if self._progress and self._sizes:  # the first call sees the initial population
            self._progress()
        self._fitnesses.append(float(leader.fitness.values[0]))
        self._sizes.append(len(leader))
        return {}

    def record(self, logbook: Any, target: float | None, **extra: Any) -> dict[str, Any]:
        """The run is solved if its best fitness is `target` or better."""
        fitness = self.best.fitness
        return {
            "best": float(fitness.values[0]),
            "generations": len(self._sizes) - 1,
            "evaluations": sum(logbook.select("nevals")),
            "solved": bool(
                target is not None and fitness.wvalues[0] >= target * fitness.weights[0]
            ),
            "size": len(self.best),
            "best_by_generation": self._fitnesses,
            "size_by_generation": self._sizes,
            "evaluations_by_generation": list(itertools.accumulate(logbook.select("nevals"))),
            **extra,
        }
