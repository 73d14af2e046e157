"""The table that a paper prints: problems by methods, with the best in bold and marks for tests."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from problems.studies._differences import sample
from problems.studies._statistics import is_solved, mean_and_deviation, median, why_no_figure
from problems.studies._study import Study
from problems.studies._table import Bold, Figures, Table, cell
from problems.studies._tables import compared

_OUTCOMES = {"wins": 1, "ties": 0, "losses": -1}
_MARKS: dict[Any, str] = {1: " +", -1: " -"}
_DIGITS = range(4, 13)  # a difference beyond these is the rounding of floats


@dataclass
class _Entry:
    """One method on one problem. CSV gets its ``numbers``, in place of text, bold and marks."""

    text: str  # with a field for each of the numbers that it shows
    score: float
    numbers: dict[str, float]

    def shown(self, digits: int) -> str | None:
        if math.isnan(self.score):
            return self.text or None
        figures = {name: cell(x, 2 if name == "sd" else digits) for name, x in self.numbers.items()}
        kind = Bold if self.numbers["is best"] else Figures
        return kind(self.text.format_map(figures) + _MARKS.get(self.numbers.get("outcome"), ""))


def paper_table(
    studies: Mapping[str, Study],
    field: str,
    sign: int,
    baseline: str | None,
    average: str,
    alpha: float,
) -> Table:
    methods = list(dict.fromkeys(name for study in studies.values() for name in study.records))
    rows = {}
    for problem, study in studies.items():
        row = rows[problem] = {name: _entry(study, name, field, average) for name in methods}
        scores = {name: [entry.score] for name, entry in row.items() if not math.isnan(entry.score)}
        if field == "evaluations":  # an average would favour a method that gives up early
            scores = {name: sample(study.records[name], field) for name in scores}
        for name, own in scores.items():
            is_hopeless = field == "evaluations" and min(own) == math.inf
            is_beaten = any(sign * _lead(other, own) > 0 for other in scores.values())
            row[name].numbers["is best"] = int(not is_hopeless and not is_beaten)
        for test in compared(study.records, [field], baseline) if baseline in study.records else ():
            if not math.isnan(p := test["Holm p"]):  # or it is neither a win, a tie nor a loss
                lead = sign if test["A"] > 0.5 else -sign
                row[test["first"]].numbers |= {"Holm p": p, "outcome": lead if p < alpha else 0}
    shown = [[problem, *_cells(list(row.values()))] for problem, row in rows.items()]
    plain: list[tuple[str, dict[str, Any]]] = [
        (problem, {name: row[name].numbers for name in row}) for problem, row in rows.items()
    ]
    if baseline is not None:
        outcomes = {
            name: [row[name].numbers.get("outcome") for row in rows.values()]
            for name in methods
            if name != baseline
        }
        tallies = [_tally(outcomes[name]) if name in outcomes else "baseline" for name in methods]
        shown.append(["/".join(_OUTCOMES), *tallies])
        for label, outcome in _OUTCOMES.items():
            counts = {name: {"outcome": outcomes[name].count(outcome)} for name in outcomes}
            plain.append((label, counts))
    return Table(["problem", *methods], shown, _plain_table(plain, methods))


def _lead(first: list[float], second: list[float]) -> int:
    """Above 0 if the first ranks higher, which is where the effect size A is above 0.5."""
    ordered = sorted(second)
    return sum(bisect_left(ordered, x) + bisect_right(ordered, x) - len(ordered) for x in first)


def _cells(row: list[_Entry]) -> list[str | None]:
    """With the fewest digits that tell the most averages apart."""
    digits = max(_DIGITS, key=lambda digits: len({cell(entry.score, digits) for entry in row}))
    return [entry.shown(digits) for entry in row]


def _entry(study: Study, name: str, field: str, average: str) -> _Entry:
    values = study.values(name, field) if name in study.records else []
    if not values:
        text, numbers = "", {}
    elif field == "solved":
        values = [is_solved(run) for run in study.records[name]]
        text, numbers = f"{sum(values)} of {len(values)}", {"rate": sum(values) / len(values)}
    elif average == "mean":
        numbers = dict(zip(("mean", "sd"), mean_and_deviation(values)))
        text = "{mean} ({sd})"
    else:
        numbers = {"median": median(values), "least": min(values), "most": max(values)}
        text = "{median} ({least} to {most})"
    score = next(iter(numbers.values()), math.nan)
    if math.isnan(score):
        text, numbers = why_no_figure(values), dict.fromkeys(numbers, math.nan)
    numbers["runs"] = len(values)
    counts = {"failed": sum(failure.name == name for failure in study.failures)}
    if values and field == "evaluations":
        counts["unsolved"] = sample(study.records[name], field).count(math.inf)
    for label, count in counts.items():
        if count:
            text, numbers[label] = ", ".join(filter(None, [text, f"{count} {label}"])), count
    return _Entry(text, score, numbers)


def _tally(outcomes: list[Any]) -> Figures:
    return Figures("/".join(str(outcomes.count(outcome)) for outcome in _OUTCOMES.values()))


def _plain_table(rows: list[tuple[str, dict[str, Any]]], methods: list[str]) -> Table:
    columns = dict.fromkeys(
        (name, part) for name in methods for _, row in rows for part in row.get(name, ())
    )
    return Table(
        ["problem", *(f"{name} {part}" for name, part in columns)],
        [[label, *(row.get(name, {}).get(part) for name, part in columns)] for label, row in rows],
    )
