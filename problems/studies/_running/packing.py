"""A task as bytes, from which a worker gets the code and data that the calling process has.

Pickle sends only the name of what stands in a module, and the worker imports the file. That
is not the same if the file was edited since, or the script has set ``config.RATE``. So a second
pickle holds those values too, for a worker that finds a difference.
"""

import contextlib
import enum
import functools
import inspect
import io
import itertools
import pickle
import sys
import uuid
import warnings
from dataclasses import dataclass, field
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any

import cloudpickle

from problems.studies._identity.libraries import is_library, users_module
from problems.studies._identity.objects import CACHED_FUNCTION, SEEDED_GENERATORS, repeat_arguments
from problems.studies._identity.reach import Survey
from problems.studies._running.task import Task, Watch


@dataclass(frozen=True)
class Package:
    by_name: bytes
    by_value: bytes | None
    parts: dict[str, str]
    watch: Watch | None
    id: uuid.UUID = field(default_factory=uuid.uuid4)

    @classmethod
    def of(cls, task: Task, watch: Watch | None, survey: Survey) -> "Package":
        try:
            by_name, names_users_code = _Packer.pack(task, [])
        except Exception as error:  # each class refuses in its own way
            raise TypeError(
                f"the run cannot be sent to workers ({error}); "
                "make that object inside the run function, or pass jobs=1 and no timeout"
            ) from error
        reach = survey.reach(task.run, task.settings)
        attributes = [
            (owner, name, vars(owner)[name])
            for owner, name in dict.fromkeys(reach.attributes)
            if name in vars(owner) and _can_be_set(owner, vars(owner)[name])
        ]
        by_value = None
        if attributes or names_users_code:
            try:
                by_value, _ = _ValuePacker.pack(task, attributes)
            except Exception:  # the run function itself holds something such as a lock
                by_value, _ = _Packer.pack(task, attributes)
        return cls(by_name, by_value, reach.parts, watch)

    def faithful_pickle(self) -> bytes:
        """In a worker, the one of the two that gives the caller's task."""
        if self.by_value is None:
            return self.by_name
        # A name may be gone from the file. The caller has had the warnings of its import.
        with contextlib.suppress(Exception), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            task = unpack(self.by_name)
            if Survey().reach(task.run, task.settings).parts == self.parts:
                return self.by_name
        return self.by_value


def unpack(content: bytes) -> Task:
    _, task, attributes = pickle.loads(content)
    for owner, name, value in attributes:
        setattr(owner, name, value)
    return task


def _can_be_set(owner: Any, value: Any) -> bool:
    """For the rest, such as a lock or a connection, the worker keeps what its import made."""
    is_slot = inspect.ismemberdescriptor(value) or inspect.isgetsetdescriptor(value)
    if is_slot or isinstance(owner, enum.EnumMeta) or isinstance(value, io.IOBase):
        return False
    try:
        _ValuePacker(io.BytesIO()).dump(value)
    except Exception:
        return False
    return True


class _Packer(cloudpickle.Pickler):
    names_users_code = False

    @classmethod
    def pack(cls, task: Task, attributes: list[tuple[Any, str, Any]]) -> tuple[bytes, bool]:
        content = io.BytesIO()
        packer = cls(content)
        packer.dump((_creator_classes(), task, attributes))
        return content.getvalue(), packer.names_users_code

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, FunctionType | CACHED_FUNCTION) and users_module(value.__module__):
            self.names_users_code = True
        # ``toolbox.register("gene", random.randint, 0, 1)`` holds the generator behind the
        # module. A copy of it would ignore the seed and give every run the same draws.
        for index, generator in enumerate(SEEDED_GENERATORS):
            if value is generator:
                return _generator, (index,)
        if type(value).__name__ == "MetaCreator":
            return _creator_recipe(value)
        if type(value) is itertools.repeat:
            return itertools.repeat, tuple(repeat_arguments(value))
        if type(value) is CACHED_FUNCTION and not self._goes_by_name(value):
            return _cached, (value.__wrapped__, value.cache_parameters())
        return super().reducer_override(value)

    def _goes_by_name(self, function: Any) -> bool:
        home = users_module(function.__module__)
        is_there = getattr(home, function.__qualname__, None) is function
        return is_there or is_library(function.__module__)


class _ValuePacker(_Packer):
    """Sends the functions of the user's modules whole. Their globals stay the module's own."""

    def reducer_override(self, value: Any) -> Any:
        if type(value) is FunctionType:
            module = users_module(value.__globals__.get("__name__"))
            if module and vars(module) is value.__globals__:
                kept = ("__name__", "__qualname__", "__defaults__", "__kwdefaults__", "__dict__")
                state = {name: getattr(value, name) for name in kept}, value.__closure__ or ()
                return _empty_function, (value.__code__, module), state, None, None, _fill_function
        return super().reducer_override(value)

    def _goes_by_name(self, function: Any) -> bool:
        return is_library(function.__module__)


def _creator_classes() -> list[type]:
    """Unpickling these defines them in the worker's ``deap.creator``."""
    creator = sys.modules.get("deap.creator")
    if creator is None:
        return []
    return [kind for kind in vars(creator).values() if isinstance(kind, creator.MetaCreator)]


def _creator_recipe(kind: Any) -> tuple[Any, ...]:
    """DEAP's own loses attributes that were set later, and a class whose name was used again."""
    creator = sys.modules["deap.creator"]
    is_current = getattr(creator, kind.__name__, None) is kind
    made_anew = ("__init__", "__dict__", "__weakref__")
    attributes = {name: value for name, value in vars(kind).items() if name not in made_anew}
    maker = creator.meta_create if is_current else creator.MetaCreator
    return maker, kind.reduce_args, attributes, None, None, _set_attributes


def _set_attributes(owner: Any, attributes: dict[str, Any]) -> None:
    for name, value in attributes.items():
        setattr(owner, name, value)


def _generator(index: int) -> Any:
    return SEEDED_GENERATORS[index]


def _cached(function: Any, options: dict[str, Any]) -> Any:
    return functools.lru_cache(**options)(function)


def _empty_function(code: CodeType, module: ModuleType) -> FunctionType:
    return FunctionType(code, vars(module), closure=tuple(CellType() for _ in code.co_freevars))


def _fill_function(function: Any, state: tuple[dict[str, Any], tuple[CellType, ...]]) -> None:
    attributes, cells = state
    _set_attributes(function, attributes)
    for cell, original in zip(function.__closure__ or (), cells):
        with contextlib.suppress(ValueError):  # not assigned yet
            cell.cell_contents = original.cell_contents
