"""What the tests of a tree give on the user's samples, in the form that the kernels read."""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
from deap import gp

from .._logic.grammar import Grammar
from .._logic.parts import Node
from .._logic.samples import Column, Samples
from .comparers import Comparer, comparers_of, holds, read_threshold
from .scale import Scale
from .shape import leaves
from .walk import Rows
from .words import NUMBER_SHIFT, NUMBERED

# More rows would guide no better, and every new test is run on all that are kept.
_MOST_ROWS = 2048
# At most about 25 MB in all.
_MOST_TESTS, _MOST_SCALES = 4096, 512
# Numbers from here on have no row of truths, so the kernels toss a coin for them.
_UNSETTLED = 1 << 30
_BELOW_NUMBER = (1 << NUMBER_SHIFT) - 1


def text_of(nodes: Sequence[Node]) -> Hashable:
    """What equal subtrees share. An ephemeral constant's name would not tell its value."""
    return tuple([n.conv_fct(n.value) if isinstance(n, gp.Terminal) else n.name for n in nodes])


class Sampler:
    """Runs tests on a fixed part of the samples. What it remembers only saves time."""

    def __init__(self, grammar: Grammar) -> None:
        assert grammar.samples
        self.grammar, self._samples = grammar, grammar.samples
        if grammar.samples.count > _MOST_ROWS:
            rows = np.random.default_rng(0).choice(grammar.samples.count, _MOST_ROWS, replace=False)
            columns = [column[rows] for column in grammar.samples.columns]
            self._samples = Samples(grammar.survey, columns)
        self.count = self._samples.count
        self.comparers: list[Comparer] = comparers_of(grammar)
        self._truths: dict[Hashable, bytes | None] = {}
        self._scales: dict[Hashable, Scale | None] = {}

    def scale(self, nodes: list[Node]) -> Scale | None:
        """The values of an input or an expression. None if they depend on state."""
        text = text_of(nodes)
        if text not in self._scales:
            values = self._values(nodes)
            _remember(self._scales, _MOST_SCALES, text, None if values is None else Scale(values))
        return self._scales[text]

    def truths(self, test: list[Node], text: Hashable) -> bytes | None:
        """A byte for each row. None if the test depends on state, which no sample settles."""
        if text not in self._truths:
            values = self._compare(test)
            values = self._values(test) if values is None else values
            _remember(
                self._truths, _MOST_TESTS, text, None if values is None else _as_bytes(values)
            )
        return self._truths[text]

    def number(
        self, trees: Sequence[tuple[list[Node], bytes]], plain_tests: bool
    ) -> tuple[list[bytes], Rows]:
        """The trees' words with equal leaves numbered alike, and the truths of each test."""
        numbers: dict[Hashable, int] = {}
        codes: list[bytes] = []
        table: list[bytes] = []
        for tree, code in trees:
            words = memoryview(bytearray(code)).cast("q")
            for start, end, is_branch in leaves(code).tolist():
                text = text_of(nodes := tree[start:end])
                if text not in numbers:
                    is_test = is_branch or (plain_tests and self.grammar.holds_truth(nodes[0].ret))
                    if is_test and (truths := self.truths(nodes, text)):
                        numbers[text] = len(table)
                        table.append(truths)
                    else:
                        numbers[text] = _UNSETTLED + len(numbers)
                flags = words[start] & _BELOW_NUMBER | NUMBERED
                words[start] = flags | numbers[text] << NUMBER_SHIFT
            codes.append(words.tobytes())
        return codes, np.ndarray((len(table), self.count), np.uint8, bytearray().join(table))

    def _compare(self, test: list[Node]) -> Column | None:
        """A threshold on a number needs no call of the set's primitives."""
        found = read_threshold(test, 0, self.comparers)
        if found and found.end == len(test):
            scale = self.scale(test[found.operand])
            if scale and scale.levels:
                return holds(found.comparer.relation, scale.values, test[found.constant].value)
        return None

    def _values(self, nodes: list[Node]) -> Column | None:
        return self._samples.values([self.grammar.part(node) for node in nodes])


def _as_bytes(values: Column) -> bytes | None:
    try:
        return values.astype(bool, copy=False).tobytes()
    except (TypeError, ValueError):  # a missing value that has no truth, such as pandas.NA
        return None


def _remember(memory: dict[Hashable, Any], most: int, text: Hashable, value: Any) -> None:
    if len(memory) >= most:
        memory.clear()
    memory[text] = value
