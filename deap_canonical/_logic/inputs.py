"""Run a subtree on the user's cases or samples, with the result that ``gp.compile`` would give."""

import contextlib
import functools
import operator
import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .comparisons import holds
from .given import Call, Column, SampleColumn, as_column, frame_calls
from .parts import NO, VARIABLE, Part, Subtree, unfold
from .survey import Survey
from .tracing import ARGUMENT, CONSTANT

# On 64-bit floats, these give the same in Python and in numpy.
_ARITHMETIC = {operator.add, operator.sub, operator.mul, operator.neg, operator.abs}
_SCALARS = (bool, int, float, str, np.generic)
_MOST_CACHED_BITS = 1 << 28
_MOST_CACHED_TESTS = 4096


def pack(bits: NDArray[np.bool_]) -> int:
    """The mask whose lowest bit is the first row's."""
    return int.from_bytes(np.packbits(bits, bitorder="little").tobytes(), "little")


def unpack(mask: int, count: int) -> NDArray[np.bool_]:
    packed = np.frombuffer(mask.to_bytes(count // 8 + 1, "little"), np.uint8)
    return np.unpackbits(packed, count=count, bitorder="little").view(np.bool_)


class Inputs(ABC):
    """``count`` rows of arguments."""

    def __init__(self, survey: Survey, count: int) -> None:
        self._survey, self.count, self.everything = survey, count, (1 << count) - 1

    @abstractmethod
    def values(self, subtree: Subtree) -> Column | None:
        """What a subtree gives on each row. None if it uses state, or fails."""

    def passing(self, test: Subtree) -> int | None:
        """The rows on which a test holds, as a mask."""
        values = self.values(test)
        with contextlib.suppress(TypeError, ValueError):  # pandas.NA has no truth
            return None if values is None else pack(values.astype(bool, copy=False))
        return None

    def _run(self, parts: Subtree, cells: Callable[[str], Iterable[Any]], calls: int) -> list[Any]:
        """For each subtree in ``parts``, its results in all calls, given each argument's cells."""
        context, stack = self._survey.pset.context, list[Any]()
        for part in reversed(parts):
            if part.arity:
                operands = [stack.pop() for _ in range(part.arity)]
                stack.append(list(map(context[part.text], *operands)))
            elif part.is_input:
                stack.append(cells(part.text))
            elif part.meaning:
                stack.append([context[part.text]()] * calls)
            else:
                stack.append([context[part.text] if part.value is VARIABLE else part.value] * calls)
        return stack[::-1]


def _quietly(run: Callable[[Subtree], Column | None], subtree: Subtree) -> Column | None:
    parts = unfold(subtree)
    if any(part.reads or part.acts for part in parts):
        return None
    with contextlib.suppress(Exception), warnings.catch_warnings(), np.errstate(all="ignore"):
        warnings.simplefilter("ignore")
        return run(parts)
    return None


class Cases(Inputs):
    """The only inputs that can occur."""

    def __init__(self, survey: Survey, cases: Any) -> None:
        calls = cases if isinstance(cases, list) else frame_calls(cases, survey.takes_columns)
        self._cells = dict(zip(survey.pset.arguments, zip(*calls)))
        self._widths = [_width(call) for call in calls]
        self._masks: dict[tuple[str, ...], int | None] = {}
        super().__init__(survey, sum(self._widths))

    def values(self, subtree: Subtree) -> Column | None:
        return _quietly(self._values, subtree)

    def passing(self, test: Subtree) -> int | None:
        text = tuple([part.text for part in unfold(test)])
        if text not in self._masks:
            if len(self._masks) >= min(_MOST_CACHED_TESTS, _MOST_CACHED_BITS // self.count):
                self._masks.clear()
            self._masks[text] = super().passing(test)
        return self._masks[text]

    def check_bits(self, argument: Part) -> None:
        values = self.values((argument,))
        if values is None or not np.isin(values, (0, 1)).all():
            raise ValueError(f"{argument.text} is Boolean, but a case gives it another value")

    def _values(self, parts: Subtree) -> Column | None:
        (results,) = self._run(parts, self._cells.__getitem__, len(self._widths))
        if callable(results[0]):
            return None  # a closure's truth shows only once it is run
        if self.count == len(results) and not np.ndim(results[0]):
            return as_column(results)
        return np.concatenate([*map(np.broadcast_to, results, self._widths)])


def _width(call: Call) -> int:
    shapes: set[tuple[int, ...]] = {getattr(value, "shape", ()) for value in call}
    return int(shapes.pop()[0]) if [len(shape) for shape in shapes] == [1] else 1


class Samples(Inputs):
    """Typical inputs, which prove nothing. ``wanted`` holds their right outcomes, if known."""

    def __init__(
        self, survey: Survey, columns: list[SampleColumn], wanted: Column | None = None
    ) -> None:
        super().__init__(survey, len(columns[0].array))
        self._columns, self.wanted = dict(zip(survey.pset.arguments, columns)), wanted
        self._arithmetic = {
            meaning.node.name
            for meaning in survey.meanings
            if meaning.term
            and {term.head for term in meaning.term.walk()} <= {ARGUMENT, CONSTANT, *_ARITHMETIC}
        }

    def at_most(self, count: int) -> "Samples":
        """A fixed part of the rows, without their wanted outcomes."""
        if self.count <= count:
            return self
        rows = np.random.default_rng(0).choice(self.count, count, replace=False)
        columns = []
        for array, cells in self._columns.values():
            some = array.take(rows)
            columns.append(SampleColumn(some, some if cells is array else cells.take(rows)))
        return Samples(self._survey, columns)

    def values(self, subtree: Subtree) -> Column | None:
        if subtree[0].is_input:
            return self._columns[subtree[0].text].array
        return _quietly(self._values, subtree)

    def check_bits(self, argument: Part) -> None:
        """Refuse samples that belie ``boolean=True``. A missing value belies nothing."""
        column = self._columns[argument.text].array
        if column.dtype.kind in "iuf":
            for other in column[(column != 0) & (column != 1) & ~np.isnan(column)][:1]:
                raise ValueError(
                    f"boolean=True makes {argument.text} 0 or 1, but a sample gives it {other}"
                )

    def _values(self, parts: Subtree) -> Column:
        with contextlib.suppress(Exception):
            result = self._on_columns(parts) if self._survey.takes_columns else self._hurried(parts)
            if result is not None:
                is_column = type(result) is np.ndarray and result.shape == (self.count,)
                return result if is_column else np.broadcast_to(result, self.count)
        (results,) = self._run(parts, lambda name: self._columns[name].cells, self.count)
        return as_column(results)

    def _on_columns(self, parts: Subtree) -> Any:
        return self._run(parts, self._whole_columns.__getitem__, 1)[0][0]

    @functools.cached_property
    def _whole_columns(self) -> dict[str, list[Any]]:
        """The one cell of each argument: pandas' column, if the primitives want those."""
        arrays = [column.array for column in self._columns.values()]
        if any(meaning.wants_pandas for meaning in self._survey.meanings):
            import pandas

            arrays = [*map(pandas.Series, arrays)]
        return {name: [array] for name, array in zip(self._columns, arrays)}

    def _hurried(self, parts: Subtree) -> Any:
        """For a set that takes scalars, the result on whole columns, where that is the same.

        So it is for arithmetic on floats, and for one comparison on top.
        """
        meaning = parts[0].meaning
        is_test = meaning and (not meaning.chooses or parts[-1] is NO)
        comparison = meaning.written_comparison if meaning and is_test else None
        operands = parts[1:] if comparison else parts
        computes = any(part.meaning for part in operands)
        arrays = {}
        for part in operands:
            if part.is_input:
                arrays[part.text] = [self._alike_array(part.text, computes)]
                is_safe = arrays[part.text][0] is not None
            else:
                is_safe = part.text in self._arithmetic or isinstance(part.value, _SCALARS)
            if not is_safe:
                return None
        results = [result for (result,) in self._run(operands, arrays.__getitem__, 1)]
        if not comparison:
            return results[0]
        relation, *sides = comparison
        left, right = (each if head == CONSTANT else results[each] for head, (each,) in sides)
        return holds(relation, left, right)

    def _alike_array(self, name: str, computes: bool) -> Column | None:
        """An array that compares, and if asked computes, exactly as the user's cells do."""
        array, cells = self._columns[name]
        if array is cells:
            return array
        if array.dtype.kind == "f":
            is_python = not isinstance(next(iter(cells)), np.generic)
            return array.astype(float, copy=False) if is_python else array
        is_small = array.dtype.kind in "iu" and -(2**53) < array.min() <= array.max() < 2**53
        return array if not computes and (is_small or array.dtype.kind in "bO") else None
