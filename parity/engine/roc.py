"""Summaries of ROC curves."""

from collections.abc import Sequence
from math import exp, sqrt

import numpy as np
from scipy.special import ndtr, ndtri

from parity.engine.areas import mcclish, partial_area
from parity.engine.curve import Curve, Ranking
from parity.engine.delong import auc_interval
from parity.engine.proportions import normal_quantile
from parity.engine.undefined import Number, Undefined, Values, all_of
from parity.model.message import message
from parity.model.sample import Codes

SMOOTH_POINTS = 512
NOT_SMOOTHABLE = Undefined(message("The curve has too few inner points to fit a line through."))
NO_POWER = Undefined(message("The formula needs an AUC above 0.5 and below 1."))
ONE_CLASS = Undefined(message("Only one class occurs in the truth."))


def area_statistics(curve: Curve, level: float) -> Values:
    return {"auc": curve.missing_side or curve.auc, **auc_interval(curve, level)}


def score_statistics(curve: Curve, limits: tuple[float, float] | None) -> Values:
    if why := curve.missing_side:
        return all_of("gini ks partial_auc partial_auc_corrected", why)
    sums = curve.points[:, 0] + curve.points[:, 1]
    values: Values = {"gini": 2 * curve.auc - 1, "ks": float(max(sums.max() - 1, 1 - sums.min()))}
    if limits:
        area = partial_area(curve.true_positives[None], curve.true_negatives[None], limits)
        values["partial_auc"] = float(area[0])
        values["partial_auc_corrected"] = float(mcclish(area, limits)[0])
    return values


def hand_till(rankings: Sequence[Ranking], truth: Codes) -> Number:
    """Hand and Till (2001). Each class's ranking gives its AUC against every other at once."""
    sizes = np.bincount(truth, minlength=len(rankings))
    present = np.flatnonzero(sizes)
    if len(present) < 2:
        return ONE_CLASS
    total = 0.0
    for event in present:
        ranking = rankings[int(event)]
        wins = np.bincount(truth, ranking.curve.outscoring[ranking.row_ranks], len(rankings))
        others = present[present != event]
        total += float((wins[others] / (2 * sizes[event] * sizes[others])).sum())
    return total / (len(present) * (len(present) - 1))


def binormal(curve: Curve) -> Values:
    """A binormal curve is a straight line in probits (Hanley, 1988)."""
    statistics = "smooth_auc binormal_intercept binormal_slope smooth_roc_curve"
    if why := curve.missing_side:
        return all_of(statistics, why)
    inner = curve.points[((curve.points > 0) & (curve.points < 1)).all(axis=1)]
    if not len(inner) or not np.ptp(inner, axis=0).all():
        return all_of(statistics, NOT_SMOOTHABLE)
    y, x = ndtri(inner.T)
    slope = float((x - x.mean()) @ (y - y.mean()) / np.square(x - x.mean()).sum())
    intercept = float(y.mean() - slope * x.mean())
    sensitivities = np.linspace(1, 0, SMOOTH_POINTS)
    specificities = ndtr(intercept + slope * ndtri(sensitivities))
    return {
        "smooth_auc": float(ndtr(intercept / sqrt(1 + slope * slope))),
        "binormal_intercept": intercept,
        "binormal_slope": slope,
        "smooth_roc_curve": np.column_stack([specificities, sensitivities]),
    }


def power(curve: Curve, level: float, wanted: float) -> Values:
    """Obuchowski, Lieber and Wians (2004), equations 2 and 3, with their rounded constants."""
    statistics = "power power_cases power_controls"
    if why := curve.missing_side:
        return all_of(statistics, why)
    if not 0.5 < curve.auc < 1:
        return all_of(statistics, NO_POWER)
    controls_per_case = curve.negatives / curve.positives
    a_squared = float(1.414 * ndtri(curve.auc)) ** 2
    spread = sqrt(
        0.0099 * exp(-a_squared / 2) * (5 * a_squared + 8 + (a_squared + 8) / controls_per_case)
    )
    null_margin = normal_quantile(level) * sqrt(0.0792 * (1 + 1 / controls_per_case))
    gain = curve.auc - 0.5
    cases = float((null_margin + ndtri(wanted) * spread) / gain) ** 2
    return {
        "power": float(ndtr((sqrt(curve.positives) * gain - null_margin) / spread)),
        "power_cases": cases,
        "power_controls": cases * controls_per_case,
    }
