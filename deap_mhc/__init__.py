"""Maximum Homologous Crossover for DEAP: align two genomes, then recombine them."""

from ._alignment import align, distance
from ._crossover import cxMHC
from ._display import Alignment
from ._events import CrossoverEvents
from ._genes import constants_alike
from ._mutation import mutEdit
from ._steady_state import eaSteadyState

__all__ = [
    "Alignment",
    "CrossoverEvents",
    "align",
    "constants_alike",
    "cxMHC",
    "distance",
    "eaSteadyState",
    "mutEdit",
]
