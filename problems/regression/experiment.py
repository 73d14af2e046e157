"""One run of symbolic regression on the stack machine."""

from typing import Any

from deap import base

from deap_mhc import constants_alike
from problems import regression
from problems.search.linear import evolve
from problems.search.record import Progress
from problems.search.settings import Search, experiment


@experiment(regression.SEARCH)
def run(
    seed: int,
    search: Search,
    *,
    progress: Progress = None,
    function: str | None = None,
    X: Any = None,
    y: Any = None,
    held_out: float = 0.25,
    inputs: list[str] | None = None,
    operations: list[str] | None = None,
) -> dict[str, Any]:
    """Each seed has its own sample of the function, or its own split of `X` and `y`."""
    toolbox = base.Toolbox()
    problem = regression.register(
        toolbox,
        function=function,
        X=X,
        y=y,
        held_out=held_out,
        seed=seed,
        inputs=inputs,
        operations=operations,
        init_len=search.init_len,
    )
    record, best = evolve(
        toolbox, search, seed, target=regression.SOLVED, progress=progress, key=constants_alike
    )
    return {
        **record,
        "test_error": problem.test_error(best),
        "program": list(best),
        "formula": problem.formula(best),
    }
