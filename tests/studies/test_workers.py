"""A worker gives what the calling process would."""

import importlib
import multiprocessing
import sys

import pytest

from problems.studies import compare
from tests._process import ENVIRONMENT, run_python

SETUP = """
import functools, numpy, threading
FLOAT = numpy.finfo(float)
RATE, LOCK, MISSING = 0, threading.Lock(), object()
RATES = {"now": lambda: RATE}
class Options:
    size = 0
def rate(given=MISSING):
    with LOCK:
        return RATE if given is MISSING else -1
@functools.cache
def cached(): return RATE
"""
SCRIPT = """
import functools
from deap import base, creator, tools
import setup
from problems.studies import compare
from setup import Options

setup.FLOAT.tiny, str(setup.FLOAT)
setup.RATE, Options.size = 2, 3
setup.RATES["later"] = lambda: 4
creator.create("Late", list)
creator.Late.k = 5
creator.create("Twice", list, k=6)
First = creator.Twice
creator.create("Twice", list)
penalty = tools.DeltaPenalty(lambda individual: False, 7)(sum)
creator.create("Fit", base.Fitness, weights=(1,))
creator.create("Individual", list, fitness=creator.Fit)
@functools.cache
def eight(): return 8

def run(seed):
    found = [setup.rate(), setup.cached(), Options().size, setup.RATES["later"]()]
    found += [creator.Late().k, First.k, penalty(creator.Individual())[0], eight()]
    setup.RATE = 9
    return {"best": 0, "found": [*found, setup.RATES["now"]()]}

print(compare(run, {"a": {}}, runs=1).values("a", "found")[0])
"""
POOL = """
import multiprocessing, random, sys
from deap import base, creator
from problems.studies import compare

creator.create("Individual", list)
toolbox = base.Toolbox()

def start(given):
    global POWER
    POWER = given

def evaluate(individual):
    return sum(individual) ** POWER

toolbox.register("evaluate", evaluate)

def run(seed):
    with multiprocessing.Pool(1, start, [2]) as pool:
        toolbox.register("map", pool.map)
        return {"best": sum(toolbox.map(toolbox.evaluate, [creator.Individual([seed, 3])] * 2))}

if __name__ == "__main__":
    multiprocessing.set_start_method(sys.argv[1])
    print(compare(run, {"a": {}}, runs=2, jobs=1, timeout=100).values("a", "best"))
"""


def test_workers_get_what_the_script_has_set(tmp_path):
    (tmp_path / "setup.py").write_text(SETUP)
    (tmp_path / "script.py").write_text(SCRIPT)
    assert run_python(tmp_path / "script.py") == "[2, 2, 3, 4, 5, 6, 7, 8, 9]\n"


def test_workers_run_the_code_that_is_loaded_and_not_the_file(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    source = "K = §00\nclass A:\n def f(self): return §\n"
    source += "def run(seed): return {'best': A().f() + §0 + K}"
    file = tmp_path / "being_edited.py"
    file.write_text(source.replace("§", "1"))
    module = importlib.import_module("being_edited")
    file.write_text(source.replace("§", "2"))
    assert compare(module.run, {"a": {}}, runs=1).values("a", "best") == [111]
    del sys.modules["being_edited"]


def test_a_library_outside_site_packages_is_left_as_it_imports(tmp_path):
    for name, text in {
        "library/__init__.py": "from os import getpid as p\nPID = p()\nis_own = lambda: p() == PID",
        "library-1.dist-info/RECORD": "library-1.dist-info/RECORD,,\nlibrary/__init__.py,,\n",
    }.items():
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_text(text)
    script = "import library; from problems.studies import compare\n"
    script += "study = compare(lambda seed: {'best': library.is_own()}, {'a': {}}, runs=1)\n"
    assert run_python("-c", f"{script}print(study.values('a', 'best'))", cwd=tmp_path) == "[True]\n"


@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_a_run_may_use_a_pool(method, tmp_path):
    (tmp_path / "script.py").write_text(POOL)
    assert run_python(tmp_path / "script.py", method) == "[18, 32]\n"


def test_the_hash_seed_is_not_the_environments(monkeypatch):
    monkeypatch.setitem(ENVIRONMENT, "PYTHONHASHSEED", "0")
    expected = run_python("-c", "print(hash('gene'))")
    monkeypatch.setenv("PYTHONHASHSEED", "6640")  # as Dask leaves it
    study = compare(lambda seed: {"best": hash("gene")}, {"a": {}}, runs=1)
    assert study.values("a", "best") == [int(expected)]
