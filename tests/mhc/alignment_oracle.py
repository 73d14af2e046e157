"""Slow and plain alignment, to hold the kernels against."""

from collections import Counter
from functools import cache

from rapidfuzz.distance import Indel, Levenshtein
from scipy.stats import chisquare

DISTANCE = {1: Levenshtein.distance, 2: Indel.distance}


def column_cost(a, b, variant, i, j):
    return 1 if i is None or j is None else variant * (a[i] != b[j])


def steps(a, b, i, j):
    """Each column that may follow cell (i, j), and the cell after it."""
    if i < len(a):
        yield (i, None), (i + 1, j)
    if j < len(b):
        yield (None, j), (i, j + 1)
    if i < len(a) and j < len(b):
        yield (i, j), (i + 1, j + 1)


def best_alignments(a, b, variant):
    @cache
    def rest(i, j):
        options = [
            (column_cost(a, b, variant, *column) + rest(*cell)[0], column, rest(*cell)[1])
            for column, cell in steps(a, b, i, j)
        ]
        if not options:
            return 0, [()]
        least = min(cost for cost, _, _ in options)
        return least, [(c, *tail) for cost, c, tails in options if cost == least for tail in tails]

    return rest(0, 0)[1]


def column_chances(a, b, variant):
    """The share of best alignments that hold each (cell, column), from exact integer counts."""
    cells = [(i, j) for i in range(len(a) + 1) for j in range(len(b) + 1)]
    cost, to_end, best_steps = {cells[-1]: 0}, {cells[-1]: 1}, {cells[-1]: []}
    for cell in reversed(cells[:-1]):
        options = [
            (column_cost(a, b, variant, *column) + cost[after], column, after)
            for column, after in steps(a, b, *cell)
        ]
        cost[cell] = min(total for total, _, _ in options)
        best_steps[cell] = [(c, after) for total, c, after in options if total == cost[cell]]
        to_end[cell] = sum(to_end[after] for _, after in best_steps[cell])
    from_start, chances = Counter({(0, 0): 1}), {}
    for cell in cells:
        for column, after in best_steps[cell] if from_start[cell] else ():
            from_start[after] += from_start[cell]
            chances[cell, column] = from_start[cell] * to_end[after] / to_end[0, 0]
    return chances


def children(a, b, pairs, swapped):
    first, second = [], []
    for column, (i, j) in enumerate(pairs):
        top, bottom = (second, first) if column in swapped else (first, second)
        top.extend([] if i is None else [a[i]])
        bottom.extend([] if j is None else [b[j]])
    return tuple(first), tuple(second)


def assert_drawn_from(chances, draws):
    seen = Counter(draws)
    assert set(seen) <= set(chances)
    if len(chances) > 1:
        scale = seen.total() / sum(chances.values())
        expected = [chance * scale for chance in chances.values()]
        assert chisquare([seen[outcome] for outcome in chances], expected).pvalue > 1e-4


def edited(genes, edits, alphabet, rng):
    genes = list(genes)
    for _ in range(edits):
        place = rng.randrange(len(genes) + 1)
        genes[place : place + rng.randrange(2)] = rng.choices(range(alphabet), k=rng.randrange(2))
    return genes


def parents(rng):
    """Related, shifted or unrelated genomes, on both sides of the word boundaries."""
    alphabet = rng.choice([1, 2, 4, 16, 1000])
    lengths = [0, 1, 2, 5, 20, 63, 64, 65, 127, 128, 129, 300, 900]
    a, b = (rng.choices(range(alphabet), k=rng.choice(lengths)) for _ in "ab")
    if alphabet == 1000 and rng.random() < 0.5:
        a = list(range(-len(a), 0))
    return a, rng.choice([b, edited(a, rng.randrange(30), alphabet, rng), b[:70] + a[:-70]])
