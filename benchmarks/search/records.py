"""Which search suits lists of records: ``python -m benchmarks.search.records``.

Every method has the same evaluations, and is tuned on every problem. On 100 workers a generation
is 100 evaluations. On one worker it may be fewer.
"""

from itertools import product
from typing import Any

import click
from scipy.stats import wilcoxon

from benchmarks._size import sized
from problems.studies import Table

from ._merge_runs import FRESH_SEEDS, Settings, curves, tuned

_EVALUATIONS = sized(10_000, 100)
_PROBLEMS = ("coverage", "cameras", "film")
_GENTLE = (("inspb", 0.1), ("delpb", 0.1), ("subpb", 0.1))
_MUTATIONS = [{"edits": 1}, *({"edits": edits, "rates": _GENTLE} for edits in (1, 2, 4))]
_UNNUDGED = [{"edits": edits, "rates": (("nudgepb", 0),)} for edits in (1, 2, 4, 8)]
_CROSSOVERS = [
    {"cxpb": 1.0},
    {"cxpb": 1.0, "points": "uniform"},
    {"cxpb": 1.0, "points": "uniform", "variant": 1},
]
_MESSY = [{"cxpb": 0.1}, {"cxpb": 0.5}, {"cxpb": 1.0}]
_SELECTIONS = [{"parents": 3}, {"parents": 10}, {"parents": 30}, {"tournament": 10}]


def _grid(method: str, *choices: list[dict[str, Any]]) -> list[Settings]:
    """Every way to take one of each list."""
    grid = [
        Settings(method, **{name: value for each in chosen for name, value in each.items()})
        for chosen in product(*choices)
    ]
    return sized(grid, grid[:1])


def _grids(workers: int) -> dict[str, list[Settings]]:
    selections, climbers, populations = _SELECTIONS, [{"parents": 1}], [{"batch": 100}]
    if workers == 1:
        selections = selections + [{"parents": size, "batch": 1} for size in (10, 30)]
        climbers = [*climbers, {"parents": 1, "batch": 1}]
        populations = [*populations, {"batch": 30}, {"batch": 10}]
    return {
        "mutation alone": _grid("mutation alone", _MUTATIONS, climbers + selections),
        "cxMessyOnePoint": _grid("cxMessyOnePoint", _MUTATIONS, selections, _MESSY),
        "cxMHC": _grid("cxMHC", _MUTATIONS, selections, _CROSSOVERS),
        "eaMerge": _grid("eaMerge", _MUTATIONS, populations),
        "eaMerge, no nudge": _grid("eaMerge", _UNNUDGED, populations),
    }


@click.command()
@click.argument("problems", nargs=-1, type=click.Choice(_PROBLEMS))
def main(problems: tuple[str, ...]) -> None:
    """Print each method's mean cost, and Wilcoxon's p against the best of its row."""
    rows = []
    for workers, problem in product((100, 1), problems or _PROBLEMS):
        chosen = [tuned(problem, grid, _EVALUATIONS) for grid in _grids(workers).values()]
        click.echo("\n  ".join(map(str, [f"{problem}, {workers} at a time", *chosen])))
        costs = [curves(problem, each, FRESH_SEEDS, _EVALUATIONS)[:, -1] for each in chosen]
        best = min(costs, key=sum)
        cells = [
            f"{each.mean():.2f}"
            + (f" (p = {wilcoxon(each, best).pvalue:.1g})" if any(each != best) else "")
            for each in costs
        ]
        rows.append([problem, workers, *cells])
    click.echo(f"\n{Table(['problem', 'workers', *_grids(1)], rows).markdown()}")


if __name__ == "__main__":
    main()
