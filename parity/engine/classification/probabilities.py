"""Scoring rules, the precision-recall curve and net benefit."""

import numpy as np

from parity.engine.classification.registry import of_curve, of_rows, of_rungs, of_tallies
from parity.engine.classification.tallies import Tallies
from parity.engine.classification.tallies.curve import Curve
from parity.engine.classification.tallies.rows import Rows
from parity.engine.undefined import NO_POSITIVES, Numbers, only_if, ratio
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


def _surprises(rows: Rows) -> Numbers:
    return -np.log(_of_truth(rows).clip(EPSILON, 1 - EPSILON))


@of_rows
def brier(rows: Rows) -> Numbers:
    return rows.mean(_squared_errors)


@of_rows
def log_loss(rows: Rows) -> Numbers:
    return rows.mean(_surprises)


def _is_event(rows: Rows, event: int) -> Numbers:
    return rows.truth == event


@of_tallies
def mean_probability(tallies: Tallies) -> Numbers:
    return tallies.rows.mean(Rows.column, tallies.event)


@of_tallies
def observed_expected(tallies: Tallies) -> Numbers:
    observed, expected = tallies.rows.mean(_is_event, tallies.event), mean_probability(tallies)
    return only_if(expected > LEAST_EXPECTED, NONE_EXPECTED) * observed / expected


@of_tallies
def probability_histogram(tallies: Tallies) -> Floats:
    curve = tallies.curve
    bins = HISTOGRAM_EDGES.searchsorted(curve.scores, "right") - 1
    sums = (np.bincount(bins, each, 20) for each in (curve.cases, curve.controls))
    return np.column_stack([HISTOGRAM_EDGES, *sums])


def benefits(rows: Rows) -> Numbers:
    """Of each row: 1 for a true positive, and the threshold's odds off for a false one."""
    cut = rows.threshold
    assert cut is not None
    only_if(0 < cut < 1, NO_TRADE_OFF)
    return np.where(rows.truth == 0, 1, -cut / (1 - cut)) * (rows.predicted == 0)


@of_rows
def net_benefit_at_threshold(rows: Rows) -> Numbers:
    return rows.mean(benefits)


@of_rungs
def average_precision(curve: Curve) -> Numbers:
    area = np.einsum("...i,...i", curve.precisions, curve.cases[..., ::-1])
    return ratio(area, curve.positives, NO_POSITIVES)


@of_rungs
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
