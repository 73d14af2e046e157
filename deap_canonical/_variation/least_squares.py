"""Choose a formula's terms and fit their coefficients, by sweeps of a Gram matrix."""

import math
from typing import Any, NamedTuple

import numpy as np

from deap_mhc._shared.jit import helper, kernel

from .goals import Floats

MOST_TERMS = 10
# A term is of no use if the chosen ones leave less than this share of its variance.
_COLLINEAR = 1e-7
# Below this share of the targets' variance, a loss is rounding.
EXACT = 1e-13
# In a row's mean loss: what a constant must win, and what rounding one number may lose.
_CONSTANT_PRICE, _ROUNDING_PRICE = 6, 0.1
# Rows whose squared distance from zero is so many variances cannot show that it is not needed.
_FAR = 10


class Fit(NamedTuple):
    """``chosen`` has the terms' places. ``loss`` is that before the numbers were rounded."""

    chosen: list[int]
    coefficients: list[float]
    constant: float
    loss: float


def fit(block: Floats, weights: Floats, start: int, prices: Floats, noise: float) -> Fit:
    """``block`` has a row for each term and a last one for the targets, and is overwritten.

    A term stays if it lowers ``log(loss + noise)`` by its price. The first ``start`` begin chosen.
    """
    count, total = len(weights), weights.sum()
    means = block @ weights / total
    block -= means[:, None]
    block *= np.sqrt(weights)
    gram = block @ block.T
    squares = gram.diagonal().copy()
    is_usable = _are_borne_out(block, gram) & (squares > 1e-24 * total * means**2)
    scales = np.sqrt(np.where(squares > 0, squares, 1))
    gram /= scales * scales[:, None]
    floor = noise / scales[-1] ** 2 + EXACT
    most = min(MOST_TERMS, 1 + count // 3) if squares[-1] else 0
    chosen = np.flatnonzero(_stepwise(gram, is_usable, start, prices, floor, most))
    loss = max(gram[-1, -1], 0) * squares[-1]
    mean_loss = (loss + EXACT * squares[-1]) / total

    slopes, centres = gram[chosen, -1] * scales[-1] / scales[chosen], means[chosen]
    constant, spreads = means[-1] - slopes @ centres, squares[chosen]
    # How the slopes would have to turn, for the formula to do without a constant.
    turn = -gram[chosen][:, chosen] @ (centres / scales[chosen]) / scales[chosen]
    variance = 1 / total + turn @ centres
    is_far_from_zero = variance * total > _FAR
    is_needed = constant**2 > _CONSTANT_PRICE * mean_loss * variance
    has_constant = not len(chosen) or is_needed or is_far_from_zero
    if not has_constant:
        slopes, spreads = slopes + turn * constant / variance, spreads + total * centres**2
    slack = _ROUNDING_PRICE * mean_loss
    short = [
        _short(slope, slack / spread) for slope, spread in zip(slopes.tolist(), spreads.tolist())
    ]
    constant = _short(float(means[-1] - centres @ short), slack / total) if has_constant else 0
    kept = [(place, each) for place, each in zip(chosen.tolist(), short) if each]
    return Fit([place for place, _ in kept], [each for _, each in kept], constant, float(loss))


def _are_borne_out(block: Floats, gram: Floats) -> Any:
    """A term that one row dominates, as near a pole, must have a like slope on the other rows."""
    count, squares, products = block.shape[1], gram.diagonal(), gram[-1]
    tops = np.abs(block).argmax(axis=1)
    peaks = block[np.arange(len(block)), tops]
    share = peaks * count / max(count - 1, 1)  # of the sums, as the row also moves the mean
    with np.errstate(all="ignore"):
        ratios = (
            (products - share * block[-1, tops]) / (squares - share * peaks) * squares / products
        )
    return (peaks**2 < (0.5 + 10 / count) * squares) | (np.abs(ratios - 1) < 0.5)


def _short(number: float, allowed_square: float) -> float:
    """The number with as few digits as keep the square of its change within this."""
    if not allowed_square > 0:
        return float(f"{number:.10g}")
    return round(number, math.ceil(-math.log10(2 * math.sqrt(allowed_square)))) + 0.0


@helper
def _sweep(gram: Any, is_chosen: Any, term: int) -> None:
    """Take a term in, or out again.

    The last column then has the chosen terms' coefficients, and in its corner the loss.
    """
    pivot, line = gram[term, term], gram[term].copy()
    for row in range(len(gram)):
        factor = line[row] / pivot
        for column in range(len(gram)):
            gram[row, column] -= factor * line[column]
    for other in range(len(gram)):
        gram[term, other] = gram[other, term] = line[other] / abs(pivot)
    gram[term, term], is_chosen[term] = -1 / pivot, not is_chosen[term]


@kernel("boolean[::1](float64[:, ::1], boolean[::1], int64, float64[::1], float64, int64)")
def _stepwise(gram: Any, is_usable: Any, start: int, prices: Any, floor: float, most: int) -> Any:
    """Add, drop or exchange one term at a time, while that pays. Tells which are chosen."""
    last = len(gram) - 1
    is_chosen, size = np.zeros(last, np.bool_), 0
    for term in range(start):
        if is_usable[term] and gram[term, term] > _COLLINEAR and size < most:
            _sweep(gram, is_chosen, term)
            size += 1
    for _ in range(5 * MOST_TERMS):
        now = math.log(max(gram[last, last], 0) + floor)
        best, best_out, best_in = -1e-9, -1, -1
        for out in range(-1, last):  # -1 stands for no term
            if out >= 0 and not is_chosen[out]:
                continue
            undo, refund = (-1 / gram[out, out], prices[out]) if out >= 0 else (0.0, 0.0)
            loss = gram[last, last] + undo * gram[out, last] ** 2
            change = math.log(max(loss, 0) + floor) - now - refund
            if change < best:
                best, best_out, best_in = change, out, -1
            for new in range(last if out >= 0 or size < most else 0):
                variance = gram[new, new] + undo * gram[out, new] ** 2
                if is_usable[new] and not is_chosen[new] and variance > _COLLINEAR:
                    shared = gram[new, last] + undo * gram[out, new] * gram[out, last]
                    left = max(loss - shared**2 / variance, 0)
                    change = math.log(left + floor) - now - refund + prices[new]
                    if change < best:
                        best, best_out, best_in = change, out, new
        if best_out < 0 and best_in < 0:
            break
        for term in (best_out, best_in):
            if term >= 0:
                _sweep(gram, is_chosen, term)
        size += (best_in >= 0) - (best_out >= 0)
    return is_chosen
