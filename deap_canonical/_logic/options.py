"""The user's word on a primitive set, checked against it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from deap import gp

from .effects import EFFECT
from .gates import GATES
from .parts import BRANCH, OPERATORS, Node, members

PURE = "pure"
_MOST_OPERANDS = 255
_DECLARABLE = sorted(OPERATORS | {PURE, EFFECT})


@dataclass(frozen=True)
class Options:
    boolean: bool | None
    roles: dict[str, str]
    effects: tuple[str, ...] | None
    actions: tuple[str, ...]
    default: str | None
    has_wanted: bool = False
    # Those of the samples' and the cases' columns. None if the user gave neither.
    dtypes: tuple[Any, ...] | None = None

    @property
    def declares_logic(self) -> bool:
        return not OPERATORS.isdisjoint(self.roles.values())

    def declared_role(self, node: Node) -> str | None:
        role = self.roles.get(node.name)
        return role if role in OPERATORS else None

    def acts(self, node: Node) -> bool | None:
        """Whether the user said that a node changes state. None if they did not say."""
        if self.roles.get(node.name) == EFFECT or node.name in (self.effects or ()):
            return True
        return False if node.name in self.roles or self.effects is not None else None


def read_options(
    pset: gp.PrimitiveSetTyped,
    boolean: bool | None,
    roles: Mapping[str, str] | None,
    effects: Iterable[str] | None,
    actions: Iterable[str],
    default: str | None,
) -> Options:
    if boolean not in (None, True, False):
        raise TypeError(f"boolean must be True, False or None, got {boolean!r}")
    effects = None if effects is None else _names("effects", effects)
    options = Options(boolean, dict(roles or {}), effects, _names("actions", actions), default)
    primitives = members(pset.primitives)
    callables = {node.name for node in primitives}
    terminals = {node.name for node in members(pset.terminals)} - set(pset.arguments)
    known = ", ".join(sorted(callables))
    for option, names, allowed, complaint in (
        ("roles", options.roles, callables, f"but the set's primitives are: {known}"),
        ("effects", effects or (), callables | terminals, f"but the set's primitives are: {known}"),
        ("actions", options.actions, terminals, "which is not a terminal of the set"),
    ):
        if unknown := [name for name in names if name not in allowed]:
            raise ValueError(f"{option} names {unknown[0]!r}, {complaint}")
    if default is not None and default not in options.actions:
        raise ValueError(f"default must be one of the actions {options.actions}, got {default!r}")
    for node in primitives:
        if node.arity > _MOST_OPERANDS:
            raise ValueError(
                f"{node.name} takes over {_MOST_OPERANDS} arguments, which is the most"
            )
        if node.name in options.roles:
            _check_role(node, options)
    return options


def with_dtypes(options: Options, samples: Any, calls: Any) -> Options:
    if samples is None and calls is None:
        return options
    dtypes: list[Any] = []
    for table in (samples, *(calls[0] if isinstance(calls, list) else [calls])):
        dtypes += (
            list(table.dtypes) if hasattr(table, "columns") else [getattr(table, "dtype", None)]
        )
    return replace(options, dtypes=tuple(dtypes))


def _names(option: str, names: Iterable[str]) -> tuple[str, ...]:
    if not isinstance(names, Iterable):
        raise TypeError(f"{option} must be a list of names, or () for none, got {names!r}")
    return (names,) if isinstance(names, str) else tuple(names)


def _check_role(node: gp.Primitive, options: Options) -> None:
    name, role = node.name, options.roles[node.name]
    if role not in _DECLARABLE:
        raise ValueError(f"roles[{name!r}] must be one of {_DECLARABLE}, got {role!r}")
    if role == PURE and name in (options.effects or ()):
        raise ValueError(f"{name} is in effects, so it cannot be 'pure'")
    if (role in GATES and node.arity != GATES[role].arity) or (role == BRANCH and node.arity < 2):
        raise ValueError(f"{name} takes {node.arity} arguments, so it cannot be {role!r}")
    related = [issubclass(node.ret, slot) or issubclass(slot, node.ret) for slot in node.args[-2:]]
    if role in OPERATORS and not all(related):
        raise ValueError(f"{name} can be {role!r} only if it returns its operands' type")
