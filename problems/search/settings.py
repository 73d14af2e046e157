"""The settings of a search on linear genomes. The command reads them, so nothing heavy loads."""

import dataclasses
import functools
import inspect
from collections.abc import Callable
from typing import Any

from problems._limits import MOST_DRAWS, MOST_GENERATIONS, MOST_GENES, check_population, check_whole

OPERATORS = ("mhc2", "mhc1", "sc", "none")
MUTATIONS = ("edit", "umad")
OVERSIZE = ("cut", "undo")


@dataclasses.dataclass(frozen=True)
class Search:
    """The defaults are the protocol of Defoin Platel, Clergue and Collard."""

    operator: str = "mhc2"  # "sc" is standard crossover, `tools.cxMessyOnePoint`
    cxpb: float = 1.0
    points: int | str = 1  # MHC's
    sc_share: float = 0.0  # of MHC's crossovers, made by standard crossover instead
    oversize: str = "cut"  # what becomes of a standard crossover that passes max_len
    mutation: str = "edit"
    mutpb: float = 1.0
    mutation_rate: float = 0.9  # of each of insertion, deletion and substitution
    duppb: float = 0.0
    cutpb: float = 0.0
    segment: int = 4
    umad_rate: float = 0.09
    population: int = 1000
    generations: int = 400
    tournament: int = 10
    loser_tournament: int = 10
    init_len: int = 50
    max_len: int = 100

    def __post_init__(self) -> None:
        choices = {"operator": OPERATORS, "mutation": MUTATIONS, "oversize": OVERSIZE}
        for name, allowed in choices.items():
            if getattr(self, name) not in allowed:
                raise ValueError(f"{name} must be one of {allowed}, got {getattr(self, name)!r}")
        check_whole("generations", self.generations, 0, MOST_GENERATIONS)
        for name in ("tournament", "loser_tournament"):
            check_whole(name, getattr(self, name), most=MOST_DRAWS)
        for name in ("init_len", "segment"):
            check_whole(name, getattr(self, name), most=MOST_GENES)
        if self.points != "uniform":
            check_whole("points", self.points, most=MOST_GENES)
        check_population(self.population, self.init_len)
        if self.init_len > self.max_len:
            raise ValueError(
                f"the initial length ({self.init_len}) exceeds the maximum ({self.max_len})"
            )


Run = Callable[..., dict[str, Any]]


def experiment(defaults: Search) -> Callable[[Run], Run]:
    """Turn `run(seed, search, *, ...)` into a run that takes each field of `Search` by keyword.

    Its signature lists them with their defaults, by which a study recognises a stored run.
    """
    fields = dataclasses.asdict(defaults)

    def decorate(function: Run) -> Run:
        @functools.wraps(function)
        def run(seed: int, **settings: Any) -> dict[str, Any]:
            changes = {name: settings.pop(name) for name in fields if name in settings}
            return function(seed, dataclasses.replace(defaults, **changes), **settings)

        seed, _, *own = inspect.signature(function).parameters.values()
        added = [
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default)
            for name, default in fields.items()
        ]
        run.__signature__ = inspect.Signature([seed, *own, *added])  # type: ignore[attr-defined]
        return run

    return decorate
