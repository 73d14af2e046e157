"""Everything that a configuration can reach, as a digest for each setting and global name."""

import os
import weakref
from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from problems.studies._identity.contents import Contents
from problems.studies._identity.labels import digest, full_settings
from problems.studies._identity.names import Name

_CLOCKS = {"time", "timeit", "datetime", "resource", "psutil", "tracemalloc"}

# A run in this process may change its own globals: it registers an operator, or fills a cache.
# That is no edit, so a value as runs left it stands for the value as they found it.
_as_runs_found_it: dict[tuple[Any, str], Contents] = {}

# What each of numba's functions could reach when a study last called it in this process.
_compiled_with: "weakref.WeakKeyDictionary[Any, dict[str, str]]" = weakref.WeakKeyDictionary()


@dataclass
class Reach:
    """What one configuration depends on."""

    parts: dict[str, str] = field(default_factory=dict)
    libraries: set[str] = field(default_factory=set)
    texts: set[str] = field(default_factory=set)
    doubts: list[str] = field(default_factory=list)
    # Each module or class that a worker imports for itself, with an attribute that the run uses.
    attributes: list[tuple[Any, str]] = field(default_factory=list)

    @property
    def reads_a_clock(self) -> bool:
        return not _CLOCKS.isdisjoint(self.libraries)

    def add(self, label: str, value_digest: str) -> None:
        self.parts[label] = digest(f"{self.parts.get(label)} {value_digest}".encode())


class Survey:
    """Looks at each value once, however many configurations reach it."""

    def __init__(self) -> None:
        self._contents: dict[int, tuple[Any, Contents]] = {}
        self._visited: dict[Any, tuple[Name, Contents]] = {}

    def reach(
        self, run: Callable[..., Any], settings: Mapping[str, Any], *, forgiving: bool = False
    ) -> Reach:
        """With ``forgiving``, changes that earlier runs made in this process do not count."""
        given = sorted(full_settings(run, settings).items())
        roots = {"the run function": run, **{f"setting {name}": value for name, value in given}}
        return self._reach_of(roots, forgiving)

    def _reach_of(self, roots: Mapping[str, Any], forgiving: bool = False) -> Reach:
        reach = Reach()
        waiting: deque[Name] = deque()

        def visit(label: str, place: Any, name: Name) -> None:
            value, attributes = name.follow()
            contents = self._contents_of(value)
            if forgiving:
                contents = _as_runs_found_it.get((place, contents.digest), contents)
                self._visited[place] = name, contents
            reach.add(label, contents.digest)
            reach.libraries |= contents.libraries
            reach.texts |= contents.texts
            reach.attributes += attributes + contents.class_attributes
            reach.doubts += [f"{label} holds a {kind}" for kind in sorted(contents.opaque)]
            waiting.extend(contents.names)

        for label, value in roots.items():
            visit(label, (label, id(value)), Name({label: value}, (label,)))
        followed = set()
        while waiting:
            name = waiting.popleft()
            if (place := (id(name.namespace), name.path)) not in followed:
                followed.add(place)
                visit(name.label, place, name)
        if "os.environ" in reach.libraries:
            for variable in sorted(reach.texts.intersection(os.environ)):
                reach.add(f"${variable}", ascii(os.environ[variable]))
        return reach

    def refresh_functions(self) -> None:
        """Call this before runs in this process, so that they start as a new worker's would.

        A cached function may hold results from before an edit, and numba freezes globals.
        """
        found = {f for _, contents in self._visited.values() for f in contents.remembering}
        # A compiled function holds those that it calls, which reach less than it does.
        reaches = {f: self._reach_of({"": f}).parts for f in found}
        for function in sorted(found, key=lambda f: len(reaches[f])):
            if hasattr(function, "cache_clear"):
                function.cache_clear()
                continue
            if _compiled_with.get(function, reaches[function]) != reaches[function]:
                function.recompile()
            _compiled_with[function] = reaches[function]

    def forgive_changes(self) -> None:
        """Call this after runs in this process: what differs now is their doing."""
        afterwards = Survey()
        for place, (name, before) in self._visited.items():
            after = afterwards._contents_of(name.follow()[0])
            if after.digest != before.digest:
                _as_runs_found_it[place, after.digest] = before

    def _contents_of(self, value: Any) -> Contents:
        if id(value) not in self._contents:
            self._contents[id(value)] = value, Contents(value)
        return self._contents[id(value)][1]
