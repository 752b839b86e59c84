"""Observed against predicted, in tenths and in a moving window."""

from itertools import pairwise

import numpy as np

from parity.engine.classification.tallies import Tallies
from parity.engine.classification.tallies.curve import Curve
from parity.engine.inference.binomial import normal_quantile, t_quantile, wilson
from parity.engine.inference.estimates import LEAST_ERROR, kish_size
from parity.engine.inference.shares import Share
from parity.engine.registry import of_tallies
from parity.engine.undefined import Numbers, Undefined
from parity.model.sample import Floats

BINS = 10
WINDOWS = 21


def rows_below(curve: Curve) -> Numbers:
    return curve.true_negatives + (curve.positives - curve.true_positives)


def tenths(below: Numbers) -> Numbers:
    """The points of a curve that part its rows into tenths. Tied rows stay together."""
    return np.unique(np.searchsorted(below, -(-int(below[-1]) * np.arange(BINS + 1) // BINS)))


def _by_rows(tallies: Tallies) -> Curve:
    return tallies.curve if tallies.rows.weights is None else tallies.ranking.curve


@of_tallies
def calibration_curve(tallies: Tallies) -> Floats:
    """For each tenth of the rows: mean probability, observed share, and its interval."""
    curve, rows, bins = tallies.curve, tallies.rows, []
    sizes = curve.cases + curve.controls
    for start, end in pairwise(tenths(rows_below(_by_rows(tallies)))):
        if rows.plain:
            share = Share(curve.cases[start:end].sum(), sizes[start:end].sum())
        else:
            ranks = tallies.ranking.row_ranks
            share = Share.of(rows, tallies.ranking.row_is_case, (ranks >= start) & (ranks < end))
        try:
            lower, upper, _ = share.bounds(tallies.settings)
        except Undefined:
            lower = upper = np.nan
        mean = (curve.scores[start:end] * sizes[start:end]).sum() / share.total
        bins.append((mean, share.value, lower, upper))
    return np.array(bins)


@of_tallies
def calibration_smooth(tallies: Tallies) -> Floats:
    """Both axes are means over the same window, so a calibrated model stays on the diagonal."""
    curve, below = tallies.curve, rows_below(_by_rows(tallies))
    count, ranks = int(below[-1]), below[:-1] + below[1:]  # twice the middle rank of each score
    reach = round(2 * count * max(0.1, 0.7 * count**-0.2))
    middles = below.searchsorted((count - 1) * np.arange(WINDOWS) // (WINDOWS - 1), "right") - 1
    sizes, points = curve.cases + curve.controls, []
    for centre in ranks[np.unique(middles)]:
        start, end = ranks.searchsorted([centre - reach + 1, centre + reach])
        distance = np.abs(ranks[start:end] - centre) / reach
        kernel = 1 - distance * distance * distance
        kernel *= kernel * kernel
        weights = kernel * sizes[start:end]
        mean, total = (weights * curve.scores[start:end]).sum(), weights.sum()
        share = min((kernel * curve.cases[start:end]).sum() / total, 1)
        if tallies.rows.plain:
            size, z = total**2 / (kernel * weights).sum(), normal_quantile(tallies.settings.level)
        else:
            size, z = _designed(
                tallies, np.repeat(kernel, np.diff(below[start : end + 1])), below[start], share
            )
        bounds = (z, z) if np.isnan(z) else wilson(share * size, size, z)
        points.append((mean / total, share, *bounds))
    return np.array(points)


def _designed(tallies: Tallies, kernel: Floats, first: int, share: float) -> tuple[float, float]:
    """A window's effective size and quantile: Kish's size, less what its clusters share."""
    rows, ranking, inside = tallies.rows, tallies.ranking, slice(first, first + len(kernel))
    members = ranking.order[inside]
    weights = kernel if rows.weights is None else kernel * rows.weights[members]
    rarer = ranking.is_case[inside] ^ (share > 0.5)  # 1 less a share near 1 keeps few digits
    residuals = weights * (rarer - weights[rarer].sum() / weights.sum())
    clusters = rows.clusters[members]
    apart, together = np.square(residuals).sum(), np.square(np.bincount(clusters, residuals)).sum()
    of_clusters = np.bincount(clusters, weights).astype(float)
    varies = apart > (LEAST_ERROR * weights.sum()) ** 2
    size = kish_size(weights) / max(1, together / apart) if varies else kish_size(of_clusters)
    return size, t_quantile(tallies.settings.level, int(np.count_nonzero(of_clusters)) - 1)
