"""One search serves labels, numbers, class shares and weights."""

import contextlib
import operator
import random
import warnings

import numpy as np
import pandas as pd
import pytest
from deap import gp

from deap_canonical import Logic, count_errors
from deap_canonical._rules.rule_list import RuleList
from deap_canonical._rules.syntax import Syntax
from deap_canonical._variation.aimed import Aimed
from deap_canonical._variation.draft import DoesNotApply
from deap_canonical._variation.mutation import edited
from deap_canonical.tables._losses import Shares
from deap_canonical.tables._sample import Sample
from tests.canonical.zoo import random_nodes

RNG = np.random.default_rng(0)
X = RNG.uniform(0, 10, (600, 2))
REGIME = np.where(X[:, 0] < 3, 0, np.where(X[:, 1] > 6, 1, 2))


def steps(result):
    pset = gp.PrimitiveSetTyped("MAIN", [complex, complex], result, "x")
    pset.addPrimitive(np.where, [bool, result, result], result)
    pset.addPrimitive(np.less, [complex, complex], bool)
    pset.addPrimitive(np.logical_and, [bool, bool], bool)
    pset.addPrimitive(np.logical_not, [bool], bool)
    return pset


def fitted_shares(labels, weights):
    """Each row's shares of the two classes, by a list that climbed on squared error."""
    grammar, rng = Logic(steps(tuple), samples=X)._grammar, random.Random(0)

    goal = Shares(Syntax(grammar, tuple), Sample([], np.eye(2)[labels], weights))
    guide, everything = Aimed(grammar, goal), goal.evidence.everything

    def cost(rules):
        return goal.losses_from(rules)[0].sum() + 5 * len([*rules.tests()])

    rules = RuleList([], goal.best_outcome(everything))
    for _ in range(400):
        with contextlib.suppress(DoesNotApply):
            rules = min(edited(rules, guide, rng), rules, key=cost)
    outcomes = [rules.outcome(goal.evidence.decider(rules, row)) for row in range(len(X))]
    return np.array([part.value[1] for (part,) in outcomes])


@pytest.mark.parametrize("weight", [1, 3])
def test_class_shares_and_weights(weight):
    labels = (np.random.default_rng(1).random(len(X)) < np.array([0.4, 0.02, 0.02])[REGIME]) * 1
    weights = np.where(labels, weight, 1.0)
    shares = fitted_shares(labels, weights / weights.mean())
    for rows in (REGIME == 0, REGIME > 0):
        expected = np.average(labels[rows], weights=weights[rows])
        assert np.median(shares[rows]) == pytest.approx(expected, abs=0.04)


def protected_division(a, b):
    try:
        return a / b
    except ZeroDivisionError:
        return 1


def is_below(a, b, then, otherwise):
    return then if a < b else otherwise


NUMBERS = np.random.default_rng(0).integers(0, 4, (40, 2))
TENTHS = (NUMBERS / 10).astype(np.float32)
# The samples, and how a user loops over their rows.
GIVEN = {
    "array": (NUMBERS.astype(float), iter),
    "array of ints": (NUMBERS, iter),
    "array of bytes": (NUMBERS.astype(np.uint8), iter),
    "array of float32": (TENTHS, iter),
    "rows": (NUMBERS.astype(float).tolist(), iter),
    "rows of bools": ((NUMBERS > 1).tolist(), iter),
    "rows of numpy's": (list(NUMBERS.astype(float)), iter),
    "rows of large ints": ((NUMBERS + 2**53).tolist(), iter),
    "frame": (pd.DataFrame(NUMBERS.astype(float)), lambda frame: frame.itertuples(index=False)),
    "frame of bools": (pd.DataFrame(NUMBERS > 1), lambda frame: frame.itertuples(index=False)),
    "frame of bytes": (pd.DataFrame(NUMBERS, dtype="uint8"), lambda f: f.itertuples(index=False)),
    "frame of float32": (pd.DataFrame(TENTHS), lambda frame: frame.itertuples(index=False)),
}


@pytest.mark.parametrize("kind", GIVEN)
def test_errors_are_counted_on_the_samples_as_they_were_given(kind):
    pset = gp.PrimitiveSetTyped("MAIN", [float, float], bool, "x")
    for function in (operator.add, operator.sub, operator.mul, protected_division):
        pset.addPrimitive(function, [float, float], float)
    pset.addPrimitive(operator.gt, [float, float], bool)
    pset.addPrimitive(operator.and_, [bool, bool], bool)
    pset.addPrimitive(operator.not_, [bool], bool)
    pset.addPrimitive(is_below, [float, float, bool, bool], bool)
    for value in (0.1, 1.0, 2.0**53):
        pset.addTerminal(value, float)
    (samples, rows_of), rng = GIVEN[kind], random.Random(0)
    wanted = NUMBERS[:, 0] > 1
    logic = Logic(pset, samples=samples, wanted=wanted)
    for _ in range(100):
        tree = gp.PrimitiveTree(random_nodes(pset, bool, 3, rng, top=True))
        function = gp.compile(tree, pset)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            results = [function(*row) for row in rows_of(samples)]
        assert count_errors(tree, logic=logic) == np.sum(results != wanted), tree


def test_gates_on_counts_are_run_and_not_assumed():
    pset = gp.PrimitiveSetTyped("MAIN", [str], bool, "x")
    pset.addPrimitive(lambda text: text.count("a"), [str], bool, "has_a")
    pset.addPrimitive(operator.and_, [bool, bool], bool)
    pset.addTerminal(True, bool)
    logic = Logic(pset, samples=[["a"], ["aa"]], wanted=[True, False])
    assert (
        count_errors(gp.PrimitiveTree.from_string("and_(has_a(x0), True)", pset), logic=logic) == 0
    )
