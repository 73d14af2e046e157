import re

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.metrics import accuracy_score, roc_auc_score

from deap_canonical.tables import _classification, _sample
from tests.tables.test_classifier import fit


def risks(rows, seed):
    """The risk is 2%, or 12% past a threshold, or 40% past both."""
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(rng.random((rows, 5)).round(3)).add_prefix("x")
    risk = np.select([table["x0"] <= 0.7, table["x1"] <= 0.6], [0.02, 0.12], 0.4)
    return table, rng.random(rows) < risk, risk


X, Y, _ = risks(2000, 0)
NEW, NEW_Y, NEW_RISK = risks(5000, 1)


@pytest.fixture(scope="module")
def model():
    return fit(X, Y)


def test_a_risk_that_never_passes_a_half_is_ranked(model):
    auc = roc_auc_score(NEW_Y, model.predict_proba(NEW)[:, 1])
    assert auc > roc_auc_score(NEW_Y, NEW_RISK) - 0.02
    assert np.abs(model.predict_proba(NEW)[:, 1] - NEW_RISK).mean() < 0.03
    assert model.n_tests_ <= 8
    assert fit(X, Y, loss="errors").n_tests_ <= 2


def test_a_rare_class_is_ranked_from_a_sample_of_a_large_table(monkeypatch):
    monkeypatch.setattr(_sample, "MOST_ROWS", 6000)
    model = fit(*risks(40_000, 2)[:2])
    assert np.abs(model.predict_proba(NEW)[:, 1] - NEW_RISK).mean() < 0.01


@pytest.mark.parametrize("rows", [5000, 19_000, 100_000])
def test_a_tenfold_risk_is_found_in_a_very_rare_class(rows):
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"age": rng.integers(18, 80, rows), "amount": rng.random(rows)})
    model = fit(table, rng.random(rows) < np.where(table["age"] < 22, 0.05, 0.004))
    young, old = model.predict_proba(table[:2].assign(age=[19, 50]))[:, 1]
    assert young > 5 * old
    assert model.n_tests_ <= 3


def test_noise_does_not_become_rules():
    rng = np.random.default_rng(0)
    x = rng.random((300, 6))
    assert fit(x, (x[:, 0] > 0.5) ^ (rng.random(300) < 0.2)).n_tests_ <= 3


def test_the_teacher_shows_what_few_labels_alone_cannot(monkeypatch):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(5150, 3))
    y = x.sum(axis=1) + rng.normal(0, 0.7, len(x)) > 0

    def auc():
        return roc_auc_score(y[150:], fit(x[:150], y[:150]).predict_proba(x[150:])[:, 1])

    taught = auc()
    monkeypatch.setattr(_classification, "can_teach", lambda sample: False)
    assert taught > auc() + 0.02


def test_exact_steps_get_no_test_of_noise():
    x = np.random.default_rng(0).integers(0, 100, (200, 3))
    model = fit(x, x[:, 0] // 10)
    assert model.score(x, x[:, 0] // 10) == 1
    assert set(re.findall(r"x\d", model.rules_)) == {"x0"}


def test_exact_rules_are_found_though_forests_miss_them():
    bits = np.random.default_rng(0).integers(0, 2, (900, 11))
    y = bits[range(900), 3 + bits[:, :3] @ [4, 2, 1]]
    assert fit(bits[:500], y[:500]).score(bits[500:], y[500:]) > 0.99


@pytest.mark.parametrize("rows", [200, 1000, 6000])
@pytest.mark.parametrize(
    "options",
    [{}, {"class_weight": "balanced"}, {"class_weight": {True: 100}, "loss": "errors"}],
    ids=str,
)
def test_shuffled_labels_give_about_no_tests_with_any_weights(rows, options):
    table, y, _ = risks(rows, 3)
    rng = np.random.default_rng(rows)
    for weights in (None, rng.lognormal(0, 1.5, rows)):
        assert fit(table, rng.permutation(y), weights, **options).n_tests_ <= 2


def test_class_weights_move_the_probabilities_and_not_the_rules(model):
    weighted = fit(X, Y, class_weight={True: 4})
    assert (weighted.apply(NEW) == model.apply(NEW)).all()
    assert re.findall("#.*", weighted.rules_) == re.findall("#.*", model.rules_)
    plain, shifted = model.predict_proba(NEW), weighted.predict_proba(NEW)
    assert shifted[:, 1] / shifted[:, 0] == pytest.approx(4 * plain[:, 1] / plain[:, 0])
    assert (weighted.predict(NEW) == (shifted[:, 1] > 0.5)).all()


def test_rows_and_rates_are_counted_with_their_weights():
    model = fit([[1], [1], [0], [0]], ["lost", "paid"] * 2, [300, 700, 25, 3975])
    assert sorted(re.findall("# (.*)", model.rules_)) == [
        "1,000 rows, 30% 'lost'",
        "4,000 rows, 0.62% 'lost'",
    ]


def test_the_frame_counts_training_rows_or_new_ones(model):
    weights = np.arange(len(NEW)) % 3
    for frame, table, y, w in (
        (model.rules_.to_frame(), X, Y, np.ones(len(X))),
        (model.rules_.to_frame(NEW, NEW_Y, weights), NEW, NEW_Y, weights),
    ):
        sums = pd.DataFrame({"all": w, "true": w * y}).groupby(model.apply(table)).sum()
        assert frame["rows"].tolist() == sums["all"].tolist()
        assert frame["share of True"].tolist() == pytest.approx(sums["true"] / sums["all"])
        assert frame["label"].to_numpy()[model.apply(table)].tolist() == [*model.predict(table)]
    unlabelled = model.rules_.to_frame(NEW)
    assert list(unlabelled) == ["condition", "label", "rows"]
    assert unlabelled["condition"].iloc[0] == model.rules_.rows[0].condition
    with pytest.raises(ValueError, match="none of the model's classes"):
        model.rules_.to_frame(NEW, NEW_Y.astype(str))


def test_sizes_score_both_tables_as_scikit_learn_does():
    model = fit(X, Y, class_weight="balanced")
    for tests, row in model.sizes(NEW, NEW_Y).iterrows():
        each = model.with_tests(tests)
        for prefix, table, y in (("training ", X, Y), ("", NEW, NEW_Y)):
            auc = roc_auc_score(y, each.predict_proba(table)[:, 1])
            assert row[f"{prefix}AUC"] == pytest.approx(auc)
            assert row[f"{prefix}accuracy"] == pytest.approx(accuracy_score(y, each.predict(table)))


def test_a_shortened_model_stays_short_when_cloned(model):
    assert model.n_tests_ > 1
    assert clone(model.with_tests(1)).fit(X, Y).n_tests_ == 1


def test_the_rules_outlive_another_fit(model):
    again = model.with_tests(model.n_tests_)
    kept = again.rules_
    again.fit(X[["x4"]], Y)
    assert kept.to_sql() == model.rules_.to_sql()
    assert kept.to_dot().count('label="yes"') == len(kept.rows) - 1
