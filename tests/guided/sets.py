"""Primitive sets of many shapes, each with samples and a concept that it can spell."""

import operator
import random
from functools import partial
from typing import NamedTuple

import numpy as np
from deap import gp

from deap_canonical import Logic


class Task(NamedTuple):
    pset: gp.PrimitiveSetTyped
    X: np.ndarray
    y: list
    options: dict
    on_columns: bool = False

    def logic(self):
        return Logic(self.pset, samples=self.X, wanted=self.y, **self.options)

    def right(self, tree):
        """The oracle: DEAP's own compiler."""
        function = gp.compile(tree, self.pset)
        if self.on_columns:
            return np.broadcast_to(function(*self.X.T), len(self.y)) == np.array(self.y)
        return np.array([function(*row) == y for row, y in zip(self.X.tolist(), self.y)])

    def leaf(self):
        leaves = [t for t in self.pset.terminals[self.pset.ret] if not isinstance(t, type)]
        return gp.PrimitiveTree(leaves[-1:])

    def random_tree(self):
        while True:
            try:
                return gp.PrimitiveTree(gp.genHalfAndHalf(self.pset, 1, 3))
            except IndexError:  # DEAP's generator asked for a terminal of a type that has none
                continue


def if_(test, then, otherwise):
    return then if test else otherwise


def iflte(a, b, then, otherwise):
    return then if a <= b else otherwise


def if_positive(a, then, otherwise):
    return then if a > 0 else otherwise


def nand(a, b):
    return not (a and b)


def nor(a, b):
    return not (a or b)


def is_even(n):
    return n % 2 == 0


BITS = np.array([[case >> bit & 1 for bit in range(6)] for case in range(64)], bool)
MULTIPLEXER = [bool(row[2 + row[0] + 2 * row[1]]) for row in BITS.astype(int)]
MONOTONE = [bool((a and b) or (c and (d or e))) for a, b, c, d, e, _ in BITS]
POINTS = np.random.default_rng(0).uniform(-50, 50, (150, 3))
SIZES = ["big" if a > 12.3 and b < 20 else "odd" if c < -31 else "small" for a, b, c in POINTS]


def boolean(gates, constants=(), y=MULTIPLEXER, on_columns=False):
    pset = gp.PrimitiveSet("MAIN", 6)
    for gate, arity in gates:
        pset.addPrimitive(gate, arity)
    for constant in constants:
        pset.addTerminal(constant)
    return Task(pset, BITS, y, {"boolean": True}, on_columns)


def labelled(primitives, named=False, on_columns=False):
    pset = gp.PrimitiveSetTyped("MAIN", [float] * 3, str)
    for function, slots, result in primitives:
        pset.addPrimitive(function, slots, result)
    pset.addEphemeralConstant("constant", partial(random.uniform, -1, 1), float)
    for label in ("big", "odd", "small"):
        pset.addTerminal(label, str, name=label.upper() if named else None)
    return Task(pset, POINTS, SIZES, {}, on_columns)


def untyped_branches():
    pset = gp.PrimitiveSet("MAIN", 3)
    pset.addPrimitive(iflte, 4)
    for label in range(3):
        pset.addTerminal(label)
    return Task(pset, POINTS, [("big", "odd", "small").index(size) for size in SIZES], {})


def own_tests():
    pset = gp.PrimitiveSetTyped("MAIN", [int, int, str], bool)
    pset.addPrimitive(operator.and_, [bool, bool], bool)
    pset.addPrimitive(operator.not_, [bool], bool)
    pset.addPrimitive(is_even, [int], bool)
    pset.addPrimitive(operator.eq, [str, str], bool)
    pset.addTerminal(False, bool)
    rows = [(a, b, colour) for a in range(5) for b in range(4) for colour in ("red", "tan", "sky")]
    y = [(a % 2 == 0 and colour == "tan") or b % 2 == 1 for a, b, colour in rows]
    return Task(pset, np.array(rows, object), y, {})


AND, OR, NOT = (operator.and_, 2), (operator.or_, 2), (operator.not_, 1)
IF, LESS = (if_, [bool, str, str], str), (operator.lt, [float, float], bool)
BOTH, NEITHER = (operator.and_, [bool, bool], bool), (operator.not_, [bool], bool)
ON_COLUMNS = [(np.logical_and, 2), (np.logical_or, 2), (np.logical_not, 1), (np.where, 3)]

TASKS = {
    "all gates": lambda: boolean([AND, OR, NOT, (if_, 3)], (0, 1)),
    "no constants": lambda: boolean([AND, OR, NOT, (if_, 3)]),
    "no IF": lambda: boolean([AND, OR, NOT], (False, True)),
    "no NOT": lambda: boolean([AND, OR], y=MONOTONE),
    "no OR": lambda: boolean([AND, NOT]),
    "NAND alone": lambda: boolean([(nand, 2)]),
    "NOR and a constant": lambda: boolean([(nor, 2)], (False,)),
    "IF alone": lambda: boolean([(if_, 3)]),
    "IF and constants": lambda: boolean([(if_, 3)], (False, True)),
    "with XOR": lambda: boolean([AND, OR, NOT, (operator.xor, 2)], (0, 1)),
    "gates on columns": lambda: boolean(ON_COLUMNS, (False, True), on_columns=True),
    "labels": lambda: labelled([IF, LESS, BOTH, NEITHER]),
    "named labels": lambda: labelled([IF, LESS, BOTH, NEITHER], named=True),
    "labels, no gates": lambda: labelled([IF, LESS]),
    "labels, arithmetic": lambda: labelled(
        [IF, LESS, BOTH, NEITHER, (operator.add, [float, float], float)]
    ),
    "labels on columns": lambda: labelled(
        [
            (np.where, [bool, str, str], str),
            (np.greater_equal, [float, float], bool),
            (np.logical_and, [bool, bool], bool),
            (np.logical_not, [bool], bool),
        ],
        on_columns=True,
    ),
    "four-argument branches": lambda: labelled([(iflte, [float, float, str, str], str)]),
    "branches on a sign": lambda: labelled(
        [(if_positive, [float, str, str], str), (operator.sub, [float, float], float)]
    ),
    "untyped branches": untyped_branches,
    "the set's own tests": own_tests,
}
