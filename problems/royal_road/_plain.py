"""The paper's Royal Road, on which the others build."""

from collections.abc import Sequence
from typing import Any

from problems._genomes import register_genomes
from problems._limits import MOST_GENES, check_whole
from problems.royal_road._blocks import count_blocks, list_blocks, pack

WORST = 100_000.0


class RoyalRoad:
    """Each of `n` letters needs a block, which is `k` equal genes in a row.

    Fitness falls from `WORST` with no block to 0 with all.

    >>> road = RoyalRoad(n=4, k=3)
    >>> road.blocks([3, 3, 3, 1, 0, 0, 0, 0]), road.evaluate([3, 3, 3, 1, 0, 0, 0, 0])
    (2, (50000.0,))
    """

    def __init__(self, n: int, k: int) -> None:
        self.n, self.k = check_whole("n", n), check_whole("k", k)
        check_whole("n times k, the length of a solution,", self.n * self.k, most=MOST_GENES)

    def blocks(self, genome: Sequence[int]) -> int:
        """The number of blocks that count."""
        return count_blocks(pack(genome, self.n), self.n, self.k)

    def letters(self, genome: Sequence[int]) -> list[int]:
        """The letter of each block, in order, with repeats."""
        return list_blocks(pack(genome, self.n), self.n, self.k).tolist()

    def evaluate(self, individual: Sequence[int]) -> tuple[float]:
        return (WORST * (self.n - self.blocks(individual)) / self.n,)

    def register(self, toolbox: Any, init_len: int) -> None:
        register_genomes(toolbox, range(self.n), init_len)
        toolbox.register("evaluate", self.evaluate)


def register(toolbox: Any, *, n: int = 8, k: int = 5, init_len: int = 50) -> RoyalRoad:
    """Register `gene`, `individual`, `population` and `evaluate`.

    :param init_len: A new individual has from 1 to this many genes.
    """
    road = RoyalRoad(n, k)
    road.register(toolbox, init_len)
    return road
