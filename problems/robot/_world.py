"""A map as gates, sensor patterns and targets."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from deap_canonical import Logic
from deap_mhc._shared.plotting import PicturePath, axes

from . import _drawing, _kernels
from ._language import ACTIONS, PSET, SENSORS

# Row, column and heading; headings are 0 for north, then clockwise.
Gate = tuple[int, int, int]

_AROUND = np.array([(-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1)])
_NAMES = [f"ARG{index}" for index in range(len(SENSORS))] + [*ACTIONS, "IF", "AND", "OR", "NOT"]
_CODES = {name: code for code, name in enumerate(_NAMES)}
_MALFORMED = "the tree is malformed: its nodes do not match their arities"
MOST_FUEL = 10_000_000


class World:
    """One map, on which the robot must visit every *target*: a free cell beside an obstacle.

    It starts from every *gate* (a free cell and a heading), with ``fuel`` actions each time.
    ``max_score`` is gates times targets, which may be out of reach. ``logic`` has the map's sensor
    patterns as its cases.
    """

    def __init__(self, obstacles: NDArray[np.bool_], fuel: int = 80) -> None:
        if not isinstance(fuel, int | np.integer) or not 0 <= fuel <= MOST_FUEL:
            raise ValueError(f"fuel must be a whole number from 0 to {MOST_FUEL:,}, got {fuel!r}")
        self.obstacles, self.fuel = obstacles, int(fuel)
        self._cells = cells = np.argwhere(~obstacles)
        numbers = np.full(np.add(obstacles.shape, 2), -1)
        numbers[tuple(cells.T + 1)] = range(len(cells))
        neighbours = numbers[cells[:, :1] + 1 + _AROUND[:, 0], cells[:, 1:] + 1 + _AROUND[:, 1]]
        blocked = neighbours < 0
        is_target = blocked[:, ::2].any(axis=1)
        self.targets = cells[is_target]
        self.max_score = 4 * len(cells) * len(self.targets)

        gate = np.arange(4 * len(cells))
        cell, heading = np.divmod(gate, 4)
        ahead = neighbours[cell, 2 * heading]
        sensed = blocked[cell[:, None], (2 * heading[:, None] + range(8)) % 8]
        packed, pattern = np.unique(np.packbits(sensed), return_inverse=True)
        patterns = np.unpackbits(packed[:, None], axis=1).astype(bool)
        columns = [
            gate,
            np.where(ahead < 0, gate, 4 * ahead + heading),
            4 * cell + (heading + 1) % 4,
            4 * cell + (heading - 1) % 4,
            pattern,
            (np.cumsum(is_target) * is_target)[cell],
        ]
        self._gates = np.column_stack(columns).astype(np.int32)
        words = np.pad(patterns, ((0, -len(patterns) % 64), (0, 0))).reshape(-1, 64, 8)
        self._sensors = (words.astype(np.int64) << np.arange(64)[:, None]).sum(axis=1)
        self.logic = Logic(
            PSET, boolean=True, actions=ACTIONS, default="WAIT", cases=patterns.tolist()
        )

    def __str__(self) -> str:
        return "".join("".join(row) + "\n" for row in np.where(self.obstacles, "#", "."))

    def evaluate(self, individual: Any) -> tuple[int]:
        """The targets visited, summed over all gates."""
        total = _kernels.score(_encode(individual), self._sensors, self._gates, self.fuel)
        if total < 0:
            raise ValueError(_MALFORMED)
        return (total,)

    def path(self, tree: Any, start: Gate | None = None) -> list[Gate]:
        """The gates passed from ``start``, by default the middle of the map facing west."""
        table = _kernels.action_table(_encode(tree), self._sensors)
        if not len(table):
            raise ValueError(_MALFORMED)
        spot = np.array(self.obstacles.shape) // 2 - 1 if start is None else start[:2]
        distances = np.abs(self._cells - spot).sum(axis=1)
        if start is not None and (distances.min() or start[2] not in range(4)):
            raise ValueError(f"start must be a free cell and a heading from 0 to 3, got {start}")
        gate = 4 * int(distances.argmin()) + (3 if start is None else start[2])
        gates: list[Gate] = []
        unvisited = set(range(1, len(self.targets) + 1))
        while unvisited and len(gates) <= self.fuel:
            row, column = self._cells[gate // 4].tolist()
            gates.append((row, column, gate % 4))
            unvisited.discard(self._gates[gate, 5])
            gate = int(self._gates[gate, table[self._gates[gate, 4]]])
        return gates

    def draw(self, tree: Any, start: Gate | None = None) -> str:
        """That path as text."""
        return _drawing.as_text(self.obstacles, self.targets, self.path(tree, start))

    def plot(
        self, tree: Any, path: PicturePath = None, ax: Any = None, *, start: Gate | None = None
    ) -> Any:
        """Draw that path on matplotlib's axes, and return those. ``path`` is where to save them."""
        walk = self.path(tree, start)
        with axes(path, ax, (5, 5.4)) as ax:
            _drawing.on_axes(self.obstacles, self.targets, walk, ax)
        return ax


def _encode(tree: Any) -> bytes:
    try:
        return bytes([_CODES[node.name] for node in tree])
    except KeyError as error:
        raise ValueError(f"the tree has {error}, which is not in robot.PSET") from None
    except AttributeError:
        raise TypeError(f"expected a tree over robot.PSET, got {tree!r:.60}") from None
