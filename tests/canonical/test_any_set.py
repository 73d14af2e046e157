"""Properties that hold on every primitive set, with gp.compile as the oracle."""

import copy
import functools
import pickle
import random

from deap import gp

from deap_canonical import canonicalize, cxCanonical, equivalent, mutRule, rules, simplify

from .zoo import Columns, Watched, assert_well_formed, random_nodes

TREES = 40


def trees(case, count=TREES):
    rng = random.Random(1)
    return [case.tree(rng, rng.randint(1, 5)) for _ in range(count)]


def test_canonical_form_behaves_alike_and_is_a_fixed_point(case):
    for tree in trees(case):
        form = copy.deepcopy(tree)
        assert canonicalize(form, logic=case.logic)[0] is form
        assert_well_formed(form, case.pset)
        assert case.watch(form) == case.watch(tree), tree
        assert len(form) <= max(400, len(tree))
        assert str(canonicalize(copy.deepcopy(form), logic=case.logic)[0]) == str(form), str(tree)


def test_simplified_tree_behaves_alike_and_is_no_larger(case):
    for tree in trees(case):
        text = str(tree)
        simple = simplify(tree, logic=case.logic)
        assert_well_formed(simple, case.pset)
        assert case.watch(simple) == case.watch(tree), text
        assert len(simple) <= len(tree)
        assert str(tree) == text


def test_equivalent_never_says_yes_wrongly(case):
    rng = random.Random(2)
    for tree in trees(case):
        mutant = mutRule(copy.deepcopy(tree), logic=case.logic, rng=rng)[0]
        assert equivalent(tree, copy.deepcopy(tree), logic=case.logic)
        if equivalent(tree, mutant, logic=case.logic):
            assert case.watch(tree) == case.watch(mutant)
        elif case.logic._grammar.all_logic and not case.logic._grammar.actions:
            assert case.watch(tree) != case.watch(mutant)


def test_exported_function_behaves_alike(case):
    for tree in trees(case):
        listing = rules(tree, logic=case.logic)
        namespace = {}
        exec(listing.to_python(), namespace)
        program = namespace["program"]
        code = program.__code__
        wanted = code.co_varnames[code.co_argcount :][: code.co_kwonlyargcount]
        assert not wanted or isinstance(case, Watched)
        if not isinstance(case, Watched | Columns):
            assert case.results(program) == case.watch(tree), listing.to_python()


def test_variation_keeps_trees_well_formed_and_within_limits(case):
    rng = random.Random(3)
    limits = {"logic": case.logic, "max_len": 60, "max_height": 8, "rng": rng}
    population = [tree for tree in trees(case) if len(tree) <= 60 and tree.height <= 8]
    changed = 0
    for _ in range(5 * TREES):
        first, second = rng.choice(population), rng.choice(population)
        children = cxCanonical(ind1=first, ind2=second, **limits)
        assert children[0] is first and children[1] is second
        before = list(first)
        assert mutRule(individual=first, **limits)[0] is first
        changed += first != before
        for child in children:
            assert_well_formed(child, case.pset)
            assert len(child) <= 60 and child.height <= 8
    assert changed > 4 * TREES
    for tree in population:
        case.watch(tree)
        assert len(gp.graph(tree)[0]) == len(tree)


def test_pickled_trees_and_logic_give_the_same_results(case):
    logic = pickle.loads(pickle.dumps(case.logic))
    for tree in trees(case, 8):
        thawed = pickle.loads(pickle.dumps(tree))
        assert rules(thawed, logic=logic) == rules(tree, logic=case.logic)
        for each, its_logic in ((thawed, logic), (tree, case.logic)):
            random.seed(4)
            canonicalize(mutRule(each, logic=its_logic)[0], logic=its_logic)
        assert str(thawed) == str(tree)


def test_deap_mutations_accept_the_results(case):
    grow = functools.partial(random_nodes, depth=2, rng=random.Random(5))
    for tree in trees(case, 8):
        for result in (simplify(tree, logic=case.logic), canonicalize(tree, logic=case.logic)[0]):
            gp.mutUniform(result, lambda pset, type_: grow(pset, type_), case.pset)
            gp.mutEphemeral(result, "all")
            assert_well_formed(result, case.pset)
