"""How the problems register their random individuals and populations."""

import random
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from problems._individuals import GenomeMin
from problems._limits import MOST_GENES, check_population, check_whole


def register_population(toolbox: Any, individual: Callable[..., Any], init_len: int) -> None:
    """Register `individual`, which calls `individual(init_len)`, and `population`."""
    init_len = check_whole("init_len", init_len, most=MOST_GENES)
    toolbox.register("individual", individual, init_len)
    toolbox.register("population", population, toolbox.individual, genes=init_len)


def population(individual: Callable[[], Any], n: int, *, genes: int = 1) -> list[Any]:
    """`n` new individuals, of up to `genes` genes each."""
    return [individual() for _ in range(check_population(n, genes))]


def register_genomes(toolbox: Any, letters: Sequence[Any], init_len: int) -> None:
    """Register `gene`, `individual` (of 1 to `init_len` genes) and `population`."""
    register_population(toolbox, partial(_random_genome, letters), init_len)
    toolbox.register("gene", _random_gene, letters)


def _random_gene(letters: Sequence[Any]) -> Any:
    return letters[int(random.random() * len(letters))]  # thrice as fast as random.choice


def _random_genome(letters: Sequence[Any], init_len: int) -> GenomeMin:
    return GenomeMin(random.choices(letters, k=random.randint(1, init_len)))
