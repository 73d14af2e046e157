import itertools
import pickle
import random
from array import array
from copy import deepcopy

import numpy as np
import pytest
from deap import algorithms, base, tools
from rapidfuzz.distance import Levenshtein

from deap_mhc import cxMHC, mutEdit
from problems import hdf, royal_road, royal_road_epistatic, royal_road_ordered
from problems._individuals import GenomeMin
from problems.royal_road import RoyalRoad
from problems.royal_road_epistatic import EpistaticRoad
from problems.royal_road_ordered import OrderedRoad


def genomes(n, longest=30):
    rng = random.Random(n)
    for _ in range(300):
        letters = rng.choices([0, 1, n // 2, n - 1], k=rng.randrange(longest))
        # Large ints that are equal need not be one object.
        yield [int(str(letter)) for letter in letters for _ in range(rng.randint(1, 3))]


def block_starts(genome, k):
    return [genome[i] for i in range(len(genome)) if genome[i : i + k] == [genome[i]] * k]


def test_the_papers_example_is_an_optimum():
    genome = ["ABCD".index(letter) for letter in "DDDBCABBBBDDAAACCCBCCC"]
    assert RoyalRoad(4, 3).evaluate(genome) == (0,)
    assert RoyalRoad(4, 4).evaluate(genome) == (75_000,)


@pytest.mark.parametrize(("n", "k"), [(2, 1), (8, 3), (16, 5), (1000, 4)])
def test_fitness_follows_the_papers_definition(n, k):
    for genome in genomes(n):
        expected = 100_000 - len(set(block_starts(genome, k))) * 100_000 / n
        assert RoyalRoad(n, k).evaluate(genome) == pytest.approx((expected,))


def test_ordered_blocks_agree_with_brute_force():
    for genome in genomes(8, longest=10):
        starts = block_starts(genome, 3)
        longest = max(
            size
            for size in range(5)
            for series in itertools.combinations(starts, size)
            if list(series) == sorted(set(series))
        )
        assert OrderedRoad(8, 3).blocks(genome) == longest


def test_epistasis_has_one_optimum_and_blocks_that_harm():
    road = EpistaticRoad(8, 1, epistasis=3, seed=0)
    sets = [frozenset(s) for size in range(9) for s in itertools.combinations(range(8), size)]
    fitness = {letters: road.evaluate(list(letters))[0] for letters in sets}
    for letters in sets:
        partners = {i: sum(2**j for j in range(3) if (i + 1 + j) % 8 in letters) for i in letters}
        worth = sum(road.worth[i][partners[i]] for i in letters)
        assert fitness[letters] == pytest.approx(100_000 * (1 - worth / 8))
    assert [len(letters) for letters in sets if fitness[letters] <= 0] == [8]
    assert any(fitness[letters | {i}] > fitness[letters] for letters in sets for i in range(8))


def test_no_epistasis_is_the_plain_road():
    for genome in genomes(8):
        assert EpistaticRoad(8, 3, 0, 0).evaluate(genome) == RoyalRoad(8, 3).evaluate(genome)


def test_hdf_is_the_levenshtein_distance_to_a_target_that_the_seed_fixes():
    toolbox = base.Toolbox()
    targets = [hdf.register(toolbox, n=16, size=80, seed=seed).target for seed in (0, 1, 1)]
    assert targets[0] != targets[1] == targets[2]
    assert len(targets[2]) == 80
    for genome in genomes(16, longest=60):
        assert toolbox.evaluate(genome) == (Levenshtein.distance(genome, targets[2]),)


def test_hdf_takes_its_letters_from_the_users_target():
    toolbox = base.Toolbox()
    hdf.register(toolbox, target="banana")
    assert {toolbox.gene() for _ in range(200)} == set("abn")
    assert toolbox.evaluate("bandana") == (1,)


@pytest.mark.parametrize("problem", [hdf, royal_road, royal_road_epistatic, royal_road_ordered])
def test_register_serves_stock_eaSimple(problem):
    random.seed(0)
    toolbox = base.Toolbox()
    problem.register(toolbox, n=4)
    toolbox.register("select", tools.selTournament, tournsize=5)
    toolbox.register("mate", cxMHC)
    toolbox.register("mutate", mutEdit, gene=toolbox.gene)
    population = toolbox.population(n=100)
    assert {gene for genome in population for gene in genome} == set(range(4))
    assert set(map(len, population)) <= set(range(1, 51))
    before = sum(toolbox.evaluate(genome)[0] for genome in population)
    algorithms.eaSimple(population, toolbox, 0.9, 0.5, 8, verbose=False)
    assert sum(genome.fitness.values[0] for genome in population) < 0.7 * before

    evaluate, genome = pickle.loads(pickle.dumps((toolbox.evaluate, population[0])))
    for form in (tuple(genome), np.array(genome), array("i", genome), bytes(genome)):
        assert evaluate(form) == genome.fitness.values


@pytest.mark.parametrize("n", [8, 256, 257])
def test_the_last_letter_counts_and_a_stray_gene_is_refused(n):
    road = RoyalRoad(n, 2)
    assert road.letters([n - 1, n - 1, 0, 0, n - 1]) == [n - 1, 0]
    assert road.blocks([]) == 0
    for gene in (-1, n, 2**70, "a", 0.5, None):
        with pytest.raises(ValueError, match="genes are the integers"):
            road.evaluate([0, gene])


@pytest.mark.parametrize(
    ("problem", "options", "message"),
    [
        (royal_road, {"n": 0}, "n must"),
        (royal_road, {"k": 2.5}, "k must"),
        (royal_road_ordered, {"init_len": 0}, "init_len must"),
        (royal_road_epistatic, {"epistasis": 8}, "from 0 to 7"),
        (royal_road_epistatic, {"n": 64, "epistasis": 40}, "from 0 to 16"),
        (hdf, {"size": 0}, "size must"),
        (hdf, {"target": []}, "at least one gene"),
        (hdf, {"n": 4, "target": [1, 4]}, "gene 4 is not among 0 to 3"),
    ],
)
def test_bad_options_register_nothing(problem, options, message):
    toolbox = base.Toolbox()
    with pytest.raises((TypeError, ValueError), match=message):
        problem.register(toolbox, **options)
    assert set(vars(toolbox)) == {"clone", "map"}


def test_a_clone_has_its_own_fitness_and_attributes():
    genome = GenomeMin([1, 2])
    genome.fitness.values = (3,)
    plain = deepcopy(genome)
    genome.notes = ["a"]
    annotated = deepcopy(genome)
    del genome.fitness.values, genome[0], genome.notes[0]
    assert plain == annotated == [1, 2]
    assert plain.fitness.wvalues == annotated.fitness.wvalues == (-3,)
    assert annotated.notes == ["a"]
