"""Sets whose primitives hold state, with gp.compile as the oracle for results and for effects."""

import copy
import operator
import random
import sys

import numpy as np
import pytest
from deap import gp
from hypothesis import given, settings
from hypothesis import strategies as st

from deap_canonical import Logic, canonicalize, cxCanonical, equivalent, mutRule, rules, simplify

from . import simulator
from .simulator import ACTORS, ARGUMENT_ACTORS, READERS
from .zoo import IF, if_then_else, random_nodes, untyped


def build(actors, argument_actors, readers, typed):
    number, truth, sim = (int, bool, simulator.Child) if typed else (object,) * 3
    pset = gp.PrimitiveSetTyped("MAIN", [number, sim], number, "x")
    if not typed:
        pset.terminals[object].pop()  # the simulator is no number
    pset.addPrimitive(if_then_else, [truth, number, number], number)
    pset.addPrimitive(operator.lt, [number, number], truth)
    pset.addPrimitive(operator.not_, [truth], truth)
    pset.addPrimitive(lambda a, b: a and b, [truth, truth], truth, "both")
    for index, function in enumerate([*actors, *readers]):
        pset.addPrimitive(function, [number], number, f"f{index}")
    for index, function in enumerate(argument_actors if typed else ()):
        pset.addPrimitive(function, [sim], number, f"g{index}")
    pset.addTerminal(0, number)
    pset.addTerminal(1, number)
    pset.addTerminal(True, truth)
    return pset


def observed(function):
    seen = []
    for level, number in ((0, 0), (1, 0), (1, 2)):
        simulator.reset(level)
        seen.append((function(number, simulator.Child()), simulator.history()))
    return seen


def some(choices, most):
    names = st.lists(st.sampled_from(sorted(choices)), max_size=most, unique=True)
    return names.map(lambda chosen: [choices[name] for name in chosen])


@settings(max_examples=100, deadline=None, derandomize=True)
@given(some(ACTORS, 2), some(ARGUMENT_ACTORS, 1), some(READERS, 2), st.booleans(), st.integers(0))
def test_rewrites_keep_results_and_the_order_of_effects(actors, on_argument, readers, typed, seed):
    simulator.forget()
    pset, rng = build(actors, on_argument, readers, typed), random.Random(seed)
    logic = Logic(pset, boolean=None if typed else False, samples=[(0, None), (2, None)])
    trees = [gp.PrimitiveTree(random_nodes(pset, pset.ret, 4, rng, top=True)) for _ in range(4)]
    work = []
    for tree in trees:
        other = mutRule(copy.deepcopy(tree), logic=logic, rng=rng)[0]
        cxCanonical(copy.deepcopy(tree), copy.deepcopy(other), logic=logic, rng=rng)
        equal = [simplify(tree, logic=logic), canonicalize(copy.deepcopy(tree), logic=logic)[0]]
        equal += [other] * equivalent(tree, other, logic=logic)
        work.append((tree, equal, rules(tree, logic=logic).to_python()))
    assert simulator.history() == ([], 0)
    for tree, equal, source in work:
        expected = observed(gp.compile(tree, pset))
        for each in equal:
            assert observed(gp.compile(each, pset)) == expected, f"{tree} became {each}"
        assert observed(exported(source, pset)) == expected, source


def exported(source, pset):
    namespace = {}
    exec(source, namespace)
    code = namespace["program"].__code__
    wanted = code.co_varnames[code.co_argcount :][: code.co_kwonlyargcount]
    return lambda *row: namespace["program"](*row, **{name: pset.context[name] for name in wanted})


def role_of(function, slot=object):
    pset = gp.PrimitiveSetTyped("MAIN", [slot, bool], float)
    pset.addPrimitive(if_then_else, [bool, float, float], float)
    pset.addPrimitive(function, [slot], float, "f")
    logic = Logic(pset)
    return "reader" if "read state" in str(logic) else dict(logic.primitives)["f"]


@pytest.mark.parametrize("name", [*ACTORS, *ARGUMENT_ACTORS])
def test_each_way_to_act_really_acts_and_is_marked(name):
    function = (ACTORS | ARGUMENT_ACTORS)[name]
    simulator.forget()
    assert role_of(function) == role_of(function, object if name not in ACTORS else int) == "effect"
    assert simulator.history() == ([], 0)
    simulator.reset(0)
    function(1 if name in ACTORS else simulator.Child())
    assert simulator.history() != ([], 0)


@pytest.mark.parametrize("name", READERS)
def test_readers_are_proven(name):
    assert role_of(READERS[name]) == "reader"


def protected_division(x):
    try:
        return 1 / x
    except ZeroDivisionError:
        return 1


def protected_columns(x):
    with np.errstate(divide="ignore"):
        result = np.divide(1, x)
        if isinstance(result, np.ndarray):
            result[np.isinf(result)] = 1
        elif np.isinf(result) or np.isnan(result):
            result = 1
    return result


def power_series(x, terms=3):
    total = 0
    for power in range(terms):
        total += x**power
    return total


def is_large(x):
    found = False  # Python 3.15 loads such constants by an instruction of their own
    found |= x > 9
    return found


def steps_to_zero(x):
    count = 0
    while x > 0:
        x, count = x - 1, count + 1
    return count


@pytest.mark.parametrize(
    "function",
    [
        protected_division,
        protected_columns,
        power_series,
        steps_to_zero,
        np.sin,
        abs,
        lambda x: np.clip(x, -1, 1) * np.pi,
        lambda x: 1.0 if 0 < x < 1 else protected_division(x),
        lambda x: np.divide(1, x, out=np.zeros_like(x), where=x != 0),
        lambda x: max(abs(each) for each in (x, -1)),
        lambda x: sum([x * weight for weight in (1, 2)]),
        lambda *xs: all(xs),
        lambda x: np.roll(np.abs(x), -1),
        is_large,
        lambda x: lambda: simulator.step(x),
    ],
)
def test_plain_functions_are_proven(function):
    assert role_of(function) == "opaque"


def test_methods_are_harmless_only_on_slots_that_hold_data():
    assert role_of(lambda column: column.cumsum(), float) == "opaque"
    assert role_of(lambda column: column.cumsum(), object) == "effect"
    assert role_of(lambda column: column.fillna(0, inplace=True), float) == "effect"


def add_in_place(x):
    x += 1
    return x


def test_arithmetic_in_place_may_change_the_callers_column():
    assert role_of(add_in_place, float) == "effect"


REPEATED = "if_then_else(go(x0), if_then_else(go(x0), 1, 2), 3)"


def with_go(function):
    pset = untyped(1, [IF], [1, 2, 3])
    pset.addPrimitive(function, 1, "go")
    return pset, gp.PrimitiveTree.from_string(REPEATED, pset)


def test_effects_frees_all_but_those_named_and_the_listing_says_so():
    pset, tree = with_go(lambda sim: sim.level)
    listing = rules(tree, logic=Logic(pset))
    assert listing.rows[0].condition == "go(x0)"
    assert "Held back by go" in listing and "effects=()" in listing
    assert len(simplify(tree, logic=Logic(pset, effects=["go"]))) == len(tree)
    assert rules(tree, logic=Logic(pset, effects=())) == "IF   go(x0) THEN 1\nELSE             3"
    with pytest.raises(ValueError, match="effects names 'og'"):
        Logic(pset, effects=["og"])


def placeholder(value):
    return value


def test_a_proof_lapses_when_the_script_rebinds_what_it_rested_on(monkeypatch):
    for rebind in (
        lambda pset: monkeypatch.setitem(pset.context, "go", simulator.step),
        lambda pset: monkeypatch.setattr(sys.modules[__name__], "placeholder", simulator.step),
    ):
        pset, tree = with_go(lambda value: placeholder(value) + 1)
        logic = Logic(pset)
        assert len(simplify(tree, logic=logic)) == 5
        rebind(pset)
        assert str(simplify(tree, logic=logic)) == REPEATED


def test_readers_are_not_settled_by_cases():
    pset, tree = with_go(READERS["number"])
    simulator.reset(0)
    logic = Logic(pset, cases=[(0,), (1,)])
    assert str(simplify(tree, logic=logic)) == "if_then_else(go(x0), 1, 3)"
    assert "cases are not used, since these may read state: go" in rules(tree, logic=logic)


def test_a_lazy_conditional_keeps_the_closures_that_it_tests():
    def shoot():
        return simulator.step(1)

    pset = untyped(0, [], [shoot])
    pset.addPrimitive(lambda test, a, b: lambda: a() if test() else b(), 3, "if_")
    pset.addPrimitive(lambda _: lambda: simulator.step(2), 1, "aim")
    logic = Logic(pset, roles={"if_": "if"})
    for text in ("if_(shoot, shoot, shoot)", "if_(aim(shoot), shoot, shoot)"):
        tree = gp.PrimitiveTree.from_string(text, pset)
        assert simplify(tree, logic=logic) == tree
        assert "Held back by" in rules(tree, logic=logic)
        assert str(simplify(tree, logic=Logic(pset, roles={"if_": "if"}, effects=()))) == "shoot"


class Kit:
    armed = True

    def choose(self, test, yes, no):
        return yes if test and self.armed else no


def test_an_if_that_reads_state_is_found_but_not_frozen():
    kit = Kit()
    pset = untyped(1, [(kit.choose, 3)], [1, 2])
    logic = Logic(pset, roles={"choose": "pure"})
    assert logic.primitives == [("choose", "if")]
    tree = gp.PrimitiveTree.from_string("choose(1, choose(1, x0, 1), 2)", pset)
    assert str(simplify(tree, logic=logic)) == "choose(1, x0, 2)"


def test_ephemeral_generators_are_not_drawn():
    pset = untyped(1, [IF])
    pset.addEphemeralConstant("drawn_with_state", simulator.child.count)
    simulator.reset(0)
    Logic(pset, boolean=True)
    assert simulator.history() == ([], 0)
