"""Statistics of a whole confusion matrix, with truth in its rows."""

from math import fsum, sqrt

import numpy as np
from scipy.special import betainc, chdtrc

from parity.engine.proportions import clopper_pearson
from parity.engine.undefined import Number, Undefined, Values, bounds, ratio
from parity.model.message import message
from parity.model.sample import Codes, Integers

ONE_CELL = Undefined(message("Truth and prediction are one and the same class in every row."))
CONSTANT = Undefined(message("The truth or the prediction is the same in every row."))
NO_ERRORS = Undefined(message("There are no errors to compare."))
EMPTY_PAIR = Undefined(message("Two classes are never confused with each other, either way."))


def tabulate(truth: Codes, predicted: Codes, classes: int) -> Integers:
    if classes == 2:  # counting is far quicker than binning
        second, called, both = map(np.count_nonzero, (truth, predicted, truth & predicted))
        return np.array(
            [[len(truth) - second - called + both, called - both], [second - both, both]]
        )
    cells = np.bincount(truth * classes + predicted, minlength=classes * classes)
    return cells.reshape(classes, classes)


def overall_statistics(table: Integers, level: float) -> Values:
    rows, correct = int(table.sum()), int(table.trace())
    true_sizes, predicted_sizes = table.sum(axis=1), table.sum(axis=0)
    accuracy = correct / rows
    largest_share = int(true_sizes.max()) / rows
    # In shares, as Cohen (1960) writes it: near a chance agreement of 1 the form decides digits.
    chance = fsum((true_sizes / rows) * (predicted_sizes / rows))
    at_least_correct = betainc(correct, rows - correct + 1, largest_share) if correct else 1
    return {
        "rows": rows,
        "correct": correct,
        "accuracy": accuracy,
        **bounds("accuracy", clopper_pearson(correct, rows, level)),
        "kappa": ratio(accuracy - chance, 1 - chance, ONE_CELL),
        "no_information_rate": largest_share,
        "accuracy_p_value": float(at_least_correct),
        "mcnemar_p_value": symmetry_p_value(table),
        "mcc": matthews(rows, correct, true_sizes, predicted_sizes),
    }


def mcnemar_p_value(one_way: int, other_way: int) -> Number:
    """With Edwards's continuity correction, which must not push an equal split away from 0."""
    if one_way + other_way == 0:
        return NO_ERRORS
    gap = max(abs(one_way - other_way) - 1, 0)
    return float(chdtrc(1, gap * gap / (one_way + other_way)))


def symmetry_p_value(table: Integers) -> Number:
    """McNemar's test, or for more than two classes Bowker's (1948)."""
    if len(table) == 2:
        return mcnemar_p_value(int(table[0, 1]), int(table[1, 0]))
    pairs = np.triu_indices(len(table), 1)
    above, below = table[pairs], table.T[pairs]
    if not (above + below).all():
        return EMPTY_PAIR
    return float(chdtrc(len(above), fsum((above - below) ** 2 / (above + below))))


def matthews(rows: int, correct: int, true_sizes: Integers, predicted_sizes: Integers) -> Number:
    """Gorodkin (2004); for two classes it is Matthews's coefficient."""
    covariance = correct * rows - int(true_sizes @ predicted_sizes)
    true_spread = rows * rows - int(true_sizes @ true_sizes)
    predicted_spread = rows * rows - int(predicted_sizes @ predicted_sizes)
    return ratio(covariance, sqrt(true_spread * predicted_spread), CONSTANT)
