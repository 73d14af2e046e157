"""The inputs that matter to the user, and which of them pass a test, as a bit mask."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from deap import gp

from deap_mhc._shared.options import COMPILABLE_HEIGHT

from .._rule import TooLarge
from .parts import Part, nodes_of

_MOST_CACHED_BITS = 1 << 28
_MOST_CACHED_TESTS = 4096


class Cases:
    """Each case holds the arguments of one call. A call on whole columns counts once a row."""

    def __init__(self, pset: Any, cases: Iterable[Sequence[Any]]) -> None:
        self._pset = pset
        try:
            self._calls = [tuple(case) for case in cases]
        except TypeError:
            raise TypeError("cases must be rows, with one value for each argument") from None
        if not self._calls or not pset.arguments:
            raise ValueError("cases needs at least one row, and a set that has arguments")
        for index, call in enumerate(self._calls):
            if len(call) != len(pset.arguments):
                raise ValueError(
                    f"case {index} has {len(call)} values, "
                    f"but the set has {len(pset.arguments)} arguments"
                )
        self._widths = [_width(call) for call in self._calls]
        self.count = sum(self._widths)
        self.everything = (1 << self.count) - 1
        self._masks: dict[str, int] = {}
        self.arguments: dict[Part, int] = {}

    def add_argument(self, part: Part, boolean: bool) -> None:
        """Note an argument that can stand as a test."""
        column = self._pset.arguments.index(part.node.value)
        values = [call[column] for call in self._calls]
        if boolean and not all(np.isin(value, (0, 1)).all() for value in values):
            raise ValueError(f"{part.node.value} is Boolean, but a case gives it another value")
        self.arguments[part] = self._pack(values)

    def argument_rows(self) -> Any:
        """The truth of each of ``arguments``, a row for each case."""
        rows = np.zeros((self.count, len(self.arguments)), np.uint8)
        for column, mask in enumerate(self.arguments.values()):
            packed = np.frombuffer(mask.to_bytes(self.count // 8 + 1, "little"), np.uint8)
            rows[:, column] = np.unpackbits(packed, count=self.count, bitorder="little")
        return rows

    def passing(self, test: Part) -> int:
        if test in self.arguments:
            return self.arguments[test]
        if test.height > COMPILABLE_HEIGHT:
            raise TooLarge
        arms = [gp.Terminal(truth, False, object) for truth in (True, False)][: test.arity]
        code = str(gp.PrimitiveTree(nodes_of([test]) + arms))
        if code not in self._masks:
            if len(self._masks) >= min(_MOST_CACHED_TESTS, _MOST_CACHED_BITS // self.count):
                self._masks.clear()
            function = gp.compile(code, self._pset)
            self._masks[code] = self._pack([function(*call) for call in self._calls])
        return self._masks[code]

    def _pack(self, results: list[Any]) -> int:
        if any(map(callable, results)):
            raise ValueError("cases= needs tests that return values, but this set returns closures")
        if self.count == len(results):
            bits = np.array([bool(result) for result in results])
        else:
            columns = map(np.broadcast_to, results, self._widths)
            bits = np.concatenate(list(columns)).astype(bool)
        return int.from_bytes(np.packbits(bits, bitorder="little").tobytes(), "little")


def _width(call: tuple[Any, ...]) -> int:
    shapes: set[tuple[int, ...]] = {getattr(value, "shape", ()) for value in call}
    return int(shapes.pop()[0]) if [len(shape) for shape in shapes] == [1] else 1
