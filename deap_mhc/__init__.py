"""Maximum Homologous Crossover for DEAP: align two genomes, then recombine them."""

from ._alignment import align, distance
from ._crossover import cxMHC
from ._display import Alignment
from ._evolution.events import CrossoverEvents
from ._evolution.merging import eaMerge
from ._evolution.mutation import mutEdit
from ._evolution.steady_state import eaSteadyState
from ._genes import constants_alike
from ._merge import merge

__all__ = [
    "Alignment",
    "CrossoverEvents",
    "align",
    "constants_alike",
    "cxMHC",
    "distance",
    "eaMerge",
    "eaSteadyState",
    "merge",
    "mutEdit",
]
