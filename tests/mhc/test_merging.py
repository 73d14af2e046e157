import math
import operator
import random
from array import array
from functools import partial
from types import SimpleNamespace

import numpy as np
import pytest
from deap import base, gp, tools

from deap_mhc import eaMerge, mutEdit

from .test_merge import Layer
from .test_trees import UNTYPED, assert_well_typed


class Score(base.Fitness):
    weights = (1.0,)


class Genes(list):
    pass


class Packed(array):
    def __deepcopy__(self, memo):
        return scored(Packed(self.typecode, self), self.fitness.values)


class Vector(np.ndarray):
    def __deepcopy__(self, memo):
        return scored(self.copy(), self.fitness.values)


class Tree(gp.PrimitiveTree):
    pass


def scored(individual, values=()):
    individual.fitness = Score(values)
    return individual


def set_one(genes):
    genes[random.randrange(len(genes))] = 1
    return (genes,)


def search(start, evaluate, mutate, ngen, size=30, **options):
    """Return the population, the best score in it at each generation, and the batches mapped."""
    batches = []
    toolbox = base.Toolbox()
    toolbox.register("evaluate", lambda genes: (evaluate(genes),))
    toolbox.register("mutate", mutate)
    toolbox.register("map", lambda call, batch: batches.append(batch) or map(call, batch))
    stats = tools.Statistics(lambda individual: individual.fitness.values[0])
    stats.register("best", np.nanmax)
    random.seed(0)
    population = [scored(start()) for _ in range(size)]
    result, logbook = eaMerge(population, toolbox, ngen, stats, verbose=False, **options)
    assert result is population and len(population) == size
    assert logbook.select("nevals") == list(map(len, batches)) == [size] * len(logbook)
    return population, logbook.select("best"), batches


@pytest.mark.parametrize(
    "start",
    [
        lambda: Genes([0] * 200),
        lambda: Packed("b", [0] * 200),
        lambda: np.zeros(200, int).view(Vector),
    ],
)
def test_improvements_from_many_mutants_are_combined(start):
    fame = []
    population, best, batches = search(
        start, sum, set_one, 6, halloffame=SimpleNamespace(update=fame.extend)
    )
    assert len(fame) == 7 * 30
    assert best[-1] > 80  # one at a time would give 6
    assert population[0].fitness.values == (sum(population[0]),) == (best[-1],)
    assert {(type(each), len(each)) for batch in batches for each in batch} == {
        (type(start()), 200)
    }


@pytest.mark.parametrize("size", [1, 2, 30])
def test_the_best_is_never_lost_and_nan_is_worst(size):
    def rugged(genes):
        draw = random.Random(bytes(genes)).random()
        return math.nan if draw < 0.2 and any(genes) else sum(genes) * draw

    mutate = partial(mutEdit, gene=partial(random.randrange, 4))
    population, best, batches = search(lambda: Genes([0] * 9), rugged, mutate, 40, size)
    assert best == sorted(best) and best[-1] > 0
    assert best[-1] == np.nanmax([rugged(each) for batch in batches for each in batch])
    assert best[-1] == rugged(population[0])


def test_edits_that_are_always_fatal_together_cost_almost_nothing():
    viable = {(0,) * 900}  # only what was reached one edit at a time

    def raise_one(genes):
        was_viable = tuple(genes) in viable
        genes[random.randrange(len(genes))] += 1
        if was_viable:
            viable.add(tuple(genes))
        return (genes,)

    def evaluate(genes):
        return sum(genes) if tuple(genes) in viable else -1

    _, best, _ = search(lambda: Genes([0] * 900), evaluate, raise_one, 30, size=8)
    assert best[-1] >= 28  # of the 30 that never merging would reach


def test_edits_that_help_alone_and_harm_in_pairs_are_sorted_out():
    def evaluate(genes):
        return sum(genes) - 5 * sum(map(operator.and_, genes[:10], genes[10:20]))

    _, best, _ = search(lambda: Genes([0] * 120), evaluate, flip_one, 60, target=110)
    assert best[-1] == 110 and len(best) < 45  # one at a time would take 110


def flip_one(genes):
    genes[random.randrange(len(genes))] ^= 1
    return (genes,)


@pytest.mark.parametrize(("sign", "limit"), [(1, 60), (-1, 20)])
def test_a_guess_keeps_the_length_limits_of_the_mutation(sign, limit):
    mutate = partial(mutEdit, gene=random.random, min_len=20, max_len=60)
    _, best, batches = search(lambda: Genes(range(40)), lambda x: sign * len(x), mutate, 12)
    assert all(20 <= len(each) <= 60 for batch in batches for each in batch)
    assert best[-1] == sign * limit  # 20 steps in 12 generations


def test_trees_stay_well_formed_and_within_a_static_limit():
    grow = partial(gp.mutUniform, expr=partial(gp.genFull, min_=1, max_=2), pset=UNTYPED)
    mutate = gp.staticLimit(len, 150)(gp.staticLimit(operator.attrgetter("height"), 6)(grow))
    _, best, batches = search(lambda: Tree(gp.genFull(UNTYPED, 2, 2)), len, mutate, 12)
    for tree in (each for batch in batches for each in batch):
        assert_well_typed(tree, object)
        assert tree.height <= 6 and len(tree) <= 150
    assert best[-1] > 140


def test_genes_without_equality_need_a_key_and_are_never_shared():
    def widen(layers):
        random.choice(layers).units += 1
        return (layers,)

    def units(layers):
        return sum(layer.units for layer in layers)

    def start():
        return Genes(Layer(f"kind {k}", 0) for k in range(20))

    with pytest.raises(ValueError, match="key=vars"):
        search(start, lambda _: 1 / 0, widen, 5)
    _, best, batches = search(start, units, widen, 5, key=operator.attrgetter("kind"))
    assert best[-1] > 30
    assert all(each.fitness.values == (units(each),) for batch in batches for each in batch)


def test_a_mutant_that_equals_its_parent_is_drawn_again():
    def seldom(genes):
        return flip_one(genes) if random.random() < 0.7 else (genes,)

    _, _, batches = search(lambda: Genes([0] * 9), sum, seldom, 1)
    assert list(map(sum, batches[1])) == [1] * 30


def test_a_mutant_that_differs_in_an_attribute_alone_is_evaluated():
    def start():
        genes = Genes([0] * 9)
        genes.rate = 0
        return genes

    def either(genes):
        if random.random() < 0.5:
            return flip_one(genes)
        genes.rate += 1
        return (genes,)

    assert search(start, operator.attrgetter("rate"), either, 10)[1] == list(range(11))


def test_an_attribute_with_an_item_for_each_gene_keeps_one():
    def start():
        genes = Genes([0] * 40)
        genes.strategy = [1.0] * 40
        return genes

    def grow_or_set(genes):
        if random.random() < 0.5:
            return set_one(genes)
        place = random.randrange(len(genes))
        genes.insert(place, 1)
        genes.strategy.insert(place, 1.0)
        return (genes,)

    _, best, batches = search(start, sum, grow_or_set, 6)
    assert all(len(each) == len(each.strategy) for batch in batches for each in batch)
    assert best[-1] > 12  # edits that keep the length are still merged


def test_nan_does_not_push_the_best_out_of_the_hall_of_fame():
    def evaluate(genes):
        return math.nan if genes[0] or genes[1] else sum(genes)

    fame = tools.HallOfFame(3)
    _, best, _ = search(lambda: Genes([0] * 6), evaluate, flip_one, 9, halloffame=fame)
    assert [each.fitness.values[0] for each in fame] == [best[-1], 3, 3]


def test_a_seed_repeats_a_run():
    mutate = partial(mutEdit, gene=partial(random.randrange, 4))
    runs = [search(lambda: Genes([0]), sum, mutate, 8)[0] for _ in range(2)]
    assert runs[0] == runs[1]


def test_bad_input_is_named_before_anything_is_evaluated():
    toolbox = base.Toolbox()
    toolbox.register("evaluate", lambda _: 1 / 0)
    with pytest.raises(ValueError, match="no 'mutate'"):
        eaMerge([scored(Genes([1]))], toolbox, 1)
    toolbox.register("mutate", set_one)
    with pytest.raises(ValueError, match="empty"):
        eaMerge([], toolbox, 1)
    with pytest.raises(ValueError, match="ngen"):
        eaMerge([scored(Genes([1]))], toolbox, -1)
    with pytest.raises(TypeError, match="one number"):
        eaMerge([scored(Genes([1]))], toolbox, 1, target=(1.0,))
    with pytest.raises(TypeError, match=r"in place.*got set"):
        eaMerge([{1}], toolbox, 1)


@pytest.mark.parametrize("mutate", [lambda genes: genes, lambda genes: None])
def test_a_mutation_that_returns_no_tuple_is_named(mutate):
    with pytest.raises(TypeError, match="in a tuple"):
        search(lambda: Genes([0]), sum, mutate, 1)
