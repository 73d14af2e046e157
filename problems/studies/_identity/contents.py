"""A digest of one value: equal in any process for equal contents, and different otherwise.

It holds no address, file name or line number, so a class made again or a cell run again is the
same. A function's global names are only listed here; ``reach`` follows them.
"""

import contextlib
import hashlib
import inspect
import itertools
import marshal
import os
import sys
from collections.abc import Iterator
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

from problems.studies._identity import names, objects
from problems.studies._identity.libraries import is_library, users_module

_SCALARS = {type(None), type(...), bool, int, float, complex, str, bytes}
_MARSHAL_VERSION = 2  # later ones tell a repeated string from an equal one
_SORTING_TOKENS = 100
_LONGEST_PATH = 1000
_MOST_PATHS = 10_000  # a longer list of texts is data, and not a list of files
# Python writes these into a class for itself, some of them only when it is first used.
_CLASS_BOOKKEEPING = {"__dict__", "__weakref__", "__doc__", "__firstlineno__", "__slotnames__"}
_CLASS_BOOKKEEPING |= {"__annotations__", "__annotations_cache__", "__annotate_func__", "_abc_impl"}
_CLASS_BOOKKEEPING |= {"__classdictcell__"}


class Contents:
    """A value's ``digest``, and what was met on the way to it."""

    def __init__(self, value: Any) -> None:
        self.names: list[names.Name] = []
        self.class_attributes: list[tuple[type, str]] = []  # of classes that workers import
        self.classes: list[type] = []  # the user's own
        self.lists_subclasses = False
        self.libraries: set[str] = set()
        self.texts: set[str] = set()  # any may name a file or an environment variable
        self.opaque: set[str] = set()
        self.remembering: list[Any] = []
        self._definitions: dict[int, tuple[Any, bytes]] = {}
        try:
            self.digest = self._digest(value).hex()[:16]
        except RecursionError:
            self.digest = ""
            self.opaque.add("deeply nested function")
        self._definitions.clear()

    def _digest(self, value: Any) -> bytes:
        total = hashlib.sha256()
        for token in self._tokens(value):
            total.update(token)
        return total.digest()

    def _tokens(self, root: Any, *, into_sets: bool = True) -> Iterator[bytes]:
        seen: dict[int, tuple[int, Any]] = {}  # holds each object, or its id might be used again
        stack = [root]
        while stack:
            value = stack.pop()
            kind = type(value)
            if kind in _SCALARS:
                yield self._scalars((value,))
            elif kind in (FunctionType, CodeType) or issubclass(kind, type | ModuleType):
                yield self._definition(value)
            elif id(value) in seen:
                yield b"again %d;" % seen[id(value)][0]
            else:
                if kind not in (tuple, frozenset, MethodType):  # sharing these changes nothing
                    seen[id(value)] = len(seen), value
                inside = self._inside(value, into_sets)
                yield self._definition(kind) + b"%d;" % len(inside)
                if _SCALARS.issuperset(map(type, inside)):
                    yield self._scalars(inside)
                else:
                    stack += reversed(inside)

    def _scalars(self, values: Any) -> bytes:
        if len(values) <= _MOST_PATHS:
            self.texts.update(v for v in values if type(v) is str and len(v) < _LONGEST_PATH)
        return marshal.dumps(values, _MARSHAL_VERSION)

    def _inside(self, value: Any, into_sets: bool) -> Any:
        kind = type(value)
        if kind in (list, tuple):
            return value
        if kind is dict:
            return [*value, *value.values()]
        if kind is MethodType:
            return [value.__func__, value.__self__]
        if isinstance(value, set | frozenset):
            members = sorted(value, key=self._sorting_key) if into_sets else []
            return [*members, getattr(value, "__dict__", None)]
        if value is os.environ:
            self.libraries.add("os.environ")
        elif value is sys.modules:
            self.libraries.add("importlib")
        elif inspect.isbuiltin(value):
            self._note_library(value.__module__)
        elif objects.remembers(value):
            self.remembering.append(value)
        try:
            return objects.pieces(value)
        except objects.Opaque:
            self.opaque.add(kind.__name__)
            return []

    def _sorting_key(self, member: Any) -> list[bytes]:
        return list(itertools.islice(self._tokens(member, into_sets=False), _SORTING_TOKENS))

    def _definition(self, value: Any) -> bytes:
        """The digest of a function, class or module, which a second copy of it shares."""
        if id(value) not in self._definitions:
            self._definitions[id(value)] = value, b"itself;"
            if isinstance(value, type):
                parts = self._class(value)
            elif isinstance(value, ModuleType):
                parts = self._module(value)
            elif isinstance(value, CodeType):
                parts = objects.code_pieces(value)
            else:
                parts = self._function(value)
            digest = parts.encode() if isinstance(parts, str) else self._digest(parts)
            self._definitions[id(value)] = value, digest
        return self._definitions[id(value)][1]

    def _note_library(self, module: Any) -> bool:
        if found := is_library(module):
            self.libraries.add(module)
        return found

    def _module(self, module: ModuleType) -> str:
        if not self._note_library(module.__name__):
            self.names += names.all_names(vars(module))
            self.texts.add(getattr(module, "__file__", None) or "")  # it may be compiled
        elif module.__name__ == "deap.creator":
            self.names += names.all_names(vars(module))
        elif module is os:
            self.libraries.add("os.environ")
        return f"module {module.__name__};"

    def _class(self, kind: type) -> Any:
        name = f"class {kind.__module__}.{kind.__qualname__};"
        attributes = {k: v for k, v in sorted(vars(kind).items()) if k not in _CLASS_BOOKKEEPING}
        if self._note_library(kind.__module__) and not objects.is_made_to_order(kind):
            patches = objects.users_patches(attributes)
            self.class_attributes += [(kind, attribute) for attribute in patches]
            return [name, patches] if patches else name
        self.classes.append(kind)
        if users_module(kind.__module__) and "<locals>" not in kind.__qualname__:
            self.class_attributes += [(kind, attribute) for attribute in attributes]
        return [name, type(kind), kind.__bases__, attributes]

    def _function(self, function: FunctionType) -> Any:
        cells = []
        for cell in function.__closure__ or ():
            with contextlib.suppress(ValueError):  # not assigned yet
                cells.append(cell.cell_contents)
        defaults = function.__defaults__, function.__kwdefaults__
        state = [function.__name__, defaults, cells, vars(function)]
        module = function.__globals__.get("__name__")  # not __module__, which decorators copy
        if function is os.getenv:
            self.libraries.add("os.environ")
        if self._note_library(module):
            name = f"function {module}.{function.__qualname__};"
            # After ``algorithms.varAnd = mine``, eaSimple calls the user's code.
            patches = objects.users_patches(function.__globals__)
            self.names += [names.Name(function.__globals__, (patch,)) for patch in sorted(patches)]
            # A wrapper such as staticLimit's holds the user's values.
            is_wrapper = cells or hasattr(function, "__wrapped__")
            return [name, function.__code__, state] if is_wrapper else name
        self._list_names(function.__code__, function.__globals__)
        return [function.__code__, state]

    def _list_names(self, code: CodeType, namespace: dict[str, Any]) -> None:
        self.names += names.global_names(code, namespace)
        self.lists_subclasses |= "__subclasses__" in code.co_names
        if "__import__" in code.co_names:
            self.libraries.add("importlib")
        for module, taken in names.imports(code, namespace):
            if not self._note_library(module) or "creator" in (*taken, *module.split(".")):
                self.names += names.imported_names(module, taken)
            elif module == "os":
                self.libraries.add("os.environ")
        for nested in filter(inspect.iscode, code.co_consts):
            self._list_names(nested, namespace)
