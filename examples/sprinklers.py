"""Genes that are records: place sprinklers on a lawn, with a mutation that nudges them.

Each gene is (x, y, radius), and the search also finds how many it takes. The result is drawn in
sprinklers.png, which needs the plot extra.
"""

import random
from functools import lru_cache

import numpy as np
from deap import base, creator, tools
from matplotlib.figure import Figure
from matplotlib.patches import Circle

from deap_mhc import eaMerge, mutEdit

X, Y = np.meshgrid(np.linspace(0, 12, 72), np.linspace(0, 8, 48))
LAWN = (np.hypot((X - 6) / 5.5, (Y - 4) / 3.5) < 1) & (np.hypot(X - 7.5, Y - 4.5) > 1.5)

creator.create("FitnessMin", base.Fitness, weights=(-1.0,))
creator.create("Individual", list, fitness=creator.FitnessMin)


def new_sprinkler():
    return random.uniform(0, 12), random.uniform(0, 8), random.uniform(0.3, 1.5)


def nudge(sprinkler):
    x, y, radius = sprinkler
    return random.gauss(x, 0.15), random.gauss(y, 0.15), abs(random.gauss(radius, 0.1))


@lru_cache(maxsize=1000)
def watered_by(sprinkler):
    x, y, radius = sprinkler
    return np.hypot(X - x, Y - y) < radius


def evaluate(sprinklers):
    """Each patch of dry lawn or wet pavement costs 1, and each sprinkler 5."""
    wet = np.any([watered_by(sprinkler) for sprinkler in sprinklers], axis=0)
    return (np.count_nonzero(wet != LAWN) + 5 * len(sprinklers),)


def draw(sprinklers, path):
    ax = Figure(figsize=(6, 4), layout="constrained").subplots()
    ax.contourf(X, Y, LAWN, levels=[0.5, 1], colors=["#b5dba0"])
    for x, y, radius in sprinklers:
        ax.add_patch(Circle((x, y), radius, facecolor="#3b82c430", edgecolor="#23598c"))
    ax.set(aspect="equal", xticks=[], yticks=[], title=f"{len(sprinklers)} sprinklers on a lawn")
    ax.figure.savefig(path)


def main():
    random.seed(0)
    toolbox = base.Toolbox()
    toolbox.register("individual", tools.initRepeat, creator.Individual, new_sprinkler, 5)
    toolbox.register("evaluate", evaluate)
    toolbox.register("mutate", mutEdit, gene=new_sprinkler, nudge=nudge, max_len=40)

    population = [toolbox.individual() for _ in range(50)]
    population, _ = eaMerge(population, toolbox, ngen=150, verbose=False)

    best = population[0]
    print(f"{len(best)} sprinklers, at a cost of {best.fitness.values[0]:.0f}")
    draw(best, "sprinklers.png")


if __name__ == "__main__":
    main()
