"""One run, in whichever process carries it out."""

import copy
import json
import numbers
import random
import traceback
from collections.abc import Callable, Generator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from problems.studies._running.packing import SEEDED_GENERATORS
from problems.studies._statistics import is_solved
from problems.studies._store import Record


@dataclass(frozen=True)
class Crash:
    """Why a run gave no record."""

    error: str
    traceback: str = ""

    @classmethod
    def of(cls, error: BaseException) -> "Crash":
        return cls(f"{type(error).__name__}: {error}", "".join(traceback.format_exception(error)))


Outcome = Record | Crash
Progress = Callable[[], Any] | None
Runs = Sequence[tuple[str, int]]  # a configuration's name and a seed
Outcomes = Generator[tuple[str, int, Outcome], None, None]


@dataclass(frozen=True, eq=False)
class Task:
    """A configuration, to be called with a seed."""

    run: Callable[..., Any]
    settings: Mapping[str, Any]

    def __call__(self, seed: int, progress: Progress = None) -> Record:
        python_state, numpy_state = random.getstate(), np.random.get_state()
        random.seed(seed)
        np.random.seed(seed % 2**32)
        try:
            settings = {name: _own_copy(value) for name, value in self.settings.items()}
            if progress:
                settings["progress"] = progress
            return _as_record(self.run(seed, **settings))
        finally:
            random.setstate(python_state)
            np.random.set_state(numpy_state)


def attempt(run: Callable[[], Record]) -> Outcome:
    try:
        return run()
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        return Crash.of(error)


def _own_copy(value: Any) -> Any:
    """A worker process changes only its own copy of the data, so a run in this one must too."""
    if isinstance(value, list | dict | set | np.ndarray | np.random.Generator | random.Random):
        return copy.deepcopy(value, {id(each): each for each in SEEDED_GENERATORS})
    return value


def _as_record(result: Any) -> Record:
    """Pass the result through JSON, so that a fresh run equals a stored one."""
    if not isinstance(result, Mapping) or "best" not in result:
        raise TypeError(f"the run must return a dict with 'best', not {result!r:.60}")
    record = json.loads(json.dumps(dict(result), default=_as_plain))
    for name in ("best", "generations", "evaluations", "size"):
        if not isinstance(value := record.get(name, 0), numbers.Real):
            raise TypeError(f"the run's {name!r} must be one number, not {value!r:.60}")
    for name in ("best_by_generation", "size_by_generation"):
        curve = record.get(name, [])
        if not isinstance(curve, list) or not all(isinstance(x, numbers.Real) for x in curve):
            raise TypeError(f"the run's {name!r} must be a list of numbers, not {curve!r:.60}")
    if not isinstance(solved := record.get("solved"), numbers.Real | None):
        raise TypeError(f"the run's 'solved' must be true or false, not {solved!r:.60}")
    if solved and not is_solved(record):
        record["solved"] = False
    if record.get("best_by_generation"):
        record.setdefault("generations", len(record["best_by_generation"]) - 1)
    return record


def _as_plain(value: Any) -> Any:
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(f"the run's record holds a {type(value).__name__}; return str() of it instead")
