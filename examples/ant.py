"""The ant on the Santa Fe trail (Koza, 1992): lazy primitives, with actions between the tests."""

import random
from pathlib import Path

from deap import algorithms, base, creator, gp, tools

from deap_canonical import Logic, cxCanonical, mutRule, simplify

GRID = (Path(__file__).parent / "santa_fe_trail.txt").read_text().split()
FOOD = {(x, y) for y, row in enumerate(GRID) for x, cell in enumerate(row) if cell == "#"}
STEPS = 600


class Ant:
    def eat(self, routine):
        self.food, self.place, self.heading, self.steps = set(FOOD), (0, 0), (1, 0), 0
        while self.steps < STEPS:
            routine()
        return len(FOOD) - len(self.food)

    def ahead(self):
        return (self.place[0] + self.heading[0]) % 32, (self.place[1] + self.heading[1]) % 32

    def move(self):
        self.steps += 1
        if self.steps <= STEPS:
            self.place = self.ahead()
            self.food.discard(self.place)

    def left(self):
        self.steps += 1
        self.heading = self.heading[1], -self.heading[0]

    def right(self):
        self.steps += 1
        self.heading = -self.heading[1], self.heading[0]

    def if_food_ahead(self, then, otherwise):
        return lambda: then() if self.ahead() in self.food else otherwise()


def sequence(*routines):
    return lambda: [routine() for routine in routines]


ant = Ant()
pset = gp.PrimitiveSet("MAIN", 0)
pset.addPrimitive(ant.if_food_ahead, 2)
pset.addPrimitive(sequence, 2, "prog2")
pset.addPrimitive(sequence, 3, "prog3")
for action in (ant.move, ant.left, ant.right):
    pset.addTerminal(action)
# No proof sees through a closure, so the conditional is named.
logic = Logic(pset, roles={"if_food_ahead": "branch"})

creator.create("FoodEaten", base.Fitness, weights=(1.0,))
creator.create("Routine", gp.PrimitiveTree, fitness=creator.FoodEaten)

toolbox = base.Toolbox()
toolbox.register("evaluate", lambda tree: (ant.eat(gp.compile(tree, pset)),))
toolbox.register("select", tools.selTournament, tournsize=12)
toolbox.register("mate", cxCanonical, logic=logic)
toolbox.register("mutate", mutRule, logic=logic)

random.seed(0)
population = [creator.Routine(gp.genFull(pset, 1, 2)) for _ in range(200)]
best = tools.HallOfFame(1)
algorithms.eaSimple(population, toolbox, 0.5, 0.8, 20, halloffame=best, verbose=False)
print(f"{best[0].fitness.values[0]:.0f} of {len(FOOD)} pieces of food, with {len(best[0])} nodes")
print(simplify(best[0], logic=logic))
