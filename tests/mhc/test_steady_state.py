import math
import random
from array import array
from collections import Counter
from functools import partial
from multiprocessing import get_context

import numpy as np
import pytest
from deap import base, creator, tools
from scipy import stats

from deap_mhc import cxMHC, eaSteadyState, mutEdit
from deap_mhc._evolution.cloning import cloner
from deap_mhc._evolution.tournaments import Tournaments
from problems import hdf
from problems._individuals import GenomeMax

creator.create("SteadyFitness", base.Fitness, weights=(1.0,))
creator.create("SteadyList", list, fitness=creator.SteadyFitness, notes=list)
creator.create("SteadyArray", array, typecode="b", fitness=creator.SteadyFitness)
creator.create("SteadyNumpy", np.ndarray, fitness=creator.SteadyFitness)

run = partial(eaSteadyState, verbose=False)


def onemax(kind=GenomeMax, size=31):
    random.seed(0)
    toolbox = base.Toolbox()
    toolbox.register("evaluate", lambda genome: (int(sum(genome)),))
    toolbox.register("mate", cxMHC, max_len=20)
    toolbox.register("mutate", mutEdit, gene=partial(random.randrange, 2), max_len=20)
    return [kind(random.choices([0, 0, 1], k=20)) for _ in range(size)], toolbox


def scored(values):
    population = [GenomeMax([place]) for place in range(len(values))]
    for individual, value in zip(population, values):
        individual.fitness.values = (value,)
    return population


@pytest.mark.parametrize(
    "kind", [GenomeMax, creator.SteadyList, creator.SteadyArray, creator.SteadyNumpy]
)
def test_it_solves_onemax_and_every_fitness_is_true(kind):
    population, toolbox = onemax(kind)
    result, logbook = run(population, toolbox, 0.5, 0.5, 500, target=20)
    assert result is population
    assert len(set(map(id, population))) == 31
    assert all(each.fitness.values == toolbox.evaluate(each) for each in population)
    assert max(map(sum, population)) == 20
    assert len(logbook) < 500


def test_it_reports_as_eaSimple_does(capsys):
    population, toolbox = onemax()
    evaluated = []
    toolbox.register("map", lambda f, batch: evaluated.extend(batch) or map(f, batch))
    statistics, fame = tools.Statistics(sum), tools.HallOfFame(5)
    statistics.register("best", max)
    _, logbook = eaSteadyState(population, toolbox, 0.3, 0.3, 6, statistics, fame, True)
    assert logbook.select("gen") == list(range(7))
    assert 31 < sum(logbook.select("nevals")) == len(evaluated) < 7 * 31
    distinct = {tuple(each) for each in evaluated}
    assert list(map(sum, fame)) == sorted(map(sum, distinct), reverse=True)[:5]
    assert capsys.readouterr().out.split()[:3] == ["gen", "nevals", "best"]


@pytest.mark.parametrize("batch", [1, 2, 7, 100])
def test_a_generation_is_one_child_for_each_individual(batch):
    population, toolbox = onemax()
    assert run(population, toolbox, 1, 1, 2, batch=batch)[1].select("nevals") == [31] * 3


@pytest.mark.parametrize("tournsize", [1, 10])
def test_the_best_survives_children_that_are_all_worse(tournsize):
    toolbox = base.Toolbox()
    toolbox.register("evaluate", lambda genome: (math.nan,))
    toolbox.register("mutate", lambda genome: (genome,))
    population = scored([math.nan, 3, 1])
    best = population[1]
    run(population, toolbox, 0, 1, 50, tournsize=tournsize)
    assert population[1] is best


def test_it_stops_at_the_child_that_reaches_the_target():
    toolbox = base.Toolbox()
    values = iter(range(1, 100))
    toolbox.register("evaluate", lambda genome: (next(values),))
    toolbox.register("mutate", lambda genome: (genome,))
    assert run(scored([0] * 10), toolbox, 0, 1, 9, target=14)[1].select("nevals") == [0, 10, 4]
    assert len(run(scored([0, 14]), toolbox, 0, 1, 9, target=14)[1]) == 1


def test_winners_are_distributed_as_those_of_selTournament():
    random.seed(0)
    population = scored([0, 1, 1, 1, 2, 2])
    tournaments = Tournaments(population, 3, 3, random)
    ours = Counter(tournaments.winner()[0] for _ in range(20_000))
    theirs = Counter(each[0] for each in tools.selTournament(population, 20_000, 3))
    table = [[counts[place] for place in range(6)] for counts in (ours, theirs)]
    assert stats.chi2_contingency(table).pvalue > 1e-3


class FitnessTwo(base.Fitness):
    weights = (1.0, -1.0)


class FitnessReversed(FitnessTwo):
    def __lt__(self, other):
        return self.wvalues > other.wvalues

    def __le__(self, other):
        return self.wvalues >= other.wvalues


@pytest.mark.parametrize(("kind", "best"), [(FitnessTwo, 1), (FitnessReversed, 2)])
def test_fitnesses_compare_in_their_own_way(kind, best):
    population = scored([0] * 3)
    for individual, values in zip(population, [(1, 5), (1, 4), (0, 0)]):
        individual.fitness = kind(values)
    assert Tournaments(population, 200, 1, random.Random(0)).winner() is population[best]


def test_a_registered_select_chooses_the_parents():
    population, toolbox = scored([5, 1, 9, 2]), base.Toolbox()
    pairs = []
    toolbox.register("select", tools.selWorst)
    toolbox.register("evaluate", lambda genome: (0,))
    toolbox.register("mate", lambda a, b: pairs.append(a + b) or (a, b))
    run(population, toolbox, 1, 0, 1)
    assert pairs[0] == [1, 3]


def test_a_mate_that_returns_one_object_twice_makes_two_individuals():
    population, toolbox = onemax()
    toolbox.register("mate", lambda a, b: (a, a))
    run(population, toolbox, 1, 1, 3)
    assert len(set(map(id, population))) == len(population)


@pytest.mark.parametrize("genes", [[1, "a", 0.5], [[1], {"a": [2]}]])
def test_a_clone_shares_nothing_that_can_change(genes):
    original = creator.SteadyList(genes)
    original.fitness.values, original.notes = (2,), ["note"]
    clone = cloner(base.Toolbox(), original)(original)
    assert (type(clone), clone, vars(clone)) == (type(original), original, vars(original))
    assert clone.fitness is not original.fitness
    assert clone.notes is not original.notes
    assert not any(a is b and isinstance(a, list | dict) for a, b in zip(clone, original))


def test_a_registered_clone_is_used():
    population, toolbox = onemax()
    cloned = []
    toolbox.register("clone", lambda genome: cloned.append(genome) or GenomeMax(genome))
    run(population[:10], toolbox, 0.2, 0.2, 1)
    assert len(cloned) == 10


def test_a_pool_of_spawned_workers_changes_nothing():
    toolbox = base.Toolbox()
    hdf.register(toolbox, size=20)
    toolbox.register("mate", cxMHC)
    toolbox.register("mutate", mutEdit, gene=toolbox.gene)
    results = []
    with get_context("spawn").Pool(1) as pool:
        for mapper in (map, pool.map):
            toolbox.register("map", mapper)
            random.seed(0)
            results.append(run(toolbox.population(n=20), toolbox, 0.9, 0.9, 3, batch=10)[0])
    assert results[0] == results[1]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"cxpb": 2}, "cxpb"),
        ({"mutpb": -1}, "mutpb"),
        ({"ngen": -1}, "ngen"),
        ({"tournsize": 0}, "tournsize"),
        ({"batch": 0}, "batch"),
        ({"target": math.nan}, "target"),
        ({"population": []}, "at least 2"),
        ({"toolbox": base.Toolbox()}, "no 'evaluate'"),
    ],
)
def test_bad_input_is_refused_before_anything_is_evaluated(changes, message):
    population, toolbox = onemax()
    arguments = {"population": population, "toolbox": toolbox, "cxpb": 1, "mutpb": 1, "ngen": 1}
    with pytest.raises(ValueError, match=message):
        run(**{**arguments, **changes})
    assert not any(individual.fitness.valid for individual in population)
