"""Whole commands, start-up included, and the study's own bookkeeping."""

import io
import random
import subprocess
import sys
import tempfile
import time
from contextlib import redirect_stderr
from functools import partial

from benchmarks._harness import Pair, Scaling, Single
from benchmarks._size import sized
from problems.studies import Study, compare


def deap_study(*arguments):
    command = [sys.executable, "-m", "problems.cli", *map(str, arguments)]
    subprocess.run(command, check=True, capture_output=True)


def robot_study(jobs, runs, seed):
    deap_study("robot", "--operator", "paper", "--runs", runs, "--seed", seed, "--jobs", jobs)


def instant_run(seed):
    return {"best": random.random(), "solved": seed % 2, "best_by_generation": [0.5] * 50}


def store_and_resume(runs):
    with tempfile.TemporaryDirectory() as folder, redirect_stderr(io.StringIO()):
        for _ in range(2):
            compare(instant_run, {"a": {}}, runs=runs, jobs=1, out=folder, resume=True)


def two_configurations(rng, runs):
    return (Study({name: [instant_run(seed) for seed in range(runs)] for name in "ab"}),)


def rows():
    wall = time.perf_counter
    yield Pair(
        "deap-study robot, 100 runs on two workers",
        beside="one worker",
        target=1.8,
        make=lambda rng: (sized(100, 2), rng.randrange(10**6)),
        ours=partial(robot_study, 2),
        theirs=partial(robot_study, 1),
        calls=1,
        warm_up=False,
        clock=wall,
    )
    for arguments in ["--help"], ["robot", "--generations", "1"]:
        name = " ".join(["deap-study", *arguments])
        yield Single(name, call=partial(deap_study, *arguments), clock=wall)
    yield Scaling(
        "compare: store runs, then resume",
        size=100,
        make=lambda rng, n: (n,),
        call=store_and_resume,
    )
    yield Scaling("a study's tables", size=100, make=two_configurations, call=str)
