"""A table with every kind of column, and an independent reader of printed rules."""

import ast
import datetime
import re

import numpy as np
import pandas as pd


def customers(rows=600, seed=0):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(
        {
            "age (years)": np.where(rng.random(rows) < 0.1, np.nan, rng.integers(18, 80, rows)),
            "class": rng.choice(np.array(["gold", "it's new", "NA", "and_", None]), rows),
            "member": pd.array(rng.choice(np.array([True, False, None]), rows), "boolean"),
            "joined": pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(0, 900, rows), "D"),
            "share": rng.integers(0, 10, rows).astype(np.float32) / 10,
            "name": [f"customer {seed}-{row}" for row in range(rows)],
        }
    )
    age = table["age (years)"]
    labels = np.select(
        [
            table["class"].isin(["gold", "it's new"]),
            age.isna(),
            (age > 30) & (age <= 60) & table["member"].fillna(False).astype(bool),
            (table["joined"] > "2021-07-01") & (table["share"] > 0.35),
        ],
        ["keep", "ask", "call", "mail"],
        "leave",
    )
    return table, labels


def _value(text):
    return None if text == "missing" else ast.literal_eval(text)


def _bound(text, cell):
    if isinstance(cell, pd.Timestamp):
        return pd.Timestamp(text.removesuffix(" UTC"), tz=cell.tz and "UTC")
    if isinstance(cell, datetime.time):
        return datetime.time.fromisoformat(text)
    if isinstance(cell, pd.Timedelta):
        size = pd.Timedelta(text.lstrip("-") + ":00" * (text.count(":") == 1))
        return -size if text.startswith("-") else size
    return np.float32(text) if isinstance(cell, np.float32) else float(text)


def _holds(clause, row):
    if clause.endswith(" or missing)"):
        inner = clause[1:].removesuffix(" or missing)")
        return _holds(inner, row) or any(pd.isna(row[n]) for n in row if f"{n} " in inner)
    name = max((name for name in row if f" {name} " in f" {clause}"), key=len)
    low, sign, text = re.fullmatch(
        rf"(?:(.+) < )?{re.escape(name)} (<=|>|==|!=|not in|in|is not|is) (.+)", clause
    ).groups()
    cell = None if pd.isna(row[name]) else row[name]
    if sign in ("<=", ">"):
        if cell is None or (low and cell <= _bound(low, cell)):
            return False
        return (cell <= _bound(text, cell)) == (sign == "<=")
    values = [*map(_value, text.strip("{}").split(", "))]
    return (cell in values) == (sign in ("==", "in", "is"))


def by_printed_rules(text, table):
    """The label of each row, from the text alone."""
    rules = [
        re.fullmatch(r"(?:(?:IF|ELIF) +(.+?) +THEN|ELSE|ALWAYS) +(.+?) +# .*", line).groups()
        for line in re.sub(r"\n +", " ", text).splitlines()
    ]
    rows = [dict(zip(table, cells)) for cells in zip(*(table[name].array for name in table))]
    return [
        next(
            ast.literal_eval(label)
            for condition, label in rules
            if not condition or all(_holds(clause, row) for clause in condition.split(" and "))
        )
        for row in rows
    ]
