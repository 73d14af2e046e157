"""Every plotting call takes an optional ``path`` to save to, and optional axes ``ax``."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

PicturePath = str | os.PathLike[str] | None


def check_picture_path(path: Any) -> None:
    """Refuse a picture that could not be saved, before anything is drawn."""
    from matplotlib.backend_bases import FigureCanvasBase

    if not isinstance(path, str | os.PathLike):
        raise TypeError(
            f"path must name a file, got {type(path).__name__}. Pass axes as ax=, and data by name"
        )
    if Path(path).suffix[1:].lower() not in FigureCanvasBase.get_supported_filetypes():
        raise ValueError(f"{path} must end in a picture format such as .png, .svg or .pdf")
    if not Path(path).parent.is_dir():
        raise ValueError(f"the folder {Path(path).parent} does not exist")


@contextlib.contextmanager
def axes(path: PicturePath, ax: Any, size: tuple[float, float] | None = None) -> Iterator[Any]:
    """The caller's axes, or new ones. Their figure is saved once the block has drawn on them."""
    try:
        from matplotlib import pyplot
    except ImportError:
        raise ImportError("figures need matplotlib: install the 'plot' extra") from None

    if path is not None:
        check_picture_path(path)
    if ax is None:
        # A figure that only goes to a file stays out of pyplot, which would keep it open.
        new_figure = pyplot.figure if path is None else pyplot.Figure
        ax = new_figure(figsize=size, layout="constrained").subplots()
    elif not isinstance(ax, pyplot.Axes):
        raise TypeError(f"ax must be matplotlib's axes, got {type(ax).__name__}")
    yield ax
    if path is not None:
        ax.figure.figure.savefig(path)  # the whole figure, if ax is in a subfigure
