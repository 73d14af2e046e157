"""A stored run is reused only when asked, and only by the configuration that made it."""

import argparse
import builtins
import dataclasses
import enum
import functools
import json
import operator
import os
import random
import shutil
import subprocess
import threading
import time
from fractions import Fraction

import numpy as np
import pandas
import pytest
from deap import base, gp, tools
from scipy import stats

from problems import robot
from problems.studies import compare, read_runs
from tests._process import ROOT, finish, start_python


class Script:
    """A run function that can be edited, and that notes the seeds it is called with."""

    current = None  # a global, as an edit is: what a closure holds would count as a setting

    def __init__(self, out):
        self.out, self.cap, self.calls = out, 9, []
        Script.current = self

    def bests(self, runs=3, settings=None, **options):
        def run(seed, k=0):
            Script.current.calls.append(seed)
            return {"best": min(seed, Script.current.cap)}

        self.calls.clear()
        study = compare(run, {"a": settings or {}}, runs=runs, jobs=1, out=self.out, **options)
        return study.values("a", "best")


@pytest.fixture
def script(tmp_path):
    return Script(tmp_path)


def test_nothing_is_reused_unasked_and_one_line_says_what_could_be(script, capsys):
    script.bests(runs=2)
    script.bests(settings={"k": 1})
    assert capsys.readouterr().err == ""
    script.cap = 0
    assert (script.bests(), script.calls) == ([0, 0, 0], [0, 1, 2])
    advice = "If your code and data are unchanged, pass resume=True to reuse them."
    line = f"{script.out} holds 2 of these runs. {advice}\n"
    assert capsys.readouterr().err == line
    assert [run["best"] for run in read_runs(script.out)] == [0, 1, 0, 1, 2, 0, 0, 0]


def test_resuming_repeats_one_run_however_often_it_has_resumed(script, capsys):
    script.bests(runs=2)
    for runs in 3, 4, 5:
        assert script.bests(runs, resume=True) == list(range(runs))
        assert script.calls == [runs - 2, runs - 1]
    assert len(read_runs(script.out)) == 5
    assert capsys.readouterr().err.splitlines()[-1] == (
        "Reused 4 of 5 runs, after repeating one of each configuration. Running a: not stored yet."
    )


def test_a_repeat_that_differs_retires_the_stored_runs_for_good(script, capsys):
    script.bests(runs=5)
    script.cap = 1
    assert script.bests(resume=True) == [0, 1, 1]
    assert capsys.readouterr().err.endswith("Running a: seed 2 now gives another best.\n")
    assert script.bests(5, trust_stored=True) == [0, 1, 1, 1, 1]
    assert len(read_runs(script.out)) == 10


def test_a_repeat_that_fails_retires_them_too(script):
    script.bests()
    script.cap = None
    with pytest.raises(RuntimeError, match="seeds 0 to 2"):
        script.bests(resume=True)


def test_seeds_from_separate_calls_are_joined_and_each_call_is_checked(script):
    script.bests(seed=0)
    script.bests(seed=3)
    assert (script.bests(6, resume=True), script.calls) == (list(range(6)), [2, 5])
    script.cap = 1
    script.bests(seed=6)
    assert script.bests(9, resume=True) == [0] + [1] * 8


def test_trust_skips_the_repeat_but_vouches_for_nothing_later(script):
    script.bests()
    script.cap = 0
    assert (script.bests(4, trust_stored=True), script.calls) == ([0, 1, 2, 0], [3])
    assert script.bests(settings={"k": 1}, trust_stored=True) == [0, 0, 0]
    assert script.bests(4, resume=True) == [0] * 4


def test_trust_drops_runs_that_a_newer_one_contradicts_in_any_field(tmp_path, monkeypatch):
    def errors(version, **options):
        def run(seed):
            return {"best": seed, "error": Script.current, "seconds": time.perf_counter()}

        monkeypatch.setattr(Script, "current", version)
        return compare(run, {"a": {}}, jobs=1, out=tmp_path, **options).values("a", "error")

    errors(1, runs=4), errors(2, runs=2)
    assert errors(2, runs=4, trust_stored=True) == [2] * 4
    assert errors(9, runs=4, trust_stored=True) == [2] * 4  # timings contradict nothing


def test_a_run_that_is_dropped_still_contradicts_older_ones(script):
    for seed, script.cap in (3, 3), (4, 2), (5, 1):
        script.bests(2, seed=seed)
    assert script.bests(4, seed=3, trust_stored=True) == [1] * 4


def test_a_failure_contradicts_an_older_success(tmp_path, monkeypatch):
    def run(seed):
        return {"best": seed // (seed != Script.current)}

    def bests(failing, **options):
        monkeypatch.setattr(Script, "current", failing)
        return compare(run, {"a": {}}, runs=4, jobs=1, out=tmp_path, **options).values("a", "best")

    bests(None)
    for options in {}, {"trust_stored": True}, {"resume": True}:
        with pytest.warns(RuntimeWarning, match="seed 1"):
            assert bests(1, **options) == [0, 2, 3]
    assert bests(None, trust_stored=True) == bests(0, trust_stored=True) == [0, 1, 2, 3]
    assert [run["seed"] for run in read_runs(tmp_path)] == [0, 1, 2, 3, 0, 2, 3, 1]


def test_a_named_version_takes_the_place_of_the_repeat(script):
    for version, calls in ("v1", 3), ("v1", 0), ("v2", 3), ("v1", 0):
        script.bests(resume=version)
        assert len(script.calls) == calls
    script.bests(4, resume=True)  # by code of no known version
    script.bests(4, resume="v2")
    assert script.calls == [3]


def test_runs_go_by_name_function_name_and_settings(tmp_path):
    def stored_after(run, *names):
        compare(run, {key: {} for key in names}, runs=2, jobs=1, out=tmp_path, trust_stored=True)
        return len(read_runs(tmp_path))

    def other(seed):
        return {"best": 1}

    assert stored_after(lambda seed: {"best": 1}, "a") == 2
    assert stored_after(lambda seed: {"best": 1}, "a", "b") == 4
    assert stored_after(lambda seed, gained=0: {"best": 1}, "b", "a") == 4
    assert stored_after(other, "a") == 6


class Options:
    def __init__(self, k):
        self.k = k

    def run(self, seed):
        return {"best": self.k}

    __call__ = run


class Slots:
    __slots__ = ("k",)

    def __init__(self, k):
        self.k = k


Choice = enum.Enum("Choice", "one two")
Gauss, Cauchy = (dataclasses.make_dataclass(name, ["scale"]) for name in ("Gauss", "Cauchy"))
Gauss.__module__ = Cauchy.__module__ = __name__


def closure(k):
    def run(seed):
        return {"best": k}

    return run


def with_default(k):
    def rate(k=k):
        return k

    return rate


def local_class(k):
    class Local:
        rate = k

    return Local()


def toolbox(k):
    box = base.Toolbox()
    box.register("gene", random.randint, 0, 1)
    box.register("mutate", tools.mutFlipBit, indpb=k / 10)
    return box


def pset(k):
    primitives = gp.PrimitiveSet("main", 1)
    primitives.addPrimitive(operator.add, 2)
    primitives.addEphemeralConstant("constant", functools.partial(random.randint, -k, k))
    return primitives


@pytest.mark.parametrize(
    "make",
    [
        lambda k: pandas.DataFrame({"x": [0] * 500 + [k] + [0] * 500}),
        lambda k: np.array([0] * 5000 + [k] + [0] * 5000),
        lambda k: np.array(["a"] * 5000 + [k] + ["a"] * 5000, object),
        lambda k: [argparse.Namespace(k=k)],
        lambda k: Fraction(k, 3),
        Choice,
        Options,
        Slots,
        toolbox,
        pset,
        lambda k: gp.PrimitiveTree.from_string(f"add(ARG0, {k})", pset(1)),
        stats.norm,
        lambda k: robot.load(fuel=k),
        lambda k: Options(k).run,
        closure,
        with_default,
        lambda k: [Gauss, Cauchy][k - 1](1),
        lambda k: dict.fromkeys(["ab", "ba"][k - 1]),
    ],
)
def test_a_setting_that_is_an_object_counts_by_its_contents(make, script):
    for k, calls in (1, 3), (2, 3), (1, 0):
        random.random(), np.random.random()  # each run seeds these, so their state is no setting
        script.bests(settings={"k": make(k)}, trust_stored=True)
        assert len(script.calls) == calls


@pytest.mark.parametrize("make", [Options, lambda k: Options(k).run, closure])
def test_what_the_run_function_holds_counts_too(make, tmp_path, capsys):
    for k in 1, 2, 1:
        study = compare(make(k), {"a": {}}, runs=1, jobs=1, out=tmp_path, resume="v1")
        assert study.values("a", "best") == [k]
    assert len(read_runs(tmp_path)) == 2
    assert "Running a: the run function may have changed." in capsys.readouterr().err


@pytest.mark.parametrize("value", [Options(lambda: 1), threading.Lock(), local_class(1)])
def test_a_setting_that_cannot_be_compared_is_named_and_run_again(value, script, capsys):
    for _ in range(2):
        script.bests(settings={"k": value}, trust_stored=True)
        assert script.calls == [0, 1, 2]
        assert "Running a: k cannot be compared with stored runs (" in capsys.readouterr().err
    assert len(read_runs(script.out)) == 6


def test_format_2_does_not_say_which_object_it_had(script):
    script.bests(runs=1, settings={"k": toolbox(1)})
    provenance = {"configuration": "a", "identity": "", "series": 0}
    old = read_runs(script.out)[0] | {"format": 2, "provenance": provenance}
    (script.out / "runs.jsonl").write_text(json.dumps(old))
    script.bests(runs=1, settings={"k": toolbox(2)}, trust_stored=True)
    assert script.calls == [0]


@pytest.mark.parametrize(
    ("extra", "stored"),
    [
        (lambda x: {"seconds": x}, 3),
        (lambda x: {"fold": [{"fit_time": x}]}, 3),
        (lambda x: {"error": x}, 6),
    ],
)
def test_the_repeat_compares_every_field_but_timings(extra, stored, tmp_path, monkeypatch):
    monkeypatch.setattr(Script, "current", extra)

    def run(seed):
        return {"best": 1, **Script.current(time.perf_counter_ns())}

    for _ in range(2):
        compare(run, {"a": {}}, runs=3, jobs=1, out=tmp_path, resume=True)
    assert len(read_runs(tmp_path)) == stored


def test_nothing_is_patched_during_a_run(tmp_path):
    def functions():
        return [id(each) for each in (builtins.open, os.stat, subprocess.Popen.__init__)]

    study = compare(lambda seed: {"best": 0, "ids": functions()}, {"a": {}}, jobs=1, out=tmp_path)
    assert study.values("a", "ids")[0] == functions()


def test_a_command_resumes_until_its_data_or_our_code_changes(tmp_path):
    for package in ("problems", "deap_mhc", "deap_canonical"):
        shutil.copytree(ROOT / package, tmp_path / package, ignore=shutil.ignore_patterns("*.nb?"))
    script = """
import pathlib
from problems.cli import main
from problems import studies
from problems.regression import experiment

compare = studies.compare
studies.compare = lambda *given, **options: compare(*given, **options | {"timeout": None})
experiment.run = lambda seed, **settings: {"best": 0}

def command(*more, last=9):
    pathlib.Path("points.csv").write_text("x,y\\n" + "1,2\\n3,4\\n5,6\\n" * 4 + f"7,{last}")
    line = "regression --data points.csv --runs 2 --jobs 1 --out out".split()
    main.commands["regression"].main([*line[1:], *more], standalone_mode=False)
    print("stored", len(studies.read_runs("out")))

command(), command(), command(last=8), command("--held-out", "0.5")
pathlib.Path("deap_mhc/_new.py").write_text("NEW = 1")
command("--trust-stored"), command()
"""
    printed, told = finish(start_python("-c", script, cwd=tmp_path))
    counts = [int(line.split()[1]) for line in printed.splitlines() if line.startswith("stored")]
    assert counts == [2, 2, 4, 6, 6, 8]
    assert "Running mhc2: stored by another version" in told
