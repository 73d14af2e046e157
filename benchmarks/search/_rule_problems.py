"""Tree problems other than the robot, with fast evaluators that every operator shares."""

import functools
import operator
import random
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from deap import gp
from sklearn import datasets, model_selection, preprocessing

from benchmarks._interpreter import interpret
from benchmarks._tree_inputs import PSETS
from deap_canonical import Logic
from deap_mhc._shared.jit import kernel

TABLES = {"breast cancer": datasets.load_breast_cancer, "wine": datasets.load_wine}


@dataclass
class Problem:
    logic: Logic
    evaluate: Callable[[Any], tuple[float]]
    target: float
    depths: tuple[int, int] = (2, 4)
    test: Callable[[Any], tuple[float]] | None = None


def _boolean(pset: Any, wanted: Callable[[int], int], depths: tuple[int, int]) -> Problem:
    """Every case at once, as the bits of an int."""
    cases = range(1 << len(pset.arguments))
    ones = (1 << len(cases)) - 1
    values: dict[Any, int] = {1: ones}
    for index, name in enumerate(pset.arguments):
        values[name] = sum((case >> index & 1) << case for case in cases)
    truth = sum(wanted(case) << case for case in cases)
    functions = pset.context | {
        "not_": ones.__xor__,
        "if_then_else": lambda c, a, b: b ^ c & (a ^ b),
    }

    def evaluate(tree: Any) -> tuple[float]:
        return (len(cases) - (interpret(tree, functions, values) ^ truth).bit_count(),)

    return Problem(Logic(pset, boolean=True), evaluate, len(cases), depths)


@functools.cache
def multiplexer() -> Problem:
    return _boolean(PSETS["Boolean"], lambda case: case >> 3 + case % 8 & 1, (2, 4))


@functools.cache
def parity() -> Problem:
    pset = gp.PrimitiveSet("PARITY", 6, "IN")
    for gate in (operator.and_, operator.or_, operator.xor):
        pset.addPrimitive(gate, 2)
    pset.addPrimitive(operator.not_, 1)
    pset.addTerminal(1)
    pset.addTerminal(0)
    return _boolean(pset, lambda case: 1 - case.bit_count() % 2, (3, 5))


def classifier(table: str, seed: int, with_samples: bool) -> Problem:
    """Accuracy on 70% of a table's rows, with the rest held out. The seed decides the split."""
    features, labels = TABLES[table](return_X_y=True)
    names = np.array([f"class {label}" for label in labels])
    train, test, train_names, test_names = model_selection.train_test_split(
        features, names, test_size=0.3, stratify=labels, random_state=seed
    )
    scale = preprocessing.StandardScaler().fit(train).transform
    pset = gp.PrimitiveSetTyped("TABLE", [float] * features.shape[1], str)
    for gate, arity in ((np.logical_and, 2), (np.logical_or, 2), (np.logical_not, 1)):
        pset.addPrimitive(gate, [bool] * arity, bool)
    for arithmetic in (operator.add, operator.sub, operator.mul):
        pset.addPrimitive(arithmetic, [float, float], float)
    pset.addPrimitive(operator.lt, [float, float], bool)
    pset.addPrimitive(np.where, [bool, str, str], str)
    pset.addEphemeralConstant("constant", functools.partial(random.gauss, 0, 1), float)
    pset.addTerminal(True, bool)
    pset.addTerminal(False, bool)
    codes = {str(name): code for code, name in enumerate(np.unique(names))}
    for name in codes:
        pset.addTerminal(name, str)

    def accuracy(rows: Any, wanted: Any) -> Callable[[Any], tuple[float]]:
        values = dict(zip(pset.arguments, np.ascontiguousarray(scale(rows).T))) | codes
        truth = np.array([codes[name] for name in wanted])
        return lambda tree: (
            np.count_nonzero(interpret(tree, pset.context, values) == truth) / len(truth),
        )

    logic = Logic(pset, samples=scale(train) if with_samples else None)
    return Problem(logic, accuracy(train, train_names), 1.0, test=accuracy(test, test_names))


_TRAIL = Path(__file__).parents[2] / "examples" / "santa_fe_trail.txt"
_ANT_CODES = {"move": 0, "left": 1, "right": 2, "if_food_ahead": 3, "prog2": 4, "prog3": 5}


@kernel("int64(Bytes(uint8, 1, 'C', readonly=True), boolean[:, ::1])")
def _food_eaten(code: bytes, trail: Any) -> int:
    food = trail.copy()
    ends = np.zeros(len(code), np.int64)
    for at in range(len(code) - 1, -1, -1):
        end = at + 1
        for _ in range(0 if code[at] < 3 else 3 if code[at] == 5 else 2):
            end = ends[end]
        ends[at] = end
    pending = np.zeros(len(code) + 1, np.int64)
    row = column = down = moves = eaten = top = 0
    across = 1
    while moves < 600:
        top = max(top - 1, 0)
        at, pending[top] = pending[top], 0  # an empty stack starts the program again
        while code[at] >= 3:
            second = ends[at + 1]
            if code[at] == 3:
                at = at + 1 if food[(row + down) % 32, (column + across) % 32] else second
                continue
            if code[at] == 5:
                pending[top], top = ends[second], top + 1
            pending[top], top, at = second, top + 1, at + 1
        moves += 1
        if code[at] == 0:
            row, column = (row + down) % 32, (column + across) % 32
            eaten += food[row, column]
            food[row, column] = False
        else:
            down, across = (-across, down) if code[at] == 1 else (across, -down)
    return eaten


@functools.cache
def ant() -> Problem:
    """The kernel runs the trees, so the set's own functions are only placeholders."""
    pset = gp.PrimitiveSet("ANT", 0)
    for name, arity in (("if_food_ahead", 2), ("prog2", 2), ("prog3", 3)):
        pset.addPrimitive(lambda *steps: steps, arity, name)
    for name in ("move", "left", "right"):
        pset.addTerminal(name, name)
    trail = np.array([list(row) for row in _TRAIL.read_text().split()]) == "#"

    def evaluate(tree: Any) -> tuple[float]:
        return (_food_eaten(bytes([_ANT_CODES[node.name] for node in tree]), trail),)

    return Problem(Logic(pset, roles={"if_food_ahead": "branch"}), evaluate, trail.sum(), (1, 2))
