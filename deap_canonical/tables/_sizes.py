"""The best list of each size: which to keep, and how to show them."""

from typing import Any

import pandas as pd

from ._model import Model, size_of


def _accuracy(model: Model) -> float:
    return sum(rule.weights[rule.label] for rule in model) / sum(sum(r.weights) for r in model)


def best_of_each_size(models: list[Model], chosen: int) -> tuple[list[Model], int]:
    """Ever longer and more accurate lists, and the place of the chosen one or of its better."""
    kept: list[Model] = []
    for model in sorted(models, key=lambda each: (size_of(each), -round(_accuracy(each), 12))):
        if not kept or _accuracy(model) > _accuracy(kept[-1]) + 1e-12:
            kept.append(model)
    return kept, sum(size_of(model) <= size_of(models[chosen]) for model in kept) - 1


def sizes_table(models: list[Model], chosen: int) -> pd.DataFrame:
    columns = {
        "rules": [len(model) for model in models],
        "chosen": [index == chosen for index in range(len(models))],
        "training accuracy": [*map(_accuracy, models)],
    }
    return pd.DataFrame(columns, pd.Index([*map(size_of, models)], name="tests"))


def plot_sizes(table: pd.DataFrame, ax: Any) -> Any:
    ax = table.filter(like="accuracy").plot(ax=ax, marker="o", ylabel="accuracy")
    ax.axvline(table["chosen"].idxmax(), color="grey", linestyle=":", label="chosen")
    ax.xaxis.get_major_locator().set_params(integer=True)
    ax.legend()
    return ax
