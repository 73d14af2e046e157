"""Feed the kernels what should not be fed to them. `test_safety` runs this in its own process."""

import gc
import random
import signal
import sys
import threading
from array import array
from contextlib import suppress
from dataclasses import dataclass

from deap import gp
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from deap_mhc import align, cxMHC, distance

from .alignment_oracle import DISTANCE

REFUSALS = (TypeError, ValueError, IndexError, ZeroDivisionError)
each_case = settings(
    max_examples=400,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
victims = []


class Meddler:
    """A gene that changes the genomes while it is hashed or compared."""

    def __init__(self, deed):
        self.deed = deed

    def __eq__(self, other):
        for genome in victims:
            self.deed(genome)
        return False

    def __hash__(self):
        return int(self == 0)


class MeddlingInt(int):
    def __hash__(self):
        return hash(Meddler(list.clear))


class Record(tuple):
    pass


class Unequal(Record):
    def __eq__(self, other):
        return self is other


class Impostor:
    __class__ = list

    def __len__(self):
        return 3


def with_length(kind, length):
    return type("Liar", (kind,), {"__len__": lambda self: length})


scalars = st.one_of(
    st.integers(-2, 2), st.integers(), st.floats(), st.booleans(), st.text("ab", max_size=2),
    st.sampled_from([None, len, int, distance, b"a", 1.0, 1j]),
)  # fmt: skip
fields = st.lists(scalars, max_size=2)
records = fields | fields.map(tuple) | fields.map(Record) | fields.map(Unequal)
values = scalars | records | st.tuples(scalars, records)
deeds = st.sampled_from([list.clear, list.reverse, lambda x: x.append(0.5), lambda x: 1 / 0])
meddlers = deeds.map(Meddler) | st.builds(MeddlingInt)
genes = (
    values | meddlers | st.tuples(meddlers).flatmap(lambda x: st.sampled_from([x, [*x], Record(x)]))
)
lengths = st.sampled_from([0, 1, 5, 10**6])
nodes = st.sampled_from(
    [gp.Terminal(1, False, int), *(gp.Primitive("f", [int] * n, int) for n in range(4)), 7]
)
genome_kinds = [
    st.lists(genes, max_size=20),
    st.builds(lambda n, items: with_length(list, n)(items), lengths, st.lists(genes, max_size=5)),
    st.builds(lambda n, raw: with_length(array, n)("d", [*raw]), lengths, st.binary(max_size=5)),
    arrays.arrays(arrays.scalar_dtypes(), arrays.array_shapes(min_dims=0, min_side=0)),
    st.binary().map(bytearray),
    st.lists(nodes, max_size=8).map(gp.PrimitiveTree),
    st.builds(lambda n, items: with_length(gp.PrimitiveTree, n)(items), lengths, st.lists(nodes)),
    st.builds(Impostor) | scalars,
]
anything = st.one_of(genome_kinds)
pairs = st.one_of(*(st.tuples(kind, kind) for kind in genome_kinds), st.tuples(anything, anything))


@each_case
@given(pairs, st.sampled_from([1, 2]), st.sampled_from([1, 3, "uniform"]), st.integers(0, 9))
def any_input_is_taken_or_refused(pair, variant, points, max_len):
    victims[:] = [genome for genome in pair if type(genome) is list]
    for call in (distance, align):
        with suppress(*REFUSALS):
            call(*pair, variant=variant)
    with suppress(*REFUSALS):
        cxMHC(*pair, variant=variant, points=points, min_len=0, max_len=max_len)


@each_case
@given(st.lists(values, max_size=70), st.lists(values, max_size=70), st.sampled_from([1, 2]))
def genes_are_equal_as_python_says_and_keep_their_references(a, b, variant):
    pool = a + b
    expected = DISTANCE[variant](list(map(pool.index, a)), list(map(pool.index, b)))
    fresh = [gene for gene in pool if isinstance(gene, tuple | list) and gene]
    gc.disable()
    before = list(map(sys.getrefcount, fresh))
    assert distance(a, b, variant=variant) == expected
    cxMHC(a, b, variant=variant)
    assert list(map(sys.getrefcount, fresh)) == before
    gc.enable()


@dataclass(frozen=True)
class Frozen:
    value: int


def another_thread_may_replace_the_genes():
    a, b, done = [], [], threading.Event()

    def replace():
        while not done.is_set():
            kind = random.choice([Frozen, float, lambda value: (str(value),)])
            a[:], b[:] = ([kind(random.randrange(7)) for _ in range(size)] for size in (60, 90))
            del a[random.randrange(60) :]

    sys.setswitchinterval(1e-5)
    writer = threading.Thread(target=replace)
    writer.start()
    try:
        for _ in range(3000):
            assert 0 <= distance(a, b) <= 200
            cxMHC(a, b)
    finally:
        done.set()
        writer.join()


def an_interrupt_stays_an_interrupt():
    a, b = (random.choices(range(4), k=100) for _ in "ab")
    signal.signal(signal.SIGALRM, signal.default_int_handler)
    for points in [1, 2, "uniform"] * 40:
        align(*cxMHC(a[:], b[:], points=points))  # or the interrupt would land in the compiler
        with suppress(KeyboardInterrupt):
            signal.setitimer(signal.ITIMER_REAL, 0.001)
            while True:
                align(*cxMHC(a[:], b[:], points=points))


if __name__ == "__main__":
    globals()[sys.argv[1]]()
