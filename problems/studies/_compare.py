"""Plan a study's runs, carry out those that are missing, and gather the results."""

import numbers
import os
import sys
import warnings
from collections.abc import Callable, Mapping
from contextlib import closing
from pathlib import Path
from typing import Any

from problems.studies._labels import full_settings
from problems.studies._reuse import Plan, offer_stored_runs, reuse_line
from problems.studies._running.runner import Runner
from problems.studies._running.task import Crash, Outcome, Task
from problems.studies._store import FORMAT, Record, Store, StudyError
from problems.studies._study import Failure, Study, failure_lines

MAX_RUNS = 1_000_000

Finished = dict[tuple[str, int], Outcome]  # by configuration and seed


def compare(
    run: Callable[..., Mapping[str, Any]],
    configurations: Mapping[str, Mapping[str, Any]],
    *,
    runs: int = 30,
    seed: int = 0,
    jobs: int | None = None,
    out: str | os.PathLike[str] | None = None,
    scheduler: str | None = None,
    timeout: float | None = None,
    resume: bool | str = False,
    trust_stored: bool = False,
) -> Study:
    """Call ``run(seed, **settings)`` for each named configuration, and return a ``Study``.

    ``random`` and ``numpy.random`` are seeded before each call. ``run`` returns a dict of JSON or
    numpy values, with these keys and any of your own:

    - ``best``: the best fitness. Only this key is required.
    - ``solved`` and ``size``: whether the run succeeded, and the size of its best.
    - ``evaluations``: the count up to the success, or else to the end.
    - ``best_by_generation``, ``size_by_generation``, ``evaluations_by_generation``: lists for the
      plots, the last a running total.

    :param runs: The seeds are ``seed`` to ``seed + runs - 1``.
    :param jobs: Worker processes, by default one for each core. 1 runs in the calling process, as a
        debugger needs, so a run that crashes ends that process.
    :param out: A folder that stores each finished run.
    :param resume: Reuse the runs in ``out`` with the same name, function name and settings, after
        repeating one of each configuration. A string names the version of your code and data: only
        runs stored under the same one are then reused, and none is repeated.
    :param scheduler: The address of a Dask scheduler, in place of ``jobs``.
    :param timeout: The seconds that one run may take. Runs then always go to workers.
    :param trust_stored: Resume without the repeat, and from runs of any version.

    >>> import random
    >>> def throw(seed, sides):
    ...     return {"best": random.randint(1, sides)}
    >>> study = compare(throw, {"d6": {"sides": 6}, "d20": {"sides": 20}}, runs=3, jobs=1)
    >>> study.values("d20", "best")
    [13, 5, 2]
    """
    seeds = _checked_seeds(configurations, runs, seed)
    _check_options(jobs, scheduler, timeout)
    if (resume or trust_stored) and out is None:
        option = "trust_stored" if trust_stored else "resume"
        raise ValueError(f"{option} needs out, the folder that holds the stored runs")
    tasks = {name: _checked_task(run, name, each) for name, each in configurations.items()}
    with closing(Runner(tasks, runs * len(tasks), jobs, scheduler, timeout)) as runner:
        if out is None:
            finished = _run_all(runner, tasks, seeds)
        else:
            finished = _run_stored(runner, tasks, seeds, Store(Path(out)), resume, trust_stored)
    return _gather(tasks, seeds, finished)


def _checked_seeds(configurations: Any, runs: int, seed: int) -> range:
    if not isinstance(configurations, Mapping) or not configurations:
        raise ValueError("configurations must map one or more names to dicts of settings")
    if len({str(name) for name in configurations}) < len(configurations):
        raise ValueError("two configurations have names that read the same")
    if not 1 <= _whole("runs", runs) <= MAX_RUNS // len(configurations):
        raise ValueError(f"runs must be from 1 to {MAX_RUNS // len(configurations)}, not {runs}")
    if _whole("seed", seed) < 0:  # random.seed takes -1 for 1
        raise ValueError(f"seed must be 0 or more, not {seed}")
    return range(seed, seed + runs)


def _check_options(jobs: int | None, scheduler: str | None, timeout: float | None) -> None:
    if jobs is not None and _whole("jobs", jobs) < 1:
        raise ValueError(f"jobs must be 1 or more, or None for all cores, not {jobs}")
    if scheduler is not None and not scheduler.strip():
        raise ValueError("scheduler must be an address such as tcp://127.0.0.1:8786, not empty")
    if timeout is not None and not (isinstance(timeout, numbers.Real) and timeout > 0):
        raise ValueError(f"timeout must be a number of seconds above 0, not {timeout!r}")


def _whole(name: str, value: Any) -> int:
    if not isinstance(value, numbers.Integral):
        raise TypeError(f"{name} must be a whole number, not {value!r}")
    return int(value)


def _checked_task(run: Callable[..., Any], name: str, settings: Any) -> Task:
    try:
        if not isinstance(settings, Mapping):
            raise TypeError(f"expected a dict of settings, not {settings!r}")
        full_settings(run, settings)
    except TypeError as error:
        raise TypeError(f"configuration {name!r}: {error}") from None
    return Task(run, dict(settings))


def _run_all(runner: Runner, tasks: Mapping[str, Task], seeds: range) -> Finished:
    finished: Finished = {}
    settings = {name: full_settings(task.run, task.settings) for name, task in tasks.items()}
    for name, seed, outcome in runner.carry_out([(n, s) for n in tasks for s in seeds], "runs"):
        if isinstance(outcome, Crash):
            finished[name, seed] = outcome
        else:
            header = {"format": FORMAT, "seed": seed, "settings": settings[name]}
            finished[name, seed] = {**header, "generations": None, **outcome, **header}
    return finished


def _run_stored(
    runner: Runner,
    tasks: Mapping[str, Task],
    seeds: range,
    store: Store,
    resume: bool | str,
    trusted: bool,
) -> Finished:
    version = resume if isinstance(resume, str) else ""
    plans = {name: Plan(str(name), task, version) for name, task in tasks.items()}
    finished: Finished = {}

    def keep(name: str, seed: int, outcome: Outcome) -> None:
        record = plans[name].record(seed, outcome)
        finished[name, seed] = outcome if isinstance(outcome, Crash) else record
        # A failure is stored only as evidence against a stored success.
        if not isinstance(outcome, Crash) or seed in plans[name].stored_seeds:
            store.add(record)

    offer_stored_runs(list(plans.values()), store.read(), seeds, trusted)
    if resume or trusted:
        how = " on trust" if trusted else ""
        if not (trusted or version):
            how = ", after repeating one of each configuration"
            repeats = [(name, seed) for name in plans for seed in plans[name].seeds_to_repeat()]
            for name, seed, outcome in runner.carry_out(repeats, "checking stored runs"):
                if not plans[name].confirm(seed, outcome):
                    keep(name, seed, outcome)
        line = reuse_line(list(plans.values()), len(seeds), how)
        for name, plan in plans.items():
            finished.update({(name, seed): record for seed, record in plan.reused.items()})
    else:
        count = sum(len(plan.reused) for plan in plans.values())
        advice = "If your code and data are unchanged, pass resume=True to reuse them."
        line = f"{store.folder} holds {count} of these runs. {advice}"
        line = line if count else ""
    if line:
        print(line, file=sys.stderr)
    missing = [(name, seed) for name in plans for seed in seeds if (name, seed) not in finished]
    for name, seed, outcome in runner.carry_out(missing, "runs"):
        keep(name, seed, outcome)
    return finished


def _gather(tasks: Mapping[str, Task], seeds: range, finished: Finished) -> Study:
    records: dict[str, list[Record]] = {name: [] for name in tasks}
    failures = []
    for name in tasks:
        for seed in seeds:
            if isinstance(outcome := finished[name, seed], Crash):
                failures.append(Failure(name, seed, outcome.error, outcome.traceback))
            else:
                records[name].append(outcome)
    if not any(records.values()):
        cause = RuntimeError(failures[0].traceback) if failures[0].traceback else None
        raise StudyError(failure_lines(failures)[0]) from cause
    for line in failure_lines(failures):
        warnings.warn(line, RuntimeWarning, stacklevel=3)
    return Study(records, failures)
