"""No input crashes the interpreter. Python's debug allocator makes a stray access a crash."""

import os
import signal
import subprocess
import sys

import pytest

from tests._process import ROOT

needs_timers = pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs a timer signal")


@pytest.mark.parametrize(
    "check",
    [
        "any_input_is_taken_or_refused",
        "genes_are_equal_as_python_says_and_keep_their_references",
        "another_thread_may_replace_the_genes",
        pytest.param("an_interrupt_stays_an_interrupt", marks=needs_timers),
    ],
)
def test_under_the_debug_allocator(check):
    result = subprocess.run(
        [sys.executable, "-X", "faulthandler", "-m", "tests.mhc.hostile", check],
        cwd=ROOT,
        env={**os.environ, "PYTHONMALLOC": "debug"},
        capture_output=True,
        text=True,
        timeout=240,
    )
    assert result.returncode == 0, result.stderr
