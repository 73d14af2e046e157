"""The ordered member of the `problems.royal_road` family, with a `register` of its own."""

from problems.royal_road._ordered import OrderedRoad, register

__all__ = ["OrderedRoad", "register"]
