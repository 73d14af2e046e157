"""The paper's settings and its Table 1. Rates are in per cent, as printed there."""

from typing import Any

# Shares of the generations with canonical replacement and with canonical crossover.
Mix = tuple[int, int]

CONVENTIONAL = (0, 0)
CANONICAL_MIXES = [(25, 25), (50, 50), (75, 75), (100, 50), (100, 100)]
BEST_MIX = (100, 50)
MUTATION_RATES = [10, 40, 50, 60, 70, 80, 90]
POPULATION = 200
GENERATIONS = 50

# For each mix, a value for each mutation rate.
PAPER_HITS = {
    (0, 0): [10, 13, 17, 15, 28, 22, 19],
    (25, 25): [41, 74, 88, 84, 90, 92, 91],
    (50, 50): [31, 79, 94, 90, 95, 98, 96],
    (75, 75): [37, 84, 89, 93, 93, 94, 96],
    (100, 50): [33, 83, 88, 95, 97, 99, 100],
    (100, 100): [28, 83, 84, 89, 94, 99, 98],
}
PAPER_SCORES = {
    (0, 0): [64.2, 66.9, 68.0, 68.0, 73.9, 72.4, 69.9],
    (25, 25): [78.4, 90.9, 96.2, 95.9, 96.5, 97.3, 97.5],
    (50, 50): [74.7, 94.8, 98.5, 96.7, 98.4, 99.3, 98.9],
    (75, 75): [76.8, 94.2, 96.2, 98.2, 97.7, 98.4, 98.5],
    (100, 50): [74.9, 94.4, 97.0, 98.5, 98.9, 99.6, 100.0],
    (100, 100): [72.2, 94.8, 95.2, 96.8, 97.9, 99.6, 99.4],
}
MAX_SCORE = 7168


def settings(mutation: int, mix: Mix, population: int = POPULATION) -> dict[str, Any]:
    return {
        "operator": "paper",
        "world": "2pillars",
        "population": population,
        "generations": GENERATIONS,
        "cxpb": 0.9,
        "mutpb": mutation / 100,
        "replacement": mix[0] / 100,
        "canonical_crossover": mix[1] / 100,
    }


def name(mutation: int, mix: Mix) -> str:
    return f"mutation {mutation}, replacement {mix[0]}, canonical crossover {mix[1]}"
