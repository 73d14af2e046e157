"""The `EpistaticRoad`."""

from problems.royal_road._epistatic import EpistaticRoad, register

__all__ = ["EpistaticRoad", "register"]
