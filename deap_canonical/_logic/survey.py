"""Read a whole set: the meaning of each primitive, and which of its types is Boolean."""

import operator
from collections.abc import Callable, Collection, Sequence
from typing import Any

import numpy as np
from deap import gp

from .effects import EFFECT, FUNCTION, READER
from .gates import GATES, IF
from .known import (
    as_bit,
    has_own_comparisons,
    is_column_type,
    is_constant,
    is_data_type,
    is_narrow,
    is_pandas_type,
)
from .options import Options
from .parts import BRANCH, CONDITIONALS, OPAQUE, Node, is_named, members
from .roles import Meaning

# A named terminal is a variable, which scripts rebind as a sensor, unless it is one of these.
CONSTANTS = {"true": True, "one": True, "True": True, "false": False, "zero": False, "False": False}
_COLUMN_BITS = (np.False_, np.True_)
_NUMBERS = (0, 1, 2, -1)


def is_adf(pset: gp.PrimitiveSetTyped, name: str) -> bool:
    # Once compiled, the latest ADF body sits in the context, with a context as its globals.
    function = pset.context.get(name)
    scope = getattr(function, "__globals__", {})
    return not callable(function) or scope.get("__builtins__", 0) is None


class Survey:
    """What proof and the user's word say of a set. ``rebound`` names have changed since then."""

    def __init__(
        self, pset: gp.PrimitiveSetTyped, options: Options, rebound: Collection[str] = ()
    ) -> None:
        self.pset, self.options = pset, options
        self.terminals = members(pset.terminals)
        self._premises: list[tuple[str, Callable[[], bool]]] = []
        self.meanings = [self._meaning(node, rebound) for node in members(pset.primitives)]
        self.constants = {
            name: bit
            for name, bit in CONSTANTS.items()
            if as_bit(pset.context.get(name)) is bit and name not in (*rebound, *pset.arguments)
        }
        for name in self.constants:
            self._watch(name)
        self.on_columns = any(meaning.uses_columns for meaning in self.meanings)
        self.truth_type = self._find_truth_type()
        self._bits = self._find_bits()
        gates = [m for m in self.meanings if self.role(m, boolean=True) in GATES]
        self.takes_scalars = any(meaning.takes_scalars for meaning in gates)
        self._find_column_gates()
        shows_columns = self.on_columns or any(meaning.needs_columns for meaning in self.meanings)
        self.takes_columns = shows_columns and not self.takes_scalars
        self._find_odd_values()
        self.boolean = self._settle_boolean()
        # What the set's own types call Boolean, though nothing proves it.
        self.doubted = set() if options.boolean or not self.boolean else self._find_doubted()
        self._check_actions()

    def role(self, meaning: Meaning, boolean: bool) -> str:
        """A primitive's role, if conditions hold only 0 and 1 or if they may hold anything."""
        node, role = meaning.node, self.options.declared_role(meaning.node)
        if _has_arms(node) and role in (None, IF):
            is_bit = boolean and node.args[0] is self.truth_type
            traced = meaning.conditional(self._bits if is_bit else ())
            # Even a declared IF is only a branch if it is proven to test something else.
            role = traced if role is None or (traced and meaning.computes_its_test()) else role
        if role in CONDITIONALS and _has_arms(node):
            return role if node.args[0] is self.truth_type else BRANCH
        if role == BRANCH or not all(map(self.holds_truth, [*node.args, node.ret])):
            return OPAQUE
        if boolean:
            return role or meaning.gate_on_bits(self._bits_for(meaning)) or OPAQUE
        return OPAQUE if meaning.needs_columns else role or meaning.gate_on_any_values() or OPAQUE

    def holds_truth(self, type_: type) -> bool:
        """Whether a node of this type may stand in a condition."""
        return issubclass(type_, self.truth_type)

    def defers(self, node: Node, meaning: Meaning | None) -> bool:
        """Whether a node gives a closure that may change state when a lazy conditional runs it."""
        if not self.options.declares_logic or self.options.acts(node) is False:
            return False
        if meaning:
            return meaning.proof.builds_closure
        return is_named(node) and callable(self.pset.context.get(node.value))

    def newly_rebound(self) -> set[str]:
        """The primitives and constants whose proof rests on a name that has changed."""
        return {name for name, holds in self._premises if not holds()}

    def _meaning(self, node: gp.Primitive, rebound: Collection[str]) -> Meaning:
        is_known = not is_adf(self.pset, node.name)
        meaning = Meaning(node, self.pset.context[node.name] if is_known else None)
        if node.name in rebound:
            meaning.mark = EFFECT  # what has changed once may change again
        elif is_known:
            self._watch(node.name)
            self._premises += [(node.name, premise) for premise in meaning.proof.premises]
        acts = self.options.acts(node)
        if acts or (acts is False and meaning.mark == EFFECT):
            meaning.mark = EFFECT if acts else READER
        return meaning

    def _watch(self, name: str) -> None:
        context, value = self.pset.context, self.pset.context[name]
        self._premises.append((name, lambda: context.get(name) is value))

    def _find_truth_type(self) -> type:
        slots = [slot for meaning in self.meanings for slot in meaning.node.args]
        for type_ in (bool, np.bool_):
            if type_ in slots:
                return type_
        tested, joined = [], []
        for meaning in self.meanings:
            node, declared = meaning.node, self.options.declared_role(meaning.node)
            if _has_arms(node) and (declared or meaning.conditional()) == IF:
                tested.append(node.args[0])
            elif node.arity and all(issubclass(node.ret, slot) for slot in node.args):
                gate = declared or meaning.gate_on_bits(_COLUMN_BITS)
                if gate in GATES and node.args[0] is not float:
                    joined.append(node.args[0])
        # Gates on a class of the user's own come before those on numbers.
        types = tested or sorted(joined, key=lambda t: (is_data_type(t), t is not self.pset.ret))
        widest = [t for t in types if not any(t is not u and issubclass(t, u) for u in types)]
        return widest[0] if widest else self.pset.ret

    def _find_bits(self) -> tuple[Any, ...]:
        """Every way in which 0 and 1 may be written. np.invert negates bools, but not ints."""
        values = [self._value(node) for node in self.terminals if self.holds_truth(node.ret)]
        has_ints = any(as_bit(v) is not None and not isinstance(v, bool | np.bool_) for v in values)
        ints = (0, 1) if has_ints or self.truth_type not in (bool, np.bool_) else ()
        return (False, True, *ints, *_COLUMN_BITS * self.on_columns)

    def _find_column_gates(self) -> None:
        """``~`` negates a column of bools, and turns Python's True into -2."""
        columns_are_likely = self.options.boolean or any(
            meaning.needs_columns or any(map(is_column_type, meaning.node.args))
            for meaning in self.meanings
        )
        for meaning in self.meanings:
            heads = [term.head for term in meaning.term.walk()] if meaning.term else []
            is_vouched = self.options.declared_role(meaning.node) is not None
            if is_vouched or (columns_are_likely and not self.takes_scalars):
                inverts = operator.invert in heads or operator.inv in heads or np.invert in heads
                meaning.needs_columns |= inverts and bool(self._counterexample(meaning))

    def _find_odd_values(self) -> None:
        """What values may be besides 64-bit numbers: as inputs show, or else as types admit."""
        types = {node.ret for node in [*self.terminals, *(m.node for m in self.meanings)]}
        slots = {slot for meaning in self.meanings for slot in meaning.node.args}
        if (dtypes := self.options.dtypes) is not None:
            missing = [type(getattr(dtype, "na_value", None)).__name__ for dtype in dtypes]
            self.has_nullable_columns = "NAType" in missing
            self.has_narrow_numbers = any(map(is_narrow, [*dtypes, *types]))
        else:
            uses_pandas = any(map(is_pandas_type, slots)) or any(
                meaning.proof.uses_pandas for meaning in self.meanings
            )
            self.has_nullable_columns = uses_pandas and not self.options.boolean
            self.has_narrow_numbers = (
                self.takes_columns
                or any(map(is_column_type, slots))
                or any(map(is_narrow, types | slots))
            )
        odd = [type_ for type_ in types | slots if has_own_comparisons(type_)]
        self._compares_oddly = {
            meaning.node.name
            for meaning in self.meanings
            if meaning.written_comparison
            and any(issubclass(type_, slot) for type_ in odd for slot in meaning.node.args)
        }
        for meaning in self.meanings:
            # With NA, even `!=` is not the negation of `==`.
            if self.has_nullable_columns or meaning.node.name in self._compares_oddly:
                meaning.comparison = None

    def _bits_for(self, meaning: Meaning) -> Sequence[Any]:
        return _COLUMN_BITS if meaning.needs_columns else self._bits

    def _value(self, terminal: Node) -> Any:
        """The value that a terminal has now, or Ellipsis. Ephemerals are never drawn."""
        if isinstance(terminal, gp.MetaEphemeral) or terminal.name in self.options.actions:
            return ...
        if not is_named(terminal):
            return terminal.value
        value = self.pset.context.get(terminal.value, ...)
        is_input = terminal.value in self.pset.arguments or is_column_type(type(value))
        return ... if is_input or callable(value) else value

    def _counterexample(self, meaning: Meaning) -> str | None:
        if not self.holds_truth(meaning.node.ret):
            return None
        numbers = [*map(np.int64, _NUMBERS)] if meaning.needs_columns else _NUMBERS
        bits = self._bits_for(meaning)
        slots = [bits if self.holds_truth(slot) else numbers for slot in meaning.node.args]
        return meaning.counterexample(slots)

    def _non_bit(self) -> str | None:
        """Something of the truth type that is neither 0 nor 1, if any can be shown."""
        for node in self.terminals:
            value = self._value(node)
            if self.holds_truth(node.ret) and value is not ... and as_bit(value) is None:
                shown = repr(value) if is_constant(value) else f"a {type(value).__name__}"
                return f"the terminal {node.name} is {shown}"
        unvouched = [m for m in self.meanings if not self.options.declared_role(m.node)]
        return next(filter(None, map(self._counterexample, unvouched)), None)

    def _settle_boolean(self) -> bool:
        asked, type_, non_bit = self.options.boolean, self.truth_type, self._non_bit()
        roles = [(m.node.name, self.role(m, boolean=True)) for m in self.meanings]
        gates = [name for name, role in roles if role in GATES and role != IF]
        is_truth = type_ in (bool, np.bool_)
        is_own_class = type_ is not object and (is_column_type(type_) or not is_data_type(type_))
        if asked is None and type_ is object and gates and not non_bit:
            raise ValueError(
                f"this untyped set is ambiguous: {', '.join(gates)} would count as logic only if "
                "every value is 0 or 1. Pass boolean=True if that is so, and boolean=False if not"
            )
        boolean = bool(is_truth or (is_own_class and gates)) if asked is None else asked
        has_conditional = any(self.role(m, bool(asked)) in CONDITIONALS for m in self.meanings)
        if asked and non_bit and has_conditional:
            raise ValueError(
                f"boolean=True, but {non_bit}, which is neither 0 nor 1. Pass boolean=False, vouch "
                "for a gate in roles=, or list in actions= the terminals that end the evaluation"
            )
        boolean = boolean and not non_bit
        has_gates = boolean and {role for _, role in roles} - {OPAQUE}
        if not has_conditional and not has_gates and not self.options.has_wanted:
            raise ValueError(self._no_logic(non_bit, gates))
        return boolean

    def _no_logic(self, non_bit: str | None, gates: list[str]) -> str:
        message = "found no logic in this primitive set: it has no conditional"
        if non_bit:
            message += f", and its values are not all 0 or 1, since {non_bit}"
            if non_bit.endswith((" -1", " -2")) and "False" in non_bit and not self.options.boolean:
                message += ". If only columns of bools reach a `~`, pass boolean=True"
        elif gates:
            message += f". If all values are 0 or 1, pass boolean=True to use {', '.join(gates)}"
        message += (
            ". To fit formulas, pass samples=X and wanted=y. To name a conditional or a gate that "
            "was missed, pass roles=, as in roles={'if_food_ahead': 'branch'}"
        )
        unread = [m.node.name for m in self.meanings if m.mark != FUNCTION and m.node.arity]
        return message + (f" (these use state: {', '.join(unread)})" if unread else "")

    def _find_doubted(self) -> set[str]:
        doubted = {
            m.node.name
            for m in self.meanings
            if self.holds_truth(m.node.ret)
            and m.mark != EFFECT
            and self.role(m, boolean=True) == OPAQUE
            and not m.gives_bits([*map(self.holds_truth, m.node.args)], self._bits_for(m))
        }
        doubted |= self._compares_oddly
        if self.truth_type not in (bool, np.bool_):
            inputs = [node for node in self.terminals if not isinstance(node, gp.MetaEphemeral)]
            doubted |= {
                node.name for node in inputs if self.holds_truth(node.ret) and is_named(node)
            }
        return doubted

    def _check_actions(self) -> None:
        halting = [node for node in self.terminals if node.name in self.options.actions]
        if any(not self.boolean or node.ret is not self.truth_type for node in halting):
            raise ValueError(
                "actions= is for terminals that can stand in a Boolean condition: pass "
                "boolean=True with it, or leave it out if they are only outcomes"
            )
        values = [self.pset.context[t.value] if is_named(t) else t.value for t in halting]
        for meaning in self.meanings if values else ():
            role, node = self.role(meaning, boolean=True), meaning.node
            if role in GATES and not self.options.declared_role(node):
                if meaning.passes_actions_up(role, values):
                    continue
                raise ValueError(
                    f"{node.name} is not proven to return the first action that it reaches. "
                    f"If it does, pass roles={{{node.name!r}: {role!r}}}"
                )


def _has_arms(node: gp.Primitive) -> bool:
    return node.arity > 1 and node.args[-1] is node.args[-2] and issubclass(node.ret, node.args[-1])
