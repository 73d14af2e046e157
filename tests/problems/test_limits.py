"""Absurd sizes are refused before any work, by every command and every `register`."""

import importlib
import inspect
import itertools

import click
import pytest
from click.testing import CliRunner
from deap import base

from problems import hdf
from problems.cli import main
from problems.stack_machine import Machine

PROBLEMS = ["hdf", "parity", "regression", "robot"]
PROBLEMS += ["royal_road", "royal_road_epistatic", "royal_road_ordered"]
COSTS_NOTHING = {"seed", "max_len"}
SIZES = [
    f"{name} {option.opts[0]} 1000000000"
    for name, command in main.commands.items()
    for option in command.params
    if isinstance(option.type, click.types.IntParamType) or option.name == "points"
    if option.name not in COSTS_NOTHING and name.replace("-", "_") in PROBLEMS
]
PRODUCTS = [
    "hdf --size 1000000",
    "parity --population 100000 --init-len 100000",
    "royal-road --n 10000 --k 10000",
]


@pytest.mark.parametrize("line", SIZES + PRODUCTS)
def test_a_command_refuses_an_absurd_size_in_one_line(line, monkeypatch):
    monkeypatch.setattr("problems.search.record.Recorder.__init__", pytest.fail)
    result = CliRunner().invoke(main, line.split())
    (message,) = result.stderr.splitlines()
    assert result.exit_code and message.startswith("Error: ")
    assert "000" in message and "failed" not in message


@pytest.mark.parametrize("name", PROBLEMS)
def test_register_refuses_absurd_sizes_and_registers_nothing(name):
    register, toolbox = importlib.import_module(f"problems.{name}").register, base.Toolbox()
    sizes = {"n", "k", "size", "init_len", "bits", "fuel", "epistasis"}
    for option in sorted(sizes.intersection(inspect.signature(register).parameters)):
        for value in (10**9, -1, 2.5, "3"):
            with pytest.raises((TypeError, ValueError), match=f"{option} must be"):
                register(toolbox, **{option: value})
    assert set(vars(toolbox)) == {"clone", "map"}
    register(toolbox)
    assert len(toolbox.population(2)) == 2
    with pytest.raises(ValueError, match="population must be"):
        toolbox.population(n=10**9)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: hdf.register(base.Toolbox(), target=itertools.count()), "at most 1,000,000"),
        (lambda: hdf.register(base.Toolbox(), target=[[1], [2]]), "hashable genes"),
        (lambda: Machine(10**9), "number of inputs"),
        (lambda: Machine(1, constants=(0, float("inf"))), "constants must be"),
        (lambda: Machine(1, constants=5), "constants must be"),
    ],
)
def test_other_bad_input_is_named(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call()


@pytest.mark.parametrize("line", ["hdf --size 300", "royal-road", "parity", "regression"])
def test_the_default_max_len_makes_room_for_the_initial_genomes(line):
    options = " --init-len 300 --generations 1 --population 10"
    assert CliRunner().invoke(main, (line + options).split()).exit_code == 0
