"""What the problems on sequences of letters share: their checks and their random genomes."""

import operator
import random
from collections.abc import Sequence
from typing import Any

from deap import tools

from problems._individuals import GenomeMin


def check_whole(name: str, value: Any, least: int = 1, most: int = 10**7) -> int:
    problem = f"{name} must be an integer from {least} to {most:,}, got {value!r}"
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(problem) from None
    if not least <= number <= most:
        raise ValueError(problem)
    return number


def register_genomes(toolbox: Any, letters: Sequence[Any], init_len: int) -> None:
    """Register `gene`, `individual` (of 1 to `init_len` genes) and `population`."""
    init_len = check_whole("init_len", init_len)
    toolbox.register("gene", _random_gene, letters)
    toolbox.register("individual", _random_genome, letters, init_len)
    toolbox.register("population", tools.initRepeat, list, toolbox.individual)


def _random_gene(letters: Sequence[Any]) -> Any:
    return letters[int(random.random() * len(letters))]  # thrice as fast as random.choice


def _random_genome(letters: Sequence[Any], init_len: int) -> GenomeMin:
    return GenomeMin(random.choices(letters, k=random.randint(1, init_len)))
