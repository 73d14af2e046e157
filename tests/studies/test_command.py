import contextlib
import json
import os
import signal

import psutil
import pytest
from click.testing import CliRunner

from problems import cli
from problems.studies import compare, read_runs
from tests._process import finish, start_python, wait_until
from tests.studies import toy

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs signals and terminals")


def invoke(*arguments):
    return CliRunner().invoke(toy.main, ["toy", *map(str, arguments)])


def start(*arguments, **options):
    return start_python("-m", "tests.studies.toy", "toy", *arguments, **options)


def test_one_run_prints_its_own_result():
    (best,) = compare(toy.walk, {"a": {}}, runs=1, seed=4).values("a", "best")
    result = invoke("--seed", 4)
    assert (result.exit_code, result.stdout, result.stderr) == (0, f"reached {best}\n", "")


def test_many_runs_print_the_tables(tmp_path):
    both = {"short": {}, "long": {"operator": "long"}}
    curves = tmp_path / "new" / "curves.png"
    options = ["--runs", 5, "--jobs", 1, "--curves", curves, "--out", curves.parent]
    result = invoke("--operator", "short", "--operator", "long", *options)
    assert result.stdout == f"{compare(toy.walk, both, runs=5, jobs=1)}\n"
    assert curves.read_bytes().startswith(b"\x89PNG")


def test_tables_and_curves_are_saved_in_the_format_of_their_names(tmp_path):
    out = tmp_path / "new"
    options = ["--operator", "short", "--operator", "long", "--runs", 3, "--jobs", 1, "--out", out]
    options += ["--table", out / "t.tex", "--tests", out / "p.csv", "--curves", out / "c.svg"]
    assert invoke(*options, "--curves-by", "evaluations").exit_code == 0
    assert (out / "t.tex").read_text().startswith(r"\begin{tabular}")
    assert (out / "p.csv").read_text().startswith("first,second,measure")
    assert "evaluations" in (out / "c.svg").read_text()
    assert invoke(*options, "--trust-stored").stderr == "Reused 6 of 6 runs on trust.\n"


def test_every_problem_takes_the_study_options():
    for name, command in cli.main.commands.items():
        if name in ("classify", "estimate"):  # one fit, not a study
            continue
        options = {option.name for option in command.params}
        assert {"seed", "jobs", "out", "scheduler", "timeout", "trust_stored"} <= options
        assert "runs" in options or name == "reproduce"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--runs", "0"], "--runs"),
        (["--runs", "9999999999"], "runs must be"),
        (["--rate", "nan"], "--rate"),
        (["--operator", "x"], "--operator"),
        (["--timeout", "nan"], "timeout"),
        (["--trust-stored"], "needs out"),
        (["--table", "t.doc"], ".tex"),
        (["--tests", "missing/t.csv"], "does not exist"),
        (["--what"], "--what"),
        (["--scheduler", "127.0.0.1:port"], "no Dask scheduler"),
        (["--scheduler", ""], "not empty"),
        (["--out", __file__], "is a file"),
        (["--out", f"{__file__}/x"], "test_command.py"),
        (["--curves", "curves.doc"], ".png"),
        (["--curves", "missing/curves.png"], "does not exist"),
    ],
)
def test_a_mistake_gets_one_line(arguments, cause):
    result = invoke(*arguments)
    assert result.exit_code != 0
    (line,) = result.stderr.splitlines()
    assert line.startswith("Error: ")
    assert cause in line


def test_failed_runs_are_named_and_fail_the_command(tmp_path):
    (tmp_path / "fail-1").touch()
    result = invoke("--runs", 3, "--jobs", 1, "--desk", tmp_path)
    assert result.exit_code == 1
    assert "failed: ValueError: no luck (short, seed 1)" in result.stdout
    assert result.stderr == "Error: 1 of the runs failed\n"


@pytest.mark.parametrize("options", [["--seed", 1], ["--runs", 3, "--jobs", 1]])
def test_a_command_outlives_a_run_that_crashes(options, tmp_path):
    (tmp_path / "crash-1").touch()
    result = invoke(*options, "--desk", tmp_path)
    assert result.exit_code == 1
    assert "the run's process died with status 3 (short, seed 1)" in result.output


@posix_only
@pytest.mark.parametrize(("runs", "shown"), [(1, "generations"), (5, "runs")])
def test_a_terminal_shows_progress(runs, shown):
    reader, terminal = os.openpty()
    with open(terminal, "w") as stream, contextlib.redirect_stderr(stream):
        compare(toy.walk, {"a": {}}, runs=runs, jobs=1)
        print("END", file=stream, flush=True)
        text = ""
        while "END" not in text:  # a terminal hands its text over in pieces
            text += os.read(reader, 10_000).decode()
    os.close(reader)
    assert shown in text
    assert "2/5" in text


@posix_only
@pytest.mark.parametrize("how", ["ctrl-c", "kill"])
def test_a_stopped_command_leaves_no_worker_and_resumes(how, tmp_path):
    options = ["--runs", 6, "--desk", tmp_path, "--out", tmp_path]
    holds = [tmp_path / "hold-3", tmp_path / "hold-4"]
    for hold in holds:
        hold.touch()
    process = start(*options, "--jobs", 2, start_new_session=True)
    wait_until(lambda: len(toy.started(tmp_path)) == 5 and len(read_runs(tmp_path)) == 3)
    workers = [psutil.Process(pid) for _, pid in toy.started(tmp_path)]
    if how == "kill":
        process.kill()
        finish(process, -signal.SIGKILL)
    else:
        os.killpg(process.pid, signal.SIGINT)
        assert finish(process, 130)[1].strip().startswith("Error: interrupted")
    wait_until(lambda: not any(map(is_alive, workers)))

    for path in *holds, tmp_path / "started":
        path.unlink()
    assert invoke(*options, "--jobs", 1).stdout == invoke("--runs", 6, "--jobs", 1).stdout
    assert [seed for seed, _ in toy.started(tmp_path)] == [3, 4, 5]


def is_alive(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


def test_two_commands_on_one_folder(tmp_path):
    (tmp_path / "hold-0").touch()
    options = ["--runs", 40, "--generations", 2000, "--jobs", 1]
    processes = [start(*options, "--desk", tmp_path, "--out", tmp_path) for _ in range(2)]
    wait_until(lambda: len(toy.started(tmp_path)) == 2)
    (tmp_path / "hold-0").unlink()
    assert [finish(process)[0] for process in processes] == [invoke(*options).stdout] * 2
    lines = (tmp_path / "runs.jsonl").read_text().splitlines()
    assert sorted(json.loads(line)["seed"] for line in lines) == sorted([*range(40)] * 2)
