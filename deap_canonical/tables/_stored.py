"""What a pickled classifier holds: lists, dicts, texts and numbers. Later releases must open it."""

from typing import Any

import numpy as np

from .._rules.rule_list import Rule, RuleList, Test
from ._columns import Column, days_of
from ._inputs import plain_labels
from ._language import Language, as_bound, categories_in
from ._model import Model

FORMAT = 2
_ARRAYS = ("classes_", "feature_names_in_")


def to_state(attributes: dict[str, Any]) -> dict[str, Any]:
    others = dict(attributes)
    state: dict[str, Any] = {"format": FORMAT, "attributes": others}
    if "_models" in others:
        arrays = {name: others.pop(name) for name in _ARRAYS if name in others}
        language = others.pop("_language")
        state |= {
            "arrays": {name: [array.tolist(), array.dtype.str] for name, array in arrays.items()},
            "columns": [column._asdict() for column in language.columns],
            "by_name": others.pop("_by_name"),
            "only_labels": others.pop("_only_labels"),
            "lists": [_list_data(model, language) for model in others.pop("_models")],
            "chosen": others.pop("_chosen"),
        }
    return state


def from_state(state: dict[str, Any]) -> dict[str, Any]:
    if state["format"] > FORMAT:
        raise ValueError(
            f"this model was stored in format {state['format']}, and this release reads up to "
            f"format {FORMAT}: upgrade deap-canonical-mhc"
        )
    state = _from_format_1(state) if state["format"] == 1 else state
    attributes = dict(state["attributes"])
    if "lists" in state:
        columns = {fields["place"]: Column(**fields) for fields in state["columns"]}
        attributes |= {name: np.fromiter(*stored) for name, stored in state["arrays"].items()}
        language = Language(list(columns.values()), plain_labels(attributes["classes_"]))
        attributes |= {
            "_language": language,
            "_by_name": state["by_name"],
            "_only_labels": state["only_labels"],
            "_models": [_list(data, columns, language) for data in state["lists"]],
            "_chosen": state["chosen"],
        }
    return attributes


def _from_format_1(state: dict[str, Any]) -> dict[str, Any]:
    """Its loss was the errors. A rule had plain ``rows``, and ``weights`` times the classes'."""
    attributes = state["attributes"] | {"loss": "errors"}

    def upgraded(rule: dict[str, Any]) -> dict[str, Any]:
        smoothed = np.array(rule["weights"]) + 1 / len(rule["weights"])
        rows = rule["weights" if attributes["class_weight"] is None else "rows"]
        return rule | {"rows": rows, "shares": (smoothed / smoothed.sum()).tolist()}

    state = state | {"attributes": attributes, "only_labels": True}
    if "lists" in state:
        state["lists"] = [[*map(upgraded, rules)] for rules in state["lists"]]
    return state


def _list_data(model: Model, language: Language) -> list[dict[str, Any]]:
    """A dict for each rule and for the default. A clause is a range or a set of categories."""

    def clause(test: Test) -> dict[str, Any]:
        place = language.column(test).place
        if bound := as_bound(test):
            value, is_upper, or_missing = bound
            low, high = (None, value) if is_upper else (value, None)
            return {"column": place, "low": low, "high": high, "or_missing": or_missing}
        return {"column": place, "categories": tuple(categories_in(test)), "truth": test.truth}

    clauses = [[*map(clause, rule.tests)] for rule in model.rules.rules]
    fields = zip([*clauses, []], model.labels, model.rows.tolist(), model.shares.tolist())
    return [dict(zip(("clauses", "label", "rows", "shares"), each)) for each in fields]


def _list(data: list[dict[str, Any]], columns: dict[int, Column], language: Language) -> Model:
    def tests(clause: dict[str, Any]) -> list[Test]:
        column = columns[clause["column"]]
        if "categories" in clause:
            equal = [language.category(column, value) for value in clause["categories"]]
            return [language.any_of(equal)] if clause["truth"] else [t.negated() for t in equal]
        ends = [(clause["low"], False), (clause["high"], True)]
        return [
            language.bound(column, _number(end), is_upper, clause["or_missing"])
            for end, is_upper in ends
            if end is not None
        ]

    *rules, last = [
        Rule([t for each in rule["clauses"] for t in tests(each)], language.labels[rule["label"]])
        for rule in data
    ]
    labels, rows, shares = ([rule[key] for rule in data] for key in ("label", "rows", "shares"))
    return Model(RuleList(rules, last.outcome), labels, np.array(rows, float), np.array(shares))


def _number(bound: float | str) -> float:
    """A date may be stored in ISO form."""
    return days_of(bound) if isinstance(bound, str) else bound
