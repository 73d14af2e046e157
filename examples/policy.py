"""Evolve a policy for gymnasium's MountainCar, and print it as rules. Needs gymnasium."""

import operator
import random
from statistics import mean

import gymnasium
from deap import base, creator, gp, tools

from deap_canonical import Logic, cxCanonical, eaCanonical, genRules, mutRule, rules

world = gymnasium.make("MountainCar-v0")
PUSHES = {"left": 0, "right": 2}


def if_then_else(condition, then, otherwise):
    return then if condition else otherwise


pset = gp.PrimitiveSetTyped("POLICY", [float, float], str)
pset.renameArguments(ARG0="position", ARG1="velocity")
pset.addPrimitive(if_then_else, [bool, str, str], str)
pset.addPrimitive(operator.and_, [bool, bool], bool)
pset.addPrimitive(operator.lt, [float, float], bool)
for push in PUSHES:
    pset.addTerminal(push, str)
# The set needs no constants: the samples say in what range each input's thresholds lie.
world.observation_space.seed(0)
logic = Logic(pset, samples=[world.observation_space.sample() for _ in range(500)])


def play(policy, seed):
    (seen, _), total, is_over = world.reset(seed=seed), 0, False
    while not is_over:
        seen, reward, ended, cut_short, _ = world.step(PUSHES[policy(*seen.tolist())])
        total, is_over = total + reward, ended or cut_short
    return total


def mean_return(tree, seeds):
    policy = gp.compile(tree, pset)
    return mean(play(policy, seed) for seed in seeds)


creator.create("Return", base.Fitness, weights=(1.0,))
creator.create("Policy", gp.PrimitiveTree, fitness=creator.Return)

toolbox = base.Toolbox()
toolbox.register("rules", genRules, logic, min_=1, max_=2)
toolbox.register("individual", tools.initIterate, creator.Policy, toolbox.rules)
# A small price for each node keeps the list short.
toolbox.register("evaluate", lambda tree: (mean_return(tree, range(5)) - 0.1 * len(tree),))
toolbox.register("select", tools.selTournament, tournsize=7)
toolbox.register("mate", cxCanonical, logic=logic)
toolbox.register("mutate", mutRule, logic=logic)

random.seed(0)
population = [toolbox.individual() for _ in range(30)]
eaCanonical(population, toolbox, 0.5, 0.8, 30, verbose=False, logic=logic, replacement=0)
best = tools.selBest(population, 1)[0]
print(f"Mean return on 30 new episodes: {mean_return(best, range(100, 130)):.1f}")
print(rules(best, logic=logic))
