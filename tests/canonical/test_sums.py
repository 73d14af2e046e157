"""Sums in tests and outcomes without wanted values, and the exports that spell arithmetic."""

import copy
import math
import operator
import random
import re
import sqlite3

import numpy as np
import pandas as pd
import pytest
import sympy
from deap import gp

from deap_canonical import Logic, genRules, mutRule, rules
from deap_canonical._variation import edits
from tests.guided.test_formulas import if_, protected_division, typed_scalars

# The inputs' scales differ by a thousand.
X = np.random.default_rng(0).normal([0, 5000], [1, 1000], (400, 2))


def results(tree, pset, rows=X):
    function = gp.compile(tree, pset)
    return np.array([function(*row) for row in rows.tolist()])


def mutants(text, edit, monkeypatch, count=60):
    monkeypatch.setattr(edits, "SHARES", {edit: edits.SHARES[edit]})
    logic, rng = Logic(typed_scalars(), samples=X), random.Random(0)
    parent = gp.PrimitiveTree.from_string(text, logic.pset)
    return [mutRule(copy.copy(parent), logic=logic, rng=rng)[0] for _ in range(count)], logic


@pytest.mark.parametrize(
    "test", ["lt(x0, 0.5)", "lt(-4.5, add(x0, mul(-0.001, x1)))", "lt(mul(5000.0, x0), x1)"]
)
def test_a_tilted_test_passes_as_many_samples_but_other_ones(test, monkeypatch):
    text = f"if_({test}, 1.0, 0.0)"
    trees, logic = mutants(text, edits.tilt, monkeypatch)
    before, afters = results(text, logic.pset), [results(tree, logic.pset) for tree in trees]
    assert all(abs(after.mean() - before.mean()) < 0.01 for after in afters)
    assert 0.005 < np.median([np.mean(after != before) for after in afters]) < 0.25
    conditions = [rules(tree, logic=logic).rows[0].condition for tree in trees]
    assert all(re.fullmatch(r"x\d( [-+] ([\d.e-]+ \* )?x\d)? [<>]=? \S+", c) for c in conditions)


def test_an_outcome_gains_terms_on_the_scale_of_the_results(monkeypatch):
    trees, logic = mutants("if_(lt(x0, 0.0), 2.0, -2.0)", edits.reweigh, monkeypatch)
    sloped = [results(tree, logic.pset) for tree in trees if "x1" in str(tree)]
    assert len(sloped) > 10 and all(np.abs(each).max() < 50 for each in sloped)


def test_whole_inputs_get_no_fractions():
    logic, rng = Logic(typed_scalars(), samples=X.astype(int)), random.Random(0)
    tree = gp.PrimitiveTree.from_string("if_(lt(x0, 0.0), 2.0, -2.0)", logic.pset)
    texts = [str(mutRule(copy.copy(tree), logic=logic, rng=rng)[0]) for _ in range(300)]
    assert not any(re.search(r"mul\(-?0\.\d*[1-9]", text) for text in texts)


def random_trees(logic, count):
    rng = random.Random(0)
    for _ in range(count):
        tree = gp.PrimitiveTree(genRules(logic, rng=rng))
        for _ in range(6):
            mutRule(tree, logic=logic, rng=rng)
        yield tree


def test_sql_gives_the_trees_results_with_null_for_nan():
    pset = typed_scalars()
    pset.addPrimitive(operator.not_, [bool], bool)
    pset.addPrimitive(operator.ne, [float, float], bool)
    logic, database = Logic(pset, samples=X), sqlite3.connect(":memory:")
    rows = np.where(np.random.default_rng(1).random((60, 2)) < 0.2, np.nan, X[:60])
    pd.DataFrame(rows, columns=pset.arguments).to_sql("rows", database)
    trees = [tree for tree in random_trees(logic, 80) if "sin" not in str(tree)]
    for tree in trees:
        found = database.execute(f"SELECT {rules(tree, logic=logic).to_sql()} FROM rows")
        wanted = pytest.approx(results(tree, pset, rows), nan_ok=True)
        assert np.array(found.fetchall(), float)[:, 0] == wanted, str(tree)
    assert len(trees) > 20
    with pytest.raises(ValueError, match="cannot spell the primitive sin"):
        rules(gp.PrimitiveTree.from_string("sin(x0)", pset), logic=logic).to_sql()


def test_sympy_gives_the_trees_results():
    pset = typed_scalars()
    pset.addPrimitive(lambda x: math.sqrt(abs(x)) if x < 3 else x * x, [float], float, "odd")
    logic = Logic(pset, samples=X)
    for tree in random_trees(logic, 20):
        formula = rules(tree, logic=logic).to_sympy()
        found = [float(formula.subs({"x0": a, "x1": b})) for a, b in X[:4].tolist()]
        assert found == pytest.approx(results(tree, pset, X[:4]), rel=1e-9, abs=1e-6), str(tree)


def test_sympy_keeps_a_primitive_that_it_does_not_know_unless_told():
    pset = typed_scalars()
    pset.addPrimitive(protected_division, [float, float], float, "div")
    tree = gp.PrimitiveTree.from_string("if_(lt(x0, 1.0), div(x0, x1), 2.0)", pset)
    listing, (a, b) = rules(tree, logic=Logic(pset)), sympy.symbols("x0 x1")
    assert listing.to_sympy() == sympy.Piecewise((sympy.Function("div")(a, b), a < 1), (2, True))
    assert r"\frac{x_{0}}{x_{1}}" in sympy.latex(listing.to_sympy(div=operator.truediv))
    assert listing.to_frame()["condition"].tolist() == ["x0 < 1.0", "otherwise"]


def test_whole_actions_are_terminals_and_not_comparisons():
    pset = gp.PrimitiveSetTyped("MAIN", [float, float], int)
    pset.addPrimitive(if_, [bool, int, int], int)
    pset.addPrimitive(operator.lt, [float, float], bool)
    pset.addPrimitive(operator.and_, [bool, bool], bool)
    for action in (0, 1, 2):
        pset.addTerminal(action, int)
    for tree in random_trees(Logic(pset, samples=X), 60):
        assert {type(gp.compile(tree, pset)(*row)) for row in X[:20].tolist()} == {int}, str(tree)
