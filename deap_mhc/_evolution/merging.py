"""A loop for costly fitness on many workers: each generation merges what the last one found."""

from typing import Any

from deap import tools

from .._alignment import distance
from .._edits import Edit, applied
from .._genes import Key, is_copy
from .._genomes import as_list, attributes_of, check_changeable, overwrite
from .._merge import edits_between
from .._shared.logbook import Reporter, evaluate_unscored, has_reached
from .._shared.options import check_target, check_toolbox, whole
from .cloning import cloner
from .reach import Reach, has_fixed_length
from .tournaments import scorer

_REDRAWS = 10
_NEUTRAL_SHARE = 0.1  # of a generation: so many mutants that changed nothing in fitness are merged


def eaMerge(
    population: list[Any],
    toolbox: Any,
    ngen: int,
    stats: Any = None,
    halloffame: Any = None,
    verbose: bool = True,
    *,
    key: Key | None = None,
    target: float | None = None,
) -> tuple[list[Any], tools.Logbook]:
    """Improve the best individual by merging, each generation, the mutations that helped.

    The toolbox needs `evaluate` and `mutate`. A generation is one `toolbox.map` of
    `len(population)` individuals: a *guess*, which is the best so far plus the last generation's
    helpful edits, and mutants of that guess. A guess that proves worse is undone, and the next
    merges half as many mutants. No guess is longer, shorter or taller than `mutate` can make an
    individual. Only genes are merged: a guess has the other attributes of the best, and also its
    length if one of them, such as `strategy`, has an item for each gene.

    The population ends as the last generation, best first, and always holds the best so far.

    :param key: As in `merge`.
    :param target: Stop as soon as the first fitness value is this good.

    >>> import random
    >>> from deap import base, creator
    >>> from deap_mhc import mutEdit
    >>> creator.create("Errors", base.Fitness, weights=(-1.0,))
    >>> creator.create("Text", list, fitness=creator.Errors)
    >>> toolbox = base.Toolbox()
    >>> toolbox.register("evaluate", lambda text: (distance(text, "abracadabra"),))
    >>> toolbox.register("mutate", mutEdit, gene=lambda: random.choice("abcdr"))
    >>> population = [creator.Text("a") for _ in range(20)]
    >>> population, logbook = eaMerge(population, toolbox, 1000, verbose=False, target=0)
    >>> "".join(population[0])
    'abracadabra'
    """
    ngen = whole("ngen", ngen, 0)
    _check(population, toolbox, key, target)
    reporter = Reporter(stats, halloffame, verbose)
    reporter.report(0, evaluate_unscored(population, toolbox), population, population)

    search = _Search(population, toolbox, key)
    for generation in range(1, ngen + 1):
        if has_reached(target, [search.best]):
            break
        batch = search.propose(len(population))
        evaluate_unscored(batch, toolbox)
        population[:] = search.learn(batch)
        reporter.report(generation, len(batch), population, batch)
    return population, reporter.logbook


class _Search:
    """What one generation hands to the next."""

    def __init__(self, population: list[Any], toolbox: Any, key: Key | None) -> None:
        score = scorer(population[0].fitness)
        self._rank = lambda individual: score(individual.fitness)
        self._clone, self._mutate, self._key = cloner(toolbox, population[0]), toolbox.mutate, key
        self._reach = Reach(population, self._mutant_of)
        self.best = self._parent = max(population, key=self._rank)
        self._helpful: list[Any] = []  # mutants of the parent, best first
        self._guess: Any = None
        self._trusted = True  # whether the last guess was as good as the best before it
        self._merged, self._most_merged = 0, len(population)

    def propose(self, size: int) -> list[Any]:
        """The individuals to evaluate. The guess comes first, if there is one."""
        self._guess = self._merge_helpful()
        batch = [] if self._guess is None else [self._guess]
        self._parent = self._guess if batch and self._trusted else self.best
        return batch + [self._new_mutant() for _ in range(size - len(batch))]

    def learn(self, batch: list[Any]) -> list[Any]:
        """Take in their fitness, and return the next population."""
        rank, guess = self._rank, self._guess
        if guess is not None:
            self._trusted = rank(guess) >= rank(self.best)
            more, fewer = max(self._most_merged, 2 * self._merged), max(1, self._merged // 2)
            self._most_merged = more if self._trusted else fewer
        self._reach.note(batch)

        ranked = sorted(batch, key=rank, reverse=True)
        if rank(ranked[0]) >= rank(self.best):  # on a tie too, so as to drift along a plateau
            self.best = ranked[0]
        mutants = [each for each in ranked if each is not guess and each is not self.best]
        better = [each for each in mutants if rank(each) > rank(self._parent)]
        neutral = [each for each in mutants if rank(each) == rank(self._parent)]
        self._helpful = better + neutral[: round(_NEUTRAL_SHARE * len(batch))]
        return ranked if self.best is ranked[0] else [self.best, *ranked[:-1]]

    def _merge_helpful(self) -> Any:
        """The best, with the edits of helpful mutants; or None if none can be added.

        The best is itself a variant of the parent. So if the parent was a bad guess, it is undone.
        A mutant is taken whole or not at all, since its fitness says nothing of its parts.
        """
        base = as_list(self._parent)
        taken: list[Edit] = edits_between(self._parent, self.best, self._key)
        claimed = {claim for edit in taken for claim in edit.claims}
        self._merged = 0
        for mutant in self._helpful:
            if self._merged == self._most_merged:
                break
            edits = edits_between(self._parent, mutant, self._key)
            claims = {claim for edit in edits for claim in edit.claims}
            if edits and claimed.isdisjoint(claims) and self._fits(applied(base, taken + edits)):
                taken += edits
                claimed |= claims
                self._merged += 1
        if not self._merged:
            return None
        guess = self._clone(self.best)
        overwrite(guess, applied(base, taken))
        guess = self._clone(guess)  # so that it shares no mutable gene with the mutants
        del guess.fitness.values
        return guess

    def _fits(self, genes: list[Any]) -> bool:
        if has_fixed_length(self.best):
            return len(genes) == len(self.best)
        return self._reach.allows(genes)

    def _new_mutant(self) -> Any:
        """A mutant that differs from the parent, if `mutate` gives one soon: evaluations cost."""
        for _ in range(_REDRAWS):
            mutant = self._mutant_of(self._parent)
            if _differ(mutant, self._parent):
                break
        del mutant.fitness.values
        return mutant

    def _mutant_of(self, individual: Any) -> Any:
        mutants = self._mutate(self._clone(individual))
        if type(mutants) not in (tuple, list) or len(mutants) != 1:
            raise TypeError(
                f"mutate must return one individual in a tuple, got {type(mutants).__name__}"
            )
        return mutants[0]


def _differ(mutant: Any, parent: Any) -> bool:
    """In their genes, or in an attribute such as a learning rate."""
    if len(mutant) != len(parent) or distance(mutant, parent):
        return True
    new, old = attributes_of(mutant), attributes_of(parent)
    return bool(new) and not is_copy(old, new)


def _check(population: list[Any], toolbox: Any, key: Key | None, target: Any) -> None:
    """Refuse now what would otherwise fail after a generation of costly evaluations."""
    if not len(population):
        raise ValueError("the population is empty")
    check_target(target)
    check_toolbox(toolbox, evaluate=True, mutate=True)
    for individual in population:
        check_changeable(individual, "eaMerge")
    longest = max(population, key=len)
    if distance(longest, toolbox.clone(longest), key=key):
        raise ValueError(
            "the genes of an individual do not equal those of its clone, so nothing could be "
            "merged: define == for them, or pass a key such as key=vars"
        )
