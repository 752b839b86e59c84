"""DeLong, DeLong and Clarke-Pearson (1988): the variance of an AUC and tests between two."""

from math import sqrt

import numpy as np
from scipy.special import ndtr, stdtr

from parity.engine.curve import Curve, Ranking
from parity.engine.proportions import normal_quantile
from parity.engine.undefined import Number, Undefined, Values, all_of, bounds
from parity.model.message import message
from parity.model.sample import Floats, Integers

TOO_FEW = Undefined(message("It needs at least two positives and two negatives."))
NO_VARIANCE = Undefined(message("The difference has an estimated variance of 0: no test exists."))
ONE_SIDED_GROUP = Undefined(message("One of the two groups lacks positives or negatives."))
TOO_ALIKE = Undefined(
    message("The two models rank the rows so nearly alike that R's test is lost to rounding.")
)


def too_few(*curves: Curve) -> Undefined | None:
    for curve in curves:
        if min(curve.positives, curve.negatives) < 2:
            return (curve.missing_side if len(curves) == 1 else None) or TOO_FEW
    return None


def variance(curve: Curve) -> float:
    def squares(doubled_wins: Integers, opponents: int, rows: Integers) -> float:
        return float((np.square(doubled_wins / (2 * opponents) - curve.auc) * rows).sum())

    m, n = curve.positives, curve.negatives
    return sum(
        squares(part.outscored, n, part.cases) / (m * (m - 1))
        + squares(part.outscoring, m, part.controls) / (n * (n - 1))
        for part in curve.stretches()
    )


def auc_interval(curve: Curve, level: float) -> Values:
    if why := too_few(curve):
        return all_of("auc_variance auc_lower auc_upper", why)
    estimate = variance(curve)
    half = normal_quantile(level) * sqrt(estimate)
    interval = max(curve.auc - half, 0.0), min(curve.auc + half, 1.0)
    return {"auc_variance": estimate, **bounds("auc", interval)}


def auc_difference(first: Curve, second: Curve) -> Number:
    return first.missing_side or second.missing_side or first.auc - second.auc


def normal_test(difference: float, standard_error: float) -> tuple[Number, Number]:
    """z and its two-sided p. Curves that never differ have z = 0."""
    if standard_error == 0:
        return (0.0, 1.0) if difference == 0 else (NO_VARIANCE, NO_VARIANCE)
    z = difference / standard_error
    return z, float(2 * ndtr(-abs(z)))


def paired_variance(first: Ranking, second: Ranking) -> Number:
    """Of the difference of the two AUCs."""
    one, other = first.curve, second.curve
    if why := too_few(one):
        return why
    is_case = first.row_is_case
    cases = one.outscored[first.row_ranks[is_case]] - other.outscored[second.row_ranks[is_case]]
    controls = (
        one.outscoring[first.row_ranks[~is_case]] - other.outscoring[second.row_ranks[~is_case]]
    )
    total = _variance_of_mean(cases, one.negatives) + _variance_of_mean(controls, one.positives)
    # pROC subtracts the covariance from the variances, and keeps too few digits of so little.
    return TOO_ALIKE if 0 < total < 1e-5 * (variance(one) + variance(other)) else total


def paired_test(one: Curve, other: Curve, of_difference: Number, level: float) -> Values:
    values: Values = {"auc_difference": auc_difference(one, other)}
    if isinstance(of_difference, Undefined):
        statistics = "delong_z delong_p_value auc_difference_lower auc_difference_upper"
        return values | all_of(statistics, of_difference)
    difference, half = one.auc - other.auc, normal_quantile(level) * sqrt(of_difference)
    z, p_value = normal_test(difference, sqrt(of_difference))
    interval = z if isinstance(z, Undefined) else (difference - half, difference + half)
    return values | {"delong_z": z, "delong_p_value": p_value} | bounds("auc_difference", interval)


def _variance_of_mean(doubled_wins: Integers | Floats, opponents: int) -> float:
    return float(np.var(doubled_wins, ddof=1)) / len(doubled_wins) / (2 * opponents) ** 2


def unpaired_test(first: Curve, second: Curve) -> Values:
    """Student's t with Welch's degrees of freedom, each curve counting all its rows."""
    statistics = "delong_t delong_df delong_p_value"
    if first.missing_side or second.missing_side:
        return all_of(f"auc_difference {statistics}", ONE_SIDED_GROUP)
    values: Values = {"auc_difference": first.auc - second.auc}
    if why := too_few(first, second):
        return values | all_of(statistics, why)
    parts = [(variance(curve), curve.positives + curve.negatives) for curve in (first, second)]
    total = sum(part for part, _ in parts)
    if total == 0:
        return values | all_of(statistics, NO_VARIANCE)
    t = (first.auc - second.auc) / sqrt(total)
    freedom = total**2 / sum(part**2 / (rows - 1) for part, rows in parts)
    p_value = float(2 * stdtr(freedom, -abs(t)))
    return values | {"delong_t": t, "delong_df": freedom, "delong_p_value": p_value}
