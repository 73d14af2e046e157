"""The bundled maps, and the reader of anyone's."""

import re
from os import PathLike
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ._drawing import LEGEND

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
    if not isinstance(world, str | PathLike):
        raise TypeError(f"world must be a name, a file or a map as text, got {world!r:.60}")
    path = Path(world)
    if not path.is_file():
        raise ValueError(f"world {str(world)!r} is not a file, nor one of: {', '.join(MAPS)}")
    if path.stat().st_size > _MOST_BYTES:
        raise ValueError(f"{path}: too large; a map has at most {MOST_CELLS:,} cells")
    return parse_map(path.read_text(encoding="utf-8-sig", errors="replace"), str(path))


def parse_map(text: str, source: str) -> NDArray[np.bool_]:
    """Cells stand side by side, or all have spaces between them, as `World.draw` prints them."""
    lines = {n: line.rstrip() for n, line in enumerate(text.split("\n"), 1) if line.strip()}
    lines = {n: line for n, line in lines.items() if LEGEND not in line}
    # Only in a drawn path is it certain that an x is a free cell.
    is_drawn = LEGEND in text or ("S" in text and any(arrow in text for arrow in "^>v<"))
    cell = "[#.Sx^>v<]" if is_drawn else "[#.]"
    spaced_lines = sum(not re.search(r"\S\S", line) for line in lines.values())
    is_spaced = spaced_lines > len(lines) / 2
    cells = re.compile(rf"(?:{cell}\s+)*{cell}?" if is_spaced else f"{cell}*")
    indent = min((len(line) - len(line.lstrip()) for line in lines.values()), default=0)

    rows: list[str] = []
    if sum(len("".join(line.split())) for line in lines.values()) > MOST_CELLS:
        raise ValueError(f"{source}: too large; a map has at most {MOST_CELLS:,} cells")
    for number, line in lines.items():
        if rest := cells.sub("", line[indent:], count=1):
            place = f"{source}, line {number}, column {len(line) - len(rest) + 1}"
            raise ValueError(f"{place}: {_fault(rest[0])}")
        rows.append("".join(line.split()))
        if len(rows[-1]) != len(rows[0]):
            shared = min(len(rows[-1]), len(rows[0]))
            raise ValueError(
                f"{source}, line {number}, column {indent + shared * (1 + is_spaced) + 1}: "
                f"this row has {len(rows[-1])} cells and the first has {len(rows[0])}; "
                "fill what lies outside the room with '#'"
            )
    if not any(row.strip("#") for row in rows):
        raise ValueError(f"{source}: the map has no free cell ('.')")
    return np.array([[mark == "#" for mark in row] for row in rows])


def _fault(stray: str) -> str:
    if stray.isspace() or stray in "#.":
        return "put spaces between all cells or none, indent all rows alike, and write free as '.'"
    found = "text that is not UTF-8" if stray in "\ufffd\0" else repr(stray)
    return f"expected '#' or '.', found {found}"
