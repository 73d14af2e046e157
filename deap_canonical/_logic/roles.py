"""Decide the role of every primitive of a set, and which of its types is Boolean."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from deap import gp

from . import probe as _probe
from .effects import may_have_effect
from .gates import GATES, IF
from .parts import BRANCH, CONDITIONALS, CONNECTIVES, EFFECT, OPERATORS, PURE, Node

_DECLARABLE = sorted(OPERATORS | {PURE, EFFECT})
_EPHEMERAL_DRAWS = 64


def members(by_type: Mapping[type, list[Node]]) -> list[Node]:
    """Each node once. ``pset.mapping`` would lose those that share a name."""
    return list({id(node): node for nodes in by_type.values() for node in nodes}.values())


def is_adf(pset: Any, primitive: Node) -> bool:
    # Once compiled, the latest ADF body sits in the context, with a context as its globals.
    function = pset.context.get(primitive.name)
    return (
        not callable(function)
        or getattr(function, "__globals__", {}).get("__builtins__", 0) is None
    )


def is_named(terminal: Node) -> bool:
    return bool(terminal.conv_fct is str)


class Survey:
    """What probing and the user's word say of a primitive set."""

    def __init__(
        self, pset: Any, boolean: bool | None, declared: Mapping[str, str], actions: Sequence[str]
    ) -> None:
        self._pset = pset
        self._declared = declared
        self._actions = actions
        self.primitives = members(pset.primitives)
        self.terminals = members(pset.terminals)
        self._check_declared()
        self._acting = {p.name for p in self.primitives if self._may_act(p)}
        self._probed = [
            p
            for p in self.primitives
            if p.name not in self._acting and p.arity and not is_adf(pset, p)
        ]
        self._bits: Sequence[Any] = _probe.BITS
        # The type of conditions, and whether its values are only ever 0 and 1.
        self.truth_type: type = pset.ret
        self.boolean = False
        with _probe.quietly():
            self._settle_truth_type(boolean)
            self.roles = [self._role(primitive) for primitive in self.primitives]
            self._check_actions()
        if not set(self.roles) & (OPERATORS if self.boolean else CONDITIONALS):
            acting = ", ".join(sorted(self._acting))
            raise ValueError(
                "found no logic in this primitive set: name its conditionals, as in "
                "roles={'if_food_ahead': 'branch'}, or pass boolean=True if it has gates and "
                "all its values are 0 or 1"
                + (f" (not probed, since they may have side effects: {acting})" if acting else "")
            )

    def _check_declared(self) -> None:
        for name, role in self._declared.items():
            named = [p for p in self.primitives if p.name == name]
            if not named:
                known = ", ".join(sorted({p.name for p in self.primitives}))
                raise ValueError(f"roles names {name!r}, but the set's primitives are: {known}")
            if role not in _DECLARABLE:
                raise ValueError(f"roles[{name!r}] must be one of {_DECLARABLE}, got {role!r}")
            for p in named:
                if (role in GATES and p.arity != GATES[role].arity) or (
                    role == BRANCH and p.arity < 2
                ):
                    raise ValueError(f"{name} takes {p.arity} arguments, so it cannot be {role!r}")
                if role in OPERATORS and not _uniform(p.args[-2:], p.ret):
                    raise ValueError(
                        f"{name} can be {role!r} only if it returns its operands' type"
                    )

    def _may_act(self, primitive: Node) -> bool:
        if primitive.name in self._declared:
            return self._declared[primitive.name] == EFFECT
        if is_adf(self._pset, primitive):
            return False
        return not primitive.arity or may_have_effect(self._pset.context[primitive.name])

    def _settle_truth_type(self, boolean: bool | None) -> None:
        slots = [slot for p in self.primitives for slot in p.args]
        typed_bool = next((t for t in (bool, np.bool_) if t in slots), None)
        tested = [p.args[0] for p in self.primitives if self._conditional(p) == IF]
        widest = [t for t in tested if not any(t is not u and issubclass(t, u) for u in tested)]
        self.truth_type = typed_bool or (widest[0] if widest else self._pset.ret)
        if boolean is None and self.truth_type is object:
            gates = [p.name for p in self.primitives if self._gate(p, _probe.BITS) in CONNECTIVES]
            if gates:
                raise ValueError(
                    f"this untyped set is ambiguous: {', '.join(gates)} would count as "
                    "logic only if every value is 0 or 1. Pass boolean=True if that is so, and "
                    "boolean=False if not"
                )
        if boolean or (boolean is None and typed_bool):
            constants = [value for t in self._truth_terminals() for value in self._values(t)]
            if typed_bool and all(isinstance(value, bool | np.bool_) for value in constants):
                self._bits = (False, True)  # np.invert negates these, but not 0 and 1
            fault = self._non_boolean()
            if fault and boolean:
                raise ValueError(
                    f"boolean=True, but {fault}, which is neither 0 nor 1. Pass boolean=False, "
                    "vouch for a gate in roles=, or list in actions= the terminals that end the "
                    "evaluation"
                )
            self.boolean = not fault

    def _truth_terminals(self) -> list[Node]:
        return [t for t in self.terminals if issubclass(t.ret, self.truth_type)]

    def _non_boolean(self) -> str | None:
        """Something of the truth type that is neither 0 nor 1, if probing finds any."""
        for terminal in self._truth_terminals():
            for value in self._values(terminal):
                if _probe.as_bit(value) is None and terminal.name not in self._actions:
                    return f"the terminal {terminal.name} is {value!r}"
        for p in self._probed:
            vouched = self._declared.get(p.name) in OPERATORS
            if issubclass(p.ret, self.truth_type) and not vouched:
                slots = [self._bits if s is self.truth_type else (0, 1, 2, -1) for s in p.args]
                if fault := _probe.non_boolean_result(self._pset.context[p.name], slots):
                    return p.name + fault
        return None

    def _values(self, terminal: Node) -> list[Any]:
        """Values that a terminal takes, as far as they can be known before a run."""
        if isinstance(terminal, gp.MetaEphemeral):
            return [terminal().value for _ in range(_EPHEMERAL_DRAWS)]
        if not is_named(terminal):
            return [terminal.value]
        if terminal.value in self._pset.arguments:
            return []
        value = self._pset.context[terminal.value]
        return [] if callable(value) or np.ndim(value) else [value]

    def _gate(self, p: Node, values: Sequence[Any]) -> str | None:
        if not _uniform([*p.args, p.ret], self.truth_type):
            return None
        if p.name in self._declared or not any(p is probed for probed in self._probed):
            return self._declared.get(p.name)
        return _probe.gate_role(self._pset.context[p.name], p.arity, values)

    def _conditional(self, p: Node) -> str | None:
        declared = self._declared.get(p.name)
        if p.arity < 3 or declared not in (None, IF) or not _uniform(p.args[-2:], p.ret):
            return declared
        if not any(p is probed for probed in self._probed):
            return None
        slots = [
            self._bits if self.boolean and slot is self.truth_type else _probe.ANYTHING
            for slot in p.args[:-2]
        ]
        # Even a declared IF is only a branch if it tests something other than truthiness.
        return _probe.conditional_role(self._pset.context[p.name], slots) or declared

    def _role(self, p: Node) -> str:
        if p.name in self._acting:
            return EFFECT
        role = self._conditional(p)
        if role not in CONDITIONALS:
            role = self._gate(p, self._bits if self.boolean else _probe.ANYTHING)
            if role == IF and not self.boolean:
                return PURE
        if role == IF and p.args[0] is not self.truth_type:
            return BRANCH
        return role or PURE

    def _check_actions(self) -> None:
        named = {t.name for t in self.terminals if t.name not in self._pset.arguments}
        if unknown := [name for name in self._actions if name not in named]:
            raise ValueError(f"actions names {unknown[0]!r}, which is not a terminal of the set")
        halting = [t for t in self.terminals if t.name in self._actions]
        if any(not self.boolean or t.ret is not self.truth_type for t in halting):
            raise ValueError(
                "actions= is for terminals that can stand in a Boolean condition: pass "
                "boolean=True with it, or leave it out if they are only outcomes"
            )
        values = [self._pset.context[t.value] if is_named(t) else t.value for t in halting]
        for p, role in zip(self.primitives, self.roles):
            if values and role in GATES and p.name not in self._declared:
                if _probe.passes_actions_up(self._pset.context[p.name], role, values):
                    continue
                raise ValueError(f"{p.name} does not return the first action that it reaches")


def _uniform(slots: Sequence[type], type_: type) -> bool:
    return all(slot is type_ for slot in slots)
