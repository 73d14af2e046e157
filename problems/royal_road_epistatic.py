"""The epistatic member of the `problems.royal_road` family, with a `register` of its own."""

from problems.royal_road._epistatic import EpistaticRoad, register

__all__ = ["EpistaticRoad", "register"]
