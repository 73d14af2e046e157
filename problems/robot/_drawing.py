"""A robot's path on its map, as text and as a picture."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

LEGEND = "S start, ^>v< last heading, x missed target"
_Path = Sequence[tuple[int, int, int]]
_STEPS = np.array([(-1, 0), (0, 1), (1, 0), (0, -1)])


def as_text(obstacles: NDArray[np.bool_], targets: NDArray[np.intp], path: _Path) -> str:
    cells = np.where(obstacles, "#", ".")
    cells[tuple(targets.T)] = "x"
    for row, column, heading in path:
        cells[row, column] = "^>v<"[heading]
    cells[path[0][:2]] = "S"
    legend = f"{LEGEND}; {len(path) - 1} actions"
    return "\n".join([*(" ".join(row) for row in cells), legend])


def on_axes(obstacles: NDArray[np.bool_], targets: NDArray[np.intp], path: _Path, ax: Any) -> None:
    from matplotlib import colors

    shades = obstacles * 2
    shades[tuple(targets.T)] = 1
    ax.imshow(shades, cmap=colors.ListedColormap(["white", "#fde9b8", "#4a4a4a"]), vmin=0, vmax=2)
    gates = np.array(path)
    # Keeping to one side of each cell parts the way out from the way back.
    rows, columns = (gates[:, :2] + 0.15 * _STEPS[(gates[:, 2] + 1) % 4]).T
    ax.plot(columns, rows, color="tab:blue", label=f"path, {len(path) - 1} actions")
    ax.plot(columns[0], rows[0], "o", color="tab:green", label="start")
    ax.plot(columns[-1], rows[-1], "s", color="tab:red", label="end")
    ax.fill([], [], color="#fde9b8", label="target")
    ax.set(xticks=[], yticks=[])
    ax.legend(loc="upper center", bbox_to_anchor=(0.5, 0), ncols=4, frameon=False, fontsize="small")
