"""Encode trees for the kernels."""

import sys
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
from deap import gp

from .._form.writer import node_writer
from .._logic.gates import XOR
from .._logic.grammar import Grammar
from .._logic.parts import BRANCH, OPERATORS, Node, Part
from .._rule import Test
from .constants import is_number
from .grow import Grower
from .sampler import Sampler
from .shape import height
from .words import ARITY_SHIFT, IN_CONDITION, IN_VALUE, LITERAL, NUMBER_SHIFT, ROLES, WORD

_LITERAL_WORD = LITERAL.to_bytes(WORD, sys.byteorder)


class Codebook:
    """What variation knows of rules that give values of one type, and the words of their nodes."""

    def __init__(self, grammar: Grammar, type_: type) -> None:
        self.grammar, self.type_ = grammar, type_
        self.writer, self.grower = grammar.tool(node_writer), grammar.tool(Grower)
        self.sampler = grammar.tool(Sampler) if grammar.samples else None
        self._survey_rules()
        self._number_nodes()

    def _survey_rules(self) -> None:
        grammar, type_ = self.grammar, self.type_
        self.is_untyped = isinstance(grammar.pset, gp.PrimitiveSet)
        self.boolean, self.conditional = grammar.is_boolean(type_), grammar.conditionals.get(type_)
        self.has_rules = _has_rules(grammar, type_)
        self.has_plain_tests = bool(self.conditional or self.boolean)
        self.has_branches = bool(self.grower.pool(type_, 0, BRANCH))
        # The ways to test a threshold, if samples say where thresholds belong.
        self.comparers = [
            each
            for each in (self.sampler.comparers if self.sampler else ())
            if (each.heads[0].args[-1] is type_ if each.is_branch else self.has_plain_tests)
        ]
        # Whether a test that stands as the result counts for its truth value, or is an outcome.
        self.as_truth = self.boolean and bool(
            not self.conditional or grammar.default or self.comparers
        )
        # Whether rules may stand below the root, as the operands of something else.
        self.nests = not self.has_rules or any(
            _has_rules(grammar, slot) for slot in _opaque_slots(grammar)
        )
        # Whether results can be put together in a way that no rule spells, as by xor or a sum.
        self.combines = self.has_rules and any(
            _combines(part, type_) for part in grammar.primitives
        )

    def _number_nodes(self) -> None:
        grammar = self.grammar
        arguments = grammar.case_arguments()
        parts = dict.fromkeys([*arguments, *grammar.terminals, *grammar.primitives])
        self.numbers = {part: number for number, part in enumerate(parts)}
        self.default = self.numbers[grammar.default] if grammar.default else -1
        truths = grammar.cases.truths(arguments) if grammar.cases else np.zeros((0, 0), np.uint8)
        self.cases = np.ascontiguousarray(truths.T)
        # The tests that are one terminal, by key and then truth. Samples give tests other keys.
        self.lone_tests = {
            number: (Test([part.node], False, number), Test([part.node], True, number))
            for part, number in self.numbers.items()
            if not part.arity and not self.sampler
        }
        named = [(part.node.name, self._word(part)) for part in parts]
        named += [(each.name, _LITERAL_WORD) for each in grammar.ephemerals]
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
            return b"".join([words.get(getattr(n, "name", "")) or self._unlisted(n) for n in nodes])

    def _unlisted(self, node: Node) -> bytes:
        """The word for a literal, or a name that two nodes share. A foreign node is refused."""
        grammar = self.grammar
        is_quantity = is_number(node) and node.value not in (0, 1)
        if is_quantity and not (grammar.boolean and grammar.holds_truth(node.ret)):
            return _LITERAL_WORD
        return self._word(grammar.part(node))

    def height(self, nodes: Sequence[Node]) -> int:
        return height(self.encode(nodes))


def _has_rules(grammar: Grammar, type_: type) -> bool:
    return any(grammar.continues(part, type_, False) for part in grammar.primitives)


def _opaque_slots(grammar: Grammar) -> Iterator[type]:
    for part in grammar.primitives:
        if part.role == BRANCH:
            yield from part.node.args[:-2]
        elif part.role not in OPERATORS:
            yield from part.node.args


def _combines(part: Part, type_: type) -> bool:
    if part.role != XOR and part.role in OPERATORS:
        return False
    return part.node.ret is type_ and any(issubclass(type_, slot) for slot in part.node.args)


def codebook_for(grammar: Grammar, tree: gp.PrimitiveTree) -> Codebook:
    return grammar.tool(Codebook, grammar.rule_type(tree))
