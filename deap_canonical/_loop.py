"""The generational loop of Bearpark and Keane."""

import random
from collections.abc import Callable
from typing import Any

from deap import tools

from ._canonical import canonicalize
from ._codebook import kernels
from ._crossover import cxCanonical
from ._grow import Rng
from ._limits import MAX_HEIGHT, MAX_LEN, WHOLE_NUMBER, check_limits, fits, overwrite
from ._logic import Logic, check_logic

_RETRIES = 3
_MOST_REMEMBERED = 200_000


def eaCanonical(
    population: list[Any],
    toolbox: Any,
    cxpb: float,
    mutpb: float,
    ngen: int,
    stats: Any = None,
    halloffame: Any = None,
    verbose: bool = __debug__,
    *,
    logic: Logic,
    replacement: float = 1.0,
    canonical_crossover: float | None = None,
    elite: int = 1,
    target: float | None = None,
    redraws: int = 0,
    max_len: int = MAX_LEN,
    max_height: int = MAX_HEIGHT,
    rng: Rng = random,
) -> tuple[list[Any], tools.Logbook]:
    """``algorithms.eaSimple`` with canonical generations.

    The toolbox needs ``select``, ``mate``, ``mutate`` and ``evaluate``. A variation that
    passes ``max_len`` or ``max_height`` is undone, and tried up to three times more.

    :param replacement: the share of generations whose parents are put in canonical form.
    :param canonical_crossover: the share that cross with ``cxCanonical`` instead of
        ``toolbox.mate``; at most ``replacement``, and by default half of it. With both at
        zero the loop is conventional GP.
    :param elite: how many of the best pass unchanged into the next generation.
    :param target: stop once the first fitness value is this good.
    :param redraws: how often to mutate a child again while it behaves like an earlier one.
        This never calls ``evaluate``: trees of pure logic are judged on about 64 inputs
        or cases, and others by their text. It pays where there are few cases.
    """
    if canonical_crossover is None:
        canonical_crossover = replacement / 2
    check_logic(logic)
    check_limits(max_len, max_height)
    _check_rates(
        cxpb=cxpb, mutpb=mutpb, replacement=replacement, canonical_crossover=canonical_crossover
    )
    if canonical_crossover > replacement:
        raise ValueError(
            f"canonical_crossover ({canonical_crossover}) cannot exceed replacement ({replacement})"
        )
    for name, count in (("ngen", ngen), ("elite", elite), ("redraws", redraws)):
        if not isinstance(count, WHOLE_NUMBER) or count < 0:
            raise ValueError(f"{name} must be a whole number from 0 up, got {count!r}")
    if len(population) <= elite:
        raise ValueError(f"the population ({len(population)}) must be larger than elite ({elite})")
    limits: dict[str, Any] = {"max_len": max_len, "max_height": max_height}
    breeder = _Breeder(toolbox, logic, limits, redraws, rng)

    logbook = tools.Logbook()
    logbook.header = ["gen", "nevals"] + (stats.fields if stats else [])
    offspring = population
    if redraws:
        for individual in population:
            breeder.is_new(individual)
    for generation in range(ngen + 1):
        if generation:
            crosses = _is_due(generation, canonical_crossover, replacement)
            elites = [toolbox.clone(best) for best in tools.selBest(population, elite)]
            parents = toolbox.select(population, len(population) - elite)
            if _is_due(generation, replacement, replacement):
                parents = breeder.canonical(parents)
            offspring = elites + breeder.breed(parents, cxpb, mutpb, crosses)
        unscored = [individual for individual in offspring if not individual.fitness.valid]
        for individual, values in zip(unscored, toolbox.map(toolbox.evaluate, unscored)):
            individual.fitness.values = values
        population[:] = offspring
        if halloffame is not None:
            halloffame.update(population)
        record = stats.compile(population) if stats else {}
        logbook.record(gen=generation, nevals=len(unscored), **record)
        if verbose:
            print(logbook.stream)
        if target is not None and any(
            each.fitness.wvalues[0] >= target * each.fitness.weights[0] for each in population
        ):
            break
    return population, logbook


def _check_rates(**rates: float) -> None:
    for name, rate in rates.items():
        if not 0 <= rate <= 1:
            raise ValueError(f"{name} must be from 0 to 1, got {rate!r}")


def _is_due(generation: int, rate: float, replacement: float) -> bool:
    """Spread ``rate`` of all generations evenly over those that replace."""

    def count(total: int, share: float) -> int:
        return int(total * share + 1e-9)

    replaced = count(generation, replacement)
    if replaced == count(generation - 1, replacement):
        return False
    return count(replaced, rate / replacement) > count(replaced - 1, rate / replacement)


class _Breeder:
    def __init__(
        self, toolbox: Any, logic: Logic, limits: dict[str, Any], redraws: int, rng: Rng
    ) -> None:
        self._toolbox, self._logic, self._limits = toolbox, logic, limits
        self._redraws, self._rng = redraws, rng
        self._seen: set[int] = set()

    def canonical(self, parents: list[Any]) -> list[Any]:
        """Canonical copies. Selection repeats the best, and each is rewritten only once."""
        forms = {id(parent): parent for parent in parents}
        for key, parent in forms.items():
            copy = self._toolbox.clone(parent)
            forms[key] = canonicalize(copy, logic=self._logic, **self._limits)[0]
            if copy != parent:
                # The behaviour is the same, but fitness may count size too.
                del copy.fitness.values
        return [forms[id(parent)] for parent in parents]

    def breed(self, parents: list[Any], cxpb: float, mutpb: float, canonical: bool) -> list[Any]:
        toolbox, rng = self._toolbox, self._rng
        children = [toolbox.clone(parent) for parent in parents]
        for pair in zip(children[::2], children[1::2]):
            if rng.random() < cxpb:
                if canonical:
                    cxCanonical(*pair, logic=self._logic, choose="any", rng=rng, **self._limits)
                    del pair[0].fitness.values, pair[1].fitness.values
                else:
                    self._vary(toolbox.mate, *pair)
        for child in children:
            if rng.random() < mutpb:
                self._vary(toolbox.mutate, child)
            if self._redraws:
                self._make_new(child)
        return children

    def _vary(self, operator: Callable[..., Any], *trees: Any) -> None:
        book = self._logic.book(trees[0])
        before = [tree[:] for tree in trees]
        for _ in range(1 + _RETRIES):
            after = [child[:] for child in operator(*trees)]
            accepted = all(fits(*pair, book, **self._limits) for pair in zip(after, before))
            for tree, nodes in zip(trees, after if accepted else before):
                overwrite(tree, nodes)
            if accepted:
                for tree in trees:
                    del tree.fitness.values
                return

    def _make_new(self, child: Any) -> None:
        familiar = child[:]
        for _ in range(self._redraws):
            # A child that kept its fitness is a plain copy, and so has been seen.
            if not child.fitness.valid and self.is_new(child):
                return
            overwrite(child, familiar)
            self._vary(self._toolbox.mutate, child)
        self.is_new(child)

    def is_new(self, individual: Any) -> bool:
        if len(self._seen) >= _MOST_REMEMBERED:
            self._seen.clear()
        count = len(self._seen)
        if self._logic.all_logic:
            book = self._logic.book(individual)
            self._seen.add(kernels().fingerprint(book.encode(individual), book.cases, book.default))
        else:
            self._seen.add(hash(str(individual)))
        return len(self._seen) > count
