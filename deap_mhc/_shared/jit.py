"""The one way in which this distribution compiles a numba kernel."""

from collections.abc import Callable
from typing import Any

import numba


def kernel(signature: str) -> Callable[[Callable[..., Any]], Any]:
    """Compile for one signature, since processes that cache different ones can collide."""

    def compile_function(function: Callable[..., Any]) -> Any:
        try:
            return numba.njit(signature, cache=True)(function)
        except RuntimeError:  # numba found no writable folder for its cache
            return numba.njit(signature)(function)

    return compile_function
