import json
import math
import pickle

import numpy as np
import pytest
from click.testing import CliRunner
from deap import base

from problems import regression
from problems.cli import main
from problems.regression._points import read_npz
from problems.regression.experiment import run

X = np.random.default_rng(0).uniform(1, 2, (40, 2))
Y = 5000 * X[:, 0] * X[:, 1] - 70_000


def problem(**options):
    return regression.register(base.Toolbox(), **options)


def command(*arguments):
    return CliRunner().invoke(main, ["regression", "--jobs", "1", *map(str, arguments)])


@pytest.mark.parametrize(
    ("function", "program"),
    [
        ("quartic", ["x", 1, "ADD", "x", "MUL", "x", "DUP", "MUL", 1, "ADD", "MUL"]),
        ("sextic", ["x", "DUP", "MUL", 1, "SUB", "x", "MUL", "DUP", "MUL"]),
        ("nguyen5", ["x", "DUP", "MUL", "SIN", "x", "COS", "MUL"]),
        ("nguyen7", ["x", 1, "ADD", "x", "DUP", "MUL", 1, "ADD", "MUL", "LOG"]),
        ("keijzer11", ["x", "y", "MUL", "DUP", "x", "SUB", "y", "SUB", 1, "ADD", "SIN", "ADD"]),
        (
            "pagie1",
            [g for v in "xy" for g in (1, v, "DUP", "MUL", "DUP", "MUL", 1, "ADD", "DIV")]
            + ["ADD"],
        ),
    ],
)
def test_each_benchmark_is_solved_by_its_own_formula(function, program):
    task = problem(function=function)
    assert task.evaluate(program)[0] < regression.SOLVED
    assert task.test_error(program) < regression.SOLVED
    assert task.evaluate(["x"])[0] > 0.01


def test_errors_agree_with_a_least_squares_line():
    task = problem(X=X, y=Y)
    line = np.polynomial.Polynomial.fit(np.sin(task.X[:, 1]), task.y, 1)
    for error, points, targets in [
        (task.evaluate(["x1", "SIN"])[0], task.X, task.y),
        (task.test_error(["x1", "SIN"]), task.X_test, task.y_test),
    ]:
        misses = line(np.sin(points[:, 1])) - targets
        assert error == pytest.approx(np.sqrt(np.mean(misses**2)) / task.y.std(), rel=1e-3)


def test_the_seed_splits_the_points_and_loses_none():
    task = problem(X=X, y=Y, held_out=0.2, seed=1)
    assert (len(task.y), len(task.y_test)) == (32, 8)
    assert sorted([*task.y, *task.y_test]) == sorted(Y)
    assert (task.y == problem(X=X, y=Y, held_out=0.2, seed=1).y).all()
    assert (task.y != problem(X=X, y=Y, held_out=0.2, seed=2).y).any()


def test_formula_and_predictions_include_scale_and_offset():
    task, program = problem(X=X, y=Y, inputs=["w", "h"]), ["w", "h", "MUL"]
    assert task.formula(program) == "w * h * 5000.0 - 70000.0"
    assert task.predict(program, [[10, 3]]).tolist() == [80_000]


@pytest.mark.parametrize("program", [[], [0.5], ["x0", 0.1, "ADD", "x0", "SUB"]])
def test_a_constant_program_predicts_the_mean(program):
    task = problem(X=X, y=Y)
    assert task.evaluate(program) == (pytest.approx(1),)
    assert float(task.formula(program)) == pytest.approx(task.y.mean(), abs=0.002 * task.y.std())


def test_a_large_offset_keeps_the_digits_that_it_needs():
    task = problem(X=X, y=X[:, 0] + 1234567890123.25)
    assert task.test_error(["x0"]) < 0.01


@pytest.mark.parametrize(
    ("start", "step"), [(1.7e9, 2**-10), (1.7e12, 1), (1.7e15, 1), (1.7e18, 1024), (-4e12, 3)]
)
def test_a_line_in_timestamps_is_found(start, step):
    counts = np.arange(50.0)
    for x, y in (start + step * counts, counts), (counts, start + step * counts):
        task = problem(X=x, y=y)
        assert task.evaluate(["x0"])[0] < regression.SOLVED
        assert task.test_error(["x0"]) < regression.SOLVED
        assert eval(task.formula(["x0"]), {"x0": x}) == pytest.approx(y, rel=1e-16, abs=1e-9)
        assert task.evaluate([0.3]) == (pytest.approx(1),)


@pytest.mark.parametrize(
    ("x_unit", "y_unit"), [(1, 1e200), (1, 1e-200), (1e200, 1), (1e-200, 1), (1e300, 1e300)]
)
def test_errors_do_not_depend_on_units(x_unit, y_unit):
    plain, scaled = problem(X=X, y=Y), problem(X=X * x_unit, y=Y * y_unit)
    assert scaled.evaluate(["x0"]) == pytest.approx(plain.evaluate(["x0"]))
    assert scaled.test_error(["x0"]) == pytest.approx(plain.test_error(["x0"]), rel=0.01)


def test_an_overflow_is_the_worst_error_and_never_nan():
    task, program = problem(X=X, y=Y), ["x0", *["EXP"] * 5, "SIN"]
    assert task.evaluate(program) == (math.inf,)
    assert task.test_error(program) == math.inf


def test_one_column_constant_targets_and_pickling():
    toolbox = base.Toolbox()
    regression.register(toolbox, X=[1, 2, 3, 4], y=[[7]] * 4)
    assert pickle.loads(pickle.dumps(toolbox.evaluate))(["x0"]) == (0,)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"function": "cubic"}, "one of quartic"),
        ({"X": X}, "both X and y"),
        ({"X": X, "y": Y, "function": "quartic"}, "either"),
        ({"X": X, "y": Y[1:]}, r"\(40, 2\) and \(39,\)"),
        ({"X": [1, 2, math.nan], "y": [1, 2, 3]}, r"X\[2\] is not"),
        ({"X": np.array(["2020", "NaT", "2022"], "M8[D]"), "y": [1, 2, 3]}, r"X\[1\] is not"),
        ({"X": [1, 2, 3], "y": np.ma.masked_equal([1, -9, 3], -9)}, r"y\[1\] is not"),
        ({"X": X * 1j, "y": Y}, "X must be a table of real numbers"),
        ({"X": np.zeros(40, "f8, f8"), "y": Y}, "X must be a table of real numbers"),
        ({"X": [[1, 2], [3]], "y": [1, 2]}, "X must be a table of real numbers"),
        ({"X": [1, 2], "y": ["a", "b"]}, "y must be a table of real numbers"),
        ({"X": X, "y": Y, "held_out": math.nan}, "held_out"),
        ({"X": X, "y": Y, "held_out": 0}, "held_out"),
        ({"X": [1, 2], "y": [1, 2]}, "two points or more"),
        ({"X": X, "y": Y, "inputs": ["only"]}, "shape"),
    ],
)
def test_bad_input_is_named(options, message):
    with pytest.raises(ValueError, match=message):
        problem(**options)


def test_a_run_repeats_and_its_record_holds_its_program():
    record = run(3, function="nguyen7", population=50, generations=5)
    assert record == json.loads(
        json.dumps(run(3, function="nguyen7", population=50, generations=5))
    )
    assert problem(function="nguyen7", seed=3).evaluate(record["program"]) == (record["best"],)


def test_the_command_fits_a_users_arrays(tmp_path):
    np.savez(tmp_path / "points.npz", X=X, y=Y)
    result = command("--data", tmp_path / "points.npz", "--operations", "add, mul")
    assert result.stdout.startswith("Solved")
    formula = result.stdout.splitlines()[-1]
    assert eval(formula, {"x0": 10, "x1": 3}) == pytest.approx(80_000)


def test_the_command_refuses_other_arrays_in_one_line(tmp_path):
    np.savez(tmp_path / "unnamed.npz", X, Y)
    result = command("--data", tmp_path / "unnamed.npz")
    assert result.exit_code == 1
    assert result.stderr.endswith("was not saved by numpy.savez(FILE, X=X, y=y)\n")


@pytest.mark.parametrize("save", [np.savez, np.savez_compressed])
def test_a_damaged_archive_is_named_or_gives_the_same_points(save, tmp_path):
    path = tmp_path / "points.npz"
    save(path, X=X[:5], y=Y[:5])
    whole, refused = path.read_bytes(), 0
    for place in range(0, len(whole), 3):
        for damaged in (
            whole[:place],
            whole[:place] + bytes([whole[place] ^ 255]) + whole[place + 1 :],
        ):
            path.write_bytes(damaged)
            try:
                arrays = read_npz(path)
            except ValueError as error:
                assert str(path) in str(error)
                refused += 1
            else:
                assert (arrays["X"] == X[:5]).all() and (arrays["y"] == Y[:5]).all()
    assert refused > len(whole) / 2


def test_the_help_names_every_function():
    assert all(name in command("--help").stdout for name in regression.FUNCTIONS)
