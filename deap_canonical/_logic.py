"""What the operators know about a primitive set."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from deap import gp

from ._cases import Cases
from ._codebook import Codebook
from ._effects import is_elementwise, uses_numpy
from ._grow import Grower
from ._parts import (
    BRANCH,
    CONDITIONALS,
    FALSE,
    GATES,
    IF,
    OPERATORS,
    OUTCOME,
    PURE,
    TEST,
    TRUE,
    Node,
    Part,
)
from ._probe import as_bit
from ._roles import Survey, is_adf, is_named
from ._writer import Writer

_CONSTANT_NAME = re.compile(r"(^|_)(true|false|one|zero)_?$", re.IGNORECASE)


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
        self.actions = (actions,) if isinstance(actions, str) else tuple(actions)
        if default is not None and default not in self.actions:
            raise ValueError(f"default must be one of the actions {self.actions}, got {default!r}")
        self.declared = dict(roles or {})
        survey = Survey(pset, boolean, self.declared, self.actions)
        self.truth_type, self.boolean = survey.truth_type, survey.boolean
        self.primitives = [Part(r, p.arity, p) for p, r in zip(survey.primitives, survey.roles)]
        self.ephemerals = [t for t in survey.terminals if isinstance(t, gp.MetaEphemeral)]
        self.terminals = [
            Part(self._terminal_role(t), 0, t)
            for t in survey.terminals
            if not isinstance(t, gp.MetaEphemeral)
        ]
        self.default = next((t for t in self.terminals if t.node.name == default), None)
        self.calls: Counter[str] = Counter()
        self.fallbacks: Counter[str] = Counter()
        self._books: dict[type, Codebook] = {}
        self._index()

        self.conditionals = {p.node.ret: p for p in reversed(self.primitives) if p.role == IF}
        symbols = {
            part.role: part
            for part in reversed(self.primitives + self.terminals)
            if part.role in GATES | {IF, TRUE, FALSE} and self.holds_truth(part.node.ret)
        }
        if IF in symbols and symbols[IF].node.ret is not self.truth_type:
            del symbols[IF]
        self.part_writer = Writer(symbols)
        self.node_writer = Writer({role: part.node for role, part in symbols.items()})
        # Then a tree is one piece of logic, with nothing opaque to fold away.
        self.all_logic = self.is_boolean(pset.ret) and all(
            p.role in OPERATORS - {BRANCH} and p.node.ret is pset.ret for p in self.primitives
        )
        self.sealed = self._sealed()
        self.has_branches = any(p.role == BRANCH for p in self.primitives)
        self.grower = Grower(self.primitives, self.terminals, self.ephemerals)
        self.cases = None if cases is None else self._read_cases(cases)

    def is_boolean(self, type_: type) -> bool:
        return self.boolean and type_ is self.truth_type

    def holds_truth(self, type_: type) -> bool:
        """Whether a node of this type may stand in a condition."""
        return issubclass(type_, self.truth_type)

    def continues(self, part: Part, type_: type, in_condition: bool) -> bool:
        """Whether a node is logic where it stands, among rules that give a ``type_``."""
        role = part.role
        if role in GATES:
            return in_condition or self.is_boolean(type_)
        if role in CONDITIONALS and in_condition:
            return part.node.ret is self.truth_type and (role == IF or type_ is self.truth_type)
        return role in CONDITIONALS and part.node.ret is type_

    def book(self, tree: Any, type_: type | None = None) -> Codebook:
        """The codebook for a tree's outermost rules."""
        if not isinstance(tree, gp.PrimitiveTree):
            raise TypeError(
                f"expected a gp.PrimitiveTree, got {type(tree).__name__}; "
                "give an individual with ADFs one tree at a time"
            )
        if not tree:
            raise ValueError("the tree is empty")
        type_ = type_ or (tree[0].ret if len(tree) > 1 else self.pset.ret)
        return self._books.get(type_) or self._books.setdefault(type_, Codebook(self, type_))

    def part(self, node: Node, literals: dict[Any, Any] | None = None) -> Part:
        """The part of a node that may be a copy of the set's own, or a literal."""
        part = self.by_id.get(id(node)) or self._by_key.get(key := _key(node))
        if part:
            return part
        if not isinstance(node, gp.Terminal) or is_named(node):
            raise ValueError(f"the tree has {node.name}, which is not in this Logic's set")
        part = Part(self._terminal_role(node), 0, node)
        if part.role == TEST and self.is_boolean(node.ret):
            raise ValueError(f"the tree has {node.value!r} where a Boolean value belongs")
        return part if literals is None else literals.setdefault(key, part)

    def _sealed(self) -> set[Part]:
        """The primitives whose operands must stay as they are.

        With numpy, a rewrite can turn a constant column into a scalar, or one kind of bool into
        another. A sum, or a division that catches exceptions, would tell them apart.
        """
        functions = {part: self.pset.context.get(part.node.name) for part in self.primitives}
        if not any(map(uses_numpy, functions.values())):
            return set()
        truth = self.truth_type if self.boolean else None
        return {
            part
            for part, function in functions.items()
            if part.role not in GATES | {IF}
            and not (
                is_elementwise(function)
                and not any(truth and issubclass(truth, slot) for slot in part.node.args)
            )
        }

    def _terminal_role(self, node: Node) -> str:
        if node.name in self.actions:
            return OUTCOME
        value = node.value
        if is_named(node):
            # Scripts rebind named terminals as sensors, so the name must agree with the value.
            is_fixed = _CONSTANT_NAME.search(value) and value not in self.pset.arguments
            value = self.pset.context[value] if is_fixed else None
        bit = as_bit(value)
        return TEST if bit is None else TRUE if bit else FALSE

    def _read_cases(self, rows: Iterable[Sequence[Any]]) -> Cases:
        if any(is_adf(self.pset, p.node) for p in self.primitives):
            raise ValueError("cases= cannot be used with ADFs, whose bodies differ by individual")
        cases = Cases(self.pset, rows)
        for part in self.terminals:
            node = part.node
            if is_named(node) and node.value in self.pset.arguments and self.holds_truth(node.ret):
                cases.add_argument(part, self.boolean)
        return cases

    def _index(self) -> None:
        parts = self.primitives + self.terminals
        self.by_id = {id(part.node): part for part in parts}
        self._by_key = {_key(part.node): part for part in parts}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        self._index()

    def __repr__(self) -> str:
        rows = [(p.node.name, "opaque" if p.role == PURE else p.role) for p in self.primitives]
        for part in self.terminals:
            if part.role == OUTCOME:
                rows.append(
                    (part.node.name, "default action" if part is self.default else "action")
                )
        width = max(len(name) for name, _ in rows)
        values = "Boolean conditions" if self.boolean else "conditions of any value"
        inputs = f"{self.cases.count} cases" if self.cases else "all inputs"
        lines = [f"Logic of {self.pset.name}: {values}, {inputs}"]
        lines += [f"  {name:{width}}  {role}" for name, role in rows]
        for name, count in self.fallbacks.items():
            lines.append(f"{name} fell back on {count} of {self.calls[name]} trees")
        return "\n".join(lines)


def _key(node: Node) -> tuple[Any, ...]:
    """What stays the same when a node is pickled, or its argument renamed."""
    if isinstance(node, gp.Primitive):
        return node.name, node.ret, tuple(node.args)
    if not isinstance(node, gp.Terminal):
        raise TypeError(f"a tree holds DEAP's primitives and terminals, got {node!r}")
    return (node.name, node.ret, True) if is_named(node) else (repr(node.value), node.ret, False)


def check_logic(logic: Any) -> None:
    if not isinstance(logic, Logic):
        raise TypeError(f"logic must be a Logic, as in Logic(pset), got {type(logic).__name__}")
