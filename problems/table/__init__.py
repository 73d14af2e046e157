"""Classify the rows of a table with a list of rules. Needs the `tables` extra."""

from typing import TYPE_CHECKING

from problems._lazy import lazy_exports

__all__ = ["Table", "register"]

if TYPE_CHECKING:
    from problems.table._problem import Table, register
else:
    __getattr__, __dir__ = lazy_exports(__name__, "_problem")
