"""Time and memory as a table grows: ``python -m benchmarks.tables.scale``."""

import resource
import time
from concurrent.futures import ProcessPoolExecutor

import click
import numpy as np
import pandas as pd

from benchmarks._size import sized
from deap_canonical.tables import RuleListClassifier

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


def _measure(rows: int) -> str:
    RuleListClassifier().fit(*_table(100, 0))  # loads the kernels
    X, y = _table(rows, 0)
    noisy = y ^ (np.random.default_rng(2).random(rows) < _NOISE)
    started = time.process_time()
    model = RuleListClassifier(random_state=0).fit(X, noisy)
    seconds = time.process_time() - started
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000  # Linux counts kB
    return (
        f"{rows:>9,} rows: {seconds:5.1f} CPU s, peak {peak:5,.0f} MB of which the table is "
        f"{X.memory_usage().sum() / 1e6:,.0f}; {model.n_tests_} tests, "
        f"{model.score(*_table(20_000, 1)):.2%} right on new rows without noise"
    )


@click.command()
def main() -> None:
    """Each size has a process of its own, so that the peak is that size's."""
    for rows in sized([1000, 10_000, 100_000, 1_000_000], [200]):
        with ProcessPoolExecutor(1) as pool:
            click.echo(pool.submit(_measure, rows).result())


if __name__ == "__main__":
    main()
