"""DeLong, DeLong and Clarke-Pearson (1988): the variance of an AUC and tests between two."""

from math import sqrt

import numpy as np
from scipy.special import ndtr, stdtr

from parity.engine.classification.tallies.curve import Curve
from parity.engine.classification.tallies.ranking import Ranking
from parity.engine.inference.binomial import normal_quantile, t_quantile
from parity.engine.inference.comparisons import difference
from parity.engine.inference.intervals import ends
from parity.engine.study import Answer, Study
from parity.engine.undefined import Numbers, only_if
from parity.model.message import message
from parity.model.task import Work

TOO_FEW = message("It needs at least two positives and two negatives.")
NO_VARIANCE = message("The difference has an estimated variance of 0: no test exists.")
TOO_ALIKE = message(
    "The two models rank the rows so nearly alike that R's test is lost to rounding."
)


def need_two_of_each(*curves: Curve) -> None:
    if len(curves) == 1:
        curves[0].exists()
    only_if(all(min(curve.positives, curve.negatives) >= 2 for curve in curves), TOO_FEW)


def variance(curve: Curve) -> float:
    def squares(doubled_wins: Numbers, opponents: int, rows: Numbers) -> float:
        return float((np.square(doubled_wins / (2 * opponents) - curve.auc) * rows).sum())

    m, n = int(curve.positives), int(curve.negatives)
    return sum(
        squares(part.outscored, n, part.cases) / (m * (m - 1))
        + squares(part.outscoring, m, part.controls) / (n * (n - 1))
        for part in curve.stretches()
    )


def interval(study: Study, work: Work) -> Answer:
    curve = study.tallies(work).curve
    need_two_of_each(curve)
    estimate = study.tallies(work).rows.once(("DeLong", work.event), lambda: variance(curve))
    half = normal_quantile(study.settings.level) * sqrt(estimate)
    bounds = np.clip([curve.auc - half, curve.auc + half], 0, 1)
    answer: Answer = {"variance": estimate}
    return answer | ends(*(2 * bounds - 1 if work.measure == "gini" else bounds))


def normal_test(difference: float, standard_error: float) -> Answer:
    """Curves that never differ have z = 0."""
    only_if(standard_error > 0 or difference == 0, NO_VARIANCE)
    z = difference / standard_error if standard_error else 0.0
    return {"statistic": z, "p_value": 2 * ndtr(-abs(z))}


def paired_variance(first: Ranking, second: Ranking) -> float:
    """Of the difference of the two AUCs."""
    one, other = first.curve, second.curve
    need_two_of_each(one)
    is_case = first.row_is_case
    cases = one.outscored[first.row_ranks[is_case]] - other.outscored[second.row_ranks[is_case]]
    controls = (
        one.outscoring[first.row_ranks[~is_case]] - other.outscoring[second.row_ranks[~is_case]]
    )
    total = _variance_of_mean(cases, one.negatives) + _variance_of_mean(controls, one.positives)
    # pROC subtracts the covariance from the variances, and keeps too few digits of so little.
    only_if(not 0 < total < 1e-5 * (variance(one) + variance(other)), TOO_ALIKE)
    return total


def _variance_of_mean(doubled_wins: Numbers, opponents: int) -> float:
    return float(np.var(doubled_wins, ddof=1)) / len(doubled_wins) / (2 * int(opponents)) ** 2


def paired_test(study: Study, work: Work) -> Answer:
    error = sqrt(paired_variance(*(side.ranking for side in study.pair(work))))
    gap, half = difference(study, work)["value"], normal_quantile(study.settings.level) * error
    return normal_test(gap, error) | ends(gap - half, gap + half)


def unpaired_test(study: Study, work: Work) -> Answer:
    """Student's t with Welch's degrees of freedom, each curve counting all its rows."""
    gap, curves = difference(study, work)["value"], [side.curve for side in study.pair(work)]
    need_two_of_each(*curves)
    parts = [(variance(curve), curve.positives + curve.negatives) for curve in curves]
    total = sum(part for part, _ in parts)
    only_if(total > 0, NO_VARIANCE)
    t, freedom = gap / sqrt(total), total**2 / sum(part**2 / (rows - 1) for part, rows in parts)
    test: Answer = {"statistic": t, "freedom": freedom, "p_value": 2 * stdtr(freedom, -abs(t))}
    half = t_quantile(study.settings.level, freedom) * sqrt(total)
    return test | ends(gap - half, gap + half)
