"""Prove that a primitive changes no state, without calling it. All else counts as an effect."""

import builtins
import enum
import functools
import inspect
import itertools
import types
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from . import bytecode
from .bytecode import BOX, DATA, FOREIGN, FRESH, Kind, Unproven, Value
from .known import (
    ATTRIBUTES,
    CACHED,
    METHODS,
    Function,
    has_constants,
    is_constant,
    is_data,
    is_data_type,
    known_function,
    unwrapped,
)

# The marks. A function depends on its arguments alone, so it may be called at any time. A reader
# may be dropped or repeated, but not evaluated ahead of time. An effect must run as it stands.
FUNCTION, READER, EFFECT = "function", "reader", "effect"

_MOST_CALLS = 200
_WRITING_KEYWORDS = {"inplace", "copy", "key", "overwrite_input"}
_COMPREHENSIONS = ("<listcomp>", "<setcomp>", "<dictcomp>", "<genexpr>")
_ERRSTATE = Value(Kind.OBJECT, np.errstate)
_MISSING = object()


@dataclass
class Proof:
    mark: str = FUNCTION
    elementwise: bool = True  # it cannot tell a constant column from a scalar
    terminates: bool = True  # it has no while loop and no recursion
    on_columns: bool = False  # it uses numpy, or a method of its data
    uses_pandas: bool = False
    builds_closure: bool = False  # which may do anything once a lazy conditional runs it
    # Each is true for as long as a name that the proof followed still holds what it did.
    premises: list[Callable[[], bool]] = field(default_factory=list)

    @staticmethod
    def failed() -> "Proof":
        return Proof(EFFECT, elementwise=False, terminates=False)


def prove(function: Function, slots: Sequence[type]) -> Proof:
    """What can be said of a function that is given values of these types."""
    arguments = [
        DATA if is_data_type(slot) else BOX if slot in (list, tuple) else FOREIGN for slot in slots
    ]
    prover = _Prover()
    try:
        prover.call(Value(Kind.OBJECT, function), arguments, {})
    except Unproven:
        return Proof.failed()
    prover.proof.elementwise = prover.elementwise
    return prover.proof


class _Prover:
    """The judge of ``bytecode``: it follows names, attributes and calls."""

    def __init__(self) -> None:
        self.proof, self.elementwise = Proof(), True
        self._running: list[types.FunctionType] = []
        self._calls = itertools.count()

    def load(self, name: str, is_global: bool) -> Value:
        function = self._running[-1]
        if is_global:
            scopes = function.__globals__, vars(builtins)
            return self._bound(functools.partial(_look_up, name, *scopes))
        cells = dict(zip(function.__code__.co_freevars, function.__closure__ or ()))
        if name not in cells:
            return FOREIGN  # a comprehension's view of its function's own variable
        return self._bound(functools.partial(_contents, cells[name]))

    def attribute(self, owner: Value, name: str) -> Value:
        thing = owner.thing
        if owner.kind <= Kind.DATA and (name in METHODS or name in ATTRIBUTES):
            self.elementwise, self.proof.on_columns = False, True
            self.proof.uses_pandas |= not hasattr(np.ndarray, name) and not hasattr("", name)
            return Value(Kind.METHOD, name) if name in METHODS else DATA
        if owner.kind != Kind.OBJECT or inspect.isroutine(thing):
            raise Unproven
        if has_constants(thing) and is_constant(vars(thing).get(name, _MISSING)):
            return FRESH
        if isinstance(thing, enum.EnumMeta) and name in thing.__members__:
            return DATA
        if isinstance(inspect.getattr_static(type(thing), "__getattribute__"), types.FunctionType):
            raise Unproven
        value = self._bound(lambda: inspect.getattr_static(thing, name, _MISSING))
        if inspect.ismodule(thing) or not hasattr(type(value.thing), "__get__"):
            return value
        if inspect.isfunction(value.thing):
            return FOREIGN  # a method may be handed on, but not called
        raise Unproven  # a property

    def _bound(self, find: Callable[[], Any]) -> Value:
        """The value of a name outside the function."""
        thing = find()
        if is_data(thing):
            self.proof.mark = READER
            kind = type(thing)
            self.proof.premises.append(lambda: type(find()) is kind or is_data(find()))
            return DATA
        if thing is None or thing is _MISSING:
            raise Unproven
        if callable(thing) or inspect.ismodule(thing):
            self.proof.premises.append(lambda: find() is thing)
        else:
            kind = type(thing)
            self.proof.premises.append(lambda: type(find()) is kind)
        return Value(Kind.OBJECT, thing)

    def _held(self, thing: Any) -> Value:
        """A default, or an argument of a partial."""
        return DATA if is_constant(thing) else self._bound(lambda: thing)

    def enter(self, manager: Value) -> Value:
        if manager.thing is not np.errstate:
            raise Unproven
        return manager

    def call(self, callee: Value, arguments: list[Value], keywords: dict[str, Value]) -> Value:
        if next(self._calls) > _MOST_CALLS or callee.kind not in (Kind.OBJECT, Kind.METHOD):
            raise Unproven
        function = callee.thing
        if callee.kind == Kind.METHOD:
            _check_arguments(arguments, METHODS[function], keywords)
            return DATA
        if known := known_function(function):
            _check_arguments(arguments, known.most_arguments, keywords)
            walks = known.walks or (function in (min, max) and len(arguments) == 1)
            if walks and any(each.kind > Kind.BOX for each in arguments):
                raise Unproven
            self.elementwise = self.elementwise and known.elementwise and not walks
            self.proof.on_columns = self.proof.on_columns or known.on_columns
            if known.fresh or function is np.errstate:
                return FRESH if known.fresh else _ERRSTATE
            if function is functools.partial:
                self.proof.builds_closure = True
                return FOREIGN
            is_box = function in (range, zip, enumerate, reversed, sorted, list, tuple)
            is_plain = all(each.kind <= Kind.DATA for each in arguments)
            return DATA if is_plain else BOX if is_box else FOREIGN
        result = self._call_python(unwrapped(function), arguments, keywords)
        if type(function) is CACHED and self.proof.mark != FUNCTION:
            raise Unproven  # what it remembers depends on when it was first called
        return result

    def _call_python(
        self, function: Any, arguments: list[Value], keywords: dict[str, Value]
    ) -> Value:
        if type(function) is functools.partial:
            held = {name: self._held(thing) for name, thing in function.keywords.items()}
            arguments = [*map(self._held, function.args), *arguments]
            return self.call(Value(Kind.OBJECT, function.func), arguments, held | keywords)
        if isinstance(function, types.MethodType):
            arguments = [Value(Kind.OBJECT, function.__self__), *arguments]
            return self.call(Value(Kind.OBJECT, function.__func__), arguments, keywords)
        if isinstance(function, types.CodeType) and function.co_name in _COMPREHENSIONS:
            self._check(function, {".0": arguments[0]})
            return BOX
        if not isinstance(function, types.FunctionType):
            raise Unproven
        if function in self._running:
            # The arguments were checked as they first came, so they must be no wider now.
            if any(each.kind > Kind.DATA for each in [*arguments, *keywords.values()]):
                raise Unproven
            self.proof.terminates = False
            return FOREIGN
        self._running.append(function)
        self._check(function.__code__, self._parameters(function, arguments, keywords))
        self._running.pop()
        return FOREIGN

    def _parameters(
        self, function: types.FunctionType, arguments: list[Value], keywords: dict[str, Value]
    ) -> dict[str, Value]:
        signature = inspect.signature(function, follow_wrapped=False)
        try:
            given = signature.bind(*arguments, **keywords).arguments
        except TypeError:
            raise Unproven from None
        values = {}
        for name, parameter in signature.parameters.items():
            if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
                nothing: Any = () if parameter.kind == parameter.VAR_POSITIONAL else {}
                values[name] = Value(Kind.BOX, given.get(name, nothing))
            else:
                values[name] = given[name] if name in given else self._held(parameter.default)
        return values

    def _check(self, code: types.CodeType, variables: dict[str, Value]) -> None:
        if any(head != "FOR_ITER" for head in bytecode.jumps_back(code)):
            self.proof.terminates = False
        inner = [each for each in code.co_consts if isinstance(each, types.CodeType)]
        self.proof.builds_closure |= any(each.co_name not in _COMPREHENSIONS for each in inner)
        bytecode.check(code, variables, self)


def _check_arguments(arguments: list[Value], most: int, keywords: dict[str, Value]) -> None:
    out = keywords.get("out", FRESH)
    if len(arguments) > most or out.kind != Kind.FRESH or _WRITING_KEYWORDS & keywords.keys():
        raise Unproven


def _look_up(name: str, *scopes: Mapping[str, Any]) -> Any:
    return next((scope[name] for scope in scopes if name in scope), _MISSING)


def _contents(cell: types.CellType) -> Any:
    try:
        return cell.cell_contents
    except ValueError:
        return _MISSING
