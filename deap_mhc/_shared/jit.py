"""The one way in which this distribution compiles with numba.

Nothing is compiled, and numba is not imported, until a kernel is called. Then only that kernel and
what it calls are compiled. The result is cached under a fingerprint of all that went into it, so a
cached kernel is never stale.
"""

import functools
import inspect
import threading
from collections.abc import Callable
from operator import attrgetter
from types import FunctionType
from typing import Any, TypeVar

from ._fingerprint import fingerprint, ingredients

Function = TypeVar("Function", bound=Callable[..., Any])

_lock = threading.RLock()
# For each helper or instruction that numba does not know yet, the call that introduces it.
_pending: dict[Any, Callable[[], Any]] = {}


def kernel(signature: str) -> Callable[[Callable[..., Any]], Any]:
    """Compile a function that Python or other kernels call.

    It has one signature, since processes that cache different ones can collide. Return numbers, or
    one array: numba turns a Ctrl-C into a `SystemError` while it hands back an array in a tuple.
    """
    return functools.partial(Kernel, signature)


def helper(function: Function) -> Function:
    """Mark a function that only kernels call. It needs no signature, and compiles sooner.

    Division by zero does not raise in it.
    """
    _pending[function] = functools.partial(_introduce_helper, function)
    return function


def instruction(signature: str) -> Callable[[Callable[..., Any]], Any]:
    """Mark a function that writes LLVM code into the kernels that call it.

    It gets llvmlite's builder and the type of the result, and then the arguments of the call.
    """

    def mark(write: Any) -> Any:
        write.signature = signature
        _pending[write] = functools.partial(_introduce_instruction, write)
        return write

    return mark


class Kernel:
    """A function that is compiled, or read from numba's cache, when it is first called."""

    def __init__(self, signature: str, function: Any) -> None:
        functools.update_wrapper(self, function)
        self.signature, self._function = signature, function

    @functools.cached_property
    def compiled(self) -> Any:
        with _lock:
            return _compile(self)

    # A method here would cost every call as much again as numba's own entry does.
    __call__ = property(attrgetter("compiled"))

    def __reduce__(self) -> str:
        return str(self._function.__qualname__)  # by name, as a function is pickled


def _compile(source: Kernel) -> Any:
    import numba
    from numba.extending import typeof_impl

    # To numba, a kernel that another one calls is its compiled form.
    typeof_impl.register(Kernel, lambda callee, _: numba.typeof(callee.compiled))

    parts = list(ingredients(source))
    for part in parts:
        if isinstance(part, FunctionType) and part in _pending:
            _pending[part]()
            del _pending[part]

    # numba names a cache file after the function, and watches only the file that defines it.
    original = source._function
    function = FunctionType(
        original.__code__, original.__globals__, None, original.__defaults__, original.__closure__
    )
    recipe = [step.__code__ for step in (_compile, _introduce_helper, _introduce_instruction)]
    function.__qualname__ = f"{original.__name__}_{fingerprint([*parts, *recipe])}"
    try:
        return numba.njit(source.signature, cache=True)(function)
    except (RuntimeError, OSError):  # no folder takes the cache, or the disk is full
        return numba.njit(source.signature)(function)


def _introduce_helper(function: Any) -> None:
    from numba.extending import register_jitable

    register_jitable(error_model="numpy")(function)


def _introduce_instruction(write: Any) -> None:
    from numba import types
    from numba.extending import lower_builtin, type_callable

    signature = eval(write.signature, dict(vars(types)))

    def lower(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        return write(builder, context.get_value_type(signature.return_type), *arguments)

    def typer(*arguments: Any) -> Any:
        return signature

    parameters = list(inspect.signature(write).parameters.values())
    typer.__signature__ = inspect.Signature(parameters[2:])  # type: ignore[attr-defined]
    type_callable(write)(lambda context: typer)
    lower_builtin(write, *signature.args)(lower)
