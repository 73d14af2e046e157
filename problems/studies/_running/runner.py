"""Chooses where a study's runs go, and shows their progress."""

import inspect
import sys
from collections.abc import Mapping
from contextlib import closing

import click

from problems.studies._labels import full_settings
from problems.studies._running.cluster import OnCluster
from problems.studies._running.local import InThisProcess, OnWorkers
from problems.studies._running.package import packages
from problems.studies._running.task import Outcomes, Runs, Task


class Runner:
    """Starts nothing until there is a run to carry out. ``total`` is the most there can be."""

    def __init__(
        self,
        tasks: Mapping[str, Task],
        total: int,
        jobs: int | None,
        scheduler: str | None,
        timeout: float | None,
    ) -> None:
        self._tasks, self._total = tasks, total
        self._jobs, self._scheduler, self._timeout = jobs, scheduler, timeout
        self._place: InThisProcess | OnWorkers | OnCluster | None = None

    def carry_out(self, runs: Runs, label: str) -> Outcomes:
        """Yield each run's outcome as it ends, under a progress bar."""
        if not runs:
            return
        if self._place is None:
            self._place = self._choose_place()
        generations = self._generations_to_count(runs)
        steps = generations or len(runs)
        with click.progressbar(
            length=steps,
            label="generations" if generations else label,
            show_pos=True,
            file=sys.stderr,
            hidden=not sys.stderr.isatty(),
        ) as bar:

            def advance() -> None:
                if bar.pos < steps:
                    bar.update(1)

            with closing(self._place.carry_out(runs, advance if generations else None)) as outcomes:
                for outcome in outcomes:
                    yield outcome
                    if not generations:
                        advance()

    def close(self) -> None:
        if self._place:
            self._place.close()

    def _choose_place(self) -> InThisProcess | OnWorkers | OnCluster:
        if self._scheduler is not None:
            return OnCluster(packages(self._tasks), self._scheduler, self._timeout)
        if self._jobs == 1 and self._timeout is None:
            return InThisProcess(self._tasks)
        import joblib

        cores = joblib.cpu_count()
        count = min(self._jobs or cores, self._total)
        return OnWorkers(packages(self._tasks), count, cores, self._timeout)

    def _generations_to_count(self, runs: Runs) -> int:
        """A lone run moves the bar itself, if it can."""
        if len(runs) > 1 or self._scheduler is not None:
            return 0
        task = self._tasks[runs[0][0]]
        generations = full_settings(task.run, task.settings).get("generations")
        progress = inspect.signature(task.run).parameters.get("progress")
        can_report = progress and progress.default is None and "progress" not in task.settings
        return generations if can_report and isinstance(generations, int) else 0
