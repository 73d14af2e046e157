"""The options of a search on linear genomes, which all such problems' commands share."""

import dataclasses
from collections.abc import Callable
from typing import Any

import click
from click.core import ParameterSource

from problems._limits import check_population
from problems.cli._options import POSITIVE, PROBABILITY
from problems.search.settings import MUTATIONS, OPERATORS, OVERSIZE, Search


class _Points(click.ParamType):
    name = "n|uniform"

    def convert(self, value: Any, param: Any, ctx: Any) -> int | str:
        if value == "uniform":
            return value
        if not str(value).isdecimal() or int(value) < 1:
            self.fail(f"{value!r} is neither a positive integer nor 'uniform'.", param, ctx)
        return int(value)


_OPTIONS: dict[str, tuple[Any, str]] = {
    "operator": (click.Choice(OPERATORS), "The crossover; sc is standard. Repeat it to compare."),
    "cxpb": (PROBABILITY, "The crossover rate."),
    "points": (_Points(), "MHC's number of cuts."),
    "sc_share": (PROBABILITY, "The share of MHC's crossovers that standard crossover makes."),
    "oversize": (click.Choice(OVERSIZE), "What becomes of too long a standard crossover."),
    "mutation": (click.Choice(MUTATIONS), "mutEdit, or uniform addition and deletion."),
    "mutpb": (PROBABILITY, "The share of children given to the mutation."),
    "mutation_rate": (PROBABILITY, "The rate of each of insertion, deletion and substitution."),
    "duppb": (PROBABILITY, "The rate of segment duplication."),
    "cutpb": (PROBABILITY, "The rate of segment deletion."),
    "segment": (POSITIVE, "The longest segment."),
    "umad_rate": (PROBABILITY, "UMAD's rate of addition for each gene."),
    "population": (click.IntRange(min=2), "Individuals, and children in a generation."),
    "generations": (click.IntRange(min=0), "A run that is not solved stops after these."),
    "tournament": (POSITIVE, "The size of the tournaments that choose parents."),
    "loser_tournament": (POSITIVE, "The size of those that choose whom a child replaces."),
    "init_len": (POSITIVE, "The longest initial genome."),
    "max_len": (POSITIVE, "The longest genome. The default grows if the problem needs it."),
}


def search_options(defaults: Search) -> Callable[[Any], Any]:
    """Add an option for each field of `Search`."""

    def decorate(command: Any) -> Any:
        for field, default in reversed(dataclasses.asdict(defaults).items()):
            kind, text = _OPTIONS[field]
            multiple = field == "operator"
            command = click.option(
                f"--{field.replace('_', '-')}",
                type=kind,
                multiple=multiple,
                default=[default] if multiple else default,
                help=text,
            )(command)
        return command

    return decorate


def outcome(record: dict[str, Any]) -> str:
    """The first line of a single run's result."""
    verdict = "Solved in" if record["solved"] else "Not solved by"
    generation, evaluations = record["generations"], record["evaluations"]
    return f"{verdict} generation {generation}, after {evaluations:,} evaluations."


def make_room(settings: dict[str, Any], solution_len: int = 0) -> None:
    """Settle `max_len`, and refuse a search that cannot be run before any run starts.

    Unless --max-len was given, it grows to hold the initial genomes, and so that a solution fills
    at most 80% of it, as in the paper.
    """
    if click.get_current_context().get_parameter_source("max_len") is ParameterSource.DEFAULT:
        settings["max_len"] = max(settings["max_len"], settings["init_len"], solution_len * 5 // 4)
    Search(**{name: settings[name] for name in _OPTIONS if name != "operator"})
    check_population(settings["population"], solution_len)
