"""The Royal Road of Defoin Platel et al. (2003), and two variants of ours."""

from typing import TYPE_CHECKING

from problems._lazy import lazy_exports
from problems.search.settings import Search

__all__ = ["WORST", "EpistaticRoad", "OrderedRoad", "RoyalRoad", "register"]

if TYPE_CHECKING:
    from problems.royal_road._epistatic import EpistaticRoad
    from problems.royal_road._ordered import OrderedRoad
    from problems.royal_road._plain import WORST, RoyalRoad, register
else:
    __getattr__, __dir__ = lazy_exports(__name__, "_plain", "_ordered", "_epistatic")

# The defaults of the command and of `experiment.run`.
SEARCH = Search()
