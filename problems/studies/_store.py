"""``runs.jsonl``: one finished run a line, safe against kills and other writers."""

import json
import math
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

from filelock import FileLock

FORMAT = 3
BOOKKEEPING = ("format", "run", "settings", "provenance")  # the keys that are not results
_NOT_FINITE = "$float"  # JSON has no NaN or infinity, so they are written {"$float": "inf"}

Record = dict[str, Any]


class StudyError(RuntimeError):
    """A study cannot go on. The runs that were stored are intact."""


def read_runs(folder: str | os.PathLike[str]) -> list[Record]:
    """Every finished run stored in a study's folder, oldest first.

    >>> import tempfile
    >>> from problems.studies import compare
    >>> with tempfile.TemporaryDirectory() as out:
    ...     _ = compare(lambda seed: {"best": seed / 2}, {"a": {}}, runs=2, jobs=1, out=out)
    ...     [(run["provenance"]["configuration"], run["best"]) for run in read_runs(out)]
    [('a', 0.0), ('a', 0.5)]
    """
    return [record for record in _read_lines(folder) if not has_failed(record)]


def has_failed(record: Record) -> bool:
    return "error" in record.get("provenance", {})


def _read_lines(folder: str | os.PathLike[str]) -> list[Record]:
    path, records = Path(folder, "runs.jsonl"), []
    with path.open("rb") as file:
        for number, line in enumerate(file, 1):
            if line.strip() and not _is_torn(line):
                records.append(_parsed(line, f"{path}, line {number}"))
    return records


def series_of(record: Record) -> str:
    """Equal for the runs of one configuration that were made by the same code."""
    if record["format"] == 1:
        return "format 1"
    provenance = record["provenance"]
    if record["format"] == 2:
        return f"{provenance['identity']} {provenance['series']}"
    return provenance["series"]


class Store:
    """The runs in a folder. Lines are only ever added."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder.absolute()  # a run may change the working folder

    def read(self) -> list[Record]:
        """With the failures. This raises before any run is spent if the folder is not writable."""
        with self._opened():
            return _read_lines(self.folder)

    def add(self, record: Record) -> None:
        with self._opened() as file:
            file.seek(max(file.tell() - 1, 0))
            if file.read() not in (b"", b"\n"):
                self._end_last_line(file)
            file.write(_strict_json(record).encode() + b"\n")

    @contextmanager
    def _opened(self) -> Iterator[BinaryIO]:
        self.folder.mkdir(parents=True, exist_ok=True)
        with FileLock(self.folder / ".runs.lock"), (self.folder / "runs.jsonl").open("a+b") as file:
            yield file

    def _end_last_line(self, file: BinaryIO) -> None:
        file.seek(0)
        *_, last = file
        if _is_torn(last):
            with (self.folder / "torn-lines.txt").open("ab") as aside:
                aside.write(last + b"\n")
            file.truncate(file.tell() - len(last))
        else:
            file.write(b"\n")


def _is_torn(line: bytes) -> bool:
    """Whether this is a last line that a kill has cut short."""
    try:
        if not line.endswith(b"\n"):
            json.loads(line)
    except ValueError:
        return True
    return False


def _parsed(line: bytes, place: str) -> Record:
    with suppress(ValueError, KeyError, TypeError):
        record = json.loads(line, object_hook=_as_float)
        if record["format"] > FORMAT:
            raise StudyError(f"{place}: format {record['format']} needs a newer deap-canonical-mhc")
        is_named = record["format"] == 1 or "configuration" in record["provenance"]
        if is_named and series_of(record) and record.keys() >= {"seed", "run", "settings"}:
            return record
    raise StudyError(f"{place}: not a stored run; delete that line or use another folder")


def _strict_json(record: Record) -> str:
    try:
        return json.dumps(record, allow_nan=False)
    except ValueError:
        return json.dumps(_spelt_out(record), allow_nan=False)


def _spelt_out(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _spelt_out(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_spelt_out(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return {_NOT_FINITE: str(value)}
    return value


def _as_float(value: dict[str, Any]) -> Any:
    is_float = len(value) == 1 and value.get(_NOT_FINITE) in ("nan", "inf", "-inf")
    return float(value[_NOT_FINITE]) if is_float else value
