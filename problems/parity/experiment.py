"""One run of even parity on the stack machine."""

from typing import Any

from deap import base

from problems import parity
from problems.search.linear import evolve
from problems.search.record import Progress
from problems.search.settings import Search, experiment


@experiment(parity.SEARCH)
def run(
    seed: int, search: Search, *, progress: Progress = None, bits: int = 6, xor: bool = True
) -> dict[str, Any]:
    toolbox = base.Toolbox()
    problem = parity.register(toolbox, bits=bits, xor=xor, init_len=search.init_len)
    record, best = evolve(toolbox, search, seed, target=0, progress=progress)
    return {**record, "program": list(best), "formula": problem.formula(best)}
