"""Follow one input through a tree, to the rule that decides it.

This reads only as far as that rule, so that varying a tree costs less than parsing it.
"""

from typing import Any, NamedTuple

from deap.gp import Primitive

from ._grow import Rng
from ._limits import subtree_end
from ._logic import Logic
from ._parts import AND, BRANCH, FALSE, GATES, IF, NAND, NOR, NOT, OR, OUTCOME, TRUE, XOR, Node
from ._regions import continues
from ._writer import Literal

# Tests by key, each with the result that it had.
Tests = dict[Any, Literal]
_SKIP_ELSE = "skip else"


class Input:
    """An input drawn at random: one of the cases, with a coin for any other test."""

    __slots__ = ("_case", "_masks", "_rng", "results")

    def __init__(self, logic: Logic, rng: Rng) -> None:
        self._rng = rng
        self._masks = logic.cases.arguments if logic.cases else {}
        self._case = int(rng.random() * logic.cases.count) if logic.cases else 0
        self.results: Tests = {}

    def test(self, key: Any, code: list[Node]) -> Literal:
        mask = self._masks.get(key)
        truth = self._rng.random() < 0.5 if mask is None else mask >> self._case & 1 == 1
        self.results[key] = literal = code, truth
        return literal


class Firing(NamedTuple):
    """The rule that decides an input."""

    tests: Tests  # those of the rule's own condition
    path: Tests  # all that were made on the way
    outcome: list[Node] | bool
    start: int  # of the rule
    leaf: int  # the subtree that gave the outcome
    leaf_end: int


def key_of(code: list[Node], logic: Logic) -> Any:
    if len(code) == 1 and id((part := logic.part(code[0])).node) in logic.by_id:
        return part
    return tuple([node.name if isinstance(node, Primitive) else node.format() for node in code])


def trace(tree: Any, logic: Logic, type_: type, given: Input) -> Firing:
    known = logic.by_id.get
    boolean = logic.is_boolean(type_)
    own: Tests = {}
    path: Tests = {}
    position = start = 0
    while True:
        node = tree[position]
        part = known(id(node)) or logic.part(node)
        role = part.role
        if not own:
            start = position
        made: Tests = {}
        leaf = position
        if role == IF and node.ret is type_:
            truth, position = _evaluate(tree, position + 1, logic, given, made)
        elif role == BRANCH and node.ret is type_:
            position = subtree_end(tree, position + 1, part.arity - 2)
            truth = _make(tree[leaf:position], logic, given, made)
        elif boolean and (role == AND or role == OR):
            # Read as a rule: or(a, b) is if(a, true, b), and(a, b) is if(not a, false, b).
            truth, position = _evaluate(tree, position + 1, logic, given, made)
            if truth == (role == AND):
                path.update(made)
                continue
        elif boolean and role != OUTCOME and _is_condition(role, logic, type_):
            truth, position = _evaluate(tree, position, logic, given, made)
        else:
            position = subtree_end(tree, leaf)
            return Firing(own, path, tree[leaf:position], start, leaf, position)
        path.update(made)
        if truth is None:
            own.update(made)
            return Firing(own, path, [tree[position]], start, position, position + 1)
        if role != IF and role != BRANCH:
            own.update(made)
            outcome = [logic.default.node] if logic.default else truth
            return Firing(own, path, outcome, start, leaf, subtree_end(tree, leaf))
        if truth:
            own.update(made)
        else:
            position = subtree_end(tree, position)


def _is_condition(role: str, logic: Logic, type_: type) -> bool:
    """Whether a Boolean leaf counts for its truth value, and not as an outcome to copy."""
    return role in GATES or logic.default is not None or type_ not in logic.conditionals


def _make(code: list[Node], logic: Logic, given: Input, made: Tests) -> bool:
    key = key_of(code, logic)
    made[key] = literal = given.results.get(key) or given.test(key, code)
    return literal[1]


def _evaluate(
    tree: Any, position: int, logic: Logic, given: Input, made: Tests
) -> tuple[bool | None, int]:
    """A condition's value and its end or, if it reaches an action, None and the action's place."""
    known = logic.by_id.get
    results = given.results
    # What remains to do with the value of the operand being evaluated.
    waiting: list[str] = []
    while True:
        node = tree[position]
        part = known(id(node))
        if part is None:
            part = logic.part(node)
        role = part.role
        if part.arity:
            if role in GATES or (role == IF and continues(part, logic, node.ret, True)):
                waiting.append(role)
                position += 1
                continue
            end = subtree_end(tree, position)
            code = tree[position:end]
            if role == BRANCH:
                # Only a branch without its arms may head a literal's code.
                key = key_of(code, logic)
                truth = (results.get(key) or given.test(key, code))[1]
            else:
                truth = _make(code, logic, given, made)
            position = end
        elif role == OUTCOME:
            return None, position
        else:
            position += 1
            if role == TRUE or role == FALSE:
                truth = role == TRUE
            else:
                made[part] = literal = results.get(part) or given.test(part, [node])
                truth = literal[1]
        while waiting:
            role = waiting.pop()
            if role == AND or role == OR or role == NAND or role == NOR:
                if role == NAND or role == NOR:
                    waiting.append(NOT)
                if truth == (role == AND or role == NAND):
                    break
                position = subtree_end(tree, position)
            elif role == NOT:
                truth = not truth
            elif role == IF:
                if truth:
                    waiting.append(_SKIP_ELSE)
                else:
                    position = subtree_end(tree, position)
                break
            elif role == XOR:
                if truth:
                    waiting.append(NOT)
                break
            else:
                position = subtree_end(tree, position)
        else:
            return truth, position
