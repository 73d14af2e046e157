import itertools
import random

import pytest
from deap import base, gp, tools

from deap_canonical import canonicalize, eaCanonical, mutRule
from problems import robot
from tests import _process


@pytest.fixture
def setting():
    random.seed(0)
    toolbox = base.Toolbox()
    world = robot.register(toolbox)
    toolbox.register("select", tools.selTournament, tournsize=3)
    toolbox.register("mate", gp.cxOnePoint)
    toolbox.register("subtree", gp.genGrow, min_=1, max_=3)
    toolbox.register("mutate", gp.mutUniform, expr=toolbox.subtree, pset=robot.PSET)
    return toolbox, {"logic": world.logic, "verbose": False}


@pytest.mark.parametrize(
    ("replacement", "crossover"), [(0, 0), (0.25, 0.25), (0.75, 0.5), (1, 0.5), (1, 1), (0.6, 0.1)]
)
def test_rates_apply_to_whole_generations(setting, replacement, crossover):
    toolbox, options = setting
    calls, totals = options["logic"].calls, [(0, 0)]
    stats = tools.Statistics()
    stats.register("calls", lambda _: totals.append((calls["canonicalize"], calls["cxCanonical"])))
    rates = {"replacement": replacement, "canonical_crossover": crossover}
    eaCanonical(toolbox.population(11), toolbox, 1, 0.5, 20, stats, **options, **rates)
    steps = [(b[0] > a[0], b[1] - a[1]) for a, b in itertools.pairwise(totals)]
    assert set(steps) <= {(False, 0), (True, 0), (True, 5)}
    assert sum(replaced for replaced, _ in steps) == 20 * replacement
    assert sum(crossed for _, crossed in steps) == 5 * 20 * crossover


def test_replacement_alone_leaves_canonical_trees(setting):
    toolbox, options = setting
    population = toolbox.population(20)
    assert eaCanonical(population, toolbox, 0, 0, 1, elite=0, **options)[0] is population
    for tree in population:
        assert canonicalize(toolbox.clone(tree), logic=options["logic"])[0] == tree


def test_limits_elitism_fitness_and_map(setting):
    toolbox, options = setting
    mapped = []
    toolbox.register("map", lambda function, trees: mapped.extend(trees) or map(function, trees))
    stats, best = tools.Statistics(lambda tree: tree.fitness.values[0]), tools.HallOfFame(1)
    stats.register("max", max)
    start = [tree for tree in toolbox.population(60) if len(tree) <= 25]
    population, log = eaCanonical(start, toolbox, 0.9, 0.9, 15, stats, best, max_len=25, **options)
    assert max(map(len, population)) <= 25
    assert all(tree.fitness.values == toolbox.evaluate(tree) for tree in population)
    assert log.select("max") == sorted(log.select("max"))
    assert best[0].fitness.values[0] == log[-1]["max"]
    assert sum(log.select("nevals")) == len(mapped)


def test_an_oversized_variation_is_retried_three_times(setting):
    toolbox, options = setting
    tried = []

    def inflate(tree):
        tried.append(str(tree))
        tree[0 : len(tree)] = robot.parse("NOT(" * 500 + "F" + ")" * 500)
        return (tree,)

    toolbox.register("mutate", inflate)
    population, _ = eaCanonical(toolbox.population(2), toolbox, 0, 1, 1, replacement=0, **options)
    assert tried == [str(population[1])] * 4


def test_stops_at_the_target(setting):
    toolbox, options = setting
    population, log = eaCanonical(
        toolbox.population(50), toolbox, 0.9, 0.9, 99, target=2000, **options
    )
    assert len(log) < 99 and max(tree.fitness.values[0] for tree in population) >= 2000


def test_redraws_find_new_behaviour_without_more_evaluations(setting):
    toolbox, options = setting
    toolbox.register("mutate", mutRule, logic=options["logic"])
    scores = {0: 0, 10: 0}
    for redraws, seed in itertools.product(scores, range(3)):
        random.seed(seed)
        population, log = eaCanonical(
            toolbox.population(40), toolbox, 0.5, 0.2, 8, replacement=0, redraws=redraws, **options
        )
        assert max(log.select("nevals")) <= 40
        scores[redraws] += len({tree.fitness.values for tree in population})
    assert scores[10] > 1.5 * scores[0]


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        ({"replacement": 0.2, "canonical_crossover": 0.5}, "cannot exceed"),
        ({"replacement": 50}, "replacement must be a probability from 0 to 1"),
        ({"elite": 4}, "larger than elite"),
        ({"redraws": -1}, "redraws"),
    ],
)
def test_bad_settings_are_refused_before_any_work(setting, bad, message):
    toolbox, options = setting
    population = toolbox.population(4)
    with pytest.raises(ValueError, match=message):
        eaCanonical(population, toolbox, 0.9, 0.9, 5, **options, **bad)
    assert not any(tree.fitness.valid for tree in population)


def test_one_seed_gives_one_result_under_any_hash_seed(monkeypatch):
    script = """
from deap_canonical import rules
from problems import robot
from problems.robot.experiment import run
for operator in ("rules", "paper"):
    program = run(3, operator=operator, population=40, generations=5)["program"]
    print(program, rules(robot.parse(program), logic=robot.load().logic))
"""
    outputs = set()
    for hash_seed in ("1", "2"):
        monkeypatch.setitem(_process.ENVIRONMENT, "PYTHONHASHSEED", hash_seed)
        outputs.add(_process.run_python("-c", script))
    assert len(outputs) == 1
