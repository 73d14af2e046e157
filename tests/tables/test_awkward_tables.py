import enum
import pickle

import numpy as np
import pandas as pd
import pytest

from problems.table import Table
from problems.table._comparison import read_labelled
from tests.tables.test_classifier import assert_all_forms_agree, exported, fit

RNG = np.random.default_rng(0)
SORTED = np.repeat([0, 1, 2], 80)
SIGNAL, NOISE = SORTED + RNG.normal(0, 0.4, 240), RNG.normal(size=240)
IDS = {
    "counted": np.arange(240) + 1000,
    "falling": -np.arange(240),
    "with gaps": RNG.integers(1, 9, 240).cumsum(),
    "nullable": pd.array([None, *range(239)], "Int64"),
}


@pytest.mark.parametrize("kind", IDS)
def test_an_id_under_any_name_is_left_out_of_a_shuffled_part_of_a_sorted_table(kind):
    table = pd.DataFrame({"customer": IDS[kind], "x": SIGNAL}).sample(180, random_state=0)
    with pytest.warns(UserWarning, match="'customer' is left out"):
        model = fit(table, SORTED[table.index])
    assert "customer" not in model.rules_
    assert model.n_tests_ >= 2


@pytest.mark.parametrize("name", ["reynolds_number", "price_index", "id"])
def test_no_column_is_left_out_for_its_name(name):
    values = RNG.choice(10**6, 240, replace=False)
    table = pd.DataFrame({name: values, "x": NOISE})
    assert fit(table, values > 400_000).score(table, values > 400_000) == 1


@pytest.mark.parametrize(
    "columns",
    [
        {"step": np.arange(240)},
        {"step": np.arange(240.0), "x": NOISE},
        {"income": np.sort(RNG.choice(90_000, 240, replace=False)), "x": NOISE},
        {"room_number": SORTED},
    ],
    ids=["alone", "floats", "spread out", "a code"],
)
def test_a_measurement_is_not_taken_for_an_id(columns):
    table = pd.DataFrame(columns)
    assert fit(table, SORTED).score(table, SORTED) == 1


def test_the_command_hides_ids_from_the_decision_tree_too(tmp_path):
    table = pd.DataFrame({"customer": IDS["counted"], "x": SIGNAL})
    table.assign(y=SORTED).to_csv(tmp_path / "sorted.csv", index=False)
    told = []
    assert list(read_labelled(tmp_path / "sorted.csv", None, told.append)[0]) == ["x"]
    assert "'customer'" in told[0]


@pytest.mark.parametrize(
    "names",
    [
        pd.MultiIndex.from_tuples([("a", 1), ("a", 2)]),
        pd.date_range("2020", periods=2),
        [0.5, 1.5],
        [None, "x"],
        [1, "1"],
        [0, 1],
    ],
    ids=str,
)
def test_reordered_columns_are_found_under_any_names(names):
    table, y = pd.DataFrame(np.c_[NOISE, SIGNAL], columns=names), NOISE > 0
    model, swapped = fit(table, y), table.iloc[:, ::-1]
    assert model.score(swapped, y) == 1
    assert_all_forms_agree(model, swapped)
    assert (Table(table, y).predict(model.tree_, swapped) == y).all()


@pytest.mark.parametrize(
    ("names", "later", "message"),
    [(["a", "a", "b"], ["b", "a", "a"], "order of training"), ([5, 3, 1], [3, 9, 1], "column 5")],
)
def test_columns_that_cannot_be_matched_are_refused(names, later, message):
    table = pd.DataFrame(np.c_[NOISE, SIGNAL, SORTED], columns=names)
    with pytest.raises(ValueError, match=message):
        fit(table, SORTED).predict(table.set_axis(later, axis=1))


@pytest.mark.parametrize(("zone", "later"), [(None, "Asia/Tokyo"), ("Asia/Tokyo", None)])
def test_times_with_and_without_a_zone_are_not_compared(zone, later):
    times = pd.date_range("2024", periods=240, freq="h")
    model = fit(pd.DataFrame({"at": times.tz_localize(zone)}), SORTED)
    for predict in (model.predict, exported(model)):
        with pytest.raises(ValueError, match="time zone"):
            predict(pd.DataFrame({"at": times.tz_localize(later)}))
    assert_all_forms_agree(model, pd.DataFrame({"at": [None]}))


@pytest.mark.parametrize(
    ("trained", "later"),
    [
        (["1", "2", "4+"], [1, 2, 3]),
        (["1", "2", "4+"], [1.0, None, "2"]),
        ([True, False, False], ["True", "False", "False"]),
        (pd.Categorical([1, 2, 3]), ["1", "2", "3"]),
        (pd.to_timedelta([1, 50, 90], "D"), [1, 50, 90]),
        (pd.to_datetime(["2020", "2021", "2022"]), [2020, 2021, 2022]),
    ],
    ids=str,
)
def test_a_column_whose_type_has_changed_is_refused_by_name(trained, later):
    model = fit(pd.DataFrame({"rooms": trained}).iloc[SORTED], SORTED == 0)
    with pytest.raises(ValueError, match="the column 'rooms'"):
        model.predict(pd.DataFrame({"rooms": later}))
    assert len(model.predict(pd.DataFrame({"rooms": [np.nan]}))) == 1


def test_decimals_written_as_text_are_numbers():
    table = pd.DataFrame({"x": NOISE.round(3).astype(str)})
    model = fit(table, NOISE > 0)
    assert (model.n_tests_, model.score(table, NOISE > 0)) == (1, 1)
    assert_all_forms_agree(model, table)


def test_a_word_among_numbers_is_named():
    with pytest.warns(UserWarning, match="'x' counts as categories, since 'n/a'"):
        fit(pd.DataFrame({"x": ["n/a", *NOISE[1:]]}), SORTED)


@pytest.mark.parametrize("middle", [NOISE, 0, 1e308], ids=["many", "one", "huge"])
def test_infinities_are_told_from_all_numbers(middle):
    table = pd.DataFrame({"x": np.choose(SORTED, [-np.inf, middle, np.inf])})
    model = fit(table, SORTED)
    assert model.score(table, SORTED) == 1
    assert_all_forms_agree(model, table)


class Size(enum.Enum):
    SMALL, MEDIUM, LARGE = range(3)


def test_labels_need_no_order():
    y = [Size(number) for number in SORTED]
    model = pickle.loads(pickle.dumps(fit(SORTED[:, None], y)))
    assert model.predict(SORTED[:, None]).tolist() == y
