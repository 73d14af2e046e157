"""What the paper did and what it published."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from problems.papers._cells import Rounded

_ABOUT_80 = Rounded("about 80", value=80)
_OVER_90 = Rounded("over 90%", low=0.9)

NAMES = {"sc": "SC", "mhc1": "MHC1", "mhc2": "MHC2"}
PUBLISHED_RUNS = 35


@dataclass(frozen=True)
class Scale:
    runs: int
    figure_4_runs: int
    road_generations: int
    population: int = 1000


FULL = Scale(runs=PUBLISHED_RUNS, figure_4_runs=6, road_generations=400)
QUICK = Scale(runs=2, figure_4_runs=1, road_generations=100)


class Row(NamedTuple):
    """A row of Table 1. None stands where our copy of the paper has no number."""

    cxpb: float
    fitness: float
    fitness_sd: float
    success: float | None
    generations: float | None
    generations_sd: float | None
    blocks: float


TABLE_1 = {
    8: {
        "sc": Row(0.45, 0, 0, 1.0, 146.6, 82.7, 8.00),
        "mhc1": Row(0.75, 0, 0, 1.0, 206.0, 94.4, 8.00),
        "mhc2": Row(1.0, 0, 0, 1.0, 126.2, 42.4, 8.00),
    },
    10: {
        "sc": Row(0.15, 7142, 7928, 0.31, 297.6, 73.4, 9.28),
        "mhc1": Row(0.3, 10571, 7537, 0.22, 318.3, 68.4, 8.94),
        "mhc2": Row(0.75, 4000, 5993, None, 283.0, 71.8, 9.60),
    },
    16: {
        "sc": Row(0.15, 54462, 6705, 0.0, None, None, 7.25),
        "mhc1": Row(0.3, 58214, 6971, 0.0, None, None, 6.68),
        "mhc2": Row(0.45, 48928, 6423, 0.0, None, None, 8.11),
    },
}

# Deleterious, neutral and advantageous crossovers in percent, as far as our copy has them.
TABLE_2: dict[tuple[int, str], tuple[Any, Any, Any]] = {
    (8, "sc"): (_ABOUT_80, None, 0.09),
    (8, "mhc1"): (None, None, 0.09),
    (8, "mhc2"): (3.22, 96.61, 0.15),
    (16, "sc"): (_ABOUT_80, None, None),
    (16, "mhc2"): (2.62, 96.95, 0.41),
}

HDF_SOLVED = {"sc": Rounded("28%", value=0.28), "mhc1": _OVER_90, "mhc2": _OVER_90}
