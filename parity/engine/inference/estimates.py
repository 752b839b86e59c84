"""Estimates from each row's influence, and their intervals, differences and tests.

The variance is the sum over the clusters of their squared influence, times G / (G - 1) for G
clusters. Without clusters, every row is one.
"""

from dataclasses import replace
from hashlib import blake2b
from math import inf, isinf, nan, sqrt

import numpy as np
from scipy.special import expit, logit, ndtr, stdtr

from parity.engine.classification.tallies.curve import SCORES_AT_ONCE
from parity.engine.classification.tallies.rows import Rows
from parity.engine.inference.binomial import Interval, normal_quantile, t_quantile
from parity.engine.registry import Influence
from parity.engine.undefined import Numbers, only_if
from parity.model.estimate import UNBOUNDED, Estimate, Limits
from parity.model.message import message
from parity.model.sample import Flags, Floats

LEAST_ERROR = 1e-12
LENIENCE = 1.6
FEW_CLUSTERS = 12
ONE_CLUSTER = message("The rows that it rests on all belong to one cluster.")
NO_SPREAD = message("Its estimated variance is 0, and an interval of no width would mislead.")
AT_ITS_LIMIT = message("The value is at the end of its scale, where this interval does not exist.")


def cluster_sums(rows: Rows, values: Numbers) -> Floats:
    """Of weight times value, for every cluster of the whole sample."""
    weighted = values if rows.weights is None else values * rows.weights
    count = rows.sample.design.clusters or len(rows.sample.truth)
    if rows.sample.clusters is None and len(weighted) == count:
        return np.asarray(weighted, float)
    return np.bincount(rows.clusters, weighted, count).astype(float, copy=False)


def kish_size(weights: Floats) -> float:
    """As many rows of equal weight would give a mean as precisely (Kish, 1965)."""
    return float(weights.sum() ** 2 / np.square(weights).sum())


def moment(estimate: Estimate, power: int) -> float:
    """The sum of the influence values' squares or cubes."""
    values = estimate.influence
    assert values is not None
    total = 0.0
    for start in range(0, len(values), SCORES_AT_ONCE):  # in pieces that stay in the cache
        part = values[start : start + SCORES_AT_ONCE]
        times = 1 if estimate.times is None else estimate.times[start : start + SCORES_AT_ONCE]
        total += (part * part * times if power == 2 else part * part * part * times).sum()
    return float(total)


def with_variance(estimate: Estimate, clusters: float) -> Estimate:
    variance = moment(estimate, 2) * clusters / (clusters - 1) if clusters > 1 else nan
    return replace(estimate, variance=variance)


def linearised(
    rows: Rows, value: float, of: Influence, clusters: Flags | None = None, *, by_row: bool = True
) -> Estimate:
    """`clusters` are those that it rests on, if not all. A comparison needs it `by_row`."""
    times = None
    if rows.plain and not by_row and of.possible is not None and of.counts is not None:
        influence, times = of.possible.ravel(), of.counts.ravel()
        count = float(times.sum())
    else:
        each = of.of_rows()
        if rows.variant == "prevalence" and rows.group is None:
            # The classes' shares are given, and so add no variance.
            size = len(rows.sample.classes)
            means = rows.reweighted(each).sums(rows.truth, size) / rows.sums(rows.truth, size)
            of, each = _centred(rows, of, each), each - means[rows.truth]
        influence = cluster_sums(rows, each)
        clusters = _clusters_of(rows) if clusters is None else clusters
        count = int(np.count_nonzero(clusters))
    found = Estimate(value, nan, count - 1, of.scale, of.limits, influence, clusters, times)
    found = with_variance(found, count)
    return replace(found, one_more=_one_more(rows, of, found), counted=of.counted)


def _clusters_of(rows: Rows) -> Flags:
    return rows.once("clusters", lambda: cluster_sums(rows, np.ones(len(rows.truth))) > 0)


def _strata(rows: Rows, of: Influence) -> Numbers:
    return (of.strata() if of.strata else rows.truth).astype(np.intp)


def _centred(rows: Rows, of: Influence, each: Floats) -> Influence:
    if of.possible is None:
        return of
    strata, size = _strata(rows, of), len(of.possible)
    means = np.nan_to_num(rows.reweighted(each).sums(strata, size) / rows.sums(strata, size))
    return of._replace(possible=of.possible - means[:, None])


def _one_more(rows: Rows, of: Influence, estimate: Estimate) -> Limits:
    assert estimate.influence is not None
    moves = [np.zeros(1)]
    if of.possible is None:
        moves.append(estimate.influence)
    else:
        if rows.sample.clusters is not None:
            # Half of the most extreme cluster that was seen; of few, the whole.
            moves.append(estimate.influence / (1 if len(estimate.influence) <= FEW_CLUSTERS else 2))
        weights = 1 if rows.plain else _weight_of_one_more(rows, of, estimate)[:, None]
        moves.append(of.possible * weights)
    return float(min(map(np.min, moves))), float(max(map(np.max, moves)))


def _weight_of_one_more(rows: Rows, of: Influence, estimate: Estimate) -> Floats:
    """In each stratum. Rows of a cluster tend to come together, so it lies between the weight of a
    row and that of a cluster: their geometric mean, or a whole cluster if none varies at all."""
    assert of.possible is not None
    size, strata = len(of.possible), _strata(rows, of)
    key = "weights of strata", size, blake2b(strata.astype(np.min_scalar_type(size))).digest()
    of_row, of_cluster = rows.once(key, lambda: _weights_of_strata(rows, strata, size))
    varies = estimate.variance > LEAST_ERROR**2
    found = np.sqrt(of_row * of_cluster) if varies else of_cluster
    return np.nan_to_num(found, nan=np.nanmax(found))  # a stratum with no rows could have any


def _weights_of_strata(rows: Rows, strata: Numbers, size: int) -> tuple[Floats, Floats]:
    """In each, the weight of a row and of a cluster, both as means weighted by themselves."""
    weights = np.ones(len(strata)) if rows.weights is None else rows.weights
    totals = np.bincount(strata, weights, size)
    of_row = np.bincount(strata, weights * weights, size) / totals
    if rows.sample.clusters is None:
        return of_row, of_row
    from scipy.sparse import csr_array  # slow to import, and only clusters need it

    sums = csr_array((weights, (rows.clusters, strata)))
    return of_row, np.bincount(sums.indices, sums.data * sums.data, size) / totals


def difference(one: Estimate, other: Estimate, *, paired: bool = False) -> Estimate:
    """Clusters that the two share count as dependent. `paired` estimates share all their rows."""
    assert one.influence is not None and one.clusters is not None
    assert other.influence is not None and other.clusters is not None
    influence, clusters = one.influence - other.influence, one.clusters | other.clusters
    (down, up), (other_down, other_up) = one.one_more, other.one_more
    one_more = min(down, -other_up), max(up, -other_down)
    if paired:  # one more row on which the two disagree
        step = max(up - down, other_up - other_down)
        if not one.counted:  # scores that move together can disagree only a little
            apart, both = float(influence @ influence), moment(one, 2) + moment(other, 2)
            step *= sqrt(min(apart / both, 1)) if both > LEAST_ERROR**2 else 1
            step = max(step * 0.75, float(np.abs(influence).max()))
        one_more = -step, step
    span = one.limits[1] - one.limits[0]
    found = Estimate(
        one.value - other.value,
        nan,
        min(one.degrees_of_freedom, other.degrees_of_freedom),
        limits=(-span, span),
        influence=influence,
        clusters=clusters,
        one_more=one_more,
    )
    return with_variance(found, int(np.count_nonzero(clusters)))


def ratio_of(one: Estimate, other: Estimate) -> Estimate:
    """Of two positive estimates, on the log scale."""
    assert one.influence is not None and other.influence is not None
    value = one.value / other.value
    relative = (
        replace(each, influence=influence * (value / each.value))
        for each, influence in ((one, one.influence), (other, other.influence))
    )
    return replace(difference(*relative), value=value, scale="log", limits=(0, inf))


def quantile(estimate: Estimate, level: float) -> float:
    only_if(estimate.degrees_of_freedom > 0, ONE_CLUSTER)
    if isinf(estimate.degrees_of_freedom):
        return normal_quantile(level)
    return t_quantile(level, estimate.degrees_of_freedom)


def upper_tail(estimate: Estimate, statistic: float) -> float:
    degrees = estimate.degrees_of_freedom
    return float(ndtr(-statistic) if isinf(degrees) else stdtr(degrees, -statistic))


def standard_error(estimate: Estimate) -> float:
    only_if(estimate.degrees_of_freedom > 0, ONE_CLUSTER)
    only_if(estimate.variance > LEAST_ERROR**2, NO_SPREAD)
    return sqrt(estimate.variance)


def clipped(estimate: Estimate, bounds: Numbers) -> Interval:
    lower, upper = np.clip(bounds, *estimate.limits)
    return float(lower), float(upper)


def wald(estimate: Estimate, level: float) -> Interval:
    """The value give or take a quantile times its standard error, on the estimate's scale."""
    value, margins = estimate.value, np.array([-1, 1]) * standard_error(estimate)
    margins *= quantile(estimate, level)
    if estimate.scale == "identity":
        return clipped(estimate, value + margins)
    only_if(0 < value < (inf if estimate.scale == "log" else 1), AT_ITS_LIMIT)
    if estimate.scale == "log":
        return clipped(estimate, value * np.exp(margins / value))
    return clipped(estimate, expit(logit(value) + margins / (value * (1 - value))))


def wald_p_value(estimate: Estimate) -> float:
    """Two-sided, against 0."""
    return 2 * upper_tail(estimate, abs(estimate.value) / standard_error(estimate))


def _with_one_more(estimate: Estimate, side: int, cubes: float) -> tuple[float, float, float]:
    """The shift, standard error and sixth of the skewness towards that side, with one more row."""
    only_if(estimate.degrees_of_freedom > 0, ONE_CLUSTER)
    step = abs(estimate.one_more[side > 0])
    error = sqrt(estimate.variance + step * step)
    cubes = max(side * cubes + step**3, 0)
    return step, error, cubes / error**3 / 3 if error > LEAST_ERROR else 0


def cautious(estimate: Estimate, level: float) -> Interval:
    """For small samples, whose variance is smallest just when the value is furthest off.

    Each bound allows for one more row of the least favourable kind, as in Fay and Feuer (1997), and
    for skewness by Cornish and Fisher's first term. For a rare count this is close to the exact
    Poisson bound.
    """
    q, cubes, margins = quantile(estimate, level), moment(estimate, 3), []
    for side in (-1, 1):
        step, error, skew = _with_one_more(estimate, side, cubes)
        margins.append(side * max(step + error * (q + skew * (q * q - 1)), 0))
    only_if(margins[1] - margins[0] > LEAST_ERROR, NO_SPREAD)
    return clipped(estimate, estimate.value + np.array(margins))


def cautious_tail(estimate: Estimate) -> float:
    """The one-sided p-value at which a cautious bound reaches 0."""
    if abs(estimate.value) <= LEAST_ERROR:
        return 1.0
    step, error, skew = _with_one_more(
        estimate, -1 if estimate.value > 0 else 1, moment(estimate, 3)
    )
    only_if(error > LEAST_ERROR, NO_SPREAD)
    distance = (abs(estimate.value) - step) / error + skew
    return upper_tail(estimate, 2 * distance / (1 + sqrt(max(1 + 4 * skew * distance, 0))))


def guard_level(level: float, *, exact: bool = False) -> float:
    """No bound may miss more than twice as often as it says, so a 95% interval holds the exact 90%
    one. A cautious interval is approximate, and is held at 92% to leave room for that."""
    return max(1 - (1 - level) * (2 if exact else LENIENCE), level / 2)


def unclipped(estimate: Estimate) -> Estimate:
    return replace(estimate, limits=UNBOUNDED)
