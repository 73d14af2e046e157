"""A worker process's own side: requests come on standard input, and answers go to its output."""

import contextlib
import faulthandler
import functools
import os
import pickle
import queue
import signal
import sys
import threading
from typing import Any

from problems.studies._running.package import Package
from problems.studies._running.task import attempt
from problems.studies._running.worker import kill_with_children, relay
from problems.studies._store import Record


def serve(pipe: Any, lifeline: int | None = None, parents_output: int = 2) -> None:
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(parents_output, 1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    if sys.platform == "win32":
        signal.signal(signal.SIGINT, signal.SIG_IGN)
    faulthandler.enable()
    requests: queue.SimpleQueue[Any] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(pipe, requests), daemon=True).start()
    if lifeline is not None:
        _end_on_closing(lifeline)

    def answer(message: Any) -> None:
        pickle.dump(message, answers)
        answers.flush()

    prepared: Package | None = None

    def run(seed: int, reports_progress: bool) -> Record:
        nonlocal prepared
        if prepared is not package:
            package.prepare()
            prepared = package
        task = package.unpack()
        answer("started")
        return task(seed, functools.partial(answer, "progress") if reports_progress else None)

    while request := requests.get():
        new_package, *arguments = request
        if new_package:
            package: Package = new_package
        outcome = attempt(functools.partial(run, *arguments))
        with contextlib.suppress(OSError, ValueError):
            sys.stdout.flush()
        answer(outcome)


def _listen(pipe: Any, requests: "queue.SimpleQueue[Any]") -> None:
    """The pipe closes when the parent ends, however it ends and on every system."""
    relay(pipe, requests)
    kill_with_children(os.getpid())


def _end_on_closing(lifeline: int) -> None:
    """Have Linux end this process group, even if compiled code never lets ``_listen`` run."""
    if sys.platform == "linux":
        import fcntl

        fcntl.fcntl(lifeline, fcntl.F_SETOWN, -os.getpid())
        fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)
