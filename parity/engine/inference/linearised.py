"""Intervals and tests from each row's influence on a measure."""

from collections.abc import Callable
from functools import partial
from math import exp, log, sqrt

import numpy as np
from scipy.special import expit, logit, stdtr

from parity.engine.classification import calibration, probabilities
from parity.engine.classification.tallies import Tallies
from parity.engine.inference.binomial import normal_quantile
from parity.engine.inference.comparisons import difference
from parity.engine.inference.intervals import EMPTY_CELL, ends
from parity.engine.inference.linearisation import Influence, cluster_sums
from parity.engine.study import Answer, Study
from parity.engine.undefined import Undefined, only_if
from parity.model.message import message
from parity.model.sample import Floats
from parity.model.task import Work

LEAST_VARIANCE = 1e-10
LOST = message("The AUC is so near 0 or 1 that most digits of its variance are rounding.")
# Beyond both, a bound magnifies the last bit of the AUC more than a thousandfold.
EXTREME_LOGIT, WIDE_MARGIN = 7, 5
MAGNIFIED = message("The AUC is too near 0 or 1 for an interval from so few clusters or rows.")


def _fit_parts(tallies: Tallies, with_slope: bool) -> tuple[Floats, float]:
    """Each row's score for the last coefficient, and the information on it."""
    rows, (intercept, slope) = tallies.rows, calibration.line(tallies, with_slope)
    logits, used = calibration.logits_of(rows, tallies.event)
    side = np.where(rows.truth == tallies.event, 1, -1)
    missed = expit(-side * (intercept + slope * logits))
    curvature = used * missed * expit(side * (intercept + slope * logits))
    curvature *= 1 if rows.weights is None else rows.weights
    x = logits - (curvature * logits).sum() / curvature.sum() if with_slope else 1
    return used * side * missed * x, float((curvature * x * x).sum())


def _of_fit(tallies: Tallies, with_slope: bool) -> Floats:
    scores, information = _fit_parts(tallies, with_slope)
    return scores / information


def _of_observed_expected(tallies: Tallies) -> Floats:
    rows, ratio = tallies.rows, probabilities.observed_expected(tallies)
    expected = probabilities.mean_probability(tallies) * rows.total
    return np.asarray(
        ((rows.truth == tallies.event) - ratio * rows.column(tallies.event)) / expected
    )


def _of_net_benefit(tallies: Tallies) -> Floats:
    rows = tallies.rows
    benefits = probabilities.benefits(rows) - probabilities.net_benefit_at_threshold(rows)
    return np.asarray(benefits / rows.total)


INFLUENCES: dict[str, Callable[[Tallies], Floats]] = {
    "calibration_intercept": partial(_of_fit, with_slope=False),
    "calibration_slope": partial(_of_fit, with_slope=True),
    "observed_expected": _of_observed_expected,
    "net_benefit_at_threshold": _of_net_benefit,
}


def _margin(study: Study, work: Work) -> float:
    tallies = study.tallies(work)
    return Influence.of(tallies.rows, INFLUENCES[work.measure](tallies)).margin(
        study.settings.level
    )


def interval(study: Study, work: Work) -> Answer:
    value = study.value(work)
    margin = _margin(study, work)
    return ends(value - margin, value + margin)


def log_interval(study: Study, work: Work) -> Answer:
    value = study.value(work)
    only_if(value > 0, EMPTY_CELL)
    margin = _margin(study, work) / value
    return ends(exp(log(value) - margin), exp(log(value) + margin))


def wald(study: Study, work: Work) -> Answer:
    """From the information, which is the variance only if every row has a weight of 1."""
    if work.variant:
        return interval(study, work)
    value = study.value(work)
    _, information = _fit_parts(study.tallies(work), work.measure == "calibration_slope")
    margin = normal_quantile(study.settings.level) / sqrt(information)
    return ends(value - margin, value + margin)


def _of_auc(tallies: Tallies) -> Influence:
    """Obuchowski (1997): how far each row's share of its pairs lies from the AUC."""

    def make() -> Influence:
        curve, rows, ranking = tallies.curve, tallies.rows, tallies.ranking
        auc, is_case = curve.auc, ranking.row_is_case
        wins = (curve.outscored / (2 * curve.negatives) - auc) / curve.positives
        losses = (curve.outscoring / (2 * curve.positives) - auc) / curve.negatives
        each = np.where(is_case, wins[ranking.row_ranks], losses[ranking.row_ranks])
        sides = (np.count_nonzero(cluster_sums(rows, side)) for side in (is_case, ~is_case))
        return Influence(cluster_sums(rows, each), int(min(sides)))

    return tallies.rows.once(("influence on the AUC", tallies.event), make)


def concordance(study: Study, work: Work) -> Answer:
    tallies = study.tallies(work)
    auc, influence = tallies.curve.auc, _of_auc(tallies)
    try:
        margin = influence.margin(study.settings.level) / (auc * (1 - auc))
    except Undefined as why:
        return {"variance": 0.0 if influence.clusters > 1 else why, "lower": why, "upper": why}
    bounds = expit(logit(auc) + np.array([-margin, margin]))
    answer: Answer = {
        "variance": influence.squares if influence.squares > LEAST_VARIANCE else Undefined(LOST)
    }
    if abs(logit(auc)) > EXTREME_LOGIT and margin > WIDE_MARGIN:
        return answer | dict.fromkeys(("lower", "upper"), Undefined(MAGNIFIED))
    return answer | ends(*(2 * bounds - 1 if work.measure == "gini" else bounds))


def concordance_test(study: Study, work: Work) -> Answer:
    gap, (one, other) = difference(study, work)["value"], study.pair(work)
    influence = _of_auc(one).less(_of_auc(other))
    t, margin = gap / influence.error, influence.margin(study.settings.level)
    p_value = 2 * stdtr(influence.freedom, -abs(t))
    test: Answer = {"statistic": t, "freedom": influence.freedom, "p_value": p_value}
    return test | ends(gap - margin, gap + margin)
