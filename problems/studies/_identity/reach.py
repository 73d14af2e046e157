"""Everything that a configuration can reach, as a digest for each setting and global name."""

import os
import weakref
from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from problems.studies._identity.contents import Contents
from problems.studies._identity.files import file_digest
from problems.studies._identity.labels import digest, full_settings
from problems.studies._identity.names import Name

_RUN = "the run function"
_CLOCKS = {"time", "timeit", "datetime", "resource", "psutil", "tracemalloc"}


@dataclass(frozen=True)
class _Original:
    """A value as runs found it, with the digests of the globals and files that they had."""

    contents: Contents
    surroundings: Mapping[Any, str]
    files: Mapping[str, str]

    def still_holds(self, surroundings: Mapping[Any, str]) -> bool:
        """After any edit, what runs left in a cache may be out of date, and so it counts."""
        if any(surroundings.get(place, was) != was for place, was in self.surroundings.items()):
            return False
        return all(file_digest(path) == was for path, was in self.files.items())


# A run in this process may change its own globals: it registers an operator, or fills a cache.
# That is no edit, so a value as runs left it stands for the original. By place and digest.
_originals: dict[tuple[Any, str], _Original] = {}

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
    places: dict[Any, tuple[Name, Contents]] = field(default_factory=dict)
    originals: list[_Original] = field(default_factory=list)  # that stood in for changed values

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
        # What earlier runs had, whose changes are still in the globals.
        self._earlier_surroundings: dict[Any, str] = {}
        self._earlier_files: dict[str, str] = {}

    def reach(self, run: Callable[..., Any], settings: Mapping[str, Any]) -> Reach:
        """As things are now."""
        return self._walk(_roots(run, settings), {})

    def reach_before_runs(self, run: Callable[..., Any], settings: Mapping[str, Any]) -> Reach:
        """Less the changes that earlier runs made in this process."""
        roots = _roots(run, settings)
        reach = self._walk(roots, _originals)
        surroundings = _digests(reach.places)
        if not all(original.still_holds(surroundings) for original in reach.originals):
            reach = self._walk(roots, {})
        self._visited |= reach.places
        for original in reach.originals:
            self._earlier_surroundings |= original.surroundings
            self._earlier_files |= original.files
        return reach

    def refresh_functions(self) -> None:
        """Call this before runs in this process, so that they start as a new worker's would.

        A cached function may hold results from before an edit, and numba freezes globals.
        """
        found = {f for _, contents in self._visited.values() for f in contents.remembering}
        # A compiled function holds those that it calls, which reach less than it does.
        reaches = {function: self._walk({"": function}, {}).parts for function in found}
        for function in sorted(found, key=lambda f: len(reaches[f])):
            if hasattr(function, "cache_clear"):
                function.cache_clear()
                continue
            if _compiled_with.get(function, reaches[function]) != reaches[function]:
                function.recompile()
            _compiled_with[function] = reaches[function]

    def forgive_changes(self, files: Mapping[str, str]) -> None:
        """Call this after runs in this process, with the files that they read."""
        afterwards = Survey()
        surroundings = self._earlier_surroundings | _digests(self._visited)
        files = self._earlier_files | dict(files)
        for place, (name, before) in self._visited.items():
            after = afterwards._contents_of(name.follow()[0])
            if after.digest != before.digest:
                _originals[place, after.digest] = _Original(before, surroundings, files)

    def _walk(
        self, roots: Mapping[str, Any], originals: Mapping[tuple[Any, str], _Original]
    ) -> Reach:
        reach = Reach()
        waiting: deque[tuple[str, Any, Name]] = deque(
            (label, _place_of(label, value), Name({label: value}, (label,)))
            for label, value in roots.items()
        )
        while waiting or (waiting := _unseen_subclasses(reach)):
            label, place, name = waiting.popleft()
            if place in reach.places:
                continue
            value, attributes = name.follow()
            contents = self._contents_of(value)
            if original := originals.get((place, contents.digest)):
                reach.originals.append(original)
                contents = original.contents
            reach.places[place] = name, contents
            reach.add(label, contents.digest)
            reach.libraries |= contents.libraries
            reach.texts |= contents.texts
            reach.attributes += attributes + contents.class_attributes
            reach.doubts += [f"{label} holds a {kind}" for kind in sorted(contents.opaque)]
            waiting += ((n.label, (id(n.namespace), n.path), n) for n in contents.names)
        if "os.environ" in reach.libraries:
            for variable in _named_variables(reach.texts):
                reach.add(f"${variable}", ascii(os.environ[variable]))
        return reach

    def _contents_of(self, value: Any) -> Contents:
        if id(value) not in self._contents:
            self._contents[id(value)] = value, Contents(value)
        return self._contents[id(value)][1]


def _roots(run: Callable[..., Any], settings: Mapping[str, Any]) -> dict[str, Any]:
    given = sorted(full_settings(run, settings).items())
    return {_RUN: run, **{f"setting {name}": value for name, value in given}}


def _unseen_subclasses(reach: Reach) -> deque[tuple[str, Any, Name]]:
    """Code that calls ``__subclasses__`` reaches classes that it does not name."""
    seen = [contents for _, contents in reach.places.values()]
    if not any(contents.lists_subclasses for contents in seen):
        return deque()
    classes = {id(kind): kind for contents in seen for kind in contents.classes}
    return deque(
        (f"subclasses of {kind.__name__}", place, Name({"": type.__subclasses__(kind)}, ("",)))
        for kind in classes.values()
        if (place := ("subclasses", id(kind))) not in reach.places
    )


def _named_variables(texts: set[str]) -> list[str]:
    """The environment variables that these texts name, whole or by a prefix such as ``GP_``."""
    prefixes = tuple(text for text in texts if text.endswith("_") and text.strip("_"))
    return sorted(name for name in os.environ if name in texts or name.startswith(prefixes))


def _place_of(label: str, value: Any) -> tuple[str, Any]:
    """A run function that is defined again takes the place of the old one."""
    return label, getattr(value, "__qualname__", None) if label == _RUN else id(value)


def _digests(places: Mapping[Any, tuple[Name, Contents]]) -> dict[Any, str]:
    return {place: contents.digest for place, (_, contents) in places.items()}
