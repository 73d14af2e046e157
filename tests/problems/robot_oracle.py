"""The robot as the paper describes it: a compiled tree, stepped from every gate."""

import itertools

from deap import gp

from problems import robot

AROUND = [(-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1)]


def stepped_score(tree, map_text, fuel=80):
    program = gp.compile(tree, robot.PSET)
    rows = map_text.split()
    free = {(r, c) for r, row in enumerate(rows) for c, cell in enumerate(row) if cell == "."}
    around = {(r, c): [(r + dr, c + dc) not in free for dr, dc in AROUND] for r, c in free}
    targets = {cell for cell, blocked in around.items() if any(blocked[::2])}
    total = 0
    for cell, heading in itertools.product(free, range(4)):
        visited = {cell}
        for _ in range(fuel):
            blocked = around[cell]
            action = program(*blocked[2 * heading :], *blocked[: 2 * heading])
            if action == "MOVE" and not blocked[2 * heading]:
                cell = cell[0] + AROUND[2 * heading][0], cell[1] + AROUND[2 * heading][1]
                visited.add(cell)
            elif action in ("RIGHT", "LEFT"):
                heading = (heading + (1 if action == "RIGHT" else 3)) % 4
        total += len(visited & targets)
    return total
