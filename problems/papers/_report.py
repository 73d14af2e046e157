"""What both papers' reports do: run studies into one folder, and write tables and figures there."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import click

from problems.papers._cells import plain_table
from problems.studies import Study, StudyError, Table, compare, figure
from problems.studies._code import code_version
from problems.studies._plots import figure_class
from problems.studies._study import failure_lines


@dataclass(frozen=True)
class Report:
    folder: Path
    seed: int = 0
    jobs: int | None = None
    scheduler: str | None = None
    timeout: float | None = None
    trust_stored: bool = False
    version: str = field(default_factory=code_version)

    def compare(
        self, run: Callable[..., Any], configurations: Mapping[str, Mapping[str, Any]], runs: int
    ) -> Study:
        """Asking again for the same names and settings is cheap, since the folder has them."""
        study = compare(
            run,
            configurations,
            runs=runs,
            seed=self.seed,
            jobs=self.jobs,
            out=self.folder,
            scheduler=self.scheduler,
            timeout=self.timeout or math.inf,  # so that even --jobs 1 outlives a crash
            resume=self.version,
            trust_stored=self.trust_stored,
        )
        if study.failures:
            raise StudyError("; ".join(failure_lines(study.failures)))
        return study

    def table(
        self, stem: str, title: str, header: Sequence[str], rows: Sequence[Sequence[Any]]
    ) -> None:
        """Print a table, and write it to ``stem.md`` and ``stem.csv``."""
        table = Table(header, rows, plain_table(header, rows))
        table.save(self.folder / stem)
        click.echo(f"{title}\n\n{table}\n\nWrote {self.folder / stem}.md and .csv\n")

    @contextmanager
    def figure(self, stem: str, rows: int = 1, columns: int = 1, **options: Any) -> Iterator[Any]:
        """Yield axes, as ``problems.studies.figure`` does, and write ``stem.png``."""
        path = self.folder / f"{stem}.png"
        with figure(path, rows, columns, **options) as axes:
            yield axes
        click.echo(f"Wrote {path}")

    def __post_init__(self) -> None:
        figure_class()  # a missing matplotlib is told now, not after the runs
        self.folder.mkdir(parents=True, exist_ok=True)
