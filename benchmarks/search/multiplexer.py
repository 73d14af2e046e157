"""Guided operators on large multiplexers: ``python -m benchmarks.search.multiplexer``."""

import statistics
import time
from functools import partial
from typing import Any

import click
import numpy as np

from benchmarks._size import sized
from problems.multiplexer import PRICE, Multiplexer, experiment

run = partial(experiment.run, **sized({}, {"evaluations": 400, "rows": 100}))

# The recipe was chosen on seeds below 100 and from 1000 up.
_TUNING_SEED = 1000
_ALL_SEEDS = dict.fromkeys([20, 37, 70], range(200, 230)) | {135: range(200, 210)}
_SEEDS, _PEER_RUNS = sized(_ALL_SEEDS, {20: range(1)}), sized(3, 1)
_SUBTREE_SETTINGS = [
    dict(zip(("cxpb", "mutpb", "tournament", "price"), values))
    for values in [(0.5, 0.2, 7, 0), (0.9, 0.9, 3, 0), (0.5, 0.8, 12, 0), (0.5, 0.8, 12, PRICE)]
]
_ITERATIONS = (15_000, 30_000)
_ROWS_FOR_EXSTRACS = 5000  # it predicts too slowly for 100,000


def _report(name: str, records: list[dict[str, Any]]) -> None:
    def median(field: str) -> float:
        return statistics.median(record[field] for record in records)

    click.echo(
        f"{name}: {sum(record['solved'] for record in records)} of {len(records)} solved; unseen "
        f"median {median('unseen_accuracy'):.3%}, least "
        f"{min(record['unseen_accuracy'] for record in records):.3%}; evaluations median "
        f"{median('evaluations'):,.0f}, most {max(record['evaluations'] for record in records):,}; "
        f"{median('search_seconds'):.2f} CPU s; {median('tests'):g} tests; "
        f"height at most {max(record['height'] for record in records)}"
    )


def _guided() -> None:
    run(_TUNING_SEED)  # loads the kernels
    for bits, seeds in _SEEDS.items():
        _report(f"guided, {bits} bits", [run(seed, bits=bits) for seed in seeds])


def _subtree() -> None:
    def merit(settings: dict[str, Any]) -> float:
        return run(_TUNING_SEED, operator="subtree", **settings)["unseen_accuracy"]

    best = max(_SUBTREE_SETTINGS, key=merit)
    for bits in _SEEDS:
        records = [run(seed, operator="subtree", bits=bits, **best) for seed in range(_PEER_RUNS)]
        _report(f"subtree {best}, {bits} bits", records)


def _exstracs() -> None:
    """Ever longer runs, until one is right on every unseen row. Only that one's time counts."""
    from skExSTraCS import ExSTraCS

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
            click.echo(
                f"ExSTraCS, seed {seed}, {iterations:,} iterations: {accuracy:.2%} unseen, "
                f"{seconds:.1f} CPU s, {len(model.population.popSet)} rules"
            )
            if accuracy == 1:
                break


_PARTS = {"guided": _guided, "subtree": _subtree, "exstracs": _exstracs}


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(list(_PARTS)))
def main(parts: tuple[str, ...]) -> None:
    """One recipe for all sizes, beside subtree operators and scikit-ExSTraCS."""
    for part in parts or _PARTS:
        _PARTS[part]()


if __name__ == "__main__":
    main()
