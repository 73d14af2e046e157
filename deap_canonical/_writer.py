"""Spell conditions and rules with whichever primitives a set has."""

from collections.abc import Mapping, Sequence
from typing import Any

from ._parts import AND, FALSE, IF, NAND, NOR, NOT, OR, TRUE, XOR, OverBudget

# Prefix code, as parts or as nodes.
Code = list[Any]
# Code, and the truth value that it must have.
Literal = tuple[Code, bool]

# Gates that can stand in for AND and OR, with the signs of their operands and result.
_SPELLINGS = {
    AND: [(AND, True, True), (NOR, False, True), (NAND, True, False), (OR, False, False)],
    OR: [(OR, True, True), (NAND, False, True), (NOR, True, False), (AND, False, False)],
}


class Writer:
    """Writes with ``symbols``, which maps roles to items, and raises OverBudget if it cannot."""

    def __init__(self, symbols: Mapping[str, Any]) -> None:
        self.symbols = symbols
        self._spelling = {
            role: next(((symbols[s[0]], *s[1:]) for s in spellings if s[0] in symbols), None)
            for role, spellings in _SPELLINGS.items()
        }
        has = symbols.keys()
        self.negates = bool(has & {NOT, NAND, NOR}) or has >= {XOR, TRUE}
        self.conjoins = self.negates and self._spelling[AND] is not None

    def signed(self, literal: Literal, spare: Code | None = None) -> Code:
        """The literal as code. ``spare`` is any short test, to make a missing constant from."""
        code, truth = literal
        if truth:
            return code
        symbols = self.symbols
        if NOT in symbols:
            return [symbols[NOT], *code]
        for gate, constant in ((XOR, TRUE), (NAND, TRUE), (NOR, FALSE)):
            if gate in symbols and constant in symbols:
                return [symbols[gate], *code, symbols[constant]]
        for gate in (NAND, NOR):
            if gate in symbols:
                # Repeating a long operand would double the tree at every level.
                item = symbols[gate]
                if spare and len(code) > 3 * len(spare) + 2:
                    return [item, *code, item, *spare, item, *spare, *spare]
                return [item, *code, *code]
        if symbols.keys() >= {IF, TRUE, FALSE}:
            return [symbols[IF], *code, symbols[FALSE], symbols[TRUE]]
        raise OverBudget

    def join(self, role: str, operands: Sequence[Literal], spare: Code | None = None) -> Literal:
        """The AND or OR of the operands, tested in their order."""
        if len(operands) == 1:
            return operands[0]
        spelling = self._spelling[role]
        if spelling is None:
            raise OverBudget
        gate, inner, outer = spelling
        if inner and outer:
            code = []
            for operand in operands[:-1]:
                code.append(gate)
                code += operand[0] if operand[1] else self.signed(operand, spare)
            return code + self.signed(operands[-1], spare), True
        spare = spare or operands[0][0]
        code, truth = operands[-1]
        for other, sign in reversed(operands[:-1]):
            first = self.signed((other, sign == inner), spare)
            code, truth = [gate, *first, *self.signed((code, truth == inner), spare)], outer
        return code, truth

    def conjunction(self, literals: Sequence[Literal]) -> Code:
        return self.signed(self.join(AND, literals), literals[0][0])

    def constant(self, truth: bool, known: Sequence[Literal]) -> Code:
        """Code that has the value ``truth`` wherever the literals of ``known`` hold."""
        role = TRUE if truth else FALSE
        if role in self.symbols:
            return [self.symbols[role]]
        for code, sign in reversed(known):
            if sign == truth or self.negates:
                return self.signed((code, sign == truth))
        raise OverBudget

    def tautology(self, truth: bool, spare: Code) -> Code:
        """Code that always has the value ``truth``."""
        if (TRUE if truth else FALSE) in self.symbols:
            return self.constant(truth, ())
        return self.signed(self.join(OR if truth else AND, [(spare, True), (spare, False)]), spare)
