import pickle
import random

import numpy as np
import pytest
from deap import algorithms, base, gp, tools

from deap_mhc import CrossoverEvents, cxMHC


class Maximum(base.Fitness):
    weights = (1.0,)


class Individual(list):
    def __init__(self, genes):
        super().__init__(genes)
        self.fitness = Maximum()


def total(genes):
    return (sum(genes),)


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize(
    ("children", "kind"),
    [
        ((0, 5), "advantageous"),
        ((4, 4), "neutral"),
        ((0, 3), "neutral"),
        ((2, 0), "neutral"),
        ((1, 1), "deleterious"),
    ],
)
def test_events_are_as_the_paper_defines_them(children, kind, sign):
    def mate(ind1, ind2):  # in place, with no result
        ind1[0], ind2[0] = sign * children[0], sign * children[1]

    events = CrossoverEvents(total, weights=(sign,))
    events(mate)(ind1=[2 * sign], ind2=[4 * sign])
    assert +events.counts == {kind: 1} and events.rates[kind] == 1
    assert events.by_fitness == {3 * sign: events.counts}


def test_valid_parents_are_not_evaluated_and_no_fitness_is_assigned():
    seen = []
    events = CrossoverEvents(lambda genes: seen.append(genes[:]) or total(genes), group=round)
    a, b = Individual([1, 0]), Individual([0, 1])
    a.fitness.values, b.fitness.values = (0.9,), (1.2,)
    events(tools.cxOnePoint)(a, b)
    assert seen == [[1, 1], [0, 0]] and a.fitness.values == (0.9,)
    assert list(events.by_fitness) == [1]


def test_the_children_that_a_limit_returns_are_the_ones_judged():
    events = CrossoverEvents(total)
    mate = events(gp.staticLimit(sum, 1)(tools.cxOnePoint))
    mate(Individual([1, 0]), Individual([0, 1]))
    assert events.counts["neutral"] == 1


@pytest.mark.parametrize("make_rng", [lambda seed: random, random.Random, np.random.default_rng])
def test_a_run_with_a_noisy_evaluator_is_not_disturbed(make_rng):
    def run(watched):
        random.seed(0)
        np.random.seed(0)
        rng, toolbox = make_rng(0), base.Toolbox()

        def evaluate(genes):
            return (sum(genes) + random.gauss(0, 1) + np.random.normal() + rng.random(),)

        toolbox.register("evaluate", evaluate)
        toolbox.register("mate", cxMHC, max_len=30, rng=rng)
        toolbox.register("mutate", tools.mutFlipBit, indpb=0.1)
        toolbox.register("select", tools.selTournament, tournsize=2)
        events = CrossoverEvents(evaluate)
        if watched:
            toolbox.decorate("mate", events)
        population = [Individual(random.choices([0, 1], k=20)) for _ in range(21)]
        algorithms.eaSimple(population, toolbox, 1.0, 0.3, 5, verbose=False)
        assert events.counts.total() == 50 * watched
        return [(genes, genes.fitness.values) for genes in population]

    assert run(watched=True) == run(watched=False)


def test_a_decorated_mate_pickles():
    toolbox = base.Toolbox()
    toolbox.register("mate", cxMHC, variant=1)
    toolbox.decorate("mate", CrossoverEvents(total, weights=(1,)))
    assert pickle.loads(pickle.dumps(toolbox.mate))([0, 0], [1, 1]) == ([0, 1], [1, 0])


def test_fitness_that_is_not_a_number_makes_one_group():
    events = CrossoverEvents(lambda genes: (float("nan"),), weights=(1,), group=round)
    for _ in range(3):
        events(cxMHC)([1, 2], [3, 4])
    assert [+counts for counts in events.by_fitness.values()] == [{"neutral": 3}]


def test_individuals_without_a_fitness_need_weights():
    with pytest.raises(TypeError, match="pass weights="):
        CrossoverEvents(total)(cxMHC)([1, 2], [3, 4])
    assert str(CrossoverEvents(total)).startswith("0 crossovers: 0.00% deleterious")
