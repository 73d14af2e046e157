"""Run Python on this checkout in another process."""

import os
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).parent.parent
ENVIRONMENT = {**os.environ, "PYTHONPATH": str(ROOT), "MPLBACKEND": "Agg", "PYTHONUTF8": "1"}


def start_python(*arguments, **options):
    return subprocess.Popen(
        [sys.executable, *map(str, arguments)],
        env=ENVIRONMENT,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        **options,
    )


def finish(process, status=0):
    """Wait for the process, check its exit status, and return its (stdout, stderr)."""
    try:
        output = process.communicate(timeout=240)
    finally:
        process.kill()
    assert process.returncode == status, "".join(output)
    return output


def run_python(*arguments, **options):
    return finish(start_python(*arguments, **options))[0]


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited two minutes in vain"
        time.sleep(0.02)
    return result
