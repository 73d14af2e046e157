import multiprocessing
import random
import statistics
from collections import Counter

import numpy as np
import pytest
from deap import base, creator, tools

from deap_canonical import eaRace

creator.create("RaceMax", base.Fitness, weights=(1.0,))
creator.create("RaceMin", base.Fitness, weights=(-1.0,))
creator.create("RaceBoth", base.Fitness, weights=(1.0, -1.0))
creator.create("Runner", list, fitness=creator.RaceMax)
creator.create("ArrayRunner", np.ndarray, fitness=creator.RaceMin)
creator.create("TwoGoals", list, fitness=creator.RaceBoth)


def noisy_ones(genes, seed):
    random.seed(hash((seed, *genes)))  # as users do, though it is the loop's generator too
    return (sum(genes) + random.gauss(0, 2),)


def noise(genes, seed):
    return (random.Random(hash((seed, *genes))).gauss(0, 1),)


def race(evaluate, kind=creator.Runner, size=30, ngen=25, seed=0, map_=map, **options):
    toolbox = base.Toolbox()
    toolbox.register("evaluate", evaluate)
    toolbox.register("map", map_)
    toolbox.register("mate", tools.cxUniform, indpb=0.5)
    toolbox.register("mutate", tools.mutFlipBit, indpb=0.1)
    random.seed(seed)
    population = [kind([random.randint(0, 1) for _ in range(12)]) for _ in range(size)]
    return eaRace(population, toolbox, 0.5, 0.8, ngen, **{"verbose": False} | options)


def test_it_finds_the_best_through_noise_and_keeps_no_other_score():
    fame, stats = tools.HallOfFame(3), tools.Statistics(lambda each: each.fitness.values[0])
    stats.register("mean", statistics.mean)
    population, logbook = race(noisy_ones, halloffame=fame, stats=stats)
    assert len(population) == 30 and sum(population[0]) >= 11
    assert [*fame] == tools.selBest(population, 1) == population[:1]
    assert [each.fitness.valid for each in population] == [True] + [False] * 29
    assert population[0].fitness.values == (logbook[-1]["winner"],)
    assert logbook.select("gen") == [*range(26)] and logbook[-1]["mean"] > logbook[0]["mean"] + 2


def test_it_minimises_arrays_and_nan_never_wins():
    def cost(genes, seed):
        return np.nan if genes[0] == 0 else noisy_ones(genes.tolist(), seed)[0]

    winner = race(cost, creator.ArrayRunner)[0][0]
    assert winner[0] == 1 and winner.sum() <= 2


def test_on_pure_noise_the_winner_is_unbiased_and_its_error_is_true():
    lasts = [race(noise, size=10, ngen=8, seed=seed)[1][-1] for seed in range(80)]
    means = [last["winner"] for last in lasts]
    assert abs(statistics.mean(means)) < 3 * statistics.stdev(means) / 80**0.5
    errors = statistics.mean(last["stderr"] for last in lasts)
    assert errors == pytest.approx(statistics.stdev(means), rel=0.25)


def test_rounds_share_new_seeds_equals_play_once_and_the_better_play_more():
    rounds = []

    def noted(function, games):
        rounds.append([(tuple(genes), seed) for genes, seed in games])
        return map(function, games)

    race(lambda genes, seed: (sum(genes),), map_=noted)
    seeds = [{seed for _, seed in games} for games in rounds]
    assert sum(map(len, seeds)) == len(set().union(*seeds))
    for games, shared in zip(rounds, seeds):
        assert len(set(games)) == len(games)
        assert set(Counter(genes for genes, _ in games).values()) == {len(shared)}
    first, second = ({genes for genes, _ in games} for games in rounds[:2])
    assert min(map(sum, second)) >= max(map(sum, first - second))
    assert len(second) == 12 and len(seeds[4]) == 6


@pytest.mark.parametrize("size", [2, 3, 30])
def test_it_never_passes_its_budget_and_uses_most_of_it(size):
    for budget in (130, 171, 400, 3000):
        trials = []

        def counted(genes, seed, trials=trials):
            trials.append(seed)
            return noise(genes, seed)

        _, logbook = race(counted, size=size, ngen=None, max_evaluations=budget)
        assert 0.9 * budget - 100 < len(trials) == sum(logbook.select("nevals")) <= budget


def test_a_pool_changes_no_result():
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert race(noisy_ones, ngen=4, map_=pool.map) == race(noisy_ones, ngen=4)


@pytest.mark.parametrize(
    ("evaluate", "options", "message"),
    [
        (noise, {"kind": creator.TwoGoals}, "one objective, but the fitness has 2"),
        (lambda genes, seed: (1, 2), {}, "one number for a trial"),
        (noise, {"max_evaluations": 50}, r"at least \d+ for 30 individuals"),
        (noise, {"ngen": None}, "cannot both be None"),
        (noise, {"size": 1}, "at least 2 individuals"),
    ],
)
def test_bad_input_is_refused(evaluate, options, message):
    with pytest.raises(ValueError, match=message):
        race(evaluate, **options)


@pytest.mark.parametrize("evaluate", [lambda genes: (0,), lambda genes, target=5: (target,)])
def test_an_evaluate_without_a_seed_is_refused(evaluate):
    with pytest.raises(TypeError, match="add `seed`"):
        race(evaluate)


def test_an_attribute_tells_individuals_apart():
    population, toolbox = [creator.Runner([1]) for _ in range(9)], base.Toolbox()
    for gain, each in enumerate(population):
        each.gains = np.array([gain, 0])
    toolbox.register("evaluate", lambda each, seed: (each.gains[0],))
    assert eaRace(population, toolbox, 0, 0, 2, verbose=False)[0][0].gains[0] == 8


def test_an_interrupted_run_keeps_its_last_generation():
    def stopping(genes, seed):
        if sum(genes) == 6:
            raise KeyboardInterrupt
        return (sum(genes),)

    population, toolbox = [creator.Runner([]) for _ in range(9)], base.Toolbox()
    toolbox.register("evaluate", stopping)
    toolbox.register("mutate", lambda genes: (creator.Runner([*genes, 1]),))
    random.seed(0)
    with pytest.raises(KeyboardInterrupt):
        eaRace(population, toolbox, 0, 1, 50, verbose=False)
    assert sum(population[0]) == 5
