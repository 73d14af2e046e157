"""Runs that crash, hang or will not be interrupted, and the processes that they leave."""

import ctypes
import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from problems.studies import compare, read_runs
from tests._process import finish, start_python, wait_until

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs signals")


def has_ended(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_crashes_and_hangs_are_listed_and_the_study_goes_on(tmp_path):
    def run(seed):
        if seed == 1:
            os._exit(3)
        if seed == 2:
            ctypes.string_at(0)
        if seed == 3:
            helper = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(999)"])
            (tmp_path / "pid").write_text(str(helper.pid))
            helper.wait()
        return {"best": seed}

    before = psutil.Process().children()
    with pytest.warns(RuntimeWarning):
        study = compare(run, {"a": {}}, runs=6, jobs=2, out=tmp_path, timeout=2)
    assert study.values("a", "best") == [0, 4, 5]
    assert len(read_runs(tmp_path)) == 3
    assert [(failure.seed, failure.error[:36]) for failure in study.failures] == [
        (1, "the run's process died with status 3"),
        (2, "the run's process died of signal 11 "),
        (3, "over the time limit of 2 s"),
    ]
    assert study.table().rows[0][:3] == ["a", 3, 3]
    assert psutil.Process().children() == before
    wait_until(lambda: has_ended(int((tmp_path / "pid").read_text())))


def test_a_time_limit_holds_for_one_job_and_spares_the_start_up():
    def run(seed):
        time.sleep(999 * seed)
        return {"best": seed}

    with pytest.warns(RuntimeWarning, match=r"time limit of 0.2 s \(a, seed 1\)"):
        assert compare(run, {"a": {}}, runs=2, jobs=1, timeout=0.2).values("a", "best") == [0]


def start_study(body, jobs, folder):
    script = f"""
import os, re, time
from problems.studies import compare
def run(seed):
    try:
        print(os.getpid(), flush=True)
        {body}
    except BaseException:
        pass
    return {{"best": 0}}
compare(run, {{"a": {{}}}}, runs=1, jobs={jobs}, out="out")
"""
    process = start_python("-c", script, cwd=folder)
    return process, int(process.stdout.readline())


def test_ctrl_c_stops_a_run_that_catches_it_and_its_result_is_not_stored(tmp_path):
    process, _ = start_study("time.sleep(999)", 1, tmp_path)
    process.send_signal(signal.SIGINT)
    finish(process, -signal.SIGINT)  # which a shell shows as 130
    assert read_runs(tmp_path / "out") == []


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere it ends when the call returns")
def test_a_worker_ends_with_its_parent_even_in_code_that_holds_the_gil(tmp_path):
    process, worker = start_study("sum(range(10**15))", 2, tmp_path)
    process.kill()
    wait_until(lambda: has_ended(worker))
    finish(process, -signal.SIGKILL)
