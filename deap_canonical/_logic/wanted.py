"""The right outcome for each sample, and the terminal that spells it."""

import warnings
from collections.abc import Iterable, Iterator, Mapping, Set
from numbers import Real
from typing import Any

import numpy as np

from .given import Column, SampleColumn
from .grammar import Grammar
from .inputs import pack
from .known import as_bit, is_constant
from .parts import CONDITIONALS, FALSE, TRUE, Part, Subtree
from .sums import Sums

MOST_OUTCOMES, LARGEST_NUMBER = 1000, 1e50


def read_wanted(wanted: Any, samples: list[SampleColumn] | None) -> Column:
    """A copy of ``wanted`` as one column."""
    if samples is None:
        raise ValueError("wanted= needs samples=, the inputs that those outcomes are for")
    if not isinstance(wanted, Iterable) or isinstance(wanted, str | Mapping | Set):
        raise TypeError(f"wanted must hold one outcome for each sample, got {wanted!r}")
    column = np.array(wanted) if hasattr(wanted, "shape") else np.fromiter(wanted, object)
    if column.shape[1:] not in ((), (1,)):
        raise ValueError(f"wanted must be one column, but its shape is {column.shape}")
    if len(column) != len(samples[0].array):
        raise ValueError(
            f"wanted has {len(column)} outcomes, but there are {len(samples[0].array)} samples"
        )
    return column.reshape(-1)


class Wanted:
    """The wanted outcomes, as ``numbers`` to come close to, or else as labels to hit.

    For each label, ``rows`` holds the samples that want it, and ``terminals`` its terminal. A truth
    value may have none, since gates can do without.
    """

    def __init__(self, grammar: Grammar) -> None:
        assert grammar.samples and grammar.samples.wanted is not None
        self._grammar, self.type_ = grammar, _result_type(grammar)
        self.is_truth = grammar.is_boolean(self.type_)
        self._constants = [
            part
            for part in grammar.terminals
            if issubclass(part.node.ret, self.type_) and not part.is_input and not part.acts
        ]
        values = grammar.samples.wanted.tolist()
        labels = _distinct(values)
        self.numbers = _finite(values) if self._are_numbers(labels) else None
        if self.is_truth:
            if others := [label for label in labels if as_bit(label) is None]:
                raise ValueError(f"wanted holds {others[0]!r}, but the set gives only truth values")
            labels = [False, True]
        if self.numbers is None:
            self._number_labels(labels, values)

    def _are_numbers(self, labels: list[Any]) -> bool:
        """They are labels if each is a terminal, or if they are whole and the set has no sums."""
        grammar = self._grammar
        chooses = any(grammar.continues(part, self.type_, False) for part in grammar.primitives)
        if self.is_truth or not all(isinstance(label, Real) for label in labels):
            if not chooses:
                raise ValueError("labels in wanted= need a conditional or gates that give them")
            return False
        if chooses and all(map(self._terminal_for, labels)):
            return False
        lacking = grammar.tool(Sums, self.type_).lacking
        if lacking and (not chooses or any(label % 1 for label in labels)):
            raise ValueError(
                f"wanted holds numbers for formulas to fit, but the set cannot spell {lacking}"
                + ". If they are labels, add each as a terminal" * chooses
            )
        if lacking:
            return False
        for problem in _hindrances(grammar):
            warnings.warn(problem, stacklevel=6)
        return True

    def _number_labels(self, labels: list[Any], values: list[Any]) -> None:
        if len(labels) > MOST_OUTCOMES:
            raise ValueError(
                f"wanted has {len(labels):,} different labels, and may have {MOST_OUTCOMES:,}. "
                "To fit numbers, the set needs sums and products with floats"
            )
        number_of = {label: number for number, label in enumerate(labels)}
        numbers = np.array([number_of[value] for value in values], np.int16)
        self.rows = [pack(numbers == number) for number in range(len(labels))]
        self.terminals = [self._spelled(label) for label in labels]

    def _terminal_for(self, label: Any) -> Part | None:
        by_value = [
            part for part in self._constants if _is_same(self._grammar.value_of(part), label)
        ]
        by_name = [part for part in self._constants if part.node.name == label]
        return next(iter(by_value + by_name), None)

    def _spelled(self, label: Any) -> Subtree:
        grammar = self._grammar
        if self.is_truth:
            symbol = grammar.symbols.get(TRUE if label else FALSE)
            return (symbol,) if symbol else ()
        if terminal := self._terminal_for(label):
            return (terminal,)
        for ephemeral in grammar.ephemerals:
            is_alike = isinstance(label, str if ephemeral.ret is str else Real)
            if is_alike and issubclass(ephemeral.ret, self.type_):
                return (grammar.constant(label, ephemeral.ret),)
        offered = ", ".join(part.text for part in self._constants[:12]) or "none"
        raise ValueError(
            f"wanted holds {label!r}, which the set cannot produce: add it as a terminal "
            f"(the set's constant outcomes are: {offered})"
        )


def input_columns(grammar: Grammar) -> dict[str, Any]:
    assert grammar.samples
    return {part.text: grammar.samples.values((part,)) for part in grammar.inputs}


def _hindrances(grammar: Grammar) -> Iterator[str]:
    """What would keep formulas from being as good as the user expects."""
    if unproven := [part.text for part in grammar.primitives if part.reads]:
        yield (
            f"formulas leave out {', '.join(unproven)}, which may use state. If not, "
            f"pass roles={{{unproven[0]!r}: 'pure'}}"
        )
    for name, column in input_columns(grammar).items():
        kind = column.dtype.kind
        if kind == "f" and not np.isfinite(column).all():
            yield f"formulas leave out {name}, as a sample of it is NaN or infinite: fill that in"
        if kind == "u" or (kind == "i" and column.itemsize < 8):
            yield f"{name} is {column.dtype}, on which formulas overflow: use astype(float)"


def _finite(values: list[Any]) -> Column:
    numbers = np.array(values, float)
    if np.abs(numbers).max() > LARGEST_NUMBER:
        raise ValueError(
            f"wanted has values that are infinite or past {LARGEST_NUMBER}: leave those samples out"
        )
    return numbers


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
    return labels


def _result_type(grammar: Grammar) -> type:
    """The type that the outermost rules give."""
    if grammar.actions:
        raise ValueError("wanted= cannot be used with actions=")
    chosen = [grammar.region_type(part) for part in grammar.primitives if part.role in CONDITIONALS]
    chosen += [grammar.truth_type] * grammar.boolean
    fitting = [type_ for type_ in chosen if issubclass(type_, grammar.pset.ret)]
    return fitting[0] if fitting and grammar.pset.ret not in fitting else grammar.pset.ret
