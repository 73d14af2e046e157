"""A stored run is reused if it would come out the same, and only then."""

import functools
import importlib
import json
import operator
import os
import shutil
import sqlite3
import sys
import time
import types
from contextlib import closing

import numba
import numpy as np
import pytest
from deap import base, gp

from problems.studies import compare, read_runs
from tests._process import ROOT, run_python
from tests.studies.edits import EDITS, EDITS_IN_THIS_PROCESS


def edited(folder, *arguments):
    return json.loads(run_python("-B", "-m", "tests.studies.edits", folder, *arguments))


def test_every_edit_runs_anew_and_nothing_else_does(tmp_path):
    names = [*EDITS, *EDITS_IN_THIS_PROCESS]
    assert edited(tmp_path, 1, 1, "title") == {name: [1, 3] for name in names}
    assert edited(tmp_path, 1, 1, "another title") == {name: [1, 1] for name in names}
    assert edited(tmp_path, 2, 1, "another title") == {name: [2, 3] for name in names}


def test_workers_get_what_the_script_has_set(tmp_path):
    names = ["module set by the script", "class set by the script", "module with a lock", "cache"]
    names += [
        "creator, set later",
        "creator, twice",
        "file by a made name",
        "patched class",
        "patched property",
        "patch that a library calls",
        "penalty",
    ]
    assert edited(tmp_path, 1, 2, "title", *names) == {name: [1, 3] for name in names}


def bests(run, out, runs=3, settings=None, **options):
    options = {"jobs": 1, **options}
    return compare(run, {"a": settings or {}}, runs=runs, out=out, resume=True, **options).values(
        "a", "best"
    )


def test_workers_run_the_code_that_is_loaded_and_not_the_file(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    source = "class A:\n def f(self): return §\ndef run(seed): return {'best': A().f() + §0}"
    file = tmp_path / "being_edited.py"
    file.write_text(source.replace("§", "1"))
    module = importlib.import_module("being_edited")
    file.write_text(source.replace("§", "2"))
    assert bests(module.run, tmp_path, jobs=2) == [11] * 3
    importlib.reload(module)
    assert bests(module.run, tmp_path, jobs=2) == [22] * 3
    del sys.modules["being_edited"]


def test_an_upgrade_of_this_package_runs_anew(tmp_path):
    for package in ("problems", "deap_mhc", "deap_canonical"):
        shutil.copytree(ROOT / package, tmp_path / package, ignore=shutil.ignore_patterns("*.nb?"))
    script = "from problems.studies import compare\n"
    script += "print(compare(lambda seed: {'best': 1}, {'a': {}}, runs=2, jobs=1, out='out', resume=True).note)"
    run_python("-c", script, cwd=tmp_path)
    (tmp_path / "deap_mhc" / "_new.py").write_text("NEW = 1")
    assert "a: deap-canonical-mhc changed" in run_python("-c", script, cwd=tmp_path)


def test_configurations_that_look_alike_keep_their_own_runs(tmp_path):
    def limited(height):
        return gp.staticLimit(operator.attrgetter("height"), height)(lambda tree: (tree,))

    def run(seed, mutate):
        tree = types.SimpleNamespace(height=5)
        return {"best": int(mutate(tree)[0] is tree)}

    for heights, expected in ((3, 9), [[0], [1]]), ((9, 3), [[1], [0]]):
        both = {name: {"mutate": limited(height)} for name, height in zip("ab", heights)}
        study = compare(run, both, runs=1, jobs=1, out=tmp_path, resume=True)
        assert [study.values(name, "best") for name in "ab"] == expected


TOOLBOX, CALLS = base.Toolbox(), []


def registers(seed, mate):
    TOOLBOX.register("mate", mate)
    CALLS.append(seed)
    return {"best": TOOLBOX.mate(1, 2)}


def test_a_renamed_configuration_keeps_its_runs_but_two_never_share(tmp_path):
    for names, stored in ("a", 3), ("b", 3), ("ab", 6), ("cd", 12):
        same = {name: {} for name in names}
        compare(lambda seed: {"best": seed}, same, runs=3, jobs=1, out=tmp_path, resume=True)
        assert len(read_runs(tmp_path)) == stored


def test_what_runs_do_to_their_globals_is_no_edit(tmp_path, capsys):
    both = {"low": {"mate": min}, "high": {"mate": lambda a, b: b}}
    for _ in range(3):
        compare(registers, both, runs=3, jobs=1, out=tmp_path, resume=True)
    assert (len(read_runs(tmp_path)), len(CALLS)) == (6, 6 + 2 + 2)
    compare(registers, {**both, "new": {"mate": max}}, runs=3, jobs=1, out=tmp_path, resume=True)
    assert capsys.readouterr().err.splitlines()[-1] == (
        "Reused 6 of 9 runs, after repeating one of each configuration. "
        "Running new: not stored yet."
    )


def test_two_run_functions_may_take_turns_with_one_toolbox(tmp_path):
    script = {"__name__": "__main__", "toolbox": base.Toolbox()}
    for name in ("min", "max"):
        exec(f"def {name}_run(seed): return dict(best=toolbox.register('f', {name}) or 0)", script)
    for name in ("min", "max") * 2:
        bests(script[f"{name}_run"], tmp_path)
    assert len(read_runs(tmp_path)) == 6


def test_a_change_that_only_running_reveals_retires_every_stored_seed(tmp_path):
    def run(seed):
        return {"best": 0, "extra": os.access(tmp_path / "switch", os.F_OK)}  # is not watched

    compare(run, {"a": {}}, runs=4, jobs=1, out=tmp_path, resume=True)
    (tmp_path / "switch").touch()
    study = compare(run, {"a": {}}, runs=2, jobs=1, out=tmp_path, resume=True)
    assert str(study).endswith("Reused 0 of 2 runs. Running a: seed 0 now gives another extra.")
    assert (
        compare(run, {"a": {}}, runs=4, jobs=1, out=tmp_path, resume=True).values("a", "extra")
        == [True] * 4
    )
    assert len(read_runs(tmp_path)) == 8


def test_cached_and_compiled_functions_do_not_keep_what_was_edited(tmp_path):
    script = {
        "__name__": "__main__",
        "numba": numba,
        "functools": functools,
        "data": tmp_path / "data",
    }
    lines = """
inner = numba.njit(lambda: K)
outer = numba.njit(lambda: inner() + 0)
load = functools.cache(lambda: int(data.read_text()))
def run(seed): return {"best": outer() + load()}
"""
    exec(lines, script)
    for k, text in (1, "10"), (2, "10"), (2, "20"):
        script["K"] = k
        script["data"].write_text(text)
        assert bests(script["run"], tmp_path) == [k + int(text)] * 3


@pytest.mark.parametrize("edit", ["code", "file"])
def test_results_from_an_outdated_cache_do_not_pass_for_a_fresh_scripts(edit, tmp_path):
    data = tmp_path / "data"
    lines = """
def run(seed):
    if seed and seed not in CACHE:
        CACHE[seed] = K * int(data.read_text())
    return {"best": CACHE.get(seed, 0)}
"""

    def start(k):
        script = {"__name__": "__main__", "data": data, "K": k, "CACHE": {}}
        exec(lines, script)
        return script

    data.write_text("1")
    notebook = start(1)
    assert bests(notebook["run"], tmp_path) == [0, 1, 1]
    if edit == "code":
        notebook["K"] = 2
    else:
        data.write_text("2")
    assert bests(notebook["run"], tmp_path) == [0, 1, 1]  # as calling it now gives
    assert bests(start(notebook["K"])["run"], tmp_path) == [0, 2, 2]


def test_undoing_an_edit_brings_the_runs_back(tmp_path):
    data = tmp_path / "data"
    for text in "121":
        data.write_text(text)
        assert bests(lambda seed: {"best": int(data.read_text())}, tmp_path) == [int(text)] * 3
    assert len(read_runs(tmp_path)) == 6


@pytest.mark.parametrize(
    "run",
    [
        lambda seed: {"best": 1, "t": time.perf_counter()},
        lambda seed: {"best": 1, "fold": [{"fit_time": np.random.default_rng().random()}]},
    ],
)
def test_runs_with_timings_resume(run, tmp_path):
    for _ in range(2):
        bests(run, tmp_path)
    assert len(read_runs(tmp_path)) == 3


def test_an_object_that_hides_its_contents_is_a_doubt(tmp_path):
    with closing(sqlite3.connect(":memory:")) as database:
        for _ in range(2):
            run = functools.partial(lambda db, seed: {"best": 1}, database)
            study = compare(run, {"a": {}}, runs=2, jobs=1, out=tmp_path, resume=True)
    assert "holds a Connection, which cannot be compared" in study.note
    assert len(read_runs(tmp_path)) == 4


def test_trust_covers_the_code_but_not_the_settings(tmp_path):
    bests(lambda seed, k: {"best": 1}, tmp_path, 2, {"k": 0})
    trusting = functools.partial(bests, lambda seed, k: {"best": 2}, tmp_path, trust_stored=True)
    assert trusting(3, {"k": 0}) == [1, 1, 2]
    assert trusting(3, {"k": 1}) == [2, 2, 2]
    gained = bests(lambda seed, k, new=0: {"best": 3}, tmp_path, 2, {"k": 0}, trust_stored=True)
    assert gained == [1, 1]
    assert bests(lambda seed, k: {"best": 2}, tmp_path, 3, {"k": 0}) == [2, 2, 2]
