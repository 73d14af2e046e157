"""Which of a configuration's stored runs stand for runs made now.

There are two guards. All that the run can reach, the files it read and the libraries must be as
they were. Then one stored run is made again, for whatever no inspection sees.
"""

import functools
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from problems.studies._identity.files import file_digest, named_files
from problems.studies._identity.labels import describe, digest, full_settings
from problems.studies._identity.libraries import versions
from problems.studies._identity.reach import Reach
from problems.studies._running.task import Crash, Outcome, Result, Task, Watch
from problems.studies._store import FORMAT, Record, series_key

_RESULTS = {"best", "solved", "evaluations", "size", "generations"}
_RESULTS |= {f"{field}_by_generation" for field in ("best", "size", "evaluations")}
_TIMING = re.compile(
    r"(^|[\W_])((run|wall|cpu)?times?(tamp)?|timings?|sec(ond)?s?|ms|elapsed|duration|wall|cpu"
    r"|date|pid|host(name)?)($|[\W_])",
    re.IGNORECASE,
)


class Plan:
    """One configuration in a folder: what is ``reused``, and the ``reason`` if nothing is."""

    def __init__(self, name: str, task: Task, reach: Reach) -> None:
        self.name, self.task, self._reach = name, task, reach
        self.run = describe(task.run)
        self.settings = describe(full_settings(task.run, task.settings))
        self.watch = Watch(named_files(reach.texts), frozenset(reach.libraries))
        self.reused: dict[int, Record] = {}
        self.reason = ""
        self.to_check: Record | None = None
        self._parts = dict(sorted(reach.parts.items()))
        self.identity = digest(json.dumps(self._parts).encode())
        self._series = self._new_series = (name, 0)

    def choose(self, stored: Sequence[Record], renamed: Sequence[Record], seeds: range) -> None:
        """Take the newest series that passes the first guard.

        ``stored`` has this name. ``renamed`` has this identity, under a name that is not in use.
        """
        alike = [run for run in stored if run["provenance"]["identity"] == self.identity]
        number = 1 + max((run["provenance"]["series"] for run in alike), default=-1)
        self._series = self._new_series = (self.name, number)
        alike = alike or list(renamed)
        if (stored or alike) and self._reach.doubts:
            self.reason = f"{self._reach.doubts[0]}, which cannot be compared"
        elif alike:
            self._choose_series(alike, seeds)
        elif stored:
            changes = (_differing(run["provenance"]["parts"], self._parts) for run in stored[::-1])
            self.reason = _changed(min(changes, key=len))

    def _choose_series(self, alike: Sequence[Record], seeds: range) -> None:
        groups: dict[str, list[Record]] = {}
        for run in alike:
            groups.setdefault(series_key(run), []).append(run)
        libraries, current_digest = versions(self.watch.libraries), functools.cache(file_digest)
        for series in reversed(groups.values()):
            changes = []
            for provenance in (run["provenance"] for run in series):
                changes += _differing(provenance["libraries"], libraries)
                changes += [k for k, was in provenance["files"].items() if current_digest(k) != was]
            if not changes:
                self.reused = {run["seed"]: run for run in series if run["seed"] in seeds}
                # The longest run is the likeliest to meet a change, such as a raised cap.
                candidates = self.reused.values() or series
                self.to_check = max(candidates, key=lambda run: run.get("evaluations", 0))
                self._series, self.reason = (provenance["configuration"], provenance["series"]), ""
                return
            self.reason = self.reason or _changed(changes)

    def confirm(self, outcome: Outcome) -> bool:
        """The second guard: keep the stored runs if ``to_check`` has come out the same."""
        assert self.to_check
        if isinstance(outcome, Crash):
            self.reason = f"seed {self.to_check['seed']} now fails"
        else:
            again = self.record(self.to_check["seed"], outcome)
            fields = _differing(self._repeatable(self.to_check), self._repeatable(again))
            if not fields:
                return True
            self.reason = f"seed {again['seed']} now gives another {fields[0]}"
        self.reused, self._series = {}, self._new_series
        return False

    def start_anew(self) -> None:
        self.reused, self.reason, self.to_check, self._series = {}, "", None, self._new_series

    def trust(self, stored: Iterable[Record], seeds: range) -> None:
        """Take the newest of these runs for each seed, unchecked."""
        self.reused = {run["seed"]: run for run in stored if run["seed"] in seeds} | self.reused
        # Nothing has shown that further runs belong with the stored ones.
        self.to_check, self._series = None, self._new_series
        if self.reused:
            self.reason = ""

    def record(self, seed: int, result: Result) -> Record:
        name, number = self._series
        provenance = {
            "configuration": name,
            "identity": self.identity,
            "series": number,
            "parts": self._parts,
            "libraries": result.libraries,
            "files": result.files,
        }
        header = {"format": FORMAT, "seed": seed, "run": self.run, "settings": self.settings}
        return {**header, "generations": None, **result.record, **header, "provenance": provenance}

    def _repeatable(self, record: Record) -> dict[str, str]:
        """The fields that must repeat. In a run that reads a clock, any extra one may be a time."""
        fields = [
            name for name in record if name not in ("format", "run", "settings", "provenance")
        ]
        if self._reach.reads_a_clock:
            fields = [name for name in fields if name in _RESULTS]
        timeless = _without_timings({name: record[name] for name in fields})
        return {name: json.dumps(value, sort_keys=True) for name, value in timeless.items()}


def _without_timings(value: Any) -> Any:
    if isinstance(value, dict):
        return {k: _without_timings(v) for k, v in value.items() if not _TIMING.search(k)}
    return [_without_timings(item) for item in value] if isinstance(value, list) else value


def _differing(old: Mapping[str, str], new: Mapping[str, str]) -> list[str]:
    """The keys whose values differ. One that came or went is told only if no other explains it."""
    keys = [key for key in {**old, **new} if old.get(key) != new.get(key)]
    return [key for key in keys if key in old and key in new] or keys


def _changed(names: Sequence[str]) -> str:
    distinct = list(dict.fromkeys(names))
    more = f" and {len(distinct) - 3} more" if len(distinct) > 3 else ""
    return f"{', '.join(distinct[:3])}{more} changed"


def reuse_line(plans: Sequence[Plan], runs: int, trusted: bool) -> str:
    """What was reused, and why the rest was not; "" if the folder held nothing of this study."""
    if not any(plan.reused or plan.reason for plan in plans):
        return ""
    names_by_reason: dict[str, list[str]] = {}
    for plan in plans:
        if len(plan.reused) < runs:
            names_by_reason.setdefault(plan.reason or "not stored yet", []).append(plan.name)
    count = sum(len(plan.reused) for plan in plans)
    line = f"Reused {count} of {runs * len(plans)} runs"
    if trusted:
        line += " on trust"
    elif count:
        line += ", after repeating one of each configuration"
    if names_by_reason:
        groups = (f"{', '.join(names)}: {why}" for why, names in names_by_reason.items())
        line += f". Running {'; '.join(groups)}"
    return " ".join(f"{line}.".split())  # one line, even if a name has a line break
