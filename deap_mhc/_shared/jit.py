"""The one way in which this distribution compiles with numba.

Nothing is compiled, and numba is not imported, until a kernel is called. Then only that kernel and
what it calls are compiled. The result is cached under a fingerprint of all that went into it, so a
cached kernel is never stale.
"""

import functools
import gc
import inspect
import threading
from collections.abc import Callable
from operator import attrgetter
from types import FunctionType
from typing import Any, TypeVar

from ._fingerprint import fingerprint, ingredients

Function = TypeVar("Function", bound=Callable[..., Any])

# By default numba compiles each function a second time, for callers in C.
_OPTIONS: dict[str, Any] = {"no_cfunc_wrapper": True}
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

    Division by zero does not raise in it. A closure must be a `kernel`: cached code finds a helper
    by its name, which two closures would share.
    """
    _pending[function] = functools.partial(_introduce_helper, function)
    return function


def inlined(function: Function) -> Function:
    """Mark a helper that is copied into its callers, where passing arrays would cost too much."""
    _pending[function] = functools.partial(_introduce_helper, function, forceinline=True)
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
            # numba makes millions of objects, and collecting among them takes a sixth of its time.
            was_collecting = gc.isenabled()
            gc.disable()
            try:
                return _compile(self)
            finally:
                if was_collecting:
                    gc.enable()

    # A method here would cost every call as much again as numba's own entry does.
    __call__ = property(attrgetter("compiled"))

    def __reduce__(self) -> Any:
        name = self._function.__qualname__
        return (Kernel, (self.signature, self._function)) if "<locals>" in name else name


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
    function.__qualname__ = f"{original.__name__}_{fingerprint([*parts, *recipe, _OPTIONS])}"
    try:
        return numba.njit(source.signature, cache=True, **_OPTIONS)(function)
    except (RuntimeError, OSError):  # no folder takes the cache, or the disk is full
        return numba.njit(source.signature, **_OPTIONS)(function)


def _introduce_helper(function: Any, **options: Any) -> None:
    from numba.extending import register_jitable

    register_jitable(error_model="numpy", **_OPTIONS, **options)(function)


def _introduce_instruction(write: Any) -> None:
    from numba import types
    from numba.extending import lower_builtin, type_callable

    signature = eval(write.signature, dict(vars(types)))

    def lower(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        return write(builder, context.get_value_type(signature.return_type), *arguments)

    def typer(*arguments: Any) -> Any:
        return signature

    # numba matches a call's arguments to those of the typer, by name.
    names = [f"argument{number}" for number in range(len(signature.args))]
    parameters = [inspect.Parameter(name, inspect.Parameter.POSITIONAL_ONLY) for name in names]
    typer.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    type_callable(write)(lambda context: typer)
    lower_builtin(write, *signature.args)(lower)
