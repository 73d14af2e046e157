"""The bundled maps, and the reader of anyone's."""

from os import PathLike
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

MOST_CELLS = 1_000_000
_MOST_BYTES = 16 * MOST_CELLS

# The first three are Bearpark and Keane's. The others are our own.
MAPS = {
    "empty": """
        ##########
        #........#
        #........#
        #........#
        #........#
        #........#
        #........#
        #........#
        #........#
        ##########""",
    "pillar": """
        ##########
        #........#
        #........#
        #........#
        #........#
        #........#
        #........#
        #...##...#
        #...##...#
        ##########""",
    "2pillars": """
        ##########
        #........#
        #........#
        #........#
        #......###
        #......###
        #........#
        #...##...#
        #...##...#
        ##########""",
    "cross": """
        ############
        ####....####
        ####....####
        ####....####
        #..........#
        #..........#
        #..........#
        #..........#
        ####....####
        ####....####
        ####....####
        ############""",
    "stairs": """
        ###########
        #...#######
        #....######
        #.....#####
        #......####
        #.......###
        #........##
        #.........#
        #.........#
        #.........#
        ###########""",
    "alcoves": """
        ###########
        ###.###.###
        #.........#
        #.........#
        #.......###
        #.........#
        #...#.....#
        #...#.....#
        #...#...###
        ###########""",
}


def read_map(world: str | PathLike[str]) -> NDArray[np.bool_]:
    """The obstacles of a bundled world, of the map in a file, or of a map given as lines."""
    if isinstance(world, str) and "\n" in world:
        return parse_map(world, "the map")
    if isinstance(world, str) and world.lower() in MAPS:
        return parse_map(MAPS[world.lower()], world)
    path = Path(world)
    if not path.is_file():
        raise ValueError(f"world {str(world)!r} is not a file, nor one of: {', '.join(MAPS)}")
    if path.stat().st_size > _MOST_BYTES:
        raise ValueError(f"{path}: too large; a map has at most {MOST_CELLS:,} cells")
    return parse_map(path.read_text(encoding="utf-8-sig", errors="replace"), str(path))


def parse_map(text: str, source: str) -> NDArray[np.bool_]:
    lines = [(n, line.rstrip()) for n, line in enumerate(text.split("\n"), 1) if line.strip()]
    indent = min((len(line) - len(line.lstrip()) for _, line in lines), default=0)
    rows = [line[indent:] for _, line in lines]
    for (number, _), row in zip(lines, rows):
        if rest := row.lstrip("#."):
            found = "text that is not UTF-8" if rest[0] in "\ufffd\0" else repr(rest[0])
            column = indent + len(row) - len(rest) + 1
            raise ValueError(
                f"{source}, line {number}, column {column}: expected '#' or '.', found {found}"
            )
        if len(row) != len(rows[0]):
            column = indent + min(len(row), len(rows[0])) + 1
            raise ValueError(
                f"{source}, line {number}, column {column}: this row has {len(row)} cells and the "
                f"first has {len(rows[0])}; fill what lies outside the room with '#'"
            )
    if not any("." in row for row in rows):
        raise ValueError(f"{source}: the map has no free cell ('.')")
    if len(rows) * len(rows[0]) > MOST_CELLS:
        raise ValueError(f"{source}: too large; a map has at most {MOST_CELLS:,} cells")
    return np.array([[cell == "#" for cell in row] for row in rows])
