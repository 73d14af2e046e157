"""The one object that users build from their set, and hand to every operator."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from deap import gp

from .grammar import Grammar
from .parts import EFFECT, OUTCOME


class Logic:
    """The roles of a set's primitives. Build it once, after the set is complete.

    :param pset: any ``gp.PrimitiveSet`` or ``gp.PrimitiveSetTyped``. It is never changed.
    :param boolean: whether every value is 0 or 1. An untyped set with gates must say; in a
        typed set, ``bool`` slots are Boolean unless this is False.
    :param roles: roles by primitive name, for what probing cannot find: ``if``, ``and``,
        ``or``, ``not``, ``xor``, ``nand``, ``nor``, or ``branch`` (the last two arguments are
        then and else; the others make a test that has no side effect). ``pure`` and
        ``effect`` say whether calling any other primitive changes state.
    :param cases: rows of arguments. Trees are then kept equal on these inputs only.
    :param actions: names of terminals that end the evaluation, even inside a condition.
    :param default: the action meant when a tree reaches none.

    ``calls`` and ``fallbacks`` count, by operator, the trees handled in this process and
    those on which the operator had to give up on rules.

    >>> import operator
    >>> pset = gp.PrimitiveSet("MAIN", 2)
    >>> pset.addPrimitive(operator.and_, 2)
    >>> pset.addPrimitive(max, 2)
    >>> print(Logic(pset, boolean=True))
    Logic of MAIN: Boolean conditions, all inputs
      and_  and
      max   or
    """

    def __init__(
        self,
        pset: gp.PrimitiveSetTyped,
        *,
        boolean: bool | None = None,
        roles: Mapping[str, str] | None = None,
        cases: Iterable[Sequence[Any]] | None = None,
        actions: Iterable[str] = (),
        default: str | None = None,
    ) -> None:
        if not isinstance(pset, gp.PrimitiveSetTyped):
            raise TypeError(f"pset must be a DEAP primitive set, got {type(pset).__name__}")
        if boolean not in (None, True, False):
            raise TypeError(f"boolean must be True, False or None, got {boolean!r}")
        self.pset = pset
        self.calls: Counter[str] = Counter()
        self.fallbacks: Counter[str] = Counter()
        self._grammar = Grammar(pset, boolean, roles, cases, actions, default)

    def __repr__(self) -> str:
        grammar = self._grammar
        rows = [(p.node.name, EFFECT if p.acts else p.role) for p in grammar.primitives]
        for part in grammar.terminals:
            if part.role == OUTCOME:
                rows.append(
                    (part.node.name, "default action" if part is grammar.default else "action")
                )
        width = max(len(name) for name, _ in rows)
        values = "Boolean conditions" if grammar.boolean else "conditions of any value"
        inputs = f"{grammar.cases.count} cases" if grammar.cases else "all inputs"
        lines = [f"Logic of {self.pset.name}: {values}, {inputs}"]
        lines += [f"  {name:{width}}  {role}" for name, role in rows]
        for name, count in self.fallbacks.items():
            lines.append(f"{name} fell back on {count} of {self.calls[name]} trees")
        return "\n".join(lines)


def grammar_of(logic: Logic) -> Grammar:
    if not isinstance(logic, Logic):
        raise TypeError(f"logic must be a Logic, as in Logic(pset), got {type(logic).__name__}")
    return logic._grammar
