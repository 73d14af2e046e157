"""Samples teach the same, however their table is stored; and what is no table is refused."""

import operator
import random

import numpy as np
import pandas as pd
import pytest
from deap import gp

from deap_canonical import Logic, count_errors, cxCanonical, genRules, mutRule, rules

from .test_variation_samples import IF, SETS, X, policy
from .zoo import if_then_else

FRAME = pd.DataFrame(X[:100]).where(np.arange(200).reshape(100, 2) % 13 > 0)
LABELS = np.where(X[:100, 0] < 1400, "a", "b")


def bred(pset, samples, wanted):
    logic, rng = Logic(pset, samples=samples, wanted=wanted), random.Random(0)
    trees = [gp.PrimitiveTree(genRules(logic, rng=rng)) for _ in range(6)]
    for _ in range(30):
        mutRule(rng.choice(trees), logic=logic, rng=rng)
        cxCanonical(*rng.sample(trees, 2), logic=logic, rng=rng)
    rules(trees[0], logic=logic)
    return [str(tree) for tree in trees]


@pytest.mark.parametrize("wanted", [None, LABELS], ids=["samples", "wanted"])
@pytest.mark.parametrize("dtype", ["Float64", object])
def test_the_type_of_a_column_changes_no_child(dtype, wanted):
    assert bred(SETS["IF"], FRAME.astype(dtype), wanted) == bred(SETS["IF"], FRAME, wanted)


@pytest.mark.parametrize("wanted", [None, LABELS], ids=["samples", "wanted"])
def test_nullable_text_and_truths_with_gaps(wanted):
    class Colour:
        pass

    pset = gp.PrimitiveSetTyped("MAIN", [Colour, bool], str, "x")
    pset.addPrimitive(if_then_else, [bool, str, str], str)
    pset.addPrimitive(operator.eq, [Colour, Colour], bool)
    for label in "ab":
        pset.addTerminal(label, str)
    colours = [None, *np.where(LABELS[1:] == "a", "red", "blue").tolist()]
    frame = pd.DataFrame({"x0": colours, "x1": [True, False, None, True] * 25}).convert_dtypes()
    text = " ".join(bred(pset, frame, wanted))
    assert "'red'" in text or "'blue'" in text


@pytest.mark.parametrize("samples", ["rows.csv", {"x0": [1], "x1": [2]}, [{"x0": 1, "x1": 2}]])
def test_names_do_not_pass_for_samples(samples):
    with pytest.raises(TypeError, match="a 2-D array, a DataFrame or rows"):
        Logic(SETS["IF"], samples=samples)


@pytest.mark.parametrize("table", [list, np.array, pd.DataFrame])
def test_text_is_refused_where_a_number_belongs(table):
    with pytest.raises(ValueError, match=r"x0 takes float, but a sample gives it '\?'"):
        Logic(SETS["IF"], samples=table([["?", 2.0], [1.0, 2.0]]))


def test_samples_that_belie_boolean_are_refused():
    pset = gp.PrimitiveSet("MAIN", 2, "x")
    pset.addPrimitive(operator.and_, 2)
    Logic(pset, boolean=True, samples=[[0, 1], [1, np.nan]])
    with pytest.raises(ValueError, match="x1 0 or 1, but a sample gives it 2"):
        Logic(pset, boolean=True, samples=[[0, 1], [1, 2]])


@pytest.mark.parametrize("wanted", [None, LABELS], ids=["samples", "wanted"])
@pytest.mark.parametrize("compare", [operator.lt, operator.eq])
@pytest.mark.parametrize("dtype", [int, bool])
def test_children_read_back_when_whole_numbers_stand_for_floats(dtype, compare, wanted):
    pset = policy(str, [IF, (compare, float, float, bool)])
    samples = np.random.default_rng(0).integers(0, 3, (100, 2)).astype(dtype)
    for text in bred(pset, samples, wanted):
        assert str(gp.PrimitiveTree.from_string(text, pset)) == text


def test_categories_that_look_like_numbers_can_still_be_compared_with_text():
    class Kind:
        pass

    pset = gp.PrimitiveSetTyped("MAIN", [Kind], bool, "x")
    pset.addPrimitive(np.equal, [Kind, Kind], bool)
    pset.addPrimitive(np.logical_not, [bool], bool)
    pset.addPrimitive(np.logical_and, [bool, bool], bool)
    pset.addTerminal("gold", Kind)
    frame = pd.DataFrame({"x0": [1, 2, 2]}, dtype=object)
    tree = gp.PrimitiveTree([pset.mapping["equal"], *pset.terminals[Kind]])
    assert count_errors(tree, logic=Logic(pset, samples=frame, wanted=[1, 0, 0])) == 1
