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


_MOST_JOBS = 1024

PROBABILITY = _Probability(0, 1)
POSITIVE = click.IntRange(min=1)
PICTURE = _Picture(dir_okay=False, writable=True, path_type=Path)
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
    scheduler_option,
    click.option("--curves", type=PICTURE, help="Save fitness and size by generation."),
]


@dataclasses.dataclass(frozen=True)
class Runner:
    """The study options of one command line."""

    seed: int
    runs: int
    jobs: int | None
    out: Path | None
    scheduler: str | None
    curves: Path | None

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

        chosen = settings.get(by)
        if isinstance(chosen, tuple):
            configurations = {str(value): {**settings, by: value} for value in chosen}
        else:
            configurations = {str(chosen or click.get_current_context().info_name): {**settings}}
        study = compare(
            run,
            configurations,
            runs=self.runs,
            seed=self.seed,
            jobs=self.jobs,
            out=self.out,
            scheduler=self.scheduler,
        )
        records = [record for group in study.records.values() for record in group]
        if self.runs == len(configurations) == 1:
            show(records[0])
        else:
            click.echo(study.text(*fields))
        if self.curves:
            study.plot(self.curves)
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
