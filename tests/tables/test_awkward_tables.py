import datetime
import enum
import pickle

import numpy as np
import pandas as pd
import polars
import pytest

from problems.table import Table
from tests.tables.test_classifier import assert_all_forms_agree, exported, fit

RNG = np.random.default_rng(0)
SORTED = np.repeat([0, 1, 2], 80)
SIGNAL, NOISE = SORTED + RNG.normal(0, 0.4, 240), RNG.normal(size=240)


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
        {"week": np.arange(240), "x": NOISE},
    ],
    ids=["alone", "floats", "spread out", "a code", "a counter"],
)
def test_no_column_is_left_out_for_its_order(columns):
    table = pd.DataFrame(columns)
    assert fit(table, SORTED).score(table, SORTED) == 1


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
    with pytest.warns(UserWarning, match="missing values"):
        assert_all_forms_agree(model, pd.DataFrame({"at": [None]}))


@pytest.mark.parametrize(
    ("trained", "later"),
    [
        (["1", "2", "4+"], [1, 2, 3]),
        (["1", "2", "4+"], [1.0, None, "2"]),
        ([True, False, False], ["yes", "no", "no"]),
        (pd.Categorical([1, 2, 3]), ["one", "2", "3"]),
        ([1, 2, 3], pd.to_datetime(["2020", "2021", "2022"])),
        (pd.to_timedelta([1, 50, 90], "D"), [1, 50, 90]),
        (pd.to_datetime(["2020", "2021", "2022"]), [2020, 2021, 2022]),
    ],
    ids=str,
)
def test_a_column_whose_type_has_changed_is_refused_by_name(trained, later):
    model = fit(pd.DataFrame({"rooms": trained}).iloc[SORTED], SORTED == 0)
    for predict in (model.predict, exported(model)):
        with pytest.raises(ValueError, match="the column 'rooms'"):
            predict(pd.DataFrame({"rooms": later}))
        with pytest.warns(UserWarning, match="'rooms' has missing values, and had none"):
            assert len(predict(pd.DataFrame({"rooms": [np.nan]}))) == 1


@pytest.mark.parametrize(
    ("trained", "later"),
    [
        ([True, False, False], ["True", "false", "FALSE"]),
        ([True, False, False], [1, 0, 0]),
        (pd.Categorical([1, 2, 3]), ["1", "2.0", "3"]),
        ([0.1, 0.2, 0.3], ["0.1", "0.2", "0.3"]),
        (
            pd.period_range("2020-01", periods=3, freq="M"),
            ["2020-01-01", "2020-02-01", "2021-01-01"],
        ),
        ([datetime.time(hour) for hour in (6, 12, 18)], pd.to_timedelta([6, 12, 18], "h")),
    ],
    ids=str,
)
def test_a_column_is_converted_where_that_is_certain(trained, later):
    model = fit(pd.DataFrame({"x": trained}).iloc[SORTED], SORTED == 0)
    for predict in (model.predict, exported(model)):
        assert predict(pd.DataFrame({"x": later})).tolist() == [True, False, False]


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (NOISE.round(3).astype(str), "'x' counts as categories, and rules can test 0 of its"),
        (["n/a", *NOISE[1:]], "can test 0 of its 240"),
        ([f"part {n % 80}" for n in range(480)], "can test 64 of its 80"),
    ],
)
def test_categories_that_are_left_out_are_named(cells, message):
    with pytest.warns(UserWarning, match=message):
        fit(pd.DataFrame({"x": cells}), np.resize(SORTED, len(cells)), max_tests=1)


def test_a_polars_frame_keeps_its_names():
    table = polars.DataFrame({"noise": NOISE, "signal": SIGNAL})
    model, swapped = fit(table, SIGNAL > 1), table.select("signal", "noise")
    assert model.feature_names_in_.tolist() == ["noise", "signal"]
    assert model.score(swapped, SIGNAL > 1) == 1
    assert (exported(model)(swapped) == (SIGNAL > 1)).all()


def test_columns_named_by_numbers_are_never_shifted():
    whole = pd.DataFrame(np.c_[SORTED, NOISE, SIGNAL])
    table = whole.drop(columns=0)
    model = fit(table, NOISE > 0)
    for predict in (model.predict, exported(model)):
        assert (predict(table.to_numpy()) == (NOISE > 0)).all()
    with pytest.raises(ValueError, match="lacks the column 2"):
        model.predict(whole.drop(columns=2))


@pytest.mark.parametrize(
    ("cells", "text"),
    [
        (pd.to_timedelta([17.5, 18.5, 19], "h"), " 18:00 "),
        (pd.to_timedelta([1, 5, 9], "D"), " 3 days "),
        (pd.to_timedelta([100, 400, 900], "ms"), " 00:00:00.250 "),
        ([datetime.time(hour) for hour in (17, 19, 23)], " 18:00 "),
    ],
)
def test_times_are_printed_as_people_write_them(cells, text):
    assert text in fit(pd.DataFrame({"x": cells}).iloc[SORTED], SORTED > 0).rules_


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
