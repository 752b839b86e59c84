"""Intervals for proportions and their ratios."""

from math import exp, sqrt

from scipy.special import betaincinv, ndtri

from parity.engine.undefined import Interval, Undefined
from parity.model.message import message

EMPTY_CELL = Undefined(message("A count in the ratio is 0, so its logarithm has no interval."))


def normal_quantile(level: float) -> float:
    return float(ndtri((1 + level) / 2))


def wilson(hits: int, total: int, level: float) -> tuple[float, float]:
    """Wilson (1927): the proportions that a score test does not reject."""
    z = normal_quantile(level)
    centre = (hits + z * z / 2) / (total + z * z)
    half = z * sqrt(hits * (total - hits) / total + z * z / 4) / (total + z * z)
    return (centre - half if hits else 0.0), (centre + half if hits < total else 1.0)


def clopper_pearson(hits: int, total: int, level: float) -> tuple[float, float]:
    """Clopper and Pearson (1934), through quantiles of the beta distribution."""
    tail = (1 - level) / 2
    lower = betaincinv(hits, total - hits + 1, tail) if hits else 0
    upper = betaincinv(hits + 1, total - hits, 1 - tail) if hits < total else 1
    return float(lower), float(upper)


PROPORTION_INTERVALS = {"wilson": wilson, "exact": clopper_pearson}


def ratio_interval(hits: int, total: int, other: int, other_total: int, level: float) -> Interval:
    """Simel, Samsa and Matchar (1991), for (hits / total) / (other / other_total)."""
    if not hits or not other:
        return EMPTY_CELL
    variance = (total - hits) / (hits * total) + (other_total - other) / (other * other_total)
    spread = exp(normal_quantile(level) * sqrt(variance))
    estimate = hits * other_total / (total * other)
    return estimate / spread, estimate * spread
