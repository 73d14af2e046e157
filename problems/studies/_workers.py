"""Where tasks run: joblib's processes, or a Dask cluster. Both yield (key, outcome) unordered."""

import os
import threading
import time
from collections.abc import Generator, Mapping
from concurrent.futures import BrokenExecutor

from problems.studies._store import Record, StudyError
from problems.studies._task import Crash, Task

Outcomes = Generator[tuple[str, Record | Crash], None, None]


def on_this_machine(tasks: Mapping[str, Task], jobs: int | None) -> Outcomes:
    import joblib

    workers = min(jobs or joblib.cpu_count(), len(tasks))
    parallel = joblib.Parallel(
        n_jobs=workers,
        backend="loky",
        batch_size=1,  # a run is stored as soon as it ends
        return_as="generator_unordered",
        max_nbytes=None,  # or large arrays would be read-only with workers and writable without
        initializer=_exit_with,
        initargs=(os.getpid(),),
    )
    try:
        yield from parallel(joblib.delayed(_keyed)(key, task) for key, task in tasks.items())
    except BrokenExecutor as error:
        raise StudyError(
            "a worker process died: it crashed, ran out of memory or could not load the run"
        ) from error


def _keyed(key: str, task: Task) -> tuple[str, Record | Crash]:
    return key, task()


def _exit_with(parent: int) -> None:
    """Leave no worker computing for a command that was killed."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    if os.getppid() == parent:  # not so behind the launcher of a Windows virtual environment
        threading.Thread(target=watch, daemon=True).start()


def on_cluster(tasks: Mapping[str, Task], scheduler: str) -> Outcomes:
    # Not joblib's Dask backend: it waits for ever on a task that the scheduler gives up.
    try:
        import distributed
    except ImportError:
        raise StudyError("a scheduler needs Dask: install the 'cluster' extra") from None
    try:
        client = distributed.Client(scheduler, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise StudyError(f"no Dask scheduler at {scheduler}: {error}") from None
    with client:
        keys = {client.submit(Task.__call__, task, pure=False): key for key, task in tasks.items()}
        for future in distributed.as_completed(keys, loop=client.loop):
            key = keys.pop(future)
            if future.cancelled():
                raise StudyError(f"lost the Dask scheduler at {scheduler}")
            try:
                outcome = future.result()
            except Exception as error:  # it killed its workers, or they could not load it
                outcome = Crash.of(error)
            yield key, outcome
