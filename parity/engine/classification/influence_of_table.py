"""How the measures of a confusion matrix move with the count in each of its cells."""

from functools import partial
from math import inf

import numpy as np

from parity.engine.classification import by_class, table
from parity.engine.classification.averages import class_weights, measure
from parity.engine.classification.tallies import Tallies
from parity.engine.classification.tallies.counts import Counts
from parity.engine.classification.tallies.rows import Rows
from parity.engine.registry import INFLUENCES, OF_COUNTS, Influence, Measure, influence_on
from parity.engine.undefined import Numbers
from parity.model.estimate import Limits
from parity.model.sample import Floats
from parity.model.task import Average

STEP = 1e-30
KAPPA_POWERS = {"kappa": 0, "kappa_linear": 1, "kappa_quadratic": 2}
LIMITS = {"youden_index": (-1, 1), "lr_positive": (0, inf), "lr_negative": (0, inf)}


def of_cells(rows: Rows, cells: Floats, limits: Limits = (0, 1)) -> Influence:
    def of_rows() -> Floats:
        return np.asarray(cells.take(rows.cells))

    return Influence(of_rows, limits, possible=cells, counts=rows.table, counted=True)


def _gradient(function: Measure[Counts], counts: Counts) -> Floats:
    """By each of the four counts. An imaginary step gives it to the last digit (Squire and Trapp,
    1998). Where the measure is undefined it is 0."""
    steps = np.eye(4)[:, :, None] * (STEP * 1j)
    stepped = Counts(*(np.atleast_1d(n) + step for n, step in zip(counts, steps, strict=True)))
    values = function(stepped)
    return np.where(np.isfinite(values), values.imag / STEP, 0)


def _spread(gradient: Floats) -> Floats:
    """From each class's four counts to the cells: a row is in one of the four for every class."""
    found, missed, alarm, _ = gradient - gradient[3]
    cells = np.add.outer(missed, alarm)
    np.fill_diagonal(cells, found)
    return np.asarray(cells + gradient[3].sum())


def is_of_counts(name: str) -> bool:
    return by_class.SAME_AS.get(name, name) in OF_COUNTS


def cells_of(name: str, tallies: Tallies, average: Average | None) -> Floats:
    rows, function = (
        tallies.rows,
        partial(by_class.rate, name, stated_prevalence=tallies.stated_prevalence),
    )
    counts, size = rows.counts_by_class, len(rows.table)
    if average in (None, "negative"):
        event = 1 if average else tallies.event
        return _spread(_gradient(function, rows.counts(event)) * (np.arange(size) == event))
    if average == "micro":
        return _spread(_gradient(function, rows.pooled_counts) * rows.averaged)
    values = function(counts)
    weights = class_weights(rows, average, values)
    cells = _spread(_gradient(function, counts) * ~np.isnan(values) * weights / weights.sum())
    if average == "weighted":  # a row adds to its class's weight too
        gaps = np.where(weights > 0, values - measure(name, tallies, average), 0)
        cells += gaps[:, None] / weights.sum()
    return cells


def of_counts(name: str, tallies: Tallies, average: Average | None) -> Influence:
    return of_cells(tallies.rows, cells_of(name, tallies, average), LIMITS.get(name, (0, 1)))


def _of_f1_of_averages(average: Average, tallies: Tallies) -> Influence:
    precision, recall = (measure(name, tallies, average) for name in ("precision", "recall"))
    cells = recall**2 * cells_of("precision", tallies, average)
    cells += precision**2 * cells_of("recall", tallies, average)
    return of_cells(tallies.rows, 2 * cells / (precision + recall) ** 2)


INFLUENCES["macro_f1_of_averages"] = partial(_of_f1_of_averages, "macro")
INFLUENCES["macro_f1_of_averages_left_out"] = partial(_of_f1_of_averages, "left_out")
INFLUENCES["macro_f1_of_averages_as_zero"] = partial(_of_f1_of_averages, "as_zero")


@influence_on("accuracy")
def _of_accuracy(tallies: Tallies) -> Influence:
    counts = tallies.rows.table
    return of_cells(tallies.rows, (np.eye(len(counts)) - table.accuracy(counts)) / counts.sum())


@influence_on("no_information_rate")
def _of_largest_class(tallies: Tallies) -> Influence:
    shares = tallies.rows.table.sum(axis=1) / tallies.rows.table.sum()
    largest = int(np.argmax(shares >= shares.max() - 1e-9))
    return of_counts("event_rate", Tallies(tallies.rows, largest), None)


def _of_kappa(power: int, tallies: Tallies) -> Influence:
    """This gives the variance of Fleiss, Cohen and Everitt (1969)."""
    counts = tallies.rows.table
    shares, costs = counts / counts.sum(), table.disagreement(len(counts), power)
    of_truth, of_call = costs @ shares.sum(axis=0), shares.sum(axis=1) @ costs
    observed, chance = (shares * costs).sum(), shares.sum(axis=1) @ of_truth
    cells = observed / chance * (np.add.outer(of_truth, of_call) - chance) - costs
    return of_cells(tallies.rows, cells / (chance * counts.sum()), (-1, 1))


INFLUENCES.update({name: partial(_of_kappa, power) for name, power in KAPPA_POWERS.items()})


@influence_on("mcc")
def _of_mcc(tallies: Tallies) -> Influence:
    counts = tallies.rows.table
    true, called, total = counts.sum(axis=1), counts.sum(axis=0), counts.sum()
    spreads: Numbers = [sizes @ (total - sizes) for sizes in (true, called)]
    of_covariance = total * np.eye(len(counts)) + counts.trace() - np.add.outer(called, true)
    of_spreads = np.add.outer((total - true) / spreads[0], (total - called) / spreads[1])
    cells = of_covariance / np.sqrt(spreads[0] * spreads[1]) - table.mcc(counts) * of_spreads
    return of_cells(tallies.rows, cells, (-1, 1))
