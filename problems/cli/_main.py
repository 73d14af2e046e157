"""The list of commands."""

import importlib

import click

from problems.cli._group import OneLineErrors

# Every click command in these modules is added. They import what is heavy inside their functions.
_MODULES = [
    "problems.robot._command",
    "problems.hdf._command",
    "problems.royal_road._command",
    "problems.regression._command",
    "problems.parity._command",
    "problems.multiplexer._command",
    "problems.table._command",
    "problems.papers._command",
]

main = OneLineErrors(
    "deap-study",
    [
        value
        for module in _MODULES
        for value in vars(importlib.import_module(module)).values()
        if isinstance(value, click.Command)
    ],
    help="Run a problem once or many times, or rerun a paper's experiments.",
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True},
)
