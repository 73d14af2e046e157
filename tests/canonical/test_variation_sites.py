"""Rules that are not at the root, marks that must not matter, and constants without samples."""

import copy
import functools
import operator
import random
import re

import numpy as np
import pytest
from deap import algorithms, base, gp, tools

from deap_canonical import Logic, cxCanonical, genRules, mutRule
from problems import robot

from .zoo import ZOO, assert_well_formed, if_then_else, iflte


class Mask:
    pass


class Orders:
    pass


def orders(enter, leave):
    return enter, leave


def trading():
    pset = gp.PrimitiveSetTyped("T", [Mask] * 3, Orders, "x")
    pset.addPrimitive(orders, [Mask, Mask], Orders)
    pset.addPrimitive(np.logical_and, [Mask, Mask], Mask, "both")
    pset.addPrimitive(np.logical_not, [Mask], Mask, "flip")
    return pset, {"boolean": True}


def sum_of_choices():
    class Total:
        pass

    pset = gp.PrimitiveSetTyped("S", [bool] * 3, Total, "x")
    pset.addPrimitive(operator.add, [int, int], Total)
    pset.addPrimitive(if_then_else, [bool, int, int], int, "if_")
    for value in (2, 3, 4):
        pset.addTerminal(value, int)
    return pset, {}


def parse(text, pset):
    return gp.PrimitiveTree.from_string(text, pset)


def test_gates_under_another_root_trade_results_on_the_input_and_in_the_same_slot():
    pset, options = trading()
    row, rng, seen = (True, True, False), random.Random(0), set()
    logic = Logic(pset, cases=[row], **options)
    for _ in range(60):
        trees = parse("orders(both(x0, x1), x2)", pset), parse("orders(x2, flip(x2))", pset)
        fallbacks = logic.fallbacks.total()
        cxCanonical(*trees, logic=logic, rng=rng)
        if logic.fallbacks.total() == fallbacks:
            seen.add(tuple(gp.compile(tree, pset)(*row) for tree in trees))
    assert seen == {((False, False), (True, True)), ((True, True), (False, False))}
    assert logic.fallbacks.total() < 20


def test_rules_below_arithmetic_are_edited_and_exchanged_whole():
    pset, _ = sum_of_choices()
    logic, rng = Logic(pset), random.Random(0)
    parent = "add(if_(x0, 2, if_(x1, 3, 4)), 2)"
    mutants = {str(mutRule(parse(parent, pset), logic=logic, rng=rng)[0]) for _ in range(5000)}
    assert "add(if_(x0, 2, if_(x1, 3, if_(x2, 2, 4))), 2)" in mutants  # a last rule
    assert "add(if_(x0, 2, if_(x1, 3, 4)), if_(x2, 3, 2))" in mutants  # a first rule
    children = set()
    for _ in range(50):
        trees = parse("add(if_(x0, 2, 3), 2)", pset), parse("add(if_(x1, 4, 3), 2)", pset)
        children.add(str(cxCanonical(*trees, logic=logic, rng=rng)[0]))
    assert "add(if_(x1, 4, if_(x0, 2, 3)), 2)" in children


def test_a_rule_is_added_below_a_sequence():
    case, rng = ZOO["lazy ant"], random.Random(0)
    # Subtree edits wrap a subtree only with terminals.
    rest = "if_food(prog2(left, left), prog2(right, left))"
    parent = case.parse(f"prog2(left, {rest})")
    mutants = (mutRule(copy.copy(parent), logic=case.logic, rng=rng)[0] for _ in range(20000))
    with_rule = re.compile(rf"prog2\(left, if_food\(prog2\(\w+, \w+\), {re.escape(rest)}\)\)")
    assert any(map(with_rule.fullmatch, map(str, mutants)))


@pytest.mark.parametrize("make", [trading, sum_of_choices])
def test_children_below_the_root_are_well_typed_and_within_the_limits(make):
    pset, options = make()
    logic, rng = Logic(pset, **options), random.Random(0)
    limits = {"logic": logic, "max_len": 22, "max_height": 6, "rng": rng}
    trees = [gp.PrimitiveTree(genRules(logic, 0, 0, rng=rng)) for _ in range(8)]
    sizes, heights = set(), set()
    for _ in range(400):
        first, second = cxCanonical(*rng.sample(trees, 2), **limits)
        for child in (*mutRule(first, **limits), second):
            assert_well_formed(child, pset)
            sizes.add(len(child))
            heights.add(child.height)
    assert 20 <= max(sizes) <= 22 and max(heights) == 6


def test_marks_make_no_difference_to_variation():
    case, results = ZOO["labels"], []
    names = [name for name, _ in case.logic.primitives]
    for effects in ((), names):
        random.seed(0)
        logic, trees = Logic(case.pset, effects=effects), [case.tree(random) for _ in range(2)]
        for _ in range(40):
            mutRule(cxCanonical(*trees, logic=logic)[0], logic=logic)
        results.append([*map(str, trees)])
    assert results[0] == results[1]


@pytest.mark.parametrize(
    ("draw", "start", "allowed"),
    [
        (functools.partial(random.uniform, 0, 100), 99.0, lambda value: 0 <= value <= 100),
        (functools.partial(random.randrange, 0, 101, 2), 50, range(0, 101, 2).__contains__),
        (functools.partial(random.choice, (1, 10, 100)), 10, (1, 100).__contains__),
        (functools.partial(random.choice, ("a", "b", 7)), 7, ("a", "b").__contains__),
        (functools.partial(random.choice, (True, False)), True, lambda value: value is False),
    ],
)
def test_constants_move_to_values_that_their_generator_draws(draw, start, allowed):
    random.seed(0)
    pset = gp.PrimitiveSetTyped("MAIN", [float], str, "x")
    pset.addPrimitive(operator.eq, [float, complex], bool)
    pset.addPrimitive(if_then_else, [bool, str, str], str)
    pset.addEphemeralConstant(f"constant_{start}", draw, complex)
    for label in "AB":
        pset.addTerminal(label, str)
    logic, constant = Logic(pset), pset.terminals[complex][0]()
    constant.value = start
    parent = [pset.mapping[name] for name in ("if_then_else", "eq", "x0", "A", "B")]
    parent.insert(3, constant)
    values = []
    for _ in range(600):
        (child,) = mutRule(gp.PrimitiveTree(parent), logic=logic)
        if child != parent and child[:3] + child[4:] == parent[:3] + parent[4:]:
            values.append(child[3].value)
    assert constant.value == start and values and all(map(allowed, values))
    if start in (99.0, 50):
        # Fresh draws would be a quarter or a half of the range away.
        assert len(values) > 100 and np.median(np.abs(np.subtract(values, start))) < 12


def test_a_lone_terminal_grows(case):
    rng = random.Random(0)
    for terminal in case.pset.terminals[case.pset.ret]:
        tree = gp.PrimitiveTree([terminal() if isinstance(terminal, type) else terminal])
        sizes = [len(mutRule(tree, logic=case.logic, rng=rng)[0]) for _ in range(20)]
        assert_well_formed(tree, case.pset)
        assert max(sizes) > 3


def test_nsga2_trades_score_against_size():
    random.seed(0)
    toolbox = base.Toolbox()
    world = robot.register(toolbox)
    fitness = type("Both", (base.Fitness,), {"weights": (1.0, -1.0)})
    population = [gp.PrimitiveTree(genRules(world.logic)) for _ in range(40)]
    for tree in population:
        tree.fitness = fitness()
    toolbox.register("evaluate", lambda tree: (*world.evaluate(tree), len(tree)))
    toolbox.register("select", tools.selNSGA2)
    toolbox.register("mate", cxCanonical, logic=world.logic)
    toolbox.register("mutate", mutRule, logic=world.logic)
    first = max(world.evaluate(tree) for tree in population)
    front = tools.ParetoFront()
    algorithms.eaMuPlusLambda(
        population, toolbox, 40, 80, 0.2, 0.8, 12, halloffame=front, verbose=False
    )
    assert world.evaluate(front[0]) > first and len(front[-1]) == 1


class Flag(int):
    pass


class Special(Mask):
    pass


def random_typed_set(rng):
    """Gates, conditionals and arithmetic on a random few types, some of them subclasses."""
    truth = rng.choice([bool, Mask])
    verdict = Special if truth is Mask and rng.random() < 0.5 else truth
    types = [truth, float, *rng.sample([int, Flag, str], 2)]
    pset = gp.PrimitiveSetTyped("MAIN", [float, float, truth], rng.choice([*types, verdict]), "x")
    menu = [
        (operator.and_, [truth, truth], verdict),
        (operator.or_, [truth, truth], verdict),
        (operator.xor, [truth, truth], truth),
        (operator.not_, [truth], verdict),
        (operator.lt, [float, float], verdict),
        (operator.sub, [float, float], float),
        *((if_then_else, [truth, each, each], each) for each in types),
        *((iflte, [float, float, each, each], each) for each in types),
        *((orders, rng.choices(types, k=2), each) for each in types[1:]),
    ]
    for index, primitive in enumerate([menu[0], *rng.sample(menu[1:], 6)]):
        pset.addPrimitive(*primitive, name=f"f{index}")
    for type_, value in ((int, 2), (int, 3), (Flag, 4), (Flag, 5), (str, "a"), (str, "b")):
        if type_ in types:
            pset.addTerminal(value, type_)
    samples = [(rng.random(), rng.random(), rng.random() < 0.5) for _ in range(20)]
    return pset, Logic(pset, boolean=True, samples=rng.choice([None, samples]))


@pytest.mark.parametrize("seed", range(40))
def test_children_are_well_typed_on_random_typed_sets(seed):
    rng = random.Random(seed)
    pset, logic = random_typed_set(rng)
    limits = {"logic": logic, "max_len": 40, "max_height": 6, "rng": rng}
    trees = [gp.PrimitiveTree(genRules(logic, 0, 2, rng=rng)) for _ in range(6)]
    for _ in range(60):
        pair = rng.sample(trees, 2)
        bounds = [(max(len(tree), 40), max(tree.height, 6)) for tree in pair]
        mutRule(cxCanonical(*pair, **limits)[0], **limits)
        for child, (length, height) in zip(pair, bounds):
            assert_well_formed(child, pset)
            assert len(child) <= length and child.height <= height
