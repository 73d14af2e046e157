"""What a pickled classifier holds: lists, dicts, texts and numbers. Later releases must open it."""

from typing import Any

import numpy as np

from ._clauses import Among, Between, Clause
from ._columns import Column
from ._model import Model, TableRule

FORMAT = 1
_ARRAYS = ("classes_", "feature_names_in_")


def to_state(attributes: dict[str, Any]) -> dict[str, Any]:
    others = dict(attributes)
    state: dict[str, Any] = {"format": FORMAT, "attributes": others}
    if "_models" in others:
        arrays = {name: others.pop(name) for name in _ARRAYS if name in others}
        state |= {
            "arrays": {name: [array.tolist(), array.dtype.str] for name, array in arrays.items()},
            "columns": [column._asdict() for column in others.pop("_columns")],
            "by_name": others.pop("_by_name"),
            "lists": [_list_data(model) for model in others.pop("_models")],
            "chosen": others.pop("_chosen"),
        }
    return state


def from_state(state: dict[str, Any]) -> dict[str, Any]:
    if state["format"] > FORMAT:
        raise ValueError(
            f"this model was stored in format {state['format']}, and this release reads up to "
            f"format {FORMAT}: upgrade deap-canonical-mhc"
        )
    attributes = dict(state["attributes"])
    if "lists" in state:
        columns = {fields["place"]: Column(**fields) for fields in state["columns"]}
        attributes |= {name: np.fromiter(*stored) for name, stored in state["arrays"].items()}
        attributes |= {
            "_columns": list(columns.values()),
            "_by_name": state["by_name"],
            "_models": [_list(data, columns) for data in state["lists"]],
            "_chosen": state["chosen"],
        }
    return attributes


def _list_data(model: Model) -> list[dict[str, Any]]:
    def clause_data(clause: Clause) -> dict[str, Any]:
        return clause._asdict() | {"column": clause.column.place}

    return [rule._asdict() | {"clauses": [*map(clause_data, rule.clauses)]} for rule in model]


def _list(data: list[dict[str, Any]], columns: dict[int, Column]) -> Model:
    def clause(fields: dict[str, Any]) -> Clause:
        column = columns[fields["column"]]
        if "categories" in fields:
            return Among(column, fields["categories"], fields["truth"])
        return Between(column, fields["low"], fields["high"], fields["or_missing"])

    return [
        TableRule(tuple(map(clause, rule["clauses"])), rule["label"], rule["rows"], rule["weights"])
        for rule in data
    ]
