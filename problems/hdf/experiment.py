"""One run on Homology Driven Fitness."""

from typing import Any

from deap import base

from problems import hdf
from problems.search.linear import evolve
from problems.search.record import Progress
from problems.search.settings import Search, experiment


@experiment(hdf.SEARCH)
def run(
    seed: int, search: Search, *, progress: Progress = None, n: int = 16, size: int = 80
) -> dict[str, Any]:
    """Each seed has its own target."""
    toolbox = base.Toolbox()
    problem = hdf.register(toolbox, n=n, size=size, seed=seed, init_len=search.init_len)
    record, best = evolve(toolbox, search, seed, target=0, progress=progress)
    return {**record, "genome": list(best), "target": problem.target}
