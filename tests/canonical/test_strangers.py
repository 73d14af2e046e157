"""Sets as other people write them: their own classes, pandas, and primitives that pose as gates."""

import copy
import functools
import itertools
import math
import operator
import pickle
import random

import numpy as np
import pandas as pd
import pytest
from deap import gp

from deap_canonical import Logic, canonicalize, equivalent, mutRule, rules, simplify

from .zoo import AND, IF, OR, assert_well_formed, if_positive, if_then_else, random_nodes, untyped

parse = gp.PrimitiveTree.from_string


class Mask:
    pass


class Joined(Mask):
    pass


def rewrites(pset, logic, count=60, depth=4):
    """Random trees, each with the trees that should equal it."""
    rng = random.Random(0)
    for _ in range(count):
        tree = gp.PrimitiveTree(random_nodes(pset, pset.ret, depth, rng, top=True))
        equal = simplify(tree, logic=logic), canonicalize(copy.deepcopy(tree), logic=logic)[0]
        for each in (*equal, mutRule(copy.deepcopy(tree), logic=logic, rng=rng)[0]):
            assert_well_formed(each, pset)
        yield tree, equal


def subclass_set(root):
    pset = gp.PrimitiveSetTyped("MAIN", [Mask, Mask], root, "x")
    pset.addPrimitive(np.logical_and, [Mask, Mask], Joined, "both")
    pset.addPrimitive(np.logical_or, [Mask, Mask], Joined, "either")
    pset.addPrimitive(np.logical_not, [Joined], Mask, "flip")
    if root is tuple:
        pset.addPrimitive(lambda enter, leave: (enter, leave), [Mask, Joined], tuple, "orders")
    return pset


@pytest.mark.parametrize("root", [Mask, Joined, tuple])
@pytest.mark.parametrize("boolean", [None, True])
def test_gates_that_return_a_subclass_under_any_root(root, boolean):
    pset = subclass_set(root)
    logic = Logic(pset, boolean=boolean)
    assert [role for name, role in sorted(logic.primitives)][:3] == ["and", "or", "not"]
    rng, saved = random.Random(0), 0

    def grown(type_, depth):
        if type_ is Mask and (depth <= 0 or rng.random() < 0.3):
            return rng.choice(pset.arguments)
        node = rng.choice([p for p in pset.primitives[type_] if depth > 0 or p.name != "flip"])
        return f"{node.name}({', '.join(grown(slot, depth - 1) for slot in node.args)})"

    for _ in range(60):
        tree = parse(grown(root, 4), pset)
        short = simplify(tree, logic=logic)
        saved += len(tree) - len(short)
        assert_well_formed(mutRule(copy.deepcopy(tree), logic=logic, rng=rng)[0], pset)
        for each in (short, canonicalize(copy.deepcopy(tree), logic=logic)[0]):
            assert_well_formed(each, pset)
            for row in itertools.product((0, 1) if boolean else (0, 1, 2), repeat=2):
                assert gp.compile(each, pset)(*row) == gp.compile(tree, pset)(*row)
    assert saved > 100 or not boolean


def pandas_set():
    pset = gp.PrimitiveSetTyped("MAIN", [pd.Series, pd.Series], pd.Series, "x")
    pset.addPrimitive(
        lambda mask, a, b: a.where(mask, b), [Mask, pd.Series, pd.Series], pd.Series, "pick"
    )
    pset.addPrimitive(lambda mask: ~mask, [Mask], Mask, "flip")
    pset.addPrimitive(operator.and_, [Mask, Mask], Mask)
    pset.addPrimitive(operator.gt, [pd.Series, pd.Series], Mask)
    pset.addPrimitive(lambda column: column.shift(1), [pd.Series], pd.Series, "previous")
    return pset


def test_pandas_invert_and_where():
    pset, frame = pandas_set(), pd.DataFrame({"a": [1.0, 3, 2, np.nan], "b": [2.0, 1, 2, 0]})
    logic = Logic(pset, samples=frame)
    assert {("pick", "if"), ("flip", "not"), ("and_", "and")} <= set(logic.primitives)
    saved = 0
    for tree, equal in rewrites(pset, logic, count=25, depth=3):
        expected, namespace = gp.compile(tree, pset)(frame.a, frame.b), {}
        saved += len(tree) - len(equal[0])
        listing = rules(tree, logic=logic)
        assert sum(row.cases for row in listing.rows) == 4
        exec(listing.to_python(), namespace)
        for function in (*(gp.compile(each, pset) for each in equal), namespace["program"]):
            np.testing.assert_array_equal(function(frame.a, frame.b), expected)
    assert saved > 20


@pytest.mark.filterwarnings("ignore:Bitwise inversion")
def test_invert_never_gets_a_python_bool_from_a_rewrite():
    pset = gp.PrimitiveSetTyped("MAIN", [float], float, "x")
    pset.addPrimitive(np.where, [bool, float, float], float)
    pset.addPrimitive(lambda mask: ~mask, [bool], bool, "invert")
    pset.addPrimitive(operator.or_, [bool, bool], bool)
    pset.addPrimitive(operator.lt, [float, float], bool)
    pset.addTerminal(1.0, float)
    pset.addTerminal(2.0, float)
    pset.addTerminal(True, bool)
    column = np.array([0.0, 1.5, 3.0])
    for tree, equal in rewrites(pset, Logic(pset, boolean=True), count=150):
        for each in equal:
            assert np.all(gp.compile(each, pset)(column) == gp.compile(tree, pset)(column)), each


@pytest.mark.parametrize(
    "window",
    [lambda mask: mask.cumsum() > 1, lambda mask: np.roll(mask, 1), lambda mask: mask[::-1]],
)
@pytest.mark.parametrize("effects", [None, ()])
def test_nothing_turns_into_a_scalar_below_a_window(window, effects):
    pset = gp.PrimitiveSetTyped("MAIN", [bool], bool, "x")
    pset.addPrimitive(operator.or_, [bool, bool], bool)
    pset.addPrimitive(window, [bool], bool, "window")
    pset.addTerminal(True, bool)
    logic, text = Logic(pset, boolean=True, effects=effects), "window(or_(True, x0))"
    assert str(simplify(parse(text, pset), logic=logic)) == text
    assert "below window" in rules(parse(text, pset), logic=logic)


def test_ordered_categories_are_not_put_in_alphabetical_order():
    pset = gp.PrimitiveSetTyped("MAIN", [str], bool, "x")
    pset.addPrimitive(operator.and_, [bool, bool], bool)
    pset.addPrimitive(operator.ge, [str, str], bool)
    column = pd.Series(pd.Categorical(["low", "mid", "high"], ["low", "mid", "high"], True))
    short = simplify(parse("and_(ge(x0, 'mid'), ge(x0, 'high'))", pset), logic=Logic(pset))
    assert gp.compile(short, pset)(column).tolist() == [False, False, True]


@pytest.mark.parametrize("dtype", [np.uint8, np.float32, "Float64"])
def test_columns_of_other_types_keep_their_results(dtype):
    pset = gp.PrimitiveSetTyped("MAIN", [float, float], bool, "x")
    for function in (np.subtract, operator.mul):
        pset.addPrimitive(function, [float, float], float)
    for function in (operator.le, operator.ne):
        pset.addPrimitive(function, [float, float], bool)
    for function in (operator.and_, operator.or_):
        pset.addPrimitive(function, [bool, bool], bool)
    for value in (1.0, 0.5, 0.2):
        pset.addTerminal(value, float)
    last = {np.uint8: 0, np.float32: 0.3, "Float64": None}[dtype]
    frame = pd.DataFrame({"x0": [1, 3, last], "x1": [2, 1, 0]}).astype(dtype)
    for tree, equal in rewrites(pset, Logic(pset, samples=frame), count=100, depth=3):
        results = [
            pd.Series(gp.compile(each, pset)(frame.x0, frame.x1), frame.index).tolist()
            for each in (tree, *equal)
        ]
        assert str(results[0]) == str(results[1]) == str(results[2]), tree


def test_pandas_types_admit_na_until_samples_show_none():
    pset = gp.PrimitiveSetTyped("MAIN", [pd.Series, pd.Series], bool, "x")
    pset.addPrimitive(operator.gt, [pd.Series, float], bool)
    pset.addPrimitive(operator.invert, [bool], bool)
    for gate in (operator.and_, operator.or_):
        pset.addPrimitive(gate, [bool, bool], bool)
    for value in (2.0, 4.0):
        pset.addTerminal(value, float)
    frame = pd.DataFrame(itertools.product([None, 1, 3, 5], repeat=2)).astype("Int64")
    for tree, equal in rewrites(pset, Logic(pset), depth=3):
        results = [
            str(gp.compile(each, pset)(frame[0], frame[1]).tolist()) for each in (tree, *equal)
        ]
        assert len(set(results)) == 1, tree
    twice = parse("or_(gt(x0, 2.0), gt(x0, 4.0))", pset)
    assert "samples=" in rules(twice, logic=Logic(pset))
    assert len(simplify(twice, logic=Logic(pset, samples=frame.astype(float)))) == 3


def test_numpy_primitives_admit_float32():
    pset = gp.PrimitiveSetTyped("MAIN", [float], bool, "x")
    for function in (np.less_equal, np.less):
        pset.addPrimitive(function, [float, float], bool)
    pset.addPrimitive(np.divide, [float, float], float)
    pset.addPrimitive(np.logical_and, [bool, bool], bool)
    pset.addPrimitive(np.logical_not, [bool], bool)
    for value in (1.0, 10.0, 0.1, 0.1000000001):
        pset.addTerminal(value, float)
    column = np.float32([0.1, 1, 10])
    close = parse("logical_and(less_equal(x0, 0.1), less(x0, 0.1000000001))", pset)
    pairs = [*rewrites(pset, Logic(pset), 200, 3), (close, [simplify(close, logic=Logic(pset))])]
    for tree, equal in pairs:
        for each in equal:
            assert np.all(gp.compile(each, pset)(column) == gp.compile(tree, pset)(column)), tree


class Span:
    """It may be below a number, and may be above it."""

    def __init__(self, low, high):
        self.low, self.high = low, high

    def __lt__(self, number):
        return self.low < number

    def __gt__(self, number):
        return self.high > number


@pytest.mark.parametrize("slot", [Span, object])
def test_a_class_with_its_own_comparisons_is_no_number(slot):
    pset = gp.PrimitiveSetTyped("MAIN", [Span], bool, "x")
    for comparison in (operator.lt, operator.gt):
        pset.addPrimitive(comparison, [slot, float], bool)
    pset.addPrimitive(operator.and_, [bool, bool], bool)
    pset.addTerminal(False, bool)
    tree = parse("and_(lt(x0, 1.0), gt(x0, 2.0))", pset)
    for logic in (Logic(pset), Logic(pset, boolean=True)):
        assert gp.compile(simplify(tree, logic=logic), pset)(Span(0, 3)) is True


def test_bitwise_gates_on_inputs_are_shortened_below_any_primitive():
    pset = gp.PrimitiveSetTyped("MAIN", [Mask, Mask], pd.DataFrame, "x")
    pset.addPrimitive(operator.and_, [Mask, Mask], Mask)
    pset.addPrimitive(operator.xor, [Mask, Mask], Mask)
    pset.addPrimitive(lambda a, b: pd.concat([a, b], axis=1), [Mask, Mask], pd.DataFrame, "pair")
    pset.addTerminal(False, Mask)
    tree = parse("pair(and_(x0, x0), xor(x1, x1))", pset)
    short = simplify(tree, logic=Logic(pset, boolean=True, effects=()))
    assert str(short) == "pair(x0, xor(x1, x1))"  # False would be no column


def test_a_terminal_named_by_its_digits_is_a_number():
    pset = gp.PrimitiveSetTyped("MAIN", [int], bool, "x")
    pset.addPrimitive(operator.lt, [int, int], bool)
    pset.addPrimitive(operator.and_, [bool, bool], bool)
    for number in (7, 9):
        pset.addTerminal(number, int, name=str(number))
    listing = rules(parse("and_(lt(x0, 9), lt(x0, 7))", pset), logic=Logic(pset))
    assert listing == "IF   x0 < 7 THEN True\nELSE             False"


def test_a_cast_to_float_is_not_dropped_from_columns():
    pset = gp.PrimitiveSetTyped("MAIN", [float, float], bool, "x")
    pset.addPrimitive(operator.and_, [bool, bool], bool)
    pset.addPrimitive(operator.lt, [float, float], bool)
    for function in (operator.sub, operator.mul):
        pset.addPrimitive(function, [float, float], float)
    short = simplify(parse("lt(sub(mul(x0, 1.0), x1), 0.0)", pset), logic=Logic(pset))
    assert gp.compile(short, pset)(np.uint8([1]), np.uint8([2])).all()


def logged(function):
    @functools.wraps(function)
    def wrapper(*args, **kwargs):
        return function(*args, **kwargs)

    return wrapper


@pytest.mark.parametrize(
    "function",
    [
        lambda test, a, b: np.where(np.asarray(test, dtype=bool), a, b),
        lambda test, a, b: np.where(test.astype(bool), a, b),
        functools.cache(if_then_else),
        logged(if_then_else),
    ],
)
def test_ways_to_write_an_if(function):
    pset = gp.PrimitiveSetTyped("MAIN", [bool, float], float, "x")
    pset.addPrimitive(function, [bool, float, float], float, "pick")
    assert Logic(pset).primitives == [("pick", "if")]


def test_a_listing_points_to_an_if_that_it_could_not_prove():
    pset = gp.PrimitiveSetTyped("MAIN", [bool, float], float, "x")
    pset.addPrimitive(
        lambda test, a, b: np.select([test], [a], b), [bool, float, float], float, "f"
    )
    pset.addPrimitive(operator.not_, [bool], bool)
    assert "roles={'f': 'if'}" in rules(parse("f(x0, x1, 1.0)", pset), logic=Logic(pset))


def test_a_conditional_on_something_else_than_truth_is_a_branch():
    pset = untyped(1, [IF])
    pset.addPrimitive(lambda day, a, b: a if day % 7 else b, 3, "unless_7th")
    assert dict(Logic(pset).primitives)["unless_7th"] == "branch"


def never_settles(angle, a, b):
    while angle == angle:
        angle = angle - math.pi
    return a


def test_a_loop_is_never_run():
    pset = untyped(1, [IF, (never_settles, 3)], [1.0])
    tree = parse("if_then_else(never_settles(1.0, 1.0, 1.0), x0, 1.0)", pset)
    assert simplify(tree, logic=Logic(pset)) == tree


def test_a_count_in_a_bool_slot_is_not_taken_for_a_bit():
    pset = gp.PrimitiveSetTyped("MAIN", [str], bool, "x")
    pset.addPrimitive(lambda text: text.count("a"), [str], bool, "has_a")
    pset.addPrimitive(lambda text: len(text) > 1, [str], bool, "long")
    pset.addPrimitive(operator.and_, [bool, bool], bool)
    pset.addTerminal(True, bool)
    logic, tree = Logic(pset), parse("and_(has_a(x0), True)", pset)
    assert simplify(tree, logic=logic) == tree
    assert not equivalent(tree, parse("has_a(x0)", pset), logic=logic)
    assert "has_a" in rules(tree, logic=logic).notes[0] and "boolean=True" in rules(
        tree, logic=logic
    )
    assert str(simplify(parse("and_(long(x0), True)", pset), logic=logic)) == "long(x0)"


@pytest.mark.parametrize(
    ("name", "value", "size"),
    [("zero", 0, 1), ("false", False, 1), ("is_zero", 0, 3), ("ZERO", 0, 3), ("one", 0, 3)],
)
def test_only_exact_names_make_a_constant(name, value, size):
    pset = untyped(1, [AND, OR])
    pset.addTerminal(value, name)
    assert len(simplify(parse(f"or_({name}, x0)", pset), logic=Logic(pset, boolean=True))) == size


def test_arithmetic_gets_one_message_and_a_branch_makes_it_logic():
    primitives, messages = [(operator.add, 2), (max, 2)], set()
    for boolean in (None, True, False):
        with pytest.raises(ValueError, match=r"no logic.*wanted=y") as caught:
            Logic(untyped(2, primitives), boolean=boolean)
        messages.add(str(caught.value))
    assert len(messages) == 1
    logic = Logic(untyped(2, [*primitives, (if_positive, 3)]), roles={"if_positive": "branch"})
    assert dict(logic.primitives) == {"add": "opaque", "max": "opaque", "if_positive": "branch"}


def test_a_logic_pickles_without_its_sets_spent_iterator():
    pset = gp.PrimitiveSetTyped("MAIN", (float for _ in range(3)), float, "x")
    pset.addPrimitive(if_then_else, [bool, float, float], float)
    pset.addPrimitive(operator.lt, [float, float], bool)
    logic = pickle.loads(pickle.dumps(Logic(pset)))
    assert str(simplify(parse("if_then_else(lt(x0, x0), x1, x2)", pset), logic=logic)) == "x2"


@pytest.mark.parametrize(
    ("samples", "message"),
    [([[1.0, 2.0, 3.0]], "3 columns.*2 arguments"), ([[1, 2], [3]], "one length"), ([], "one row")],
)
def test_bad_samples_are_refused(samples, message):
    with pytest.raises(ValueError, match=message):
        Logic(untyped(2, [IF]), samples=samples)
