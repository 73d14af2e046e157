"""Listings of trees that compare numbers, with gp.compile on a grid as the oracle."""

import itertools
import math
import operator
import pickle
import random
import re
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest
from deap import gp

from deap_canonical import Logic, equivalent, rules, simplify

from .zoo import if_then_else, iflte, random_nodes

GRID = list(itertools.product((0.5, 1.0, 1.5, 2.0, 2.5, 3.0, 3.5, math.nan), repeat=2))
COMPARISONS = (operator.lt, operator.le, operator.gt, operator.ge, operator.eq, operator.ne)


def make_set(conditional=if_then_else, gates=(operator.and_, operator.or_, operator.not_)):
    pset = gp.PrimitiveSetTyped("MAIN", [float, float], str)
    pset.renameArguments(ARG0="x", ARG1="y")
    pset.addPrimitive(conditional, [bool, str, str], str, "if_")
    for gate, name, arity in zip(gates, ("and_", "or_", "not_"), (2, 2, 1)):
        pset.addPrimitive(gate, [bool] * arity, bool, name)
    for comparison in COMPARISONS:
        pset.addPrimitive(comparison, [float, float], bool)
    for value in (1.0, 2.0, 3.0):
        pset.addTerminal(value, float)
    for label in "ABC":
        pset.addTerminal(label, str)
    return pset


def column_set():
    return make_set(np.where, (np.logical_and, np.logical_or, np.logical_not))


def listed(text, pset=None, **options):
    pset = pset or make_set()
    return rules(gp.PrimitiveTree.from_string(text, pset), logic=Logic(pset, **options))


def flat(listing):
    return " / ".join(" ".join(line.split()) for line in listing.splitlines())


def program(listing):
    namespace = {}
    exec(listing.to_python(), namespace)
    return namespace["program"]


def decide(listing, x, y):
    """The index and the outcome of the first row that applies, read from the printed text."""
    values = {"x": x, "y": y}
    rows = enumerate(listing.rows)
    return next((i, eval(r.outcome, values)) for i, r in rows if eval(r.condition or "1", values))


@pytest.mark.parametrize("branches", [False, True])
def test_listings_are_exact_under_nan_and_no_longer_than_the_tree(branches):
    pset, rng = make_set(), random.Random(0)
    if branches:
        pset.addPrimitive(iflte, [float, float, str, str], str)
    logic, on_cases = Logic(pset, samples=GRID), Logic(pset, cases=GRID[::5])
    for _ in range(120):
        tree = gp.PrimitiveTree(random_nodes(pset, str, rng.randint(2, 5), rng, top=True))
        expected = [gp.compile(tree, pset)(*row) for row in GRID]
        listing, short = rules(tree, logic=logic), simplify(tree, logic=logic)
        decided, outcomes = zip(*[decide(listing, *row) for row in GRID])
        assert list(outcomes) == expected, f"{tree}\n{listing}"
        assert [row.cases for row in listing.rows] == [
            *map(decided.count, range(len(listing.rows)))
        ]
        for function in (program(listing), gp.compile(short, pset)):
            assert [function(*row) for row in GRID] == expected
        assert equivalent(tree, short, logic=logic)

        shorter = rules(tree, logic=on_cases)
        own = sum(float in getattr(node, "args", ()) for node in tree)
        counts = [len(re.findall("[<>]=?|[=!]=", each)) for each in (shorter, listing)]
        assert counts[0] <= counts[1] <= own, f"{tree}\n{listing}"
        rows = GRID[::5] if "Exact on the cases only" in shorter else GRID
        assert all(decide(shorter, *row)[1] == expected[GRID.index(row)] for row in rows)


def test_no_rule_is_dead_where_inputs_meet_constants():
    pset, rng = make_set(), random.Random(1)
    logic = Logic(pset, samples=GRID)

    def grown(depth):
        test = f"{rng.choice(COMPARISONS).__name__}({rng.choice('xy')}, {rng.choice('123')}.0)"
        if not depth or rng.random() < 0.2:
            return repr(rng.choice("ABC"))
        return f"if_({test}, {grown(depth - 1)}, {grown(depth - 1)})"

    for _ in range(100):
        listing = rules(gp.PrimitiveTree.from_string(grown(4), pset), logic=logic)
        assert "# 0 samples" not in listing, listing


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("if_(and_(lt(x, 1.0), lt(x, 2.0)), 'A', 'B')", "IF x < 1.0 THEN 'A' / ELSE 'B'"),
        (
            "if_(and_(lt(x, 2.0), not_(lt(x, 1.0))), 'A', 'B')",
            "IF 1.0 <= x < 2.0 THEN 'A' / ELSE 'B'",
        ),
        ("if_(lt(x, x), 'A', 'B')", "ALWAYS 'B'"),
        ("if_(le(x, x), 'A', 'B')", "IF x <= x THEN 'A' / ELSE 'B'"),
        ("if_(gt(x, y), 'A', if_(lt(y, x), 'B', 'C'))", "IF x > y THEN 'A' / ELSE 'C'"),
        ("if_(lt(add(0.5, 0.25), keep(mul(x, 1.0))), 'A', 'B')", "IF x > 0.75 THEN 'A' / ELSE 'B'"),
        ("iflte(x, y, 'A', 'B')", "IF x <= y THEN 'A' / ELSE 'B'"),
        ("iflte(1.0, 2.0, 'A', 'B')", "ALWAYS 'A'"),
        (
            "if_(lt(x, 1.0), if_(lt(y, 1.0), 'A', 'B'), if_(lt(y, 2.0), 'C', 'D'))",
            "IF x < 1.0 THEN / IF y < 1.0 THEN 'A' / ELSE 'B' / ELIF y < 2.0 THEN 'C' / ELSE 'D'",
        ),
    ],
)
def test_known_listings(text, expected):
    pset = make_set()
    for function in (operator.add, operator.mul):
        pset.addPrimitive(function, [float, float], float)
    pset.addPrimitive(lambda value: value, [float], float, "keep")
    pset.addPrimitive(iflte, [float, float, str, str], str)
    assert flat(listed(text, pset)) == expected


NO_NAN = [row for row in GRID if not math.isnan(sum(row))]


@pytest.mark.parametrize(
    ("text", "condition", "note"),
    [
        ("and_(not_(lt(x, 2.0)), lt(y, 1.0))", "x >= 2.0 and y < 1.0", "NaN"),
        ("and_(lt(x, 2.0), not_(gt(x, 3.0)))", "x < 2.0", ""),
        ("and_(and_(not_(ge(x, 2.0)), lt(x, 3.0)), lt(y, 1.0))", "x < 2.0 and y < 1.0", "NaN"),
        ("and_(lt(x, 2.0), lt(y, 1.0))", "x < 2.0 and y < 1.0", ""),
        ("lt(sub(1.0, 0.83), x)", "x > 0.17", "Rounding"),
        ("lt(x, -0.0)", "x < 0.0", ""),
        ("or_(eq(x, 3.0), eq(1.0, x))", "x in {1.0, 3.0}", ""),
        ("and_(ne(x, 3.0), not_(eq(x, 1.0)))", "x not in {1.0, 3.0}", ""),
        ("and_(isnan(x), lt(y, 1.0))", "x is missing and y < 1.0", ""),
    ],
)
def test_a_listing_can_go_into_a_paper_and_its_export_stays_exact(text, condition, note):
    pset = make_set()
    pset.addPrimitive(operator.sub, [float, float], float)
    pset.addPrimitive(math.isnan, [float], bool)
    tree = gp.PrimitiveTree.from_string(f"if_({text}, 'A', 'B')", pset)
    listing = rules(tree, logic=Logic(pset, samples=GRID if "isnan" in text else NO_NAN))
    assert listing.rows[0][:2] == (condition, "'A'")
    assert note in "".join(listing.notes) and bool(note) == bool(listing.notes)
    for row in [*GRID, (0.17, 0.0), (1.0 - 0.83, 0.0)]:
        assert program(listing)(*row) == gp.compile(tree, pset)(*row)


def test_without_nan_in_the_samples_a_listing_is_exact_or_says_so():
    pset, rng = make_set(), random.Random(2)
    logic, noted = Logic(pset, samples=NO_NAN), 0
    for _ in range(120):
        tree = gp.PrimitiveTree(random_nodes(pset, str, rng.randint(2, 4), rng, top=True))
        listing, function = rules(tree, logic=logic), gp.compile(tree, pset)
        assert "not (x <" not in listing and "not (y >" not in listing
        noted += bool(listing.notes)
        for row in NO_NAN if listing.notes else GRID:
            assert decide(listing, *row)[1] == function(*row), f"{tree}\n{listing}"
        assert [program(listing)(*row) for row in GRID] == [function(*row) for row in GRID]
    assert 10 < noted < 110


def test_cases_may_be_a_dataframe_either_way_round():
    frame = pd.DataFrame({"x": [0.0, 2, 3], "y": [0.0, 0, 3]})
    for cases in (frame, [frame.T], frame[["y", "x"]]):
        listing = listed("if_(lt(x, 1.0), 'A', 'B')", column_set(), cases=cases)
        assert [row.cases for row in listing.rows] == [1, 2]


def test_samples_are_matched_by_name():
    listing = listed("if_(lt(x, 1.0), 'A', 'B')", samples=pd.DataFrame({"y": [5.0], "x": [0.0]}))
    assert [row.cases for row in listing.rows] == [1, 0]


def wide_listing():
    pset = make_set()
    pset.addPrimitive(operator.add, [float, float], float)
    total = "x"
    for _ in range(13):
        total = f"add({total}, {total})"
    return listed(f"if_(lt({total}, y), 'A', 'B')", pset)


def test_long_lines_wrap():
    listing = wide_listing()
    assert max(map(len, listing.splitlines())) <= 100
    assert " ".join(listing.rows[0].condition.split()) in " ".join(listing.split())
    assert max(map(len, re.findall('"[^"]*"', listing.to_dot()))) < 100


@pytest.mark.skipif(not shutil.which("dot"), reason="needs Graphviz")
def test_graphviz_takes_a_long_label():
    done = subprocess.run(
        ["dot", "-Tsvg"], input=wide_listing().to_dot(), text=True, capture_output=True
    )
    assert not done.returncode and not done.stderr


def test_a_listing_pickles_small_and_still_exports():
    pset = make_set(lambda test, then, otherwise: then if test else otherwise)
    listing = listed("if_(lt(x, 1.0), '<b>', 'B')", pset, cases=GRID * 100)
    stored = pickle.dumps(listing)
    assert len(stored) < 2000
    assert program(pickle.loads(stored))(0.0, 0.0) == "<b>"
    assert "&lt;b&gt;" in listing._repr_html_()


def test_export_carries_numpy_scalars_infinity_pandas_and_lambdas():
    pset = column_set()
    pset.context["np"] = np
    pset.addPrimitive(pd.isna, [float], bool)
    pset.addPrimitive(lambda a, b: np.hypot(a, b) / 2, [float, float], float, "half_norm")
    pset.addTerminal(math.inf, float, "far")
    tree = gp.PrimitiveTree.from_string(
        "if_(isna(x), 'A', if_(lt(half_norm(y, 1.5), 1.0), 'B', if_(lt(x, far), 'C', 'A')))", pset
    )
    tree[8] = gp.Terminal(np.float64(1.5), False, float)
    exported, original = program(rules(tree, logic=Logic(pset))), gp.compile(tree, pset)
    assert [exported(*row) for row in GRID] == [original(*row) for row in GRID]


def test_export_takes_rows_and_columns():
    exported = program(listed("if_(not_(lt(x, y)), 'A', 'B')", column_set()))
    assert exported(2.0, 1.0) == "A"
    assert exported(np.array([2.0, 0.0, np.nan]), pd.Series([1.0] * 3)).tolist() == ["A", "B", "A"]


def test_export_of_a_window_takes_columns():
    pset = column_set()
    pset.addPrimitive(lambda column: np.roll(column, 1), [float], float, "previous")
    exported = program(listed("if_(gt(x, previous(x)), 'A', 'B')", pset))
    assert "".join(exported(np.array([1.0, 2.0, 3.0, 2.0]), 0.0)) == "BAAB"


def test_export_refuses_a_constant_that_has_no_literal():
    pset = make_set()
    tree = gp.PrimitiveTree.from_string("if_(lt(x, y), 'A', 'B')", pset)
    tree[-1] = gp.Terminal(object(), False, str)
    with pytest.raises(ValueError, match=r"cannot be written.*no literal"):
        rules(tree, logic=Logic(pset)).to_python()


def test_export_is_the_code_that_ran_and_not_the_edited_file(tmp_path):
    path, namespace = tmp_path / "mine.py", {}
    path.write_text("def scaled(value):\n    return value * 2\n")
    exec(compile(path.read_text(), path, "exec"), namespace)
    path.write_text("def scaled(value):\n    return value * 0\n")
    pset = make_set()
    pset.addPrimitive(namespace["scaled"], [float], float)
    assert program(listed("if_(lt(scaled(x), y), 'A', 'B')", pset))(1.0, 1.5) == "B"
