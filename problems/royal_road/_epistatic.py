"""A Royal Road on which the worth of a block depends on other blocks."""

import random
from collections.abc import Sequence
from typing import Any

from problems._limits import check_whole
from problems.royal_road._plain import WORST, RoyalRoad

_LARGEST_TABLE = 2**22


def check_epistasis(epistasis: int, n: int) -> int:
    """Partners are other letters, and the table of worths has n x 2^epistasis entries."""
    fitting = max(0, (_LARGEST_TABLE // n).bit_length() - 1)
    return check_whole("epistasis", epistasis, 0, min(n - 1, fitting))


class EpistaticRoad(RoyalRoad):
    """A block is worth 1 if the next `epistasis` letters have blocks too.

    Otherwise it is worth a random fraction that depends on which of them do, so a new block can
    harm.
    """

    def __init__(self, n: int, k: int, epistasis: int, seed: int) -> None:
        super().__init__(n, k)
        self.epistasis = check_epistasis(epistasis, self.n)
        draw = random.Random(f"epistatic road {seed}").random
        incomplete_sets = range(2**self.epistasis - 1)
        self.worth = [[*(draw() for _ in incomplete_sets), 1.0] for _ in range(self.n)]

    def evaluate(self, individual: Sequence[int]) -> tuple[float]:
        letters = sorted(set(self.letters(individual)))
        present = sum([1 << letter for letter in letters])
        partners = (present | present << self.n) >> 1
        mask = (1 << self.epistasis) - 1
        total = sum([self.worth[letter][partners >> letter & mask] for letter in letters])
        return (WORST * (self.n - total) / self.n,)


def register(
    toolbox: Any, *, n: int = 8, k: int = 3, epistasis: int = 2, seed: int = 0, init_len: int = 50
) -> EpistaticRoad:
    """As `royal_road.register`."""
    road = EpistaticRoad(n, k, epistasis, seed)
    road.register(toolbox, init_len)
    return road
