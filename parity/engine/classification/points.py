"""Operating points on a ROC curve."""

from collections.abc import Callable
from functools import partial

import numpy as np

from parity.engine.classification import by_class
from parity.engine.classification.areas import first_reaching, sensitivity_at
from parity.engine.classification.tallies import Tallies
from parity.engine.classification.tallies.counts import Counts
from parity.engine.classification.tallies.curve import Curve
from parity.engine.registry import MEASURES, of_tallies
from parity.engine.undefined import Numbers, only_if
from parity.model.message import message

RATES = "sensitivity", "specificity", "ppv", "npv"
INTERPOLATED = message("The point is interpolated between two thresholds.")


def _best_threshold(rule: str, tallies: Tallies) -> Numbers:
    point = tallies.curve.best(rule)[0]
    return tallies.curve.thresholds[point]


def _ties(rule: str, tallies: Tallies) -> int:
    return len(tallies.curve.best(rule))


MEASURES["youden_threshold"] = partial(_best_threshold, "youden")
MEASURES["youden_ties"] = partial(_ties, "youden")
MEASURES["closest_topleft_threshold"] = partial(_best_threshold, "closest-topleft")
MEASURES["closest_topleft_ties"] = partial(_ties, "closest-topleft")


def _cut(tallies: Tallies) -> Counts:
    curve, by, value = tallies.curve, tallies.point.kind, tallies.point.number
    exists = curve.exists()
    counts = curve.counts(curve.best(by)[0] if value is None else curve.point_at(value))
    return Counts(*(exists * each for each in counts))


def _at_cut(of_counts: Callable[[Counts], Numbers], tallies: Tallies) -> Numbers:
    return of_counts(_cut(tallies))


MEASURES["point_true_positives"] = partial(_at_cut, lambda counts: counts.true_positives)
MEASURES["point_false_negatives"] = partial(_at_cut, lambda counts: counts.false_negatives)
MEASURES["point_false_positives"] = partial(_at_cut, lambda counts: counts.false_positives)
MEASURES["point_true_negatives"] = partial(_at_cut, lambda counts: counts.true_negatives)


def _rate_at_cut(name: str, tallies: Tallies) -> Numbers:
    return by_class.rate(name, _cut(tallies), tallies.stated_prevalence)


MEASURES.update({f"point_{name}": partial(_rate_at_cut, name) for name in RATES})


def facing(curve: Curve, by: str) -> tuple[Numbers, Numbers]:
    """Read backwards, with the classes exchanged, a given sensitivity is a given specificity."""
    if by == "sensitivity":
        return curve.true_negatives[..., ::-1], curve.true_positives[..., ::-1]
    return curve.true_positives, curve.true_negatives


@of_tallies
def other_rate(tallies: Tallies) -> Numbers:
    """The sensitivity at a given specificity, or the reverse."""
    curve, (by, value) = tallies.corners, tallies.point
    return curve.exists() * sensitivity_at(*facing(curve, by), np.array([value]), curve.slack).T[0]


@of_tallies
def point_threshold(tallies: Tallies) -> Numbers:
    curve, (by, value) = tallies.curve, tallies.point
    curve.exists()
    _, cleared = facing(curve, by)
    point = first_reaching(cleared, np.array([value]), curve.slack).item()
    only_if(abs(cleared[point] / cleared[-1] - value) <= curve.slack, INTERPOLATED)
    return curve.thresholds[-1 - point if by == "sensitivity" else point]
