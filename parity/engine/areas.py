"""Areas and interpolation on many ROC curves at once.

Each argument holds cumulative counts with a row for each curve: true positives falling from all
to none, and true negatives rising from none to all.
"""

import numpy as np

from parity.model.sample import Floats, Integers


def whole_area(found: Integers, cleared: Integers) -> Floats:
    doubled = np.einsum("ij,ij->i", cleared[:, 1:] - cleared[:, :-1], found[:, 1:] + found[:, :-1])
    area: Floats = doubled / (2.0 * found[:, 0] * cleared[:, -1])
    return area


def first_reaching(cleared: Integers, specificities: Floats) -> Integers:
    """For each curve and specificity, the first point with at least that specificity."""
    negatives = cleared[:, -1:].astype(np.int64)
    # The product can round across a whole number, so the quotient has the last word.
    needed = np.rint(specificities * negatives).astype(np.int64)
    needed += needed / negatives < specificities
    wanted = needed.astype(cleared.dtype)
    return np.array([row.searchsorted(each) for row, each in zip(cleared, wanted, strict=True)])


def sensitivity_at(found: Integers, cleared: Integers, specificities: Floats) -> Floats:
    """The highest sensitivity at a specificity that a point has; else a straight line."""
    after = first_reaching(cleared, specificities)
    before = np.maximum(after - 1, 0)
    x0, x1 = (np.take_along_axis(cleared, at, 1) / cleared[:, -1:] for at in (before, after))
    y0, y1 = (np.take_along_axis(found, at, 1) / found[:, :1] for at in (before, after))
    short = np.divide(x1 - specificities, x1 - x0, out=np.zeros_like(x1), where=x1 > x0)
    sensitivities: Floats = y1 + short * (y0 - y1)
    return sensitivities


def partial_area(found: Integers, cleared: Integers, limits: tuple[float, float]) -> Floats:
    specificities = np.array(limits)
    after = first_reaching(cleared, specificities)
    strips = np.zeros(found.shape, dtype=np.int64)
    widths = (cleared[:, 1:] - cleared[:, :-1]).astype(np.int64)
    np.cumsum(widths * (found[:, 1:] + found[:, :-1]), axis=1, out=strips[:, 1:])
    low, high = np.take_along_axis(strips, after, 1).T
    # Whole strips reach from the point after the low limit to the point after the high one.
    overshoot = np.take_along_axis(cleared, after, 1) / cleared[:, -1:] - specificities
    heights = np.take_along_axis(found, after, 1) / found[:, :1]
    slivers = overshoot * (heights + sensitivity_at(found, cleared, specificities)) / 2
    area: Floats = (high - low) / (2.0 * found[:, 0] * cleared[:, -1])
    area += slivers[:, 0] - slivers[:, 1]
    return area


def mcclish(area: Floats, limits: tuple[float, float]) -> Floats:
    """McClish (1989): rescaled so that the diagonal has 0.5 and a perfect curve 1."""
    low, high = limits
    perfect = high - low
    diagonal = perfect * (1 - (low + high) / 2)
    return (1 + (area - diagonal) / (perfect - diagonal)) / 2
