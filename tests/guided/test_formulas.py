"""Numbers in ``wanted``. The oracles are gp.compile and numpy's least squares."""

import copy
import functools
import itertools
import math
import operator
import random

import numpy as np
import pytest
from deap import gp

from deap_canonical import Logic, cxCanonical, genRules, mutRule, rules
from deap_canonical._variation.least_squares import fit

X = np.random.default_rng(0).uniform(-2, 2, (200, 2))
A, B = X.T
REGIMES = np.where(A < 0.5, 2 * np.sin(B) + 1, A * B - 3)


def if_(test, then, otherwise):
    return then if test else otherwise


def if_less(a, b, then, otherwise):
    return then if a < b else otherwise


def protected_division(a, b):
    try:
        return a / b
    except ZeroDivisionError:
        return 1


def untyped(*more):
    pset = gp.PrimitiveSet("MAIN", 2, "x")
    for function, arity in [(operator.add, 2), (operator.mul, 2), (math.sin, 1), *more]:
        pset.addPrimitive(function, arity)
    return pset


def typed_scalars():
    pset = gp.PrimitiveSetTyped("MAIN", [float, float], float, "x")
    for function in (operator.add, operator.sub, operator.mul):
        pset.addPrimitive(function, [float, float], float)
    pset.addPrimitive(math.sin, [float], float)
    pset.addPrimitive(if_, [bool, float, float], float)
    pset.addPrimitive(operator.lt, [float, float], bool)
    pset.addPrimitive(operator.and_, [bool, bool], bool)
    return pset


def typed_columns():
    """No constant can stand where a column belongs."""
    column = np.ndarray
    pset = gp.PrimitiveSetTyped("MAIN", [column, column], column, "x")
    for function in (np.add, np.multiply):
        pset.addPrimitive(function, [column, column], column)
        pset.addPrimitive(function, [column, float], column, f"{function.__name__}_number")
    pset.addPrimitive(np.sin, [column], column)
    pset.addPrimitive(np.where, [bool, column, column], column)
    pset.addPrimitive(np.greater, [column, float], bool)
    return pset


SETS = {
    "typed scalars": typed_scalars,
    "typed columns": typed_columns,
    "untyped, and no AND": lambda: untyped((if_, 3), (operator.lt, 2)),
    "a branch": lambda: untyped((if_less, 4)),
}


def results(tree, pset):
    function = gp.compile(tree, pset)
    return (
        function(A, B) if pset.ret is np.ndarray else np.array([function(*r) for r in X.tolist()])
    )


def climbed(pset, y, steps, seed=0):
    logic, rng = Logic(pset, samples=X, wanted=y), random.Random(seed)

    @functools.cache
    def cost(text):
        return (np.mean((results(text, pset) - y) ** 2) + 1e-20) * 1.006 ** text.count("(")

    trees = [gp.PrimitiveTree(genRules(logic, rng=rng)) for _ in range(2)]
    for _ in range(steps):
        children = cxCanonical(*map(copy.copy, trees), logic=logic, rng=rng)
        for index, tree in enumerate(trees):
            (mutant,) = mutRule(copy.copy(tree), logic=logic, rng=rng)
            assert gp.PrimitiveTree.from_string(str(mutant), pset)  # it is well typed
            trees[index] = min(mutant, children[index], tree, key=lambda each: cost(str(each)))
    return trees[0], logic


@pytest.mark.parametrize("name", SETS)
def test_regimes_are_recovered_with_short_numbers(name):
    pset = SETS[name]()
    tree, logic = climbed(pset, REGIMES + np.random.default_rng(1).normal(0, 0.05, len(X)), 40)
    assert np.abs(results(tree, pset) - REGIMES).max() < 0.1
    assert len(rules(tree, logic=logic).rows) == 2 and len(tree) <= 20
    assert all(len(node.format()) <= 6 for node in tree if not node.arity)


@pytest.mark.parametrize(
    "y", [A**3 + A**2 + A, B * np.sin(A * B), np.sin(3 * A) - 2], ids=["cubic", "nested", "scaled"]
)
def test_a_set_without_a_conditional_finds_terms_beyond_its_bank(y):
    tree, logic = climbed(untyped(), y, 60)
    assert results(tree, untyped()) == pytest.approx(y, abs=1e-9)
    assert len(tree) <= 12 and rules(tree, logic=logic).startswith("ALWAYS")


def test_noise_gives_a_constant():
    noise = np.random.default_rng(2).normal(5, 1, len(X))
    (node,), _ = climbed(typed_scalars(), noise, 20)
    assert node.value == pytest.approx(noise.mean(), abs=0.03)


def test_whole_numbers_are_numbers_too_unless_each_is_a_terminal():
    pset, y = typed_scalars(), np.rint(100 * A).astype(int)
    assert np.abs(results(climbed(pset, y, 3)[0], pset) - y).max() < 1
    for label in (0.0, 5.0):
        pset.addTerminal(label, float)
    tree, _ = climbed(pset, 5 * (A > 0), 3)
    assert set(results(tree, pset)) == {0, 5}


def test_children_of_failing_trees_are_finite_on_every_sample():
    pset = untyped((math.exp, 1), (math.log, 1), (operator.pow, 2), (if_, 3), (operator.lt, 2))
    logic, rng = Logic(pset, samples=X, wanted=REGIMES), random.Random(0)
    parents = ["log(x0)", "exp(exp(exp(exp(x0))))", "pow(x0, x1)", "if_(lt(log(x0), x1), x0, x1)"]
    parents += ["mul(1e308, mul(1e308, x0))", "if_(lt(x0, 9.0), x0, log(x1))"]
    for text in parents * 5:
        (child,) = mutRule(gp.PrimitiveTree.from_string(text, pset), logic=logic, rng=rng)
        assert np.mean((results(child, pset) - REGIMES) ** 2) <= 1.01 * REGIMES.var()


def test_crossover_joins_the_terms_of_two_formulas():
    pset = untyped()
    logic = Logic(pset, samples=X, wanted=np.sin(A * B) + 2 * A * A * B)
    one, two = (
        gp.PrimitiveTree.from_string(t, pset) for t in ("sin(mul(x0, x1))", "mul(x1, mul(x0, x0))")
    )
    child, _ = cxCanonical(one, two, logic=logic)
    assert str(child) == "add(sin(mul(x0, x1)), mul(2.0, mul(x1, mul(x0, x0))))"


def test_limits_hold_and_a_seed_gives_one_result():
    def children(logic):
        rng, tree = random.Random(0), gp.PrimitiveTree.from_string("x0", logic.pset)
        return [copy.copy(mutRule(tree, logic=logic, max_len=13, rng=rng)[0]) for _ in range(30)]

    logic = Logic(typed_scalars(), samples=X, wanted=REGIMES)
    first = children(logic)
    assert 8 < max(map(len, first)) <= 13
    assert [*map(str, first)] == [*map(str, children(logic))]


@pytest.mark.parametrize(
    ("functions", "message"),
    [
        ([operator.mul], r"a sum: add pset.addPrimitive\(operator.add, 2\)"),
        ([operator.add], r"a coefficient: add pset.addPrimitive\(operator.mul, 2\)"),
    ],
)
def test_a_set_that_cannot_spell_a_formula_is_told_what_to_add(functions, message):
    pset = gp.PrimitiveSet("MAIN", 2)
    pset.addPrimitive(math.cos, 1)
    for function in functions:
        pset.addPrimitive(function, 2)
    with pytest.raises(ValueError, match=message):
        Logic(pset, samples=X, wanted=A)


def test_a_primitive_that_may_use_state_is_named_and_never_called():
    calls = []

    def counted(x):
        calls.append(x)
        return x

    with pytest.warns(UserWarning, match="leave out counted"):
        logic = Logic(untyped((counted, 1), (protected_division, 2)), samples=X, wanted=A / B)
    tree = gp.PrimitiveTree.from_string("counted(x0)", logic.pset)
    assert "counted" not in str(mutRule(tree, logic=logic, rng=random.Random(0))[0])
    assert not calls


@pytest.mark.parametrize("seed", range(20))
def test_no_single_change_betters_the_chosen_terms(seed):
    rng = np.random.default_rng(seed)
    terms = rng.normal(size=(7, 7)) @ rng.normal(1, 1, size=(7, 60))
    y, weights = rng.normal(size=3) @ terms[:3] + rng.normal(9, 1, 60), rng.uniform(0.5, 2, 60)
    prices, roots = rng.uniform(0.05, 0.3, 7), np.sqrt(weights)

    def loss(chosen):
        columns = np.c_[terms[list(chosen)].T, np.ones(60)]
        return np.linalg.lstsq(columns * roots[:, None], y * roots, rcond=None)[1][0]

    def cost(chosen):
        return math.log(loss(chosen)) + prices[list(chosen)].sum()

    found = fit(np.r_[terms, [y]], weights, seed % 4, prices, 0)
    assert found.loss == pytest.approx(loss(found.chosen))
    rounded = found.coefficients @ terms[found.chosen] + found.constant
    assert weights @ (rounded - y) ** 2 < 1.07 * found.loss
    for out, new in itertools.product([None, *found.chosen], [None, *range(7)]):
        assert cost({*found.chosen, new} - {out, None}) > cost(found.chosen) - 1e-8


def test_a_true_pole_is_found_and_a_false_one_is_not_used():
    pset = untyped((protected_division, 2), (operator.neg, 1))
    assert str(climbed(pset, A / B, 5)[0]) == "protected_division(x0, x1)"
    outlier = 30 * (np.abs(A / B) == np.abs(A / B).max())
    assert (
        fit(np.array([(A / B) ** 3, A + outlier]), np.ones(200), 0, np.full(1, 0.1), 0).chosen == []
    )


@pytest.mark.parametrize(
    ("samples", "message"),
    [(np.where(X > 1.9, np.nan, X), "leave out x., as a sample"), (X.astype("i1"), "astype")],
)
def test_an_input_that_formulas_cannot_use_is_named(samples, message):
    with pytest.warns(UserWarning, match=message):
        Logic(untyped(), samples=samples, wanted=A)
