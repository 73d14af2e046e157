"""A stack machine on which every sequence of instructions is a valid program."""

from problems.stack_machine._instructions import ARITHMETIC, GATES, STACK, Gene
from problems.stack_machine._machine import BooleanMachine, Machine

__all__ = ["ARITHMETIC", "GATES", "STACK", "BooleanMachine", "Gene", "Machine"]
