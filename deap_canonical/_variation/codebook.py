"""Encode trees for the kernels."""

import sys
from collections import Counter
from collections.abc import Sequence

import numpy as np
from deap import gp

from .._form.writer import node_writer
from .._logic.grammar import Grammar
from .._logic.parts import Node, Part
from .._rule import Test
from .grow import Grower
from .shape import height
from .words import ARITY_SHIFT, IN_CONDITION, IN_VALUE, LITERAL, NUMBER_SHIFT, ROLES, WORD


class Codebook:
    """The words of a set's nodes, for trees whose rules give values of one type."""

    def __init__(self, grammar: Grammar, type_: type) -> None:
        self.grammar, self.type_ = grammar, type_
        self.boolean = grammar.is_boolean(type_)
        self.is_untyped = isinstance(grammar.pset, gp.PrimitiveSet)
        self.conditional = grammar.conditionals.get(type_)
        # Whether a test that stands as the result counts for its truth value, or is an outcome.
        self.as_truth = self.boolean and (not self.conditional or bool(grammar.default))
        self.writer, self.grower = grammar.tool(node_writer), grammar.tool(Grower)
        arguments = grammar.case_arguments()
        parts = dict.fromkeys([*arguments, *grammar.terminals, *grammar.primitives])
        self.numbers = {part: number for number, part in enumerate(parts)}
        # The tests that are one terminal, by key and then truth. Sharing them spares making them.
        self.lone_tests = {
            number: (Test([part.node], False, number), Test([part.node], True, number))
            for part, number in self.numbers.items()
            if not part.arity
        }
        self.default = self.numbers[grammar.default] if grammar.default else -1
        self.cases = (
            grammar.cases.truths(arguments) if grammar.cases else np.zeros((0, 0), np.uint8)
        )
        named = [(part.node.name, self._word(part)) for part in parts]
        named += [(each.name, LITERAL.to_bytes(WORD, sys.byteorder)) for each in grammar.ephemerals]
        uses = Counter(name for name, _ in named)
        self._by_name = {name: word for name, word in named if uses[name] == 1}

    def _word(self, part: Part) -> bytes:
        word = ROLES.index(part.role) if part.role in ROLES else 0
        word |= IN_VALUE * self.grammar.continues(part, self.type_, False)
        word |= IN_CONDITION * self.grammar.continues(part, self.type_, True)
        word |= self.numbers[part] << NUMBER_SHIFT if part in self.numbers else LITERAL
        return (word | part.arity << ARITY_SHIFT).to_bytes(WORD, sys.byteorder)

    def encode(self, nodes: Sequence[Node]) -> bytes:
        words = self._by_name
        try:
            return b"".join([words[node.name] for node in nodes])
        except (KeyError, AttributeError):
            # A name that two nodes share, a literal from from_string, or a foreign node.
            find = self.grammar.part
            return b"".join([words.get(find(n).node.name) or self._word(find(n)) for n in nodes])

    def height(self, nodes: Sequence[Node]) -> int:
        return height(self.encode(nodes))


def codebook_for(grammar: Grammar, tree: gp.PrimitiveTree) -> Codebook:
    return grammar.tool(Codebook, grammar.rule_type(tree))
