import operator
import pickle
import random
from itertools import product

import numpy as np
import pytest
from deap import base

from problems.stack_machine import ARITHMETIC, STACK, BooleanMachine, Machine

FUNCTIONS = {
    "sin": np.sin,
    "cos": np.cos,
    "exp": np.exp,
    "log": lambda a: np.log(abs(a)) if a else 0.0,
    "sqrt": lambda a: np.sqrt(abs(a)),
    "nand": lambda a, b: ~(a & b),
    "nor": lambda a, b: ~(a | b),
}
UNARY = {name.upper(): FUNCTIONS[name] for name in ("sin", "cos", "exp", "log", "sqrt")}
UNARY["NOT"] = operator.invert
BINARY = {
    "ADD": operator.add,
    "SUB": operator.sub,
    "MUL": operator.mul,
    "DIV": lambda a, b: np.float64(a) / b if b else 1.0,
    "AND": operator.and_,
    "OR": operator.or_,
    "XOR": operator.xor,
    "NAND": FUNCTIONS["nand"],
    "NOR": FUNCTIONS["nor"],
}


def step_by_step(program, inputs):
    stack = []
    for gene in program:
        if gene in BINARY:
            stack[-2:] = [BINARY[gene](*stack[-2:])] if len(stack) > 1 else stack
        elif gene in UNARY:
            stack[-1:] = map(UNARY[gene], stack[-1:])
        elif gene == "DUP":
            stack += stack[-1:]
        elif gene == "SWAP":
            stack[-2:] = stack[-2:][::-1]
        else:
            stack.append(inputs.get(gene, gene))
    return stack[-1] if stack else 0


def read(formula, inputs):
    *definitions, result = formula.split("; ")
    names = FUNCTIONS | inputs
    exec("\n".join(definitions), names)
    return eval(result, names)


def programs(machine, count):
    rng = random.Random(0)
    return [[machine.gene(rng) for _ in range(rng.randrange(40))] for _ in range(count)]


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_any_sequence_runs_as_it_does_step_by_step():
    # Without sines, which would magnify a last-digit difference between two libraries.
    machine = Machine(["x", "y"], operations=sorted({*ARITHMETIC, *STACK} - {"SIN", "COS"}))
    cases = [[0.0, 1.0], [-2.5, 0.0], [0.3, 0.7]]
    for program in programs(machine, 400):
        expected = [step_by_step(program, dict(zip("xy", case))) for case in cases]
        np.testing.assert_allclose(machine.run(program, cases), expected, rtol=1e-6, atol=1e-9)


@pytest.mark.parametrize("count", [0, 1, 255, 256, 257, 1000])
def test_any_number_of_cases(count):
    cases = np.random.default_rng(0).normal(size=(count, 2))
    output = Machine(2).run(["x0", "SIN", "x1", "COS", "SUB", 2, "MUL"], cases)
    np.testing.assert_allclose(output, 2 * (np.sin(cases[:, 0]) - np.cos(cases[:, 1])))


@pytest.mark.parametrize("count", [1, 63, 64, 65, 64 * 256 + 1])
def test_any_number_of_truth_cases(count):
    cases = np.random.default_rng(0).random((count, 2)) < 0.5
    output = BooleanMachine(2).run(["x0", "x1", "NOT", "AND"], cases)
    assert output.tolist() == (cases[:, 0] & ~cases[:, 1]).tolist()


def test_gates_and_their_formulas_agree_with_stepping():
    machine = BooleanMachine(["a", "b", "c"])
    cases = np.array(list(product([False, True], repeat=3)))
    inputs = dict(zip("abc", cases.T))
    for program in programs(machine, 400):
        output = machine.run(program, cases)
        assert (output == step_by_step(program, inputs)).all()
        assert (output == read(machine.formula(program), inputs)).all()


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_a_formula_computes_what_its_program_does():
    machine, inputs = Machine(["x", "t1"]), {"x": np.float64(0.37), "t1": np.float64(-1.9)}
    for program in programs(machine, 400):
        program = ["SUB" if gene == "DIV" else gene for gene in program]  # Python's / raises on 0
        expected = step_by_step(program, inputs)
        np.testing.assert_array_equal(read(machine.formula(program), inputs), expected)


@pytest.mark.parametrize(
    ("program", "formula"),
    [
        ([], "0"),
        (["ADD", "SIN"], "0"),
        ([1, "x"], "x"),
        (["x", 2, "SWAP", "DIV"], "2 / x"),
        (["x", 2, 3, "MUL", "DIV"], "x / (2 * 3)"),
        (["x", 2, "SUB", 3, "SUB"], "x - 2 - 3"),
        (("x", np.float64(0.5), "ADD", "SIN"), "sin(x + 0.5)"),
    ],
)
def test_formulas(program, formula):
    assert Machine(["x"]).formula(program) == formula


def test_formulas_grow_with_the_program_and_need_no_recursion():
    machine = Machine(["x"])
    assert len(machine.formula(["x", *["DUP", "MUL"] * 5000])) < 5000 * 25
    assert machine.formula(["x", *["SIN"] * 5000]) == "sin(" * 5000 + "x" + ")" * 5000


def test_registered_operators_pickle_and_draw_within_the_settings():
    toolbox = base.Toolbox()
    Machine(["x"], operations=["ADD"], constants=(5, 6)).register(toolbox, init_len=4)
    random.seed(0)
    population = pickle.loads(pickle.dumps(toolbox.population))(n=200)
    assert set(map(len, population)) == {1, 2, 3, 4}
    genes = {gene for individual in population for gene in individual}
    assert {"x", "ADD"} < genes
    assert all(5 <= gene <= 6 for gene in genes - {"x", "ADD"})


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Machine(["x"]).run(["y"], [[1]]), "'y' is not an instruction"),
        (lambda: Machine(["x"]).run(["x", [1]], [[1]]), r"\[1\] is not an instruction"),
        (lambda: Machine(["x"]).formula(["AND"]), "'AND' is not an instruction"),
        (lambda: BooleanMachine(1).formula([0.5]), "0.5 is not an instruction"),
        (lambda: Machine(2).run([], [[1, 2, 3]]), r"shape \(cases, 2\)"),
        (lambda: Machine(2).run_columns(["x1"], np.zeros((1, 5))), "a row for each input"),
        (lambda: Machine(["x", "x"]), "distinct"),
        (lambda: Machine(["ADD"]), "no operation has"),
        (lambda: Machine(0), "one or more"),
        (lambda: Machine(1, operations=["XOR"]), "operations must be"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
