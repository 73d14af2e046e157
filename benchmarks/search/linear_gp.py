"""MHC beside standard crossover, mutation alone and UMAD on the stack machine.

Each method's settings are the best of five that were tried on the seeds 0 to 7. The MHC with
segments joins two that lost there.
"""

from typing import Any

import click

from benchmarks._size import compare
from benchmarks.search._show import show
from problems.cli._options import FOLDER, jobs_option
from problems.parity import experiment as parity
from problems.regression import experiment as regression
from problems.studies import Grid

_FRESH_SEED, _RUNS = 1000, 35
_STANDARD = "standard crossover"
_MIXED = {"sc_share": 0.05, "duppb": 0.1, "cutpb": 0.3, "segment": 8}


def _methods(cxpb: float, mutation_rate: float, umad_rate: float) -> dict[str, dict[str, Any]]:
    return {
        "MHC": {},
        "MHC, segments, 5% standard": _MIXED,
        _STANDARD: {"operator": "sc", "cxpb": cxpb},
        "mutation alone": {"operator": "none", "mutation_rate": mutation_rate},
        "UMAD": {"operator": "none", "mutation": "umad", "umad_rate": umad_rate},
    }


_REGRESSION = regression.run, _methods(0.5, 0.6, 0.03), "test_error"
_PARITY = parity.run, _methods(0.15, 0.9, 0.09), "best"
_PROBLEMS: dict[str, tuple[Any, ...]] = {
    "nguyen7": ({"function": "nguyen7"}, *_REGRESSION),
    "keijzer11": ({"function": "keijzer11"}, *_REGRESSION),
    "pagie1": ({"function": "pagie1"}, *_REGRESSION),
    "4 bits, no XOR": ({"bits": 4, "xor": False}, *_PARITY),
    "8 bits": ({"bits": 8}, *_PARITY),
}


@click.command()
@jobs_option
@click.option("--out", type=FOLDER, help="Keep the runs here, and resume from it.")
def main(**options: Any) -> None:
    """Print each method's error, its rank test against standard crossover, and its size."""
    options["tiny"] = {"population": 10, "generations": 1}
    by_error: dict[str, Any] = {"test_error": {}, "best": {}}
    for name, (problem, run, methods, error) in _PROBLEMS.items():
        configurations = {method: problem | settings for method, settings in methods.items()}
        by_error[error][name] = compare(
            run, configurations, runs=_RUNS, seed=_FRESH_SEED, **options
        )
    # Held-out errors can be infinite, so theirs is the median.
    for error, average in ("test_error", "median"), ("best", "mean"):
        grid = Grid(by_error[error])
        errors = grid.table(error, maximise=False, baseline=_STANDARD, average=average)
        show(f"Error ({average})", errors)
        show("Tests", grid.tests(error, baseline=_STANDARD))
        show("Runs solved", grid.table("solved", maximise=True, baseline=_STANDARD))
        show("Mean size", grid.table("size", maximise=False, baseline=_STANDARD))


if __name__ == "__main__":
    main()
