import pickle
import re

import duckdb
import numpy as np
import pandas as pd
import pytest
import sympy
from deap import gp
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.metrics import r2_score
from sklearn.utils.estimator_checks import parametrize_with_checks

from deap_canonical import Logic, rules
from deap_canonical.tables import RuleListRegressor, _regression
from tests.tables.test_classifier import STORED, exported
from tests.tables.test_views_agree import KINDS, by_duckdb, by_sqlite, table_of

pytestmark = pytest.mark.filterwarnings("ignore:the column")


def trips(seed, count=800):
    """A table, its fares with noise, and those without."""
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(
        {
            "km": rng.uniform(1, 40, count),
            "wait (min)": rng.uniform(0, 20, count),
            "zone": rng.choice(["city", "airport", "coast"], count),
            "age": rng.integers(20, 70, count),
        }
    )
    regimes = [table["zone"] == "airport", table["km"] > 20]
    formulas = [50 + table["wait (min)"], 30 + table["km"]]
    clean = np.select(regimes, formulas, 3 + 2 * table["km"] + 0.5 * table["wait (min)"])
    return table, clean + rng.normal(0, 1, count), clean


X, Y, _ = trips(0)
NEW, NEW_Y, TRUTH = trips(1)


def fit(X, y, sample_weight=None, **options):
    return RuleListRegressor(random_state=0, **options).fit(X, y, sample_weight)


@pytest.fixture(scope="module")
def model():
    return fit(X, Y)


@parametrize_with_checks([RuleListRegressor(max_terms=8)])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def test_it_finds_the_regimes_and_their_formulas(model):
    assert np.median(np.abs(model.predict(NEW) - TRUTH)) < 0.15
    assert model.n_terms_ <= 8 and "age" not in model.rules_
    mentions = re.findall("km|wait|zone", "".join(map(str, model.rules_.rows)))
    assert len(mentions) == model.n_terms_


def test_exact_data_gives_the_exact_numbers_in_any_units():
    table = pd.DataFrame({"t": 1.7e9 + np.arange(90.0), "g": np.arange(90) % 7 * 1e-6})
    model = fit(table, 0.25 * table["t"] - 3e6 * table["g"] + 4)
    assert model.predict(table) == pytest.approx(0.25 * table["t"] - 3e6 * table["g"] + 4, abs=1e-4)
    assert "0.25 * t" in model.rules_ and "3000000 * g" in model.rules_


def test_shuffled_targets_give_hardly_any_terms():
    shuffled = [np.random.default_rng(seed).permutation(Y) for seed in range(4)]
    assert sum(fit(X, each).n_terms_ for each in shuffled) <= 2


def test_the_teacher_shows_what_few_rows_alone_cannot(monkeypatch):
    def score(seed):
        rng = np.random.default_rng(seed)
        rows = rng.normal(size=(2100, 8))
        y = rows @ np.linspace(0.2, 0.5, 8) + rng.normal(size=2100)
        return fit(rows[:100], y[:100]).score(rows[100:], y[100:])

    taught = np.mean([*map(score, range(3))])
    monkeypatch.setattr(_regression, "can_teach", lambda sample: False)
    assert taught > np.mean([*map(score, range(3))]) + 0.03


def test_far_off_and_missing_inputs_give_sane_results(model):
    odd = NEW[:6].assign(km=[1e9, -1e9, np.inf, np.nan, 1e308, np.inf])
    odd["wait (min)"] = [0, 0, -np.inf, np.nan, -1e308, 1]
    span = np.ptp(Y)
    assert (np.abs(model.predict(odd) - Y.mean()) < span).all()
    assert (exported(model)(odd) == model.predict(odd)).all()
    assert by_sqlite(model, odd)["prediction"].tolist() == model.predict(odd).tolist()
    assert "within" in model.rules_ and "If they are missing" in model.rules_


def test_a_wide_table_keeps_the_columns_that_matter():
    rows = np.random.default_rng(0).normal(size=(400, 300))
    model = fit(rows, 2 * rows[:, 299] - rows[:, 150])
    assert model.rules_.rows[0].outcome.startswith("-x150 + 2 * x299,")


def test_constants_are_the_means_of_their_rows():
    model = fit(X, Y, outcome="constant", max_terms=6)
    means = pd.Series(Y).groupby(model.apply(X)).transform("mean")
    assert model.predict(X) == pytest.approx(means, abs=0.2)
    assert "*" not in model.rules_ and 3 <= model.n_terms_ <= 6


@pytest.mark.parametrize("most", [0, 1, 3])
def test_a_cap_holds_and_is_used(most, model):
    assert fit(X, Y, max_terms=most).n_terms_ == most
    assert model.with_terms(most).n_terms_ <= clone(model.with_terms(most)).max_terms == most


def test_sizes_and_the_frame_count_as_pandas_does(model):
    weights = np.arange(len(NEW)) % 3
    for size, row in model.sizes(NEW, NEW_Y, weights).iterrows():
        other = model.with_terms(size)
        assert row["R²"] == pytest.approx(
            r2_score(NEW_Y, other.predict(NEW), sample_weight=weights)
        )
        assert row["training R²"] == pytest.approx(other.score(X, Y))
    rows = pd.DataFrame({"y": NEW_Y, "square": (model.predict(NEW) - NEW_Y) ** 2})
    groups, frame = rows.groupby(model.apply(NEW)), model.rules_.to_frame(NEW, NEW_Y)
    assert frame["rows"].tolist() == groups.size().tolist()
    assert frame["mean"].to_numpy() == pytest.approx(groups["y"].mean())
    assert frame["error"].to_numpy() == pytest.approx(groups["square"].mean() ** 0.5)


def test_the_case_expression_and_sympy_give_the_predictions(model):
    rows = NEW[:20]
    result = duckdb.from_df(rows).project(f"{model.rules_.to_sql()} AS fare").df()
    assert result["fare"].to_numpy() == pytest.approx(model.predict(rows), rel=1e-12)
    formula = model.rules_.to_sympy()
    for row, wanted in zip(rows.to_dict("records"), model.predict(rows)):
        codes = {"city": 0, "airport": 1, "coast": 2}
        values = row | codes | {"zone": codes[row["zone"]]}
        found = formula.subs({sympy.Symbol(name): each for name, each in values.items()})
        assert float(found) == pytest.approx(wanted)


@settings(max_examples=25, deadline=None, derandomize=True, phases=[Phase.generate])
@given(st.lists(st.sampled_from(list(KINDS)), min_size=1, max_size=3), st.integers(0, 1000))
def test_all_views_agree_over_all_types(kinds, seed):
    rng, kinds = np.random.default_rng(seed), ["float", *kinds]
    numbers = 2 * rng.integers(0, 6, (len(kinds), 28))
    y = rng.normal(size=len(kinds)) @ numbers + rng.normal(size=28)
    model = fit(table_of(kinds, numbers, rng), y, np.full(28, 200), max_terms=12)
    table = table_of(kinds, rng.integers(0, 12, (len(kinds), 100)), rng)
    predicted = model.predict(table)

    assert (exported(model)(table) == predicted).all()
    assert (gp.compile(model.tree_, model.pset_)(*model.arguments(table)) == predicted).all()
    assert (pickle.loads(pickle.dumps(model)).predict(table) == predicted).all()
    listed = rules(model.tree_, logic=Logic(model.pset_))
    assert [row[:2] for row in listed.rows] == [row[:2] for row in model.rules_.rows]
    assert listed.notes == model.rules_.notes

    periods = [name for name, kind in zip(table, kinds) if kind == "period"]
    table = table.assign(**{name: table[name].dt.start_time for name in periods})
    assert by_duckdb(model, table)["prediction"].to_numpy() == pytest.approx(predicted, rel=1e-12)
    if "duration" not in kinds:
        doubles = table.astype(dict.fromkeys(table.select_dtypes("float32"), float))
        result = by_sqlite(model, doubles)["prediction"].to_numpy()
        assert result == pytest.approx(model.predict(doubles), rel=1e-12)


def test_a_stored_model_opens_whole():
    """The text and the results were written by the release that stored the model."""
    folder = STORED / "regressor-format-2"
    model = pickle.loads((folder / "model.pickle").read_bytes())
    assert f"{model.rules_}\n" == (folder / "rules.txt").read_text()
    assert model.predict(NEW[:12]) == pytest.approx(np.loadtxt(folder / "results.txt"), abs=1e-12)
    assert len(model.sizes()) > 3 and model.feature_names_in_.tolist() == list(X)


@pytest.mark.parametrize(
    ("y", "options", "message"),
    [
        (Y[1:], {}, "799 values, but X has 800 rows"),
        ([np.nan, *Y[1:]], {}, "1 rows lack a value"),
        ([np.inf, *Y[1:]], {}, "infinity"),
        (X["zone"], {}, "RuleListClassifier"),
        (pd.date_range("2020", periods=800), {}, "must hold numbers"),
        (Y, {"outcome": "cubic"}, "'linear' or 'constant'"),
        (Y, {"max_terms": 181}, "max_terms must be at most 180"),
    ],
)
def test_bad_input_is_refused_and_changes_nothing(model, y, options, message):
    other = pickle.loads(pickle.dumps(model)).set_params(**options)
    with pytest.raises(ValueError, match=message):
        other.fit(X, y)
    assert other.rules_ == model.rules_


def test_outliers_teach_nothing_and_move_no_median():
    for seed in range(4):
        rng = np.random.default_rng(seed)
        assert fit(rng.normal(size=(500, 8)), rng.lognormal(0, 2, 500)).n_terms_ == 0
    column = np.r_[np.linspace(40, 50, 200), 999_999]
    assert "x0=45.03" in fit(column[:, None], 2 * column).rules_
