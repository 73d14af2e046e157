"""Symbolic regression on the stack machine, scored on points that the search never sees."""

from typing import TYPE_CHECKING

from problems._lazy import lazy_exports
from problems.search.settings import Search

__all__ = ["FUNCTIONS", "SOLVED", "Regression", "register"]

if TYPE_CHECKING:
    from problems.regression._problem import FUNCTIONS, SOLVED, Regression, register
else:
    __getattr__, __dir__ = lazy_exports(__name__, "_problem")

# The defaults of the command and of `experiment.run`.
SEARCH = Search(
    mutation_rate=0.3,
    population=200,
    generations=100,
    tournament=7,
    loser_tournament=7,
    max_len=200,
)
