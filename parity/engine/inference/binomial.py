"""Intervals for a binomial proportion. The counts need not be whole."""

from collections.abc import Callable
from math import exp, gamma, log1p, sqrt

import numpy as np
from scipy.special import betaincinv, ndtri, poch

Interval = tuple[float, float]


def normal_quantile(level: float) -> float:
    return float(ndtri((1 + level) / 2))


def t_quantile(level: float, freedom: float) -> float:
    """Through the beta distribution, since older releases of SciPy's stdtrit keep 10 digits."""
    tails = 2 * (1 - (1 + level) / 2)
    inside, outside = betaincinv(0.5, freedom / 2, 1 - tails), betaincinv(freedom / 2, 0.5, tails)
    return sqrt(freedom * inside / outside)


def wilson(hits: float, total: float, z: float) -> Interval:
    """Wilson (1927): the proportions that a score test does not reject."""
    centre = (hits + z * z / 2) / (total + z * z)
    half = z * sqrt(hits * (total - hits) / total + z * z / 4) / (total + z * z)
    return (centre - half if hits else 0.0), (centre + half if hits < total else 1.0)


def _beta_quantile(a: float, b: float, below: float) -> float:
    """For a rare count among many rows SciPy keeps 11 digits, which a ratio of two bounds shows.
    One Newton step on the distribution's series (DLMF 8.17.8) gives the rest."""
    x = float(betaincinv(a, b, below))
    if not (1 <= a < 25 and b > 1e4):
        return x
    steps = np.arange(200)
    first = x**a * exp(b * log1p(-x)) * poch(b, a) / gamma(a + 1)
    reached = first * (1 + np.cumprod((a + b + steps) / (a + 1 + steps) * x).sum())
    return float(x - (reached - below) * x * (1 - x) / (a * first))


def clopper_pearson(hits: float, total: float, level: float) -> Interval:
    """Clopper and Pearson (1934), through quantiles of the beta distribution."""
    tail = (1 - level) / 2
    lower = _beta_quantile(hits, total - hits + 1, tail) if hits else 0
    upper = _beta_quantile(hits + 1, total - hits, 1 - tail) if hits < total else 1
    return float(lower), float(upper)


def bisect(falls: Callable[[float], float], low: float, high: float) -> float:
    """Where a falling function passes 0; an end, if it does not."""
    if falls(low) <= 0:
        return low
    for _ in range(80):
        middle = (low + high) / 2
        low, high = (middle, high) if falls(middle) > 0 else (low, middle)
    return (low + high) / 2
