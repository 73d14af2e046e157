"""mutRule and cxCanonical with wanted outcomes, against gp.compile."""

import operator
import pickle
import random

import numpy as np
import pandas as pd
import pytest
from deap import algorithms, base, gp, tools

from deap_canonical import Logic, count_errors, cxCanonical, mutRule
from deap_canonical._rules import memo
from deap_canonical._rules.syntax import syntax_of
from deap_canonical._variation import bank
from deap_canonical._variation.guides import aimed_guide
from problems._individuals import TreeMin
from tests.guided import sets

every_task = pytest.mark.parametrize("task", sets.TASKS, indirect=True)


@pytest.fixture
def task(request):
    random.seed(0)
    return sets.TASKS[getattr(request, "param", "labels")]()


def assert_well_typed(tree, pset):
    slots = [pset.ret]
    for node in tree:
        assert issubclass(node.ret, slots.pop())
        slots += getattr(node, "args", [])[::-1]
    assert not slots


def climbed(tree, logic, steps, price=0.01, **options):
    def cost(each):
        return count_errors(each, logic=logic) + price * len(each)

    for _ in range(steps):
        (child,) = mutRule(gp.PrimitiveTree(tree), logic=logic, **options)
        tree = min(child, tree, key=cost)
    return tree


@every_task
def test_children_are_well_typed_and_their_errors_are_counted_right(task):
    logic, trees = task.logic(), [task.leaf(), *(task.random_tree() for _ in range(7))]
    for _ in range(40):
        one, two = random.sample(trees, 2)
        assert cxCanonical(one, two, logic=logic, max_len=60) == (one, two)
        assert mutRule(one, logic=logic, max_len=60)[0] is one
        for tree in (one, two):
            assert_well_typed(tree, task.pset)
            assert count_errors(tree, logic=logic) == (~task.right(tree)).sum()


@every_task
def test_mutation_alone_learns_the_concept_from_a_lone_terminal(task):
    assert task.right(climbed(task.leaf(), task.logic(), 500)).all()


@every_task
def test_plain_easimple_learns_from_random_trees_with_the_users_fitness(task):
    logic, toolbox = task.logic(), base.Toolbox()
    toolbox.register("evaluate", lambda tree: ((~task.right(tree)).sum() + len(tree) / 1000,))
    toolbox.register("select", tools.selTournament, tournsize=7)
    toolbox.register("mate", cxCanonical, logic=logic)
    toolbox.register("mutate", mutRule, logic=logic)
    population, best = [TreeMin(task.random_tree()) for _ in range(20)], tools.HallOfFame(1)
    algorithms.eaSimple(population, toolbox, 0.5, 0.8, 20, halloffame=best, verbose=False)
    assert task.right(best[0]).mean() > 0.97


@every_task
def test_most_mutations_repair_a_wrong_row(task):
    logic, repairs = task.logic(), []
    for _ in range(60):
        tree = task.random_tree()
        before = task.right(tree)
        repairs.append((task.right(mutRule(tree, logic=logic)[0]) & ~before).any())
    assert np.mean(repairs) > 0.7


@every_task
def test_crossover_wins_a_row_that_only_the_donor_had_right(task):
    logic, wins = task.logic(), []
    for _ in range(20):
        one, two = (climbed(task.leaf(), logic, steps) for steps in (1, 3))
        lacking = task.right(two) & ~task.right(one)
        cxCanonical(one, two, logic=logic)
        wins += [(task.right(one) & lacking).any()] if lacking.any() else []
    assert np.mean(wins) > 0.9


def test_noisy_labels_give_the_clean_concept(task):
    X = np.random.default_rng(1).uniform(-50, 50, (3000, 3))
    clean = np.where((X[:, 0] > 10) & (X[:, 1] < 20), "big", "small")
    noisy = np.where(np.random.default_rng(2).random(3000) < 0.15, "odd", clean)
    tree = climbed(task.leaf(), Logic(task.pset, samples=X, wanted=noisy), 300, price=1)
    assert task._replace(X=X, y=clean).right(tree).mean() > 0.995
    assert len(tree) < 16


@pytest.mark.parametrize("task", ["labels", "NAND alone", "labels, arithmetic"], indirect=True)
def test_a_seed_gives_one_result_whatever_the_logic_remembers(task, monkeypatch):
    def result(logic):
        random.seed(3)
        return str(climbed(task.leaf(), logic, 80))

    logic = task.logic()
    first = result(logic)
    climbed(task.random_tree(), logic, 50)
    assert result(logic) == result(pickle.loads(pickle.dumps(logic))) == first
    monkeypatch.setattr(memo, "_MOST_BYTES", 0)
    assert result(task.logic()) == first


def test_an_rng_of_its_own_leaves_the_global_one_alone(task):
    state = random.getstate()
    climbed(task.leaf(), task.logic(), 5, rng=random.Random(0))
    assert random.getstate() == state


def test_the_bank_stays_within_its_memory(task, monkeypatch):
    monkeypatch.setattr(bank, "_MOST_BYTES", 24 * 12)
    logic = task.logic()
    assert task.right(climbed(task.leaf(), logic, 300)).mean() > 0.95
    assert aimed_guide(syntax_of(logic._grammar, task.leaf()))._bank._columns.nbytes <= 24 * 12


@pytest.mark.parametrize("task", ["all gates", "no IF", "IF and constants"], indirect=True)
@pytest.mark.parametrize("limits", [{"max_len": 15}, {"max_height": 4}])
def test_limits_hold(task, limits):
    logic, one, two = task.logic(), task.leaf(), task.leaf()
    for _ in range(100):
        mutRule(one, logic=logic, **limits)
        cxCanonical(one, two, logic=logic, **limits)
        for tree in (one, two):
            assert len(tree) <= limits.get("max_len", 400)
            assert tree.height <= limits.get("max_height", 90)


def test_primitives_with_state_are_never_called(task):
    calls = []
    task.pset.addPrimitive(lambda x: calls.append(x), [float], bool, "log")
    # Only `log` is declared an effect, so `peek` counts as a reader.
    task.pset.addPrimitive(lambda x: calls.append("peek"), [float], bool, "peek")
    logic = Logic(task.pset, samples=task.X, wanted=task.y, effects=["log"])
    text = "if_(and_(log(ARG0), peek(ARG1)), 'big', 'odd')"
    for _ in range(50):
        one, two = gp.PrimitiveTree.from_string(text, task.pset), task.leaf()
        mutRule(two, logic=logic)
        cxCanonical(one, two, logic=logic)
        assert_well_typed(mutRule(one, logic=logic)[0], task.pset)
    for each in (text, "if_(peek(ARG1), 'big', 'odd')"):
        with pytest.raises(ValueError, match="uses state"):
            count_errors(gp.PrimitiveTree.from_string(each, task.pset), logic=logic)
    assert calls == []


@pytest.mark.parametrize("wrap", [tuple, np.array, pd.Series, pd.Categorical, pd.DataFrame, iter])
def test_wanted_may_be_any_column(task, wrap):
    logic = Logic(task.pset, samples=task.X, wanted=wrap(task.y))
    assert count_errors(task.leaf(), logic=logic) == len(task.y) - task.y.count("small")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"wanted": sets.SIZES[1:]}, "149 outcomes, but there are 150 samples"),
        ({"wanted": ["huge", *sets.SIZES[1:]]}, "'huge', which the set cannot produce"),
        ({"wanted": [1] * 150}, "holds 1, which the set cannot produce"),
        ({"wanted": [np.nan] * 150}, "missing values"),
        ({"wanted": pd.array([None, *sets.SIZES[1:]], "string")}, "missing values"),
        ({"wanted": np.zeros((150, 2))}, "one column"),
        ({"wanted": [["big"]] * 150}, "one plain outcome"),
        ({"wanted": "big"}, "one outcome for each sample"),
        ({"samples": None}, "needs samples="),
    ],
)
def test_bad_outcomes_are_refused(task, options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        Logic(task.pset, **{"samples": task.X, "wanted": task.y} | options)


def test_gates_cannot_produce_a_third_value():
    pset = gp.PrimitiveSet("MAIN", 1)
    pset.addPrimitive(operator.and_, 2)
    with pytest.raises(ValueError, match="holds 2, but the set gives only truth values"):
        Logic(pset, boolean=True, samples=[[0], [1]], wanted=[0, 2])
