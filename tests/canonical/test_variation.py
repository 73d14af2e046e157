import copy
import itertools
import random

import pytest
from deap import gp

from deap_canonical import Logic, cxCanonical, mutRule
from problems import robot
from problems._individuals import TreeMax

from .zoo import AND, IF, NOT, ZOO, untyped


@pytest.mark.parametrize(
    "name", ["robot", "multiplexer", "no NOT", "only IF", "only nor", "only nand"]
)
def test_children_trade_their_results_on_the_input_that_chose_the_rules(name):
    case, rng = ZOO[name], random.Random(0)
    disagreed = 0
    for row in rng.sample(case.inputs, 6):
        logic = Logic(case.pset, **{**case.options, "cases": [row]})

        def results(trees, row=row):
            return [case.normal(gp.compile(tree, case.pset)(*row)) for tree in trees]

        for _ in range(30):
            parents = case.tree(rng, 4), case.tree(rng, 4)
            before, fallbacks = results(parents), logic.fallbacks.total()
            cxCanonical(*parents, logic=logic, rng=rng)
            if logic.fallbacks.total() == fallbacks:
                assert results(parents) == before[::-1]
                disagreed += before[0] != before[1]
    assert disagreed > 30


def test_any_rule_moves_whole_to_the_front():
    one, two = "IF(F, LEFT, IF(AND(R, B), RIGHT, WAIT))", "IF(NOT(L), MOVE, WAIT)"
    rng, seen = random.Random(0), set()
    for _ in range(20):
        trees = robot.parse(one), robot.parse(two)
        cxCanonical(*trees, logic=ZOO["robot"].logic, choose="any", rng=rng)
        assert str(trees[0]) == f"IF(NOT(L), MOVE, {one})"
        seen.add(str(trees[1]))
    assert seen == {f"IF(F, LEFT, {two})", f"IF(AND(R, B), RIGHT, {two})"}


def test_a_full_child_loses_its_last_rule():
    trees = robot.parse("IF(F, LEFT, IF(R, RIGHT, WAIT))"), robot.parse("IF(L, MOVE, WAIT)")
    cxCanonical(*trees, logic=ZOO["robot"].logic, choose="any", max_len=7)
    assert str(trees[0]) == "IF(L, MOVE, IF(F, LEFT, WAIT))"


def test_without_rules_subtrees_are_swapped_and_counted():
    case = ZOO["lazy ant"]
    logic = Logic(case.pset, **case.options)
    trees = case.parse("prog2(left, left)"), case.parse("prog2(right, right)")
    cxCanonical(*trees, logic=logic, choose="any", rng=random.Random(0))
    assert "right" in str(trees[0]) and "left" in str(trees[1])
    assert logic.fallbacks == logic.calls == {"cxCanonical": 1}


def test_mutation_makes_every_kind_of_edit():
    logic, rng = ZOO["robot"].logic, random.Random(0)
    first, second = "IF(AND(F, R), LEFT, {})", "IF(B, RIGHT, {})"
    parent = first.format(second.format("MOVE"))
    mutants = {str(mutRule(robot.parse(parent), logic=logic, rng=rng)[0]) for _ in range(8000)}
    assert parent not in mutants
    assert mutants >= {
        first.format(f"IF(AND(B, L), WAIT, {second.format('MOVE')})"),  # narrowed
        f"IF(F, LEFT, {second.format('MOVE')})",  # widened
        f"IF(FL, WAIT, {parent})",  # added
        first.format("MOVE"),  # dropped
        first.format("IF(B, LEFT, MOVE)"),  # re-aimed
    }


def test_mutation_grows_opaque_tests():
    case = ZOO["labels"]
    tree, rng = gp.PrimitiveTree([case.pset.mapping["setosa"]]), random.Random(0)
    names = set()
    for _ in range(100):
        names |= {node.name for node in mutRule(tree, logic=case.logic, rng=rng)[0]}
    assert names >= {"if_then_else", "lt", "le", "add", "level"}


def test_no_limit_lets_a_tree_outgrow_gp_compile():
    pset = untyped(2, [AND, NOT, IF])
    logic, rng = Logic(pset, boolean=True), random.Random(0)
    text = "if_then_else(x0, x1, " + "not_(" * 198 + "x0" + ")" * 199
    for _ in range(50):
        trees = [gp.PrimitiveTree.from_string(each, pset) for each in (text, "and_(x0, x1)")]
        limits = {"logic": logic, "max_len": 10**6, "max_height": 10**6, "rng": rng}
        mutRule(cxCanonical(*trees, **limits)[0], **limits)
        assert trees[0].height <= 199


def test_fitness_attributes_and_the_global_stream_are_left_alone():
    case, rng = ZOO["multiplexer"], random.Random(0)
    trees = [TreeMax(case.tree(rng)) for _ in range(2)]
    for tree in trees:
        tree.fitness.values, tree.note = (1.0,), "kept"
    state = random.getstate()
    mutRule(cxCanonical(*trees, logic=case.logic, rng=rng)[0], logic=case.logic, rng=rng)
    assert random.getstate() == state
    assert all(tree.fitness.values == (1.0,) and tree.note == "kept" for tree in trees)


def test_bad_input_changes_neither_parent():
    case = ZOO["multiplexer"]
    good = case.parse("and_(x0, x1)")
    bad = [ZOO["parity"].parse("xor(x0, x1)"), case.parse("and_(x0)"), [1, 2], gp.PrimitiveTree([])]
    for other, choose in itertools.product(bad, ("any", "disagreement")):
        before = copy.deepcopy(other)
        with pytest.raises((TypeError, ValueError), match=r"not in|malformed|PrimitiveTree|empty"):
            cxCanonical(good, other, logic=case.logic, choose=choose)
        assert str(good) == "and_(x0, x1)" and other == before
    with pytest.raises(ValueError, match="choose"):
        cxCanonical(good, good, logic=case.logic, choose="best")
