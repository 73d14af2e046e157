"""Runs on a Dask cluster.

A Dask worker's own threads draw from ``random``, as DEAP does, so a seeded run inside it would
not repeat. Each of its threads therefore hands its runs to a child process.
"""

import logging
import os
import pickle
import subprocess
import sys
import threading

from problems.studies._store import Record, StudyError
from problems.studies._task import Crash, run_packed
from problems.studies._workers import Outcomes, Runs, exit_with

_CONNECT_SECONDS = 10
_this_thread = threading.local()


def on_cluster(runs: Runs, scheduler: str) -> Outcomes:
    """Yield each run's key and outcome as it ends."""
    # Not joblib's Dask backend, which ignores a task that the scheduler gives up.
    try:
        import distributed
    except ImportError:
        raise StudyError("a scheduler needs Dask: install the 'cluster' extra") from None
    try:
        distributed.comm.get_address_host_port(scheduler)  # Client hangs on a malformed one
        client = distributed.Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise StudyError(f"no Dask scheduler at {scheduler}: {error}") from None
    with distributed.utils.silence_logging_cmgr(logging.CRITICAL), client:
        if not client.nthreads():
            print(f"Waiting for a worker to join {scheduler}", file=sys.stderr)
        # Sent once each, as tasks: scattered data would be lost with its worker.
        distinct = dict.fromkeys(task for task, _ in runs.values())
        sent = {task: client.submit(bytes, task.packed, pure=False) for task in distinct}
        packs, seeds = zip(*((sent[task], seed) for task, seed in runs.values()))
        keys = dict(zip(client.map(_run_in_child, packs, seeds, pure=False), runs))
        for future in distributed.as_completed(keys, loop=client.loop):
            if future.cancelled():
                raise StudyError(f"lost the Dask scheduler at {scheduler}")
            try:
                outcome = future.result()
            except Exception as error:  # the workers that tried it died, or lack this package
                outcome = Crash.of(error)
            yield keys.pop(future), outcome


def _run_in_child(packed: bytes, seed: int) -> Record | Crash:
    # Not multiprocessing: a worker is a daemon process, to which that denies children.
    child = getattr(_this_thread, "child", None)
    if child is None or child.poll() is not None:
        code = f"import sys; sys.path = {sys.path}; import {__name__} as m; m.serve({os.getpid()})"
        child = _this_thread.child = subprocess.Popen(
            [sys.executable, "-c", code], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
    assert child.stdin and child.stdout
    try:
        pickle.dump((packed, seed), child.stdin)
        child.stdin.flush()
        return pickle.load(child.stdout)
    except (EOFError, OSError):
        return Crash(f"the run's process died with status {child.wait()}", "")


def serve(parent: int) -> None:
    """The child's side: answer each run on standard input until it closes."""
    exit_with(parent)
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a run prints goes to the worker's log
    while requests.peek(1):
        pickle.dump(run_packed(*pickle.load(requests)), answers)
        sys.stdout.flush()
        answers.flush()
