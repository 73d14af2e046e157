"""The benchmarks' compiled simulators, with gymnasium as the oracle."""

import random

import numpy as np
import pytest
from deap import gp

from benchmarks.search._control_problems import control
from deap_canonical import Logic, genRules

# Policies that last long or reach the goal, as random ones seldom do.
ABLE = {
    "MountainCar-v0": "if_then_else(lt(v, 0.0), 0, 2)",
    "CartPole-v1": "if_then_else(lt(add(angle, mul(0.5, spin)), 0.0), 0, 1)",
    "Acrobot-v1": "if_then_else(or_(lt(0.0, sub(spin2, spin1)), not_(lt(spin2, 1.0))), 2, 0)",
    "Pendulum-v1": "if_then_else(lt(0.8, cos), sub(mul(-9.0, sin), spin), mul(0.2, spin))",
}


@pytest.mark.parametrize("name", ABLE)
def test_episodes_return_what_they_do_in_gymnasium(name):
    task = control(name)
    random.seed(0)
    able = gp.PrimitiveTree.from_string(ABLE[name], task.pset)
    logic = Logic(task.pset, samples=task.samples)
    trees = [able] * 4 + [gp.PrimitiveTree(genRules(logic)) for _ in range(6)]
    returns = set()
    for seed, tree in enumerate(trees):
        task.world.reset(seed=seed)
        start = np.array(task.world.unwrapped.state, float)
        total, _ = task.play(gp.compile(tree, task.pset), seed)
        # The double pendulum is chaotic, so in a long episode rounding can move the end.
        slack = 0.01 if name == "Acrobot-v1" and total < -300 else 1e-4
        assert task.simulate(tree, start) == pytest.approx(total, rel=slack), str(tree)
        returns.add(total)
    assert len(returns) > 3
