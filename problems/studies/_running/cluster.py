"""Runs on a Dask cluster.

A Dask worker's own threads draw from ``random``, as DEAP does, so a seeded run inside it would
not repeat. Each of its threads therefore hands its runs to a child process.
"""

import contextlib
import logging
import pickle
import sys
import threading
import uuid
from collections.abc import Mapping

from problems.studies._running.package import Package
from problems.studies._running.task import Crash, Outcome, Outcomes, Progress, Runs
from problems.studies._running.worker import Worker
from problems.studies._store import StudyError

_CONNECT_SECONDS = 10
_IDLE_SECONDS = 1

# On a Dask worker: the child that waits for a study's next run, by study and thread.
_idle: dict[tuple[str, int], tuple[Worker, threading.Timer]] = {}


class OnCluster:
    # Not joblib's Dask backend, which ignores a task that the scheduler gives up.
    def __init__(
        self, packages: Mapping[str, Package], scheduler: str, timeout: float | None
    ) -> None:
        try:
            import distributed
        except ImportError:
            raise StudyError("a scheduler needs Dask: install the 'cluster' extra") from None
        try:
            distributed.comm.get_address_host_port(scheduler)  # Client hangs on a malformed one
            client = distributed.Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise StudyError(f"no Dask scheduler at {scheduler}: {error}") from None
        self._connection = contextlib.ExitStack()
        self._connection.enter_context(distributed.utils.silence_logging_cmgr(logging.CRITICAL))
        self._connection.callback(client.close)
        self._client, self._scheduler, self._packages = client, scheduler, packages
        self._study, self._timeout = uuid.uuid4().hex, timeout

    def carry_out(self, runs: Runs, progress: Progress) -> Outcomes:
        import distributed

        client = self._client
        if not client.nthreads():
            print(f"Waiting for a worker to join {self._scheduler}", file=sys.stderr)
        # Sent once each, as tasks: scattered data would be lost with its worker.
        sent = {
            name: client.submit(pickle.loads, pickle.dumps(self._packages[name]), pure=False)
            for name in dict(runs)
        }
        packages, seeds = zip(*((sent[name], seed) for name, seed in runs))
        futures = client.map(
            _run_in_child, packages, seeds, pure=False, study=self._study, limit=self._timeout
        )
        pending = dict(zip(futures, runs))
        for future in distributed.as_completed(futures, loop=client.loop):
            if future.cancelled():
                raise StudyError(f"lost the Dask scheduler at {self._scheduler}")
            try:
                outcome = future.result()
            except Exception as error:  # the workers that tried it died, or lack this package
                outcome = Crash.of(error)
            yield *pending.pop(future), outcome

    def close(self) -> None:
        """Leaving cancels this study's tasks, and each then ends its child."""
        self._connection.close()


def _run_in_child(package: Package, seed: int, study: str, limit: float | None) -> Outcome:
    import distributed

    host = distributed.get_worker()
    task = host.get_current_task()

    def is_cancelled() -> bool:
        return getattr(host.state.tasks.get(task), "state", "cancelled") == "cancelled"

    place = study, threading.get_ident()
    worker, timer = _idle.pop(place, (Worker(), None))
    if timer:
        timer.cancel()
    outcome = worker.carry_out(package, seed, limit, is_cancelled)
    timer = threading.Timer(_IDLE_SECONDS, _dismiss, [place])
    _idle[place] = worker, timer
    timer.start()
    return outcome


def _dismiss(place: tuple[str, int]) -> None:
    if waiting := _idle.pop(place, None):
        waiting[0].close(grace=_IDLE_SECONDS)
