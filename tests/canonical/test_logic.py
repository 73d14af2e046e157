import operator
import random
import random as chance
from typing import ClassVar

import numpy as np
import pytest
from deap import gp

from deap_canonical import Logic, canonicalize, equivalent, rules, simplify
from problems import robot

from .zoo import AND, IF, NOT, OR, ZOO, Walker, if_then_else, prog2, untyped


def roles_shown(logic):
    return dict(line.split(None, 1) for line in str(logic).splitlines()[1:])


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("parity", {"and_": "and", "or_": "or", "xor": "xor", "not_": "not"}),
        ("only nor", {"nor": "nor"}),
        ("bitwise", {"and_": "opaque", "or_": "opaque", "not_": "not", "if_then_else": "if"}),
        ("posing gates", {"min": "opaque", "max": "opaque", "mul": "opaque"}),
        ("if positive", {"if_positive": "branch"}),
        ("iflte", {"iflte": "branch", "add": "opaque"}),
        ("columns", {"logical_and": "and", "logical_not": "not", "where": "if", "less": "opaque"}),
        ("columns on cases", {"invert": "not"}),
        ("lazy ant", {"if_food": "branch", "prog2": "opaque"}),
        ("eager effects", {"sense": "opaque", "step": "effect", "and_": "and"}),
        ("robot", {"IF": "if", "MOVE": "action", "WAIT": "default action"}),
    ],
)
def test_printing_shows_the_roles(name, expected):
    assert expected.items() <= roles_shown(ZOO[name].logic).items()


def test_names_prove_nothing():
    pset = gp.PrimitiveSet("MAIN", 2)
    pset.addPrimitive(operator.or_, 2, "AND")
    assert roles_shown(Logic(pset, boolean=True)) == {"AND": "or"}


@pytest.mark.parametrize(
    ("pset", "options", "message"),
    [
        (untyped(2, [AND, IF]), {}, "ambiguous.*and_.*boolean=True"),
        (untyped(2, [(operator.pow, 2)]), {}, "no logic.*roles="),
        (untyped(2, [AND, OR]), {"boolean": False}, "no logic"),
        (untyped(0, [(Walker().if_food, 2), (prog2, 2)]), {}, "no logic.*if_food"),
        (untyped(2, [AND, (operator.add, 2)]), {"boolean": True}, r"add\(True, True\) is 2"),
        (untyped(2, [IF, (operator.invert, 1)]), {"boolean": True}, r"invert\(False\) is -1"),
        (untyped(2, [AND], [2]), {"boolean": True}, "terminal 2"),
        (robot.PSET, {"boolean": True}, "MOVE.*actions="),
        (untyped(2, [IF]), {"roles": {"iff": "if"}}, "'iff'.*if_then_else"),
        (untyped(2, [IF]), {"roles": {"if_then_else": "when"}}, "must be one of"),
        (untyped(2, [IF]), {"roles": {"if_then_else": "not"}}, "takes 3 arguments"),
        (untyped(2, [IF]), {"boolean": True, "actions": ["GO"]}, "'GO'"),
        (untyped(2, [IF], ["go"]), {"boolean": True, "actions": ["go"]}, "first action"),
        (untyped(2, [IF]), {"default": "GO"}, "one of the actions"),
        (untyped(2, [IF]), {"cases": [(0, 1), (1,)]}, "case 1 has 1 values"),
        (untyped(2, [IF]), {"cases": []}, "at least one row"),
        (untyped(2, [IF]), {"boolean": True, "cases": [(0, 2)]}, "x1 is Boolean"),
    ],
)
def test_refusals_say_what_to_pass(pset, options, message):
    with pytest.raises(ValueError, match=message):
        Logic(pset, **options)


def test_building_changes_neither_the_set_nor_the_random_streams():
    case = ZOO["spambase"]
    sizes = len(case.pset.primitives), len(case.pset.terminals), len(case.pset.mapping)
    states = random.getstate(), np.random.get_state()[1].tolist()
    Logic(case.pset)
    assert sizes == (len(case.pset.primitives), len(case.pset.terminals), len(case.pset.mapping))
    assert states == (random.getstate(), np.random.get_state()[1].tolist())


def test_primitives_with_state_are_never_called_or_merged():
    memory = {"count": 0}

    def tick(value):
        memory["count"] += 1
        return value

    def coin(a, b):
        return random.choice((a, b))

    pset = untyped(2, [IF, (tick, 1), (coin, 2)])
    logic = Logic(pset, boolean=True)
    assert memory["count"] == 0
    for text in (
        "if_then_else(x0, x1, if_then_else(x0, tick(x1), x1))",
        "if_then_else(coin(x0, x1), if_then_else(coin(x0, x1), x0, x1), x0)",
    ):
        tree = gp.PrimitiveTree.from_string(text, pset)
        assert str(simplify(tree, logic=logic)) == text
    declared = Logic(pset, boolean=True, roles={"coin": "pure"})
    assert len(simplify(tree, logic=declared)) == 1


def test_a_bool_slot_that_holds_other_values_is_not_trusted():
    pset = gp.PrimitiveSetTyped("MAIN", [int, int], bool)
    pset.addPrimitive(operator.sub, [int, int], bool)
    pset.addPrimitive(operator.and_, [bool, bool], bool)
    pset.addPrimitive(if_then_else, [bool, bool, bool], bool)
    assert roles_shown(Logic(pset))["and_"] == "opaque"


def test_an_adf_stays_opaque_even_after_one_was_compiled():
    adf, main = untyped(2, [AND, OR]), untyped(2, [IF, NOT])
    adf.name = "ADF"
    main.addADF(adf)
    text = "if_then_else(ADF(x0, x1), if_then_else(ADF(x0, x1), x0, x1), x1)"
    trees = [gp.PrimitiveTree.from_string(text, main)]
    trees.append(gp.PrimitiveTree.from_string("and_(x0, x1)", adf))
    gp.compileADF(trees, [main, adf])
    assert roles_shown(Logic(main, boolean=True))["ADF"] == "effect"
    logic = Logic(main, boolean=True, effects=())
    assert roles_shown(logic)["ADF"] == "opaque"
    assert str(simplify(trees[0], logic=logic)) == "if_then_else(ADF(x0, x1), x0, x1)"
    with pytest.raises(TypeError, match="one tree at a time"):
        canonicalize(trees, logic=logic)
    with pytest.raises(ValueError, match="ADFs"):
        Logic(main, boolean=True, cases=[(0, 1)])


def test_foreign_and_malformed_trees_are_refused():
    case = ZOO["multiplexer"]
    with pytest.raises(ValueError, match="xor, which is not in"):
        rules(ZOO["parity"].parse("xor(x0, x1)"), logic=case.logic)
    with pytest.raises(ValueError, match="malformed"):
        rules(case.parse("and_(x0)"), logic=case.logic)
    with pytest.raises(ValueError, match="2 where a Boolean"):
        rules(case.parse("and_(x0, 2)"), logic=case.logic)
    with pytest.raises(TypeError, match="must be a Logic"):
        rules(case.parse("x0"), logic=case.pset)


HISTORY = []


class Memory:
    stack: ClassVar = []


def aliased_random(x):
    return chance.uniform(0, 1) < x


def in_generator(x):
    return all(HISTORY.append(x) is None for _ in range(1))


def in_keyword_default(x, *, seen=[]):  # noqa: B006
    seen.append(x)
    return x


def in_class(x):
    Memory.stack.append(x)
    return x


@pytest.mark.parametrize("function", [aliased_random, in_generator, in_keyword_default, in_class])
def test_hidden_state_counts_as_an_effect(function):
    logic = Logic(untyped(1, [OR, (function, 1)]), boolean=True)
    assert roles_shown(logic)[function.__name__] == "effect"


def test_a_named_terminal_may_be_rebound():
    pset = untyped(2, [IF])
    pset.addTerminal(False, "holding")
    pset.addTerminal(False, "false")
    logic = Logic(pset, boolean=True)
    for name, size in (("holding", 4), ("false", 1)):
        tree = gp.PrimitiveTree.from_string(f"if_then_else({name}, x0, x1)", pset)
        assert len(simplify(tree, logic=logic)) == size


def test_a_conditional_that_cleans_its_result_is_opaque():
    def cleaning_if(test, then, otherwise):
        result = then if test else otherwise
        return 0.0 if isinstance(result, float) and np.isnan(result) else result

    assert roles_shown(Logic(untyped(1, [IF, (cleaning_if, 3)])))["cleaning_if"] == "opaque"


def test_invert_is_not_a_gate_where_a_python_bool_can_reach_it():
    pset = gp.PrimitiveSetTyped("MAIN", [float], float)
    pset.addPrimitive(operator.invert, [bool], bool)
    pset.addPrimitive(operator.lt, [float, float], bool)
    pset.addPrimitive(np.where, [bool, float, float], float)
    assert roles_shown(Logic(pset))["invert"] == "opaque"
    assert roles_shown(Logic(pset, roles={"invert": "not"}))["invert"] == "not"


def test_a_boolean_root_in_an_int_set_is_equivalent_to_its_simplified_form():
    case = ZOO["bool in int slots"]
    tree = case.parse("not_(not_(ARG2))")
    assert equivalent(tree, simplify(tree, logic=case.logic), logic=case.logic)
