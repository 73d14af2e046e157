"""A task on its way to a worker, with what makes that worker like the calling process.

Pickle sends only the name of what stands in a module, and the worker imports the file. That is
not the same if the script has set ``config.RATE``, or the file was edited since. So the values in
the user's modules go too, and the worker takes those that differ from its own.
"""

import contextlib
import functools
import inspect
import io
import multiprocessing
import os
import pickle
import pkgutil
import sys
import uuid
import warnings
from collections.abc import Callable, Iterator, Mapping
from importlib.machinery import ModuleSpec
from typing import Any

from problems.studies._running.packing import ModulePacker, Packer, creator_classes, home_of
from problems.studies._running.task import Task

Values = dict[tuple[str, str], bytes]  # pickles, by their owner's place and their name


def packages(tasks: Mapping[str, Task]) -> "dict[str, Package]":
    values_of = functools.cache(_values_of)  # one copy of a module's data serves all
    return {name: Package(task, values_of) for name, task in tasks.items()}


class Package:
    def __init__(self, task: Task, values_of: Callable[[str], tuple[Values, set[str]]]) -> None:
        packer = Packer()
        try:
            self._classes = Packer().pack(creator_classes())
            # By the time that it comes to ``script``, the packer has filled it.
            self._task = packer.pack((creator_classes(), task, packer.script))
        except Exception as error:  # each class refuses in its own way
            raise TypeError(
                f"the run cannot be sent to workers ({error}); "
                "make that object inside the run function, or pass jobs=1 and no timeout"
            ) from error
        self.id = uuid.uuid4()
        self._values: Values = {}
        modules = sorted(packer.modules)
        for module in modules:
            values, further = values_of(module)
            self._values |= values
            modules += sorted(further.difference(modules))
        self._arguments = sys.argv
        self._start_method = multiprocessing.get_start_method(allow_none=True)
        script = sys.modules["__main__"]
        self._script_file = getattr(script, "__file__", "")
        spec = getattr(script, "__spec__", None)  # of a script that was started with -m
        self._script_spec = ModuleSpec(spec.name, None) if spec else None

    def prepare(self) -> None:
        """In a worker, before its first run of this task."""
        sys.argv = self._arguments
        self._allow_pools()
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # the caller has had those of these imports
            pickle.loads(self._classes)
            for (place, name), content in self._values.items():
                owner = pkgutil.resolve_name(place)
                own = getattr(owner, name) if name == "__code__" else vars(owner).get(name, ...)
                if _packed(own, ModulePacker()) != content:
                    with contextlib.suppress(TypeError):  # it pickles, but cannot be made again
                        setattr(owner, name, pickle.loads(content))

    def unpack(self) -> Task:
        """In a worker, before each run, so that none sees what the last changed in the script."""
        _, task, definitions = pickle.loads(self._task)
        vars(sys.modules["__main__"]).update(definitions)  # where a Pool looks for them
        return task

    def _allow_pools(self) -> None:
        """Unless it is forked, a Pool's process imports the script, and so must find it."""
        methods, method = multiprocessing.get_all_start_methods(), self._start_method
        if os.path.isfile(self._script_file):
            script = sys.modules["__main__"]
            script.__file__, script.__spec__ = self._script_file, self._script_spec
        else:
            method = "fork"
        if method in methods:
            multiprocessing.set_start_method(method, force=True)


def _values_of(module: str) -> tuple[Values, set[str]]:
    """A module's values, and the user's modules that they name."""
    values, further = {}, set()
    for place, name, value in _attributes(module, sys.modules[module], f"{module}:"):
        packer = ModulePacker()
        if content := _packed(value, packer):
            values[place, name] = content
            further |= packer.modules
    return values, further


def _attributes(module: str, owner: Any, place: str) -> Iterator[tuple[str, str, Any]]:
    """Those of a module or class, and of the classes and functions that it defines."""
    for name, value in list(vars(owner).items()):
        is_defined_here = home_of(value) == module and value.__name__ == name
        if is_defined_here and inspect.isfunction(value):
            yield f"{module}:{value.__qualname__}", "__code__", value.__code__
        elif is_defined_here and inspect.isclass(value) and inspect.ismodule(owner):
            yield from _attributes(module, value, f"{module}:{value.__qualname__}")
        elif not name.startswith("__") and not isinstance(value, io.IOBase):
            yield place, name, value


def _packed(value: Any, packer: Packer) -> bytes | None:
    """None for such as a lock or a connection, of which the worker keeps what its import made."""
    with contextlib.suppress(Exception):  # each class refuses in its own way
        return packer.pack(value)
    return None
