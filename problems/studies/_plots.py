"""Figures, drawn without pyplot so that they need no screen."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from problems.studies._store import Record, StudyError

_LABELS = {"best_by_generation": "best fitness", "size_by_generation": "size of the best"}
_LINE_STYLES = ("-", "--", "-.", ":")


def figure_class() -> Any:
    try:
        from matplotlib.figure import Figure
    except ImportError:
        raise StudyError("figures need matplotlib: install the 'plot' extra") from None
    return Figure


def check_figure_path(path: str | os.PathLike[str]) -> None:
    """Refuse, before any run is spent, a picture that could not be saved."""
    path = Path(path)
    formats = figure_class()().canvas.get_supported_filetypes()
    if path.suffix[1:].lower() not in formats:
        raise ValueError(f"{path} must end in a picture format such as .png, .svg or .pdf")
    if not path.parent.is_dir():
        raise ValueError(f"the folder {path.parent} does not exist")


@contextmanager
def figure(
    path: str | os.PathLike[str],
    rows: int = 1,
    columns: int = 1,
    *,
    size: tuple[float, float] | None = None,
    **subplot_options: Any,
) -> Iterator[Any]:
    """Yield matplotlib axes, as ``subplots`` does, and save the figure to ``path`` afterwards."""
    check_figure_path(path)
    drawing = figure_class()(figsize=size or (1 + 4.5 * columns, 3.8 * rows), layout="constrained")
    yield drawing.subplots(rows, columns, **subplot_options)
    drawing.savefig(path, dpi=110)


def draw_curves(records: Mapping[str, Sequence[Record]], field: str, ax: Any, average: str) -> None:
    """Each configuration's median or mean by generation, in a band between the quartiles."""
    if average not in ("median", "mean"):
        raise ValueError(f"average must be 'median' or 'mean', not {average!r}")
    curves = {
        name: [run[field] for run in runs if run.get(field)] for name, runs in records.items()
    }
    length = max((len(curve) for group in curves.values() for curve in group), default=0)
    if not length:
        raise ValueError(f"no run returned {field!r}")
    lines = {}
    for index, (name, group) in enumerate(curves.items()):
        if not group:
            continue
        # A run that stopped keeps its last value, or the curve would show only the slow runs.
        values = np.array([curve + curve[-1:] * (length - len(curve)) for curve in group], float)
        with np.errstate(invalid="ignore"):
            low, median, high = np.quantile(values, [0.25, 0.5, 0.75], axis=0)
        middle = median if average == "median" else values.mean(axis=0)
        (lines[name],) = ax.plot(middle, _LINE_STYLES[index % 4], color=f"C{index}")
        ax.fill_between(range(length), low, high, color=f"C{index}", alpha=0.15, linewidth=0)
    label = _LABELS.get(field, field.removesuffix("_by_generation").replace("_", " "))
    ax.set(xlabel="generation", ylabel=f"{label} ({average}, quartiles)")
    ax.xaxis.get_major_locator().set_params(integer=True)
    ax.grid(alpha=0.3)
    # Names are set afterwards: a legend would hide "_a" and read "$a$" as mathematics.
    legend = ax.legend(lines.values(), ["name"] * len(lines))
    for text, name in zip(legend.get_texts(), lines):
        text.set(text=str(name), parse_math=False)
