"""Which of a folder's runs stand for a configuration's own.

The runs that one call stores form a *series*, and a call that resumes it adds to it. Code may
have changed between two series, so each has to prove itself by a repeated run.
"""

import json
import os
import re
import uuid
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from problems.studies._code import digest
from problems.studies._contents import digest_of_rest
from problems.studies._labels import Inner, default_settings, describe, full_settings, in_outline
from problems.studies._running.task import Crash, Outcome, Task
from problems.studies._store import BOOKKEEPING, FORMAT, Record, has_failed, series_of

_RUN = "the run function"
_TIMING = re.compile(
    r"(^|[\W_])((run|wall|cpu)?times?(tamp)?|timings?|sec(ond)?s?|ms|elapsed|duration|wall|cpu"
    r"|date|pid|host(name)?)($|[\W_])",
    re.IGNORECASE,
)
_FUNCTION_DIGEST = re.compile(r'("[^" ]+) [0-9a-f]{16}"')  # format 1 put one after a name

Series = dict[int, Record]  # by seed


class Plan:
    """One configuration in a folder: what is ``reused``, and the ``reason`` if something is not."""

    def __init__(self, name: str, task: Task, version: str) -> None:
        settings = full_settings(task.run, task.settings)
        self.name, self.task, self._version = name, task, version
        self.run, self.settings = describe(task.run), describe(settings)
        self._defaults = describe(default_settings(task.run))
        self._series = version or uuid.uuid4().hex[:16]
        self.reused: Series = {}
        self.stored_seeds: set[int] = set()
        self.reason = ""
        self._digests: dict[str, str] = {}  # of what the stored settings do not show in full
        for key, value in {_RUN: task.run, **settings}.items():
            try:
                if rest := digest_of_rest(value, is_run=key == _RUN):
                    self._digests[key] = rest
            except Exception as error:  # an object may refuse pickle with any error
                self._digests[key] = uuid.uuid4().hex[:16]  # which matches no stored run
                self.reason = f"{key} cannot be compared with stored runs ({error})"

    def call_of(self, run: Record) -> str:
        """A setting that the function has gained since is taken to have had its default."""
        return _call(run["run"], {**self._defaults, **run["settings"]})

    def own(self, nameless: Iterable[Record], named: Iterable[Record]) -> list[Record]:
        """Those with this function and these settings. Formats 1 and 2 have no digests."""
        call, own = _call(self.run, self.settings), []
        for run in [*nameless, *(run for run in named if self.call_of(run) == call)]:
            digests = run.get("provenance", {}).get("digests", {})
            if changed := digests.items() ^ self._digests.items():
                self.reason = self.reason or f"{min(changed)[0]} may have changed"
            else:
                own.append(run)
        return own

    def choose(self, stored: Sequence[Record], seeds: range, trusted: bool) -> None:
        """Take each seed's newest run, but none from a series that a newer one contradicts."""
        self.stored_seeds = {run["seed"] for run in stored if not has_failed(run)}
        if stored and self._version and not trusted:
            self.reason = "stored by another version"
            stored = [r for r in stored if r.get("provenance", {}).get("version") == self._version]
        by_series: dict[str, Series] = {}
        for run in reversed(stored):
            by_series.setdefault(series_of(run), {}).setdefault(run["seed"], run)
        newest: Series = {}
        newer: dict[int, list[Record]] = {}  # by seed, with failures and with what is dropped
        for series in by_series.values():
            results = {seed: run for seed, run in series.items() if not has_failed(run)}
            if not any(_differing(results[s], new) for s in results for new in newer.get(s, ())):
                newest = results | newest
            for seed, run in series.items():
                newer.setdefault(seed, []).append(run)
        self.reused = {seed: run for seed, run in newest.items() if seed in seeds}
        if newest:
            self.reason = ""

    def seeds_to_repeat(self) -> list[int]:
        """Each series' longest run, as the likeliest to meet a change such as a raised cap."""
        runs = sorted(self.reused.values(), key=lambda r: (r.get("evaluations", 0), r["seed"]))
        return list({series_of(run): run["seed"] for run in runs}.values())

    def confirm(self, seed: int, outcome: Outcome) -> bool:
        """Keep the series of this seed's stored run only if it has come out the same."""
        stored = self.reused[seed]
        if isinstance(outcome, Crash):
            self.reason = f"seed {seed} now fails"
        elif fields := _differing(stored, self.record(seed, outcome)):
            self.reason = f"seed {seed} now gives another {fields[0]}"
        else:
            self._series = series_of(stored)
            return True
        self.reused = {s: r for s, r in self.reused.items() if series_of(r) != series_of(stored)}
        return False

    def record(self, seed: int, outcome: Outcome) -> Record:
        provenance = {
            "configuration": self.name,
            "series": self._series,
            "version": self._version,
            "digests": self._digests,
        }
        if isinstance(outcome, Crash):
            provenance["error"], outcome = outcome.error, {}
        header = {"format": FORMAT, "seed": seed, "run": self.run, "settings": self.settings}
        return {**header, "generations": None, **outcome, **header, "provenance": provenance}


def offer_stored_runs(
    plans: Sequence[Plan], stored: Iterable[Record], seeds: range, trusted: bool
) -> None:
    named: dict[str, list[Record]] = {}
    nameless: dict[str, list[Record]] = {}  # by call
    for run in stored:
        if run["format"] == 1:
            nameless.setdefault(plans[0].call_of(run), []).append(run)
        else:
            named.setdefault(run["provenance"]["configuration"], []).append(run)
    # Format 1 has no names, so its runs go to a configuration only if no other looks the same.
    calls = [_format_1_call(plan) if nameless else "" for plan in plans]
    claims = Counter(calls)
    for plan, call in zip(plans, calls):
        old = nameless.get(call, []) if claims[call] == 1 else []
        plan.choose(plan.own(old, named.get(plan.name, [])), seeds, trusted)


def _call(run: Any, settings: Any) -> str:
    """A function's own name and its settings, which stay when its code is edited or moved."""
    name = run.split()[0].rpartition(".")[2] if isinstance(run, str) else run
    return _FUNCTION_DIGEST.sub(r'\1"', json.dumps([name, sorted(settings.items())]))


def _format_1_call(plan: Plan) -> str:
    def other(value: Any, inner: Inner) -> Any:
        if isinstance(value, os.PathLike) and (file := Path(value)).is_file():
            return f"file {file.name} {digest(file.read_bytes())}"
        return in_outline(value, inner)

    return _call(plan.run, describe(full_settings(plan.task.run, plan.task.settings), other))


def _differing(old: Record, new: Record) -> list[str]:
    old, new = _without_timings(old), _without_timings(new)
    return [
        field
        for field in {**old, **new}
        if field not in BOOKKEEPING
        and json.dumps(old.get(field), sort_keys=True) != json.dumps(new.get(field), sort_keys=True)
    ]


def _without_timings(value: Any) -> Any:
    if isinstance(value, dict):
        return {k: _without_timings(v) for k, v in value.items() if not _TIMING.search(k)}
    return [_without_timings(item) for item in value] if isinstance(value, list) else value


def reuse_line(plans: Sequence[Plan], runs: int, how: str) -> str:
    """What was reused, and why the rest was not; "" if the folder held nothing of this study."""
    if not any(plan.reused or plan.reason for plan in plans):
        return ""
    names_by_reason: dict[str, list[str]] = {}
    for plan in plans:
        if len(plan.reused) < runs:
            names_by_reason.setdefault(plan.reason or "not stored yet", []).append(plan.name)
    count = sum(len(plan.reused) for plan in plans)
    line = f"Reused {count} of {runs * len(plans)} runs{how if count else ''}"
    if names_by_reason:
        groups = (f"{', '.join(names)}: {why}" for why, names in names_by_reason.items())
        line += f". Running {'; '.join(groups)}"
    return " ".join(f"{line}.".split())  # one line, even if a name has a line break
