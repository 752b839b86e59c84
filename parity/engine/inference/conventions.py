"""Other tools' methods for an interval or area. They explain a claim, and are never a check."""

from itertools import combinations
from math import exp, nan, pi, sqrt

import numpy as np
from scipy.special import bdtr, betaincinv, chdtrc, expit, logit

from parity.engine.inference.binomial import Interval, normal_quantile, wilson
from parity.model.sample import Flags, Floats


def of_a_proportion(hits: int, total: int, level: float) -> dict[str, Interval]:
    z, tail = normal_quantile(level), (1 - level) / 2

    def wald(hits: float, total: float) -> Interval:
        half = z * sqrt(hits * (total - hits) / total) / total
        return hits / total - half, hits / total + half

    # Newcombe (1998), method 4: Wilson's bounds for half a case fewer and half a case more.
    shift = min(0.5, abs(hits - total / 2))
    lower, upper = betaincinv(hits + 0.5, total - hits + 0.5, [tail, 1 - tail])
    return {
        "wald": wald(hits, total),
        "corrected": (
            wilson(max(hits - shift, 0), total, z)[0],
            wilson(min(hits + shift, total), total, z)[1],
        ),
        "agresti_coull": wald(hits + z * z / 2, total + z * z),
        "jeffreys": (float(lower), float(upper)),
    }


def of_an_auc(
    auc: float, variance: float, cases: float, controls: float, level: float
) -> dict[str, Interval]:
    """`variance` is DeLong's."""
    z, found = normal_quantile(level), {}
    if 0 < auc < 1:
        centre, half = logit(auc), z * sqrt(variance) / (auc * (1 - auc))
        found["logit"] = float(expit(centre - half)), float(expit(centre + half))
    # Hanley and McNeil (1982), equation 1.
    spread = (
        auc * (1 - auc)
        + (cases - 1) * (auc / (2 - auc) - auc * auc)
        + (controls - 1) * (2 * auc * auc / (1 + auc) - auc * auc)
    )
    half = z * sqrt(max(spread, 0) / (cases * controls))
    return found | {"hanley_mcneil": (auc - half, auc + half)}


def mcnemar_p_values(few: float, many: float) -> dict[str, float]:
    """Of the two counts of discordant rows."""
    return {
        "exact": min(1, 2 * float(bdtr(few, int(few + many), 0.5))),
        "uncorrected": float(chdtrc(1, (many - few) ** 2 / (few + many))),
    }


def moments_tau2(values: Floats, variances: Floats) -> float:
    """DerSimonian and Laird (1986)."""
    fixed = 1 / variances
    q = fixed @ (values - np.average(values, weights=fixed)) ** 2
    return max(0, float((q - len(values) + 1) / (fixed.sum() - fixed @ fixed / fixed.sum())))


def auc_of_class_numbers(counts: Floats) -> float:
    """With the predicted class's number as the score, as pROC's multiclass.roc takes it: the mean
    over pairs, each read in the direction of its medians."""

    def median(row: Floats) -> float:
        middle = (row.sum() + 1) // 2, row.sum() // 2 + 1
        return float(np.searchsorted(row.cumsum(), middle).mean())

    areas = []
    for first, second in combinations([row for row in counts if row.any()], 2):
        area = float(second @ (first.cumsum() - first / 2)) / (first.sum() * second.sum())
        areas.append(area if median(first) <= median(second) else 1 - area)
    return float(np.mean(areas)) if areas else nan


def direction_by_medians(scores: Floats | None, is_case: Flags) -> str | None:
    """The direction that pROC takes when it is left to choose."""
    if scores is None or is_case.all() or not is_case.any():
        return None
    with np.errstate(over="ignore"):
        return "higher" if np.median(scores[~is_case]) <= np.median(scores[is_case]) else "lower"


def error_between_draws(width: float, level: float, resamples: int) -> float:
    """The standard error of the difference between two draws of a bootstrap bound. A quantile of
    B replicates has the standard error √(p (1 − p) / B) over their density."""
    tail, z = (1 - level) / 2, normal_quantile(level)
    density = exp(-z * z / 2) / sqrt(2 * pi)
    return sqrt(2 * tail * (1 - tail) / resamples) * width / (2 * z) / density
