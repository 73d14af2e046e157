"""One run, as a worker carries it out."""

import json
import numbers
import random
import threading
import traceback
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from problems.studies._store import Record

# DEAP draws from the process's one generator, so the threads of a Dask worker take turns.
_GENERATOR_IN_USE = threading.RLock()


@dataclass(frozen=True)
class Crash:
    """Why a run gave no record."""

    error: str
    traceback: str

    @classmethod
    def of(cls, error: BaseException) -> "Crash":
        return cls(f"{type(error).__name__}: {error}", "".join(traceback.format_exception(error)))


@dataclass(frozen=True)
class Task:
    run: Callable[..., Any]
    seed: int
    settings: Mapping[str, Any]
    # Unpickling these defines them in the worker's ``deap.creator``.
    creator_classes: tuple[type, ...]

    def __call__(self, **extra: Any) -> Record | Crash:
        with _GENERATOR_IN_USE:
            python_state, numpy_state = random.getstate(), np.random.get_state()
            random.seed(self.seed)
            np.random.seed(self.seed % 2**32)
            try:
                return _as_record(self.run(self.seed, **self.settings, **extra))
            except (Exception, SystemExit) as error:
                return Crash.of(error)
            finally:
                random.setstate(python_state)
                np.random.set_state(numpy_state)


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
    if record.get("best_by_generation"):
        record.setdefault("generations", len(record["best_by_generation"]) - 1)
    return record


def _as_plain(value: Any) -> Any:
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(f"the run's record holds a {type(value).__name__}; return str() of it instead")
