"""Split a tree into regions of logic, with all else folded into opaque parts.

A region is a connected piece of conditionals of one type with the gates in their conditions.
Opaque subtrees can hold further regions, which are rewritten first.
"""

from collections.abc import Callable, Sequence
from typing import Any

from .._logic.gates import IF
from .._logic.grammar import Grammar
from .._logic.parts import (
    BRANCH,
    FALSE,
    OPERATORS,
    OUTCOME,
    TEST,
    TRUE,
    Part,
    subtree_end,
    unfold,
)
from .watchers import hands_on, keeps_kind, watched_by

# Takes a region's parts, its type and whether it is the whole tree; returns equal parts.
Rewrite = Callable[[list[Part], type, bool], list[Part]]
# Interns literals and opaque subtrees. Share one between trees that are to be compared.
Atoms = dict[Any, Part]
# The type of the region that a slot is in, or None, and whether the slot is a condition.
_Place = tuple[type | None, bool]
_OUTSIDE: _Place = (None, False)


def outermost_region(parts: Sequence[Part], grammar: Grammar, type_: type) -> list[Part]:
    """A subtree's own logic, with all else folded."""
    return rewrite_regions(list(parts), grammar, lambda region, *_: region, {}, type_)


def rewrite_regions(
    parts: list[Part], grammar: Grammar, rewrite: Rewrite, atoms: Atoms, type_: type
) -> list[Part]:
    """Apply ``rewrite`` to every region, innermost first, and return the outermost."""
    if not grammar.all_logic:
        frozen = _frozen(parts, grammar)
        parts = _fold(parts, _places(parts, frozen, grammar, type_), grammar, rewrite, atoms)
        if frozen[0]:
            # Not a test, even if Boolean: tests may be run on the user's cases.
            return [_atom(atoms, OUTCOME, list(parts[0].inner or parts))]
    return rewrite(parts, type_, True)


def _frozen(parts: list[Part], grammar: Grammar) -> list[bool]:
    """The nodes above a side effect. Eager evaluation runs it even in an arm not taken."""
    frozen = [False] * len(parts)
    if not grammar.actions and not any(part.acts for part in set(parts)):
        return frozen
    below: list[tuple[bool, bool]] = []
    for position in reversed(range(len(parts))):
        part = parts[position]
        children = [below.pop() for _ in range(part.arity)]
        # Nothing says what becomes of an action that is handed to an opaque primitive.
        unread = children[:-2] if part.role == BRANCH else children
        swallows = not part.gate and any(acts for _, acts in unread)
        frozen[position] = part.acts or swallows or any(ice for ice, _ in children)
        below.append((frozen[position], part.role == OUTCOME or any(a for _, a in children)))
    return frozen


def _places(
    parts: list[Part], frozen: list[bool], grammar: Grammar, root: type
) -> list[tuple[_Place, bool, bool, bool]]:
    """For each node: its place; whether it is logic there, opens a region, and is watched."""
    places = []
    pending: list[tuple[_Place, type]] = [((root, False), root)]
    for start, (part, watcher) in enumerate(zip(parts, watched_by(parts, grammar))):
        place, slot = pending.pop()
        if part.role not in OPERATORS:
            places.append((place, False, False, False))
            if part.arity:
                pending += [(_OUTSIDE, each) for each in reversed(part.node.args)]
            continue
        type_, in_condition = place
        inside = opens = False
        is_watched = bool(watcher and not hands_on(part, grammar))
        is_free = not is_watched or keeps_kind(parts[start : subtree_end(parts, start)])
        if not frozen[start] and is_free:
            own = grammar.region_type(part)
            inside = type_ is not None and grammar.continues(part, type_, in_condition)
            opens = not inside and issubclass(own, slot) and grammar.continues(part, own, False)
        places.append((place, inside, opens, is_watched))
        here = (own, False) if opens else place
        if not inside and not opens:
            operands = [_OUTSIDE] * part.arity
        elif part.role == BRANCH:
            operands = [_OUTSIDE] * (part.arity - 2) + [here, here]
        elif part.role == IF:
            operands = [(here[0], True), here, here]
        else:
            operands = [(here[0], True)] * part.arity
        pending += zip(operands[::-1], part.node.args[::-1])
    return places


def _fold(
    parts: list[Part],
    places: list[tuple[_Place, bool, bool, bool]],
    grammar: Grammar,
    rewrite: Rewrite,
    atoms: Atoms,
) -> list[Part]:
    backwards: list[Part] = []
    starts: list[int] = []
    for part, (place, inside, opens, is_watched) in zip(reversed(parts), reversed(places)):
        type_, in_condition = place
        # Where each operand starts, the first operand last.
        children = starts[len(starts) - part.arity :]
        start = children[0] if children else len(backwards)
        starts[len(starts) - part.arity :] = [start]
        backwards.append(part)
        if type_ is None and not opens:
            continue
        if part.role == BRANCH and (inside or opens):
            head = children[2] if part.arity > 2 else len(backwards) - 1
            backwards[head:] = [_atom(atoms, BRANCH, backwards[head:][::-1], 2)]
        if opens:
            region = rewrite(backwards[start:][::-1], grammar.region_type(part), False)
            if is_watched and not keeps_kind(unfold(region)):
                region = backwards[start:][::-1]
            backwards[start:] = unfold(region)[::-1]
        if type_ is not None and not inside:
            is_test = in_condition or grammar.is_boolean(type_)
            inner = backwards[start:][::-1]
            if not is_test:
                backwards[start:] = [_atom(atoms, OUTCOME, inner)]
            elif len(inner) > 1 or inner[0].role not in (TEST, TRUE, FALSE, OUTCOME):
                backwards[start:] = [_atom(atoms, TEST, inner)]
    return backwards[::-1]


def _atom(atoms: Atoms, role: str, inner: list[Part], arity: int = 0) -> Part:
    key = role, unfold(inner)
    if key not in atoms:
        atoms[key] = Part(role, arity, inner=key[1])
    return atoms[key]
