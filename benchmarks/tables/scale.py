"""Time and memory as a table grows: ``python -m benchmarks.tables.scale``."""

import resource
import time
from concurrent.futures import ProcessPoolExecutor

import click
import numpy as np
import pandas as pd

from benchmarks._size import sized
from deap_canonical.tables import RuleListClassifier, RuleListRegressor

_NUMBERS, _CATEGORIES, _NOISE = 40, 10, 0.1


def _table(rows: int, seed: int) -> tuple[pd.DataFrame, np.ndarray]:
    """Three rules of seven tests give the labels."""
    rng = np.random.default_rng(seed)
    columns = {f"n{index}": rng.normal(size=rows) for index in range(_NUMBERS)}
    for index in range(_CATEGORIES):
        columns[f"c{index}"] = pd.Categorical.from_codes(rng.integers(0, 8, rows), [*"abcdefgh"])
    X = pd.DataFrame(columns, copy=False)
    first, second = (X.n0 > 0.5) & (X.n1 < 0), (X.c0 == "a") & (X.n2 > -1)
    return X, (first | second | ((X.n3 > 0) & (X.n4 > 0) & (X.c1 != "b"))).to_numpy()


def _with_answers(kind: type, rows: int, seed: int) -> tuple[pd.DataFrame, np.ndarray]:
    """For the regressor, the label chooses between two formulas."""
    X, y = _table(rows, seed)
    return X, y if kind is RuleListClassifier else np.where(y, 2 * X.n5 + X.n6, 3 - X.n7)


def _measure(kind: type, rows: int) -> str:
    kind().fit(*_with_answers(kind, 100, 0))  # loads the kernels
    (X, y), rng = _with_answers(kind, rows, 0), np.random.default_rng(2)
    noisy = y ^ (rng.random(rows) < _NOISE) if y.dtype == bool else rng.normal(y, 0.5)
    started = time.process_time()
    model = kind(random_state=0).fit(X, noisy)
    seconds = time.process_time() - started
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000  # Linux counts kB
    return (
        f"{kind.__name__}, {rows:>9,} rows: {seconds:5.1f} CPU s, peak {peak:5,.0f} MB of which "
        f"the table is {X.memory_usage().sum() / 1e6:,.0f}; size {model._model.size}, "
        f"score {model.score(*_with_answers(kind, 20_000, 1)):.2%} on new rows without noise"
    )


@click.command()
def main() -> None:
    """Each size has a process of its own, so that the peak is that size's."""
    for kind in (RuleListClassifier, RuleListRegressor):
        for rows in sized([2000, 10_000, 100_000, 1_000_000], [200]):
            with ProcessPoolExecutor(1) as pool:
                click.echo(pool.submit(_measure, kind, rows).result())


if __name__ == "__main__":
    main()
