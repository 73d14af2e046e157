"""What a region of logic does: the set of inputs on which it gives each result."""

from collections.abc import Sequence

from .._logic.gates import Gate
from .._logic.parts import BRANCH, NO, OUTCOME, TEST, TRUE, YES, Part, Subtree
from .space import InputSet, Space

# The inputs that give each outcome. No set is empty, and a table is never changed once made.
Table = dict[Part, InputSet]

_NO_OUTCOMES: Table = {}


class Expr:
    """A subtree with its meaning: where it is ``true``, and where it reaches ``outcomes``."""

    __slots__ = ("acts", "children", "outcomes", "part", "size", "true")

    def __init__(self, part: Part, children: Sequence["Expr"], space: Space) -> None:
        self.part, self.children = part, children
        self.size = part.size
        self.outcomes = _NO_OUTCOMES
        self.true: InputSet
        role = part.role
        self.acts = role == OUTCOME  # holds an outcome, whether or not an input reaches it
        if not children:
            if role == TEST or role == BRANCH:
                self.true = space.passing[part]
            else:
                self.true = space.everything if role == TRUE else space.nothing
                if role == OUTCOME:
                    self.outcomes = {part: space.everything}
            return
        for child in children:
            self.size += child.size
            if child.acts:
                self.acts = True
        if part.gate:
            self.true = combine(part.gate, children, space)
        else:
            then, otherwise = children[0].true, children[1].true
            self.true = otherwise ^ (space.passing[part] & (then ^ otherwise))
        if self.acts:
            self._collect_outcomes(space)

    def _collect_outcomes(self, space: Space) -> None:
        outcomes: Table = {}
        self.outcomes = outcomes
        for index, child in enumerate(self.children):
            if child.outcomes:
                reached = reaching(self.part, self.children, index, space)
                for outcome, inputs in child.outcomes.items():
                    if inputs := inputs & reached:
                        outcomes[outcome] = outcomes.get(outcome, space.nothing) | inputs
                        self.true ^= self.true & inputs

    def false(self, space: Space) -> InputSet:
        rest = space.everything ^ self.true
        for inputs in self.outcomes.values():
            rest ^= inputs
        return rest

    def differs(self, other: "Expr") -> InputSet:
        """The inputs on which the two give different results."""
        inputs = self.true ^ other.true
        for outcome, mine in self.outcomes.items():
            inputs |= mine ^ other.outcomes[outcome] if outcome in other.outcomes else mine
        for outcome, theirs in other.outcomes.items():
            if outcome not in self.outcomes:
                inputs |= theirs
        return inputs

    def table(self, space: Space, default: Part | None) -> Table:
        """Every result with its inputs. With a ``default``, that is what a truth value means."""
        table = dict(self.outcomes)
        for result, inputs in ((default or YES, self.true), (default or NO, self.false(space))):
            if inputs:
                table[result] = table.get(result, space.nothing) | inputs
        return table

    def walk(self) -> list["Expr"]:
        """All subexpressions, in prefix order."""
        found, pending = [], [self]
        while pending:
            found.append(expr := pending.pop())
            pending += reversed(expr.children)
        return found

    def parts(self) -> Subtree:
        return tuple([expr.part for expr in self.walk()])


def arms(gate: Gate, children: Sequence[Expr], space: Space) -> list[InputSet]:
    """Where a gate is true if its first operand is true, and where if that is false."""
    sets = []
    for operand, negated in gate[1:3]:
        true = space.nothing if operand is None else children[operand].true
        sets.append(true ^ space.everything if negated else true)
    return sets


def combine(gate: Gate, children: Sequence[Expr], space: Space) -> InputSet:
    return gate.on_sets(space.everything, *[child.true for child in children])


def reaching(part: Part, children: Sequence[Expr], index: int, space: Space) -> InputSet:
    """The inputs on which short-circuit evaluation gets to an operand."""
    if not part.gate:
        return space.passing[part] ^ space.everything if index else space.passing[part]
    if index == 0:
        return space.everything
    inputs = children[0].true if part.gate.if_true.operand == index else space.nothing
    return inputs | children[0].false(space) if part.gate.if_false.operand == index else inputs


def parse(parts: Sequence[Part], space: Space) -> Expr:
    stack: list[Expr] = []
    leaves: dict[Part, Expr] = {}
    for part in reversed(parts):
        if arity := part.arity:
            stack[-arity:] = [Expr(part, stack[: -arity - 1 : -1], space)]
        else:
            stack.append(leaves.get(part) or leaves.setdefault(part, Expr(part, (), space)))
    return stack[0]
