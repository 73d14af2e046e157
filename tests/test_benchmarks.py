"""Every benchmark runs once, at a size that shows only that it still works."""

import pytest

from tests import _process
from tests._process import ROOT, run_python

SCRIPTS = [
    ".".join(path.relative_to(ROOT).with_suffix("").parts)
    for path in sorted(ROOT.glob("benchmarks/*/[a-z]*.py"))
]
# The other rivals of the first two need the peers extra.
ARGUMENTS = {
    "benchmarks.search.multiplexer": [["guided", "subtree"]],
    "benchmarks.tables.accuracy": [["rule list", "CART", "forest"]],
    "benchmarks.search.mhc_readings": [["hdf"], ["royal-road"]],
    "benchmarks.search.mhc_recipes": [["hdf"], ["royal-road"]],
}
COMMANDS = [["benchmarks"]] + [
    [script, *arguments] for script in SCRIPTS for arguments in ARGUMENTS.get(script, [[]])
]


@pytest.mark.parametrize("command", COMMANDS, ids=" ".join)
def test_benchmark_prints_figures(command, tmp_path, monkeypatch):
    monkeypatch.setitem(_process.ENVIRONMENT, "TINY_BENCHMARKS", "1")
    assert any(map(str.isdigit, run_python("-m", *command, cwd=tmp_path)))
