"""The ``deap-study`` command, and the options that the problems' commands share."""

from typing import TYPE_CHECKING

from problems._lazy import lazy_exports

__all__ = ["main"]

if TYPE_CHECKING:
    from problems.cli._main import main
else:
    __getattr__, __dir__ = lazy_exports(__name__, "_main")
