"""Hands each configuration the stored runs that may be its own, in either format."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from problems.studies._identity.files import file_digest
from problems.studies._identity.labels import default_settings, describe, full_settings
from problems.studies._reuse import Plan
from problems.studies._store import Record

_FUNCTION_DIGEST = re.compile(r'("[^" ]+) [0-9a-f]{16}"')  # format 1 put one after a name


def offer_stored_runs(
    plans: Sequence[Plan], stored: Iterable[Record], seeds: range, trusted: bool
) -> None:
    # A setting that the function has gained since is taken to have had its default.
    defaults = describe(default_settings(plans[0].task.run))

    def call_of(run: Record) -> str:
        return _call(run["run"], {**defaults, **run["settings"]})

    by_name: dict[str, list[Record]] = {plan.name: [] for plan in plans}
    renamed: dict[str, list[Record]] = {}  # by identity
    nameless: dict[str, list[Record]] = {}  # by call
    for run in stored:
        if run["format"] == 1:
            nameless.setdefault(call_of(run), []).append(run)
        elif run["provenance"]["configuration"] in by_name:
            by_name[run["provenance"]["configuration"]].append(run)
        else:
            renamed.setdefault(run["provenance"]["identity"], []).append(run)
    # Runs that do not bear its name go to a configuration only if no other looks the same.
    old_calls = [_format_1_call(plan) if nameless else "" for plan in plans]
    claims = Counter([*old_calls, *(plan.identity for plan in plans)])
    for plan, old_call in zip(plans, old_calls):
        own, old = by_name[plan.name], nameless.get(old_call, [])
        plan.choose(
            own, renamed.get(plan.identity, []) if claims[plan.identity] == 1 else [], seeds
        )
        if old and not own and not plan.to_check:
            plan.reason = "stored by an earlier release"
        if trusted:
            call = _call(plan.run, plan.settings)
            same_call = [run for run in own if call_of(run) == call]
            plan.trust([*(old if claims[old_call] == 1 else []), *same_call], seeds)


def _call(run: Any, settings: Any) -> str:
    """A function's own name and its settings, which stay when its code is edited or moved."""
    name = run.split()[0].rpartition(".")[2] if isinstance(run, str) else run
    return _FUNCTION_DIGEST.sub(r'\1"', json.dumps([name, settings], sort_keys=True))


def _format_1_call(plan: Plan) -> str:
    def path(file: Path) -> str:
        return f"file {file.name} {file_digest(str(file))}" if file.is_file() else str(file)

    return _call(plan.run, describe(full_settings(plan.task.run, plan.task.settings), path))
