"""Interpolation and partial areas on ROC curves.

`found` holds true positives falling from all to none, and `cleared` true negatives rising from none
to all. A leading axis holds replicates.
"""

import numpy as np

from parity.engine.undefined import Numbers
from parity.model.sample import Floats, Integers


def first_reaching(cleared: Numbers, specificities: Floats, slack: float) -> Integers:
    """For each specificity, the first point that has at least as much."""
    rates = np.atleast_2d(cleared / cleared[..., -1:])
    points = np.array([row.searchsorted(specificities - slack) for row in rates])
    return points.reshape(*cleared.shape[:-1], -1).clip(max=cleared.shape[-1] - 1)


def _rates_at(found: Numbers, cleared: Numbers, points: Integers) -> tuple[Floats, Floats]:
    return (
        np.take_along_axis(cleared, points, -1) / cleared[..., -1:],
        np.take_along_axis(found, points, -1) / found[..., :1],
    )


def sensitivity_at(
    found: Numbers, cleared: Numbers, specificities: Floats, slack: float = 0
) -> Floats:
    """The highest sensitivity at a specificity that a point has; else a straight line."""
    after = first_reaching(cleared, specificities, slack)
    x0, y0 = _rates_at(found, cleared, np.maximum(after - 1, 0))
    x1, y1 = _rates_at(found, cleared, after)
    short = np.divide(x1 - specificities, x1 - x0, out=0 * x1, where=x1 > specificities + slack)
    sensitivities: Floats = y1 + short * (y0 - y1)
    return sensitivities


def partial_area(found: Numbers, cleared: Numbers, limits: tuple[float, float]) -> Numbers:
    specificities = np.array(limits)
    after = first_reaching(cleared, specificities, 0)
    strips = np.zeros(found.shape)
    np.cumsum(np.diff(cleared) * (found[..., 1:] + found[..., :-1]), axis=-1, out=strips[..., 1:])
    low, high = np.take_along_axis(strips, after, -1).T
    # Whole strips reach from the point after the low limit to the point after the high one.
    reached, heights = _rates_at(found, cleared, after)
    heights += sensitivity_at(found, cleared, specificities)
    first, last = ((reached - specificities) * heights / 2).T
    return (high - low) / (2.0 * found.T[0] * cleared.T[-1]) + (first - last)
