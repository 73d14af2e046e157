"""``deap-study reproduce``."""

import importlib
from pathlib import Path
from typing import Any

import click

from problems.cli._options import (
    FOLDER,
    jobs_option,
    scheduler_option,
    seed_option,
    timeout_option,
    trust_option,
)


@click.command("reproduce")
@click.argument("paper", type=click.Choice(["canonical", "mhc"]))
@click.option("--quick", is_flag=True, help="A rough version from few runs, in about a minute.")
@seed_option
@jobs_option
@click.option(
    "--out",
    type=FOLDER,
    metavar="DIR",
    show_default="results/PAPER, or results/PAPER-quick",
    help="Where the runs, tables and figures go. A second command resumes from it.",
)
@trust_option
@scheduler_option
@timeout_option
def command(paper: str, quick: bool, out: Path | None, **options: Any) -> None:
    """Rerun a paper's experiments, and write its tables and figures."""
    from problems.papers._report import Report

    out = out or Path("results", f"{paper}-quick" if quick else paper)
    report = Report(out, **options)
    importlib.import_module(f"problems.papers.{paper}").reproduce(report, quick=quick)
