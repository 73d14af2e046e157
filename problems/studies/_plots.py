"""Figures, drawn without pyplot so that they need no screen."""

import functools
import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from deap_mhc._shared.plotting import check_picture_path
from problems.studies._store import StudyError

_DPI = 110


def figure_class() -> Any:
    try:
        from matplotlib.figure import Figure
    except ImportError:
        raise StudyError("figures need matplotlib: install the 'plot' extra") from None
    return Figure


def check_figure_path(path: str | os.PathLike[str]) -> None:
    """Refuse a picture that could not be saved."""
    figure_class()
    check_picture_path(path)


def new_figure(rows: int, columns: int, size: tuple[float, float] | None = None) -> Any:
    drawing = figure_class()(figsize=size or (1 + 4.5 * columns, 3.8 * rows), layout="constrained")
    # Jupyter shows a figure by itself only once pyplot has been used.
    drawing._repr_png_ = functools.partial(_png, drawing)
    return drawing


@contextmanager
def figure(
    path: str | os.PathLike[str],
    rows: int = 1,
    columns: int = 1,
    *,
    size: tuple[float, float] | None = None,
    **subplot_options: Any,
) -> Iterator[Any]:
    """A context that yields matplotlib axes, and then saves their figure."""
    check_figure_path(path)
    drawing = new_figure(rows, columns, size)
    yield drawing.subplots(rows, columns, **subplot_options)
    save_figure(drawing, path)


def save_figure(drawing: Any, path: str | os.PathLike[str]) -> None:
    drawing.savefig(path, dpi=_DPI)


def _png(drawing: Any) -> bytes:
    content = io.BytesIO()
    drawing.savefig(content, format="png", dpi=_DPI)
    return content.getvalue()
