import random
import runpy

import pytest
from click.testing import CliRunner
from deap import algorithms, base, tools

from deap_canonical import cxCanonical, mutRule
from problems import table
from problems.cli import main
from problems.table_file import read_table
from tests.tables.frames import customers

X, Y = customers(400)
FRAME = X.assign(action=Y)


def classify(*arguments):
    return CliRunner().invoke(main, ["classify", *map(str, arguments)])


@pytest.fixture
def clean(tmp_path):
    FRAME.to_csv(tmp_path / "clean.csv", index=False)
    return tmp_path / "clean.csv"


def test_a_loop_of_the_users_own():
    random.seed(0)
    toolbox, best = base.Toolbox(), tools.HallOfFame(1)
    problem = table.register(toolbox, X, Y)
    toolbox.register("select", tools.selTournament, tournsize=5)
    toolbox.register("mate", cxCanonical, logic=problem.logic)
    toolbox.register("mutate", mutRule, logic=problem.logic)
    population = toolbox.population(n=20)
    algorithms.eaSimple(population, toolbox, 0.5, 0.8, 20, halloffame=best, verbose=False)
    for tree in population:
        assert problem.errors(tree) == (problem.predict(tree, X) != Y).sum()
    new, new_y = customers(seed=1)
    assert (problem.predict(best[0], new) == new_y).mean() > 0.95
    assert "joined" in problem.rules(best[0])


def test_the_command_prints_rules_and_both_accuracies_and_exports(clean, tmp_path):
    result = classify(clean, "--export", tmp_path / "rules.py")
    assert "Rules for 'action', from 300 rows" in result.stdout
    assert "Searching, 100%" in result.stderr
    ours, tree = result.stdout.splitlines()[-2:]
    assert float(ours.split()[2].rstrip("%,")) > 95
    assert "a decision tree" in tree
    predict = runpy.run_path(tmp_path / "rules.py")["predict"]
    assert (predict(read_table(clean)) == Y).mean() > 0.97


def test_a_file_as_people_save_it_gives_the_same_result(clean, tmp_path):
    text = FRAME.iloc[:, ::-1].to_csv(index=False, sep=";", decimal=",", lineterminator="\r\n")
    (tmp_path / "saved.csv").write_bytes(f"Customers\r\n\r\n{text}\r\n".encode("utf-8-sig"))
    assert classify(tmp_path / "saved.csv", "--label", "ACTION").stdout == classify(clean).stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--label", "nope"], "--label must be one of age (years), class"),
        (["--label", "name"], "400 different values in 400 rows"),
        (["--export", "rules.csv"], "must name a .py file"),
        (["--export", "no/such/rules.py"], "does not exist"),
    ],
)
def test_mistakes_get_one_line(clean, arguments, message):
    result = classify(clean, *arguments)
    assert result.exit_code
    assert message in result.stderr
