"""Control tasks as primitive sets, with a fast trial for training and gymnasium's for the end."""

import functools
import math
import operator
import random
from collections.abc import Callable
from typing import Any, NamedTuple

import gymnasium
import numpy as np
from deap import gp

from benchmarks._tree_inputs import if_then_else
from benchmarks.search import _simulators as sim


class Task(NamedTuple):
    """A task with a ``simulator`` draws each starting state from a box with these ``corners``."""

    inputs: str
    simulator: int | None = None
    corners: Any = ()
    node_price: float = 0.002  # in units of return


LANDER = "LunarLander-v3"
TASKS = {
    "MountainCar-v0": Task("x v", sim.MOUNTAIN_CAR, [(-0.6, -0.4), (0, 0)]),
    "CartPole-v1": Task("x v angle spin", sim.CART_POLE, [(-0.05, 0.05)] * 4),
    "Acrobot-v1": Task("cos1 sin1 cos2 sin2 spin1 spin2", sim.ACROBOT, [(-0.1, 0.1)] * 4),
    "Pendulum-v1": Task(
        "cos sin spin", sim.PENDULUM, [(-math.pi, math.pi), (-1, 1)], node_price=0.15
    ),
    LANDER: Task("x y vx vy angle spin left_leg right_leg", node_price=0.5),
}
_KINDS = {"not_": sim.NOT, "if_then_else": sim.IF, "and_": sim.AND, "or_": sim.OR, "lt": sim.LESS}
_KINDS |= {"add": sim.ADD, "sub": sim.SUB, "mul": sim.MUL}
_SAMPLES = 2000
# In training, a lander that is still in the air by then gets what it has.
MOST_STEPS = 400

Policy = Callable[..., Any]


class Action:
    """The type of a policy's result, if there are only a few."""


class Control:
    """``steps`` counts those taken in gymnasium."""

    def __init__(self, name: str) -> None:
        self._task, self.world, self.steps = TASKS[name], gymnasium.make(name), 0
        self._is_continuous = not hasattr(self.world.action_space, "n")
        inputs, result = self._task.inputs.split(), float if self._is_continuous else Action
        self.pset = pset = gp.PrimitiveSetTyped("POLICY", [float] * len(inputs), result)
        pset.renameArguments(**dict(zip(pset.arguments, inputs)))
        pset.addPrimitive(if_then_else, [bool, result, result], result)
        for gate, arity in ((operator.and_, 2), (operator.or_, 2), (operator.not_, 1)):
            pset.addPrimitive(gate, [bool] * arity, bool)
        pset.addPrimitive(operator.lt, [float, float], bool)
        for arithmetic in (operator.add, operator.sub, operator.mul):
            pset.addPrimitive(arithmetic, [float, float], float)
        self.samples = self.seen_by(None)
        # Subtree operators gain from the samples too: their constants are values seen there.
        pset.addEphemeralConstant(f"seen_{name[:4]}", functools.partial(self._any_value), float)
        pset.addTerminal(True, bool)  # DEAP's generators need a terminal of every type
        for action in range(0 if self._is_continuous else self.world.action_space.n):
            pset.addTerminal(action, Action)
        self._rows = {name: (kind, 0) for name, kind in _KINDS.items()}
        self._rows |= {f"ARG{index}": (sim.INPUT, index) for index in range(len(inputs))}
        self._compiled: tuple[Any, Any] = None, None

    def trial(self, tree: gp.PrimitiveTree, seed: int) -> float:
        """The return of one episode of training."""
        if self._task.simulator is None:
            return self.play(gp.compile(tree, self.pset), seed, MOST_STEPS)[0]
        rng = random.Random(seed)
        return self.simulate(tree, np.array([rng.uniform(*each) for each in self._task.corners]))

    def simulate(self, tree: gp.PrimitiveTree, start: Any) -> float:
        if self._compiled[0] != tree:  # a tree plays its trials in a row
            rows = [self._rows.get(node.name) or (sim.CONSTANT, node.value) for node in tree]
            self._compiled = list(tree), np.array(rows, float)
        return sim.episode(self._task.simulator, self._compiled[1], start)

    def play(self, policy: Policy | None, seed: int, most: int = 0) -> tuple[float, list[Any]]:
        """The return of one episode in gymnasium, and what the policy saw. None acts at random."""
        world, total, seen = self.world.unwrapped, 0.0, []
        now, _ = world.reset(seed=seed)
        for _ in range(most or self.world.spec.max_episode_steps):
            seen.append(now.tolist())
            action = policy(*seen[-1]) if policy else world.action_space.sample()
            now, reward, is_over, _, _ = world.step(
                np.ravel(action) if self._is_continuous else action
            )
            total += reward
            if is_over:
                break
        self.steps += len(seen)
        return float(total), seen

    def seen_by(self, policy: Policy | None) -> Any:
        """Some of the states in ten episodes or more."""
        self.world.action_space.seed(0)
        seen, episodes = [], 0
        while len(seen) < _SAMPLES or episodes < 10:
            episodes += 1
            seen += self.play(policy, 2**31 + episodes, MOST_STEPS)[1]
        return np.array(seen)

    def _any_value(self) -> float:
        return round(float(random.choice(self.samples.ravel())), 4)


control = functools.cache(Control)


def count_mentions(tree: gp.PrimitiveTree) -> int:
    """How often it looks at an input."""
    return sum(node.name.startswith("ARG") for node in tree)
