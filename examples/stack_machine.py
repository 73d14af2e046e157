"""Cross two stack programs along their alignment, and print and run the children."""

import random

from deap_mhc import align, constants_alike, cxMHC
from problems.stack_machine import Machine

random.seed(0)
machine = Machine(["x"])
mother = ["x", 0.56, "ADD", "DUP", "MUL", "SIN"]
father = ["x", "EXP", -0.1, "ADD", "DUP", "MUL", "x", "DIV"]
print(align(mother, father, key=constants_alike))

for child in cxMHC(mother, father, key=constants_alike):
    print(machine.formula(child), "gives", machine.run(child, [[0.0], [1.0], [2.0]]))
