"""Plan a study's runs, carry out those that are missing, and gather the results."""

import inspect
import operator
import os
import sys
import warnings
from collections.abc import Callable, Mapping
from contextlib import closing
from pathlib import Path
from typing import Any

import click

from problems.studies._cluster import on_cluster
from problems.studies._identity import describe, full_settings
from problems.studies._store import FORMAT, Record, Store, StudyError, run_key
from problems.studies._study import Failure, Study, failure_lines
from problems.studies._task import Crash, Task
from problems.studies._workers import Outcomes, Runs, on_this_machine

MAX_RUNS = 1_000_000


def compare(
    run: Callable[..., Mapping[str, Any]],
    configurations: Mapping[str, Mapping[str, Any]],
    *,
    runs: int = 30,
    seed: int = 0,
    jobs: int | None = None,
    out: str | os.PathLike[str] | None = None,
    scheduler: str | None = None,
) -> Study:
    """Call ``run(seed, **settings)`` for each named configuration, on the same seeds.

    ``run`` returns a dict of JSON values with ``best`` and, to fill the table and the plots,
    ``solved``, ``evaluations``, ``size``, ``best_by_generation`` and ``size_by_generation``.
    ``random`` and ``numpy.random`` are seeded before each call.

    The seeds are ``seed`` to ``seed + runs - 1``. Runs go to ``jobs`` processes (by default, one
    a core) or to the Dask ``scheduler``. With ``out``, each is appended to ``out/runs.jsonl``,
    and those found there are not run again. A run that raises goes to ``Study.failures`` with
    a warning; if all do, so does this, with ``StudyError``.

    >>> import random
    >>> def throw(seed, sides):
    ...     return {"best": random.randint(1, sides)}
    >>> study = compare(throw, {"d6": {"sides": 6}, "d20": {"sides": 20}}, runs=3, jobs=1)
    >>> study.values("d20", "best")
    [13, 5, 2]
    """
    seeds = _checked_seeds(configurations, runs, seed, jobs)
    if scheduler is not None and not scheduler.strip():
        raise ValueError("scheduler must be an address such as tcp://127.0.0.1:8786, not empty")
    planned: dict[str, tuple[Task, int]] = {}
    headers: dict[str, Record] = {}
    keys: dict[str, list[str]] = {}
    classes = _creator_classes()
    for name, settings in configurations.items():
        identity = _identity(run, name, settings, stored=out is not None)
        task, keys[name] = Task(run, settings, classes), []
        for each in seeds:
            header = {"format": FORMAT, "seed": each, **identity}
            key = run_key(header) if out is not None else repr((name, each))
            keys[name].append(key)
            headers[key], planned[key] = header, (task, each)

    store = None if out is None else Store(Path(out))
    records: dict[str, Record] = {}
    if store:
        store.open()
        records = {key: store.records[key] for key in planned if key in store.records}
    crashes: dict[str, Crash] = {}
    missing = {key: planned[key] for key in planned if key not in records}
    with closing(_carry_out(missing, jobs, scheduler)) as outcomes:
        for key, outcome in outcomes:
            if isinstance(outcome, Crash):
                crashes[key] = outcome
                continue
            records[key] = {**headers[key], "generations": None, **outcome, **headers[key]}
            if store:
                store.add(records[key])
    return _gather(keys, seeds, records, crashes)


def _checked_seeds(configurations: Any, runs: int, seed: int, jobs: int | None) -> range:
    if not isinstance(configurations, Mapping) or not configurations:
        raise ValueError("configurations must map one or more names to dicts of settings")
    if not 1 <= operator.index(runs) <= MAX_RUNS // len(configurations):
        raise ValueError(f"runs must be from 1 to {MAX_RUNS // len(configurations)}, not {runs}")
    if operator.index(seed) < 0:  # random.seed takes -1 for 1
        raise ValueError(f"seed must be 0 or more, not {seed}")
    if jobs is not None and operator.index(jobs) < 1:
        raise ValueError(f"jobs must be 1 or more, or None for all cores, not {jobs}")
    return range(seed, seed + runs)


def _identity(run: Callable[..., Any], name: str, settings: Any, *, stored: bool) -> Record:
    try:
        if not isinstance(settings, Mapping):
            raise TypeError(f"expected a dict of settings, not {settings!r}")
        settings = full_settings(run, settings)
        if stored:
            return {"run": describe(run), "settings": describe(settings)}
    except TypeError as error:
        raise TypeError(f"configuration {name!r}: {error}") from None
    return {"settings": settings}


def _creator_classes() -> tuple[type, ...]:
    creator = sys.modules.get("deap.creator")
    if creator is None:
        return ()
    return tuple(kind for kind in vars(creator).values() if isinstance(kind, creator.MetaCreator))


def _carry_out(runs: Runs, jobs: int | None, scheduler: str | None) -> Outcomes:
    """Carry out the runs under a progress bar, which counts generations if there is only one."""
    if not runs:
        return
    key, (task, seed) = next(iter(runs.items()))
    if len(runs) == 1 and scheduler is None:
        generations = full_settings(task.run, task.settings).get("generations")
        progress = inspect.signature(task.run).parameters.get("progress")
        if isinstance(generations, int) and progress and progress.default is None:
            with _progress_bar("generations", generations) as bar:
                outcome = task(seed, progress=lambda: bar.update(bar.pos < generations))
            yield key, outcome
            return
    outcomes = on_this_machine(runs, jobs) if scheduler is None else on_cluster(runs, scheduler)
    with closing(outcomes), _progress_bar("runs", len(runs)) as bar:
        for keyed_outcome in outcomes:
            yield keyed_outcome
            bar.update(1)


def _progress_bar(label: str, length: int) -> Any:
    return click.progressbar(
        length=length, label=label, show_pos=True, file=sys.stderr, hidden=not sys.stderr.isatty()
    )


def _gather(
    keys: dict[str, list[str]], seeds: range, records: dict[str, Record], crashes: dict[str, Crash]
) -> Study:
    failures = [
        Failure(name, seed, crashes[key].error, crashes[key].traceback)
        for name in keys
        for seed, key in zip(seeds, keys[name])
        if key in crashes
    ]
    if not records:
        raise StudyError(failure_lines(failures)[0]) from RuntimeError(failures[0].traceback)
    for line in failure_lines(failures):
        warnings.warn(line, RuntimeWarning, stacklevel=3)
    by_name = {name: [records[key] for key in keys[name] if key in records] for name in keys}
    return Study(by_name, failures)
