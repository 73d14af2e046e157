"""Random draws. One seed gives one result, so all of them come from the caller's ``rng``."""

from collections.abc import Sequence
from typing import Protocol, TypeVar

Item = TypeVar("Item")


class Rng(Protocol):
    """The random module, or a random.Random."""

    def random(self) -> float: ...


def check_rng(rng: Rng) -> None:
    if not hasattr(rng, "random"):
        raise TypeError(f"rng must be the random module or a random.Random, got {rng!r}")


def pick(items: Sequence[Item], rng: Rng) -> Item:
    """``rng.choice``, in a third of the time."""
    return items[int(rng.random() * len(items))]


def draw_row(rows: int, rng: Rng) -> int:
    """Any one of a mask's rows."""
    width = rows.bit_length()
    if rows >> (row := int(rng.random() * width)) & 1:
        return row
    # Halve the mask, and keep the half that holds the row of a random rank.
    rank, row = int(rng.random() * rows.bit_count()), 0
    while width > 1:
        half = width // 2
        low = rows & ((1 << half) - 1)
        if rank < (count := low.bit_count()):
            rows, width = low, half
        else:
            rows, width, rank, row = rows >> half, width - half, rank - count, row + half
    return row
