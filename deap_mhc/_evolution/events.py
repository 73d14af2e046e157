"""Count what a crossover does to fitness."""

import functools
import math
import operator
import random
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np


class CrossoverEvents:
    """Counts what any `mate` does to fitness, through `toolbox.decorate("mate", events)`.

    An event is *advantageous* if a child beats both parents, *deleterious* if both parents beat
    both children, and otherwise *neutral*. Each event evaluates the children, and any parent
    without a valid fitness. Events in other processes are not counted.

    :param weights: The fitness weights, for individuals without a `fitness`.
    :param group: Bins the keys of `by_fitness`, for example `round`.
    :param generators: Those to restore after `evaluate`, so that counting does not change the run.
        By default, `random`, `numpy.random` and the `rng` of `mate`. `()` is much faster.
    :ivar by_fitness: A `Counter` of events for each mean fitness of the parents.

    >>> from deap import base, tools
    >>> toolbox = base.Toolbox()
    >>> toolbox.register("mate", tools.cxOnePoint)
    >>> events = CrossoverEvents(lambda genes: (sum(genes),), weights=(1.0,))
    >>> toolbox.decorate("mate", events)
    >>> toolbox.mate([1, 0], [0, 1])
    ([1, 1], [0, 0])
    >>> print(events)
    1 crossovers: 0.00% deleterious, 0.00% neutral, 100.00% advantageous
    """

    KINDS = ("deleterious", "neutral", "advantageous")

    def __init__(
        self,
        evaluate: Callable[[Any], Sequence[float]],
        *,
        weights: Sequence[float] | None = None,
        group: Callable[[float], Any] | None = None,
        generators: Iterable[Any] | None = None,
    ) -> None:
        if not callable(evaluate):
            raise TypeError(f"evaluate must be a function, got {type(evaluate).__name__}")
        self.by_fitness: dict[Any, Counter[str]] = {}
        self._evaluate, self._weights, self._group = evaluate, weights, group
        self._generators = None if generators is None else tuple(generators)

    @property
    def counts(self) -> Counter[str]:
        """The number of events of each kind."""
        total = Counter(dict.fromkeys(self.KINDS, 0))
        for counts in self.by_fitness.values():
            total.update(counts)
        return total

    @property
    def rates(self) -> dict[str, float]:
        """The share of events of each kind."""
        counts = self.counts
        return {kind: counts[kind] / max(1, counts.total()) for kind in self.KINDS}

    def __str__(self) -> str:
        shares = ", ".join(f"{rate:.2%} {kind}" for kind, rate in self.rates.items())
        return f"{self.counts.total():,} crossovers: {shares}"

    def __call__(self, mate: Callable[..., Any]) -> Callable[..., Any]:
        return functools.partial(self._observe, mate)  # unlike a closure, it pickles

    def _observe(self, mate: Any, /, ind1: Any, ind2: Any, *args: Any, **options: Any) -> Any:
        fitness = getattr(ind1, "fitness", None)
        weights = self._weights or getattr(fitness, "weights", None)
        if not weights:
            raise TypeError(
                f"{type(ind1).__name__} has no fitness that tells better from worse: "
                "pass weights= to CrossoverEvents"
            )
        rng = options.get("rng")
        if fitness is not None and fitness.valid and ind2.fitness.valid:
            parents = [fitness.values, ind2.fitness.values]
        else:
            parents = self._evaluate_aside((ind1, ind2), rng)
        result = mate(ind1, ind2, *args, **options)
        children = self._evaluate_aside((ind1, ind2) if result is None else result, rng)

        best_child = max([tuple(map(operator.mul, values, weights)) for values in children])
        first, second = [tuple(map(operator.mul, values, weights)) for values in parents]
        if best_child > first and best_child > second:
            kind = "advantageous"
        else:
            kind = "deleterious" if best_child < first and best_child < second else "neutral"
        level = (parents[0][0] + parents[1][0]) / 2
        if math.isnan(level):
            level = math.nan  # one object, and so one key
        elif self._group and math.isfinite(level):
            level = self._group(level)
        if level not in self.by_fitness:
            self.by_fitness[level] = Counter(dict.fromkeys(self.KINDS, 0))
        self.by_fitness[level][kind] += 1
        return result

    def _evaluate_aside(self, individuals: Iterable[Any], rng: Any) -> list[Sequence[float]]:
        generators = self._generators
        if generators is None:
            generators = (random, np.random) if rng in (None, random) else (random, np.random, rng)
        rewinds = list(map(_rewinder, generators))
        try:
            return list(map(self._evaluate, individuals))
        finally:
            for rewind in rewinds:
                rewind()


def _rewinder(generator: Any) -> Callable[[], Any]:
    """A function that puts the generator back to where it is now."""
    if isinstance(generator, np.random.Generator):
        bits = generator.bit_generator
        return functools.partial(setattr, bits, "state", bits.state)
    if hasattr(generator, "get_state"):
        return functools.partial(generator.set_state, generator.get_state())
    if hasattr(generator, "getstate") and not isinstance(generator, random.SystemRandom):
        return functools.partial(generator.setstate, generator.getstate())
    return lambda: None
