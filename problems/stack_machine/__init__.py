"""A stack machine on which every list of genes is a valid program.

A `Gene` is an operation's name, an input's name or a number. An operation that lacks an operand
does nothing, and the result is the top of the stack, or 0. `ARITHMETIC`, `GATES` and `STACK` list
the operations.
"""

from problems.stack_machine._instructions import ARITHMETIC, GATES, STACK, Gene
from problems.stack_machine._machine import BooleanMachine, Machine

__all__ = ["ARITHMETIC", "GATES", "STACK", "BooleanMachine", "Gene", "Machine"]
