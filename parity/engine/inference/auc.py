"""The variance of an AUC, its intervals, and tests between two."""

from dataclasses import replace
from math import sqrt

import numpy as np
from scipy.special import expit, logit, ndtr

from parity.engine.classification.influence_of_curves import of_auc
from parity.engine.classification.tallies import Tallies
from parity.engine.classification.tallies.curve import Curve
from parity.engine.classification.tallies.ranking import Ranking
from parity.engine.inference import estimates
from parity.engine.inference.binomial import Interval, bisect, normal_quantile
from parity.engine.inference.comparisons import estimated_gap, gap_of
from parity.engine.inference.intervals import WIDENED, ends, holding
from parity.engine.study import Answer, Study, modifier
from parity.engine.undefined import Numbers, Undefined, only_if
from parity.model.estimate import Estimate
from parity.model.message import message
from parity.model.task import Work

TOO_FEW = message("It needs at least two positives and two negatives.")
NO_VARIANCE = message("The difference has an estimated variance of 0: no test exists.")
TOO_ALIKE = message(
    "The two models rank the rows so nearly alike that R's test is lost to rounding."
)
LEAST_VARIANCE = 1e-10
LOST = message("The AUC is so near 0 or 1 that most digits of its variance are rounding.")
# Beyond both, a logit bound magnifies the last bit of the AUC more than a thousandfold.
EXTREME_LOGIT, WIDE_MARGIN = 7, 5
MAGNIFIED = message("The AUC is too near 0 or 1 for an interval from so few clusters or rows.")
ENOUGH_OVERLAP = 25
"""Of the rarer class's size times AUC (1 - AUC). From here on DeLong's interval holds its level."""
ENOUGH_FOR_A_DIFFERENCE = 5
"""The same for a difference, of the side that has more."""


def need_two_of_each(*curves: Curve) -> None:
    if len(curves) == 1:
        curves[0].exists()
    only_if(all(min(curve.positives, curve.negatives) >= 2 for curve in curves), TOO_FEW)


def variance(curve: Curve) -> float:
    """DeLong, DeLong and Clarke-Pearson (1988)."""

    def squares(doubled_wins: Numbers, opponents: int, rows: Numbers) -> float:
        return float((np.square(doubled_wins / (2 * opponents) - curve.auc) * rows).sum())

    m, n = int(curve.positives), int(curve.negatives)
    return sum(
        squares(part.outscored, n, part.cases) / (m * (m - 1))
        + squares(part.outscoring, m, part.controls) / (n * (n - 1))
        for part in curve.stretches()
    )


def auc_estimate(tallies: Tallies) -> Estimate:
    """DeLong's for plain rows. Under a design Obuchowski's (1997), which rests on the clusters of
    the class that has fewer."""

    def make() -> Estimate:
        rows, curve = tallies.rows, tallies.curve
        if rows.plain:
            need_two_of_each(curve)
            return Estimate(curve.auc, variance(curve), limits=(0, 1))
        found = estimates.linearised(rows, curve.auc, of_auc(tallies))
        clusters = min(int(np.count_nonzero(sums)) for sums in _by_class(tallies))
        found = replace(found, degrees_of_freedom=clusters - 1, scale="logit")
        return estimates.with_variance(found, clusters)

    return tallies.rows.once(("AUC", tallies.event), make)


def _by_class(tallies: Tallies) -> list[Numbers]:
    is_case = tallies.rows.truth == tallies.event
    return [estimates.cluster_sums(tallies.rows, side) for side in (is_case, ~is_case)]


def _units(tallies: Tallies) -> list[float]:
    """The positives and the negatives; under a design, Kish's number of their clusters."""
    if tallies.rows.plain:
        return [tallies.curve.positives, tallies.curve.negatives]
    return [estimates.kish_size(sums) for sums in _by_class(tallies)]


def _overlap(tallies: Tallies) -> float:
    """With a hair more, so that rounding decides no comparison with a whole number."""
    return float(min(_units(tallies)) * tallies.curve.auc * (1 - tallies.curve.auc)) + 1e-9


def _as_measure(work: Work, answer: Answer) -> Answer:
    if work.measure == "auc" or isinstance(answer["lower"], Undefined):
        return answer
    return answer | {end: 2 * answer[end] - 1 for end in ("lower", "upper")}


def _delong_bounds(auc: Estimate, level: float) -> Answer:
    half = normal_quantile(level) * sqrt(auc.variance)
    return ends(*estimates.clipped(auc, [auc.value - half, auc.value + half]))


def _logit_bounds(auc: Estimate, level: float) -> Interval:
    error, odds = estimates.standard_error(auc), logit(auc.value)
    margin = estimates.quantile(auc, level) * error / (auc.value * (1 - auc.value))
    only_if(abs(odds) <= EXTREME_LOGIT or margin <= WIDE_MARGIN, MAGNIFIED)
    return float(expit(odds - margin)), float(expit(odds + margin))


@modifier
def delong(study: Study, work: Work) -> Answer:
    auc = auc_estimate(study.tallies(work))
    return _as_measure(work, _delong_bounds(auc, study.settings.level)) | {"variance": auc.variance}


@modifier
def concordance(study: Study, work: Work) -> Answer:
    auc = auc_estimate(study.tallies(work))
    only_if(auc.degrees_of_freedom > 0, estimates.ONE_CLUSTER)
    squares = estimates.moment(auc, 2) if auc.variance > estimates.LEAST_ERROR**2 else 0.0
    answer: Answer = {"variance": Undefined(LOST) if 0 < squares <= LEAST_VARIANCE else squares}
    try:
        return answer | _as_measure(work, ends(*_logit_bounds(auc, study.settings.level)))
    except Undefined as why:
        return answer | {"lower": why, "upper": why}


def _score_bounds(auc: float, m: float, n: float, quantile: float, least: float) -> Interval:
    """Newcombe (2006), method 5: the AUCs that a test with Hanley and McNeil's variance does not
    reject. That variance is scaled up to the `least` that the data show."""

    def modelled(area: float) -> float:
        shape = 1 + ((m + n) / 2 - 1) * ((1 - area) / (2 - area) + area / (1 + area))
        return area * (1 - area) * shape / (m * n)

    scale = max(1, least / modelled(auc)) if least > estimates.LEAST_ERROR**2 else 1

    def margin(area: float) -> float:
        return quantile * sqrt(scale * modelled(area))

    lower = bisect(lambda area: auc - area - margin(area), 0, auc)
    return lower, 1 - bisect(lambda short: 1 - short - auc - margin(1 - short), 0, 1 - auc)


@modifier
def auc_interval(study: Study, work: Work) -> Answer:
    """The textbook interval where there is overlap enough between the classes. Else the widest of
    that, the logit interval and the score interval."""
    tallies, level = study.tallies(work), study.settings.level
    auc, rows = auc_estimate(tallies), tallies.rows
    quantile, varies = estimates.quantile(auc, level), auc.variance > estimates.LEAST_ERROR**2
    sizes = _units(tallies)
    if (
        varies and not rows.plain
    ):  # a cluster is worth more than one row, and less than all its rows
        weights = np.ones(len(rows.truth)) if rows.weights is None else rows.weights
        is_case = rows.truth == tallies.event
        of_rows = [estimates.kish_size(weights[side]) for side in (is_case, ~is_case)]
        sizes = np.sqrt(np.multiply(sizes, of_rows)).tolist()
    try:
        on_logit = ends(*_logit_bounds(auc, level))
    except Undefined:
        on_logit = ends(auc.value, auc.value, WIDENED)
    answer = _delong_bounds(auc, level) if rows.plain else on_logit
    if _overlap(tallies) < ENOUGH_OVERLAP or not varies:
        answer = holding(answer, (on_logit["lower"], on_logit["upper"]))
        least = 0 if rows.plain else auc.variance
        answer = holding(answer, _score_bounds(auc.value, sizes[0], sizes[1], quantile, least))
    return _as_measure(work, answer)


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


@modifier
def paired_delong(study: Study, work: Work) -> Answer:
    gap = gap_of(study, work)
    error = sqrt(paired_variance(*(side.ranking for side in study.pair(work))))
    half = normal_quantile(study.settings.level) * error
    return normal_test(gap, error) | ends(gap - half, gap + half)


def _t_test(gap: Estimate, level: float) -> Answer:
    return ends(*estimates.wald(estimates.unclipped(gap), level)) | {
        "statistic": gap.value / estimates.standard_error(gap),
        "degrees_of_freedom": gap.degrees_of_freedom,
        "p_value": estimates.wald_p_value(gap),
    }


@modifier
def unpaired_delong(study: Study, work: Work) -> Answer:
    """Student's t with Welch's degrees of freedom, each curve counting all its rows."""
    gap, curves = gap_of(study, work), [side.curve for side in study.pair(work)]
    need_two_of_each(*curves)
    parts = [(variance(curve), curve.positives + curve.negatives) for curve in curves]
    total = sum(part for part, _ in parts)
    only_if(total > 0, NO_VARIANCE)
    degrees = total**2 / sum(part**2 / (rows - 1) for part, rows in parts)
    return _t_test(Estimate(gap, total, degrees), study.settings.level)


@modifier
def concordance_test(study: Study, work: Work) -> Answer:
    gap_of(study, work)
    gap = estimates.difference(*map(auc_estimate, study.pair(work)))
    return _t_test(estimates.with_variance(gap, gap.degrees_of_freedom + 1), study.settings.level)


@modifier
def auc_difference_interval(study: Study, work: Work) -> Answer:
    """That of the test, widened like any other difference where both curves are nearly perfect or
    rest on few rows. There it also exists where the test does not."""
    gap_of(study, work)
    sides, level = study.pair(work), study.settings.level
    test = concordance_test if not sides[0].rows.plain else unpaired_delong
    test = paired_delong if test is unpaired_delong and work.versus_group is None else test
    if max(map(_overlap, sides)) >= ENOUGH_FOR_A_DIFFERENCE:
        return study.answer(work._replace(modifier=test.__name__))
    only_if(min(auc_estimate(side).degrees_of_freedom for side in sides) > 0, estimates.ONE_CLUSTER)
    gap = estimated_gap(study, work)
    try:
        textbook = study.answer(work._replace(modifier=test.__name__))
    except Undefined:
        return ends(*estimates.cautious(gap, level), WIDENED)
    return holding(textbook, estimates.cautious(gap, estimates.guard_level(level)))
