"""The compiled side of the alignment, one step to a module. Importing one loads numba."""

from typing import Any


class _Calls:
    """The functions of `calls`, each compiled, or read from numba's cache, on first use."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):  # tools probe for these
            raise AttributeError(name)
        from .calls import compile_call

        setattr(self, name, compile_call(name))
        return getattr(self, name)


kernels = _Calls()
