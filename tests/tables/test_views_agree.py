"""The text, predict, the tree and every export are one model, whatever the columns hold."""

import datetime
import sqlite3

import duckdb
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deap_canonical import Logic, rules
from tests.tables.frames import by_printed_rules
from tests.tables.test_classifier import assert_all_forms_agree, fit, words

pytestmark = pytest.mark.filterwarnings("ignore:the column")

START = pd.Timestamp("2021-03-27")
# Each makes a column's values from small whole numbers.
KINDS = {
    "float": lambda n: pd.Series(n / 7 - 0.5),
    "float32": lambda n: pd.Series(n / 10, dtype="float32"),
    "Float32": lambda n: pd.Series(n / 10, dtype="Float32"),
    "Int64": lambda n: pd.Series(n * 1000 - 3000, dtype="Int64"),
    "boolean": lambda n: pd.Series(n > 3, dtype="boolean"),
    "text": lambda n: pd.Series(np.array(["a", "A", "it's", '"', "NULL", "1", "é", "--"] * 2)[n]),
    "codes": lambda n: pd.Series(n % 4, dtype="category"),
    "date": lambda n: pd.Series(START + pd.to_timedelta(n, "D")),
    "time": lambda n: pd.Series(START + pd.to_timedelta(n * 1500, "ms")),
    "zoned": lambda n: pd.Series(START + pd.to_timedelta(n * 7, "h")).dt.tz_localize("Asia/Tokyo"),
    "duration": lambda n: pd.Series(pd.to_timedelta(n * 7 - 20, "h")),
    "time of day": lambda n: pd.Series([datetime.time(each * 2, 30) for each in n]),
    "period": lambda n: pd.Series(pd.period_range("2020-01", periods=12, freq="M")[n]),
}


def table_of(kinds, numbers, rng):
    columns = {f"x{i}": KINDS[kind](each) for i, (kind, each) in enumerate(zip(kinds, numbers))}
    return pd.DataFrame(columns).mask(rng.random(numbers.T.shape) < 0.12)


def by_duckdb(model, table, name="data"):
    database = duckdb.connect()
    database.register(name, table)
    return database.sql(model.rules_.to_sql(name)).df()


def by_sqlite(model, table, name="data"):
    database = sqlite3.connect(":memory:")
    table.to_sql(name, database, index=False)
    return pd.read_sql(model.rules_.to_sql(name, "sqlite"), database)


def assert_query_agrees(model, table, result):
    rule, label, *shares = result.iloc[:, table.shape[1] :].T.to_numpy()
    assert rule.tolist() == model.apply(table).tolist()
    assert label.tolist() == model.predict(table).tolist()
    assert pytest.approx(model.predict_proba(table), rel=1e-14) == np.array(shares, float).T


@settings(max_examples=50, deadline=None, derandomize=True)
@given(
    st.lists(st.sampled_from(list(KINDS)), min_size=1, max_size=3),
    st.sampled_from(["squared", "errors"]),
    st.integers(0, 1000),
)
def test_over_all_types(kinds, loss, seed):
    rng = np.random.default_rng(seed)
    # Repeated rows make their random labels certain, so lists are long. New rows fall in the gaps.
    training = table_of(kinds, 2 * rng.integers(0, 6, (len(kinds), 28)), rng)
    model = fit(
        training, rng.choice(["no", "it's", "yes"], 28), np.full(28, 200), loss=loss, max_tests=12
    )
    table = table_of(kinds, rng.integers(0, 12, (len(kinds), 150)), rng)

    assert_all_forms_agree(model, table)
    assert words(rules(model.tree_, logic=Logic(model.pset_))) == words(model.rules_)
    exec(model.rules_.to_python(), module := {})
    assert (module["apply"](table) == model.apply(table)).all()
    assert (module["predict_proba"](table) == model.predict_proba(table)).all()

    periods = [name for name, kind in zip(table, kinds) if kind == "period"]
    table = table.assign(**{name: table[name].dt.start_time for name in periods})
    assert by_printed_rules(model.rules_, table) == model.predict(table).tolist()
    assert_query_agrees(model, table, by_duckdb(model, table))
    if "duration" not in kinds:
        doubles = table.astype(dict.fromkeys(table.select_dtypes("float32"), float))
        assert_query_agrees(model, doubles, by_sqlite(model, doubles))


@pytest.mark.parametrize("run", [by_duckdb, by_sqlite])
def test_names_and_values_stay_text_in_sql(run):
    values = ["'; DROP TABLE data; --", 'a"b', "two\nlines", "\\", "%s ?", ""]
    table = pd.DataFrame({'say "x"; --': values * 4, "Rule": 1, "prediction": 2})
    model = fit(table, values * 4)
    assert model.score(table, values * 4) == 1
    assert_query_agrees(model, table, run(model, table, 'my "rows"'))


@pytest.mark.parametrize("run", [by_duckdb, by_sqlite])
def test_sql_reads_dates_as_text_and_minds_no_other_column(run):
    table = pd.DataFrame({"day": pd.date_range("2020", periods=40).strftime("%Y-%m-%d")})
    model = fit(table, table.index > 20)
    result = run(model, table.assign(rule=1))
    assert result["prediction"].tolist() == [*(table.index > 20)]


def test_sqlite_compares_numbers_that_it_holds_as_text():
    table = pd.DataFrame({"x": range(40)})
    model = fit(table, table["x"] > 20)
    assert_query_agrees(model, table, by_sqlite(model, table.astype(str)))


def test_sqlite_does_not_take_a_lacking_column_for_a_text():
    model = fit(pd.DataFrame({"x": range(20)}), np.arange(20) > 9)
    with pytest.raises(pd.errors.DatabaseError, match="no such column"):
        by_sqlite(model, pd.DataFrame({"y": range(20)}))


@pytest.mark.parametrize(
    ("columns", "dialect", "message"),
    [
        ({"x": range(20), "X": 0}, "standard", "cannot tell the column 'x'"),
        ({"x": pd.to_timedelta(range(20), "h")}, "sqlite", "no durations"),
        ({"x": START + pd.to_timedelta(range(20), "us")}, "sqlite", "finer than"),
        ({"x": [b"a"] * 10 + [b"b"] * 10}, "standard", "no type for 'x'"),
        ({"x\0": range(20)}, "standard", "NUL"),
        ({"x": range(20)}, "oracle", "'standard' or 'sqlite'"),
    ],
)
def test_what_sql_cannot_say_is_refused(columns, dialect, message):
    model = fit(pd.DataFrame(columns), np.arange(20) > 9)
    with pytest.raises(ValueError, match=message):
        model.rules_.to_sql(dialect=dialect)
