"""Scoring rules, the precision-recall curve and net benefit."""

import numpy as np

from parity.engine.curve import Curve
from parity.engine.undefined import NO_POSITIVES, Values, all_of
from parity.model.sample import Codes, Floats

EPSILON = float(np.finfo(float).eps)
DECISION_THRESHOLDS = np.arange(1, 100) / 100


def scoring_rules(probabilities: Floats, truth: Codes) -> Values:
    """`probabilities` is the positive class's column, or a column for each of many classes."""
    if probabilities.ndim == 1:
        of_truth = np.where(truth == 0, probabilities, 1 - probabilities)
        brier = np.square(probabilities - (truth == 0)).mean()
    else:
        of_truth = probabilities[np.arange(len(truth)), truth]
        squares = np.einsum("ij,ij->i", probabilities, probabilities)
        brier = (squares - 2 * of_truth + 1).mean() / 2
    log_loss = -np.log(of_truth.clip(EPSILON, 1 - EPSILON)).mean()
    return {"brier": float(brier), "log_loss": float(log_loss)}


def precision_recall(curve: Curve) -> Values:
    if not curve.positives:
        return all_of("average_precision pr_curve", NO_POSITIVES)
    found = curve.true_positives[-2::-1]
    precision = found / (found + curve.negatives - curve.true_negatives[-2::-1])
    return {
        "average_precision": float((precision * curve.cases[::-1]).sum()) / curve.positives,
        "pr_curve": np.column_stack([found / curve.positives, precision]),
    }


def net_benefit(curve: Curve) -> Floats:
    """Vickers and Elkin (2006): threshold, the model's net benefit, and that of treating all."""
    points = np.searchsorted(curve.scores, DECISION_THRESHOLDS)
    odds = DECISION_THRESHOLDS / (1 - DECISION_THRESHOLDS)
    rows = curve.positives + curve.negatives
    model = curve.true_positives[points] - (curve.negatives - curve.true_negatives[points]) * odds
    everyone = curve.positives - curve.negatives * odds
    return np.column_stack([DECISION_THRESHOLDS, model / rows, everyone / rows])
