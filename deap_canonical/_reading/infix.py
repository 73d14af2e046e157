"""Write expressions in infix form, for reading or as Python."""

import operator
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from .._logic.comparisons import ALWAYS, GREATER, LESS, RELATION_OF, SIGNS, UNORDERED, mirrored
from .._logic.gates import AND, GATES, IF, NOT, OR, XOR
from .._logic.grammar import Grammar
from .._logic.parts import BRANCH, OUTCOME, TRUE, Part, is_named, unfold
from .._logic.tracing import argument
from .._minimize.intervals import Compared, Side, compared
from .._minimize.meaning import Expr

_XOR, _TERNARY, _OR, _AND, _NOT, _COMPARISON, _SUM, _PRODUCT, _ATOM = range(9)
_LEVELS = {AND: _AND, OR: _OR, XOR: _XOR}
_SIGNS: dict[Any, tuple[str, int]] = {
    function: (sign, level)
    for sign, level, *functions in (
        ("+", _SUM, operator.add, np.add),
        ("-", _SUM, operator.sub, np.subtract),
        ("*", _PRODUCT, operator.mul, np.multiply),
        ("/", _PRODUCT, operator.truediv, np.divide),
    )
    for function in functions
} | {function: (SIGNS[relation], _COMPARISON) for function, relation in RELATION_OF.items()}


class _Text(NamedTuple):
    text: str
    level: int = _ATOM  # how tightly it binds

    def at(self, level: int) -> str:
        return self.text if self.level >= level else f"({self.text})"


class _Junction(NamedTuple):
    """An AND or an OR that is not yet text, since more operands may join it."""

    role: str
    operands: list[_Text | Compared]


def plain(value: Any) -> str:
    """A literal for reading: numpy's scalars without their type."""
    return str(value) if isinstance(value, np.number | np.bool_) else repr(_python(value))


def _python(value: Any) -> Any:
    return value.item() if isinstance(value, np.str_) else value


class Infix:
    """With ``literal``, which writes constants as source, the text runs as Python.

    ``names`` gathers what it then needs from the set.
    """

    def __init__(self, grammar: Grammar, literal: Callable[[Any], str] | None = None) -> None:
        self._grammar, self._python, self._literal = grammar, bool(literal), literal or plain
        self.names: dict[str, None] = {}

    def __call__(self, expr: Expr) -> str:
        """Negations move down to the tests, where a comparison can take them in."""
        exprs, truths, pending = expr.walk(), [], [True]
        for each in exprs:
            truths.append(truth := pending.pop())
            pending += [_operand_truth(each.part.role, truth)] * len(each.children)
        stack: list[_Text | Compared | _Junction] = []
        for each, truth in zip(reversed(exprs), reversed(truths)):
            part, operands = each.part, [stack.pop() for _ in each.children]
            if not operands:
                stack.append(self._test(part, truth))
            elif part.role == NOT:
                stack += operands
            elif junction := _junction(part.role, truth):
                stack.append(self._joined(junction, operands))
            else:
                head = [self._test(part, True)] if part.role == BRANCH else []
                texts = [self._text(operand) for operand in [*head, *operands]]
                stack.append(_signed(self._gate(IF if head else part.role, texts), truth))
        return self._text(stack[0]).text

    def _test(self, part: Part, truth: bool) -> _Text | Compared:
        if part.node is None and not part.inner:
            return _Text(str((part.role == TRUE) == truth))
        each = compared(part) if part.role != OUTCOME else None
        if each and (each.relation in SIGNS or ALWAYS - each.relation in SIGNS):
            return each if truth else each._replace(relation=ALWAYS - each.relation)
        return _signed(self._opaque(unfold([part])), truth)

    def _joined(self, role: str, operands: Sequence[_Text | Compared | _Junction]) -> _Junction:
        joined = _Junction(role, [])
        for each in operands:
            if not isinstance(each, _Junction):
                joined.operands.append(each)
            else:
                joined.operands.extend(each.operands if each.role == role else [self._text(each)])
        return joined

    def _text(self, item: _Text | Compared | _Junction) -> _Text:
        if isinstance(item, _Text):
            return item
        if isinstance(item, Compared):
            return self._comparison(item)
        operands = self._with_ranges(item.operands) if item.role == AND else item.operands
        texts = [self._text(operand) for operand in operands]
        return texts[0] if len(texts) == 1 else self._gate(item.role, texts)

    def _comparison(self, each: Compared) -> _Text:
        truth = each.relation in SIGNS
        sign = SIGNS[each.relation if truth else ALWAYS - each.relation]
        right = _Text(self._literal(each.right)) if each.has_constant else self._opaque(each.right)
        text = f"{self._opaque(each.left).at(_SUM)} {sign} {right.at(_SUM)}"
        return _signed(_Text(text, _COMPARISON), truth)

    def _with_ranges(self, operands: list[_Text | Compared]) -> list[_Text | Compared]:
        """Where one test rules NaN out, ``not x < 1`` is ``x >= 1``; and two bounds are a range."""
        bounds = {
            index: each
            for index, each in enumerate(operands)
            if isinstance(each, Compared) and each.has_constant and not each.left[0].acts
        }
        numbers = {each.left for each in bounds.values() if not each.relation & UNORDERED}
        merged: dict[int, _Text | Compared] = dict(enumerate(operands))
        lower: dict[Side, int] = {}
        upper: dict[Side, int] = {}
        for index, each in bounds.items():
            direction = each.relation & (LESS + GREATER)
            if each.left in numbers and direction in (LESS, GREATER):
                merged[index] = bounds[index] = each._replace(relation=each.relation & ~UNORDERED)
                (upper if direction == LESS else lower)[each.left] = index
        for side in [side for side in lower if side in upper]:
            low, high = bounds[lower[side]], self._comparison(bounds[upper[side]])
            text = f"{self._literal(low.right)} {SIGNS[mirrored(low.relation)]} {high.text}"
            merged[min(lower[side], upper[side])] = _Text(text, _COMPARISON)
            del merged[max(lower[side], upper[side])]
        return list(merged.values())

    def _opaque(self, parts: Sequence[Part]) -> _Text:
        # A branch stands for its test: as Python, it chooses between True and False.
        stack = [_Text("False"), _Text("True")] if self._python else []
        # Infix logic would not pass an action on.
        as_calls = any(part.role == OUTCOME for part in parts)
        for part in reversed(parts):
            operands = [stack.pop() for _ in range(min(part.arity, len(stack)))]
            if not as_calls and self._is_infix(part):
                stack.append(self._gate(part.role, operands))
            elif part.role == BRANCH and not self._python and len(operands) == part.arity:
                test = self._call(part, operands[:-2])
                stack.append(self._gate(IF, [test, *operands[-2:]]))
            else:
                stack.append(self._call(part, operands))
        return stack[-1]

    def _is_infix(self, part: Part) -> bool:
        if (
            not part.gate
            or not part.meaning
            or self._grammar.survey.options.declared_role(part.node)
        ):
            return False
        if self._python:  # Python's own gates give other types than numpy's, which a sum can tell
            return (
                part.role == IF and part.meaning.takes_scalars and part.meaning.conditional() == IF
            )
        return part.role == IF or self._grammar.boolean

    def _call(self, part: Part, operands: Sequence[_Text]) -> _Text:
        node, meaning = part.node, part.meaning
        if not meaning:
            if is_named(node) and node.value not in self._grammar.pset.arguments:
                self.names[node.value] = None
            return _Text(node.value if is_named(node) else self._literal(node.value))
        head, sides = meaning.term or (None, ())
        if part.role == BRANCH and meaning.comparison and len(operands) == 2 == part.arity - 2:
            relation, *both = meaning.comparison
            head = next((f for f, each in RELATION_OF.items() if each == relation), None)
            sides = tuple(both)
        # numpy's operators differ from Python's on Booleans and on division by zero.
        is_exact = not part.reads and not (self._python and isinstance(head, np.ufunc))
        if (
            head in _SIGNS
            and sides == (argument(0), argument(1))
            and len(operands) == 2
            and is_exact
        ):
            sign, level = _SIGNS[head]
            left = operands[0].at(level + (level == _COMPARISON))
            return _Text(f"{left} {sign} {operands[1].at(level + 1)}", level)
        self.names[node.name] = None
        if node.arity and not operands:
            return _Text(node.name)
        return _Text(f"{node.name}({', '.join(operand.text for operand in operands)})")

    def _gate(self, role: str, operands: Sequence[_Text]) -> _Text:
        if role == NOT:
            return _signed(operands[0], False)
        if role == IF:
            test, then, otherwise = (operand.at(_OR) for operand in operands)
            return _Text(f"{then} if {test} else {otherwise}", _TERNARY)
        if role not in _LEVELS or (role == XOR and self._python):
            for junction in (AND, OR):
                if GATES[role].as_junction(junction) == (True, False):
                    return _signed(self._gate(junction, operands), False)
            return self._by_arms(role, operands)
        level = _LEVELS[role]
        # Brackets around "and" within "or" are for the reader.
        texts = [each.text if each.level == level else each.at(_NOT) for each in operands]
        return _Text(f" {role} ".join(texts), level)

    def _by_arms(self, role: str, operands: Sequence[_Text]) -> _Text:
        """Any other gate, straight from the table."""
        then, otherwise = GATES[role][1:]
        if then.operand == otherwise.operand == 1:
            first, second = (_signed(operand, False).at(_ATOM) for operand in operands)
            return _Text(f"{first} {'!=' if then.negated else '=='} {second}", _COMPARISON)
        arms = [
            _signed(operands[arm.operand], not arm.negated)
            if arm.operand
            else _Text(str(arm.negated))
            for arm in (then, otherwise)
        ]
        return self._gate(IF, [operands[0], *arms])


def _signed(text: _Text, truth: bool) -> _Text:
    return text if truth else _Text(f"not {text.at(_ATOM)}", _NOT)


def _junction(role: str, truth: bool) -> str | None:
    """Whether a gate that must have this truth is an AND or an OR of its signed operands."""
    for junction in (AND, OR) if role in GATES else ():
        signs = GATES[role].as_junction(junction) if role != IF else None
        if signs and signs[1] == truth:
            return junction
    return None


def _operand_truth(role: str, truth: bool) -> bool:
    if role == NOT:
        return not truth
    junction = _junction(role, truth)
    signs = GATES[role].as_junction(junction) if junction else None
    return signs[0] if signs else True
