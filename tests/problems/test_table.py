import random
import re
import runpy

import duckdb
import numpy as np
import pandas as pd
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


@pytest.mark.filterwarnings("ignore:the column")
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
    assert "Searching on the labels" in result.stderr
    assert "Warning: the column 'name' counts as categories" in result.stderr
    scores = dict(
        re.findall(r"^(\w[\w ']+?) +([\d.]+% +[\d.]+) +\d+$", result.stdout, re.MULTILINE)
    )
    assert list(scores) == ["these rules", "a decision tree", "always 'keep'"]
    assert scores["always 'keep'"].endswith("0.500")
    predict = runpy.run_path(tmp_path / "rules.py")["predict"]
    assert (predict(read_table(clean)) == Y).mean() > 0.97
    confusion = np.array([line.split()[1:] for line in result.stdout.splitlines()[-5:]], int)
    assert confusion.sum() == 100
    assert scores["these rules"].startswith(f"{confusion.trace():.1f}%")


def test_the_exports_are_right_on_the_very_file(tmp_path):
    rows = ["3, clay, rice", "4, Sand, melon", "4, CLAY, rice", "3, sand., melon", "3,loam,beans"]
    file, crops = tmp_path / "my farm.csv", [row.split(",")[-1].strip() for row in rows] * 8
    file.write_text("\n".join(["size, soil,crop", *rows * 8]))
    for ending in ("py", "SQL"):
        assert not classify(file, "--export", tmp_path / f"rules.{ending}").exit_code
    predict = runpy.run_path(tmp_path / "rules.py")["predict"]
    for given in (file, str(file), pd.read_csv(file), read_table(file)):
        assert predict(given).tolist() == crops
    database = duckdb.connect()
    database.register("my farm", read_table(file))
    assert database.sql((tmp_path / "rules.SQL").read_text()).df()["prediction"].tolist() == crops


def test_the_export_reads_a_later_file_with_the_types_of_training(tmp_path):
    (tmp_path / "t.csv").write_text("zone,y\n" + "NA,a\n10001,b\nEU,c\n" * 12)
    classify(tmp_path / "t.csv", "--export", tmp_path / "rules.py")
    predict = runpy.run_path(tmp_path / "rules.py")["predict"]
    for zone, label in (("NA", "a"), ("10001", "b")):
        (tmp_path / "later.csv").write_text(f"zone,note\n{zone},x\n{zone},x\n")
        assert predict(tmp_path / "later.csv").tolist() == [label] * 2


@pytest.mark.parametrize(
    ("labels", "notice"),
    [(range(12), "looks like a quantity"), (["yes", "no", "NA"], "'NA' counts as a class")],
)
def test_a_doubtful_label_gets_a_notice(tmp_path, labels, notice):
    rows = [f"{place},{label}" for place, label in enumerate(labels)] * 4
    (tmp_path / "t.csv").write_text("\n".join(["x,y", *rows]))
    assert notice in classify(tmp_path / "t.csv").stderr


def test_a_file_as_people_save_it_gives_the_same_result(clean, tmp_path):
    text = FRAME.iloc[:, ::-1].to_csv(index=False, sep=";", decimal=",", lineterminator="\r\n")
    (tmp_path / "saved.csv").write_bytes(f"Customers\r\n\r\n{text}\r\n".encode("utf-8-sig"))
    assert classify(tmp_path / "saved.csv", "--label", "ACTION").stdout == classify(clean).stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--label", "nope"], "--label must be one of age (years), class"),
        (["--label", "name"], "400 different values in 400 rows"),
        (["--export", "rules.csv"], "must name a .py or a .sql file"),
        (["--export", "no/such/rules.py"], "does not exist"),
    ],
)
def test_mistakes_get_one_line(clean, arguments, message):
    result = classify(clean, *arguments)
    assert result.exit_code
    assert message in result.stderr


def test_estimate_fits_numbers_and_exports_what_is_right_on_its_file(tmp_path):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"Km": rng.uniform(1, 40, 300), "zone": rng.choice(["a", "bb"], 300)})
    frame.insert(0, "fare", np.where(frame["zone"] == "a", 50, 3 + 2 * frame["Km"]))
    frame.to_csv(file := tmp_path / "trips.csv", index=False, sep=";", decimal=",")
    options = ["--target", "fare", "--export", str(tmp_path / "fares.py")]
    result = CliRunner().invoke(main, ["estimate", str(file), *options])
    assert "2 * Km + 3" in result.output and re.search(r"these rules +1.000", result.output)
    predicted = runpy.run_path(tmp_path / "fares.py")["predict"](file)
    assert predicted == pytest.approx(frame["fare"])
    result = CliRunner().invoke(main, ["estimate", str(file)])
    assert result.exit_code and "'zone' holds no numbers" in result.output
