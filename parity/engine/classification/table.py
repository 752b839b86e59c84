"""Measures of a whole confusion matrix, with truth in its rows."""

from functools import partial
from math import fsum

import numpy as np
from scipy.special import betainc, chdtrc

from parity.engine.classification.tallies import Tallies
from parity.engine.classification.tallies.rows import Rows
from parity.engine.registry import MEASURES, of_rows, of_table, of_tallies
from parity.engine.undefined import NO_ROWS, Numbers, only_if, ratio
from parity.model.message import message
from parity.model.sample import EQUIVOCAL, Floats

TOP_K = {f"top_{k}_accuracy": k for k in (2, 3, 5)}
ONE_CELL = message("Truth and prediction are one and the same class in every row.")
CONSTANT = message("The truth or the prediction is the same in every row.")
NO_ERRORS = message("There are no errors to compare.")
EMPTY_PAIR = message("Two classes are never confused with each other, either way.")


def total_weight(table: Floats) -> Numbers:
    return table.sum(axis=-1).sum(axis=-1)


MEASURES["total_weight"] = lambda tallies: tallies.rows.total


@of_rows
def rows(rows: Rows) -> Numbers:
    return len(rows.truth) or total_weight(rows.table)


@of_rows
def threshold(rows: Rows) -> Numbers:
    return rows.threshold


@of_tallies
def count(tallies: Tallies) -> Numbers:
    rows, cell = tallies.rows, (tallies.event, tallies.point_number)
    if not rows.model.equivocal:
        return rows.table[cell]
    given = np.where(rows.equivocal, EQUIVOCAL, rows.predicted)
    return rows.sums(3 * rows.truth + given, 6).reshape(2, 3)[cell]


@of_rows
def equivocal(rows: Rows) -> Numbers:
    return rows.sums(rows.equivocal.astype(np.intp), 2).T[1]


@of_rows
def equivocal_rate(rows: Rows) -> Numbers:
    return equivocal(rows) / rows.total


@of_table
def confusion_cells(table: Floats) -> Floats:
    return np.column_stack([np.argwhere(table) + 1, table[table > 0]])


@of_table
def correct(table: Floats) -> Numbers:
    return table.trace(0, -2, -1)


@of_table
def accuracy(table: Floats) -> Numbers:
    return ratio(correct(table), total_weight(table), NO_ROWS)


def rank_of_truth(rows: Rows) -> Numbers:
    """How many classes come before the true one. Tied classes stand in the order of the classes."""

    def make() -> Numbers:
        own = rows.scores[np.arange(len(rows.truth)), rows.truth][:, None]
        earlier = np.arange(rows.scores.shape[1]) < rows.truth[:, None]
        return np.count_nonzero((rows.scores > own) | ((rows.scores == own) & earlier), axis=1)

    return rows.unweighted.once("rank of the truth", make)


def _is_in_top(rows: Rows, k: int) -> Numbers:
    return rank_of_truth(rows) < k


def _top_k_accuracy(k: int, tallies: Tallies) -> Numbers:
    return tallies.rows.mean(_is_in_top, k)


MEASURES.update({name: partial(_top_k_accuracy, k) for name, k in TOP_K.items()})


@of_table
def no_information_rate(table: Floats) -> Numbers:
    return table.sum(axis=-1).max(axis=-1) / total_weight(table)


@of_table
def kappa(table: Floats) -> Numbers:
    """In shares, as Cohen (1960) has it: near a chance agreement of 1 the form decides digits."""
    whole = total_weight(table)[..., None]
    chance = np.apply_along_axis(fsum, -1, (table.sum(-1) / whole) * (table.sum(-2) / whole))[()]
    return ratio(accuracy(table) - chance, 1 - chance, ONE_CELL)


def disagreement(classes: int, power: int) -> Floats:
    """How much each cell counts as an error: 1, or a power of the grades that it is off."""
    apart = np.abs(np.subtract.outer(np.arange(classes), np.arange(classes)))
    return np.where(apart > 0, (apart / (classes - 1)) ** power, 0)


def _weighted_kappa(table: Floats, power: int) -> Numbers:
    """Cohen (1968)."""
    costs = disagreement(table.shape[-1], power)
    by_chance = np.vecdot(table.sum(axis=-1) @ costs, table.sum(axis=-2)) / total_weight(table)
    return 1 - ratio(total_weight(table * costs), by_chance, ONE_CELL)


@of_table
def kappa_linear(table: Floats) -> Numbers:
    return _weighted_kappa(table, 1)


@of_table
def kappa_quadratic(table: Floats) -> Numbers:
    return _weighted_kappa(table, 2)


@of_table
def mcc(table: Floats) -> Numbers:
    """Gorodkin (2004); for two classes it is Matthews's coefficient."""
    true_sizes, predicted_sizes = table.sum(axis=-1), table.sum(axis=-2)
    covariance = correct(table) * total_weight(table) - np.vecdot(true_sizes, predicted_sizes)
    true_spread, predicted_spread = (
        np.vecdot(sizes, sizes.sum(axis=-1, keepdims=True) - sizes)
        for sizes in (true_sizes, predicted_sizes)
    )
    return ratio(covariance, np.sqrt(true_spread * predicted_spread), CONSTANT)


@of_table
def accuracy_p_value(table: Floats) -> Numbers:
    right = correct(table)
    return (
        betainc(right, total_weight(table) - right + 1, no_information_rate(table)) if right else 1
    )


def mcnemar(one_way: float, other_way: float) -> Numbers:
    """With Edwards's continuity correction, which must not push an equal split away from 0."""
    gap = max(abs(one_way - other_way) - 1, 0)
    return chdtrc(1, ratio(gap * gap, one_way + other_way, NO_ERRORS))


@of_table
def mcnemar_p_value(table: Floats) -> Numbers:
    """McNemar's test, or for more than two classes Bowker's (1948)."""
    if len(table) == 2:
        return mcnemar(table[0, 1], table[1, 0])
    pairs = np.triu_indices(len(table), 1)
    above, below = table[pairs], table.T[pairs]
    only_if((above + below).all(), EMPTY_PAIR)
    return chdtrc(len(above), fsum((above - below) ** 2 / (above + below)))
