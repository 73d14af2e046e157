"""The kinds of row that a part yields from ``rows()``, and how each is timed.

``make(rng)`` builds one call's arguments as a tuple, outside the clock. It is called anew for
every call, so that no cache of results helps, and both sides of a pair get equal arguments.
"""

import gc
import random
import time
import tracemalloc
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import partial
from typing import Any, ClassVar

from benchmarks._size import TINY

Make = Callable[[random.Random], tuple[Any, ...]]
Side = tuple[Make, Callable[..., Any]]

_WARM_UP_SEED = 10**9
_MIN_ROUNDS = 3
_MAX_BATCH = 256


def no_arguments(rng: random.Random) -> tuple[()]:
    return ()


@dataclass
class Row:
    name: str
    _: KW_ONLY
    seconds: float = 0.8  # spent on the row, making its inputs included
    calls: int | None = None  # exactly this many calls a side, in place of ``seconds``
    warm_up: bool = True  # one untimed call a side, which compiles and imports
    per: int = 1  # units of work in a call, such as children; times are shown for one
    clock: Callable[[], float] = time.process_time  # perf_counter if other processes do the work

    def time_in_turn(self, *sides: Side) -> list[float]:
        """Mean seconds for each side, timed in alternating batches."""
        if TINY:
            return [max(self._time_batch(side, [0]), 1e-9) for side in sides]
        for side in sides if self.warm_up else ():
            self._time_batch(side, [_WARM_UP_SEED])
        totals = [0.0] * len(sides)
        done, rounds, batch = 0, 0, 1
        deadline = time.perf_counter() + self.seconds
        while done != self.calls:
            started = time.perf_counter()
            if self.calls is None and rounds >= _MIN_ROUNDS and started > deadline:
                break
            for index in sorted(range(len(sides)), reverse=rounds % 2 == 1):
                totals[index] += self._time_batch(sides[index], range(done, done + batch))
            done, rounds = done + batch, rounds + 1
            if self.calls is None and time.perf_counter() - started < self.seconds / 12:
                batch = min(2 * batch, _MAX_BATCH)
        return [total / done / self.per for total in totals]

    def _time_batch(self, side: Side, seeds: Sequence[int]) -> float:
        make, call = side
        inputs = [make(random.Random(seed)) for seed in seeds]
        random.seed(seeds[0])
        gc.freeze()  # or collections during the calls would pay for scanning the inputs
        started = self.clock()
        for arguments in inputs:
            call(*arguments)
        elapsed = self.clock() - started
        gc.unfreeze()
        return elapsed


@dataclass(kw_only=True)
class Pair(Row):
    """Ours beside the alternative. ``target`` is the least speed-up that will do, if any."""

    HEADER: ClassVar = ["ours", "beside", "our time", "its time", "ratio", "target", "met"]

    beside: str
    target: float | None
    ours: Callable[..., Any]
    theirs: Callable[..., Any]
    make: Make = no_arguments
    make_theirs: Make | None = None  # where the alternative takes the same input in another form

    def measure(self) -> list[Any]:
        ours, theirs = self.time_in_turn(
            (self.make, self.ours), (self.make_theirs or self.make, self.theirs)
        )
        ratio = theirs / ours
        verdict = [None, None]
        if self.target is not None:
            verdict = [f"{self.target:,g}x", "yes" if ratio >= self.target else "NO"]
        return [self.name, self.beside, _duration(ours), _duration(theirs), _times(ratio), *verdict]


@dataclass(kw_only=True)
class Scaling(Row):
    """One call at its usual size and at ten times that. Here ``make`` takes ``(rng, size)``."""

    HEADER: ClassVar = ["call", "size", "time", "at 10x", "growth", "peak memory", "at 10x"]

    size: int
    call: Callable[..., Any]
    make: Callable[[random.Random, int], tuple[Any, ...]]

    def measure(self) -> list[Any]:
        sides = [(partial(self._make, size), self.call) for size in (self.size, 10 * self.size)]
        usual, large = self.time_in_turn(*sides)
        times = [_duration(usual), _duration(large), _times(large / usual)]
        return [self.name, f"{self.size:,}", *times, *map(_peak_memory, sides)]

    def _make(self, size: int, rng: random.Random) -> tuple[Any, ...]:
        return self.make(rng, size)


@dataclass(kw_only=True)
class Single(Row):
    """A call that has neither an alternative nor a size."""

    HEADER: ClassVar = ["call", "time"]

    call: Callable[..., Any]
    make: Make = no_arguments

    def measure(self) -> list[Any]:
        return [self.name, _duration(*self.time_in_turn((self.make, self.call)))]


def _peak_memory(side: Side) -> str:
    make, call = side
    arguments = make(random.Random(_WARM_UP_SEED + 1))
    tracemalloc.start()
    call(*arguments)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return f"{peak / 1e6:.1f} MB" if peak >= 1e6 else f"{peak / 1e3:.0f} kB"


def _duration(seconds: float) -> str:
    for unit, length in (("s", 1), ("ms", 1e-3)):
        if seconds >= 0.9995 * length:
            return f"{seconds / length:.3g} {unit}"
    return f"{seconds * 1e6:.3g} µs"


def _times(ratio: float) -> str:
    return f"{ratio:,.0f}x" if ratio >= 100 else f"{ratio:.3g}x"
