"""The inputs that matter to the user, and which of them pass a test, as a bit mask."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from deap import gp
from numpy.typing import NDArray

from deap_mhc._shared.options import COMPILABLE_HEIGHT

from .._rule import TooLarge
from .parts import Part, nodes_of

# The arguments of one call of a tree. A call on whole columns counts once for each row.
Call = tuple[Any, ...]

_MOST_CACHED_BITS = 1 << 28
_MOST_CACHED_TESTS = 4096
_ARMS = [gp.Terminal(True, False, object), gp.Terminal(False, False, object)]


def pack(bits: NDArray[np.bool_]) -> int:
    """The mask whose lowest bit is the first row's."""
    return int.from_bytes(np.packbits(bits, bitorder="little").tobytes(), "little")


def unpack(mask: int, count: int) -> NDArray[np.bool_]:
    packed = np.frombuffer(mask.to_bytes(count // 8 + 1, "little"), np.uint8)
    return np.unpackbits(packed, count=count, bitorder="little").view(np.bool_)


def in_order(frame: Any, pset: gp.PrimitiveSetTyped) -> Any:
    """A DataFrame whose columns carry the arguments' names is matched by name."""
    is_named = len(frame.columns) == len(pset.arguments) and {*frame.columns} == {*pset.arguments}
    return frame[pset.arguments] if is_named else frame


def frame_calls(frame: Any, on_columns: bool) -> list[Call]:
    if on_columns:
        return [tuple(column for _, column in frame.items())]
    return list(frame.itertuples(index=False, name=None))


def read_cases(pset: gp.PrimitiveSetTyped, cases: Any) -> Any:
    """The calls; or a DataFrame, whose calls depend on whether the set takes columns."""
    if hasattr(cases, "itertuples"):
        read_cases(pset, frame_calls(cases.head(1), on_columns=False))
        return in_order(cases, pset).copy()
    try:
        calls = [_as_call(case, pset) for case in cases]
    except TypeError:
        raise TypeError("cases must be rows, with one value for each argument") from None
    if not calls or not pset.arguments:
        raise ValueError("cases needs at least one row, and a set that has arguments")
    for index, call in enumerate(calls):
        if len(call) != len(pset.arguments):
            raise ValueError(
                f"case {index} has {len(call)} values, "
                f"but the set has {len(pset.arguments)} arguments"
            )
    return calls


def _as_call(case: Any, pset: gp.PrimitiveSetTyped) -> Call:
    if hasattr(case, "iterrows"):  # a DataFrame, transposed: iterating it would give its labels
        return frame_calls(in_order(case.T, pset).infer_objects(), on_columns=True)[0]
    return tuple(case)


class Cases:
    """Runs tests on the user's calls. Only a test that reads no state may be given."""

    def __init__(self, pset: gp.PrimitiveSetTyped, cases: Any, on_columns: bool) -> None:
        calls = cases if isinstance(cases, list) else frame_calls(cases, on_columns)
        self._pset, self._calls = pset, calls
        self._widths = [_width(call) for call in calls]
        self.count = sum(self._widths)
        self.everything = (1 << self.count) - 1
        self._masks: dict[str, int] = {}

    def passing(self, test: Part) -> int:
        code = source_of(test)
        if code not in self._masks:
            if len(self._masks) >= min(_MOST_CACHED_TESTS, _MOST_CACHED_BITS // self.count):
                self._masks.clear()
            self._masks[code] = pack(self._truths(code))
        return self._masks[code]

    def truths(self, tests: Sequence[Part]) -> NDArray[np.uint8]:
        """A row for each case, and a column for each test."""
        rows = np.zeros((self.count, len(tests)), np.uint8)
        for column, test in enumerate(tests):
            rows[:, column] = unpack(self.passing(test), self.count)
        return rows

    def check_bits(self, name: str) -> None:
        column = self._pset.arguments.index(name)
        if not np.isin(self._joined([call[column] for call in self._calls]), (0, 1)).all():
            raise ValueError(f"{name} is Boolean, but a case gives it another value")

    def _truths(self, code: str) -> NDArray[np.bool_]:
        function = gp.compile(code, self._pset)
        results = [function(*call) for call in self._calls]
        if any(map(callable, results)):
            raise ValueError("cases= needs tests that return values, but this set returns closures")
        return self._joined(results).astype(bool)

    def _joined(self, results: list[Any]) -> NDArray[Any]:
        if self.count == len(results) and not any(np.ndim(each) for each in results[:1]):
            return np.fromiter(results, object, self.count)
        return np.concatenate([*map(np.broadcast_to, results, self._widths)])


def source_of(test: Part) -> str:
    """A test as gp.compile reads it. A branch chooses between True and False."""
    if not test.inner and not test.arity:
        return str(test.node.format())
    if test.height > COMPILABLE_HEIGHT:
        raise TooLarge
    return str(gp.PrimitiveTree(nodes_of([test]) + _ARMS[: test.arity]))


def _width(call: Call) -> int:
    shapes: set[tuple[int, ...]] = {getattr(value, "shape", ()) for value in call}
    return int(shapes.pop()[0]) if [len(shape) for shape in shapes] == [1] else 1
