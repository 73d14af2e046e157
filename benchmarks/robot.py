"""The robot's evaluator beside stepping a tree, and the time to a solved problem."""

import itertools
import random
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from deap import gp

from benchmarks._harness import Pair, Row, Scaling
from benchmarks._size import TINY, sized
from benchmarks.search.rules import run
from problems import robot
from tests.problems.robot_oracle import stepped_score

# The quickest to a solution of the few settings tried. Small populations never solve the second.
_SUBTREE = {"operator": "subtree", "cxpb": 0.5, "mutpb": 0.8, "tournament": 12}
_LARGE_SUBTREE = _SUBTREE | {"cxpb": 0.9, "mutpb": 0.1, "tournament": 7, "population": 4000}


def rows() -> Iterator[Row]:
    small, large = robot.load(), robot.load(_scattered(random.Random(0), 100)[0])
    for name, world, depth, count in (
        ("2pillars, about 15 nodes", small, 3, 20),
        ("2pillars, about 130 nodes", small, 6, 10),
        ("100 x 100 map, about 15 nodes", sized(large, small), 3, 1),
    ):
        yield Pair(
            f"robot evaluation, {name}",
            beside="stepping a compiled tree",
            target=2000,
            make=partial(_trees, depth, count),
            ours=partial(_score_all, world.evaluate),
            theirs=partial(_score_all, partial(stepped_score, map_text=str(world))),
            calls=3,
            per=count,
        )
    for problem, redraws, subtree, calls in (
        ("2pillars", 0, _SUBTREE, 20),
        ("2pillars", 10, _SUBTREE, 20),
        ("multiplexer", 0, _LARGE_SUBTREE, 3),
    ):
        solve = partial(_until_solved, problem=problem, redraws=redraws)
        yield Pair(
            f"a solved {problem}" + (", redraws on both sides" if redraws else ""),
            beside="subtree operators, restarted",
            target=5,
            make=lambda rng: (rng.getrandbits(32),),
            ours=partial(solve, operator="rules"),
            theirs=partial(solve, **subtree),
            calls=calls,
        )
    yield Scaling(
        "robot.load, cells",
        size=1000,
        make=lambda rng, size: _scattered(rng, round(size**0.5)),
        call=robot.load,
    )


def _score_all(evaluate: Callable[[Any], Any], *trees: Any) -> None:
    for tree in trees:
        evaluate(tree)


def _trees(depth: int, count: int, rng: random.Random) -> tuple[Any, ...]:
    random.seed(rng.random())
    return tuple(gp.PrimitiveTree(gp.genFull(robot.PSET, depth, depth)) for _ in range(count))


def _scattered(rng: random.Random, side: int) -> tuple[str]:
    return ("".join("".join(rng.choices("#.", (1, 19), k=side)) + "\n" for _ in range(side)),)


def _until_solved(seed: int, **settings: Any) -> None:
    settings |= sized({}, {"population": 8, "generations": 1})
    next(each for each in itertools.count(seed) if run(each, **settings)["solved"] or TINY)
