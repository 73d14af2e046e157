"""Find the column that a command's option names."""

import pandas as pd


def find_column(table: pd.DataFrame, name: str | None, option: str) -> str:
    """The column of that name, in any letter case if only one fits. For None, the last one.

    >>> find_column(pd.DataFrame(columns=["Age", "Pet"]), "age", "--label")
    'Age'
    """
    if name is None:
        return table.columns[-1]
    if name in table:
        return name
    matches = [column for column in table.columns if column.casefold() == name.casefold()]
    if len(matches) != 1:
        raise ValueError(f"{option} must be one of {', '.join(table.columns)}, got {name!r}")
    return matches[0]
