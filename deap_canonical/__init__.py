"""Genetic programming trees as chains of IF-THEN rules (Bearpark and Keane, 2008)."""

from ._logic.logic import Logic
from ._loops.canonical import eaCanonical
from ._loops.race import eaRace
from ._minimize.simplify import equivalent, simplify
from ._reading.listing import Rule, Rules, rules
from ._rules.canonical import canonicalize
from ._variation.crossover import cxCanonical
from ._variation.generate import genRules
from ._variation.guides import count_errors
from ._variation.mutation import mutRule

__all__ = [
    "Logic",
    "Rule",
    "Rules",
    "canonicalize",
    "count_errors",
    "cxCanonical",
    "eaCanonical",
    "eaRace",
    "equivalent",
    "genRules",
    "mutRule",
    "rules",
    "simplify",
]
