"""Problems on sequences, of which three have records for genes. All are minimised."""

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
    nudge: Callable[[Any], Any] | None = None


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

    return Problem(disc, functools.partial(_some, disc, 50), evaluate, max_len=200, nudge=nudge)


def cameras(seed: int) -> Problem:
    """Cameras in a room with three walls cost 2 each, plus the percentage that none sees."""
    x, y = (each.ravel() for each in np.meshgrid(*[np.linspace(0.015, 0.985, 32)] * 2))
    wall_x, wall_y = np.random.default_rng(seed).uniform(0.2, 0.8, (2, 3, 1))  # their middles

    @functools.cache
    def seen(camera: tuple[float, float, float]) -> int:
        dx, dy, heading = x - camera[0], y - camera[1], camera[2]
        far = np.sqrt(dx * dx + dy * dy)
        in_view = (far < 0.35) & (dx * math.cos(heading) + dy * math.sin(heading) > 0.7 * far)
        share = (wall_x - camera[0]) / dx[in_view]  # of the line of sight, where it meets a wall
        hidden = (share > 0) & (share < 1) & (abs(camera[1] + share * dy[in_view] - wall_y) < 0.2)
        in_view[in_view] = ~hidden.any(axis=0)
        return int.from_bytes(np.packbits(in_view).tobytes(), "big")

    def evaluate(placed: list[Any]) -> tuple[float]:
        share = functools.reduce(operator.or_, map(seen, placed), 0).bit_count() / x.size
        return (2 * len(placed) + 100 * (1 - share),)

    def camera() -> tuple[float, float, float]:
        return random.random(), random.random(), random.uniform(0, math.tau)

    def nudge(old: tuple[float, float, float]) -> tuple[float, ...]:
        place = (min(1, max(0, random.gauss(value, 0.02))) for value in old[:2])
        return *place, random.gauss(old[2], 0.15)

    return Problem(camera, functools.partial(_some, camera, 20), evaluate, max_len=60, nudge=nudge)


def film(seed: int) -> Problem:
    """Layers on glass should reflect light below 550 nm and pass the rest. Their order matters.

    The cost is the root mean square error in percent, plus 0.1 for each layer.
    """
    wavelengths = np.linspace(420, 700, 24)
    glass = np.outer([1, 1.52 + 0j], np.ones(24))

    @functools.cache
    def matrix(layer: tuple[float, float]) -> tuple[Any, Any]:
        """The diagonal of the layer's characteristic matrix, and its two other entries."""
        index, thickness = layer
        phase = math.tau * index * thickness / wavelengths
        return np.cos([phase, phase]) + 0j, np.array([[1j / index], [1j * index]]) * np.sin(phase)

    def evaluate(layers: list[Any]) -> tuple[float]:
        fields = glass  # electric and magnetic
        for diagonal, others in map(matrix, layers):
            fields = diagonal * fields + others * fields[::-1]
        error = abs((fields[0] - fields[1]) / (fields[0] + fields[1])) ** 2 - (wavelengths < 550)
        return (100 * math.sqrt(error @ error / len(error)) + 0.1 * len(layers),)

    def layer() -> tuple[float, float]:
        return random.choice([1.38, 2.35]), random.uniform(10, 150)

    def nudge(old: tuple[float, float]) -> tuple[float, float]:
        return old[0], abs(random.gauss(old[1], 5))

    return Problem(layer, functools.partial(_some, layer, 15), evaluate, max_len=30, nudge=nudge)


def _some(gene: Callable[[], Any], most: int) -> list[Any]:
    return [gene() for _ in range(random.randint(1, most))]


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
    "cameras": cameras,
    "film": film,
}
