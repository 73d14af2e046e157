"""Kernels compile when they are called, and the cache never gives an old one."""

import os
import pickle
import runpy
import subprocess
import sys

import pytest

from deap_mhc._shared._fingerprint import fingerprint, ingredients
from deap_mhc._shared.jit import kernel
from tests._process import ROOT

SOURCES = {
    "far.py": "BASE = 1\n",
    "near.py": """
import enum
from typing import NamedTuple
import numpy as np
from deap_mhc._shared.jit import helper, instruction, kernel
from far import BASE

DERIVED = 10 * BASE
TABLE = np.arange(2000)
PAIR = (3, 4)
UNUSED = 5

class Point(NamedTuple):
    x: int
    y: int

class Colour(enum.IntEnum):
    RED = 6

@instruction("int64(int64)")
def twice(builder, result, value):
    return builder.add(value, value)

@helper
def inner(value, extra=7):
    return twice(value) + TABLE[1000] + PAIR[1] + Point(0, 1).y + Colour.RED + extra

@kernel("int64(int32)")
def callee(value):
    return inner(value) + 100
""",
    "main.py": """
import sys
import near
from deap_mhc._shared.jit import kernel

@kernel("int64(int64)")
def total(value):
    return near.callee(value) + near.DERIVED

@kernel("this would not compile")
def never_called():
    pass

if __name__ == "__main__":
    assert "numba" not in sys.modules
    print(total(0), len(total.compiled.stats.cache_hits))
""",
}


def write(folder, old="", new=""):
    for name, text in SOURCES.items():
        (folder / name).write_text(text.replace(old, new) if old else text)


def test_a_change_two_files_away_is_compiled_and_no_change_is_read_from_the_cache(tmp_path):
    def run():
        environment = {**os.environ, "PYTHONPATH": str(ROOT)}
        command = [sys.executable, "-B", tmp_path / "main.py"]
        return subprocess.check_output(command, env=environment, text=True).split()

    write(tmp_path)
    assert [run(), run()] == [["1128", "0"], ["1128", "1"]]
    (tmp_path / "far.py").write_text("BASE = 2\n")
    assert run() == ["1138", "0"]


@pytest.mark.parametrize(
    ("old", "new", "matters"),
    [
        ("BASE = 1", "BASE = 1.0", True),
        ("np.arange(2000)", "np.arange(2000) + (np.arange(2000) == 1000)", True),
        ("(3, 4)", "(4, 3)", True),
        ("x: int\n    y: int", "y: int\n    x: int", True),
        ("RED = 6", "RED = 8", True),
        ("builder.add", "builder.mul", True),
        ('instruction("int64(int64)")', 'instruction("int32(int32)")', True),
        ("extra=7", "extra=8", True),
        ("int64(int32)", "int64(int8)", True),
        ("+ 100", "- 100", True),
        ("UNUSED = 5", "UNUSED = 6", False),
    ],
)
def test_the_fingerprint_follows_all_that_a_kernel_is_made_of(
    old, new, matters, tmp_path, monkeypatch
):
    def take():
        try:
            return fingerprint(ingredients(runpy.run_path(tmp_path / "main.py")["total"]))
        finally:
            del sys.modules["near"], sys.modules["far"]

    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    write(tmp_path)
    before = take()
    write(tmp_path, old, new)
    assert (take() != before) == matters


@kernel("int64(int64)")
def square(value):
    return value * value


def test_a_kernel_pickles_by_name():
    assert pickle.loads(pickle.dumps(square)) is square
    assert square(3) == 9


def test_a_kernel_that_cannot_be_cached_still_runs():
    names = {"__name__": "nowhere"}
    exec("def cube(value): return value ** 3", names)
    assert kernel("int64(int64)")(names["cube"])(2) == 8
