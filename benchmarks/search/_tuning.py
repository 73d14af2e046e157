"""Choose the settings of the subtree operators, afresh for each problem."""

import statistics
from collections.abc import Callable, Sequence
from typing import Any

from benchmarks._size import compare, sized

# Results are reported on seeds from FIRST_SEED, and all tuning is done on seeds from 1,000.
FIRST_SEED, TUNING_SEED = 8000, 1000
# DEAP's examples, the paper, and the rates of the rule operators, at two selection pressures.
_SETTINGS = [(0.5, 0.2, 7), (0.8, 0.1, 7), (0.9, 0.9, 3), (0.5, 0.8, 3), (0.5, 0.8, 12)]


def tuned_subtree(
    run: Callable[..., Any],
    fixed: dict[str, Any],
    runs: int,
    options: dict[str, Any],
    settings: Sequence[tuple[float, ...]] = _SETTINGS,
) -> dict[str, Any]:
    """The settings with the best mean result, and then the fewest evaluations. Prints them."""
    candidates = {
        f"subtree {rates}": fixed
        | {"operator": "subtree"}
        | dict(zip(("cxpb", "mutpb", "tournament"), rates))
        for rates in sized(settings, settings[:1])
    }
    trial = compare(run, candidates, runs=runs, seed=TUNING_SEED, **options)

    def merit(name: str) -> tuple[float, float]:
        return trial.summary(name).best_mean, -statistics.mean(trial.values(name, "evaluations"))

    winner = max(candidates, key=merit)
    print(f"{fixed}: {winner} as cxpb, mutpb and any tournament", flush=True)
    return candidates[winner]
