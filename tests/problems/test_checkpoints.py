"""Populations that version 0.1.0 pickled: three individuals of each problem, at its defaults."""

import importlib
import pickle
from pathlib import Path

import pytest
from deap import base

FIXTURE = Path(__file__).with_name("release-0.1.0") / "populations.pickle"
ROADS = ["royal_road", "royal_road_epistatic", "royal_road_ordered"]


@pytest.mark.parametrize("name", ["hdf", "parity", "regression", "robot", *ROADS])
def test_a_released_population_opens_and_scores_what_it_did(name):
    population = pickle.loads(FIXTURE.read_bytes())[name]
    toolbox = base.Toolbox()
    importlib.import_module(f"problems.{name}").register(toolbox)
    assert len(population) == 3
    for individual in map(toolbox.clone, population):
        assert type(individual) is type(toolbox.individual())
        assert toolbox.evaluate(individual) == pytest.approx(individual.fitness.values)
