import pickle
import pickletools
import random
import re
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from deap import creator, gp
from matplotlib.figure import Figure
from sklearn.datasets import load_iris
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from deap_canonical import Logic, rules
from deap_canonical.tables import RuleListClassifier, _sample
from problems.table import Table
from tests._process import run_python
from tests.tables.frames import by_printed_rules, customers

X, Y = customers()
NEW, NEW_Y = customers(seed=1)
STORED = Path(__file__).parent

pytestmark = pytest.mark.filterwarnings("ignore:the column")


def fit(X, y, sample_weight=None, **options):
    return RuleListClassifier(random_state=0, **options).fit(X, y, sample_weight)


def exported(model):
    scope = {}
    exec(model.rules_.to_python(), scope)
    return scope["predict"]


def assert_all_forms_agree(model, table):
    predicted = model.predict(table).tolist()
    assert exported(model)(table).tolist() == predicted
    by_tree = gp.compile(model.tree_, model.pset_)(*model.arguments(table))
    assert np.broadcast_to(by_tree, len(table)).tolist() == predicted
    assert pickle.loads(pickle.dumps(model)).predict(table).tolist() == predicted


@pytest.fixture(scope="module")
def model():
    return fit(X, Y)


@parametrize_with_checks(
    [RuleListClassifier(loss=loss, max_tests=8) for loss in ("squared", "errors")]
)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def test_it_finds_sets_ranges_dates_and_missing_values(model):
    assert model.score(NEW, NEW_Y) > 0.99
    assert model.n_tests_ <= 10
    for part in ("class in {'gold', \"it's new\"}", "age (years) is missing", "joined > 2021-0"):
        assert part in model.rules_
    assert "name" not in model.rules_


@pytest.mark.parametrize(("seed", "loss"), [*enumerate(["squared", "errors"] * 2)])
def test_text_export_tree_and_pickle_are_the_model_at_every_size(seed, loss):
    rng = np.random.default_rng(seed)
    model = fit(X, np.where(rng.random(len(Y)) < 0.2, rng.permutation(Y), Y), loss=loss)
    odd = NEW[:150].mask(rng.random((150, 6)) < 0.1)
    odd.loc[::7, "class"] = "never seen"
    for size in model.sizes().index:
        each = model.with_tests(size)
        assert each.n_tests_ == size == len(re.findall(r"is_\w+\(", str(each.tree_)))
        assert by_printed_rules(each.rules_, odd) == each.predict(odd).tolist()
        assert_all_forms_agree(each, odd)
        assert words(rules(each.tree_, logic=Logic(each.pset_))) == words(each.rules_)


def words(listing):
    return [row[:2] for row in listing.rows]


def test_a_loop_of_ones_own_prints_in_the_models_words(model):
    assert words(Table(X, Y).rules(model.tree_)) == words(model.rules_)


def test_the_counts_are_those_of_the_training_rows():
    y = np.where(np.arange(len(Y)) % 9, Y, "leave")
    model = fit(X, y, loss="errors")
    counts = np.array(re.findall(r"# (\d+) rows?, (\d+)% right", model.rules_), int)
    assert counts[:, 0].sum() == len(X)
    assert counts.prod(axis=1).sum() / 100 == pytest.approx(model.score(X, y) * len(X), abs=3)
    shares = model.predict_proba(X).mean(axis=0)
    assert shares == pytest.approx([np.mean(y == label) for label in model.classes_], abs=0.01)


COLUMNS = {
    "nullable": pd.array([1, 2, None, 8, 9, 9], "Int64"),
    "sparse": pd.array([0, 0, 0, 8, 9, 9], pd.SparseDtype(float, 0)),
    "objects": np.array([1, 2.5, None, 8, 9, 9], object),
    "infinite": [-np.inf, 0, np.nan, 1e300, np.inf, np.inf],
    "tiny": np.array([1, 2, 3, 7, 8, 9]) * 1e-300,
    "zoned": pd.date_range("2024-03-30", periods=6, freq="7h", tz="Europe/Paris"),
    "seconds": pd.date_range("2024-03-30", periods=6, freq="1500ms"),
    "dates as text": ["2020-01-05", "2020-02-01", "2020-02-02", *["2023-01-01"] * 3],
    "date objects": pd.date_range("1850-01-01", periods=6).date,
    "durations": pd.to_timedelta([1, 2, 3, 30, 40, 50], "h"),
    "intervals": pd.cut([1, 1, 2, 9, 9, 9], [0, 5, 10]),
    "coded": pd.Categorical([1, 3, 3, 2, 2, 2]),
    "mixed": ["a", 1, 1, (2, 3), (2, 3), (2, 3)],
    "like primitives": ["if_", "ARG0", "is_missing", "and_", "not_", "x"],
    "code as text": ["'); 1/0 #", "a\nb", "{x}", "\\", '"""', "é"],
}


@pytest.mark.parametrize("kind", COLUMNS)
def test_any_kind_of_column(kind):
    table = pd.concat([pd.DataFrame({"x": COLUMNS[kind]})] * 10)
    y = [0, 0, 0, 1, 1, 1] * 10
    model = fit(table, y)
    assert model.score(table, y) == 1
    assert len(model.rules_.splitlines()) <= 3
    assert_all_forms_agree(model, table)


@pytest.mark.parametrize(
    "names",
    [
        ["lambda", "if_"],
        ["ARG1", "ARG0"],
        ["a\nb", "'); x"],
        [7, "b"],
        ["a", "a"],
        ["yes", "no"],
        [("a", 1), ("a", 2)],
        pd.date_range("2020", periods=2),
    ],
    ids=str,
)
def test_any_column_names(names):
    values = np.random.default_rng(0).integers(0, 4, (80, 2))
    y, table = np.where((values > 1).all(axis=1), "yes", "no"), pd.DataFrame(values, columns=names)
    model = fit(table, y)
    assert model.score(table, y) == 1
    assert model.n_tests_ == 2
    assert_all_forms_agree(model, table)


@pytest.mark.parametrize(
    "labels",
    [
        [True, False],
        [-1.0, 3.0],
        ["a", 1],
        ["", "if_", "x0", "it's"],
        pd.Categorical(["low", "high"]),
        pd.to_datetime(["2020-01-01", "2021-01-01"]),
        ["only"],
        list(range(12)),
    ],
    ids=lambda labels: str(labels[0]),
)
def test_any_labels(labels):
    numbers = np.arange(120) % len(labels)
    y = [labels[i] for i in numbers] if isinstance(labels, list) else labels[numbers]
    model = pickle.loads(pickle.dumps(fit(numbers[:, None], y)))
    assert list(model.predict(numbers[:, None])) == list(y)
    if isinstance(labels, list):
        assert_all_forms_agree(model, numbers[:, None])


def test_a_text_id_is_not_memorised_even_in_a_sorted_table():
    ids = {"code": [f"c{n // 2}" for n in range(200)]}
    assert fit(pd.DataFrame(ids), [0] * 120 + [1] * 80).n_tests_ == 0


def test_the_order_of_rows_and_columns_changes_nothing(model):
    order = np.random.default_rng(0).permutation(len(X))
    assert fit(X.iloc[order, ::-1], Y[order]).rules_ == model.rules_
    assert (model.predict(NEW.iloc[:, ::-1]) == model.predict(NEW)).all()


def test_weights_decide_a_mixed_group():
    x, y = np.repeat([[0], [1]], 100, axis=0), np.array([0] * 170 + [1] * 30)
    assert fit(x, y).predict([[0], [1]]).tolist() == [0, 0]
    for weighted in (
        fit(x, y, class_weight="balanced"),
        fit(x, y, class_weight={1: 5}),
        fit(x, y, np.where(y, 0.005, 0.001)),
    ):
        assert weighted.predict([[0], [1]]).tolist() == [0, 1]


def test_a_table_larger_than_the_sample_is_counted_whole(monkeypatch):
    monkeypatch.setattr(_sample, "MOST_ROWS", 400)
    model = fit(*customers(3000))
    assert model.score(NEW, NEW_Y) > 0.96
    assert sum(int(n.replace(",", "")) for n in re.findall(r"# (\S+) row", model.rules_)) == 3000


def test_the_caps_hold(monkeypatch):
    assert [fit(X, Y, max_tests=most).n_tests_ for most in (0, 2)] == [0, 2]
    ticks = iter(range(10**6))
    monkeypatch.setattr(time, "monotonic", lambda: next(ticks))
    assert fit(X, Y, max_seconds=20).n_tests_ > 0
    assert next(ticks) < 40


def test_global_state_is_left_alone():
    def state():
        return random.getstate(), pickle.dumps(np.random.get_state()), dir(creator)

    before = state()
    RuleListClassifier().fit(X, Y)
    assert state() == before


def test_in_a_pipeline_and_a_grid_search():
    pipeline = make_pipeline(StandardScaler(), RuleListClassifier(random_state=0))
    search = GridSearchCV(pipeline, {"rulelistclassifier__max_tests": [1, 4]}, cv=2)
    assert search.fit(*load_iris(return_X_y=True)).best_score_ > 0.9
    assert search.best_params_ == {"rulelistclassifier__max_tests": 4}


def test_sizes_as_a_table_and_a_plot(model):
    sizes = model.sizes(X, Y)
    assert sizes["accuracy"].tolist() == pytest.approx(sizes["training accuracy"].tolist())
    assert sizes["accuracy"].iloc[-1] > 0.99
    assert sizes.index[sizes["chosen"]].tolist() == [model.n_tests_]
    ax = model.plot_sizes(ax=Figure().subplots())
    assert ax.lines[0].get_ydata().tolist() == sizes["training AUC"].tolist()


def test_the_plot_of_sizes_saves_to_a_path(model, tmp_path):
    assert len(model.plot_sizes(tmp_path / "sizes.png", X=NEW, y=NEW_Y).lines) == 3
    assert (tmp_path / "sizes.png").read_bytes().startswith(b"\x89PNG")
    with pytest.raises(TypeError, match="data by name"):
        model.plot_sizes(NEW, NEW_Y)


def test_a_pickle_and_an_export_work_in_a_new_process(model, tmp_path):
    (tmp_path / "model.pickle").write_bytes(pickle.dumps(model))
    (tmp_path / "exported.py").write_text(model.rules_.to_python())
    NEW.to_pickle(tmp_path / "new.pickle")
    script = (
        "import sys, pandas as pd, exported\n"
        "new = pd.read_pickle('new.pickle')\n"
        "print(*exported.predict(new), 'deap_canonical' in sys.modules)\n"
        "print(*pd.read_pickle('model.pickle').predict(new))"
    )
    predicted = model.predict(NEW).tolist()
    assert run_python("-c", script, cwd=tmp_path).split() == [*predicted, "False", *predicted]


def test_a_pickle_names_no_class_but_the_public_one(model):
    steps = list(pickletools.genops(pickle.dumps(model, protocol=2)))
    named = [argument for code, argument, _ in steps if code.name == "GLOBAL"]
    assert named == ["deap_canonical.tables RuleListClassifier"]


@pytest.mark.parametrize(("folder", "loss"), [("format-1", "errors"), ("format-2", "squared")])
def test_a_stored_model_opens_whole(folder, loss):
    """The text and the probabilities were written by the release that stored the model."""
    model = pickle.loads((STORED / folder / "model.pickle").read_bytes())
    for each in (model, pickle.loads(pickle.dumps(model))):
        assert f"{each.rules_}\n" == (STORED / folder / "rules.txt").read_text()
        assert each.predict(NEW).tolist() == by_printed_rules(each.rules_, NEW)
        stored = np.loadtxt(STORED / folder / "probabilities.txt")
        assert each.with_tests(4).predict_proba(NEW[:12]) == pytest.approx(stored, abs=1e-12)
    assert model.feature_names_in_.tolist() == list(X)
    assert model.get_params() == RuleListClassifier(loss=loss, random_state=0).get_params()
    assert len(model.sizes()) > 3


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        ((X, Y[1:]), {}, "599 labels, but X has 600 rows"),
        ((X, [None, *Y[1:]]), {}, "1 rows lack a label"),
        ((X, Y, -np.ones(600)), {}, "at least 0"),
        ((X, Y), {"class_weight": {"kep": 2}}, "names 'kep'"),
        ((X, Y), {"loss": "log"}, "'squared' or 'errors'"),
        ((X, Y), {"max_tests": 181}, "at most 180"),
        ((X, Y), {"max_seconds": 0}, "positive number"),
        ((np.broadcast_to(0.0, (10**9, 50)), Y), {}, "at most 20,000,000 rows"),
        ((np.zeros((3, 2001)), [0, 1, 0]), {}, "2,000 columns"),
        ((np.zeros((1001, 1)), range(1001)), {}, "1,001 classes"),
    ],
)
def test_bad_input_is_refused_and_leaves_a_fitted_model_as_it_was(
    model, arguments, options, message
):
    again = model.with_tests(99).set_params(**options)
    with pytest.raises(ValueError, match=message):
        again.fit(*arguments)
    assert again.score(X, Y) > 0.99


def test_text_in_a_column_of_numbers_is_named(model):
    with pytest.raises(ValueError, match="the column 'share' must hold numbers"):
        model.predict(NEW.assign(share="half"))
