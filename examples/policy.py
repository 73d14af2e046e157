"""Evolve a policy for gymnasium's MountainCar, and print it as rules. Needs gymnasium."""

import operator
import random

import gymnasium
from deap import base, creator, gp

from deap_canonical import Logic, cxCanonical, eaRace, genRules, mutRule, rules

# For a return of about -100, take 100 policies and 50,000 episodes.
POLICIES, EPISODES = 30, 2000
PUSHES = {"left": 0, "right": 2}
world = gymnasium.make("MountainCar-v0")


def if_then_else(condition, then, otherwise):
    return then if condition else otherwise


pset = gp.PrimitiveSetTyped("POLICY", [float, float], str)
pset.renameArguments(ARG0="position", ARG1="velocity")
pset.addPrimitive(if_then_else, [bool, str, str], str)
pset.addPrimitive(operator.and_, [bool, bool], bool)
pset.addPrimitive(operator.lt, [float, float], bool)
# With these two, a test can compare a sum.
pset.addPrimitive(operator.add, [float, float], float)
pset.addPrimitive(operator.mul, [float, float], float)
for push in PUSHES:
    pset.addTerminal(push, str)


def play(policy, seed):
    """The return of one episode, and the states that it went through."""
    (seen, _), total, states, is_over = world.reset(seed=seed), 0, [], False
    while not is_over:
        states.append(seen.tolist())
        seen, reward, ended, cut_short, _ = world.step(PUSHES[policy(*states[-1])])
        total, is_over = total + reward, ended or cut_short
    return total, states


def trial(tree, seed):
    """A small price for each node keeps the list short."""
    return (play(gp.compile(tree, pset), seed)[0] - 0.02 * len(tree),)


creator.create("Return", base.Fitness, weights=(1.0,))
creator.create("Policy", gp.PrimitiveTree, fitness=creator.Return)
toolbox = base.Toolbox()
toolbox.register("evaluate", trial)

random.seed(0)
population, best = [], lambda *state: random.choice(list(PUSHES))
for share in (0.3, 0.7):
    # The set needs no constants: thresholds come from the states that the best policy visits.
    logic = Logic(pset, samples=[state for seed in range(10) for state in play(best, seed)[1]])
    toolbox.register("mate", cxCanonical, logic=logic)
    toolbox.register("mutate", mutRule, logic=logic)
    population = population or [creator.Policy(genRules(logic, 1, 2)) for _ in range(POLICIES)]
    options = {"max_evaluations": int(share * EPISODES), "verbose": False}
    population, logbook = eaRace(population, toolbox, 0.5, 0.8, None, **options)
    best = gp.compile(population[0], pset)

print("Fitness on new episodes: {winner:.1f} ± {stderr:.1f}".format(**logbook[-1]))
print(rules(population[0], logic=logic))
