"""One run of even parity on the stack machine."""

from typing import Any

from deap import base

from problems import parity
from problems.experiments._record import Progress
from problems.experiments._search import Search, experiment
from problems.experiments._stack import PARITY
from problems.experiments.linear import evolve


@experiment(PARITY)
def run(
    seed: int, search: Search, *, progress: Progress = None, bits: int = 6, xor: bool = True
) -> dict[str, Any]:
    toolbox = base.Toolbox()
    problem = parity.register(toolbox, bits=bits, xor=xor, init_len=search.init_len)
    record, best = evolve(toolbox, search, seed, target=0, progress=progress)
    return {**record, "program": list(best), "formula": problem.formula(best)}
