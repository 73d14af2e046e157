"""Encode trees for the kernels.

A node's word holds its role in bits 0-3, flags in 4-6, arity in 8-23 and number from bit 32.
"""

import functools
import sys
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from ._parts import AND, BRANCH, FALSE, IF, NAND, NOR, NOT, OR, OUTCOME, TRUE, XOR, Node, Part

if TYPE_CHECKING:
    from ._logic import Logic

ROLES = (TRUE, FALSE, OUTCOME, NOT, AND, OR, XOR, NAND, NOR, IF, BRANCH)
WORD = 8
IN_VALUE, IN_CONDITION, LITERAL = 16, 32, 64


@functools.cache
def kernels() -> Any:
    """Loaded on first use, since importing numba takes a while."""
    from . import _kernels

    return _kernels


class Codebook:
    """The words of a set's nodes, for trees whose rules give values of one type."""

    def __init__(self, logic: "Logic", type_: type) -> None:
        self.logic, self.type_ = logic, type_
        self.boolean = logic.is_boolean(type_)
        self.conditional = logic.conditionals.get(type_)
        # Whether a test that stands as the result is an outcome, or counts for its truth value.
        self.copies_tests = bool(self.conditional) and not logic.default
        arguments = logic.cases.arguments if logic.cases else {}
        parts = dict.fromkeys([*arguments, *logic.terminals, *logic.primitives])
        self.numbers = {part: number for number, part in enumerate(parts)}
        self.default = self.numbers[logic.default] if logic.default else -1
        self.cases = logic.cases.argument_rows() if logic.cases else np.zeros((0, 0), np.uint8)
        named = [(part.node.name, self._word(part)) for part in parts]
        named += [(each.name, LITERAL.to_bytes(WORD, sys.byteorder)) for each in logic.ephemerals]
        uses = Counter(name for name, _ in named)
        self._by_name = {name: word for name, word in named if uses[name] == 1}

    def _word(self, part: Part) -> bytes:
        word = ROLES.index(part.role) + 1 if part.role in ROLES else 0
        word |= IN_VALUE * self.logic.continues(part, self.type_, False)
        word |= IN_CONDITION * self.logic.continues(part, self.type_, True)
        word |= self.numbers[part] << 32 if part in self.numbers else LITERAL
        return (word | part.arity << 8).to_bytes(WORD, sys.byteorder)

    def encode(self, nodes: Sequence[Node]) -> bytes:
        words = self._by_name
        try:
            return b"".join([words[node.name] for node in nodes])
        except (KeyError, AttributeError):
            # A name that two nodes share, a literal from from_string, or a foreign node.
            find = self.logic.part
            return b"".join([words.get(find(n).node.name) or self._word(find(n)) for n in nodes])
