import copy
import functools
import itertools
import random

import pytest
from deap import gp

from deap_canonical import Logic, canonicalize, cxCanonical, equivalent, mutRule, rules, simplify
from problems import robot

from .zoo import AND, IF, NOT, OR, XOR, ZOO, assert_well_formed, untyped


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("robot", "IF(F, IF(F, LEFT, RIGHT), MOVE)", "IF(F, LEFT, IF(NOT(F), MOVE, WAIT))"),
        ("robot", "AND(OR(F, R), LEFT)", "IF(F, LEFT, IF(AND(NOT(F), R), LEFT, WAIT))"),
        ("robot", "IF(NOT(MOVE), LEFT, RIGHT)", "MOVE"),
        ("robot", "OR(F, R)", "WAIT"),
        ("multiplexer", "if(x0, if(x0, x1, x2), x3)", "if(x0, x1, x3)"),
        (
            "multiplexer",
            "if(x0, if(x1, x2, x3), 0)",
            "if(and_(x0, x1), x2, if(and_(x0, not_(x1)), x3, 0))",
        ),
        ("only IF", "if(if(x0, x1, 0), x2, x3)", "if(x0, if(x1, x2, x3), x3)"),
        ("parity", "xor(x0, x1)", "or_(and_(x0, not_(x1)), and_(not_(x0), x1))"),
        ("lazy ant", "if_food(if_food(left, right), right)", "if_food(left, right)"),
        ("lazy ant", "if_food(prog2(left, if_food(left, right)), right)", None),
        ("iflte", "iflte(x0, x1, iflte(x0, x1, x0, 1.0), x1)", "iflte(x0, x1, x0, x1)"),
        ("iflte", "iflte(x0, x1, x0, iflte(x1, x0, x1, 1.0))", None),
        ("bitwise", "if(and_(x0, x1), if(x0, 1, 2), 0)", None),
    ],
)
def test_known_forms(name, text, expected):
    case = ZOO[name]
    tree = case.parse(text.replace("if(", "if_then_else("))
    canonicalize(tree, logic=case.logic)
    assert str(tree).replace("if_then_else", "if") == (expected or text)


def test_paths_that_no_case_takes_are_dropped():
    tree = robot.parse("IF(AND(F, B), RIGHT, IF(F, LEFT, MOVE))")
    canonicalize(tree, logic=robot.load("empty").logic)
    assert str(tree) == "IF(AND(F, NOT(B)), LEFT, IF(NOT(F), MOVE, WAIT))"


def test_conditionals_inside_opaque_subtrees_are_rewritten():
    case = ZOO["spambase"]
    test = "lt(width, height)"
    tree = case.parse(f"le(if_then_else({test}, if_then_else({test}, width, 1.0), height), 0.5)")
    canonicalize(tree, logic=case.logic)
    assert str(tree) == f"le(if_then_else({test}, width, height), 0.5)"


def test_parity_of_24_inputs_is_left_alone_and_counted():
    pset = untyped(24, [AND, OR, XOR, NOT])
    logic = Logic(pset, boolean=True)
    texts = [
        functools.reduce(template.format, pset.arguments)
        for template in ("xor({0}, {1})", "xor({1}, {0})")
    ]
    trees = [gp.PrimitiveTree.from_string(text, pset) for text in texts]
    for tree, text in zip(trees, texts):
        assert str(canonicalize(tree, logic=logic)[0]) == text
        assert len(simplify(tree, logic=logic)) == 47
        assert str(rules(tree, logic=logic)).count("xor") == 23
    assert equivalent(*trees, logic=logic)
    assert "canonicalize fell back on 2 of 2 trees" in str(logic)


def deep_tree(pset, template, leaf):
    """2,000 levels, each from the template with the next level in place of @."""
    rng = random.Random(0)
    before, after = template.split("@")
    levels = [
        {"t": rng.choice(pset.arguments), "u": rng.choice(pset.arguments)} for _ in range(2000)
    ]
    text = "".join(before.format(**level) for level in levels) + leaf
    text += "".join(after.format(**level) for level in levels)
    return gp.PrimitiveTree.from_string(text, pset)


def interpret(tree, pset, row):
    values, stack = dict(zip(pset.arguments, row)), []
    for node in reversed(tree):
        operands = [stack.pop() for _ in range(node.arity)]
        stack.append(
            pset.context[node.name](*operands) if operands else values.get(node.value, node.value)
        )
    return stack[0]


@pytest.mark.parametrize("inputs", [4, 18, 600])
@pytest.mark.parametrize(
    "template",
    [
        "not_(@)",
        "and_(@, {t})",
        "xor({t}, @)",
        "if_then_else({t}, {u}, @)",
        "if_then_else({t}, @, {u})",
        "if_then_else(@, {t}, {u})",
    ],
)
def test_a_tree_2000_deep_comes_back(template, inputs):
    pset = untyped(inputs, [AND, OR, XOR, NOT, IF], [0, 1])
    logic = Logic(pset, boolean=True)
    tree = deep_tree(pset, template, "x0")
    rng = random.Random(1)
    rows = [[rng.random() < 0.7 for _ in range(inputs)] for _ in range(2)]
    for result in (simplify(tree, logic=logic), canonicalize(copy.deepcopy(tree), logic=logic)[0]):
        assert len(result) <= len(tree)
        assert all(interpret(result, pset, row) == interpret(tree, pset, row) for row in rows)
    assert rules(tree, logic=logic).rows
    size = len(tree)
    cxCanonical(mutRule(tree, logic=logic, rng=rng)[0], copy.deepcopy(tree), logic=logic, rng=rng)
    assert_well_formed(tree, pset)
    assert len(tree) <= size and tree.height <= 2000


def test_regions_nested_2000_deep_come_back():
    case = ZOO["iflte"]
    tree = deep_tree(case.pset, "add({t}, if_then_else({u}, if_then_else({u}, @, 1.0), x0))", "x1")
    for result in (
        simplify(tree, logic=case.logic),
        canonicalize(copy.deepcopy(tree), logic=case.logic)[0],
    ):
        assert len(result) <= len(tree) - 3 * 2000
        for row in itertools.product((0.0, 2.0), repeat=2):
            assert interpret(result, case.pset, row) == interpret(tree, case.pset, row)


def test_limits_leave_the_tree_as_it_was():
    case = ZOO["robot"]
    text = "IF(OR(F, OR(R, B)), LEFT, MOVE)"
    for limit in ({"max_len": 12}, {"max_height": 4}):
        assert str(canonicalize(case.parse(text), logic=case.logic, **limit)[0]) == text
    with pytest.raises(ValueError, match="max_len"):
        canonicalize(case.parse(text), logic=case.logic, max_len=0)
