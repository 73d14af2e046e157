"""What the operators know about a primitive set."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypeVar

from deap import gp

from .cases import Cases
from .effects import is_elementwise, uses_numpy
from .gates import IF
from .parts import BRANCH, CONDITIONALS, CONNECTIVES, FALSE, OUTCOME, TEST, TRUE, Node, Part
from .probe import as_bit
from .roles import Survey, is_adf, is_named

Tool = TypeVar("Tool")

_CONSTANT_NAME = re.compile(r"(^|_)(true|false|one|zero)_?$", re.IGNORECASE)


class Grammar:
    """Each node of a set as a part with its role."""

    def __init__(
        self,
        pset: gp.PrimitiveSetTyped,
        boolean: bool | None,
        roles: Mapping[str, str] | None,
        cases: Iterable[Sequence[Any]] | None,
        actions: Iterable[str],
        default: str | None,
    ) -> None:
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
        self._tools: dict[tuple[Any, ...], Any] = {}
        self._index()

        self.conditionals = {p.node.ret: p for p in reversed(self.primitives) if p.role == IF}
        # The parts that conditions are written with, by role.
        self.symbols = symbols = {
            part.role: part
            for part in reversed(self.primitives + self.terminals)
            if (part.gate or part.role in (TRUE, FALSE)) and self.holds_truth(part.node.ret)
        }
        if IF in symbols and symbols[IF].node.ret is not self.truth_type:
            del symbols[IF]
        # Then a tree is one piece of logic, with nothing opaque to fold away.
        self.all_logic = self.is_boolean(pset.ret) and all(
            p.gate and p.node.ret is pset.ret for p in self.primitives
        )
        self.sealed = self._sealed()
        self.has_branches = any(p.role == BRANCH for p in self.primitives)
        self.cases = None if cases is None else self._read_cases(cases)

    def is_boolean(self, type_: type) -> bool:
        return self.boolean and type_ is self.truth_type

    def holds_truth(self, type_: type) -> bool:
        """Whether a node of this type may stand in a condition."""
        return issubclass(type_, self.truth_type)

    def continues(self, part: Part, type_: type, in_condition: bool) -> bool:
        """Whether a node is logic where it stands, among rules that give a ``type_``."""
        role = part.role
        if role in CONNECTIVES:
            return in_condition or self.is_boolean(type_)
        if role in CONDITIONALS and in_condition:
            return part.node.ret is self.truth_type and (role == IF or type_ is self.truth_type)
        return role in CONDITIONALS and part.node.ret is type_

    def tool(self, make: Callable[..., Tool], *arguments: Any) -> Tool:
        """``make(self, *arguments)``, made once: how later stages keep what they derive."""
        key = make, *arguments
        return self._tools.get(key) or self._tools.setdefault(key, make(self, *arguments))

    def rule_type(self, tree: gp.PrimitiveTree) -> type:
        """The type of the values that a tree's outermost rules give."""
        if not isinstance(tree, gp.PrimitiveTree):
            raise TypeError(
                f"expected a gp.PrimitiveTree, got {type(tree).__name__}; "
                "give an individual with ADFs one tree at a time"
            )
        if not tree:
            raise ValueError("the tree is empty")
        return tree[0].ret if len(tree) > 1 else self.pset.ret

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
            if not part.gate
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


def _key(node: Node) -> tuple[Any, ...]:
    """What stays the same when a node is pickled, or its argument renamed."""
    if isinstance(node, gp.Primitive):
        return node.name, node.ret, tuple(node.args)
    if not isinstance(node, gp.Terminal):
        raise TypeError(f"a tree holds DEAP's primitives and terminals, got {node!r}")
    return (node.name, node.ret, True) if is_named(node) else (repr(node.value), node.ret, False)
