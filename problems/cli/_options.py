"""The options that every problem's command takes, and the running that they control."""

import dataclasses
import functools
import math
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import click


class _Probability(click.FloatRange):
    name = "probability"

    def convert(self, value: Any, param: Any, ctx: Any) -> float:
        number = super().convert(value, param, ctx)
        if math.isnan(number):  # passes every comparison with the range's ends
            self.fail("nan is not in the range 0<=x<=1.", param, ctx)
        return number


class _Picture(click.Path):
    def convert(self, value: Any, param: Any, ctx: Any) -> Any:
        from problems.studies import check_figure_path

        if ctx.params.get("out") == Path(value).parent:
            ctx.params["out"].mkdir(parents=True, exist_ok=True)
        check_figure_path(value)
        return super().convert(value, param, ctx)


class _TableFile(click.Path):
    def convert(self, value: Any, param: Any, ctx: Any) -> Any:
        from problems.studies._table import FORMATS

        path = Path(value)
        if path.suffix.lower() not in FORMATS:
            self.fail(f"{value} must end in one of {', '.join(FORMATS)}.", param, ctx)
        if not path.parent.is_dir() and ctx.params.get("out") != path.parent:
            self.fail(f"the folder {path.parent} does not exist.", param, ctx)
        return super().convert(value, param, ctx)


_MOST_JOBS = 1024

PROBABILITY = _Probability(0, 1)
POSITIVE = click.IntRange(min=1)
PICTURE = _Picture(dir_okay=False, writable=True, path_type=Path)
_TABLE_FILE = _TableFile(dir_okay=False, writable=True, path_type=Path)
FOLDER = click.Path(file_okay=False, path_type=Path)

seed_option = click.option(
    "--seed", type=click.IntRange(min=0), default=0, help="The first run's seed."
)
jobs_option = click.option(
    "--jobs", type=click.IntRange(1, _MOST_JOBS), show_default="all cores", help="Worker processes."
)
scheduler_option = click.option(
    "--scheduler", metavar="ADDRESS", help="Send the runs to this Dask scheduler."
)
timeout_option = click.option(
    "--timeout",
    type=click.FloatRange(min=0, min_open=True),
    metavar="SECONDS",
    help="A run that takes longer is stopped, and counts as failed.",
)
trust_option = click.option(
    "--trust-stored",
    is_flag=True,
    help="Reuse the stored runs that have the same settings, even after an upgrade.",
)
_STUDY_OPTIONS = [
    seed_option,
    click.option("--runs", type=POSITIVE, default=1, help="More than one prints statistics."),
    jobs_option,
    click.option(
        "--out",
        type=FOLDER,
        is_eager=True,
        metavar="DIR",
        help="Keep runs in DIR/runs.jsonl, and resume from it.",
    ),
    trust_option,
    scheduler_option,
    timeout_option,
    click.option("--table", type=_TABLE_FILE, help="Save the table: .tex, .csv, .md or .html."),
    click.option("--tests", type=_TABLE_FILE, help="Save the tests between configurations, alike."),
    click.option("--curves", type=PICTURE, help="Save a plot of fitness and size."),
    click.option(
        "--curves-by",
        type=click.Choice(["generation", "evaluations"]),
        default="generation",
        help="What the plot runs along.",
    ),
]


@dataclasses.dataclass(frozen=True)
class Runner:
    """The study options of one command line."""

    seed: int
    runs: int
    jobs: int | None
    out: Path | None
    trust_stored: bool
    scheduler: str | None
    timeout: float | None
    table: Path | None
    tests: Path | None
    curves: Path | None
    curves_by: str

    def report(
        self,
        run: Callable[..., Mapping[str, Any]],
        settings: Mapping[str, Any],
        show: Callable[[dict[str, Any]], None],
        *,
        by: str = "operator",
        fields: Sequence[str] = (),
    ) -> list[dict[str, Any]]:
        """Call ``show`` on a single run's record, or print the tables of many. Returns them all.

        The setting ``by`` names the configuration. If it is a tuple, as from an option with
        ``multiple=True``, its values are compared. ``fields`` are further columns.
        """
        from problems.studies import compare
        from problems.studies._code import code_version
        from problems.studies._statistics import measured
        from problems.studies._tables import MEASURES

        chosen = settings.get(by)
        if isinstance(chosen, tuple):
            configurations = {str(value): {**settings, by: value} for value in chosen}
        else:
            configurations = {str(chosen or click.get_current_context().info_name): {**settings}}
        is_lone = self.runs == len(configurations) == 1
        study = compare(
            run,
            configurations,
            runs=self.runs,
            seed=self.seed,
            jobs=self.jobs,
            out=self.out,
            scheduler=self.scheduler,
            timeout=self.timeout or math.inf,  # so that even --jobs 1 outlives a crash
            resume=code_version() if self.out else False,
            trust_stored=self.trust_stored,
        )
        records = [record for group in study.records.values() for record in group]
        if is_lone:
            show(records[0])
        else:
            click.echo(study.text(*fields))
        if self.table:
            study.table(*fields).save(self.table)
        if self.tests:
            measures = [f for f in (*MEASURES, *fields) if measured(records, f)]
            study.tests(*measures).save(self.tests)
        if self.curves:
            study.plot(self.curves, by=self.curves_by)
        if study.failures:
            raise click.ClickException(f"{len(study.failures)} of the runs failed")
        return records


def study_options(function: Callable[..., None]) -> Callable[..., None]:
    """Add the study options to a command, whose function gets a ``Runner`` first."""

    @functools.wraps(function)
    def with_runner(**options: Any) -> None:
        runner = Runner(*(options.pop(field.name) for field in dataclasses.fields(Runner)))
        function(runner, **options)

    command: Callable[..., None] = with_runner
    for option in reversed(_STUDY_OPTIONS):
        command = option(command)
    return command
