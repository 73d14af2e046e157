import functools
import operator
import random
import re

import pytest
from deap import gp, tools

from deap_canonical import Logic, equivalent, rules, simplify
from problems import robot
from problems._individuals import TreeMax
from problems.robot.experiment import run

from .zoo import AND, IF, NOT, OR, ZOO, Walker, typed, untyped


def test_listing_drops_dead_shadowed_and_needless_tests_and_merges():
    text = "IF(AND(F, NOT(F)), RIGHT, IF(F, LEFT, IF(F, WAIT, IF(AND(NOT(F), BL), LEFT, MOVE))))"
    listing = rules(robot.parse(text), logic=ZOO["robot"].logic)
    assert listing == "IF   F or BL THEN LEFT\nELSE              MOVE"
    assert rules(robot.parse("OR(F, R)"), logic=ZOO["robot"].logic) == "ALWAYS WAIT"


def test_listing_counts_the_cases_that_each_rule_decides():
    rows = [(0.0, 1.0), (0.0, 2.0), (3.0, 1.0)]
    case = typed(float, cases=rows)
    tree = case.parse("if_then_else(lt(mul(add(width, 1.0), width), height), width, height)")
    listing = rules(tree, logic=case.logic)
    assert listing.rows == (("(width + 1.0) * width < height", "width", 2), (None, "height", 1))
    assert listing.endswith("# 1 case")


def test_a_large_winner_reads_as_a_handful_of_rules():
    world = robot.load()
    tree = robot.parse(run(1, operator="paper")["program"])
    assert len(tree) > 100
    assert len(rules(tree, logic=world.logic).rows) <= 5
    simple = simplify(tree, logic=world.logic)
    assert world.evaluate(simple) == world.evaluate(tree) and 5 * len(simple) <= len(tree)


@pytest.mark.parametrize(
    ("name", "text", "size"),
    [
        ("multiplexer", "or_(and_(x0, x1), and_(x2, x1))", 5),
        ("multiplexer", "or_(and_(x0, x1), and_(not_(x0), x2))", 4),
        ("multiplexer", "and_(not_(x0), not_(x1))", 4),
        ("parity", "or_(and_(x0, not_(x1)), and_(not_(x0), x1))", 3),
        ("parity", "xor(x0, xor(x1, x0))", 1),
        ("spambase", "and_(lt(0.5, 1.0), lt(width, height))", 3),
        ("spambase", "or_(le(width, height), lt(height, width))", 7),  # false on NaN
    ],
)
def test_simplify_finds_the_smallest(name, text, size):
    assert len(simplify(ZOO[name].parse(text), logic=ZOO[name].logic)) == size


def test_a_multiplexer_too_wide_for_a_truth_table_becomes_its_decision_tree():
    pset, text = untyped(20, [AND, OR, NOT, IF], [0, 1]), "0"
    for address in range(16):
        lines = [f"x{bit}" if address >> bit & 1 else f"not_(x{bit})" for bit in range(4)]
        condition = functools.reduce("and_({}, {})".format, [f"x{4 + address}", *lines])
        text = f"if_then_else({condition}, 1, {text})"
    tree, rng = gp.PrimitiveTree.from_string(text, pset), random.Random(0)
    short = simplify(tree, logic=Logic(pset, boolean=True))
    assert len(short) == 15 * 2 + 16
    for row in ([rng.randrange(2) for _ in range(20)] for _ in range(100)):
        assert gp.compile(short, pset)(*row) == row[4 + sum(row[i] << i for i in range(4))]


def test_simplify_returns_a_new_individual_without_a_stale_fitness():
    tree = TreeMax(robot.parse("IF(F, MOVE, MOVE)"))
    tree.fitness.values = (3.0,)
    simple = simplify(tree, logic=ZOO["robot"].logic)
    assert type(simple) is TreeMax and str(simple) == "MOVE"
    assert tree.fitness.valid and not simple.fitness.valid


def test_hall_of_fame_keeps_one_tree_of_each_behaviour():
    case = ZOO["multiplexer"]
    trees = [
        TreeMax(case.parse(text)) for text in ("and_(x0, x1)", "if_then_else(x1, x0, 0)", "x0")
    ]
    for tree in trees:
        tree.fitness.values = (1.0,)
    best = tools.HallOfFame(3, similar=functools.partial(equivalent, logic=case.logic))
    best.update(trees)
    assert sorted(map(str, best)) == ["and_(x0, x1)", "x0"]


def test_labels_stay_text_in_dot():
    case = ZOO["labels"]
    label = 'say "hi" & \\n'
    named, width, height = case.pset.mapping, *case.pset.terminals[float][:2]
    nodes = [named["if_then_else"], named["lt"], width, height, named["setosa"], named[label]]
    tree = gp.PrimitiveTree(nodes)
    dot = rules(tree, logic=case.logic).to_dot()
    quoted = re.findall(r'label="((?:[^"\\]|\\.)*)"[],]', dot)
    shown = {re.sub(r"\\(.)", r"\1", text).replace("&amp;", "&") for text in quoted}
    assert shown == {repr(label), "'setosa'", "width < height", "yes", "no"}


def test_export_asks_for_what_it_cannot_carry():
    scale = 3
    pset = untyped(1, [IF, (operator.neg, 1)])
    pset.addPrimitive(lambda x: scale * x, 1, "scaled")
    tree = gp.PrimitiveTree.from_string("if_then_else(x0, scaled(neg(x0)), x0)", pset)
    listing = rules(tree, logic=Logic(pset, boolean=False))
    namespace = {}
    exec(listing.to_python("f"), namespace)
    assert namespace["f"](2, scaled=pset.context["scaled"]) == -6
    with pytest.raises(ValueError, match="identifier"):
        listing.to_python("not a name")


def test_lazy_sets_list_and_export():
    case = ZOO["lazy ant"]
    listing = rules(
        case.parse("if_food(if_food(left, right), prog2(right, left))"), logic=case.logic
    )
    assert listing == "IF   if_food THEN left\nELSE              prog2(right, left)"
    namespace, walker = {}, Walker()
    exec(listing.to_python(), namespace)
    namespace["program"](if_food=walker.if_food, left=walker.left, right=walker.right)()
    assert walker.log == ["left"]


def test_rules_below_a_sequence_are_listed_as_rules():
    case = ZOO["lazy ant"]
    text = "prog2(if_food(left, right), prog2(left, if_food(right, left)))"
    assert rules(case.parse(text), logic=case.logic).splitlines() == [
        "ALWAYS prog2 of",
        "     1. IF   if_food THEN left",
        "        ELSE              right",
        "     2. prog2 of",
        "          1. left",
        "          2. IF   if_food THEN right",
        "             ELSE              left",
    ]


def safe_pow(base, exponent):
    return pow(abs(base), exponent)


def test_export_keeps_eager_effects_and_never_shadows_a_builtin():
    pset, walker = untyped(1, [IF]), Walker()
    pset.addPrimitive(walker.step, 1)
    pset.addPrimitive(safe_pow, 2, "pow")
    tree = gp.PrimitiveTree.from_string("if_then_else(x0, pow(x0, x0), step(x0))", pset)
    namespace = {}
    exec(rules(tree, logic=Logic(pset, boolean=False)).to_python(), namespace)
    assert namespace["program"](-2, step=walker.step) == 0.25
    assert walker.log == ["step"]
