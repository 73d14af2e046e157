"""The one way to run a problem on linear genomes, with a chosen crossover and mutation."""

import math
import random
from collections.abc import Callable
from functools import partial
from typing import Any

from deap import tools

from deap_mhc import cxMHC, eaSteadyState, mutEdit
from problems.search.record import Progress, Recorder
from problems.search.settings import Search

Operator = Callable[..., tuple[Any, ...]]


def evolve(
    toolbox: Any,
    search: Search,
    seed: int,
    *,
    target: float | None,
    progress: Progress = None,
    key: Callable[[Any], Any] | None = None,
    observe: Callable[[Operator], Operator] | None = None,
) -> tuple[dict[str, Any], Any]:
    """Return the run's record and its best individual.

    :param toolbox: With the problem's `gene`, `population` and `evaluate`.
    :param key: What MHC compares of a gene.
    :param observe: A decorator for the crossover.
    """
    mate = crossover(search, key)
    toolbox.mate = observe(mate) if observe else mate
    toolbox.mutate = mutation(search, toolbox.gene)
    toolbox.register("select", tools.selTournament, tournsize=search.tournament)
    random.seed(seed)
    recorder = Recorder(progress)
    _, logbook = eaSteadyState(
        toolbox.population(n=search.population),
        toolbox,
        cxpb=0 if search.operator == "none" else search.cxpb,
        mutpb=search.mutpb,
        ngen=search.generations,
        stats=recorder,
        verbose=False,
        tournsize=search.loser_tournament,
        target=target,
    )
    return recorder.record(logbook, target), recorder.best


# The operators are closures, since a partial with keywords costs half a microsecond more a call.
def crossover(search: Search, key: Callable[[Any], Any] | None = None) -> Operator:
    max_len, sc_share = search.max_len, search.sc_share
    points: Any = search.points
    variant = 1 if search.operator == "mhc1" else 2
    standard = partial(_cross_and_cut if search.oversize == "cut" else _cross_or_undo, max_len)

    def homologous(ind1: Any, ind2: Any) -> tuple[Any, Any]:
        if sc_share and random.random() < sc_share:
            return standard(ind1, ind2)
        # The paper draws from all best alignments, and these genomes have no special ends.
        return cxMHC(
            ind1, ind2, variant=variant, points=points, key=key, keep_ends=False, max_len=max_len
        )

    return standard if search.operator == "sc" else homologous


def _cross_and_cut(max_len: int, ind1: Any, ind2: Any) -> tuple[Any, Any]:
    tools.cxMessyOnePoint(ind1, ind2)
    del ind1[max_len:], ind2[max_len:]
    return ind1, ind2


def _cross_or_undo(max_len: int, ind1: Any, ind2: Any) -> tuple[Any, Any]:
    first, second = tools.cxMessyOnePoint(ind1[:], ind2[:])
    if len(first) <= max_len and len(second) <= max_len:
        ind1[:], ind2[:] = first, second
    return ind1, ind2


def mutation(search: Search, gene: Callable[[], Any]) -> Operator:
    rate, max_len = search.mutation_rate, search.max_len
    duppb, cutpb, segment = search.duppb, search.cutpb, search.segment

    def edit(individual: Any) -> tuple[Any]:
        return mutEdit(
            individual,
            gene,
            inspb=rate,
            delpb=rate,
            subpb=rate,
            duppb=duppb,
            cutpb=cutpb,
            segment=segment,
            max_len=max_len,
        )

    return edit if search.mutation == "edit" else partial(umad, gene, search.umad_rate, max_len)


def umad(gene: Callable[[], Any], rate: float, max_len: int, individual: Any) -> tuple[Any]:
    """Uniform mutation by addition and deletion, a baseline.

    Each gene gets a new neighbour with probability `rate`. Then each is deleted with probability
    rate / (1 + rate), which keeps the expected length. What passes `max_len` is cut off.
    """
    for place in _chosen_places(len(individual), rate):
        individual.insert(place + (random.random() < 0.5), gene())
    for place in _chosen_places(len(individual), rate / (1 + rate)):
        del individual[place]
    del individual[max_len:]
    if not individual:  # or it could never grow again
        individual.append(gene())
    return (individual,)


def _chosen_places(length: int, rate: float) -> list[int]:
    """Each place with this probability, last first. The gaps are drawn, not each place."""
    places: list[int] = []
    log_miss = math.log1p(-rate) if rate < 1 else -math.inf
    while rate and (length := length - 1 - int(math.log(1 - random.random()) / log_miss)) >= 0:
        places.append(length)
    return places
