"""A study's two tables, each for reading and with plain numbers."""

import itertools
import math
import numbers
from collections.abc import Mapping, Sequence
from typing import Any

from problems.studies._differences import Difference, holm, sample
from problems.studies._statistics import Summary, measured, median, rate_test, why_no_figure
from problems.studies._store import Record
from problems.studies._table import Figures, Table, cell

Records = Mapping[str, Sequence[Record]]
Row = dict[str, Any]

MEASURES = ("solved", "evaluations", "best", "size")
_TEST_COLUMNS = ("Welch p", "rank p", "Fisher p", "A", "Holm p")


def summary_table(records: Records, failed: Sequence[str], fields: Sequence[str]) -> Table:
    shown, plain = [], []
    for name, runs in records.items():
        summary = Summary.of(runs)
        counts = {"configuration": name, "runs": summary.runs}
        counts |= {"failed": failed.count(name) if failed else None, "solved": summary.solved}
        effort = {
            "evals if solved": summary.median_evaluations,
            "evals per success": summary.evaluations_per_success,
        }
        medians = {field: median(measured(runs, field)) for field in fields}
        why = {
            f: why_no_figure(measured(runs, f)) for f in ("evaluations", "best", "size", *fields)
        }
        shown.append(
            {
                **counts,
                "rate (95% CI)": _rate(summary),
                **{label: _or_why(value, why["evaluations"]) for label, value in effort.items()},
                "best (sd)": _with_deviation(summary.best_mean, summary.best_sd, why["best"]),
                "size (sd)": _with_deviation(summary.size_mean, summary.size_sd, why["size"]),
                **{f"{f} (median)": _or_why(value, why[f]) for f, value in medians.items()},
            }
        )
        plain.append(
            {
                **counts,
                "rate": summary.success_rate,
                **dict(zip(("rate low", "rate high"), summary.success_interval)),
                **effort,
                "best mean": summary.best_mean,
                "best sd": summary.best_sd,
                "size mean": summary.size_mean,
                "size sd": summary.size_sd,
                **{f"{field} (median)": value for field, value in medians.items()},
                "note": _note(why),
            }
        )
    always = ("configuration", "best (sd)", "best mean", "best sd")
    return _table(shown, always, plain=_table(plain, always))


def _rate(summary: Summary) -> Figures | None:
    if summary.solved is None:
        return None
    low, high = summary.success_interval
    places = len(str(max(summary.runs - 1, 10))) - 2  # enough to tell one failure from none
    interval = f"{100 * low:.{places}f} to {100 * high:.{places}f}"
    return Figures(f"{summary.success_rate:.{places}%} ({interval})")


def _or_why(value: float, why: str) -> float | str:
    return why if why and math.isnan(value) else value


def _with_deviation(mean: float, deviation: float, why: str) -> str | None:
    return (why or None) if math.isnan(mean) else Figures(f"{cell(mean)} ({cell(deviation)})")


def _note(reasons: Mapping[Any, str]) -> str | None:
    return "; ".join(f"{subject}: {why}" for subject, why in reasons.items() if why) or None


def check_measures(runs: Sequence[Record], fields: Sequence[str]) -> None:
    for field in fields:
        values = measured(runs, field)
        if not values or not all(isinstance(value, numbers.Real) for value in values):
            raise ValueError(f"a measure must be a number that the runs returned, not {field!r}")


def compared(records: Records, fields: Sequence[str], baseline: str | None) -> list[Row]:
    """A row of tests for each pair and measure. Holm's correction is for all of them."""
    if baseline is None:
        pairs = list(itertools.combinations(records, 2))
    elif baseline in records:
        pairs = [(name, baseline) for name in records if name != baseline]
    else:
        raise ValueError(f"baseline must be one of {list(records)}, not {baseline!r}")
    rows: list[Row] = []
    for first, second in pairs:
        results = {field: _test(records, first, second, field) for field in fields}
        blank = dict.fromkeys((*_TEST_COLUMNS, "note"), math.nan)
        rows += [
            {"first": first, "second": second, "measure": field, **blank, **result}
            for field, result in results.items()
            if any(cell(value) != "-" for value in result.values())
        ]
    p_values = [row["Fisher p" if row["measure"] == "solved" else "rank p"] for row in rows]
    for row, corrected in zip(rows, holm(p_values)):
        row["Holm p"] = corrected
    return rows


def tests_table(rows: list[Row]) -> Table:
    rounded = [row | {name: _rounded(name, row[name]) for name in _TEST_COLUMNS} for row in rows]
    always = ("first", "second", "measure", *_TEST_COLUMNS)
    return _table(rounded, always, plain=_table(rows, always))


def _success_test(first: Summary, second: Summary) -> Row:
    if first.solved is None or second.solved is None:
        return {}
    return {
        "Fisher p": rate_test(first.solved, first.runs, second.solved, second.runs),
        "A": (1 + first.success_rate - second.success_rate) / 2,
    }


def _test(records: Records, first: str, second: str, field: str) -> Row:
    if field == "solved":
        return _success_test(Summary.of(records[first]), Summary.of(records[second]))
    difference = Difference.of(records[first], records[second], field)
    result: Row = {"Welch p": difference.welch, "rank p": difference.rank, "A": difference.effect}
    samples = {name: sample(records[name], field) for name in (first, second)}
    if math.isnan(difference.rank) and all(samples.values()):
        result["note"] = _note({name: why_no_figure(values) for name, values in samples.items()})
    return result


def _rounded(column: str, value: float) -> float:
    return round(value, 2) if column == "A" else float(f"{value:.2g}")


def _table(rows: list[Row], always: Sequence[str], plain: Table | None = None) -> Table:
    """Without the columns that are empty, other than those named in ``always``."""
    header = [
        column
        for column in (rows[0] if rows else always)
        if column in always or any(cell(row[column]) != "-" for row in rows)
    ]
    return Table(header, [[row[column] for column in header] for row in rows], plain)
