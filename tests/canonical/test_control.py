"""The benchmarks' compiled simulators, with gymnasium as the oracle."""

import random

import pytest
from deap import gp

from benchmarks.search._control_problems import TASKS, control
from deap_canonical import genRules

# Policies that last long or reach the goal, as random ones seldom do.
ABLE = {
    "MountainCar-v0": "if_then_else(lt(ARG1, 0.0), 0, 2)",
    "CartPole-v1": "if_then_else(lt(add(ARG2, mul(0.5, ARG3)), 0.0), 0, 1)",
    "Acrobot-v1": "if_then_else(or_(lt(0.0, sub(ARG5, ARG4)), not_(lt(ARG5, 1.0))), 2, 0)",
}


@pytest.mark.parametrize("name", TASKS)
def test_episodes_return_what_they_do_in_gymnasium(name):
    task = control(name)
    random.seed(0)
    able = gp.PrimitiveTree.from_string(ABLE[name], task.pset)
    trees = [able] * 4 + [gp.PrimitiveTree(genRules(task.logic)) for _ in range(6)]
    returns = set()
    for seed, tree in enumerate(trees):
        total, start = task.play(tree, seed)
        # The double pendulum is chaotic, so in a long episode rounding can move the end.
        slack = 0.01 if name == "Acrobot-v1" and total < -300 else 0
        assert task.simulate(tree, start[None]) == pytest.approx(total, rel=slack), str(tree)
        returns.add(total)
    assert len(returns) > 3
