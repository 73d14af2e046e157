"""Genetic programming trees as chains of IF-THEN rules (Bearpark and Keane, 2008)."""

from ._canonical import canonicalize
from ._crossover import cxCanonical
from ._logic import Logic
from ._loop import eaCanonical
from ._mutation import mutRule
from ._rules import Rule, Rules, rules
from ._simplify import equivalent, simplify

__all__ = [
    "Logic",
    "Rule",
    "Rules",
    "canonicalize",
    "cxCanonical",
    "eaCanonical",
    "equivalent",
    "mutRule",
    "rules",
    "simplify",
]
