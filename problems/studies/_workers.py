"""Runs on joblib's processes."""

import os
import signal
import threading
import time
from collections.abc import Generator, Mapping
from concurrent.futures import BrokenExecutor

from problems.studies._store import Record, StudyError
from problems.studies._task import Crash, Task, run_packed

Runs = Mapping[str, tuple[Task, int]]  # a task and a seed, by key
Outcomes = Generator[tuple[str, Record | Crash], None, None]


def on_this_machine(runs: Runs, jobs: int | None) -> Outcomes:
    """Yield each run's key and outcome as it ends."""
    import joblib

    workers = min(jobs or joblib.cpu_count(), len(runs))
    if workers == 1:
        yield from ((key, task(seed)) for key, (task, seed) in runs.items())
        return
    calls = [joblib.delayed(_keyed)(key, task.packed, seed) for key, (task, seed) in runs.items()]
    parallel = joblib.Parallel(
        n_jobs=workers,
        backend="loky",
        batch_size=1,  # a run is stored as soon as it ends
        return_as="generator_unordered",
        initializer=exit_with,
        initargs=(os.getpid(),),
    )
    try:
        yield from parallel(calls)
    except BrokenExecutor as error:
        raise StudyError("a worker process died: it crashed or ran out of memory") from error


def _keyed(key: str, packed: bytes, seed: int) -> tuple[str, Record | Crash]:
    return key, run_packed(packed, seed)


def exit_with(parent: int) -> None:
    """Leave Ctrl-C to the parent, and do not go on computing for one that was killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    if os.getppid() == parent:  # not so behind the launcher of a Windows virtual environment
        threading.Thread(target=watch, daemon=True).start()
