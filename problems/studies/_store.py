"""``runs.jsonl``: one finished run a line, safe against kills and other writers."""

import json
import os
from pathlib import Path
from typing import Any

from filelock import FileLock

FORMAT = 1

Record = dict[str, Any]


class StudyError(RuntimeError):
    """A study cannot go on. The runs that were stored are intact."""


def run_key(record: Record) -> str:
    """Equal for two records only if they are the same run."""
    return json.dumps([record["run"], record["settings"], record["seed"]], sort_keys=True)


def read_runs(folder: str | os.PathLike[str]) -> list[Record]:
    """Every run stored in a study's folder, whatever its settings. Writes nothing."""
    store = Store(Path(folder))
    store.read_new_lines()
    return list(store.records.values())


class Store:
    """The runs in a folder, by ``run_key``."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / "runs.jsonl"
        self.records: dict[str, Record] = {}
        self._lock = FileLock(folder / ".runs.lock")
        self._bytes_read = 0
        self._lines_read = 0

    def open(self) -> None:
        """Load what is there, and fail before any run is spent if the folder is not writable."""
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self._lock, self.path.open("ab"):
            self.read_new_lines()

    def add(self, record: Record) -> None:
        """Append a run, unless another command has stored it in the meantime."""
        with self._lock, self.path.open("r+b") as file:
            self.read_new_lines()
            if run_key(record) in self.records:
                return
            file.truncate(self._bytes_read)  # drops a line that a kill left torn
            file.seek(max(self._bytes_read - 1, 0))
            line_break = b"" if file.read(1) in (b"", b"\n") else b"\n"
            file.write(line_break + json.dumps(record).encode() + b"\n")

    def read_new_lines(self) -> None:
        """Read on from the last whole line."""
        with self.path.open("rb") as file:
            file.seek(self._bytes_read)
            for line in file:
                if line.strip() and not self._read_line(line):
                    return
                self._bytes_read += len(line)
                self._lines_read += line.endswith(b"\n")

    def _read_line(self, line: bytes) -> bool:
        """Keep the line's run. False means that it is a torn last line."""
        place = f"{self.path}, line {self._lines_read + 1}"
        try:
            record = json.loads(line)
            if record["format"] > FORMAT:
                raise StudyError(
                    f"{place}: format {record['format']} needs a newer deap-canonical-mhc"
                )
            self.records.setdefault(run_key(record), record)
        except (ValueError, KeyError, TypeError) as error:
            if isinstance(error, ValueError) and not line.endswith(b"\n"):
                return False
            raise StudyError(
                f"{place}: not a stored run; delete that line or use another folder"
            ) from None
        return True
