"""A real Dask scheduler and two worker processes, all on 127.0.0.1."""

import json
import operator
import signal

import psutil
import pytest

from problems.studies import compare, read_runs
from tests._process import ENVIRONMENT, finish, start_python, wait_until
from tests.studies import toy

# Left to itself Dask finds its address by a socket towards a public host. That ends a process here.
ON_LOOPBACK_ONLY = """
import os, runpy, sys

def check(event, arguments):
    if event in ("socket.connect", "socket.bind", "socket.sendto"):
        address = arguments[1]
        if isinstance(address, tuple) and address[0] != "127.0.0.1":
            print("left the loopback:", event, address, file=sys.stderr, flush=True)
            os._exit(99)

sys.addaudithook(check)
runpy.run_module(sys.argv.pop(1), run_name="__main__", alter_sys=True)
"""
POOLED = """
import multiprocessing, sys
from problems.studies import compare

def evaluate(gene): return hash(gene)

def run(seed):
    with multiprocessing.Pool(1) as pool:
        return {"best": pool.apply(evaluate, ["gene"])}

if __name__ == "__main__":
    for scheduler in None, sys.argv[1]:
        print(compare(run, {"a": {}}, runs=1, scheduler=scheduler).values("a", "best"))
"""
LOCAL = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@pytest.fixture
def start(tmp_path):
    processes = []

    def start_module(*arguments):
        processes.append(start_python("-c", ON_LOOPBACK_ONLY, *arguments, cwd=tmp_path))
        return processes[-1]

    yield start_module
    for process in processes:
        process.kill()
    for process in processes:
        print(*process.communicate())
    assert 99 not in [process.returncode for process in processes]


def test_a_cluster_that_loses_a_worker_gives_the_local_results(start, tmp_path, monkeypatch):
    monkeypatch.setitem(ENVIRONMENT, "PYTHONHASHSEED", "6640")  # as Dask gives its workers
    card = tmp_path / "scheduler.json"
    start("dask", "scheduler", *LOCAL, "--port", 0, "--scheduler-file", card)
    wait_until(lambda: card.exists() and card.read_text().endswith("}"))
    address = json.loads(card.read_text())["address"]
    assert address.startswith("tcp://127.0.0.1:")
    worker = ["dask", "worker", address, *LOCAL, "--no-nanny", "--local-directory", tmp_path]
    workers = [start(*worker, "--nthreads", 3) for _ in range(2)]
    for process in workers:
        assert any("Registered to" in line for line in process.stderr)

    (tmp_path / "hold-9").touch()
    (tmp_path / "fail-3").touch()
    options = ["--runs", 24, "--desk", tmp_path, "--out", tmp_path / "cluster"]
    command = start("tests.studies.toy", "toy", *options, "--scheduler", address)
    busy = wait_until(lambda: dict(toy.started(tmp_path)).get(9))
    (victim,) = (process for process in workers if process.pid == psutil.Process(busy).ppid())
    victim.kill()
    wait_until(lambda: [seed for seed, _ in toy.started(tmp_path)].count(9) == 2)
    (tmp_path / "hold-9").unlink()
    assert "no luck (short, seed 3)" in finish(command, status=1)[0]

    with pytest.warns(RuntimeWarning, match="seed 3"):
        settings = {"desk": str(tmp_path)}
        local = compare(toy.walk, {"short": settings}, runs=24, jobs=1, out=tmp_path / "local")
    remote = sorted(read_runs(tmp_path / "cluster"), key=operator.itemgetter("seed"))
    for record in (*remote, *local.records["short"]):
        del record["provenance"]
    assert remote == local.records["short"]

    monkeypatch.delitem(ENVIRONMENT, "PYTHONHASHSEED")
    (tmp_path / "pooled.py").write_text(POOLED)
    here, there = finish(start("pooled", address))[0].splitlines()
    assert here == there

    # A run past its time limit, and one that Ctrl-C cuts off, leave no process behind.
    (tmp_path / "hold-30").touch()
    hung = ["--seed", 30, "--desk", tmp_path, "--scheduler", address]
    limited = start("tests.studies.toy", "toy", *hung, "--timeout", 0.2)
    assert "over the time limit of 0.2 s" in finish(limited, status=1)[1]
    (tmp_path / "started").unlink()
    interrupted = start("tests.studies.toy", "toy", *hung)
    ((_, child),) = wait_until(lambda: toy.started(tmp_path))
    host = psutil.Process(child).parent()
    interrupted.send_signal(signal.SIGINT)
    finish(interrupted, status=130)
    wait_until(lambda: not host.children())
