"""Scoring rules, the precision-recall curve and net benefit."""

from math import inf, log

import numpy as np

from parity.engine.classification.tallies import Tallies
from parity.engine.classification.tallies.curve import Curve
from parity.engine.classification.tallies.rows import Rows
from parity.engine.registry import (
    Influence,
    influence_on,
    of_curve,
    of_precision_steps,
    of_rows,
    of_tallies,
)
from parity.engine.undefined import NO_POSITIVES, Numbers, only_if, ratio
from parity.model.layout import trade_off
from parity.model.message import message
from parity.model.sample import Floats

EPSILON = float(np.finfo(float).eps)
DECISION_THRESHOLDS = np.arange(1, 100) / 100
HISTOGRAM_EDGES = np.arange(20) / 20
LEAST_EXPECTED = 1e-100
NONE_EXPECTED = message("The probabilities are all 0, or nearly so.")
NO_TRADE_OFF = message("The threshold is no probability above 0 and below 1.")


def _of_truth(rows: Rows) -> Floats:
    if rows.sample.binary:
        return np.where(rows.truth == 0, rows.scores, 1 - rows.scores)
    return rows.scores[np.arange(len(rows.truth)), rows.truth]


def _squared_errors(rows: Rows) -> Numbers:
    if rows.sample.binary:
        return np.square(rows.scores - (rows.truth == 0))
    return (np.einsum("ij,ij->i", rows.scores, rows.scores) - 2 * _of_truth(rows) + 1) / 2


def _log_losses(rows: Rows) -> Numbers:
    return -np.log(_of_truth(rows).clip(EPSILON, 1 - EPSILON))


@of_rows
def brier(rows: Rows) -> Numbers:
    return rows.mean(_squared_errors)


@of_rows
def log_loss(rows: Rows) -> Numbers:
    return rows.mean(_log_losses)


def _of_mean(rows: Rows, losses: Floats, worst: float, limit: float) -> Influence:
    mean = np.average(losses, weights=rows.weights)
    possible = np.tile((np.array([0, worst]) - mean) / rows.total, (len(rows.sample.classes), 1))
    return Influence(lambda: (losses - mean) / rows.total, (0, limit), possible)


@influence_on("brier")
def _of_brier(tallies: Tallies) -> Influence:
    return _of_mean(tallies.rows, _squared_errors(tallies.rows), 1, 1)


@influence_on("log_loss")
def _of_log_loss(tallies: Tallies) -> Influence:
    """The loss has no limit. Among n rows, one to which the model gave 1 / n is to be expected."""
    losses = _log_losses(tallies.rows)
    return _of_mean(tallies.rows, losses, max(losses.max(), log(len(losses))), inf)


def _is_event(rows: Rows, event: int) -> Numbers:
    return rows.truth == event


@of_tallies
def mean_probability(tallies: Tallies) -> Numbers:
    return tallies.rows.mean(Rows.column, tallies.event)


@of_tallies
def observed_expected(tallies: Tallies) -> Numbers:
    observed, expected = tallies.rows.mean(_is_event, tallies.event), mean_probability(tallies)
    return only_if(expected > LEAST_EXPECTED, NONE_EXPECTED) * observed / expected


@influence_on("observed_expected")
def _of_observed_expected(tallies: Tallies) -> Influence:
    rows, value = tallies.rows, observed_expected(tallies)
    expected = mean_probability(tallies) * rows.total
    each = ((rows.truth == tallies.event) - value * rows.column(tallies.event)) / expected
    return Influence(lambda: each, (0, inf), scale="log")


@of_tallies
def probability_histogram(tallies: Tallies) -> Floats:
    curve = tallies.curve
    starts = curve.scores.searchsorted(HISTOGRAM_EDGES[1:])
    bins = zip(np.split(curve.cases, starts), np.split(curve.controls, starts), strict=True)
    return np.column_stack([HISTOGRAM_EDGES, [(one.sum(), other.sum()) for one, other in bins]])


def benefits(rows: Rows) -> Numbers:
    """Of each row: 1 for a true positive, and the threshold's odds off for a false one."""
    cut = rows.threshold if rows.model.probabilities else trade_off(rows.sample.models)
    assert cut is not None
    only_if(0 < cut < 1, NO_TRADE_OFF)
    return np.where(rows.truth == 0, 1, -cut / (1 - cut)) * (rows.predicted == 0)


@of_rows
def net_benefit_at_threshold(rows: Rows) -> Numbers:
    return rows.mean(benefits)


@influence_on("net_benefit_at_threshold")
def _of_net_benefit(tallies: Tallies) -> Influence:
    rows = tallies.rows
    each, value = benefits(rows), net_benefit_at_threshold(rows)
    possible = (np.array([[0, 1], [min(each.min(), 0), 0]]) - value) / rows.total
    return Influence(lambda: (each - value) / rows.total, (-inf, inf), possible, counted=True)


@of_precision_steps
def average_precision(curve: Curve) -> Numbers:
    area = np.einsum("...i,...i", curve.precisions, curve.cases[..., ::-1])
    return ratio(area, curve.positives, NO_POSITIVES)


@of_precision_steps
def pr_auc_trapezoid(curve: Curve) -> Numbers:
    gained = curve.cases[..., ::-1]
    before = gained.T[0] + np.einsum("...i,...i", curve.precisions[..., :-1], gained[..., 1:])
    return (average_precision(curve) + before / curve.positives) / 2


@of_curve
def pr_curve(curve: Curve) -> Floats:
    only_if(curve.positives > 0, NO_POSITIVES)
    return np.column_stack([curve.true_positives[-2::-1] / curve.positives, curve.precisions])


@of_curve
def net_benefit(curve: Curve) -> Floats:
    """Vickers and Elkin (2006): threshold, the model's net benefit, and that of treating all."""
    points = np.searchsorted(curve.scores, DECISION_THRESHOLDS)
    odds = DECISION_THRESHOLDS / (1 - DECISION_THRESHOLDS)
    rows = curve.positives + curve.negatives
    model = curve.true_positives[points] - (curve.negatives - curve.true_negatives[points]) * odds
    everyone = curve.positives - curve.negatives * odds
    return np.column_stack([DECISION_THRESHOLDS, model / rows, everyone / rows])
