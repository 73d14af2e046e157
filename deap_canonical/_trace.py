"""Follow one random input through a tree, to the rule that decides it."""

from typing import Any

from ._codebook import Codebook, kernels
from ._grow import Rng
from ._parts import Node
from ._writer import Literal

# Tests by key, each with the result that it had. The key of a branch's test is negative.
Tests = dict[int, Literal]
Outcome = list[Node] | bool

_HEAD = 5


class Firing:
    """The rule at ``start``, whose outcome comes from the subtree ``leaf:leaf_end``."""

    __slots__ = ("_fields", "_tree", "leaf", "leaf_end", "outcome", "start")

    def __init__(self, tree: Any, book: Codebook, fields: list[int]) -> None:
        self._tree, self._fields = tree, fields
        _, self.start, self.leaf, self.leaf_end, truth = fields[:_HEAD]
        self.outcome: Outcome
        if truth < 0:
            self.outcome = tree[self.leaf : self.leaf_end]
        else:
            self.outcome = [book.logic.default.node] if book.logic.default else truth == 1

    def tests(self, whole_path: bool = False) -> Tests:
        """Those of the rule's own condition, or all that were made on the way to it."""
        tree, fields = self._tree, self._fields
        tests = {}
        for at in range(_HEAD, len(fields), 4):
            flags = fields[at + 3]
            if flags > 1 or whole_path:
                tests[fields[at]] = tree[fields[at + 1] : fields[at + 2]], flags & 1 == 1
        return tests


def draw_input(rng: Rng) -> int:
    return int(rng.random() * 2**52)


def trace(book: Codebook, given: int, code: bytes, other: bytes = b"", tries: int = 1) -> list[int]:
    """The fields of one firing, or of two that differ; see ``_kernels.trace``."""
    return (
        kernels()
        .trace(code, other, book.cases, given, tries, book.boolean, book.copies_tests, book.default)
        .tolist()
    )
