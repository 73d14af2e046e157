"""Variation under Logic(pset, samples=X), on each way to write a set of thresholds."""

import operator
import pickle
import random

import numpy as np
import pandas as pd
import pytest
from deap import gp

from deap_canonical import Logic, cxCanonical, genRules, mutRule

from .zoo import assert_well_formed, if_positive, if_then_else, iflte

# The ranges do not overlap, and neither holds 0 or 1, so a threshold shows whose it is.
RANGES = {"x0": (1000, 2000), "x1": (-0.002, -0.001)}
X = np.random.default_rng(0).uniform(*zip(*RANGES.values()), size=(3000, 2))


def policy(root, primitives):
    pset = gp.PrimitiveSetTyped("MAIN", [float] * 2, root, "x")
    for function, *slots, result in primitives:
        pset.addPrimitive(function, slots, result)
    for label in "abc" if root is str else ():
        pset.addTerminal(label, str)
    return pset


LT, IF = (operator.lt, float, float, bool), (if_then_else, bool, str, str, str)
AND, OR = ((gate, bool, bool, bool) for gate in (operator.and_, operator.or_))
NOT, SUB = (operator.not_, bool, bool), (operator.sub, float, float, float)
SETS = {
    "IF": policy(str, [IF, LT, AND, NOT]),
    "IF alone": policy(str, [IF, (operator.ge, float, float, bool)]),
    "four arguments": policy(str, [(iflte, float, float, str, str, str)]),
    "sign of a difference": policy(str, [(if_positive, float, str, str, str), SUB]),
    "Boolean": policy(bool, [LT, AND, OR, NOT]),
    "Boolean without NOT": policy(bool, [LT, AND, OR]),
    "Boolean with IF": policy(bool, [LT, AND, NOT, (if_then_else, bool, bool, bool, bool)]),
    "columns": policy(
        str,
        [
            (np.where, bool, str, str, str),
            (np.less, float, float, bool),
            (np.logical_and, bool, bool, bool),
        ],
    ),
}
each_set = pytest.mark.parametrize("pset", SETS.values(), ids=SETS)


def results(tree, pset, rows):
    function = gp.compile(tree, pset)
    return np.array([function(*row) for row in rows.tolist()])


def thresholds(tree):
    """Each input that is compared with a number, and that number."""
    for head, *pair in zip(tree, tree[1:], tree[2:]):
        values = [getattr(node, "value", None) for node in pair if head.arity]
        for name, value in (values, values[::-1]) if values else ():
            if name in RANGES and isinstance(value, float):
                yield name, value


def lists(logic, count, rng, *bounds):
    return [gp.PrimitiveTree(genRules(logic, *bounds, rng=rng)) for _ in range(count)]


@each_set
def test_thresholds_come_from_the_range_of_their_own_input(pset):
    logic, rng = Logic(pset, samples=X), random.Random(0)
    trees, found = lists(logic, 40, rng), []
    for _ in range(150):
        for child in cxCanonical(*rng.sample(trees, 2), logic=logic, max_len=60, rng=rng):
            mutRule(child, logic=logic, max_len=60, rng=rng)
            assert_well_formed(child, pset)
            assert len(child) <= 60
            found += thresholds(child)
    inside = [RANGES[name][0] <= value <= RANGES[name][1] for name, value in found]
    # Edits of subtrees may put another input beside a threshold.
    assert len(found) > 500 and np.mean(inside) > 0.85


@each_set
def test_new_rules_decide_some_of_the_samples(pset):
    logic = Logic(pset, samples=X[:200])
    trees = lists(logic, 50, random.Random(0), 1, 1)
    assert sum(len(set(results(tree, pset, X[:200]))) == 2 for tree in trees) >= 46


@each_set
def test_children_trade_their_results_on_a_real_sample(pset):
    rng, traded = random.Random(0), 0
    trees = lists(Logic(pset, samples=X), 30, rng)
    for row in X[:5, None]:
        logic = Logic(pset, samples=row)
        for _ in range(20):
            parents = [gp.PrimitiveTree(tree) for tree in rng.sample(trees, 2)]
            before, fallbacks = [results(t, pset, row)[0] for t in parents], logic.fallbacks.total()
            cxCanonical(*parents, logic=logic, rng=rng)
            if logic.fallbacks.total() == fallbacks:
                assert [results(tree, pset, row)[0] for tree in parents] == before[::-1]
                traded += before[0] != before[1]
    assert traded > 20


def test_crossover_finds_a_narrow_disagreement_and_ignores_one_outside_the_samples():
    pset, rng = SETS["IF"], random.Random(0)
    logic = Logic(pset, samples=X)

    def changes(one, two):
        texts = [f"if_then_else(lt(x0, {value}), 'a', 'b')" for value in (one, two)]
        pairs = [[gp.PrimitiveTree.from_string(t, pset) for t in texts] for _ in range(50)]
        return sum(str(cxCanonical(*pair, logic=logic, rng=rng)[0]) != texts[0] for pair in pairs)

    assert changes(1500.0, 1550.0) > 40
    assert changes(3000.0, 9000.0) == 0


@pytest.mark.parametrize(("name", "start"), [("x0", 1500.0), ("x1", -0.0015)])
def test_a_threshold_moves_on_the_scale_of_its_input(name, start):
    pset, rng = SETS["IF"], random.Random(0)
    logic = Logic(pset, samples=X)
    parent = gp.PrimitiveTree.from_string(f"if_then_else(lt({name}, {start}), 'a', 'b')", pset)
    children = [mutRule(gp.PrimitiveTree(parent), logic=logic, rng=rng)[0] for _ in range(500)]
    values = [c[3].value for c in children if c[:3] + c[4:] == parent[:3] + parent[4:]]
    values = [value for value in values if isinstance(value, float)]
    steps = np.subtract(values, start) / np.ptp(RANGES[name])
    assert len(values) > 150 and 0.02 < np.median(np.abs(steps)) < 0.15
    assert -0.51 < steps.min() < -0.2 and 0.2 < steps.max() < 0.51
    assert max(len(repr(value)) for value in values) <= 10


def test_an_oblique_boundary_is_found():
    pset, rng = policy(bool, [LT, AND, OR, SUB]), random.Random(0)
    rows = np.random.default_rng(0).uniform(size=(300, 2))
    logic, wanted = Logic(pset, samples=rows), rows[:, 0] - rows[:, 1] < 0.3

    def cost(tree):
        return np.sum(gp.compile(tree, pset)(*rows.T) != wanted) + len(tree) / 2

    def climb():
        best = lists(logic, 1, rng)[0]
        for _ in range(400):
            best = min(mutRule(gp.PrimitiveTree(best), logic=logic, rng=rng)[0], best, key=cost)
        return cost(best)

    assert any(climb() <= 5 for _ in range(20))  # about one in five does


def test_whole_numbers_categories_flags_and_gaps_get_tests_of_their_kind():
    pset = gp.PrimitiveSetTyped("MAIN", [int, str, bool, float], complex)
    pset.renameArguments(ARG0="count", ARG1="sign", ARG2="flag", ARG3="level")
    pset.addPrimitive(if_then_else, [bool, complex, complex], complex)
    pset.addPrimitive(operator.lt, [int, int], bool, "fewer")
    pset.addPrimitive(operator.lt, [float, float], bool)
    pset.addPrimitive(operator.eq, [str, str], bool)
    pset.addPrimitive(operator.neg, [float], float)
    pset.addTerminal(1j, complex)
    pset.addTerminal(2j, complex)
    table = pd.DataFrame(
        {
            "count": range(10, 70),
            "sign": ["neg", "pos", "it's"] * 20,
            "flag": [True, False] * 30,
            "level": [np.nan, np.inf, *np.linspace(5, 6, 58)],
        }
    )
    logic, rng, constants = Logic(pset, samples=table), random.Random(0), set()
    for tree in lists(logic, 150, rng):
        assert_well_formed(mutRule(tree, logic=logic, rng=rng)[0], pset)
        assert {gp.compile(tree, pset)(*row) for row in table[:3].values} <= {1j, 2j}
        constants |= {(node.ret, node.value) for node in tree if not node.arity}
    assert {value for type_, value in constants if type_ is str} == {"sign", "neg", "pos", "it's"}
    assert {type(value) for type_, value in constants if type_ is int} == {str, int}
    assert (bool, "flag") in constants


def test_a_primitive_with_effects_is_never_run_on_the_samples():
    calls = []

    def probe(value):
        calls.append(value)
        return value

    pset = policy(str, [IF, LT, (probe, float, float)])
    logic, rng = Logic(pset, samples=X), random.Random(0)
    trees = lists(logic, 60, rng)
    for _ in range(200):
        mutRule(cxCanonical(*rng.sample(trees, 2), logic=logic, rng=rng)[0], logic=logic, rng=rng)
    assert not calls and any("probe" in str(tree) for tree in trees)


def test_one_seed_gives_one_result_with_a_used_or_pickled_logic():
    logic = Logic(SETS["sign of a difference"], samples=X)

    def run(logic):
        rng = random.Random(0)
        trees = lists(logic, 2, rng)
        for _ in range(60):
            mutRule(cxCanonical(*trees, logic=logic, rng=rng)[0], logic=logic, rng=rng)
        return [*map(str, trees)]

    assert run(logic) == run(logic) == run(pickle.loads(pickle.dumps(logic)))
