"""Each configuration's median or mean curve, in a band between the quartiles."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from problems.studies._statistics import mean, quantile
from problems.studies._store import Record

_LABELS = {"best_by_generation": "best fitness", "size_by_generation": "size of the best"}
_LINE_STYLES = ("-", "--", "-.", ":")
_SPENT = "evaluations_by_generation"
_MOST_POINTS = 2000
_MOST_MARKERS = 25


def draw_curves(
    records: Mapping[str, Sequence[Record]], field: str, ax: Any, average: str, by: str
) -> None:
    if average not in ("median", "mean"):
        raise ValueError(f"average must be 'median' or 'mean', not {average!r}")
    if by not in ("generation", "evaluations"):
        raise ValueError(f"by must be 'generation' or 'evaluations', not {by!r}")
    curves = {
        name: [(_positions(run, field, by), run[field]) for run in runs if run.get(field)]
        for name, runs in records.items()
    }
    if not any(curves.values()):
        raise ValueError(f"no run returned {field!r}")
    end = max(positions[-1] for group in curves.values() for positions, _ in group)
    in_steps = by == "evaluations"  # a value holds until the next generation ends
    lines, names, bands = [], [], []
    for index, (name, group) in enumerate(curves.items()):
        if not group:
            continue
        x, values = _on_one_axis(group, end, by)
        middle = quantile(values, 0.5) if average == "median" else mean(values)
        style = {"color": f"C{index}", "drawstyle": "steps-post" if in_steps else "default"}
        lines += ax.plot(x, middle, _LINE_STYLES[index % 4], **style)
        _mark_infinities(ax, x, middle, f"C{index}")
        bands.append((x, quantile(values, 0.25), quantile(values, 0.75), f"C{index}"))
        names.append(f"{name}{_remark(values, middle)}")
    _draw_bands(ax, bands, "post" if in_steps else None)
    label = _LABELS.get(field, field.removesuffix("_by_generation").replace("_", " "))
    ax.set_xlabel(by)
    ax.set_ylabel(f"{label} ({average}, quartiles)", parse_math=False)
    if ax.get_xscale() == "linear":
        ax.xaxis.get_major_locator().set_params(integer=True, nbins=6)
    ax.grid(alpha=0.3)
    # Names are set afterwards: a legend would hide "_a" and read "$a$" as mathematics.
    for text, name in zip(ax.legend(lines, ["name"] * len(lines)).get_texts(), names):
        text.set(text=name, parse_math=False)


def _positions(run: Record, field: str, by: str) -> Any:
    if by == "generation":
        return np.arange(len(run[field]))
    spent = np.array(run.get(_SPENT) or [], float)
    if spent.shape != (len(run[field]),) or not (np.diff(spent, prepend=0) >= 0).all():
        raise ValueError(
            f"curves by evaluations need each run to return {_SPENT!r}: the evaluations so far, "
            f"for each value of {field!r}, as itertools.accumulate(logbook.select('nevals')) gives"
        )
    return spent


def _on_one_axis(group: Sequence[tuple[Any, Any]], end: float, by: str) -> tuple[Any, Any]:
    """Each run's latest value at each point, from where all have begun.

    A run that stopped keeps its last value, or the curve would show only the slow runs.
    """
    if by == "generation":
        x = np.arange(end + 1)
    else:
        x = np.unique(np.concatenate([*(positions for positions, _ in group), [end]]))
        x = x[x >= max(positions[0] for positions, _ in group)]
        x = x[np.linspace(0, len(x) - 1, min(len(x), _MOST_POINTS)).round().astype(int)]
    values = [np.array(curve, float)[np.searchsorted(at, x, "right") - 1] for at, curve in group]
    return x, np.array(values)


def _mark_infinities(ax: Any, x: Any, middle: Any, colour: str) -> None:
    """An arrowhead on the edge of the axes, where the line would have to be."""
    for infinity, edge, marker in (np.inf, 1, "^"), (-np.inf, 0, "v"):
        if len(places := x[middle == infinity]):
            places = places[:: 1 + len(places) // _MOST_MARKERS]
            style = {"color": colour, "transform": ax.get_xaxis_transform(), "clip_on": False}
            ax.plot(places, [edge] * len(places), marker, markersize=5, **style)


def _draw_bands(ax: Any, bands: Sequence[tuple[Any, Any, Any, str]], step: str | None) -> None:
    """A band whose quartile is infinite reaches the edge of the axes."""
    quartiles = np.concatenate([[*zip(x, ends)] for x, *both, _ in bands for ends in both])
    bottom, top = -np.inf, np.inf
    if np.isinf(quartiles).any():
        ax.update_datalim(quartiles[np.isfinite(quartiles[:, 1])])
        ax.autoscale_view()
        bottom, top = ax.set_ylim(ax.get_ylim())
    for x, low, high, colour in bands:
        low, high = np.clip([low, high], bottom, top)
        ax.fill_between(x, low, high, step=step, color=colour, alpha=0.15, linewidth=0)


def _remark(values: Any, middle: Any) -> str:
    """Why a line has a gap."""
    if count := np.isnan(values).any(axis=1).sum():
        return f" (NaN in {count} of {len(values)} runs)"
    if np.isnan(middle).any():
        return " (both inf and -inf)"
    return " (infinite at the arrows)" if np.isinf(middle).any() else ""
