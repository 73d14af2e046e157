"""A user's own module with state, and primitives that reach state in every way we know of."""

import collections
import functools
import itertools
import sys
import types

import numba
import numpy as np

LOG = []
CELLS = np.zeros(1, np.int64)
reading = 0
late = None
table = {"level": 0}


def step(value):
    """Each call is logged, and answers differently from the one before."""
    LOG.append(value if isinstance(value, int) else "?")
    return len(LOG) % 2


class Base:
    def act(self, value):
        return step(value)


class Child(Base):
    def act(self, value):
        return super().act(value)

    @property
    def sensed(self):
        return step(7)

    def by_property(self, value):
        return self.sensed

    def by_method(self, value):
        return self.act(value)

    @classmethod
    def by_class(cls, value):
        return cls().act(value)

    def __call__(self, value):
        return step(value)

    def __getitem__(self, index):
        return step(8)

    def __gt__(self, other):
        return step(9)

    def __iter__(self):
        return iter([step(10)])

    def __contains__(self, item):
        return step(11)

    def __enter__(self):
        return step(12)

    def __exit__(self, *_):
        pass

    def count(self):
        return step(13)


class Lazy:
    def __getattr__(self, name):
        return step(14)


child, lazy, children = Child(), Lazy(), [Child()]
config = collections.namedtuple("Config", "sim")(Child())
this = sys.modules[__name__]
ticks = map(step, itertools.count())
counts = collections.defaultdict(lambda: step(15))


@numba.njit
def _compiled(cells):
    cells[0] += 1
    return cells[0] % 2


def by_import(value):
    from tests.canonical import simulator

    return simulator.step(value)


def by_with(value):
    with child as entered:
        return entered


def by_handler(value):
    try:
        return 1 // 0
    except ZeroDivisionError:
        return step(value)


def by_alias(value):
    function = abs
    if value is not None:
        function = step
    return function(value)


def by_inner_function(value):
    def inner():
        return step(value)

    return inner()


def by_default(value, sink=LOG):
    sink += [0]
    return len(sink) % 2


def by_view(value):
    view = CELLS[:]
    view += 1
    return int(view[0] % 2)


def by_local_object(value):
    held = child
    return held > value


def by_closure():
    sim = Child()
    return lambda value: sim.act(value)


@functools.wraps(abs)
def by_wrapper(value):
    return step(value)


# Each takes a number.
ACTORS = {
    "module": lambda value: this.step(value),
    "import": by_import,
    "helper": lambda value: step(value),
    "super": Child().act,
    "property": Child().by_property,
    "method": Child().by_method,
    "classmethod": Child.by_class,
    "callable": Child(),
    "global property": lambda value: child.sensed,
    "getattr": lambda value: lazy.anything,
    "getitem": lambda value: child[value],
    "operator": lambda value: child > value,
    "operator in a list": lambda value: children[0] > value,
    "operator by a variable": by_local_object,
    "contains": lambda value: int(value in child),
    "with": by_with,
    "namedtuple": lambda value: config.sim.act(value),
    "iterator": lambda value: next(ticks),
    "iterator in a loop": lambda value: [tick for tick, _ in zip(ticks, [0])].pop(),
    "defaultdict": lambda value: counts[object()],
    "late global": lambda value: late.act(value),
    "undefined global": lambda value: later.act(value),
    "closure": by_closure(),
    "partial": functools.partial(Base.act, Base()),
    "wrapper": by_wrapper,
    "handler": by_handler,
    "alias": by_alias,
    "inner function": by_inner_function,
    "either function": lambda value: (abs if value is None else step)(value),
    "function in a tuple": lambda value: (abs, step)[1](value),
    "key": lambda value: max([0, 1], key=step),
    "comprehension": lambda value: sum([step(each) for each in (value,)]),
    "generator": lambda value: sum(step(each) for each in (value,)),
    "mutable default": by_default,
    "view": by_view,
    "out": lambda value: int(np.add(CELLS, 1, out=CELLS)[0] % 2),
    "positional out": lambda value: int(np.add(CELLS, 1, CELLS)[0] % 2),
    "compiled": lambda value: int(_compiled(CELLS)),
    "frompyfunc": np.frompyfunc(step, 1, 1),
    "cache": functools.lru_cache(maxsize=0)(step),
    "namespace": lambda value, space=types.SimpleNamespace(go=step): space.go(value),  # noqa: B008
}
# Each takes a Child, which is the tree's argument.
ARGUMENT_ACTORS = {
    "argument's method": lambda sim: sim.act(1),
    "argument's method with a harmless name": lambda sim: sim.count(),
    "argument's property": lambda sim: sim.sensed,
    "argument called": lambda sim: sim(2),
    "argument indexed": lambda sim: sim[0],
    "argument summed": lambda sim: sum(sim),
    "argument's largest": lambda sim: max(sim),
    "argument searched": lambda sim: int(0 in sim),
    "argument looped over": lambda sim: sum([each for each in sim]),  # noqa: C416
}
READERS = {
    "number": lambda value: int(reading > value),
    "dict": lambda value: table["level"],
    "module's number": lambda value: this.reading,
    "log": lambda value: len(LOG) % 2,
    "array": lambda value: int(CELLS[0] % 2),
}


def reset(level):
    global reading, late, later
    LOG.clear()
    CELLS[0] = 0
    reading = table["level"] = level
    late = later = Child()
    globals()["ticks"] = map(step, itertools.count())


def forget():
    """As before the first evaluation, when the script builds its Logic."""
    global late
    reset(0)
    late = None
    del globals()["later"]


def history():
    return list(LOG), int(CELLS[0])
