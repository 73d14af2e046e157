"""The right outcome for each sample, and the terminal that spells it."""

from collections.abc import Iterable, Mapping, Set
from numbers import Real
from typing import Any

import numpy as np

from .cases import pack
from .grammar import Grammar
from .known import as_bit, is_constant
from .parts import CONDITIONALS, FALSE, TRUE, Node, Part, is_named
from .samples import Column

MOST_OUTCOMES = 1000


def read_wanted(wanted: Any, samples: list[Column] | None) -> Column:
    """A copy of ``wanted`` as one column."""
    if samples is None:
        raise ValueError("wanted= needs samples=, the inputs that those outcomes are for")
    if not isinstance(wanted, Iterable) or isinstance(wanted, str | Mapping | Set):
        raise TypeError(f"wanted must hold one outcome for each sample, got {wanted!r}")
    column = np.array(wanted) if hasattr(wanted, "shape") else np.fromiter(wanted, object)
    if column.shape[1:] not in ((), (1,)):
        raise ValueError(f"wanted must be one column, but its shape is {column.shape}")
    if len(column) != len(samples[0]):
        raise ValueError(
            f"wanted has {len(column)} outcomes, but there are {len(samples[0])} samples"
        )
    return column.reshape(-1)


class Wanted:
    """``labels`` are the different outcomes, and ``numbers`` says which one each sample wants.

    ``rows`` and ``nodes`` hold, for each label, the samples that want it and its terminal. A truth
    value may have none, since gates can do without.
    """

    def __init__(self, grammar: Grammar) -> None:
        assert grammar.samples and grammar.samples.wanted is not None
        self._grammar, self.type_ = grammar, _result_type(grammar)
        self.is_truth = grammar.is_boolean(self.type_)
        values = grammar.samples.wanted.tolist()
        self.labels = _distinct(values)
        if self.is_truth:
            if others := [label for label in self.labels if as_bit(label) is None]:
                raise ValueError(f"wanted holds {others[0]!r}, but the set gives only truth values")
            self.labels = [False, True]
        number_of = {label: number for number, label in enumerate(self.labels)}
        self.numbers = np.array([number_of[value] for value in values], np.int16)
        self.rows = [pack(self.numbers == number) for number in range(len(self.labels))]
        self.nodes = [self._spelled(label) for label in self.labels]

    def _spelled(self, label: Any) -> list[Node]:
        grammar = self._grammar
        if self.is_truth:
            symbol = grammar.symbols.get(TRUE if label else FALSE)
            return [symbol.node] if symbol else []
        constants = [part for part in grammar.terminals if self._is_outcome(part)]
        by_value = [part.node for part in constants if _is_same(self._value(part), label)]
        if found := by_value or [part.node for part in constants if part.node.name == label]:
            return found[:1]
        for ephemeral in grammar.ephemerals:
            is_alike = isinstance(label, str if ephemeral.ret is str else Real)
            if is_alike and issubclass(ephemeral.ret, self.type_):
                return [grammar.literal(label, ephemeral.ret)]
        offered = ", ".join(part.node.format() for part in constants[:12]) or "none"
        raise ValueError(
            f"wanted holds {label!r}, which the set cannot produce: add it as a terminal "
            f"(the set's constant outcomes are: {offered})"
        )

    def _is_outcome(self, part: Part) -> bool:
        is_input = is_named(part.node) and part.node.value in self._grammar.pset.arguments
        return issubclass(part.node.ret, self.type_) and not is_input and not part.acts

    def _value(self, part: Part) -> Any:
        node = part.node
        return self._grammar.pset.context.get(node.value) if is_named(node) else node.value


def _is_same(value: Any, label: Any) -> bool:
    return value is label or (is_constant(value) and bool(value == label))


def _distinct(values: list[Any]) -> list[Any]:
    try:
        labels = list(dict.fromkeys(values))
    except TypeError:
        raise TypeError("wanted must hold one plain outcome for each sample, not rows") from None
    labels = [label.item() if isinstance(label, np.generic) else label for label in labels]
    # NaN is unequal to itself, and pandas' NA gives no truth value at all.
    if any((label == label) is not True for label in labels):
        raise ValueError("wanted has missing values: leave those samples out")
    if len(labels) > MOST_OUTCOMES:
        raise ValueError(
            f"wanted has {len(labels):,} different outcomes, and may have {MOST_OUTCOMES:,}. "
            "It is for labels: to fit numbers, give samples= alone"
        )
    return labels


def _result_type(grammar: Grammar) -> type:
    """The type that the outermost rules give."""
    if grammar.actions:
        raise ValueError("wanted= cannot be used with actions=")
    chosen = [grammar.region_type(part) for part in grammar.primitives if part.role in CONDITIONALS]
    chosen += [grammar.truth_type] * grammar.boolean
    fitting = [type_ for type_ in chosen if issubclass(type_, grammar.pset.ret)]
    if not fitting:
        raise ValueError("wanted= needs a conditional or gates that give the set's result")
    return grammar.pset.ret if grammar.pset.ret in fitting else fitting[0]
