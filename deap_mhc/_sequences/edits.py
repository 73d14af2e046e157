"""Read an alignment as the edits that turn one sequence into another."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._edits import Edit, Splice
from .._genes import Key, is_copy
from .._genomes import as_list
from .align import draw_alignment
from .encode import encode

Stretch = tuple[int, int, int, int]  # base[i1:i2] becomes variant[j1:j2]


def sequence_edits(base: Any, variant: Any, key: Key | None) -> list[Edit]:
    """One edit for each run of columns that differ. The same two genomes give the same edits."""
    old, new = as_list(base), as_list(variant)
    encoded = encode(base, variant, key)
    aligned, n, m, _ = encoded
    distance, path, _ = draw_alignment(encoded, 1, seed=0.0)
    if n == m and np.count_nonzero(aligned[:n] != aligned[n:]) == distance:
        path = np.arange(n + 1).repeat(2).reshape(-1, 2)  # it is as good, and moves no gene

    # A key says which genes correspond. One that changed in what the key ignores is still edited.
    codes = aligned if key is None else encode(old, new, None)[0]
    paired = np.flatnonzero((path[1:] > path[:-1]).all(axis=1))
    i, j = path[paired].T
    kept = np.zeros(len(path) - 1, bool)
    kept[paired] = codes[i] == codes[n + j]
    for at in np.flatnonzero((aligned[i] == aligned[n + j]) & ~kept[paired]):
        kept[paired[at]] = is_copy(old[i[at]], new[j[at]])

    return [
        Edit(range(2 * i1 + 1, 2 * i2) or [2 * i1], (Splice(i1, i2, i2, new[j1:j2]),))
        for i1, i2, j1, j2 in _leftmost(_stretches(path, kept), codes[:n], codes[n:])
    ]


def _stretches(path: NDArray, kept: NDArray) -> list[Stretch]:
    borders = np.flatnonzero(np.diff(np.concatenate(([True], kept, [True]))))
    return [(i1, i2, j1, j2) for i1, j1, i2, j2 in path[borders].reshape(-1, 4).tolist()]


def _leftmost(stretches: list[Stretch], old: NDArray, new: NDArray) -> list[Stretch]:
    """Slide each insertion and deletion to the left as far as it gives the same genes.

    An A added to AAA has four places. If two variants that both add it took different ones, the
    merge would add two.
    """
    slid: list[Stretch] = []
    for i1, i2, j1, j2 in stretches:
        while i1 == i2 or j1 == j2:
            if slid and i1 == slid[-1][1]:
                i1, _, j1, _ = slid.pop()
            elif i1 and old[i1 - 1] == (new[j2 - 1] if i1 == i2 else old[i2 - 1]):
                i1, i2, j1, j2 = i1 - 1, i2 - 1, j1 - 1, j2 - 1
            else:
                break
        slid.append((i1, i2, j1, j2))
    return slid
