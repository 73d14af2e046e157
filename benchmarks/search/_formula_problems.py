"""Functions to rediscover, and a primitive set that works on whole columns."""

import functools
import operator
import random
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from deap import gp
from numpy import cos, exp, log, pi, sin, sqrt
from scipy.special import digamma


class Problem(NamedTuple):
    """``X`` and ``y`` are for training. ``truth`` is free of noise, on the ``unseen`` rows."""

    X: Any
    y: Any
    unseen: Any
    truth: Any


def div(a: Any, b: Any) -> Any:
    return a / np.where(np.abs(b) < 1e-9, 1e-9, b)


def safe_log(a: Any) -> Any:
    return np.log(np.abs(a) + 1e-12)


def safe_sqrt(a: Any) -> Any:
    return np.sqrt(np.abs(a))


@functools.cache
def formula_set(inputs: int, has_rules: bool = False) -> gp.PrimitiveSetTyped:
    pset = gp.PrimitiveSetTyped("FORMULA", [float] * inputs, float, "x")
    for function in (operator.add, operator.sub, operator.mul, div):
        pset.addPrimitive(function, [float, float], float)
    for function in (sin, cos, exp, safe_log, safe_sqrt):
        pset.addPrimitive(function, [float], float)
    pset.addEphemeralConstant(
        f"c{inputs}{has_rules}", functools.partial(random.uniform, -2, 2), float
    )
    if has_rules:
        pset.addPrimitive(np.where, [bool, float, float], float)
        pset.addPrimitive(np.less, [float, float], bool)
        pset.addPrimitive(np.logical_and, [bool, bool], bool)
        pset.addTerminal(True, bool)  # DEAP's generators need a terminal of every type
    return pset


def _powers(x: Any, most: int) -> Any:
    return sum(x**power for power in range(1, most + 1))


def _wave(x: Any) -> Any:
    return 0.3 * x * sin(2 * pi * x)


# Each function, with its number of training rows and the range of each input.
CLASSICS: dict[str, tuple[Callable[..., Any], int, list[tuple[float, float]]]] = {
    "DEAP's example": (lambda x: _powers(x, 4), 20, [(-1, 0.9)]),
    "Nguyen 1": (lambda x: _powers(x, 3), 20, [(-1, 1)]),
    "Nguyen 2": (lambda x: _powers(x, 4), 20, [(-1, 1)]),
    "Nguyen 3": (lambda x: _powers(x, 5), 20, [(-1, 1)]),
    "Nguyen 4": (lambda x: _powers(x, 6), 20, [(-1, 1)]),
    "Nguyen 5": (lambda x: sin(x**2) * cos(x) - 1, 20, [(-1, 1)]),
    "Nguyen 6": (lambda x: sin(x) + sin(x + x**2), 20, [(-1, 1)]),
    "Nguyen 7": (lambda x: log(x + 1) + log(x**2 + 1), 20, [(0, 2)]),
    "Nguyen 8": (sqrt, 20, [(0, 4)]),
    "Nguyen 9": (lambda x, y: sin(x) + sin(y**2), 100, [(-1, 1)] * 2),
    "Nguyen 10": (lambda x, y: 2 * sin(x) * cos(y), 100, [(-1, 1)] * 2),
    "Nguyen 11": (lambda x, y: x**y, 100, [(0, 1)] * 2),
    "Nguyen 12": (lambda x, y: x**4 - x**3 + y**2 / 2 - y, 100, [(0, 1)] * 2),
    "Keijzer 1": (_wave, 21, [(-1, 1)]),
    "Keijzer 2": (_wave, 41, [(-2, 2)]),
    "Keijzer 3": (_wave, 61, [(-3, 3)]),
    "Keijzer 4": (
        lambda x: x**3 * exp(-x) * cos(x) * sin(x) * (sin(x) ** 2 * cos(x) - 1),
        201,
        [(0, 10)],
    ),
    "Keijzer 5": (lambda x, y, z: 30 * x * z / ((x - 10) * y**2), 1000, [(-1, 1), (1, 2), (-1, 1)]),
    "Keijzer 6": (lambda x: digamma(x + 1) + np.euler_gamma, 50, [(1, 50)]),
    "Keijzer 7": (log, 100, [(1, 100)]),
    "Keijzer 8": (sqrt, 101, [(0, 100)]),
    "Keijzer 9": (np.arcsinh, 101, [(0, 100)]),
    "Keijzer 10": (lambda x, y: x**y, 100, [(0, 1)] * 2),
    "Keijzer 11": (lambda x, y: x * y + sin((x - 1) * (y - 1)), 20, [(-3, 3)] * 2),
    "Keijzer 12": (lambda x, y: x**4 - x**3 + y**2 / 2 - y, 20, [(-3, 3)] * 2),
    "Keijzer 13": (lambda x, y: 6 * sin(x) * cos(y), 20, [(-3, 3)] * 2),
    "Keijzer 14": (lambda x, y: 8 / (2 + x**2 + y**2), 20, [(-3, 3)] * 2),
    "Keijzer 15": (lambda x, y: x**3 / 5 + y**3 / 2 - y - x, 20, [(-3, 3)] * 2),
}


def classic(name: str, seed: int) -> Problem:
    """Nguyen's rows are random. The others' are evenly spaced, if there is one input."""
    function, rows, ranges = CLASSICS[name]
    generator, (low, high) = np.random.default_rng(seed), np.transpose(ranges)
    X, unseen = (generator.uniform(low, high, (count, len(ranges))) for count in (rows, 1000))
    if len(ranges) == 1 and not name.startswith("Nguyen"):
        X = np.linspace(low, high, rows)
    return Problem(X, function(*X.T), unseen, function(*unseen.T))


# The operators' bank holds each input and each primitive on inputs, and nothing larger.
_SMALL_TERMS = ["{0}", "mul({0}, {1})", "mul({0}, {0})", "sin({0})", "cos({0})", "exp({0})"]
_LARGER_TERMS = [
    *("sin(mul({0}, {1}))", "mul({0}, sin({1}))", "mul({0}, mul({1}, {2}))", "cos(add({0}, {1}))"),
    *("mul(cos({0}), exp({1}))", "sin(mul(3.0, {0}))", "mul({0}, mul({0}, {1}))", "exp(sin({0}))"),
]
NOISE, _ROWS, _INPUTS, _LEAST_SHARE = 0.05, 500, 4, 0.12


def hidden(seed: int, larger_share: float) -> tuple[Problem, str]:
    """Two to four regimes, each with one or two terms. Also gives the function as a tree's text."""
    rng, generator = random.Random(seed), np.random.default_rng(seed)
    pset = formula_set(_INPUTS, has_rules=True)
    X, unseen = (generator.uniform(-2, 2, (count, _INPUTS)) for count in (_ROWS, 5000))

    def values(text: str, rows: Any = unseen) -> Any:
        return gp.compile(text, pset)(*rows.T)

    def test() -> str:
        sides = [rng.choice(pset.arguments), f"{rng.uniform(-1.2, 1.2):.2f}"]
        return "less({}, {})".format(*rng.sample(sides, 2))

    def formula() -> str:
        text = f"{rng.uniform(-2, 2):.2f}"
        for _ in range(rng.choice((1, 2))):
            kinds = _LARGER_TERMS if rng.random() < larger_share else _SMALL_TERMS
            term = rng.choice(kinds).format(*rng.sample(pset.arguments, 3))
            coefficient = rng.choice((-1, 1)) * rng.uniform(0.7, 2) / values(term).std()
            text = f"add({text}, mul({coefficient:.2f}, {term}))"
        return text

    regimes, shares = 2 + seed % 3, [0.0]
    while min(shares) < _LEAST_SHARE:
        conditions = [
            test() if rng.random() < 0.6 else f"logical_and({test()}, {test()})"
            for _ in range(regimes - 1)
        ]
        deciders = np.argmax([*map(values, conditions), np.ones(len(unseen), bool)], axis=0)
        shares = np.bincount(deciders, minlength=regimes) / len(unseen)
    text = formula()
    for condition in reversed(conditions):
        text = f"where({condition}, {formula()}, {text})"
    truth = values(text)
    y = values(text, X) + generator.normal(0, NOISE * truth.std(), _ROWS)
    return Problem(X, y, unseen, truth), text
