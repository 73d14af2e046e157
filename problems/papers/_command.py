"""``deap-study reproduce``."""

import importlib
from pathlib import Path

import click

from problems.cli._options import FOLDER, jobs_option, scheduler_option, seed_option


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
@scheduler_option
def command(
    paper: str, quick: bool, seed: int, jobs: int | None, out: Path | None, scheduler: str | None
) -> None:
    """Rerun a paper's experiments, and write its tables and figures."""
    from problems.papers._report import Report

    out = out or Path("results", f"{paper}-quick" if quick else paper)
    report = Report(out, seed=seed, jobs=jobs, scheduler=scheduler)
    importlib.import_module(f"problems.papers.{paper}").reproduce(report, quick=quick)
