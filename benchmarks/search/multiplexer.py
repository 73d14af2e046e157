"""Guided operators on large multiplexers: ``python -m benchmarks.search.multiplexer``."""

import time
from functools import partial
from typing import Any

import click
import numpy as np

from benchmarks._size import sized
from benchmarks.search._show import show
from problems.multiplexer import PRICE, Multiplexer, experiment
from problems.studies import Grid, Study, Table

run = partial(experiment.run, **sized({}, {"evaluations": 400, "rows": 100}))

# The recipe was chosen on seeds below 300 and from 1000 up.
_TUNING_SEED = 1000
_ALL_SEEDS = dict.fromkeys([20, 37, 70], range(300, 330)) | {135: range(300, 310)}
_SEEDS, _PEER_RUNS = sized(_ALL_SEEDS, {20: range(1)}), sized(3, 1)
_SUBTREE_SETTINGS = [
    dict(zip(("cxpb", "mutpb", "tournament", "price"), values))
    for values in [(0.5, 0.2, 7, 0), (0.9, 0.9, 3, 0), (0.5, 0.8, 12, 0), (0.5, 0.8, 12, PRICE)]
]
_ITERATIONS = (15_000, 30_000)
_ROWS_FOR_EXSTRACS = 5000  # it predicts too slowly for 100,000


def _report(method: str, records: dict[int, list[dict[str, Any]]]) -> None:
    grid = Grid({f"{bits} bits": Study({method: runs}) for bits, runs in records.items()})
    show("Runs solved", grid.table("solved", maximise=True))
    for field in ("unseen_accuracy", "evaluations", "search_seconds", "tests", "height"):
        table = grid.table(field, maximise=field == "unseen_accuracy", average="median")
        show(f"Median {field}", table)


def _guided() -> None:
    run(_TUNING_SEED)  # loads the kernels
    _report("guided", {bits: [run(seed, bits=bits) for seed in _SEEDS[bits]] for bits in _SEEDS})


def _subtree() -> None:
    def merit(settings: dict[str, Any]) -> float:
        return run(_TUNING_SEED, operator="subtree", **settings)["unseen_accuracy"]

    best = max(_SUBTREE_SETTINGS, key=merit)
    tuned = partial(run, operator="subtree", **best)
    records = {bits: [tuned(seed, bits=bits) for seed in range(_PEER_RUNS)] for bits in _SEEDS}
    _report(f"subtree {best}", records)


def _exstracs() -> None:
    """Ever longer runs, until one is right on every unseen row. Only that one's time counts."""
    from skExSTraCS import ExSTraCS

    rows = []
    for seed in range(_PEER_RUNS):
        problem = Multiplexer(20, seed=seed)
        X, y = (each.astype(float) for each in problem.training())
        unseen, wanted = (each[:_ROWS_FOR_EXSTRACS].astype(float) for each in problem.unseen())
        for iterations in _ITERATIONS:
            started = time.process_time()
            model = ExSTraCS(iterations, N=2000, nu=10, random_state=seed).fit(X, y)
            seconds, accuracy = (
                time.process_time() - started,
                np.mean(model.predict(unseen) == wanted),
            )
            rows.append([seed, iterations, accuracy, seconds, len(model.population.popSet)])
            if accuracy == 1:
                break
    show("ExSTraCS", Table(["seed", "iterations", "unseen accuracy", "CPU s", "rules"], rows))


_PARTS = {"guided": _guided, "subtree": _subtree, "exstracs": _exstracs}


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(list(_PARTS)))
def main(parts: tuple[str, ...]) -> None:
    """One recipe for all sizes, beside subtree operators and scikit-ExSTraCS."""
    for part in parts or _PARTS:
        _PARTS[part]()


if __name__ == "__main__":
    main()
