"""Checks of the options that the operators and loops of both packages take."""

import math
import operator
from typing import Any

UNLIMITED = 2**62
COMPILABLE_HEIGHT = 199  # Python nests 200 brackets, and a leaf such as `f()` has its own


def whole(name: str, value: Any, least: int, expected: str = "") -> int:
    problem = f"{name} must be an integer of at least {least}{expected}, got {value!r}"
    try:
        number = operator.index(value)
    except TypeError:
        raise (ValueError if isinstance(value, str) else TypeError)(problem) from None
    if number < least:
        raise ValueError(problem)
    return min(number, UNLIMITED)


def limit(name: str, value: Any, least: int) -> int:
    """An upper limit, where None stands for no limit."""
    return UNLIMITED if value is None else whole(name, value, least, " or None")


def check_rate(name: str, rate: Any) -> None:
    problem = f"{name} must be a probability from 0 to 1, got {rate!r}"
    try:
        if not 0 <= rate <= 1:
            raise ValueError(problem)
    except TypeError:
        raise TypeError(problem) from None


def check_target(target: Any) -> None:
    problem = f"target must be a fitness value or None, got {target!r}"
    try:
        if target is not None and math.isnan(target):
            raise ValueError(problem)
    except TypeError:
        raise TypeError(f"{problem}: give one number, for the first objective") from None


def check_toolbox(toolbox: Any, **needed: Any) -> None:
    """Each keyword names an operator, and its value says whether the loop will call it."""
    for name, is_needed in needed.items():
        if is_needed and not hasattr(toolbox, name):
            raise ValueError(f"the toolbox has no {name!r}: register one")
