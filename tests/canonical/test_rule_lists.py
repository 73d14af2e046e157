"""The way from a tree to its list of rules and back, with gp.compile as the oracle."""

import itertools
import random
from collections import Counter

import pytest
from deap import gp

from deap_canonical._logic.gates import GATES
from deap_canonical._rules.evidence import Evidence
from deap_canonical._rules.limits import Limits
from deap_canonical._rules.read import read
from deap_canonical._rules.rule_list import Rule, RuleList
from deap_canonical._rules.syntax import syntax_of
from deap_canonical._rules.write import write
from deap_canonical._variation.chance import draw_row

from .zoo import ZOO, assert_well_formed


def anew(subtree, syntax):
    """All its rules, nested ones too, without the heads that they were read with."""
    rules = read(subtree, syntax)
    if not rules.rules:
        return rules.default
    return RuleList([Rule(r.tests, anew(r.outcome, syntax)) for r in rules.rules], rules.default)


@pytest.mark.parametrize("name", [name for name in ZOO if name != "eager effects"])
def test_a_list_written_anew_behaves_as_the_tree_that_it_was_read_from(name):
    case, rng, counts = ZOO[name], random.Random(0), []
    random.seed(0)
    grammar = case.logic._grammar
    for _ in range(60):
        tree = case.tree(rng, rng.randint(1, 4))
        syntax, subtree = syntax_of(grammar, tree), grammar.subtree(tree)
        counts.append(len(read(subtree, syntax).rules))
        for rules in (read(subtree, syntax), RuleList([], anew(subtree, syntax))):
            spare = (grammar.inputs[0],) if syntax.boolean else ()
            written = gp.PrimitiveTree(part.node for part in write(rules, syntax, spare))
            assert_well_formed(written, case.pset)
            assert case.watch(written) == case.watch(tree), f"{tree} became {written}"
    assert sum(counts) >= 10


@pytest.mark.parametrize("name", ["multiplexer on cases", "parity on cases", "labels on cases"])
def test_evidence_finds_the_outcome_that_each_case_ends_in(name):
    case, rng = ZOO[name], random.Random(0)
    grammar = case.logic._grammar
    evidence = Evidence(grammar, grammar.cases, is_strict=True)
    for _ in range(40):
        tree = case.tree(rng, 4)
        results = evidence.results(grammar.subtree(tree), syntax_of(grammar, tree))
        for row, expected in enumerate(case.watch(tree)):
            (outcome,) = [each for each, rows in results.items() if rows >> row & 1]
            assert case.watch(gp.PrimitiveTree(part.node for part in outcome))[row] == expected


@pytest.mark.parametrize("gate", GATES.values(), ids=GATES)
def test_a_gate_does_on_sets_what_its_arms_say(gate):
    for row in itertools.product((0, 1), repeat=gate.arity):
        assert gate.on_sets(1, *row) == gate.result(row)


def test_the_limit_on_height_is_deaps_height():
    case, rng = ZOO["multiplexer"], random.Random(0)
    for _ in range(100):
        tree = case.tree(rng, 7)
        allowed = [Limits(None, tree.height - less).allow(tree, tree[-1:]) for less in (0, 1)]
        assert allowed == [True, False]


@pytest.mark.parametrize("rows", [[0], [3, 4, 70, 200, 999], range(64)], ids=str)
def test_each_row_of_a_mask_is_drawn_as_often(rows):
    rng, mask = random.Random(0), sum(1 << row for row in rows)
    counts = Counter(draw_row(mask, rng) for _ in range(400 * len(rows)))
    assert set(counts) == set(rows) and 320 < min(counts.values()) <= max(counts.values()) < 480
