"""Symbolic regression on the stack machine.

`FUNCTIONS` holds quartic, sextic, nguyen5, nguyen7, keijzer11 and pagie1, each sampled at 64
training and 256 held-out points. An error below `SOLVED` is only rounding.
"""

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
