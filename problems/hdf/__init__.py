"""Homology Driven Fitness: match a hidden sequence (Defoin Platel et al., 2003)."""

from typing import TYPE_CHECKING

from problems._lazy import lazy_exports
from problems.search.settings import Search

__all__ = ["HDF", "register"]

if TYPE_CHECKING:
    from problems.hdf._problem import HDF, register
else:
    __getattr__, __dir__ = lazy_exports(__name__, "_problem")

# The defaults of the command and of `experiment.run`.
SEARCH = Search(mutation_rate=0.3)
