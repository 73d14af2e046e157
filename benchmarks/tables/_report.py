"""Measure each learner on each table, and print a table for each figure."""

import warnings
from collections.abc import Callable, Sequence
from pathlib import Path

import pandas as pd

Measure = Callable[[str, str], dict[str, float]]


def report(
    measure: Measure, learners: Sequence[str], tables: Sequence[str], out: Path | None
) -> None:
    """It keeps the results in the CSV file ``out``, and resumes from it."""
    warnings.simplefilter("ignore")
    rows = pd.read_csv(out).to_dict("records") if out and out.exists() else []
    for learner in learners:
        for table in tables:
            if not any((row["learner"], row["table"]) == (learner, table) for row in rows):
                rows.append({"learner": learner, "table": table, **measure(learner, table)})
                if out:
                    pd.DataFrame(rows).to_csv(out, index=False)
    results = pd.DataFrame(rows).pivot(index="table", columns="learner").loc[list(tables)]
    for field in results.columns.unique(0):
        part = results[field][list(learners)].dropna(axis=1, how="all")
        if part.size:
            part = pd.concat([part, part.agg(["mean", "median"])])
            print(f"\n{field}\n{part.round(3 if field == 'log-loss' else 2).to_string()}")
