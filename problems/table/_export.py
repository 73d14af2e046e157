"""Export the rules of a command, so that they read a table as the command did."""

import inspect
from collections import Counter
from pathlib import Path

import pandas as pd

from deap_canonical.tables._estimator import RuleListEstimator
from deap_canonical.tables._python import program
from problems.table_file._cells import category_key, plain

_AS_FRAME = '''\
import re
import unicodedata
from os import PathLike

# The categories that the rules test, each under its plainest spelling.
SPELLINGS = {spellings!r}


{helpers}

def as_frame(table, names):
    """A table, or the path of a file. Reading that needs deap-canonical-mhc."""
    if isinstance(table, str | PathLike):
        from problems.table_file import read_table

        table = read_table(table, text=SPELLINGS)
    table = pd.DataFrame(table).rename(columns=lambda name: str(name).strip())
    for name, usual in SPELLINGS.items():
        cells = table[name].astype(object)
        texts = [each for each in cells.dropna().unique() if isinstance(each, str)]
        tidy = {{text: usual.get(category_key(text), text.strip() or None) for text in texts}}
        table[name] = cells.map(lambda cell: tidy.get(cell, cell))
    return table
'''


def export(model: RuleListEstimator, table: pd.DataFrame, path: Path, table_name: str) -> None:
    """As SQL or as Python, by the path's ending. ``table`` is what ``read_table`` gave."""
    if path.suffix.lower() == ".sql":
        path.write_text(f"{model.rules_.to_sql(table_name)};\n", encoding="utf-8")
        return
    spellings = {}
    for column, tested in model._model.tested(model._language).items():
        if table[column.name].dtype == "category":
            # Among very many categories, `read_table` keeps those apart that differ only in case.
            keys = Counter(map(category_key, table[column.name].cat.categories))
            spellings[column.name] = {
                category_key(each): each for each in tested if keys[category_key(each)] == 1
            }
    helpers = "\n\n".join(map(inspect.getsource, (plain, category_key)))
    as_frame = _AS_FRAME.format(spellings=spellings, helpers=helpers)
    module = program(model.rules_._lines, model._model, model._language, True, as_frame)
    path.write_text(module.source(None), encoding="utf-8")
