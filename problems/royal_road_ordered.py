"""The `OrderedRoad`."""

from problems.royal_road._ordered import OrderedRoad, register

__all__ = ["OrderedRoad", "register"]
