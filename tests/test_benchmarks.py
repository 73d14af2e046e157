"""Every benchmark runs once, at a size that shows only that it still works."""

import re

import pytest

from tests import _process
from tests._process import ROOT, run_python

SCRIPTS = [
    ".".join(path.relative_to(ROOT).with_suffix("").parts)
    for path in sorted(ROOT.glob("benchmarks/*/[a-z]*.py"))
]
# The other rivals and tasks of the first four need the peers extra.
ARGUMENTS = {
    "benchmarks.search.multiplexer": [["guided", "subtree"]],
    "benchmarks.tables.accuracy": [["rule list", "CART", "forest"]],
    "benchmarks.tables.regression": [["rule list", "CART", "ridge"]],
    "benchmarks.search.control": [["MountainCar-v0", "Pendulum-v1"]],
    "benchmarks.search.mhc_readings": [["hdf"], ["royal-road"]],
    "benchmarks.search.mhc_recipes": [["hdf"], ["royal-road"]],
}
COMMANDS = [["benchmarks"]] + [
    [script, *arguments] for script in SCRIPTS for arguments in ARGUMENTS.get(script, [[]])
]


# What each script's tables must name: its rivals, and what it measures.
NAMED = {
    "benchmarks": ["cxCanonical, unmet", "a whole run with samples", "rapidfuzz", "simplify_logic"],
    "benchmarks.search.ablation": ["without", "standard error", "add", "regrow"],
    "benchmarks.search.control": ["MountainCar-v0", "Pendulum-v1", "subtree", "wins/ties/losses"],
    "benchmarks.search.multiplexer": ["guided", "subtree", "unseen_accuracy"],
    "benchmarks.search.formulas": ["Nguyen 1", "subtree", "CPU s a solution"],
    "benchmarks.search.regimes": ["a third outside", "error alone", "subtree"],
    "benchmarks.tables.regression": ["rule list", "ridge", "diabetes", "R²"],
    "benchmarks.search.rules": ["2pillars-eaSimple", "wine", "subtree", "wins/ties/losses"],
    "benchmarks.search.winners": ["simplify_logic", "robot, paper"],
    "benchmarks.tables.accuracy": ["rule list", "CART", "forest", "iris", "median"],
    "benchmarks.tables.scale": ["200 rows", "CPU s", "on new rows"],
}


@pytest.mark.parametrize("command", COMMANDS, ids=" ".join)
def test_benchmark_prints_a_figure_in_every_row(command, tmp_path, monkeypatch):
    monkeypatch.setitem(_process.ENVIRONMENT, "TINY_BENCHMARKS", "1")
    output = run_python("-m", *command, cwd=tmp_path)
    assert [name for name in NAMED.get(command[0], []) if name not in output] == []
    assert not re.search(r"\b(nan|inf|failed|None)\b", output, re.IGNORECASE), output
    # A table's rows follow its line of dashes. Each has a name, and then some figure.
    tables = re.findall(r"^[| ]*-+[-| ]+\n((?:.+\n)+)", output, re.MULTILINE)
    rows = [row for table in tables for row in table.splitlines()]
    assert rows or command[0].startswith("benchmarks.tables"), output
    assert [row for row in rows if not re.search(r"(  |\| )[*+-]*\d", row)] == []
