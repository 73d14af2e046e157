import copy
import random
from array import array
from dataclasses import dataclass
from functools import partial
from operator import attrgetter

import numpy as np
import pytest
from deap import gp

from deap_mhc import constants_alike, merge

from .alignment_oracle import edited, parents
from .test_trees import TYPED, UNTYPED, assert_well_typed, tree


@pytest.mark.parametrize(
    ("base", "variants", "expected"),
    [
        ("abc", [], "abc"),
        ("", ["x", "y"], "x"),
        ("abcde", ["Xabcde", "abde", "abcdY"], "XabdY"),
        ("abc", ["aXc", "aYc"], "aXc"),
        ("abc", ["ac", "aYc"], "ac"),
        ("abc", ["aYc", "ac"], "aYc"),
        ("abc", ["aXbc", "aYbc"], "aXbc"),
        ("abcd", ["aXcd", "abYd"], "aXYd"),  # neighbours do not touch
        ("abc", ["aXc", "aYbc", "abZc"], "aYXZc"),
        ("abcd", ["ad", "abXcd"], "ad"),
        ("abcd", ["abXcd", "ad"], "abXcd"),
        ("abcde", ["Xbcde", "YbcdZ"], "XbcdZ"),  # the loser keeps its other edits
        ("xAAAAy-z", ["xAAAAAy-z", "xAAAAAy-Z"], "xAAAAAy-Z"),  # one edit, made twice
        ("x-ABABy-z", ["x-ABy-z", "X-ABy-Z"], "X-ABy-Z"),
        ("0100", ["1000", "0110"], "1010"),
    ],
)
def test_small_cases(base, variants, expected):
    assert "".join(merge(base, variants)) == expected
    assert "".join(merge(base, iter(variants))) == expected


def test_one_variant_comes_back_however_often_it_is_given():
    rng = random.Random(0)
    for _ in range(600):
        base, variant = parents(rng)
        assert merge(base, [variant]) == merge(base, [base, variant, variant]) == variant
        assert merge(base, [variant], key=lambda gene: gene % 2) == variant


def test_edits_in_separate_parts_are_all_applied_in_any_order():
    rng = random.Random(1)
    for _ in range(300):
        old = [rng.choices(range(3), k=rng.randrange(9)) for _ in range(6)]
        new = [edited(part, 2, 3, rng) for part in old]

        def genome(changed, old=old, new=new):
            walls = [range(100 * k + 100, 100 * k + 105) for k in range(6)]
            return [x for k in range(6) for x in (*(new if k in changed else old)[k], *walls[k])]

        order = rng.sample(range(6), 6)
        assert merge(genome([]), [genome(order[:3]), genome(order[3:4]), genome(order[4:])]) == (
            genome(order)
        )


def test_an_edit_that_two_variants_share_is_made_once_wherever_it_falls_in_a_run():
    for length in range(1, 40):
        base = [*[0] * length, 1, 2, *range(10, 20)]
        variants = [[0, *base[: length + k], -k, *base[length + k + 1 :]] for k in range(2, 12)]
        assert merge(base, variants) == [*[0] * (length + 1), 1, 2, *range(-2, -12, -1)]


@pytest.mark.parametrize(
    "build",
    [
        tuple,
        bytearray,
        partial(array, "d"),
        np.array,
        lambda xs: np.array([[x, 0] for x in xs]),
        lambda xs: [{"units": [x]} for x in xs],
    ],
)
def test_every_kind_of_genome_gives_a_new_list(build):
    genomes = [build(xs) for xs in ([1, 2, 3, 4], [9, 1, 2, 3, 4], [1, 2, 4], [9, 1, 2, 4])]
    before, state = repr(genomes), random.getstate()
    merged = merge(genomes[0], genomes[1:3])
    assert type(merged) is list and np.array_equal(merged, list(genomes[3]))
    assert repr(genomes) == before and random.getstate() == state
    assert merge(genomes[0], []) is not genomes[0]


def test_a_change_that_the_key_ignores_is_an_edit():
    base = ["x", 0.5, "ADD", 2.0, "MUL"]
    variants = [["x", 0.7, "ADD", 2.0, "MUL"], ["x", 0.5, "ADD", 3.0, "MUL", "SIN"]]
    assert merge(base, variants, key=constants_alike) == ["x", 0.7, "ADD", 3.0, "MUL", "SIN"]


@dataclass(eq=False)
class Layer:
    kind: str
    units: int


@pytest.mark.parametrize("key", [vars, attrgetter("kind")])
def test_clones_of_objects_without_equality_are_no_edits(key):
    base = [Layer("conv", 1), Layer("pool", 2), Layer("dense", 3)]
    first, second = copy.deepcopy(base), copy.deepcopy(base)
    first[0].units, second[2].units = 10, 30
    assert [layer.units for layer in merge(base, [first, second], key=key)] == [10, 2, 30]


@pytest.mark.parametrize(
    ("variants", "expected"),
    [
        (["mul(mul(x, y), x)", "add(mul(x, y), neg(y))"], "mul(mul(x, y), neg(y))"),
        (["add(neg(mul(x, y)), x)", "add(mul(x, 1), x)"], "add(neg(mul(x, 1)), x)"),
        (["add(x, x)", "add(mul(x, 1), 2)"], "add(x, 2)"),
        (["add(mul(x, 1), 2)", "add(x, x)"], "add(mul(x, 1), 2)"),
        (
            ["choose(1, add(mul(x, y), x), 2)", "add(mul(x, y), choose(x, 3, 4))"],
            "choose(1, add(mul(x, y), choose(x, 3, 4)), 2)",
        ),
    ],
)
def test_small_trees(variants, expected):
    merged = merge(tree("add(mul(x, y), x)"), map(tree, variants))
    assert str(gp.PrimitiveTree(merged)) == expected


@pytest.mark.parametrize("pset", [UNTYPED, TYPED], ids=["untyped", "typed"])
def test_merged_trees_are_well_typed(pset):
    random.seed(2)
    grow = partial(gp.mutUniform, expr=partial(gp.genGrow, min_=0, max_=2), pset=pset)
    new = 0
    for _ in range(400):
        base = gp.PrimitiveTree(gp.genFull(pset, 1, 4))
        variants = [grow(grow(copy.deepcopy(base))[0])[0] for _ in range(5)]
        assert str(gp.PrimitiveTree(merge(base, variants[:1] * 2))) == str(variants[0])
        merged = merge(base, variants)
        assert_well_typed(merged, pset.ret)
        new += merged not in variants
    assert new > 200


def test_bad_input_is_named():
    with pytest.raises(TypeError, match="sequence of genes, got int"):
        merge([1, 2], [1, 2])
    for base, lone in [
        ("abc", "xyz"),
        (["in", "out"], ["in", "pool"]),
        ([(1, 2)], [(1, 2), (3, 4)]),
    ]:
        with pytest.raises(TypeError, match="list of genomes, got the gene"):
            merge(base, lone)
    assert merge(list("abc"), ["abd", ("x", "b", "c")]) == list("xbd")
    with pytest.raises(TypeError, match="only with another"):
        merge(tree("x"), [[1]])
