"""Runs on this machine."""

import _thread
import contextlib
import functools
import queue
import signal
import threading
from collections import deque
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from problems.studies._running.package import Package
from problems.studies._running.task import Outcomes, Progress, Runs, Task, attempt
from problems.studies._running.worker import Worker

_GRACE_SECONDS = 2
_REPEAT_SECONDS = 0.5
_THREAD_LIMITS = ("OMP", "OPENBLAS", "MKL", "BLIS", "NUMBA", "NUMEXPR")


class InThisProcess:
    def __init__(self, tasks: Mapping[str, Task]) -> None:
        self._tasks = tasks

    def carry_out(self, runs: Runs, progress: Progress) -> Outcomes:
        for name, seed in runs:
            with _insistent_interrupt():
                outcome = attempt(functools.partial(self._tasks[name], seed, progress))
            yield name, seed, outcome

    def close(self) -> None:
        """There is nothing to end."""


@contextlib.contextmanager
def _insistent_interrupt() -> Iterator[None]:
    """Ctrl-C ends the study even if the run catches it, or compiled code makes an error of it."""
    is_main = threading.current_thread() is threading.main_thread()
    if not is_main or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield
        return
    repeats: list[threading.Timer] = []

    def interrupt(*_: Any) -> None:
        repeats.append(threading.Timer(_REPEAT_SECONDS, _thread.interrupt_main))
        repeats[-1].start()
        raise KeyboardInterrupt

    signal.signal(signal.SIGINT, interrupt)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        for repeat in repeats:
            repeat.cancel()
    if repeats:
        raise KeyboardInterrupt


class OnWorkers:
    """The processes last for one study, so they never hold code that has been edited since."""

    def __init__(
        self, packages: Mapping[str, Package], count: int, cores: int, timeout: float | None
    ) -> None:
        limits = {f"{name}_NUM_THREADS": str(max(cores // count, 1)) for name in _THREAD_LIMITS}
        self._workers = [Worker(limits) for _ in range(count)]
        self._packages, self._timeout = packages, timeout
        self._threads = ThreadPoolExecutor(count)
        self._closing = threading.Event()

    def carry_out(self, runs: Runs, progress: Progress) -> Outcomes:
        waiting = deque(runs)
        finished: queue.SimpleQueue[Any] = queue.SimpleQueue()
        feed = functools.partial(self._feed, waiting, finished, progress)
        feeding = self._threads.map(feed, self._workers)
        for _ in runs:
            outcome = _next(finished)
            if isinstance(outcome, Exception):
                raise outcome
            yield outcome
        list(feeding)  # until each worker is free

    def _feed(self, waiting: Any, finished: Any, progress: Progress, worker: Worker) -> None:
        is_cancelled = self._closing.is_set
        while not is_cancelled():
            try:
                name, seed = waiting.popleft()
            except IndexError:
                return
            try:
                package = self._packages[name]
                outcome = worker.carry_out(package, seed, self._timeout, is_cancelled, progress)
                finished.put((name, seed, outcome))
            except Exception as error:  # such as a system that allows no more processes
                finished.put(error)

    def close(self) -> None:
        self._closing.set()
        self._threads.shutdown()
        with ThreadPoolExecutor(len(self._workers)) as closers:
            closers.map(functools.partial(Worker.close, grace=_GRACE_SECONDS), self._workers)


def _next(finished: "queue.SimpleQueue[Any]") -> Any:
    while True:  # on Windows, a wait without an end is deaf to Ctrl-C
        with contextlib.suppress(queue.Empty):
            return finished.get(timeout=0.2)
