"""Four problems on sequences, for comparing searches by the generation. All are minimised."""

import functools
import math
import operator
import random
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from deap import base

from deap_mhc import constants_alike
from problems import hdf, regression


@dataclass
class Problem:
    gene: Callable[[], Any]
    start: Callable[[], list[Any]]
    evaluate: Callable[[Any], tuple[float]]
    max_len: int
    key: Callable[[Any], Any] | None = None
    nudge: Callable[[Any], Any] | None = None  # what a substitution does, if not draw a new gene


def substrings(seed: int) -> Problem:
    """Merlevede's: how many of 1,024 random 16-bit words do not occur among 1,000 bits or so."""
    words = np.random.default_rng(seed).choice(2**16, 1024, replace=False)
    places = 2.0 ** np.arange(16)

    def evaluate(bits: list[int]) -> tuple[int]:
        occurs = np.zeros(2**16, bool)
        if len(bits) >= 16:
            windows = np.convolve(np.frombuffer(bytearray(bits), np.uint8), places, "valid")
            occurs[windows.astype(int)] = True
        return (len(words) - np.count_nonzero(occurs[words]),)

    bit = functools.partial(random.getrandbits, 1)
    return Problem(bit, lambda: [bit() for _ in range(1000)], evaluate, max_len=1100)


def coverage(seed: int) -> Problem:
    """Ryerkerk's: discs on a 2 x 2 square cost their radii, plus 50 times the uncovered share."""
    x, y = np.meshgrid(*[np.linspace(0.02, 1.98, 50)] * 2, sparse=True)

    @functools.cache
    def covered(disc: tuple[float, float, float]) -> int:
        inside = (x - disc[0]) ** 2 + (y - disc[1]) ** 2 <= disc[2] ** 2
        return int.from_bytes(np.packbits(inside).tobytes(), "big")

    def evaluate(discs: list[Any]) -> tuple[float]:
        share = functools.reduce(operator.or_, map(covered, discs), 0).bit_count() / x.size**2
        return (math.fsum([radius for _, _, radius in discs]) + 50 * (1 - share),)

    def disc() -> tuple[float, float, float]:
        return random.uniform(0, 2), random.uniform(0, 2), random.uniform(0.1, 0.25)

    def nudge(old: tuple[float, float, float]) -> tuple[float, float, float]:
        radius = min(0.25, max(0.1, random.gauss(old[2], 0.02)))
        return random.gauss(old[0], 0.05), random.gauss(old[1], 0.05), radius

    def start() -> list[Any]:
        return [disc() for _ in range(random.randint(1, 50))]

    return Problem(disc, start, evaluate, max_len=200, nudge=nudge)


def long_hdf(seed: int) -> Problem:
    """The distance to a hidden sequence of 300 genes."""
    toolbox = base.Toolbox()
    hdf.register(toolbox, n=16, size=300, seed=seed)
    return Problem(toolbox.gene, toolbox.individual, toolbox.evaluate, max_len=400)


def stack_regression(seed: int) -> Problem:
    """The training error of a stack machine's program on Pagie's function."""
    toolbox = base.Toolbox()
    regression.register(toolbox, function="pagie1", seed=seed)
    return Problem(toolbox.gene, toolbox.individual, toolbox.evaluate, 200, constants_alike)


PROBLEMS = {
    "coverage": coverage,
    "hdf": long_hdf,
    "substrings": substrings,
    "regression": stack_regression,
}
