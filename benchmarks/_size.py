"""With ``TINY_BENCHMARKS=1`` a benchmark only shows that it runs. Its figures then mean nothing."""

import os
from typing import Any, TypeVar

from problems import studies

TINY = bool(os.environ.get("TINY_BENCHMARKS"))
Size = TypeVar("Size")


def sized(full: Size, tiny: Size) -> Size:
    return tiny if TINY else full


def compare(run: Any, configurations: dict[str, Any], tiny: Any = (), **options: Any) -> Any:
    """``studies.compare``. At the tiny size, two runs of each with the settings in ``tiny``."""
    if TINY:
        configurations = {name: each | dict(tiny) for name, each in configurations.items()}
        options |= {"runs": 2, "jobs": 1}
    return studies.compare(run, configurations, resume=True, **options)
