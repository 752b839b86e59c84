"""The smooth calibration curve, the errors that are read off it or off bins, and their intervals.

These errors are means of absolute gaps. Noise alone makes them positive, and no normal or
bootstrap interval holds its level near 0. Their intervals here allow for the worst case instead.
"""

from collections.abc import Callable
from functools import partial
from math import pi, sqrt
from typing import NamedTuple

import numpy as np

from parity.engine.classification import calibration_error as error
from parity.engine.classification.lowess import Windows
from parity.engine.classification.tallies import Tallies
from parity.engine.inference.binomial import normal_quantile, t_quantile
from parity.engine.inference.estimates import ONE_CLUSTER
from parity.engine.registry import MEASURES, of_tallies
from parity.engine.study import Answer, Study, modifier
from parity.engine.undefined import NO_ROWS, Numbers, Undefined, only_if
from parity.model.message import message
from parity.model.sample import Floats, Integers
from parity.model.task import Work

TOO_SPARSE = message("The groups expect too few of their rarer outcome for the χ² distribution.")
Test = Callable[[Floats, Floats], tuple[float, float]]

POINTS_DRAWN = 100
CELLS = 200
"""For the curve's standard error, the probabilities are rounded up to so many quantiles."""
LOOKS = 12
"""The whole curve strays about as far as the worst of so many independent points."""


class Forecasts(NamedTuple):
    p: Floats
    y: Floats
    weights: Floats | None
    clusters: Integers | None

    @property
    def each_weight(self) -> Floats:
        return np.ones_like(self.p) if self.weights is None else self.weights

    def quantile(self, level: float) -> float:
        if self.clusters is None:
            return normal_quantile(level)
        clusters = np.count_nonzero(np.bincount(self.clusters))
        only_if(clusters > 1, ONE_CLUSTER)
        return t_quantile(level, int(clusters) - 1)

    def covariances(self, cells: Integers, residuals: Floats, count: int) -> Floats:
        """Of the cells' weighted sums of the residuals, with rows of one cluster as dependent."""
        weighted = self.each_weight * residuals
        if self.clusters is None:
            return np.diag(np.bincount(cells, weighted * weighted, count))
        from scipy.sparse import csr_array  # slow to import, and only clusters need it

        sums = csr_array((weighted, (self.clusters, cells)), (self.clusters.max() + 1, count))
        return np.asarray((sums.T @ sums).toarray())


def forecasts(tallies: Tallies) -> Forecasts:
    """Of the class against the rest, in the order of the probabilities."""
    rows = tallies.rows
    only_if(len(rows.truth), NO_ROWS)
    if rows.plain:
        curve = tallies.curve
        if len(curve.scores) == len(rows.truth):  # no ties
            return Forecasts(curve.scores, curve.cases.astype(float), None, None)
        counts = np.column_stack([curve.controls, curve.cases]).ravel()
        y = np.tile([0.0, 1.0], len(curve.scores)).repeat(counts)
        return Forecasts(curve.scores.repeat(curve.cases + curve.controls), y, None, None)
    ranking = tallies.ranking
    weights = None if rows.weights is None else rows.weights[ranking.order] / rows.weights.mean()
    clusters = None if rows.sample.clusters is None else rows.clusters[ranking.order]
    return Forecasts(ranking.scores, ranking.is_case.astype(float), weights, clusters)


class Smooth(NamedTuple):
    curve: Floats
    """A row for each anchor: the probability, the fit, and its pointwise interval."""
    errors: dict[str, Numbers]
    lower: dict[str, Numbers] | None
    upper: dict[str, Numbers] | None
    """None if all rows belong to one cluster."""


def smooth(tallies: Tallies) -> Smooth:
    key = "smooth calibration", tallies.event
    return tallies.rows.once(key, lambda: _smooth(forecasts(tallies), tallies.settings.level))


def _smooth(rows: Forecasts, level: float) -> Smooth:
    windows = Windows.of(rows.p)
    anchors, fit = windows.anchors, windows.fit(rows.p, rows.y, rows.weights)
    gaps = np.abs(np.interp(rows.p, anchors, fit) - rows.p)
    errors = error.summaries(gaps, rows.weights)
    if rows.clusters is not None and np.ptp(rows.clusters) == 0:
        return Smooth(
            np.column_stack([anchors, fit, fit * np.nan, fit * np.nan]), errors, None, None
        )
    spread = _standard_errors(rows, windows, fit)
    # The upper bound needs the band to hold where the gap is; the lower, everywhere at once.
    pointwise, everywhere = rows.quantile(level), rows.quantile(1 - (1 - level) / LOOKS)
    of_rows = np.interp(rows.p, anchors, spread)
    band = np.clip([fit - pointwise * spread, fit + pointwise * spread], 0, 1)
    return Smooth(
        np.column_stack([anchors, fit, *band]),
        errors,
        error.summaries(np.maximum(gaps - everywhere * of_rows, 0), rows.weights),
        error.summaries(np.minimum(gaps + pointwise * of_rows, 1), rows.weights),
    )


def _standard_errors(rows: Forecasts, windows: Windows, fit: Floats) -> Floats:
    """The larger of two: from the residuals, and from the binomial variance of the outcomes."""
    quantiles = rows.p[(len(rows.p) - 1) * np.arange(CELLS) // CELLS]
    knots, weights = np.union1d(quantiles, windows.anchors), rows.each_weight
    cells, size = knots.searchsorted(rows.p), len(knots)
    smoother = windows.smoother(knots, np.bincount(cells, weights, size).astype(float))
    fitted = np.interp(knots, windows.anchors, fit).clip(0, 1)
    covariances = rows.covariances(cells, rows.y - fitted[cells], size)
    observed = ((smoother @ covariances) * smoother).sum(axis=1)
    squares = smoother**2 * np.bincount(cells, weights * weights, size)
    binomial = squares @ np.maximum(knots * (1 - knots), fitted * (1 - fitted))
    # As if one more outcome had gone the other way, so that no events still leave a doubt.
    return np.asarray(np.sqrt(np.maximum(observed, binomial) + squares.sum(axis=1) ** 2))


@of_tallies
def calibration_lowess(tallies: Tallies) -> Floats:
    """At evenly spaced points. The anchors are rows' scores, which results must not give away."""
    anchors, *lines = smooth(tallies).curve.T
    if not (extent := anchors[-1] - anchors[0]):
        return smooth(tallies).curve
    along, known = (np.arange(POINTS_DRAWN) + 0.5) / POINTS_DRAWN, (anchors - anchors[0]) / extent
    drawn = (np.interp(along, known, line) for line in lines)
    return np.column_stack([anchors[0] + along * extent, *drawn])


def _of_smooth(name: str, tallies: Tallies) -> Numbers:
    return smooth(tallies).errors[name]


MEASURES.update({name: partial(_of_smooth, name) for name in ("ici", "e50", "e90", "emax")})


def _binned(tallies: Tallies) -> tuple[Forecasts, Integers]:
    """Of two classes, the positive one's probability. Of more, that of the top label."""
    rows = tallies.rows
    only_if(len(rows.truth), NO_ROWS)
    if rows.sample.binary:
        p, y = rows.scores, (rows.truth == 0).astype(float)
    else:
        p, y = error.top_label(rows.scores, rows.truth)
    weights = None if rows.weights is None else rows.weights / rows.weights.mean()
    clusters = None if rows.sample.clusters is None else rows.clusters
    bins = rows.unweighted.once("bins", lambda: error.equal_width_bins(p).astype(np.int8))
    return Forecasts(p, y, weights, clusters), bins.astype(np.int64)


@of_tallies
def ece(tallies: Tallies) -> Numbers:
    rows, bins = _binned(tallies)
    return np.abs(np.bincount(bins, rows.each_weight * (rows.y - rows.p))).sum() / len(bins)


def ece_bounds(tallies: Tallies) -> tuple[float, float]:
    """The margin holds for any signs of the bins' true gaps. The lower bound also gives up what
    noise alone would add to the estimate."""
    (rows, bins), value = _binned(tallies), ece(tallies)
    covariances = np.abs(rows.covariances(bins, rows.y - rows.p, error.BINS))
    binomial = np.bincount(bins, rows.each_weight**2 * rows.p * (1 - rows.p), error.BINS)
    variances = np.maximum(covariances.diagonal(), binomial)
    np.fill_diagonal(covariances, variances)
    # The 1 is a further outcome gone the other way, as for the smooth curve.
    margin = rows.quantile(tallies.settings.level) * sqrt(covariances.sum() + 1) / len(bins)
    noise = sqrt(2 / pi) * np.sqrt(variances).sum() / len(bins)
    return max(value - noise - margin, 0), min(value + margin, 1)


@modifier
def calibration_bounds(study: Study, work: Work) -> Answer:
    tallies = study.tallies(work)
    if work.measure == "ece":
        return dict(zip(("lower", "upper"), ece_bounds(tallies), strict=True))
    found = smooth(tallies)
    if not (found.lower and found.upper):
        raise Undefined(ONE_CLUSTER)
    return {"lower": found.lower[work.measure], "upper": found.upper[work.measure]}


@of_tallies
def reliability_curve(tallies: Tallies) -> Floats:
    """For each bin that has rows: mean confidence, accuracy, and its share of the rows."""
    rows, bins = _binned(tallies)
    total, confidence, right = (
        np.bincount(bins, rows.each_weight * x) for x in (1, rows.p, rows.y)
    )
    return np.column_stack([confidence / total, right / total, total / len(bins)])[total > 0]


def _tested(tallies: Tallies, test: Test) -> tuple[float, float]:
    return tallies.rows.once((test, tallies.event), lambda: test(*forecasts(tallies)[:2]))


def _part_of(test: Test, part: int, tallies: Tallies) -> float:
    return _tested(tallies, test)[part]


MEASURES.update(
    spiegelhalter_z=partial(_part_of, error.spiegelhalter_test, 0),
    spiegelhalter_p_value=partial(_part_of, error.spiegelhalter_test, 1),
    hosmer_lemeshow=partial(_part_of, error.hosmer_lemeshow_test, 0),
)


@of_tallies
def hosmer_lemeshow_p_value(tallies: Tallies) -> Numbers:
    p_value = _part_of(error.hosmer_lemeshow_test, 1, tallies)
    return p_value * only_if(error.enough_expected(forecasts(tallies).p), TOO_SPARSE)
