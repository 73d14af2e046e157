"""Show the best lander of a study: its rules, and a picture of its flights."""

import statistics
from pathlib import Path

import numpy as np
from deap import gp

from benchmarks.search._control_problems import LANDER, control
from deap_canonical import Logic, rules
from deap_mhc._shared.plotting import axes
from problems.studies import Study

_ACTIONS = {"0: coast": "#999999", "1: left engine": "#0072b2", "2: main engine": "#d55e00"}
_ACTIONS |= {"3: right engine": "#009e73"}
# The episodes that chose the best run would flatter it, so these are others.
_SEEDS = range(2**33, 2**33 + 1000)


def show_best(study: Study, picture: Path) -> None:
    problem = control(LANDER)
    _, text = max(zip(study.values("rules", "best"), study.values("rules", "program")))
    tree = gp.PrimitiveTree.from_string(text, problem.pset)
    policy = gp.compile(tree, problem.pset)
    returns, flights = zip(*(problem.play(policy, seed) for seed in _SEEDS))
    print(rules(tree, logic=Logic(problem.pset, samples=problem.seen_by(policy))))
    error = statistics.stdev(returns) / len(returns) ** 0.5
    print(f"On {len(returns):,} further episodes: {statistics.mean(returns):.1f} ± {error:.1f}")

    states = np.concatenate(flights[:8])
    actions = np.array([policy(*state) for state in states])
    with axes(picture, None) as ax:
        for action, (name, colour) in enumerate(_ACTIONS.items()):
            ax.scatter(*states[actions == action, :2].T, s=7, color=colour, label=name)
        ax.plot([-0.2, 0.2], [-0.03, -0.03], color="black", linewidth=3, label="landing pad")
        ax.set(xlabel="x", ylabel="y", title="Eight flights, with the action of each step")
        ax.legend(markerscale=2)
