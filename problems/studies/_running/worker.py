"""A process that carries out runs one at a time, as seen from its parent. ``serve`` is its side.

Not a pool from multiprocessing, loky or Pebble: none of them can start in a Dask worker, which is a
daemon process, and when they stop a run they leave the processes that it started.
"""

import contextlib
import math
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
import time
import uuid
from collections.abc import Callable, Mapping
from typing import Any

from problems.studies._running.package import Package
from problems.studies._running.task import Crash, Outcome, Progress

_POLL_SECONDS = 0.05
_START = (
    "import os, pickle, sys; pipe = os.fdopen(os.dup(0), 'rb'); "
    "sys.path, given = pickle.load(pipe); "
    "from problems.studies._running.serve import serve; serve(pipe, *given)"
)


class Worker:
    """Starts with its first run, and again after a run that it did not survive."""

    def __init__(self, defaults: Mapping[str, str] | None = None) -> None:
        # With one hash seed, a run that walks a set of strings repeats in every worker. The
        # environment has no say, since Dask writes a seed of its own there, even in the caller's.
        self._environment = {**(defaults or {}), **os.environ, "PYTHONHASHSEED": "0"}
        self._process: subprocess.Popen[bytes] | None = None
        self._package_id: uuid.UUID | None = None  # of the one that the process holds

    def carry_out(
        self,
        package: Package,
        seed: int,
        timeout: float | None,
        is_cancelled: Callable[[], bool],
        progress: Progress = None,
    ) -> Outcome:
        if self._process and self._process.poll() is not None:
            self.close()
        process = self._process or self._start()
        self._send((None if package.id == self._package_id else package, seed, bool(progress)))
        self._package_id = package.id
        deadline = math.inf
        while not is_cancelled() and time.monotonic() < deadline:
            try:
                message = self._answers.get(timeout=_POLL_SECONDS)
            except queue.Empty:
                if process.poll() is None:
                    continue
                self.close()
                return Crash(f"the run's process died {_cause(process.returncode)}")
            if message == "started":
                deadline = time.monotonic() + (timeout or math.inf)
            elif message == "progress":
                assert progress
                progress()
            else:
                return message
        self.close()
        return Crash("cancelled" if is_cancelled() else f"over the time limit of {timeout:g} s")

    def close(self, grace: float = 0) -> None:
        """End the process and any that it started. In ``grace`` seconds it can flush its files."""
        process, self._process = self._process, None
        if process is None:
            return
        try:
            if grace:
                self._send(None)
                process.wait(grace)
        except subprocess.TimeoutExpired:
            pass
        finally:
            with contextlib.suppress(OSError):
                kill_with_children(process.pid)
            process.wait()
            with contextlib.suppress(OSError):
                self._pipes.close()

    def _start(self) -> "subprocess.Popen[bytes]":
        self._pipes = contextlib.ExitStack()
        given: tuple[int, ...] = ()
        if os.name == "posix":
            lifeline, our_end = os.pipe()
            self._pipes.callback(os.close, our_end)
            given = (lifeline, os.dup(1))
        flags = ["-B"] * sys.dont_write_bytecode + ["-O"] * sys.flags.optimize
        process = self._process = subprocess.Popen(
            [sys.executable, *flags, "-c", _START],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=self._environment,
            pass_fds=given,
            start_new_session=True,  # Ctrl-C is for the parent, which ends the whole group
        )
        for descriptor in given:
            os.close(descriptor)
        assert process.stdin
        self._requests = self._pipes.enter_context(process.stdin)
        self._package_id = None
        self._answers: queue.SimpleQueue[Any] = queue.SimpleQueue()
        threading.Thread(target=relay, args=(process.stdout, self._answers), daemon=True).start()
        self._send((sys.path, given))
        return process

    def _send(self, request: Any) -> None:
        with contextlib.suppress(OSError):  # it has died, which the wait for its answer tells
            pickle.dump(request, self._requests)
            self._requests.flush()


def relay(pipe: Any, messages: "queue.SimpleQueue[Any]") -> None:
    """Put what comes down the pipe in the queue, until the other end is gone."""
    with pipe, contextlib.suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            messages.put(pickle.load(pipe))


def kill_with_children(pid: int) -> None:
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(pid)], capture_output=True)
    else:
        os.killpg(pid, signal.SIGKILL)


def _cause(status: int) -> str:
    if status < 0:
        return f"of signal {-status} ({signal.strsignal(-status)})"
    return f"with status {status}"
