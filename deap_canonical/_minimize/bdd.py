"""Sets of inputs as binary decision diagrams, for logic with too many tests for a truth table."""

import operator
from collections.abc import Callable

from .._rules.rule_list import TooLarge

MOST_TESTS = 256
_MOST_STEPS = 150_000


class Diagrams:
    """Owns the diagrams of one job. Nodes are numbers; 0 is no input and 1 is every input."""

    def __init__(self) -> None:
        self._nodes = [(MOST_TESTS, 0, 0), (MOST_TESTS, 1, 1)]
        self._numbers: dict[tuple[int, int, int], int] = {}
        self._results: dict[tuple[object, int, int], int] = {}
        self.sizes = [0, 1 << MOST_TESTS]
        self.nothing, self.everything = Diagram(self, 0), Diagram(self, 1)

    def passing(self, level: int) -> "Diagram":
        if level >= MOST_TESTS:
            raise TooLarge
        return Diagram(self, self._node(level, 0, 1))

    def _node(self, level: int, low: int, high: int) -> int:
        if low == high:
            return low
        key = level, low, high
        if key not in self._numbers:
            self._numbers[key] = len(self._nodes)
            self._nodes.append(key)
            self.sizes.append((self.sizes[low] + self.sizes[high]) >> 1)
        return self._numbers[key]

    def apply(self, gate: Callable[[int, int], int], a: int, b: int) -> int:
        """Recurses once for each test, so never deeper than MOST_TESTS."""
        if a > b:
            a, b = b, a
        if b < 2:
            return gate(a, b)
        if a == b:
            return 0 if gate is operator.xor else a
        if a == 0:
            return 0 if gate is operator.and_ else b
        if a == 1 and gate is not operator.xor:
            return b if gate is operator.and_ else 1
        result = self._results.get((gate, a, b))
        if result is None:
            if len(self._results) > _MOST_STEPS:
                self._results.clear()  # the caller's next, smaller job starts afresh
                raise TooLarge
            (level_a, low_a, high_a), (level_b, low_b, high_b) = self._nodes[a], self._nodes[b]
            if level_a < level_b:
                low_b = high_b = b
            elif level_b < level_a:
                low_a = high_a = a
            low, high = self.apply(gate, low_a, low_b), self.apply(gate, high_a, high_b)
            result = self._results[gate, a, b] = self._node(min(level_a, level_b), low, high)
        return result

    def levels(self, root: int) -> set[int]:
        seen, pending = set(), [root]
        while pending:
            if (node := pending.pop()) > 1 and node not in seen:
                seen.add(node)
                pending += self._nodes[node][1:]
        return {self._nodes[node][0] for node in seen}


class Diagram:
    """Behaves as the int that a truth table would be."""

    __slots__ = ("_node", "_owner")

    def __init__(self, owner: Diagrams, node: int) -> None:
        self._owner, self._node = owner, node

    def _with(self, gate: Callable[[int, int], int], other: "Diagram") -> "Diagram":
        return Diagram(self._owner, self._owner.apply(gate, self._node, other._node))

    def __and__(self, other: "Diagram") -> "Diagram":
        return self._with(operator.and_, other)

    def __or__(self, other: "Diagram") -> "Diagram":
        return self._with(operator.or_, other)

    def __xor__(self, other: "Diagram") -> "Diagram":
        return self._with(operator.xor, other)

    def __bool__(self) -> bool:
        return self._node != 0

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Diagram) and self._node == other._node

    def __hash__(self) -> int:
        return self._node

    def bit_count(self) -> int:
        return self._owner.sizes[self._node]

    def levels(self) -> set[int]:
        """The variables that it depends on."""
        return self._owner.levels(self._node)
