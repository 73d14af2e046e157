"""The best list of each size: which to keep, and how to score and show them."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from .._variation.goals import Floats
from ._model import Model


def best_of_each_size(
    models: list[Model], chosen: int, loss: Callable[[Floats], float]
) -> tuple[list[Model], int]:
    """Ever longer and better lists, and the place of the chosen one or of its better."""
    kept: list[Model] = []
    for model in sorted(models, key=lambda each: (each.size, round(loss(each.rows), 9))):
        if not kept or loss(model.rows) < loss(kept[-1].rows) - 1e-9:
            kept.append(model)
    return kept, sum(model.size <= models[chosen].size for model in kept) - 1


def sizes_table(models: list[Model], chosen: int, new_rows: Sequence[Floats]) -> pd.DataFrame:
    """``new_rows`` is empty, or has for each model its ``rows``, counted on another table."""
    columns: dict[str, list[Any]] = {
        "rules": [len(model.labels) for model in models],
        "chosen": [index == chosen for index in range(len(models))],
    }
    for prefix, counted in (("training ", [model.rows for model in models]), ("", new_rows)):
        if counted:
            columns[f"{prefix}accuracy"] = [*map(_accuracy, models, counted)]
            columns[f"{prefix}AUC"] = [*map(_auc, models, counted)]
    return pd.DataFrame(columns, pd.Index([model.size for model in models], name="tests"))


def _accuracy(model: Model, rows: Floats) -> float:
    return float(rows[range(len(rows)), model.labels].sum() / rows.sum())


def _auc(model: Model, rows: Floats) -> float:
    """The mean over the classes, of the chance that one of its rows ranks above another class's."""
    found = []
    for shares, own in zip(model.shares.T, rows.T):
        others = rows.sum(axis=1) - own
        if own.any() and others.any():
            wins = (np.sign(shares[:, None] - shares) + 1) / 2
            found.append(own @ wins @ others / own.sum() / others.sum())
    return float(np.mean(found)) if found else math.nan


def draw_sizes(table: pd.DataFrame, score: str, ax: Any) -> None:
    table.filter(like=score).plot(ax=ax, marker="o", ylabel=score)
    ax.axvline(table["chosen"].idxmax(), color="grey", linestyle=":", label="chosen")
    ax.xaxis.get_major_locator().set_params(integer=True)
    ax.legend()
