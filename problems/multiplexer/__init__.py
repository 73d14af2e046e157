"""The Boolean multiplexer, learnt from random rows: the address lines choose one data line."""

from typing import TYPE_CHECKING

from problems._lazy import lazy_exports

__all__ = ["Multiplexer", "register"]

if TYPE_CHECKING:
    from problems.multiplexer._problem import Multiplexer, register
else:
    __getattr__, __dir__ = lazy_exports(__name__, "_problem")

# For each size of multiplexer, the rows that it is learnt from by default.
ROWS = {3: 200, 6: 500, 11: 1000, 20: 2000, 37: 6000, 70: 20_000, 135: 40_000}
PRICE = 0.021
MOST_ROWS = 1_000_000
