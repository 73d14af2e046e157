import functools
import operator
import random

import pytest
from deap import gp, tools

from deap_canonical import Logic, cxCanonical, genRules, mutRule

from .zoo import ZOO, assert_well_formed, if_then_else


def test_lists_are_well_formed_varied_and_seeded(case):
    def population():
        random.seed(1)
        expression = functools.partial(genRules, case.logic)
        return [tools.initIterate(gp.PrimitiveTree, expression) for _ in range(20)]

    trees = population()
    for tree in trees:
        assert_well_formed(tree, case.pset)
        case.watch(tree)
    assert len({*map(str, trees)}) > 8
    assert [*map(str, trees)] == [*map(str, population())]


def test_the_number_of_rules_is_within_the_bounds():
    logic, rng = ZOO["robot"].logic, random.Random(0)
    for least, most in ((0, 0), (1, 1), (2, 5)):
        lists = [genRules(logic, least, most, rng=rng) for _ in range(60)]
        counts = {[node.name for node in nodes].count("IF") for nodes in lists}
        assert counts == set(range(least, most + 1))


def policy_set():
    pset = gp.PrimitiveSetTyped("MAIN", [float] * 2, str)
    pset.addPrimitive(operator.lt, [float, float], bool)
    pset.addPrimitive(if_then_else, [bool, str, str], str)
    return pset


def test_it_works_where_deap_fails():
    pset = policy_set()
    pset.addTerminal("left", str)
    pset.addTerminal("right", str)
    with pytest.raises(IndexError):
        gp.genFull(pset, 3, 3)
    tree = gp.PrimitiveTree(genRules(Logic(pset), 2, 2, rng=random.Random(0)))
    assert gp.compile(tree, pset)(0.0, 1.0) in ("left", "right")
    assert str(tree).count("if_then_else") >= 2
    assert gp.PrimitiveTree(genRules(Logic(pset), type_=bool))[0].name == "lt"


@pytest.mark.parametrize("samples", [None, [([value, -value],) for value in range(9)]])
def test_inputs_that_come_through_readers_are_tested(samples):
    pset = gp.PrimitiveSetTyped("MAIN", [list], str)
    pset.addPrimitive(if_then_else, [bool, str, str], str)
    pset.addPrimitive(operator.lt, [float, float], bool)
    pset.addPrimitive(lambda row: row[0], [list], float, "heat")
    pset.addEphemeralConstant("degrees", functools.partial(random.uniform, 0, 9), float)
    for label in ("on", "off"):
        pset.addTerminal(label, str)
    random.seed(0)
    logic = Logic(pset, samples=samples)
    policies = [gp.compile(gp.PrimitiveTree(genRules(logic, 1, 1)), pset) for _ in range(100)]
    assert sum(len({policy([heat / 9]) for heat in range(81)}) == 2 for policy in policies) > 70


def test_bad_input_is_refused():
    logic = ZOO["robot"].logic
    with pytest.raises(ValueError, match="add a terminal of that type"):
        genRules(Logic(policy_set()))
    with pytest.raises(TypeError, match="logic must be a Logic"):
        genRules(logic.pset)
    for bounds in ((3, 2), (-1, 2), (1, 101)):
        with pytest.raises(ValueError, match="_ must be"):
            genRules(logic, *bounds)


def test_a_seed_does_not_pass_for_an_rng():
    logic = ZOO["robot"].logic
    one, two = (gp.PrimitiveTree(genRules(logic)) for _ in range(2))
    for call in (
        functools.partial(genRules, logic),
        functools.partial(mutRule, one, logic=logic),
        functools.partial(cxCanonical, one, two, logic=logic),
    ):
        with pytest.raises(TypeError, match=r"rng must be .* got 7"):
            call(rng=7)
