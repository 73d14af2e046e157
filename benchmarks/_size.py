"""With ``TINY_BENCHMARKS=1`` a benchmark only shows that it runs. Its figures then mean nothing."""

import os
from pathlib import Path
from typing import Any, TypeVar

from problems import studies
from problems.studies._code import code_version

TINY = bool(os.environ.get("TINY_BENCHMARKS"))
_VERSION = code_version(Path(__file__).parent) + (" tiny" if TINY else "")
Size = TypeVar("Size")


def sized(full: Size, tiny: Size) -> Size:
    return tiny if TINY else full


def compare(run: Any, configurations: dict[str, Any], tiny: Any = (), **options: Any) -> Any:
    """``studies.compare``. At the tiny size, two runs of each with the settings in ``tiny``.

    With ``out`` it resumes from the runs that this same code has stored at this size.
    """
    if TINY:
        configurations = {name: each | dict(tiny) for name, each in configurations.items()}
        options |= {"runs": 2, "jobs": 1}
    if options.get("out"):
        options["resume"] = _VERSION
    return studies.compare(run, configurations, **options)
