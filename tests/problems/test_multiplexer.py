import numpy as np
import pytest
from click.testing import CliRunner
from deap import gp

from problems.cli import main
from problems.multiplexer import Multiplexer
from problems.multiplexer.experiment import run


def selected(row, address_bits):
    address = int("".join(str(int(bit)) for bit in row[:address_bits][::-1]), 2)
    return row[address_bits + address]


@pytest.mark.parametrize(("bits", "address_bits"), [(3, 1), (11, 3), (135, 7)])
def test_the_address_chooses_the_output(bits, address_bits):
    X, y = Multiplexer(bits, rows=300).training()
    assert X.shape == (300, bits)
    assert [selected(row, address_bits) for row in X] == y.tolist()


def test_unseen_rows_are_not_the_training_rows():
    problem = Multiplexer(70, rows=500)
    training, unseen = problem.training()[0], problem.unseen()[0]
    assert not {row.tobytes() for row in training} & {row.tobytes() for row in unseen}


def test_a_guided_run_is_right_on_every_case_and_repeats():
    record = run(0, bits=11)
    problem = Multiplexer(11)
    cases = np.array([[case >> bit & 1 for bit in range(11)] for case in range(2**11)], bool)
    outputs = gp.compile(problem.parse(record["program"]), problem.pset)(*cases.T)
    assert outputs.tolist() == [selected(row, 3) for row in cases]
    assert record["solved"]
    assert run(0, bits=11)["program"] == record["program"]


def test_a_population_with_crossover_solves_it_too():
    assert run(0, bits=11, population=5)["solved"]


@pytest.mark.parametrize("operator", ["guided", "rules", "subtree"])
def test_the_budget_holds(operator):
    record = run(0, operator=operator, bits=135, rows=500, evaluations=650)
    assert 300 < record["evaluations"] <= 650
    assert not record["solved"]


def test_the_command_prints_rules():
    result = CliRunner().invoke(main, ["multiplexer", "--bits", "6"])
    assert "Solved: right on 100.000%" in result.stdout
    assert "IF   a" in result.stdout


def test_other_sizes_are_refused():
    with pytest.raises(ValueError, match="one of 3, 6, 11, 20, 37, 70, 135, got 21"):
        Multiplexer(21)


@pytest.mark.parametrize("operator", ["guided", "rules", "subtree"])
def test_a_budget_below_one_generation_is_kept(operator):
    assert run(0, operator=operator, bits=6, evaluations=50)["evaluations"] == 50
