"""Figures 5 and 6: an evolved tree beside its canonical form, and a winner with its path."""

from typing import Any

from deap import gp

from deap_canonical import canonicalize, rules
from problems import robot
from problems.papers._report import Report
from problems.papers.canonical._protocol import BEST_MIX, CONVENTIONAL, name, settings
from problems.robot.experiment import run

_PAPER_TREE_SIZE = 30
_INCHES_A_LETTER = 0.085
_PAPER_START = (2, 6, 3)  # the paper's gate (3, 7, 4), counted from 0


def write(report: Report, runs: int) -> None:
    world = robot.load("2pillars")
    _evolved_and_canonical(report, world)
    _winner(report, world, runs)


def _evolved_and_canonical(report: Report, world: robot.World) -> None:
    early = {**settings(10, CONVENTIONAL, population=400), "generations": 5}
    records = report.compare(run, {"early": early}, 10).records["early"]
    record = min(records, key=lambda record: abs(record["size"] - _PAPER_TREE_SIZE))
    evolved = robot.parse(record["program"])
    (canonical,) = canonicalize(robot.parse(record["program"]), logic=world.logic)
    widths = [
        max(40, sum(_width(node) for node in tree if not node.arity))
        for tree in (evolved, canonical)
    ]
    size = (_INCHES_A_LETTER * sum(widths), 4.2)
    with report.figure("figure-5", 1, 2, size=size, width_ratios=widths) as axes:
        for ax, tree, title in zip(axes, (evolved, canonical), ("Evolved", "Canonical")):
            _draw_tree(tree, ax)
            ax.set_title(f"{title}: {len(tree)} nodes, score {world.evaluate(tree)[0]}")


def _winner(report: Report, world: robot.World, runs: int) -> None:
    best = name(90, BEST_MIX)  # as in Table 1, whose runs it reuses
    records = report.compare(run, {best: settings(90, BEST_MIX)}, runs).records[best]
    record = max(records, key=lambda record: record["best"])
    tree = robot.parse(record["program"])
    with report.figure("figure-6", 1, 2, size=(10, 4.8)) as (listing, floor):
        text = str(rules(tree, logic=world.logic))
        listing.text(0, 0.5, text, family="monospace", va="center")
        listing.set_title(f"Seed {record['seed']}: {len(tree)} nodes, score {record['best']:.0f}")
        listing.set_axis_off()
        world.plot(tree, ax=floor, start=_PAPER_START)


def _width(leaf: gp.Terminal) -> int:
    return len(leaf.format()) + 2


def _draw_tree(tree: gp.PrimitiveTree, ax: Any) -> None:
    """Leaves stand side by side, and each parent over the middle of its children."""
    subtrees: list[tuple[float, int]] = []
    depths, pending = [], [0]
    for node in tree:
        depths.append(pending.pop())
        pending += [depths[-1] + 1] * node.arity
    used = 0
    for node, depth in reversed(list(zip(tree, depths))):
        children = [subtrees.pop() for _ in range(node.arity)]
        if children:
            x = (children[0][0] + children[-1][0]) / 2
        else:
            x, used = -used - _width(node) / 2, used + _width(node)
        for child_x, child_y in children:
            ax.plot([x, child_x], [-depth, child_y], color="0.6", linewidth=1)
        label = node.name if children else node.format()
        color = "#ffe0b2" if label in robot.ACTIONS else "white" if children else "#d6e9f8"
        box = {"boxstyle": "round,pad=0.25", "facecolor": color, "edgecolor": "0.5"}
        ax.text(x, -depth, label, ha="center", va="center", fontsize=8, bbox=box)
        subtrees.append((x, -depth))
    ax.set(xlim=(-used, 0), ylim=(-max(depths) - 0.5, 0.5))
    ax.set_axis_off()
