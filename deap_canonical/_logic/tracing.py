"""Find what a primitive computes, by running a copy of its code on symbols.

The copy is cut off from the user's program. Its globals, cells and ``self`` are symbols too, and
a call that is not known to be harmless is only noted. Each ``bool()`` of a symbol is a fork, and
both ways are run.
"""

import builtins
import contextlib
import dis
import functools
import inspect
import operator
import re
import types
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from .bytecode import jumps_back
from .known import Function, has_constants, is_constant, known_function, unwrapped

# The heads of terms, besides library functions. The last three take a test and two arms: Python's
# conditional, np.where, and pandas' `.where`, which needs its operands to be columns.
ARGUMENT, CONSTANT, STATE, UNKNOWN = "argument", "constant", "state", "unknown"
CALL, KEYWORD, PACKED = "call", "keyword", "packed"
CHOICE, WHERE, MASKED = "choice", "where", "masked"

_MOST_FORKS = 6
_DEEPEST_CALL = 8
_RUN_ON_SYMBOLS = (bool, min, max, all, any, abs)
# These could fool a symbol, hang, or reach the user's program.
_UNTRACEABLE = re.compile("IS_OP|_NONE|EXC|SETUP|WITH|MATCH|IMPORT|YIELD|BUILD_CLASS|LOAD_SPECIAL")


class Term(NamedTuple):
    head: Any
    operands: tuple[Any, ...] = ()  # terms; or an argument's index, or a constant's value

    def walk(self) -> Iterator["Term"]:
        yield self
        if self.head not in (ARGUMENT, CONSTANT):
            for operand in self.operands:
                yield from operand.walk()


def argument(index: int) -> Term:
    return Term(ARGUMENT, (index,))


def trace(function: Function, arguments: Sequence[Any]) -> Term | None:
    """What the function returns for these terms or plain values, if that can be traced."""

    def explore(decided: dict[Term, bool]) -> Term:
        run = _Run(decided)
        values = [_Symbol(each, run) if isinstance(each, Term) else each for each in arguments]
        try:
            return _term(run.call(function, *values))
        except _Fork as fork:
            (test,) = fork.args
        if len(decided) == _MOST_FORKS:
            raise TypeError("too many forks")
        return Term(CHOICE, (test, *(explore({**decided, test: way}) for way in (True, False))))

    with contextlib.suppress(Exception), np.errstate(all="ignore"):
        return explore({})
    return None


class _Fork(BaseException):
    """The run has met a test that is not yet decided."""


def _term(value: Any) -> Term:
    if isinstance(value, _Symbol):
        return value.traced_term
    if isinstance(value, np.ndarray) and not value.ndim:
        value = value.item()
    if is_constant(value):
        return Term(CONSTANT, (value,))
    if isinstance(value, _Outside):
        is_cast = any(value.outside_thing is kind for kind in (bool, int, float))
        return Term(CONSTANT, (value.outside_thing,)) if is_cast else Term(STATE)
    if isinstance(value, list | tuple):
        return Term(PACKED, tuple(map(_term, value)))
    if isinstance(value, slice):
        return _term([value.start, value.stop, value.step])
    raise TypeError("a closure or a container may hide a symbol")


class _Run:
    """One way through the code."""

    def __init__(self, decided: dict[Term, bool]) -> None:
        self.decided, self._depth = decided, 0

    def symbol(self, head: Any, *operands: Any) -> "_Symbol":
        return _Symbol(Term(head, tuple(map(_term, operands))), self)

    def named(self, keywords: dict[str, Any]) -> list["_Symbol"]:
        return [self.symbol(KEYWORD, *keyword) for keyword in keywords.items()]

    def outside(self, thing: Any) -> Any:
        """What the copy sees in place of something in the user's program."""
        is_code = callable(thing) or inspect.ismodule(thing)
        return _Outside(thing, self) if is_code else self.symbol(STATE)

    def _held(self, thing: Any) -> Any:
        return thing if is_constant(thing) else self.outside(thing)

    def call(self, function: Any, /, *arguments: Any, **keywords: Any) -> Any:
        if known_function(function):
            return self._call_known(function, arguments, keywords)
        function = unwrapped(function)
        if type(function) is functools.partial:
            held = {name: self._held(thing) for name, thing in function.keywords.items()}
            arguments = *map(self._held, function.args), *arguments
            return self.call(function.func, *arguments, **held | keywords)
        if isinstance(function, types.MethodType):
            return self.call(function.__func__, self.symbol(STATE), *arguments, **keywords)
        if not isinstance(function, types.FunctionType) or not _is_traceable(function.__code__):
            return self.symbol(UNKNOWN, *arguments, *keywords.values())
        if self._depth == _DEEPEST_CALL:
            raise RecursionError
        self._depth += 1
        result = self._copy(function)(*arguments, **keywords)
        self._depth -= 1
        return result

    def _call_known(self, function: Any, arguments: Sequence[Any], keywords: dict[str, Any]) -> Any:
        if function in _RUN_ON_SYMBOLS:
            return function(*arguments, **keywords)
        if keywords:
            return self.symbol(function, *arguments, *self.named(keywords))
        if all(map(is_constant, arguments)):
            return function(*arguments)
        if function is isinstance and is_constant(arguments[0]):
            kinds = arguments[1] if isinstance(arguments[1], tuple) else [arguments[1]]
            if all(isinstance(kind, _Outside) for kind in kinds):
                return any(kind.outside_thing in type(arguments[0]).__mro__ for kind in kinds)
        is_where = function is np.where and len(arguments) == 3
        return self.symbol(WHERE if is_where else function, *arguments)

    def _copy(self, function: types.FunctionType) -> types.FunctionType:
        code, scope = function.__code__, {**vars(builtins), **function.__globals__}
        names = [name for each in codes(code) for name in each.co_names]
        namespace = {name: self.outside(scope.get(name)) for name in names}
        cells = [types.CellType(self.symbol(STATE)) for _ in code.co_freevars]
        for copy, cell in zip(cells, function.__closure__ or ()):
            with contextlib.suppress(ValueError):  # the cell is still empty
                copy.cell_contents = self.outside(cell.cell_contents)
        defaults = tuple(map(self._held, function.__defaults__ or ()))
        namespace["__builtins__"] = {}
        copied = types.FunctionType(code, namespace, None, defaults, tuple(cells))
        named = function.__kwdefaults__ or {}
        copied.__kwdefaults__ = {name: self._held(thing) for name, thing in named.items()}
        return copied


def codes(code: types.CodeType) -> Iterator[types.CodeType]:
    yield code
    for constant in code.co_consts:
        if inspect.iscode(constant):
            yield from codes(constant)


@functools.lru_cache(maxsize=256)
def _is_traceable(code: types.CodeType) -> bool:
    return not any(
        any(jumps_back(each))
        or any(_UNTRACEABLE.search(step.opname) for step in dis.get_instructions(each))
        for each in codes(code)
    )


class _Outside:
    """A function, a class or a module of the user's program, held at arm's length."""

    __slots__ = ("outside_thing", "traced_run")

    def __init__(self, thing: Any, run: _Run) -> None:
        self.outside_thing, self.traced_run = thing, run

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return self.traced_run.call(self.outside_thing, *arguments, **keywords)

    def __getattr__(self, name: str) -> Any:
        owner = self.outside_thing
        thing = vars(owner).get(name) if inspect.ismodule(owner) else None
        is_fixed = has_constants(owner) and thing is not None and is_constant(thing)
        return thing if is_fixed else self.traced_run.outside(thing)

    def __bool__(self) -> bool:
        raise TypeError

    def __eq__(self, other: object) -> bool:
        raise TypeError


class _Symbol:
    """Stands for any value, and notes what is done to it."""

    __array_ufunc__ = None  # numpy's scalars then leave their operators to the symbol
    traced_term: Term
    traced_run: _Run

    def __init__(self, term: Term, run: _Run) -> None:
        vars(self).update(traced_term=term, traced_run=run)

    def __bool__(self) -> bool:
        if self.traced_term not in self.traced_run.decided:
            raise _Fork(self.traced_term)
        return self.traced_run.decided[self.traced_term]

    def __getattr__(self, name: str) -> "_Symbol":
        if name.startswith("__"):
            raise TypeError
        return self.traced_run.symbol(getattr, self, name)

    def __call__(self, *arguments: Any, **keywords: Any) -> "_Symbol":
        head, operands = self.traced_term
        if head is getattr and operands[1] == Term(CONSTANT, ("where",)):
            others = [*arguments, *(keywords[name] for name in keywords if name == "other")]
            if len(others) == len(arguments) + len(keywords) == 2:
                then = _Symbol(operands[0], self.traced_run)
                return self.traced_run.symbol(MASKED, others[0], then, others[1])
        return self.traced_run.symbol(CALL, self, *arguments, *self.traced_run.named(keywords))

    def _ignore(self, *_: Any) -> None:
        """A write is an effect, which is not tracing's concern."""

    def _refuse(self, *_: Any) -> Any:
        raise TypeError

    __setattr__ = __setitem__ = _ignore
    __iter__ = __repr__ = __hash__ = _refuse


def _add_operator(name: str, reflected: bool) -> None:
    function = getattr(operator, f"__{name}__")
    setattr(_Symbol, f"__{name}__", lambda *both: both[0].traced_run.symbol(function, *both))
    if reflected:
        setattr(_Symbol, f"__r{name}__", lambda b, a: b.traced_run.symbol(function, a, b))


for _name in ("add", "sub", "mul", "truediv", "floordiv", "mod", "pow", "and", "or", "xor"):
    _add_operator(_name, reflected=True)
for _name in ("lt", "le", "gt", "ge", "eq", "ne", "neg", "pos", "abs", "invert", "getitem"):
    _add_operator(_name, reflected=False)
