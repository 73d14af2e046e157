"""Canonical crossover, as Bearpark and Keane (2008) describe it.

A tree in canonical form is a chain of sub-trees. Each has an IF at its root, a test of the sensors
and an action, and deals with one situation. Parents exchange such sub-trees whole, so crossover
never damages one.
"""

from .._rules.rule_list import RuleList
from .chance import Rng, pick


def exchange_rules(one: RuleList, two: RuleList, rng: Rng) -> tuple[RuleList, RuleList]:
    """Each child is its own parent's chain, with one rule of the other parent."""
    return _with_a_rule_of(two, one, rng), _with_a_rule_of(one, two, rng)


def _with_a_rule_of(donor: RuleList, receiver: RuleList, rng: Rng) -> RuleList:
    if not donor.rules:
        return receiver
    # The paper does not say where the rule goes. At the head, no other rule can hide it.
    return RuleList([pick(donor.rules, rng), *receiver.rules], receiver.default)
