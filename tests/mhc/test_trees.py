import copy
import operator
import pickle
import random
from collections import Counter
from functools import cache, partial
from types import SimpleNamespace

import pytest
from deap import algorithms, base, gp, tools

from deap_mhc import align, constants_alike, cxMHC, distance, mutEdit
from deap_mhc._trees import encode
from problems._individuals import TreeMin


def digit():
    return random.randint(0, 2)


def choose(condition, then, otherwise):
    return then if condition else otherwise


def untyped_set(name="MAIN"):
    pset = gp.PrimitiveSet(name, 2)
    pset.renameArguments(ARG0="x", ARG1="y")
    for function, arity in [(operator.add, 2), (operator.mul, 2), (operator.neg, 1), (choose, 3)]:
        pset.addPrimitive(function, arity)
    pset.addEphemeralConstant("digit", digit)
    return pset


def typed_set():
    """Bools fit the int slots here, but not the other way round."""
    pset = gp.PrimitiveSetTyped("TYPED", [int, bool], int)
    pset.addPrimitive(operator.add, [int, int], int)
    pset.addPrimitive(operator.lt, [int, int], bool)
    pset.addPrimitive(operator.and_, [bool, bool], bool)
    pset.addPrimitive(operator.not_, [bool], bool)
    pset.addPrimitive(choose, [bool, int, int], int)
    pset.addPrimitive(bool, [], bool)
    pset.addEphemeralConstant("digit", digit, int)
    return pset


UNTYPED, TYPED = untyped_set(), typed_set()
POINTS = [1, 2, 5, "uniform"]
both_sets = pytest.mark.parametrize("pset", [UNTYPED, TYPED], ids=["untyped", "typed"])


def tree(text):
    return gp.PrimitiveTree.from_string(text, UNTYPED)


def chain(height, leaf="x"):
    return gp.PrimitiveTree([UNTYPED.mapping["neg"]] * height + tree(leaf))


def parents(pset, count, height=4):
    """Unrelated pairs and related ones in turn."""
    random.seed(count)
    for index in range(count):
        a, b = (gp.PrimitiveTree(gp.genHalfAndHalf(pset, 0, height)) for _ in range(2))
        if index % 2:
            b = copy.deepcopy(a)
            for _ in range(3):
                gp.mutUniform(b, partial(gp.genGrow, min_=0, max_=2), pset)
        yield a, b


def children(a, b, **options):
    return cxMHC(copy.deepcopy(a), copy.deepcopy(b), **options)


def nested(nodes):
    node = next(nodes)
    arguments = tuple(nested(nodes) for _ in range(node.arity))
    return encode.node_text(node), (node.ret, *getattr(node, "args", ())), arguments


def size(subtree):
    return 1 + sum(map(size, subtree[2]))


@cache
def naive_distance(u, v, variant):
    costs = [size(u) + size(v)]
    if u[1] == v[1]:
        below = sum(naive_distance(x, y, variant) for x, y in zip(u[2], v[2]))
        costs.append(variant * (u[0] != v[0]) + below)
    costs += [size(u) - size(x) + naive_distance(x, v, variant) for x in u[2]]
    costs += [size(v) - size(y) + naive_distance(u, y, variant) for y in v[2]]
    return min(costs)


def assert_well_typed(nodes, root_type):
    slots = [root_type]
    for node in nodes:
        assert issubclass(node.ret, slots.pop())
        slots += reversed(getattr(node, "args", []))
    assert not slots


@both_sets
@pytest.mark.parametrize("variant", [1, 2])
def test_distance_and_alignment_agree_with_the_recurrence(pset, variant):
    for a, b in parents(pset, 120):
        expected = naive_distance(nested(iter(a)), nested(iter(b)), variant)
        alignment = align(a, b, variant=variant)
        assert distance(a, b, variant=variant) == alignment.distance == expected
        assert [i for i, _ in alignment.pairs if i is not None] == list(range(len(a)))
        assert [j for _, j in alignment.pairs if j is not None] == list(range(len(b)))
        text = encode.node_text
        costs = [
            1 if None in (i, j) else variant * (text(a[i]) != text(b[j]))
            for i, j in alignment.pairs
        ]
        assert sum(costs) == expected


def test_an_inserted_level_costs_only_its_own_nodes():
    a, b = tree("add(mul(x, y), x)"), tree("add(add(y, mul(x, y)), x)")
    pairs = [(0, 0), (None, 1), (None, 2), (1, 3), (2, 4), (3, 5), (4, 6)]
    assert list(align(a, b).pairs) == pairs
    assert distance(a, b) == 2
    assert str(align(a, b)).splitlines()[1].split() == ["add", "add", "y", "mul", "x", "y", "x"]


def test_ties_are_drawn_evenly():
    rng = random.Random(0)
    a, b = tree("x"), tree("choose(x, x, x)")
    draws = Counter(dict(align(a, b, rng=rng).pairs)[0] for _ in range(900))
    assert sorted(draws) == [1, 2, 3]
    assert min(draws.values()) > 250


@both_sets
@pytest.mark.parametrize("variant", [1, 2])
@pytest.mark.parametrize("points", POINTS)
def test_children_are_well_typed_and_lie_between_their_parents(pset, variant, points):
    apart = partial(distance, variant=variant)
    changed = 0
    for a, b in parents(pset, 200):
        pair = children(a, b, variant=variant, points=points)
        assert Counter(map(id, pair[0] + pair[1])) == Counter(map(id, a + b))
        for child in pair:
            assert_well_typed(child, pset.ret)
            assert apart(a, child) + apart(child, b) == apart(a, b)
        changed += pair[0] != a
    assert changed > 50


def test_no_cut_is_wasted_on_giving_back_the_parents():
    a, b = tree("neg(add(mul(x, 1), mul(x, y)))"), tree("neg(add(mul(x, 2), mul(x, x)))")
    rng = random.Random(0)
    assert {str(children(a, b, rng=rng)[0]) for _ in range(50)} == {
        "neg(add(mul(x, 2), mul(x, y)))",
        "neg(add(mul(x, 1), mul(x, x)))",
    }


def test_more_points_swap_more_subtrees():
    a, b = tree("choose(x, x, x)"), tree("choose(y, y, y)")
    swapped = {
        points: {str(children(a, b, points=points)[0]).count("y") for _ in range(200)}
        for points in POINTS
    }
    assert swapped == {1: {1}, 2: {2}, 5: {3}, "uniform": {0, 1, 2, 3}}


@both_sets
@pytest.mark.parametrize("points", POINTS)
def test_no_child_moves_further_outside_the_limits(pset, points):
    changed = 0
    for a, b in parents(pset, 300):
        pair = children(a, b, points=points, min_len=7, max_len=14, max_height=3)
        for child, parent in zip(pair, (a, b)):
            assert min(7, len(parent)) <= len(child) <= max(14, len(parent))
            assert child.height <= max(3, parent.height)
        changed += pair[0] != a
    assert changed > 60


@pytest.mark.parametrize("points", POINTS)
@pytest.mark.parametrize("limit", [None, 10**30])
def test_children_of_the_tallest_trees_still_compile(points, limit):
    add = UNTYPED.mapping["add"]
    a = gp.PrimitiveTree([add, *tree("y"), *chain(198, "x")])
    b = gp.PrimitiveTree(chain(197)[:-1] + tree("add(x, neg(y))"))
    for _ in range(30):
        for child in children(a, b, points=points, max_len=limit, max_height=limit):
            assert child.height <= 199
            gp.compile(child, UNTYPED)(1, 2)


def test_depth_needs_no_recursion():
    a, b = chain(2000, "add(x, x)"), chain(1990, "add(y, y)")
    assert distance(a, b, variant=1) == align(a, b, variant=1).distance == 12
    assert children(a, b)[0] != a


def test_equal_trees_and_one_tree_twice_stay_as_they_are():
    a = tree("add(mul(x, 1), neg(y))")
    assert children(a, a) == (a, a)
    assert cxMHC(a, a) == (a, a)
    assert str(a) == "add(mul(x, 1), neg(y))"


def test_it_works_in_place_and_draws_only_from_rng():
    a, b = TreeMin(tree("add(x, x)")), TreeMin(tree("add(y, y)"))
    a.fitness.values = (1.0,)
    state = random.getstate()
    first, second = cxMHC(ind1=a, ind2=b, rng=random.Random(0))
    assert first is a and second is b
    assert {str(a), str(b)} == {"add(x, y)", "add(y, x)"}
    assert a.fitness.values == (1.0,)
    assert random.getstate() == state


def test_pickled_parents_give_the_same_children():
    for a, b in parents(TYPED, 40):
        copied = pickle.loads(pickle.dumps(a))
        assert distance(a, copied) == 0
        results = [children(first, b, rng=random.Random(1)) for first in (a, copied)]
        assert list(map(str, results[0])) == list(map(str, results[1]))


def test_constants_are_told_apart_by_their_present_values():
    a, b = (gp.PrimitiveTree([UNTYPED.mapping["digit"]()]) for _ in range(2))
    for first, second, expected in [(-1, -2, 1), (5, 5, 0), ([1], [2], 1), ([1], [1], 0)]:
        a[0].value, b[0].value = first, second
        assert distance(a, b, variant=1) == expected


def test_constants_that_align_as_one_are_still_swapped():
    a, b = tree("add(1, mul(x, 2))"), tree("add(3, mul(x, 4))")
    assert distance(a, b, key=constants_alike) == 0
    assert str(children(a, b, key=constants_alike)[0]) in {"add(3, mul(x, 2))", "add(1, mul(x, 4))"}


def test_the_codebook_is_bounded_and_its_renewal_changes_nothing(monkeypatch):
    monkeypatch.setattr(encode, "_MAX_ENTRIES", 20)
    for value in range(100):
        assert distance(tree(f"add(x, {value})"), tree("add(x, 0)"), variant=1) == (value > 0)
        assert len(encode._codebook.kept) <= 26


@pytest.mark.parametrize("nodes", [[], tree("add(x, y)")[:2], tree("x") + tree("y")])
def test_a_malformed_tree_is_refused(nodes):
    good = tree("add(x, y)")
    for pair in [(good, gp.PrimitiveTree(nodes)), (gp.PrimitiveTree(nodes), good)]:
        with pytest.raises(ValueError, match="malformed"):
            cxMHC(*pair)
    assert str(good) == "add(x, y)"


def test_trees_past_the_limit_are_refused_untouched():
    a, b = chain(20_000, "x"), chain(20_000, "y")
    with pytest.raises(ValueError, match="too large"):
        cxMHC(a, b)
    assert (a, b) == (chain(20_000, "x"), chain(20_000, "y"))


def test_adf_trees_cross_one_at_a_time():
    adf, main = untyped_set("ADF0"), untyped_set()
    main.addADF(adf)
    for mains, adfs in zip(list(parents(main, 30, 3)), list(parents(adf, 30, 2))):
        for individual in zip(children(*mains), children(*adfs)):
            assert isinstance(gp.compileADF(individual, [main, adf])(1, 2), int)


def test_it_solves_a_small_regression_without_mutation():
    def evaluate(individual):
        function = gp.compile(individual, UNTYPED)
        return (sum(abs(function(x, y) - x * x * y - x - y) for x in (-2, 1, 3) for y in (2, 5)),)

    toolbox = base.Toolbox()
    toolbox.register("evaluate", evaluate)
    toolbox.register("select", tools.selTournament, tournsize=3)
    toolbox.register("mate", cxMHC)
    random.seed(0)
    population = [TreeMin(gp.genHalfAndHalf(UNTYPED, 2, 3)) for _ in range(300)]
    assert min(map(evaluate, population)) > (0,)
    algorithms.eaSimple(population, toolbox, 0.9, 0, 15, verbose=False)
    assert min(map(evaluate, population)) == (0,)


class OtherTree(list):
    """As deap-er's: DEAP's design, with no class in common."""

    def search_subtree(self, begin):
        raise NotImplementedError


def foreign(nodes):
    def copied(node):
        if node.arity:
            return SimpleNamespace(name=node.name, args=node.args, ret=node.ret, arity=node.arity)
        return SimpleNamespace(value=node.value, conv_fct=node.conv_fct, ret=node.ret, arity=0)

    return OtherTree(map(copied, nodes))


@pytest.mark.parametrize("points", POINTS)
def test_another_library_s_trees_cross_as_deap_s_do(points):
    for a, b in parents(UNTYPED, 60):
        options = {"points": points, "max_height": 3}
        crossed = cxMHC(foreign(a), foreign(b), rng=random.Random(0), **options)
        expected = children(a, b, rng=random.Random(0), **options)
        assert list(crossed) == list(map(foreign, expected))


@pytest.mark.parametrize(
    ("name", "attributes"), [("ExpressionTree", {}), ("Program", {"height": 1})]
)
def test_a_tree_of_unknown_nodes_is_never_taken_for_a_sequence(name, attributes):
    kind = type(name, (list,), attributes)
    a, b = (kind(SimpleNamespace(arity=arity) for arity in (2, 0, 0)) for _ in "ab")
    with pytest.raises(TypeError, match="nodes must be like DEAP's"):
        cxMHC(a, b)
    with pytest.raises(TypeError, match="malformed"):
        mutEdit(a, int)
    assert distance(kind("abc"), kind("ac")) == 1
