"""Figures 5 and 6: an evolved tree beside its canonical form, and a winner with its path."""

import re
from typing import Any

from deap import gp

from deap_canonical import canonicalize, rules
from problems import robot
from problems.experiments.robot import run
from problems.papers._report import Report
from problems.papers.canonical._protocol import BEST_MIX, CONVENTIONAL, settings

_PAPER_TREE_SIZE = 30
_PAPER_START = (2, 6, 3)  # the paper's gate (3, 7, 4), counted from 0


def write(report: Report, runs: int) -> None:
    world = robot.load("2pillars")
    _evolved_and_canonical(report, world)
    _winner(report, world, runs)


def _evolved_and_canonical(report: Report, world: robot.World) -> None:
    early = {**settings(10, CONVENTIONAL, population=400), "generations": 5}
    records = report.compare(run, {"early": early}, 10).records["early"]
    record = min(records, key=lambda record: abs(record["size"] - _PAPER_TREE_SIZE))
    evolved = _tree(record["program"])
    (canonical,) = canonicalize(_tree(record["program"]), logic=world.logic)
    with report.figure("figure-5", 1, 2, size=(11, 4.5)) as axes:
        for ax, tree, title in zip(axes, (evolved, canonical), ("Evolved", "Canonical")):
            _draw_tree(tree, ax)
            ax.set_title(f"{title}: {len(tree)} nodes, score {world.evaluate(tree)[0]}")


def _winner(report: Report, world: robot.World, runs: int) -> None:
    records = report.compare(run, {"best": settings(90, BEST_MIX)}, runs).records["best"]
    record = max(records, key=lambda record: record["best"])
    tree = _tree(record["program"])
    with report.figure("figure-6", 1, 2, size=(10, 4.8)) as (listing, floor):
        text = str(rules(tree, logic=world.logic))
        listing.text(0, 0.5, text, family="monospace", va="center")
        listing.set_title(f"Seed {record['seed']}: {len(tree)} nodes, score {record['best']:.0f}")
        listing.set_axis_off()
        world.plot(tree, _PAPER_START, ax=floor)


def _tree(program: str) -> gp.PrimitiveTree:
    # Not from_string, which would evaluate whatever an edited runs.jsonl holds.
    return gp.PrimitiveTree(robot.PSET.mapping[word] for word in re.findall(r"\w+", program))


def _draw_tree(tree: gp.PrimitiveTree, ax: Any) -> None:
    """Leaves stand evenly from left to right, and each parent over the middle of its children."""
    subtrees: list[tuple[float, int]] = []
    depths, pending = [], [0]
    for node in tree:
        depths.append(pending.pop())
        pending += [depths[-1] + 1] * node.arity
    leaves = 0
    for node, depth in reversed(list(zip(tree, depths))):
        children = [subtrees.pop() for _ in range(node.arity)]
        leaves += not children
        x = (children[0][0] + children[-1][0]) / 2 if children else -leaves
        for child_x, child_y in children:
            ax.plot([x, child_x], [-depth, child_y], color="0.6", linewidth=1)
        label = node.name if children else node.format()
        color = "#ffe0b2" if label in robot.ACTIONS else "white" if children else "#d6e9f8"
        box = {"boxstyle": "round,pad=0.25", "facecolor": color, "edgecolor": "0.5"}
        ax.text(x, -depth, label, ha="center", va="center", fontsize=8, bbox=box)
        subtrees.append((x, -depth))
    ax.set_axis_off()
