"""A user's points as arrays of finite floats, from anything array-like or from an .npz file."""

import zipfile
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from problems._limits import MOST_DATA_BYTES
from problems.regression._line import Floats


def as_table(name: str, values: ArrayLike) -> Floats:
    """One column, if the values are flat. What is masked or not a time becomes NaN."""
    try:
        array = np.asarray(values)
        if array.dtype.kind in "cV":  # a cast would drop imaginary parts, or fail obscurely
            raise TypeError(f"it has the type {array.dtype}")
        table = array.astype(float)
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(f"{name} must be a table of real numbers: {error}") from None
    if array.dtype.kind in "mM":
        table[np.isnat(array)] = np.nan
    if np.ma.isMaskedArray(values):
        table[np.ma.getmaskarray(values)] = np.nan
    return table[:, None] if table.ndim == 1 else table


def checked(X: ArrayLike, y: ArrayLike) -> tuple[Floats, Floats]:
    points, targets = as_table("X", X), as_table("y", y)
    if points.ndim != 2 or not points.size or targets.shape != (len(points), 1):
        raise ValueError(
            "X must have a row, and y one value, for each point, "
            f"got the shapes {np.shape(X)} and {np.shape(y)}"
        )
    for name, values in ("X", points), ("y", targets):
        if len(rows := np.flatnonzero(~np.isfinite(values).all(axis=1))):
            raise ValueError(f"{name} must be finite, but {name}[{rows[0]}] is not")
    return points, targets.ravel()


def read_npz(path: Path) -> dict[str, Any]:
    """The arrays `X` and `y`."""
    how = "numpy.savez(FILE, X=X, y=y)"
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MOST_DATA_BYTES:
                raise ValueError(f"it unpacks to over {MOST_DATA_BYTES:,} bytes")
            # numpy stops where a header says that an array ends, and so may skip the checksum.
            if damaged := archive.testzip():
                raise ValueError(f"{damaged} is damaged")
        with np.load(path) as arrays:
            found = {name: arrays[name] for name in ("X", "y") if name in arrays}
    except Exception as error:  # zipfile, zlib and numpy's header parser each raise their own
        raise ValueError(f"{path} cannot be read ({error}); save it again by {how}") from None
    if len(found) < 2:
        raise ValueError(f"{path} was not saved by {how}")
    return found
