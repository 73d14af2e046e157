"""What a pickled estimator holds: lists, dicts, texts and numbers. Later releases must open it."""

from typing import Any

import numpy as np

from .._logic.parts import Subtree
from .._logic.sums import Sum
from .._rules.rule_list import Rule, RuleList, Test
from ._columns import Column, days_of
from ._inputs import plain_labels
from ._language import Language, as_bound, categories_in
from ._model import ClassModel, Model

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
            "lists": [_list_data(model, language) for model in others.pop("_models")],
            "chosen": others.pop("_chosen"),
        }
        if language.labels:
            state["only_labels"] = others.pop("_only_labels")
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
        labels = plain_labels(attributes["classes_"]) if "classes_" in attributes else []
        language = Language(list(columns.values()), labels)
        if labels:
            attributes["_only_labels"] = state["only_labels"]
        attributes |= {
            "_language": language,
            "_by_name": state["by_name"],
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

    def outcome(index: int) -> dict[str, Any]:
        if isinstance(model, ClassModel):
            return {"label": model.labels[index], "shares": model.shares[index].tolist()}
        total, low, high = language.as_formula(model.rules.outcome(index))
        terms = [
            {"column": language.column_of[column.text].place, "fill": fill.value, "factor": factor}
            for (_, column, fill), factor in total.terms.items()
        ]
        return {"terms": terms, "constant": total.constant, "low": low, "high": high}

    clauses = [[*map(clause, rule.tests)] for rule in model.rules.rules]
    return [
        {"clauses": each, "rows": model.rows[index].tolist(), **outcome(index)}
        for index, each in enumerate([*clauses, []])
    ]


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

    def outcome(rule: dict[str, Any]) -> Subtree:
        if language.labels:
            return language.labels[rule["label"]]
        terms = {language.term(columns[t["column"]], t["fill"]): t["factor"] for t in rule["terms"]}
        return language.formula(Sum(terms, rule["constant"]), rule["low"], rule["high"])

    *firsts, last = [
        Rule([test for each in rule["clauses"] for test in tests(each)], outcome(rule))
        for rule in data
    ]
    rules, rows = RuleList(firsts, last.outcome), np.array([rule["rows"] for rule in data], float)
    if not language.labels:
        return Model(rules, rows)
    labels, shares = ([rule[key] for rule in data] for key in ("label", "shares"))
    return ClassModel(rules, rows, labels, np.array(shares))


def _number(bound: float | str) -> float:
    """A date may be stored in ISO form."""
    return days_of(bound) if isinstance(bound, str) else bound
