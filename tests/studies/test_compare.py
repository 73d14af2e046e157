import random
import threading

import numpy as np
import pytest

from problems.studies import StudyError, compare
from tests._process import run_python
from tests.studies.toy import walk

BOTH = {"short": {}, "long": {"operator": "long"}}


def test_each_configuration_gets_the_same_seeds():
    study = compare(walk, BOTH, runs=4, seed=10, jobs=1)
    assert study.values("short", "seed") == study.values("long", "seed") == [10, 11, 12, 13]
    random.seed(12)
    np.random.seed(12)
    assert study.values("long", "best")[2] == walk(12, operator="long")["best"]


def test_results_do_not_depend_on_the_number_of_workers():
    def spoil(seed, data):
        data.append(random.random())
        return {"best": sum(data)}

    for run, configurations in (walk, BOTH), (spoil, {"a": {"data": []}}):
        one, two = (compare(run, configurations, runs=6, jobs=jobs) for jobs in (1, 2))
        assert one.records == two.records


def test_the_callers_random_stream_is_left_alone():
    before = random.getstate(), np.random.get_state()[1].tolist()
    compare(walk, BOTH, runs=2, jobs=1)
    assert (random.getstate(), np.random.get_state()[1].tolist()) == before


def test_a_script_with_creator_classes_and_registered_draws_repeats_on_workers(tmp_path):
    script = tmp_path / "script.py"
    script.write_text("""
import functools, numpy, operator, random
from deap import base, creator, gp
from problems.studies import compare

creator.create("Fit", base.Fitness, weights=(1,))
creator.create("Tree", gp.PrimitiveTree, fitness=creator.Fit)
pset = gp.PrimitiveSet("main", 1)
pset.addPrimitive(operator.add, 2)
pset.addEphemeralConstant("constant", functools.partial(random.randint, 0, 99))

toolbox = base.Toolbox()
toolbox.register("uniform", random.random)
toolbox.register("normal", numpy.random.normal)

def run(seed, draws):
    noise = toolbox.uniform() + toolbox.normal() + draws[0](0, 1)
    return {"best": gp.compile(creator.Tree(gp.genFull(pset, 3, 3)), pset)(noise)}

for jobs in 1, 2:
    study = compare(run, {"a": {"draws": [random.uniform]}}, runs=4, jobs=jobs)
    print(study.values("a", "best")[3])
random.seed(3)
numpy.random.seed(3)
print(run(3, [random.uniform])["best"])
""")
    one_worker, two_workers, by_hand = run_python(script).splitlines()
    assert one_worker == two_workers == by_hand


def test_a_failing_run_is_reported_with_its_seed_and_the_others_are_kept(tmp_path):
    (tmp_path / "fail-2").touch()
    with pytest.warns(RuntimeWarning, match=r"ValueError: no luck \(a, seed 2\)"):
        study = compare(walk, {"a": {"desk": str(tmp_path)}}, runs=4, jobs=2)
    assert study.values("a", "seed") == [0, 1, 3]
    assert [(failure.name, failure.seed) for failure in study.failures] == [("a", 2)]
    assert "in walk" in study.failures[0].traceback
    assert "failed: ValueError: no luck (a, seed 2)" in str(study)


def test_a_configuration_that_always_fails_leaves_the_others_their_table():
    with pytest.warns(RuntimeWarning, match="seeds 0 to 2"):
        study = compare(walk, {"good": {}, "bad": {"operator": "?"}}, runs=3, jobs=1)
    assert [row[:2] for row in study.table().rows] == [["good", 3], ["bad", 0]]
    assert study.tests().rows == []


def test_a_run_that_cannot_be_sent_says_what_to_do():
    with pytest.raises(TypeError, match=r"cannot be sent to workers .*lock.*jobs=1"):
        compare(walk, {"a": {"desk": threading.Lock()}}, runs=1)


@pytest.mark.parametrize(
    ("result", "message"),
    [
        (3.0, "must return a dict with 'best'"),
        ({"best": (3.0,)}, "'best' must be one number"),
        ({"best": 1, "size_by_generation": [(1,)]}, "list of numbers"),
        ({"best": 1, "solved": "no"}, "must be true or false"),
        ({"best": 1, "tree": object()}, "holds a object"),
    ],
)
def test_a_bad_record_is_explained(result, message):
    with pytest.raises(StudyError, match=message):
        compare(lambda seed: result, {"a": {}}, runs=2, jobs=1)


def test_numpy_values_become_plain_and_the_seed_cannot_be_overwritten():
    result = {
        "best": np.float32(2),
        "solved": np.True_,
        "best_by_generation": np.ones(3),
        "seed": 9,
    }
    (record,) = compare(lambda seed: result, {"a": {}}, runs=1, jobs=1).records["a"]
    assert (record["best"], record["generations"], record["seed"]) == (2, 2, 0)
    assert record["solved"] is True


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"runs": 0}, "runs must"),
        ({"runs": 10**9}, "runs must"),
        ({"seed": -1}, "seed must"),
        ({"jobs": 0}, "jobs must"),
        ({"configurations": {}}, "configurations must"),
        ({"configurations": {"a": 3}}, "'a': expected a dict"),
        ({"configurations": {"a": {"rat": 1}}}, "'a'.*'rat'"),
        ({"timeout": 0}, "timeout must"),
        ({"timeout": float("nan")}, "timeout must"),
        ({"timeout": "5"}, "timeout must"),
        ({"trust_stored": True, "out": None}, "needs out"),
        ({"resume": True, "out": None}, "resume needs out"),
    ],
)
def test_bad_arguments_are_refused_before_anything_is_written(options, message, tmp_path):
    with pytest.raises((ValueError, TypeError), match=message):
        compare(walk, **{"configurations": BOTH, "out": tmp_path / "out", **options})
    assert not (tmp_path / "out").exists()
