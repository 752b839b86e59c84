"""Random-effects pooling: REML, with Knapp and Hartung's (2003) variance."""

from math import sqrt
from typing import NamedTuple

import numpy as np
from scipy.special import chdtri

from parity.engine.inference.binomial import bisect, t_quantile
from parity.engine.undefined import Numbers
from parity.model.sample import Floats


class Pool(NamedTuple):
    mean: float
    variance: float
    """Of the mean."""
    tau2: float
    """The variance of the true values between the sites."""
    i2: float
    """The share of a typical site's variance that is τ² (Higgins and Thompson, 2002)."""
    weights: Floats
    """They add up to 1."""

    def margin(self, level: float) -> float:
        return t_quantile(level, len(self.weights) - 1) * sqrt(self.variance)

    def new_site_margin(self, level: float) -> float:
        return t_quantile(level, len(self.weights) - 1) * sqrt(self.variance + self.tau2)


def pool(values: Floats, variances: Floats, tau2: float | None = None) -> Pool:
    tau2, freedom = reml(values, variances) if tau2 is None else tau2, len(values) - 1
    weights, fixed = 1 / (variances + tau2), 1 / variances
    mean = weights @ values / weights.sum()
    variance = weights @ (values - mean) ** 2 / freedom / weights.sum()
    # As a sum over the pairs of sites, it keeps its digits if one site outweighs the others.
    typical = freedom * fixed.sum() / (2 * fixed[1:] @ fixed.cumsum()[:-1])
    return Pool(mean, variance, tau2, tau2 / (tau2 + typical), weights / weights.sum())


def reml(values: Floats, variances: Floats) -> float:
    """The restricted likelihood can have several peaks, so a grid first finds each of them."""

    def height_and_slope(tau2: Numbers) -> tuple[Numbers, Numbers]:
        weights = 1 / np.add.outer(tau2, variances)
        total = weights.sum(-1)
        residuals = values - (weights @ values / total)[..., None]
        height = np.log(weights).sum(-1) - np.log(total) - (weights * residuals**2).sum(-1)
        slope = ((weights * residuals) ** 2).sum(-1) - total + (weights**2).sum(-1) / total
        return height, slope

    largest = 2 * (np.ptp(values) ** 2 + variances.max())
    grid = np.r_[0, np.geomspace(variances.min() / 100, largest, 200)]
    rising = height_and_slope(grid)[1] > 0
    peaks = [
        bisect(lambda tau2: height_and_slope(tau2)[1], grid[at], grid[at + 1])
        for at in np.flatnonzero(rising[:-1] & ~rising[1:])
    ]
    return float(max([0.0, *peaks], key=lambda tau2: height_and_slope(tau2)[0]))


def cautious_tau2(values: Floats, variances: Floats) -> float:
    """By the Q-profile (Viechtbauer, 2007): the τ² at which Cochran's Q is as small as it would be
    by chance one time in five."""

    def excess(tau2: float) -> float:
        weights = 1 / (variances + tau2)
        q = weights @ (values - weights @ values / weights.sum()) ** 2
        return float(q - chdtri(len(values) - 1, 0.8))

    return bisect(excess, 0, 10 * len(values) * float(np.ptp(values)) ** 2)
