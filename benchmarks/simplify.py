"""`simplify` beside sympy's `simplify_logic`."""

import random
import signal
from collections.abc import Iterator
from functools import partial
from typing import Any

import sympy
from deap import gp

from benchmarks._harness import Pair, Row
from benchmarks._tree_inputs import PSETS
from deap_canonical import Logic, simplify

PSET = PSETS["Boolean"]
LOGIC = Logic(PSET, boolean=True)
_PATIENCE = 5
_GATES = {"and_": sympy.And, "or_": sympy.Or, "not_": sympy.Not, "if_then_else": sympy.ITE}


def rows() -> Iterator[Row]:
    for inputs, calls in ((6, 20), (8, 8), (9, 4), (11, 2)):
        yield Pair(
            f"simplify, {inputs} inputs",
            beside=f"sympy's simplify_logic, stopped at {_PATIENCE} s",
            target=100,
            make=partial(_tree, inputs),
            make_theirs=lambda rng, inputs=inputs: (to_sympy(*_tree(inputs, rng)),),
            ours=partial(simplify, logic=LOGIC),
            theirs=simplify_logic,
            calls=calls,
        )


def simplify_logic(formula: Any) -> Any:
    """At 11 inputs sympy can take minutes, so it is stopped, which only flatters its time."""
    signal.signal(signal.SIGPROF, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_PROF, _PATIENCE)
    try:
        # Without force, sympy gives up past 8 inputs.
        return sympy.simplify_logic(formula, force=True)
    except KeyboardInterrupt:
        return formula
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


def to_sympy(tree: Any) -> Any:
    stack: list[Any] = []
    for node in reversed(tree):
        if node.arity:
            stack.append(_GATES[node.name](*[stack.pop() for _ in range(node.arity)]))
        else:
            is_input = isinstance(node.value, str)
            stack.append(sympy.Symbol(node.value) if is_input else sympy.S(bool(node.value)))
    return stack[0]


def _tree(inputs: int, rng: random.Random) -> tuple[Any, ...]:
    """A full tree of depth 5, about 80 nodes, whose simplified form still reads every input."""
    random.seed(rng.random())
    leaves = [PSET.mapping[name] for name in PSET.arguments[:inputs]]
    while True:
        nodes = gp.genFull(PSET, 5, 5)
        tree = gp.PrimitiveTree(node if node.arity else rng.choice(leaves) for node in nodes)
        if len({node.name for node in simplify(tree, logic=LOGIC) if not node.arity}) >= inputs:
            return (tree,)
