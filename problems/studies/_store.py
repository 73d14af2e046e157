"""``runs.jsonl``: one finished run a line, safe against kills and other writers."""

import json
import math
import os
from pathlib import Path
from typing import Any, BinaryIO

from filelock import FileLock

FORMAT = 2
_NOT_FINITE = "$float"  # JSON has no NaN or infinity, so they are written {"$float": "inf"}

Record = dict[str, Any]


class StudyError(RuntimeError):
    """A study cannot go on. The runs that were stored are intact."""


def read_runs(folder: str | os.PathLike[str]) -> list[Record]:
    """Every run stored in a study's folder, oldest first.

    >>> import tempfile
    >>> from problems.studies import compare
    >>> with tempfile.TemporaryDirectory() as out:
    ...     _ = compare(lambda seed: {"best": seed / 2}, {"a": {}}, runs=2, jobs=1, out=out)
    ...     [(run["provenance"]["configuration"], run["best"]) for run in read_runs(out)]
    [('a', 0.0), ('a', 0.5)]
    """
    store = Store(Path(folder))
    with store.path.open("rb") as file:
        store.read_new_lines(file)
    return list(store.records.values())


def series_key(record: Record) -> str:
    """Equal for the runs of one configuration that were made under the same conditions."""
    if record["format"] == 1:
        return json.dumps([record["run"], record["settings"]], sort_keys=True)
    provenance = record["provenance"]
    return f"{provenance['configuration']} {provenance['identity']} {provenance['series']}"


class Store:
    """The runs in a folder, by series and seed. Lines are only ever added."""

    def __init__(self, folder: Path) -> None:
        self.path = folder.absolute() / "runs.jsonl"  # a run may change the working folder
        self._lock = FileLock(self.path.with_name(".runs.lock"))
        self._forget()

    def _forget(self) -> None:
        self.records: dict[tuple[str, int], Record] = {}
        self._bytes_read = 0
        self._lines_read = 0
        self._last_line = b""

    def open(self) -> None:
        """Load what is there, and fail before any run is spent if the folder is not writable."""
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self._lock, self.path.open("a+b") as file:
            self.read_new_lines(file)

    def add(self, record: Record) -> None:
        """Append a run, unless another command has stored it in the meantime."""
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self._lock, self.path.open("a+b") as file:
            self.read_new_lines(file)
            if (series_key(record), record["seed"]) in self.records:
                return
            file.seek(self._bytes_read)
            if torn := file.read():  # by a kill
                with self.path.with_name("torn-lines.txt").open("ab") as aside:
                    aside.write(torn + b"\n")
                file.truncate(self._bytes_read)
            line_break = b"" if self._last_line[-1:] in (b"", b"\n") else b"\n"
            file.write(line_break + _strict_json(record).encode() + b"\n")

    def read_new_lines(self, file: BinaryIO) -> None:
        """Read on from the last whole line, or from the start if someone has changed the file."""
        file.seek(self._bytes_read - len(self._last_line))
        if file.read(len(self._last_line)) != self._last_line:
            self._forget()
            file.seek(0)
        for line in file:
            if line.strip() and not self._read_line(line):
                return
            self._bytes_read += len(line)
            self._lines_read += line.endswith(b"\n")
            self._last_line = line

    def _read_line(self, line: bytes) -> bool:
        """Keep the line's run. False means that it is a torn last line."""
        place = f"{self.path}, line {self._lines_read + 1}"
        try:
            record = json.loads(line, object_hook=_as_float)
            if record["format"] > FORMAT:
                raise StudyError(
                    f"{place}: format {record['format']} needs a newer deap-canonical-mhc"
                )
            self.records.setdefault((series_key(record), record["seed"]), record)
        except (ValueError, KeyError, TypeError) as error:
            if isinstance(error, ValueError) and not line.endswith(b"\n"):
                return False
            raise StudyError(
                f"{place}: not a stored run; delete that line or use another folder"
            ) from None
        return True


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
