"""eaMerge beside tuned rivals, by the generation: ``python -m benchmarks.search.merge``.

eaMerge has one setting, the edits in a mutation, which is chosen on the first two problems. Each
rival is tuned on every problem, and for each length of run.
"""

from itertools import product

import click
import numpy as np
from numpy.typing import NDArray

from benchmarks._size import sized
from problems.studies import Table

from ._merge_runs import FRESH_SEEDS, TUNING_SEEDS, Settings, curves, tuned

_HORIZONS = sized((30, 100), (1, 2))
_EVALUATIONS = 100 * max(_HORIZONS)
_PROBLEMS = ("coverage", "hdf", "substrings", "regression")
_TUNING_PROBLEMS = _PROBLEMS[:2]
_EDITS = sized((1, 2, 4, 8), (1,))
_SELECTIONS = [{"parents": 1}, {"parents": 3}, {"parents": 10}, {"parents": 30}, {"tournament": 10}]
_CROSSOVERS = {
    "mutation alone": [{}],
    "cxMessyOnePoint": [{"cxpb": 0.1}, {"cxpb": 0.5}],
    "cxMHC": [{"cxpb": 1.0}, {"cxpb": 1.0, "points": "uniform"}],
}


def _grid(method: str) -> list[Settings]:
    return [
        Settings(method, edits, **selection, **crossover)
        for edits, selection, crossover in product(_EDITS, _SELECTIONS, _CROSSOVERS[method])
        if method != "cxMHC" or selection != {"parents": 1}  # which would cross clones
    ]


def _tuned_merge() -> Settings:
    def cost(settings: Settings) -> float:
        found = [curves(each, settings, TUNING_SEEDS, _EVALUATIONS) for each in _TUNING_PROBLEMS]
        return np.prod([each[:, _HORIZONS].mean(axis=0) for each in found])

    return min((Settings("eaMerge", edits) for edits in _EDITS), key=cost)


def _generations(ours: NDArray, rivals: list[NDArray], horizon: int) -> float:
    """When our mean cost is first as low as the best rival's mean at the horizon."""
    reached = ours.mean(axis=0) <= min(rival[:, horizon].mean() for rival in rivals)
    return reached.argmax() if reached.any() else np.inf


def _with_interval(ours: NDArray, rivals: list[NDArray], horizon: int) -> str:
    """With a 95% bootstrap interval over the seeds."""
    samples = np.random.default_rng(0).integers(len(ours), size=(2000, len(ours)))
    found = [_generations(ours[at], [each[at] for each in rivals], horizon) for at in samples]
    interval = np.quantile(found, [0.025, 0.975], method="nearest")
    figures = _generations(ours, rivals, horizon), *interval
    texts = [f"{figure:.0f}" if figure < np.inf else f"over {max(_HORIZONS)}" for figure in figures]
    return "{} ({} to {})".format(*texts)


@click.command()
@click.argument("problems", nargs=-1, type=click.Choice(_PROBLEMS))
def main(problems: tuple[str, ...]) -> None:
    """Print each method's mean cost, and the generations that eaMerge and cxMHC need."""
    merging, rows = _tuned_merge(), []
    click.echo(merging)
    for problem, horizon in product(problems or _PROBLEMS, _HORIZONS):
        rivals = [tuned(problem, _grid(method), _EVALUATIONS, horizon) for method in _CROSSOVERS]
        click.echo("\n  ".join(map(str, [f"{problem}, {horizon} generations", *rivals])))
        found = [curves(problem, each, FRESH_SEEDS, _EVALUATIONS) for each in [*rivals, merging]]
        costs = [f"{each[:, horizon].mean():.4g}" for each in found]
        needs = [_with_interval(each, found[:2], horizon) for each in found[2:]]
        rows.append([problem, horizon, *costs, *needs])
    header = ["problem", "generations", *_CROSSOVERS, "eaMerge", "cxMHC needs", "eaMerge needs"]
    click.echo(f"\n{Table(header, rows).markdown()}")


if __name__ == "__main__":
    main()
