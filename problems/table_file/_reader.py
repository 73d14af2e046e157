"""Open a table file by its suffix."""

import gzip
import io
import warnings
import zlib
from collections.abc import Collection
from os import PathLike
from pathlib import Path
from zipfile import BadZipFile, is_zipfile

import pandas as pd

from problems._limits import MOST_DATA_BYTES
from problems.table_file._frame import read_frame, typed


def read_table(path: str | PathLike[str], *, text: Collection[str] = ()) -> pd.DataFrame:
    """The table in UTF-8 text, a `.gz` of it, a workbook or Parquet, indexed by line number.

    Titles and blank rows are skipped, and without a header the columns are x0, x1 and so on. A
    column holds numbers, truth values, dates, times of day (as timedeltas) or categories.

    :param text: The names of columns that hold categories, whatever their cells look like.
    :raises ValueError: If the file is malformed or ambiguous, as with text among numbers or a date
        whose day could be its month. The message names the line and the fix.

    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = Path(folder, "sales.csv")
    ...     _ = path.write_text("Sales\\n\\nregion;price\\nNA;1,5\\nEU;NA\\n")
    ...     read_table(path).to_dict("index")
    {4: {'region': 'NA', 'price': 1.5}, 5: {'region': 'EU', 'price': nan}}
    """
    try:
        return _read(
            Path(path), Path(path).suffix.lower(), [text] if isinstance(text, str) else text
        )
    except UnicodeDecodeError:
        raise ValueError(f"{path}: the text is not UTF-8; save it as 'CSV UTF-8'") from None
    except (ValueError, KeyError, EOFError, gzip.BadGzipFile, BadZipFile, zlib.error) as error:
        raise ValueError(f"{path}: {error}") from None


def _read(path: Path, suffix: str, text: Collection[str]) -> pd.DataFrame:
    if path.exists() and not path.is_file():
        raise ValueError("this is not an ordinary file; save the table to one")
    opener = gzip.open if suffix == ".gz" else open
    with opener(path, "rb") as packed:
        packed.seek(MOST_DATA_BYTES)
        if packed.read(1):
            raise ValueError(f"too large; a table has at most {MOST_DATA_BYTES:,} bytes")
    if suffix in (".parquet", ".pq"):
        return _read_parquet(path)
    if suffix in (".xlsx", ".xlsm", ".xls", ".ods"):
        with pd.ExcelFile(path) as book:
            if len(book.sheet_names) > 1:
                warnings.warn(f"read only the first sheet, {book.sheet_names[0]!r}", stacklevel=3)
            sheet = pd.read_excel(book, header=None, dtype=object, na_filter=False)
        return read_frame(io.StringIO(sheet.to_csv(header=False, index=False)), text, ",")
    if is_zipfile(path):
        raise ValueError("this is an archive or a workbook; unpack it, or end its name in .xlsx")
    with opener(path, "rt", encoding="utf-8-sig") as file:
        return read_frame(file, text)


def _read_parquet(path: Path) -> pd.DataFrame:
    table = pd.read_parquet(path)
    table = table.reset_index(drop=not any(table.index.names)).rename(columns=str)
    lines = list(range(1, len(table) + 1))
    for name, cells in table.select_dtypes(["object", "string", "datetimetz"]).items():
        is_text = pd.api.types.infer_dtype(cells) == "string"  # so "12" is no number
        texts = cells.map(str).where(cells.notna(), "").tolist()
        table[name] = cells.astype("category") if is_text else typed(name, texts, lines, ".", ",")
    return table.set_axis(pd.Index(lines, name="line"))
