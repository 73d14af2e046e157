"""The best list of each size: which to keep, and how to show them."""

from typing import Any

import pandas as pd

from ._model import Model


def best_of_each_size(models: list[Model], chosen: int) -> tuple[list[Model], int]:
    """Ever longer and more accurate lists, and the place of the chosen one or of its better."""
    kept: list[Model] = []
    for model in sorted(models, key=lambda each: (each.size, -round(each.accuracy, 12))):
        if not kept or model.accuracy > kept[-1].accuracy + 1e-12:
            kept.append(model)
    return kept, sum(model.size <= models[chosen].size for model in kept) - 1


def sizes_table(models: list[Model], chosen: int) -> pd.DataFrame:
    columns = {
        "rules": [len(model.labels) for model in models],
        "chosen": [index == chosen for index in range(len(models))],
        "training accuracy": [model.accuracy for model in models],
    }
    return pd.DataFrame(columns, pd.Index([model.size for model in models], name="tests"))


def draw_sizes(table: pd.DataFrame, ax: Any) -> None:
    table.filter(like="accuracy").plot(ax=ax, marker="o", ylabel="accuracy")
    ax.axvline(table["chosen"].idxmax(), color="grey", linestyle=":", label="chosen")
    ax.xaxis.get_major_locator().set_params(integer=True)
    ax.legend()
