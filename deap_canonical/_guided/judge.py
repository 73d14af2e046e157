"""Run subtrees on all samples at once: logic on bit columns, and all else through ``Samples``."""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np

from .._logic.cases import pack
from .._logic.gates import GATES, IF, Gate
from .._logic.grammar import Grammar
from .._logic.parts import BRANCH, FALSE, TRUE, Node, Part
from .._logic.wanted import Wanted
from .ledger import Subtree, without
from .memo import Memo


class CannotRun(Exception):
    """A subtree uses state, or fails on the samples."""


class Spans:
    """Nodes in prefix order, and where each subtree ends."""

    __slots__ = ("_open", "ids", "nodes")

    def __init__(self, nodes: list[Node], ids: tuple[int, ...]) -> None:
        self.nodes, self.ids = nodes, ids
        self._open = list(accumulate([node.arity - 1 for node in nodes], initial=0))
        if self._open[-1] != -1 or self._open.index(-1) != len(nodes):
            raise ValueError("the tree is malformed: its nodes do not match their arities")

    def end(self, start: int) -> int:
        return self._open.index(self._open[start] - 1, start + 1)

    def first_arm(self, start: int) -> int:
        """Where the test of the conditional at ``start`` ends."""
        position = start + 1
        for _ in range(self.nodes[start].arity - 2):
            position = self.end(position)
        return position


class Judge:
    """``labels`` holds the outcome for each of the wanted labels."""

    def __init__(self, grammar: Grammar) -> None:
        assert grammar.samples
        self._grammar, self._samples, self._wanted = grammar, grammar.samples, grammar.tool(Wanted)
        self.everything = self._samples.everything
        self.labels = [Subtree(*each) for each in zip(self._wanted.nodes, self._wanted.rows)]
        self._label_of = {grammar.part(each.nodes[0]): each for each in self.labels if each.nodes}
        self._tests = Memo[Subtree](self._samples.count)
        self._outcomes = Memo[Subtree](self._samples.count)

    def test(self, tree: Spans, start: int, end: int) -> Subtree:
        """A condition, or a branch without its arms, and the samples on which it is true."""
        key = tree.ids[start:end]
        if known := self._tests.get(key):
            return known
        nodes, part = tree.nodes[start:end], self._grammar.part(tree.nodes[start])
        if self._is_logic(part, as_test=True) and end == tree.end(start):
            rows = self._through_logic(tree, start, end, as_test=True)
        elif part.role in (TRUE, FALSE):
            rows = self.everything if part.role == TRUE else 0
        else:
            try:
                rows = pack(self._values(nodes).astype(bool))
            except TypeError:  # pandas.NA has no truth
                raise CannotRun from None
        return self._tests.keep(key, nodes, Subtree(nodes, rows), 1)

    def outcome(self, tree: Spans, start: int, end: int) -> Subtree:
        """A subtree that gives the result, and the samples on which it is right."""
        key = tree.ids[start:end]
        if known := self._outcomes.get(key):
            return known
        nodes, part = tree.nodes[start:end], self._grammar.part(tree.nodes[start])
        if part in self._label_of:
            return self._outcomes.keep(key, nodes, self._label_of[part], 0)
        if self._wanted.is_truth:
            rows = self.test(tree, start, end).rows ^ self.labels[False].rows
        elif self._is_logic(part, as_test=False):
            rows = self._through_logic(tree, start, end, as_test=False)
        elif part.reads and not part.acts and not part.arity:
            rows = 0  # a named outcome that no sample wants
        else:
            rows = pack(np.asarray(self._values(nodes) == self._samples.wanted))
        return self._outcomes.keep(key, nodes, Subtree(nodes, rows), 1)

    def _is_logic(self, part: Part, as_test: bool) -> bool:
        type_ = self._grammar.truth_type if as_test else self._wanted.type_
        return self._grammar.continues(part, type_, as_test)

    def _through_logic(self, tree: Spans, start: int, end: int, as_test: bool) -> int:
        """A conditional chooses between its arms' samples, be they true ones or right ones."""
        leaf = self.test if as_test else self.outcome
        steps: list[Gate | int] = []
        while start < end:
            part = self._grammar.part(tree.nodes[start])
            if not self._is_logic(part, as_test):
                stop = tree.end(start)
                steps.append(leaf(tree, start, stop).rows)
            elif as_test and part.gate:
                stop = start + 1
                steps.append(part.gate)
            else:
                stop = tree.first_arm(start)
                steps += GATES[IF], self.test(tree, start + (part.role != BRANCH), stop).rows
            start = stop
        stack: list[int] = []
        for step in reversed(steps):
            if isinstance(step, Gate):
                step = self._gate(step, [stack.pop() for _ in range(step.arity)])
            stack.append(step)
        return stack[0]

    def _gate(self, gate: Gate, operands: list[int]) -> int:
        if_true, if_false = (
            (0 if operand is None else operands[operand]) ^ (self.everything if negated else 0)
            for operand, negated in (gate.if_true, gate.if_false)
        )
        return (operands[0] & if_true) | without(if_false, operands[0])

    def _values(self, nodes: Sequence[Node]) -> np.ndarray:
        values = self._samples.values([self._grammar.part(node) for node in nodes])
        if values is None:
            raise CannotRun
        return values
