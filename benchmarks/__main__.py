"""Time every part, or those named, and print Markdown."""

import importlib
import os
import pkgutil
import platform
import re
from importlib.metadata import version
from pathlib import Path

import click

import benchmarks
from benchmarks._size import TINY
from problems.studies import Table

PARTS = [
    module.name
    for module in pkgutil.iter_modules(benchmarks.__path__)
    if not module.ispkg and not module.name.startswith("_")
]


def hardware() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", cpuinfo.read_text()) if cpuinfo.exists() else None
    libraries = ", ".join(f"{name} {version(name)}" for name in ("deap", "numba", "numpy"))
    return (
        f"{model[1] if model else platform.machine()}, {os.cpu_count()} cores, "
        f"{platform.system()}, Python {platform.python_version()}, {libraries}."
    )


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
@click.option("--match", "-k", default="", help="Only rows whose name holds this text.")
def main(parts: tuple[str, ...], match: str) -> None:
    """Time our code beside the alternatives, and at ten times the usual size."""
    click.echo(hardware())
    for part in parts or PARTS:
        click.echo(f"\n## {part}")
        measured: dict[type, list] = {}
        families = set()
        for row in importlib.import_module(f"benchmarks.{part}").rows():
            family = re.sub(r"[\d,]+", "", row.name)  # whose first row is its smallest
            if match in row.name and not (TINY and family in families):
                families.add(family)
                measured.setdefault(type(row), []).append(row.measure())
        for kind, rows in measured.items():
            click.echo(f"\n{Table(kind.HEADER, rows).markdown()}")


if __name__ == "__main__":
    main()
