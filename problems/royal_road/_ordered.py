"""A Royal Road on which the position of a block matters."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import Any

from problems.royal_road._plain import RoyalRoad


class OrderedRoad(RoyalRoad):
    """Only the longest series of blocks with rising letters counts.

    >>> road = OrderedRoad(n=3, k=2)
    >>> road.blocks([0, 0, 1, 1, 2, 2]), road.blocks([1, 1, 0, 0, 2, 2])
    (3, 2)
    """

    def blocks(self, genome: Sequence[int]) -> int:
        lowest_ends: list[int] = []  # of the rising series of each length
        for letter in self.letters(genome):
            length = bisect_left(lowest_ends, letter)
            lowest_ends[length : length + 1] = [letter]
        return len(lowest_ends)


def register(toolbox: Any, *, n: int = 8, k: int = 3, init_len: int = 50) -> OrderedRoad:
    """As `royal_road.register`."""
    road = OrderedRoad(n, k)
    road.register(toolbox, init_len)
    return road
