"""One run, as a worker carries it out."""

import copy
import io
import json
import numbers
import pickle
import random
import traceback
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import cloudpickle
import numpy as np

from problems.studies._store import Record


@dataclass(frozen=True)
class Crash:
    """Why a run gave no record."""

    error: str
    traceback: str

    @classmethod
    def of(cls, error: BaseException) -> "Crash":
        return cls(f"{type(error).__name__}: {error}", "".join(traceback.format_exception(error)))


@dataclass(frozen=True, eq=False)
class Task:
    """A configuration, to be called with a seed."""

    run: Callable[..., Any]
    settings: Mapping[str, Any]
    # Unpickling these defines them in the worker's ``deap.creator``.
    creator_classes: tuple[type, ...]

    def __call__(self, seed: int, **extra: Any) -> Record | Crash:
        python_state, numpy_state = random.getstate(), np.random.get_state()
        random.seed(seed)
        np.random.seed(seed % 2**32)
        try:
            settings = {name: _own_copy(value) for name, value in self.settings.items()}
            return _as_record(self.run(seed, **settings, **extra))
        except (Exception, SystemExit) as error:
            return Crash.of(error)
        finally:
            random.setstate(python_state)
            np.random.set_state(numpy_state)

    @cached_property
    def packed(self) -> bytes:
        content = io.BytesIO()
        try:
            _Packer(content).dump(self)
        except (TypeError, NotImplementedError, pickle.PicklingError) as error:
            raise TypeError(
                f"the run cannot be sent to workers ({error}); "
                "make that object inside the run function, or pass jobs=1"
            ) from error
        return content.getvalue()


def run_packed(packed: bytes, seed: int) -> Record | Crash:
    try:
        task = pickle.loads(packed)
    except Exception as error:  # such as a module that this machine lacks
        return Crash.of(error)
    return task(seed)


# ``toolbox.register("gene", random.randint, 0, 1)`` holds the generator behind the module.
# A copy of it would ignore the seed and give every run the same draws, so it is never copied.
_GENERATORS = (vars(random)["_inst"], vars(np.random.mtrand)["_rand"])


def _generator(index: int) -> Any:
    return _GENERATORS[index]


class _Packer(cloudpickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        for index, generator in enumerate(_GENERATORS):
            if value is generator:
                return _generator, (index,)
        return super().reducer_override(value)


def _own_copy(value: Any) -> Any:
    """A worker process changes only its own copy of the data, so a run in this one must too."""
    if isinstance(value, list | dict | set | np.ndarray | np.random.Generator | random.Random):
        return copy.deepcopy(value, {id(generator): generator for generator in _GENERATORS})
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
    if record.get("best_by_generation"):
        record.setdefault("generations", len(record["best_by_generation"]) - 1)
    return record


def _as_plain(value: Any) -> Any:
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(f"the run's record holds a {type(value).__name__}; return str() of it instead")
