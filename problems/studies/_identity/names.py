"""The global names and imports in a function's code, and the values that they stand for now."""

import contextlib
import dis
import importlib
import importlib.util
import inspect
import itertools
import re
import sys
from collections.abc import Iterator
from types import CodeType, ModuleType
from typing import Any, NamedTuple

from problems.studies._identity.libraries import is_library, users_module
from problems.studies._identity.objects import users_patches

_NOT_THE_USERS = re.compile(r"__\w+__|_+|_i*\d*|_[iod]h|In|Out|exit|quit|get_ipython|@.*")


class Name(NamedTuple):
    """A dotted name such as ``config.RATE``, in the globals where it is looked up."""

    namespace: dict[str, Any]
    path: tuple[str, ...]

    @property
    def label(self) -> str:
        module = self.namespace.get("__name__", "__main__")
        return self.path[0] if module == "__main__" else f"{module}.{self.path[0]}"

    def follow(self) -> tuple[Any, list[tuple[ModuleType, str]]]:
        """The value, and the attributes of modules that the user has set on the way to it.

        Only stored attributes are followed, so ``args.rate`` depends on no other argument.
        A method or a property may use all of its object, so the object is the value then.
        """
        value = self.namespace.get(self.path[0], "(not defined)")
        steps = [(self.namespace.get("__name__"), self.path[0])]
        for attribute in self.path[1:]:
            if not _is_stored(value, attribute):
                break
            if inspect.ismodule(value):
                steps.append((value.__name__, attribute))
            value = getattr(value, attribute)
        attributes = [(module, name) for owner, name in steps if (module := users_module(owner))]
        owner, name = steps[-1]
        if is_library(owner) and owner in sys.modules and users_patches({name: value}):
            attributes.append((sys.modules[owner], name))
        return value, attributes


def _is_stored(owner: Any, attribute: str) -> bool:
    kind = type(owner)
    if inspect.isclass(owner) or hasattr(kind, attribute) or hasattr(kind, "__getattr__"):
        return False
    if inspect.ismodule(owner) and is_library(owner.__name__):
        return hasattr(owner, attribute)  # which loads a lazy one, such as numpy.random
    return attribute in getattr(owner, "__dict__", ())


def all_names(namespace: dict[str, Any]) -> list[Name]:
    """Everything in a module, less what Python and IPython keep there."""
    return [Name(namespace, (n,)) for n in sorted(namespace) if not _NOT_THE_USERS.fullmatch(n)]


def global_names(code: CodeType, namespace: dict[str, Any]) -> Iterator[Name]:
    steps = _steps(code)
    for index, step in enumerate(steps):
        if step.opname in ("LOAD_GLOBAL", "LOAD_NAME", "LOAD_FROM_DICT_OR_GLOBALS"):
            following = (steps[later] for later in range(index + 1, len(steps)))
            attributes = itertools.takewhile(_loads_an_attribute, following)
            yield Name(namespace, (step.argval, *(each.argval for each in attributes)))
            if step.argval in ("globals", "eval", "exec"):
                yield from all_names(namespace)


def imports(code: CodeType, namespace: dict[str, Any]) -> Iterator[tuple[str, tuple[str, ...]]]:
    """The module of each import statement, and the names that it takes from it."""
    steps = _steps(code)
    for level, taken, step in zip(steps, steps[1:], steps[2:]):
        if step.opname == "IMPORT_NAME":
            with contextlib.suppress(ImportError):
                name = "." * level.argval + step.argval
                module = importlib.util.resolve_name(name, namespace.get("__package__"))
                yield module, taken.argval or ()


def imported_names(module: str, taken: tuple[str, ...]) -> list[Name]:
    """Carry out an import of the user's own code, as the run will."""
    try:
        namespace = vars(__import__(module, fromlist=taken))
    except (Exception, SystemExit):  # the run will meet this too, and report it
        return []
    return [Name(namespace, (name,)) for name in taken] or all_names(namespace)


def _steps(code: CodeType) -> list[dis.Instruction]:
    return [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]


def _loads_an_attribute(step: dis.Instruction) -> bool:
    return step.opname in ("LOAD_ATTR", "LOAD_METHOD")
