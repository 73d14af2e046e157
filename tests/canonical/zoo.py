"""Strangers' primitive sets, each with a way to watch what a tree does."""

import functools
import itertools
import math
import operator
import random
from dataclasses import dataclass, field

import numpy as np
from deap import gp

from deap_canonical import Logic
from problems import robot


def if_then_else(condition, then, otherwise):
    return then if condition else otherwise


def if_positive(value, then, otherwise):
    return then if value > 0 else otherwise


def iflte(x, y, then, otherwise):
    return then if x <= y else otherwise


def nor(a, b):
    return not (a or b)


def nand(a, b):
    return not (a and b)


def both(a, b):
    return a and b


def divide(a, b):
    return a / b if b else 1.0


@dataclass
class Case:
    pset: gp.PrimitiveSetTyped
    inputs: list
    options: dict = field(default_factory=dict)

    @functools.cached_property
    def logic(self):
        return Logic(self.pset, **self.options)

    def watch(self, tree):
        return self.results(gp.compile(tree, self.pset))

    def results(self, function):
        return [self.normal(function(*row)) for row in self.inputs]

    def normal(self, result):
        return "nan" if result != result else result

    def tree(self, rng, depth=5):
        return gp.PrimitiveTree(random_nodes(self.pset, self.pset.ret, depth, rng, top=True))

    def parse(self, text):
        return gp.PrimitiveTree.from_string(text, self.pset)


def random_nodes(pset, type_, depth, rng, top=False):
    terminals, primitives = pset.terminals[type_], pset.primitives[type_]
    if terminals and (not primitives or depth <= 0 or (not top and rng.random() < 0.25)):
        terminal = rng.choice(terminals)
        return [terminal() if isinstance(terminal, type) else terminal]
    if depth <= 0:
        primitives = [p for p in primitives if type_ not in p.args]
    nodes = [rng.choice(primitives)]
    for slot in nodes[0].args:
        nodes += random_nodes(pset, slot, depth - 1, rng)
    return nodes


def assert_well_formed(tree, pset):
    slots = [pset.ret]
    for node in tree:
        assert issubclass(node.ret, slots.pop())
        slots += reversed(getattr(node, "args", ()))
    assert not slots


def untyped(inputs, primitives, terminals=()):
    pset = gp.PrimitiveSet("MAIN", inputs, "x")
    for function, arity in primitives:
        pset.addPrimitive(function, arity)
    for terminal in terminals:
        pset.addTerminal(terminal)
    return pset


def boolean(primitives, terminals=(), **options):
    rows = list(itertools.product((0, 1), repeat=4))
    rows = options.get("cases", rows)
    return Case(untyped(4, primitives, terminals), rows, {"boolean": True, **options})


AND, OR, NOT, XOR = (operator.and_, 2), (operator.or_, 2), (operator.not_, 1), (operator.xor, 2)
IF = (if_then_else, 3)
FLOATS = list(itertools.product((-1.5, 0.0, 0.5, 2.0, math.nan), repeat=2))
INTS = list(itertools.product((-1, 0, 1, 2), repeat=3))


def typed(root, **options):
    pset = gp.PrimitiveSetTyped("MAIN", itertools.repeat(float, 2), root)
    pset.renameArguments(ARG0="width", ARG1="height")
    for gate, arity in (AND, OR, NOT):
        pset.addPrimitive(gate, [bool] * arity, bool)
    for function in (operator.add, operator.mul, divide):
        pset.addPrimitive(function, [float, float], float)
    for comparison in (operator.lt, operator.le):
        pset.addPrimitive(comparison, [float, float], bool)
    pset.addPrimitive(if_then_else, [bool, float, float], float)
    pset.addEphemeralConstant("level", functools.partial(random.choice, (-1.0, 0.5, 1.0)), float)
    if root is str:
        pset.addPrimitive(if_then_else, [bool, str, str], str)
        for label in ("width", 'say "hi" & \\n', "setosa"):
            pset.addTerminal(label, str)
    else:
        pset.addTerminal(True, bool)
        pset.addTerminal(False, bool)
    return Case(pset, options.get("cases", FLOATS), options)


def bool_in_int_slots():
    pset = gp.PrimitiveSetTyped("MAIN", [int, int, bool], int)
    for gate, arity in (AND, OR, NOT):
        pset.addPrimitive(gate, [bool] * arity, bool)
    pset.addPrimitive(operator.and_, [int, int], int)
    pset.addPrimitive(operator.lt, [int, int], bool)
    pset.addPrimitive(if_then_else, [bool, int, int], int)
    pset.addPrimitive(if_then_else, [int, int, int], int)
    pset.addTerminal(2, int)
    return Case(pset, list(itertools.product((-1, 1, 2), (0, 1, 2), (False, True))))


class Columns(Case):
    def results(self, function):
        return np.broadcast_to(function(*self.inputs), 4).tolist()


def columns(negate, with_cases):
    pset = gp.PrimitiveSetTyped("MAIN", [float, float], float)
    pset.addPrimitive(np.logical_and, [bool, bool], bool)
    pset.addPrimitive(np.logical_or, [bool, bool], bool)
    pset.addPrimitive(negate, [bool], bool)
    pset.addPrimitive(np.less, [float, float], bool)
    pset.addPrimitive(np.sum, [float], float)
    pset.addPrimitive(np.where, [bool, float, float], float)
    pset.addTerminal(1.0, float)
    data = [np.array([0.0, 1.0, 2.0, 3.0]), np.array([2.5, 0.5, 2.0, -1.0])]
    return Columns(pset, data, {"cases": [data]} if with_cases else {})


class Walker:
    """Its sensor changes with every action."""

    def __init__(self):
        self.log = []

    def left(self):
        self.log.append("left")

    def right(self):
        self.log += ["right", "right"]

    def sense(self):
        return len(self.log) % 3 == 0

    def step(self, value):
        self.log.append("step")
        return value

    def if_food(self, then, otherwise):
        return lambda: then() if self.sense() else otherwise()


def prog2(first, second):
    return lambda: (first(), second())


class Watched(Case):
    walker = None

    def watch(self, tree):
        logs = []
        for start in range(3):
            self.walker.log[:] = [None] * start
            result = gp.compile(tree, self.pset)
            logs.append((result() and None if callable(result) else result, list(self.walker.log)))
        return [(None if self.options.get("roles") else result, log) for result, log in logs]


def lazy_ant():
    walker = Walker()
    pset = untyped(0, [(walker.if_food, 2), (prog2, 2)], [walker.left, walker.right])
    case = Watched(pset, [], {"roles": {"if_food": "branch"}})
    case.walker = walker
    return case


def eager_effects():
    walker = Walker()
    pset = gp.PrimitiveSetTyped("MAIN", [], bool)
    for function, arity in (AND, OR, NOT, IF, (walker.sense, 0), (walker.step, 1)):
        pset.addPrimitive(function, [bool] * arity, bool)
    pset.addTerminal(True, bool)
    pset.addTerminal(False, bool)
    case = Watched(pset, [])
    case.walker = walker
    return case


class Robot(Case):
    def normal(self, result):
        return result if isinstance(result, str) else self.options.get("default", result)


def robot_case(**options):
    rows = random.Random(0).sample(list(itertools.product((False, True), repeat=8)), 48)
    if options.pop("with_cases", False):
        options["cases"] = rows = rows[:20]
    return Robot(robot.PSET, rows, {"boolean": True, "actions": robot.ACTIONS, **options})


def any_values(primitives, terminals, rows=INTS):
    return Case(untyped(len(rows[0]), primitives, terminals), rows, {"boolean": False})


SOME_ROWS = [(0, 0, 0, 0), (1, 0, 1, 0), (1, 1, 0, 0), (0, 1, 1, 1), (1, 1, 1, 0), (0, 0, 1, 1)]
ZOO = {
    "robot": robot_case(default="WAIT"),
    "robot on cases": robot_case(default="WAIT", with_cases=True),
    "robot without default": robot_case(),
    "multiplexer": boolean([AND, OR, NOT, IF], [0, 1]),
    "multiplexer on cases": boolean([AND, OR, NOT, IF], [0, 1], cases=SOME_ROWS),
    "no constants": boolean([AND, OR, NOT, IF]),
    "no constants on cases": boolean([AND, OR, NOT, IF], cases=SOME_ROWS),
    "no NOT": boolean([AND, OR, IF]),
    "no AND": boolean([OR, NOT, IF]),
    "only IF": boolean([IF], [0, 1]),
    "parity": boolean([AND, OR, XOR, NOT], [0, 1]),
    "parity on cases": boolean([AND, OR, XOR, NOT], cases=SOME_ROWS),
    "xor and": boolean([AND, XOR], [1]),
    "only nor": boolean([(nor, 2)]),
    "only nand": boolean([(nand, 2)]),
    "monotone": boolean([AND, OR]),
    "Boolean branch": boolean([AND, NOT, (iflte, 4)], [0]),
    "labels": typed(str),
    "labels on cases": typed(str, cases=FLOATS[::2]),
    "spambase": typed(bool),
    "spambase, any values": typed(float, boolean=False),
    "bool in int slots": bool_in_int_slots(),
    "bitwise": any_values([AND, OR, NOT, IF], [0, 1, 2]),
    "posing gates": any_values([(min, 2), (max, 2), (operator.mul, 2), IF], [0, 1]),
    "truthy gates": any_values([(both, 2), (nor, 2), NOT, IF, (operator.sub, 2)], [0, 1, 2]),
    "if positive": any_values([(if_positive, 3), NOT, (operator.sub, 2)], [-1, 0, 1]),
    "iflte": any_values([(iflte, 4), IF, (operator.add, 2)], [1.0], FLOATS),
    "columns": columns(np.logical_not, with_cases=False),
    "columns on cases": columns(np.invert, with_cases=True),
    "lazy ant": lazy_ant(),
    "eager effects": eager_effects(),
}
