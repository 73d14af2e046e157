"""Control tasks as primitive sets, with a fast score for training and gymnasium's for the end."""

import functools
import operator
import random
from typing import Any

import gymnasium
import numpy as np
from deap import gp

from benchmarks._tree_inputs import if_then_else
from benchmarks.search import _simulators as sim
from deap_canonical import Logic

TASKS = {
    "MountainCar-v0": sim.MOUNTAIN_CAR,
    "CartPole-v1": sim.CART_POLE,
    "Acrobot-v1": sim.ACROBOT,
}
# The corners of the box that each task draws its starting state from.
_STARTS = [((-0.6, 0), (-0.4, 0)), ([-0.05] * 4, [0.05] * 4), ([-0.1] * 4, [0.1] * 4)]
_KINDS = {"not_": sim.NOT, "if_then_else": sim.IF, "and_": sim.AND, "or_": sim.OR, "lt": sim.LESS}
_KINDS |= {"add": sim.ADD, "sub": sim.SUB, "mul": sim.MUL}
_SAMPLES = 2000


class Action:
    """The type of a policy's result."""


class Control:
    """``samples`` are what a random policy sees in gymnasium, in 2,000 steps."""

    def __init__(self, name: str) -> None:
        self.task, self._world = TASKS[name], gymnasium.make(name)
        self.samples = self._wander()
        self.pset = pset = gp.PrimitiveSetTyped("POLICY", [float] * self.samples.shape[1], Action)
        pset.addPrimitive(if_then_else, [bool, Action, Action], Action)
        for gate, arity in ((operator.and_, 2), (operator.or_, 2), (operator.not_, 1)):
            pset.addPrimitive(gate, [bool] * arity, bool)
        pset.addPrimitive(operator.lt, [float, float], bool)
        for arithmetic in (operator.add, operator.sub, operator.mul):
            pset.addPrimitive(arithmetic, [float, float], float)
        # Subtree operators gain from the samples too: their constants are values seen there.
        values = self.samples.ravel().round(4).tolist()
        pset.addEphemeralConstant(
            f"seen{self.task}", functools.partial(random.choice, values), float
        )
        pset.addTerminal(True, bool)  # DEAP's generators need a terminal of every type
        for action in range(self._world.action_space.n):
            pset.addTerminal(action, Action)
        self.logic = Logic(pset, samples=self.samples)
        self._rows = {name: (kind, 0) for name, kind in _KINDS.items()}
        self._rows |= {name: (sim.INPUT, index) for index, name in enumerate(pset.arguments)}

    def starts(self, count: int, generator: np.random.Generator) -> Any:
        low, high = _STARTS[self.task]
        return generator.uniform(low, high, (count, len(low)))

    def simulate(self, tree: gp.PrimitiveTree, starts: Any) -> float:
        rows = [self._rows.get(node.name) or (sim.CONSTANT, node.value) for node in tree]
        return sim.mean_return(self.task, np.array(rows, float), starts)

    def play(self, tree: gp.PrimitiveTree, seed: int) -> tuple[float, Any]:
        """The return of one episode in gymnasium, and the state that it started from."""
        policy, (seen, _) = gp.compile(tree, self.pset), self._world.reset(seed=seed)
        start, total, is_over = np.array(self._world.unwrapped.state, float), 0.0, False
        while not is_over:
            seen, reward, ended, cut_short, _ = self._world.step(policy(*seen.tolist()))
            total, is_over = total + reward, ended or cut_short
        return total, start

    def _wander(self) -> Any:
        self._world.action_space.seed(0)
        seen = [self._world.reset(seed=0)[0]]
        while len(seen) < _SAMPLES:
            now, _, ended, cut_short, _ = self._world.step(self._world.action_space.sample())
            seen.append(self._world.reset()[0] if ended or cut_short else now)
        return np.array(seen, float)


control = functools.cache(Control)


def count_tests(tree: gp.PrimitiveTree) -> int:
    return sum(node.name == "lt" for node in tree)
