"""The stack machine beside a compiled DEAP tree, and how it and its problems scale."""

import operator
import random
from collections.abc import Iterator
from typing import Any

import numpy as np
from deap import base, gp

from benchmarks._harness import Pair, Row, Scaling
from problems import parity, regression
from problems.stack_machine import Gene, Machine

_ARITHMETIC = {"ADD": operator.add, "SUB": operator.sub, "MUL": operator.mul}
_INPUTS = ["ARG0", "ARG1"]
_LENGTH = 50


def _program(
    rng: random.Random, size: int, inputs: Any = _INPUTS, operations: Any = _ARITHMETIC
) -> list[Gene]:
    """A program in which every instruction feeds the result, the costliest kind."""
    program, depth = [], 0
    while len(program) < size - 1 or depth > 1:
        push = depth < 2 or (rng.random() < 0.5 and len(program) + depth < size)
        program.append(rng.choice(list(inputs if push else operations)))
        depth += 1 if push else -1
    return program


def rows() -> Iterator[Row]:
    machine, pset = Machine(_INPUTS), gp.PrimitiveSet("MAIN", len(_INPUTS))
    for name, function in _ARITHMETIC.items():
        pset.addPrimitive(function, 2, name)

    def cases(rng: random.Random, count: int) -> Any:
        return np.random.default_rng(rng.getrandbits(32)).uniform(-1, 1, (count, len(_INPUTS)))

    def as_tree(rng: random.Random) -> gp.PrimitiveTree:
        return gp.PrimitiveTree(pset.mapping[gene] for gene in reversed(_program(rng, _LENGTH)))

    for count in (100, 10_000):
        columns = machine.columns(cases(random.Random(count), count))
        yield Pair(
            f"stack machine, {_LENGTH} instructions on {count:,} cases",
            beside="gp.compile on numpy columns",
            target=2,
            make=lambda rng, columns=columns: (_program(rng, _LENGTH), columns),
            make_theirs=lambda rng, columns=columns: (as_tree(rng), columns),
            ours=machine.run_columns,
            theirs=lambda tree, columns: gp.compile(tree, pset)(*columns),
        )
    yield Scaling(
        "stack machine, by instructions",
        size=_LENGTH,
        make=lambda rng, size: (_program(rng, size), cases(rng, 100)),
        call=machine.run,
    )
    yield Scaling(
        "stack machine, by cases",
        size=1000,
        make=lambda rng, size: (_program(rng, _LENGTH), cases(rng, size)),
        call=machine.run,
    )
    yield Scaling(
        "formula", size=_LENGTH, make=lambda rng, size: (_program(rng, size),), call=machine.formula
    )
    yield Scaling(
        "formula, repeated squaring",
        size=_LENGTH,
        make=lambda rng, size: (["ARG0", *["DUP", "MUL"] * (size // 2)],),
        call=machine.formula,
    )
    fit = regression.register(base.Toolbox(), function="pagie1")
    yield Scaling(
        "regression evaluate",
        size=_LENGTH,
        make=lambda rng, size: (_program(rng, size, fit.machine.inputs),),
        call=fit.evaluate,
    )
    even = parity.Parity(10)
    yield Scaling(
        "parity evaluate, 10 bits",
        size=_LENGTH,
        make=lambda rng, size: (_program(rng, size, even.machine.inputs, ["AND", "OR", "XOR"]),),
        call=even.evaluate,
    )
