"""The ``deap-study`` command. Its modules import what is heavy inside their functions."""

import importlib

from problems.cli._group import OneLineErrors

# Each of these modules holds a click command named ``command``.
_MODULES = [
    "robot",
    "hdf",
    "royal_road",
    "royal_road_epistatic",
    "royal_road_ordered",
    "regression",
    "parity",
    "reproduce",
]

main = OneLineErrors(
    "deap-study",
    [importlib.import_module(f"problems.cli.{module}").command for module in _MODULES],
    help="Run a problem once or many times, or rerun a paper's experiments.",
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True},
)

__all__ = ["main"]
