"""Operating points on a ROC curve."""

from typing import Any

import numpy as np

from parity.engine.areas import first_reaching, sensitivity_at
from parity.engine.by_class import from_both_rates
from parity.engine.curve import SCORES_AT_ONCE, Curve
from parity.engine.undefined import ALWAYS_PREDICTED, Undefined, Values, all_of, ratio
from parity.model.message import message
from parity.model.sample import Integers
from parity.model.settings import OperatingPoint

INTERPOLATED = Undefined(message("The point is interpolated between two thresholds."))
POINT_STATISTICS = (
    "threshold sensitivity specificity ppv npv "
    "true_positives false_negatives false_positives true_negatives"
)


def best_points(curve: Curve, rule: str) -> Integers:
    """The points that tie for best, the most sensitive first.

    The criterion is taken in double precision, as pROC's is, so that rounding breaks the same
    ties on both sides. `exact_youden_ties` tells when it did.
    """

    def cost(start: int) -> Any:
        specificity, sensitivity = curve.points[start : start + SCORES_AT_ONCE].T
        if rule == "youden":
            return -(sensitivity + specificity)
        return np.square(1 - sensitivity) + np.square(1 - specificity)

    lowest = {start: cost(start).min() for start in range(0, len(curve.points), SCORES_AT_ONCE)}
    best = min(lowest.values())
    return np.concatenate(
        [start + np.flatnonzero(cost(start) == best) for start in lowest if lowest[start] == best]
    )


def exact_youden_ties(curve: Curve) -> int:
    merit = curve.true_positives * curve.negatives
    merit += curve.true_negatives * curve.positives
    return int(np.count_nonzero(merit == merit.max()))


def best_threshold(curve: Curve, rule: str, best: Integers) -> Values:
    name = rule.replace("-", "_")
    return {f"{name}_threshold": float(curve.thresholds[best[0]]), f"{name}_ties": len(best)}


def cut_statistics(curve: Curve, point: int, stated_prevalence: float | None) -> Values:
    counts = curve.counts(point)
    ppv = counts.precision
    npv = ratio(counts.true_negatives, counts.predicted_negatives, ALWAYS_PREDICTED)
    if stated_prevalence is not None:
        ppv, npv, _ = from_both_rates(counts, stated_prevalence)
    return {
        **counts._asdict(),
        "sensitivity": counts.recall,
        "specificity": counts.specificity,
        "ppv": ppv,
        "npv": npv,
    }


def given_point(curve: Curve, by: str, value: float, stated_prevalence: float | None) -> Values:
    if by == "threshold":
        return cut_statistics(curve, curve.point_at(value), stated_prevalence)
    found, cleared, thresholds = curve.true_positives, curve.true_negatives, curve.thresholds
    if by == "sensitivity":
        # Read backwards, with the classes exchanged, it is the same question.
        found, cleared, thresholds = cleared[::-1], found[::-1], thresholds[::-1]
    wanted = np.array([value])
    point = first_reaching(cleared[None], wanted).item()
    exact = cleared[point] / cleared[-1] == value
    other = "specificity" if by == "sensitivity" else "sensitivity"
    return {
        other: sensitivity_at(found[None], cleared[None], wanted).item(),
        "threshold": float(thresholds[point]) if exact else INTERPOLATED,
    }


def undefined_point(point: OperatingPoint, why: Undefined) -> tuple[Values, Values]:
    """What belongs to the curve, and what to the point."""
    name = point.by.replace("-", "_")
    of_curve = f"{name}_threshold {name}_ties" if point.value is None else ""
    return all_of(of_curve, why), all_of(POINT_STATISTICS, why)
