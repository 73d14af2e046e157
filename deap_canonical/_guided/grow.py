"""Grow a condition around one sample, and keep the tests that pay."""

import math
from typing import NamedTuple

from .._variation.grow import Rng
from .bank import Bank
from .ledger import Condition, passing, passing_all

_MOST_TESTS = 24


class Stakes(NamedTuple):
    """The samples that a rule should keep and those that it should shed, and what they are worth.

    A good sample is worth 1, a bad one costs ``caution``, and a test costs ``price``.
    """

    good: int
    bad: int
    price: float
    caution: float = 1

    def value(self, tests: list[Condition]) -> float:
        good, bad = passing_all(tests, self.good), passing_all(tests, self.bad)
        return good.bit_count() - self.caution * bad.bit_count() - self.price * len(tests)


def grown(
    tests: list[Condition], row: int, stakes: Stakes, bank: Bank, sign: bool | None, rng: Rng
) -> list[Condition]:
    """``tests`` and more that ``row`` passes. One is kept even if none pays."""
    tests, price = tests[:], stakes.price
    good, bad = passing_all(tests, stakes.good), passing_all(tests, stakes.bad)
    best_length, best_value = 0, -math.inf
    while True:
        at_most = good.bit_count() - price * len(tests)
        value = at_most - stakes.caution * bad.bit_count()
        if tests and value > best_value:
            best_length, best_value = len(tests), value
        is_done = not bad or at_most - price <= best_value or len(tests) >= _MOST_TESTS
        if is_done or not (test := bank.best(row, good, bad, sign, rng)):
            return pruned(tests[:best_length], stakes)
        tests.append(test)
        good, bad = passing(test, good), passing(test, bad)


def pruned(tests: list[Condition], stakes: Stakes) -> list[Condition]:
    """The tests that pay, given the others, or else the last one."""
    passing_kept = stakes.good | stakes.bad
    # For each test, the samples at stake that pass all the later ones.
    passing_later = [passing_kept]
    for test in tests[:0:-1]:
        passing_later.append(passing(test, passing_later[-1]))
    kept: list[Condition] = []
    for test, rows in zip(tests, reversed(passing_later)):
        shed = passing(test.negated(), rows & passing_kept)
        lost = (shed & stakes.good).bit_count()
        if stakes.caution * (shed.bit_count() - lost) - lost > stakes.price:
            kept.append(test)
            passing_kept = passing(test, passing_kept)
    return kept or tests[-1:]
