"""Measures of ROC curves."""

from bisect import bisect_left
from math import sqrt

import numpy as np
from scipy.special import ndtr, ndtri

from parity.engine.classification.areas import partial_area, sensitivity_at
from parity.engine.classification.tallies import Tallies
from parity.engine.classification.tallies.curve import Curve
from parity.engine.classification.tallies.rows import Rows
from parity.engine.registry import of_corners, of_curve, of_rows, of_tallies
from parity.engine.undefined import Numbers, only_if, ratio
from parity.model.message import message
from parity.model.sample import Floats

BAND_SPECIFICITIES = np.arange(51) / 50
TENTHS = np.arange(1, 11) / 10
SMOOTH_POINTS = 512
NOT_SMOOTHABLE = message("The curve has too few inner points to fit a line through.")
ONE_CLASS = message("Only one class occurs in the truth.")


@of_corners
def auc(curve: Curve) -> Numbers:
    return curve.auc


@of_corners
def controls(curve: Curve) -> Numbers:
    return curve.negatives


@of_corners
def gini(curve: Curve) -> Numbers:
    return 2 * curve.auc - 1


@of_corners
def ks(curve: Curve) -> Numbers:
    exists, gaps = curve.exists(), []
    for part in curve.stretches():
        sums = part.true_negatives.T / curve.negatives
        sums += part.true_positives.T / curve.positives
        gaps += [sums.max(axis=0) - 1, 1 - sums.min(axis=0)]
    return exists * np.max(gaps, axis=0)


@of_curve
def roc_curve(curve: Curve) -> Floats:
    return curve.points


@of_curve
def roc_thresholds(curve: Curve) -> Floats:
    curve.exists()
    return curve.thresholds[:, None]


@of_curve
def gains(curve: Curve) -> Floats:
    curve.exists()
    hits, cleared = curve.true_positives[::-1], curve.true_negatives[::-1]

    def called(point: Numbers) -> Numbers:
        return (hits[point] + (curve.negatives - cleared[point])) / (hits[-1] + curve.negatives)

    after = np.array([bisect_left(range(len(hits) - 1), tenth, key=called) for tenth in TENTHS])
    near = np.union1d(after - 1, after)  # a long curve is read only around the tenths
    found = np.interp(TENTHS, called(near), hits[near] / curve.positives)
    return np.column_stack([TENTHS, found, found / TENTHS, np.diff(found, prepend=0) * 10])


@of_corners
def roc_band(curve: Curve) -> Numbers:
    """What the band is made of: the sensitivity at each of its specificities."""
    found, cleared = curve.true_positives, curve.true_negatives
    rates = sensitivity_at(found, cleared, BAND_SPECIFICITIES, curve.slack)
    return (curve.exists() * rates.T).T


@of_tallies
def partial_auc(tallies: Tallies) -> Numbers:
    curve, limits = tallies.corners, tallies.settings.partial_auc
    assert limits
    return curve.exists() * partial_area(curve.true_positives, curve.true_negatives, limits)


@of_tallies
def partial_auc_corrected(tallies: Tallies) -> Numbers:
    """McClish (1989): rescaled so that the diagonal has 0.5 and a perfect curve 1."""
    assert tallies.settings.partial_auc
    low, high = tallies.settings.partial_auc
    perfect = high - low
    diagonal = perfect * (1 - (low + high) / 2)
    return (1 + (partial_auc(tallies) - diagonal) / (perfect - diagonal)) / 2


@of_rows
def hand_till_auc(rows: Rows) -> Numbers:
    """Hand and Till (2001). Each class's ranking gives its AUC against every other at once."""
    classes = len(rows.sample.classes)
    sizes, total = rows.sums(rows.truth, classes), 0.0
    for event in range(classes):
        wins = rows.curve(event).outscoring.take(rows.ranking(event).row_ranks, axis=-1)
        areas = rows.reweighted(wins).sums(rows.truth, classes) / (2 * sizes * sizes[..., [event]])
        total += np.nansum(np.delete(areas, event, axis=-1), axis=-1)
    present = np.count_nonzero(sizes, axis=-1)
    return ratio(total, present * (present - 1), ONE_CLASS)


def _binormal(curve: Curve) -> tuple[float, float]:
    """A binormal curve is a straight line in probits (Hanley, 1988)."""
    inner = curve.points[((curve.points > 0) & (curve.points < 1)).all(axis=1)]
    only_if(len(inner) and np.ptp(inner, axis=0).all(), NOT_SMOOTHABLE)
    y, x = ndtri(inner.T)
    slope = float((x - x.mean()) @ (y - y.mean()) / np.square(x - x.mean()).sum())
    return float(y.mean() - slope * x.mean()), slope


@of_curve
def binormal_intercept(curve: Curve) -> float:
    return _binormal(curve)[0]


@of_curve
def binormal_slope(curve: Curve) -> float:
    return _binormal(curve)[1]


@of_curve
def smooth_auc(curve: Curve) -> Numbers:
    intercept, slope = _binormal(curve)
    return ndtr(intercept / sqrt(1 + slope * slope))


@of_curve
def smooth_roc_curve(curve: Curve) -> Floats:
    intercept, slope = _binormal(curve)
    sensitivities = np.linspace(1, 0, SMOOTH_POINTS)
    return np.column_stack([ndtr(intercept + slope * ndtri(sensitivities)), sensitivities])
