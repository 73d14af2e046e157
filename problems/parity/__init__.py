"""Even parity on the stack machine."""

from typing import TYPE_CHECKING

from problems._lazy import lazy_exports
from problems.search.settings import Search

__all__ = ["Parity", "register"]

if TYPE_CHECKING:
    from problems.parity._problem import Parity, register
else:
    __getattr__, __dir__ = lazy_exports(__name__, "_problem")

# The defaults of the command and of `experiment.run`.
SEARCH = Search(population=200, generations=100, tournament=7, loser_tournament=7, max_len=200)
