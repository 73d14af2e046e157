"""Join the comparisons of one operand into ranges and sets."""

from collections.abc import Sequence
from typing import NamedTuple

from .._logic.comparisons import ALWAYS, EQUAL, GREATER, LESS, UNORDERED
from .._logic.parts import Subtree
from .spelling import Phrase


class Compared(NamedTuple):
    """``left``, the phrase of ``operand``, in a relation to ``right``, or else to itself."""

    operand: Subtree
    left: Phrase
    relation: int
    right: Phrase | None

    def may_merge(self) -> bool:
        has_constant = self.right is None or self.right.kind == "constant"
        return has_constant and not any(part.acts for part in self.operand)

    def phrase(self) -> Phrase:
        if self.right is None:
            return Phrase("missing", (self.relation == UNORDERED,), (self.left,))
        return Phrase("compare", (self.relation,), (self.left, self.right))


def merged(items: Sequence[Phrase | Compared], is_and: bool) -> list[Phrase]:
    """The operands of an AND or an OR. What is merged stands where its first part stood."""
    phrases = {
        i: each.phrase() if isinstance(each, Compared) else each for i, each in enumerate(items)
    }
    by_operand: dict[Subtree, dict[int, Compared]] = {}
    for index, each in enumerate(items):
        if isinstance(each, Compared) and each.may_merge():
            by_operand.setdefault(each.operand, {})[index] = each
    for group in by_operand.values():
        if is_and:
            _merge_range(group, phrases)
        _merge_set(group, phrases, truth=not is_and)
    return list(phrases.values())


def _merge_range(group: dict[int, Compared], phrases: dict[int, Phrase]) -> None:
    """Where one test rules NaN out, ``not x < 1`` is ``x >= 1``; and two bounds are a range."""
    is_number = any(not each.relation & UNORDERED for each in group.values())
    ends: dict[int, int] = {}
    for index, each in group.items():
        if (direction := each.relation & (LESS + GREATER)) in (LESS, GREATER):
            if is_number:
                group[index] = each._replace(relation=each.relation & ~UNORDERED)
                phrases[index] = group[index].phrase()
            ends[direction] = index
    for index in [index for index, each in group.items() if each.right is None]:
        if ends and group[index].relation == EQUAL:  # the bounds now say that it is not missing
            del group[index], phrases[index]
    if len(ends) == 2:
        low, high = group[ends[GREATER]], group[ends[LESS]]
        operands = low.left, low.right, high.right
        phrases[min(ends.values())] = Phrase("between", (low.relation, high.relation), operands)
        del phrases[max(ends.values())]


def _merge_set(group: dict[int, Compared], phrases: dict[int, Phrase], truth: bool) -> None:
    to_value, to_itself = (EQUAL, UNORDERED) if truth else (ALWAYS - EQUAL, EQUAL)
    members = {
        index: each
        for index, each in group.items()
        if each.relation == (to_value if each.right else to_itself)
    }
    if len(members) < 2:
        return
    first, *others = members
    values = [each.right for each in members.values() if each.right]
    values.sort(key=lambda value: _order(value.details[0]))
    details = truth, len(values) < len(members)
    phrases[first] = Phrase("among", details, (members[first].left, *values))
    for index in others:
        del phrases[index]


def _order(value: object) -> tuple[float, str]:
    return (value, "") if isinstance(value, int | float) else (float("inf"), str(value))
