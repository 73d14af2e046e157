"""Find what a primitive does by calling it. Names prove nothing."""

import contextlib
import itertools
import math
import numbers
import random
import warnings
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from .gates import GATES, IF
from .parts import BRANCH

Function = Callable[..., Any]

BITS = (False, True, 0, 1)
# Chosen to unmask min, max, mul, add and bitwise operators that pass for gates on 0 and 1.
NUMBERS = (0, 1, -1, 2, 0.0, 0.5, -0.5, 1e-200, 1e300, -1e300, math.inf, -math.inf, math.nan)
ANYTHING = (*NUMBERS, None, "", "a")
_MOST_ROWS = 4096

_FAILED = object()


class _Arm:
    """A value that a primitive can only hand on."""

    def __bool__(self) -> bool:
        raise TypeError

    def __eq__(self, other: object) -> bool:
        raise TypeError


@contextlib.contextmanager
def quietly() -> Iterator[None]:
    """Probe without warnings, and without moving the random streams of the user's run."""
    python_state, numpy_state = random.getstate(), np.random.get_state()
    try:
        with warnings.catch_warnings(), np.errstate(all="ignore"):
            warnings.simplefilter("ignore")
            yield
    finally:
        random.setstate(python_state)
        np.random.set_state(numpy_state)


def _call(function: Function, row: Sequence[Any]) -> Any:
    try:
        result = function(*row)
    except Exception:
        return _FAILED
    return result.item() if isinstance(result, np.ndarray) and result.size == 1 else result


def _rows(slots: Sequence[Sequence[Any]]) -> Iterator[tuple[Any, ...]]:
    return itertools.islice(itertools.product(*slots), _MOST_ROWS)


def as_bit(value: Any) -> bool | None:
    """The truth value that ``value`` is, or None if it is not 0 or 1."""
    if isinstance(value, (numbers.Real, np.bool_)) and value in (0, 1):
        return bool(value)
    return None


def gate_role(function: Function, arity: int, values: Sequence[Any]) -> str | None:
    """The gate whose truth table the function has on ``values``, judged by truthiness."""
    roles = [role for role, gate in GATES.items() if gate.arity == arity]
    for row in _rows([values] * arity):
        if not roles:
            break
        result = _call(function, row)
        if result is _FAILED and any(isinstance(value, str | None) for value in row):
            continue
        if not isinstance(result, (numbers.Real, np.bool_, str, type(None))):
            return None
        roles = [role for role in roles if GATES[role].result([*map(bool, row)]) == bool(result)]
    return roles[0] if roles else None


def conditional_role(function: Function, slots: Sequence[Sequence[Any]]) -> str | None:
    """IF or BRANCH if the function hands on one of its last two arguments, unread."""
    then, otherwise = _Arm(), _Arm()
    taken = {}
    by_truthiness = len(slots) == 1
    for row in _rows(slots):
        result = _call(function, (*row, then, otherwise))
        if result is _FAILED and any(isinstance(value, str | None) for value in row):
            continue
        if result is not then and result is not otherwise:
            return None
        taken[result is then] = row
        by_truthiness = by_truthiness and bool(row[0]) == (result is then)
    if len(taken) < 2:
        return None
    # Some conditionals clean the numbers that they hand on, as of NaN.
    for row, number in itertools.product(taken.values(), NUMBERS):
        result = _call(function, (*row, number, number))
        kept = result == number or (result != result and number != number)
        if result is not _FAILED and not kept:
            return None
    return IF if by_truthiness else BRANCH


def non_boolean_result(function: Function, slots: Sequence[Sequence[Any]]) -> str | None:
    """Arguments on which the function returns neither 0 nor 1, as text, if there are any."""
    for row in _rows(slots):
        result = _call(function, row)
        if result is not _FAILED and not callable(result) and as_bit(result) is None:
            return f"({', '.join(map(repr, row))}) is {result!r}"
    return None


def passes_actions_up(function: Function, role: str, actions: Sequence[Any]) -> bool:
    """Whether the first action that a short-circuit evaluation meets is the result."""
    values = (False, True, *actions[:2])
    for row in _rows([values] * GATES[role].arity):
        operand = GATES[role].arm(row[0] is True).operand
        reached = [row[0], row[operand or 0]]
        halts = [value for value in reached if not isinstance(value, bool)]
        result = _call(function, row)
        if result is not halts[0] if halts else as_bit(result) is None:
            return False
    return True
