import random
from itertools import product

import pytest
from click.testing import CliRunner
from deap import base

from problems import parity
from problems.cli import main
from problems.parity.experiment import run


@pytest.mark.parametrize("bits", [1, 2, 3, 5, 6, 7])
def test_fitness_counts_the_wrong_cases(bits):
    toolbox = base.Toolbox()
    problem = parity.register(toolbox, bits=bits)
    cases = list(product([0, 1], repeat=bits))
    random.seed(bits)
    for program in toolbox.population(n=40):
        output = problem.machine.run(program, cases)
        wrong = sum(answer != (sum(case) % 2 == 0) for answer, case in zip(output, cases))
        assert toolbox.evaluate(program) == (wrong,)


def test_a_chain_of_xors_and_its_opposite():
    odd = ["x0", *[gene for bit in range(1, 16) for gene in (f"x{bit}", "XOR")]]
    assert parity.Parity(16).evaluate(odd) == (2**16,)
    assert parity.Parity(16).evaluate([*odd, "NOT"]) == (0,)


def test_without_xor_none_is_drawn():
    machine, rng = parity.Parity(2, xor=False).machine, random.Random(0)
    genes = {machine.gene(rng) for _ in range(500)}
    assert genes == {"x0", "x1", "AND", "OR", "NAND", "NOR", "DUP", "SWAP"}


def test_a_run_finds_a_program_that_is_right():
    record = run(0, bits=5)
    assert record["solved"]
    assert parity.Parity(5).evaluate(record["program"]) == (0,)


def test_the_command_solves_its_default_and_refuses_too_many_bits():
    assert "\n0 of 64 cases wrong" in CliRunner().invoke(main, ["parity", "--jobs", "1"]).stdout
    refusal = CliRunner().invoke(main, ["parity", "--bits", "40"])
    assert refusal.stderr == "Error: bits must be an integer from 1 to 20, got 40\n"
